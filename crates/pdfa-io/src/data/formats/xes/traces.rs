//! Walks the XML of a log, keeping the wanted attributes of one trace at a time.

use std::borrow::Cow;
use std::io::{Read, Take};
use std::sync::Arc;

use pdfa_core::message::{option, option_set};
use quick_xml::XmlVersion;
use quick_xml::events::attributes::Attribute;
use quick_xml::events::{BytesStart, Event};

use super::keys::{Declarations, Keys, NAME};
use crate::error::{Error, Result, quote};
use crate::input::{Encoding, Input, not_utf8, text};
use crate::limits::{Limit, Limits};
use crate::options::Splitting;

/// The encoding that an XML declaration at the start of `input` names. One that the declaration
/// itself could not have been read in is out of date, and so UTF-8.
pub(in crate::data) fn declared_encoding(input: &mut Input) -> Result<Option<Encoding>> {
    const LONGEST: usize = 1024;
    if !input.starts_with(b"<?xml")? {
        return Ok(None);
    }
    while !input.buffered().contains(&b'>') && input.buffered().len() < LONGEST && input.fill()? {}
    Ok(match quick_xml::Reader::from_reader(input.buffered()).read_event() {
        Ok(Event::Decl(declaration)) => {
            declaration.encoder().map(|own| Encoding(own.output_encoding()))
        }
        _ => None,
    })
}

pub(super) struct Traces {
    xml: quick_xml::Reader<Take<Input>>,
    buffer: Vec<u8>,
    limits: Limits,
    line: u64,
    depth: u64,
    has_root: bool,
    /// The depth of the open event's attributes.
    event_depth: Option<u64>,
    /// Whether the open element declares the attributes of all events.
    is_in_globals: bool,
    /// What settles the keys, until the first trace: the options given, those with a model's, and
    /// the log's own declarations.
    unsettled: Option<(Splitting, Splitting, Declarations)>,
    pub(super) keys: Keys,
    pub(super) trace: Trace,
}

/// The attributes kept of one trace. The buffers are used again for the next.
#[derive(Default)]
pub(super) struct Trace {
    is_open: bool,
    pub(super) line: u64,
    pub(super) name: String,
    /// A value for each key, empty if it is missing.
    values: Vec<String>,
    pub(super) event_lines: Vec<u64>,
    /// A value for each event and key. Those past the last event are spare.
    event_values: Vec<String>,
}

impl Traces {
    pub(super) fn new(input: Input, given: Splitting, settled: Splitting) -> Self {
        Self {
            limits: input.limits(),
            xml: quick_xml::Reader::from_reader(input.take(0)),
            buffer: Vec::new(),
            line: 1,
            depth: 0,
            has_root: false,
            event_depth: None,
            is_in_globals: false,
            unsettled: Some((given, settled, Declarations::default())),
            keys: Keys::default(),
            trace: Trace::default(),
        }
    }

    /// What an event of the trace has for a key, or else what the trace has. It may be empty.
    #[inline]
    pub(super) fn value(&self, event: usize, key: usize) -> &[u8] {
        match &*self.trace.event_values[event * self.keys.all.len() + key] {
            // An event with no name must not take its trace's.
            "" if self.keys.all[key].alias != NAME => self.trace.values[key].as_bytes(),
            value => value.as_bytes(),
        }
    }

    /// Fills `self.trace`, or returns `false` at the end of the log.
    pub(super) fn advance(&mut self) -> Result<bool> {
        self.read_trace().map_err(|error| error.at(self.line))
    }

    pub(super) fn is_pipe(&self) -> bool {
        self.xml.get_ref().get_ref().is_pipe()
    }

    fn read_trace(&mut self) -> Result<bool> {
        let mut buffer = std::mem::take(&mut self.buffer);
        let limits = self.limits;
        let found = loop {
            buffer.clear();
            self.xml.get_mut().set_limit(limits.get(Limit::Line).saturating_add(1));
            let event = self.xml.read_event_into(&mut buffer);
            if self.xml.get_ref().limit() == 0 {
                limits.check(Limit::Line, u64::MAX)?;
            }
            let is_trace_done = match event.map_err(malformed)? {
                Event::Start(element) => self.enter(&element).map(|()| false)?,
                Event::Empty(element) => self.enter(&element).map(|()| self.leave())?,
                Event::End(_) => self.leave(),
                Event::Eof if self.depth > 0 => {
                    return Err(Error::invalid("the log is cut short; get a fresh copy"));
                }
                Event::Eof if !self.has_root && self.xml.buffer_position() > 0 => {
                    return Err(Error::invalid("there is no \"log\" element; get a fresh copy"));
                }
                Event::Eof => break false,
                Event::Text(content) if self.depth == 0 && !content.trim_ascii().is_empty() => {
                    text(content.as_bytes())?;
                    let format = option("format");
                    return Err(Error::invalid(format!(
                        "this is not XML; name its format with {format}"
                    )));
                }
                _ => false,
            };
            self.line += buffer.iter().filter(|&&byte| byte == b'\n').count() as u64;
            if is_trace_done {
                break true;
            }
        };
        self.buffer = buffer;
        Ok(found)
    }

