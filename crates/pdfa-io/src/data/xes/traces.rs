//! Walks the XML of a log, keeping the wanted attributes of one trace at a time.

use std::io::{Read, Take};
use std::sync::Arc;

use quick_xml::events::{BytesStart, Event};

use super::keys::{Keys, NAME};
use crate::error::{Result, quote};
use crate::input::{Input, text};
use crate::{Error, Limit, Limits};

pub(super) struct Traces {
    xml: quick_xml::Reader<Take<Input>>,
    buffer: Vec<u8>,
    limits: Limits,
    line: u64,
    depth: u64,
    has_root: bool,
    /// The depth of the open event's attributes.
    event_depth: Option<u64>,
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
    pub(super) fn new(input: Input, keys: Keys, limits: Limits) -> Self {
        Self {
            xml: quick_xml::Reader::from_reader(input.take(0)),
            buffer: Vec::new(),
            limits,
            line: 1,
            depth: 0,
            has_root: false,
            event_depth: None,
            keys,
            trace: Trace::default(),
        }
    }

    /// What an event of the trace has for a key, or else what the trace has. It may be empty.
    #[inline]
    pub(super) fn value(&self, event: usize, key: usize) -> &[u8] {
        match &*self.trace.event_values[event * self.keys.all.len() + key] {
            // An event with no name must not take its trace's.
            "" if self.keys.all[key].name != NAME => self.trace.values[key].as_bytes(),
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
                    text(&content)?;
                    return Err(Error::invalid("this is not XML; name its format with --format"));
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
        match (depth, element.local_name().into_inner()) {
            (0, b"log") => self.has_root = true,
            (0, other) => {
                let message = "where an XES log has \"log\"; export the data as XES or CSV";
                return Err(Error::invalid(format!(
                    "the root element is {} {message}",
                    quote(other)
                )));
            }
            (1, b"classifier") => {
                let name = attribute(element, "name")?.unwrap_or_default();
                if self.keys.wants_classifier(&name) {
                    self.keys.classify_by(text(&attribute(element, "keys")?.unwrap_or_default())?);
                }
            }
            (1, b"trace") => self.begin_trace(true),
            (1, b"event") if self.keys.regroups => {
                self.begin_trace(false);
                self.begin_event();
            }
            (1, b"event") => {
                return Err(Error::invalid(
                    "this event is in no trace; name the attribute of its case with --case, or pass \
                     --case none --window N",
                ));
            }
            (2, b"event") if self.trace.is_open => self.begin_event(),
            _ if self.event_depth == Some(depth) => {
                let first = (self.trace.event_lines.len() - 1) * self.keys.all.len();
                let name = attribute(element, "key")?.unwrap_or_default();
                for (key, value) in self.keys.all.iter().zip(&mut self.trace.event_values[first..])
                {
                    if *name == *key.name.as_bytes()
                        || value.is_empty() && *name == *key.alias.as_bytes()
                    {
                        copy_value(element, value)?;
                    }
                }
            }
            (2, _) if self.trace.is_open => {
                let name = attribute(element, "key")?.unwrap_or_default();
                let own =
                    self.keys.all.iter().map(|key| &*key.in_trace).zip(&mut self.trace.values);
                for (key, value) in own.chain([(NAME, &mut self.trace.name)]) {
                    if *name == *key.as_bytes() {
                        copy_value(element, value)?;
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

/// An XML attribute with its entities replaced. Those that a document defines itself are refused.
#[inline]
fn attribute<'a>(
    element: &'a BytesStart<'_>,
    name: &str,
) -> Result<Option<std::borrow::Cow<'a, [u8]>>> {
    let found = element.try_get_attribute(name).map_err(|error| malformed(error.into()))?;
    let Some(value) = found.map(|attribute| attribute.value) else { return Ok(None) };
    if !value.contains(&b'&') {
        return Ok(Some(value));
    }
    let plain =
        quick_xml::escape::unescape(text(&value)?).map_err(|error| malformed(error.into()))?;
    Ok(Some(plain.into_owned().into_bytes().into()))
}

fn copy_value(element: &BytesStart<'_>, out: &mut String) -> Result<()> {
    out.clear();
    out.push_str(text(&attribute(element, "value")?.unwrap_or_default())?);
    Ok(())
}

fn malformed(error: quick_xml::Error) -> Error {
    match error {
        quick_xml::Error::Io(error) => match Arc::into_inner(error) {
            Some(error) => Error::io("cannot read it", error),
            None => Error::invalid("cannot read it"),
        },
        error => {
            let error: String = error.to_string().chars().take(200).collect();
            Error::invalid(format!("the XML is damaged or cut short ({error}); get a fresh copy"))
        }
    }
}