    #[inline]
    fn enter(&mut self, element: &BytesStart<'_>) -> Result<()> {
        let depth = self.depth;
        self.depth += 1;
        self.limits.check(Limit::Nesting, self.depth)?;
        let name = element.local_name().into_inner();
        if depth == 1 {
            self.is_in_globals = false;
            if let Some((given, settled, log)) =
                self.unsettled.take_if(|_| matches!(name, "trace" | "event"))
            {
                self.keys = Keys::new(&given, &settled, &log);
            }
        }
        match (depth, name, &mut self.unsettled) {
            (0, "log", _) => self.has_root = true,
            (0, other, _) => {
                let message = "where an XES log has \"log\"; export the data as XES or CSV";
                return Err(Error::invalid(format!(
                    "the root element is {} {message}",
                    quote(other)
                )));
            }
            (1, "global", _) => self.is_in_globals = attribute(element, "scope")? != "trace",
            (1, "classifier", Some((.., log))) => {
                log.classifiers
                    .push((attribute(element, "name")?.into(), attribute(element, "keys")?.into()));
            }
            (2, _, Some((.., log))) if self.is_in_globals => {
                log.globals
                    .push((attribute(element, "key")?.into(), attribute(element, "value")?.into()));
            }
            (1, "trace", _) => self.begin_trace(true),
            (1, "event", _) if self.keys.regroups => {
                self.begin_trace(false);
                self.begin_event();
            }
            (1, "event", _) => {
                return Err(Error::invalid(format!(
                    "this event is in no trace; name the attribute of its case with {}, or pass {} with {}",
                    option("case"),
                    option_set("case", "none"),
                    option("window")
                )));
            }
            (2, "event", _) if self.trace.is_open => self.begin_event(),
            _ if self.event_depth == Some(depth) => {
                let first = (self.trace.event_lines.len() - 1) * self.keys.all.len();
                let name = attribute(element, "key")?;
                for (key, value) in self.keys.all.iter().zip(&mut self.trace.event_values[first..])
                {
                    if name == key.name || value.is_empty() && name == key.alias {
                        attribute(element, "value")?.as_ref().clone_into(value);
                    }
                }
            }
            (2, ..) if self.trace.is_open => {
                let name = attribute(element, "key")?;
                let own =
                    self.keys.all.iter().map(|key| &*key.in_trace).zip(&mut self.trace.values);
                for (key, value) in own.chain([(NAME, &mut self.trace.name)]) {
                    if name == key {
                        attribute(element, "value")?.as_ref().clone_into(value);
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Closes an element, and returns whether that completes `self.trace`.
    #[inline]
    fn leave(&mut self) -> bool {
        let is_event = self.event_depth.take_if(|depth| *depth == self.depth).is_some();
        self.depth = self.depth.saturating_sub(1);
        self.depth == 1 && (std::mem::take(&mut self.trace.is_open) || is_event)
    }

    fn begin_trace(&mut self, is_open: bool) {
        let trace = &mut self.trace;
        (trace.is_open, trace.line) = (is_open, self.line);
        trace.name.clear();
        trace.event_lines.clear();
        trace.values.resize(self.keys.all.len(), String::new());
        trace.values.iter_mut().for_each(String::clear);
    }

    fn begin_event(&mut self) {
        let Trace { event_lines, event_values, .. } = &mut self.trace;
        let range =
            event_lines.len() * self.keys.all.len()..(event_lines.len() + 1) * self.keys.all.len();
        event_lines.push(self.line);
        event_values.resize(event_values.len().max(range.end), String::new());
        event_values[range].iter_mut().for_each(String::clear);
        self.event_depth = Some(self.depth);
    }
}

/// An XML attribute with its white space normalised and its entities replaced, or else nothing.
/// Entities that a document defines itself are refused.
#[inline]
fn attribute<'a>(element: &'a BytesStart<'_>, name: &str) -> Result<Cow<'a, str>> {
    let found = element.try_get_attribute(name).map_err(|error| malformed(error.into()))?;
    let normalised = |found: Attribute<'a>| found.normalized_value(XmlVersion::Implicit1_0);
    Ok(found.map(normalised).transpose().map_err(malformed)?.unwrap_or_default())
}

fn malformed(error: quick_xml::Error) -> Error {
    match error {
        quick_xml::Error::Io(error) => match Arc::into_inner(error) {
            Some(error) => Error::io("cannot read it", error),
            None => Error::invalid("cannot read it"),
        },
        quick_xml::Error::Encoding(_) => not_utf8(),
        error => {
            let error: String = error.to_string().chars().take(200).collect();
            Error::invalid(format!("the XML is damaged or cut short ({error}); get a fresh copy"))
        }
    }
}
