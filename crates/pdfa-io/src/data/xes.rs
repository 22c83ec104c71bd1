//! IEEE 1849 event logs, streamed a trace at a time.
//!
//! Events keep the order of the file, which the standard makes their order in the trace. Naming
//! times sorts them, and naming cases regroups them, which holds the whole log.

use std::io::{Read, Take};
use std::sync::Arc;

use quick_xml::events::{BytesStart, Event};

use super::events::{Cases, EventLog, SKIPPED_EVENT, incomplete, join};
use super::table::{NONE, Wanted, simplify};
use super::{Notes, ReadOptions, Slot, Source, Symbols};
use crate::error::{Result, quote};
use crate::input::{Input, text};
use crate::{Error, Limit};

const NAME: &str = "concept:name";

/// What tables call the standard attributes, so that a model learned from one reads the other.
const ALIASES: [(&str, &str); 7] = [
    ("activity", NAME),
    ("case", "case:concept:name"),
    ("caseid", "case:concept:name"),
    ("resource", "org:resource"),
    ("lifecycle", "lifecycle:transition"),
    ("timestamp", "time:timestamp"),
    ("completetimestamp", "time:timestamp"),
];

pub(super) struct Xes {
    xml: quick_xml::Reader<Take<Input>>,
    buffer: Vec<u8>,
    line: u64,
    depth: u64,
    has_root: bool,
    options: ReadOptions,
    /// The attributes to keep: those of the symbol, then of the time, then of the case.
    keys: Vec<Key>,
    symbol_keys: usize,
    time_keys: usize,
    regroups: bool,
    trace: Trace,
    /// The depth of the open event's attributes.
    event_depth: Option<u64>,
    log: Option<EventLog>,
    regrouped: Option<Cases>,
}

struct Key {
    name: String,
    /// Another name that it may have in an event.
    alias: String,
    /// Its name if it belongs to the trace.
    in_trace: String,
}

/// The attributes kept of one trace. The buffers are used again for the next.
#[derive(Default)]
struct Trace {
    is_open: bool,
    line: u64,
    name: String,
    /// A value for each key, empty if it is missing.
    values: Vec<String>,
    event_lines: Vec<u64>,
    /// A value for each event and key. Those past the last event are spare.
    event_values: Vec<String>,
}

/// Whether a first line opens an XES document. Other text may well begin with `<s>`.
pub(super) fn looks_like_xes(line: &[u8]) -> bool {
    ["<?xml ", "<!-- ", "<!DOCTYPE ", "<log ", "<log><"]
        .iter()
        .any(|start| line.starts_with(start.as_bytes()))
        || line == b"<log>"
}

impl Xes {
    pub(super) fn open(
        mut input: Input,
        options: &ReadOptions,
        wanted: Wanted<'_>,
    ) -> Result<Self> {
        if options.encoding.is_none() {
            let declared = declared_encoding(&mut input)?;
            input = input.decoded(declared)?;
        }
        let Wanted { given, remembered, .. } = wanted;
        // A model's columns for cases and times are likely a table's, and XES has its own.
        let is_for_xes = |names: &[String]| names.iter().all(|name| name.contains(':'));
        let either = |given: &[String], old: &[String]| {
            let names = if given.is_empty() && is_for_xes(old) { old } else { given };
            names
                .iter()
                .filter(|name| *name != NONE)
                .flat_map(|list| keys(list))
                .collect::<Vec<_>>()
        };
        let symbol = if given.symbol.is_empty() { &remembered.symbol } else { &given.symbol };
        let mut all: Vec<Key> = symbol.iter().flat_map(|list| keys(list)).collect();
        if all.is_empty() {
            all.push(Key::new(NAME));
        }
        let (time, case) =
            (either(&given.time, &remembered.time), either(&given.case, &remembered.case));
        let is_trace_name = matches!(&case[..], [key] if key.in_trace == NAME && key.name != NAME);
        let regroups = given.case == [NONE] || !case.is_empty() && !is_trace_name;
        let (symbol_keys, time_keys) = (all.len(), time.len());
        all.extend(time.into_iter().chain(case.into_iter().filter(|_| regroups)));
        Ok(Self {
            xml: quick_xml::Reader::from_reader(input.take(0)),
            buffer: Vec::new(),
            line: 1,
            depth: 0,
            has_root: false,
            options: options.clone(),
            keys: all,
            symbol_keys,
            time_keys,
            regroups,
            trace: Trace::default(),
            event_depth: None,
            log: None,
            regrouped: None,
        })
    }

    pub(super) fn describe(&self) -> String {
        let names: Vec<String> =
            self.keys[..self.symbol_keys].iter().map(|key| quote(&key.name)).collect();
        format!("xes (symbol {})", names.join(" + "))
    }

    /// Fills `self.trace`, or returns `false` at the end of the log.
    fn next_trace(&mut self) -> Result<bool> {
        let mut buffer = std::mem::take(&mut self.buffer);
        let limits = self.options.limits;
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
        self.options.limits.check(Limit::Nesting, self.depth)?;
        match (depth, element.local_name().into_inner()) {
            (0, b"log") => self.has_root = true,
            (0, other) => {
                let message = "where an XES log has \"log\"; export the data as XES or CSV";
                return Err(Error::invalid(format!(
                    "the root element is {} {message}",
                    quote(other)
                )));
            }
            (1, b"classifier") => self.expand_classifier(element)?,
            (1, b"trace") => self.begin_trace(true),
            (1, b"event") if self.regroups => {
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
                let first = (self.trace.event_lines.len() - 1) * self.keys.len();
                let name = attribute(element, "key")?.unwrap_or_default();
                for (key, value) in self.keys.iter().zip(&mut self.trace.event_values[first..]) {
                    if *name == *key.name.as_bytes()
                        || value.is_empty() && *name == *key.alias.as_bytes()
                    {
                        copy_value(element, value)?;
                    }
                }
            }
            (2, _) if self.trace.is_open => {
                let name = attribute(element, "key")?.unwrap_or_default();
                let own = self.keys.iter().map(|key| &*key.in_trace).zip(&mut self.trace.values);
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
        trace.values.resize(self.keys.len(), String::new());
        trace.values.iter_mut().for_each(String::clear);
    }

    fn begin_event(&mut self) {
        let Trace { event_lines, event_values, .. } = &mut self.trace;
        let range = event_lines.len() * self.keys.len()..(event_lines.len() + 1) * self.keys.len();
        event_lines.push(self.line);
        event_values.resize(event_values.len().max(range.end), String::new());
        event_values[range].iter_mut().for_each(String::clear);
        self.event_depth = Some(self.depth);
    }

    /// Replaces the symbol's key by those of a classifier of that name.
    fn expand_classifier(&mut self, element: &BytesStart<'_>) -> Result<()> {
        let name = attribute(element, "name")?.unwrap_or_default();
        let is_named = self.symbol_keys == 1 && self.keys[0].name.as_bytes() == &*name;
        let Some(list) =
            attribute(element, "keys")?.filter(|_| is_named && *name != *NAME.as_bytes())
        else {
            return Ok(());
        };
        // A key with a space in it stands between apostrophes.
        let parts =
            text(&list)?.split('\'').enumerate().flat_map(|(index, part)| match index % 2 {
                0 => part.split_whitespace().collect(),
                _ => vec![part],
            });
        let expanded: Vec<Key> = parts.take(1000).map(Key::new).collect();
        if !expanded.is_empty() {
            self.symbol_keys = expanded.len();
            self.keys.splice(..1, expanded);
        }
        Ok(())
    }

    /// Puts the trace's events in `slot`, or in the log if they must be sorted or regrouped.
    fn take_trace(
        &mut self,
        slot: &mut Slot,
        symbols: &mut Symbols,
        notes: &mut Notes,
    ) -> Result<()> {
        let (trace, width) = (&self.trace, self.keys.len());
        let (times, cases) = (self.symbol_keys, self.symbol_keys + self.time_keys);
        let mut buffer = Vec::new();
        for (event, &line) in trace.event_lines.iter().enumerate() {
            let value = |key: usize| match &*trace.event_values[event * width + key] {
                // An event with no name must not take its trace's.
                "" if self.keys[key].name != NAME => trace.values[key].as_bytes(),
                value => value.as_bytes(),
            };
            let lacks_symbol = (0..times).all(|key| value(key).is_empty());
            match lacks_symbol.then_some(0).or((times..width).find(|&key| value(key).is_empty())) {
                Some(_) if self.options.skip_incomplete => {
                    notes.add(SKIPPED_EVENT, 1);
                    continue;
                }
                Some(key) => return Err(incomplete("event", &self.keys[key].name).at(line)),
                None => {}
            }
            let mut add = || {
                let symbol = symbols.id_of_bytes(join((0..times).map(value), &mut buffer))?;
                if width == times && !self.regroups {
                    slot.symbols.push(symbol);
                    slot.event_lines.push(line);
                    return Ok(());
                }
                let log = self.log.get_or_insert_with(|| {
                    let mut log = EventLog::new(self.options.date_order);
                    log.begin_file(slot.file);
                    log
                });
                log.expect_times(self.time_keys)?;
                let case = (cases..width).map(value);
                log.push(case, symbol, line, (times..cases).map(value))
            };
            add().map_err(|error: Error| error.at(line))?;
        }
        Ok(())
    }

    fn sorted(&mut self, notes: &mut Notes) -> Result<Option<Cases>> {
        self.log.take().map(|log| log.finish(notes).map_err(|(_, error)| error)).transpose()
    }
}

impl Source for Xes {
    fn read(&mut self, slot: &mut Slot, symbols: &mut Symbols, notes: &mut Notes) -> Result<bool> {
        while self.regrouped.is_none() && self.next_trace().map_err(|error| error.at(self.line))? {
            self.take_trace(slot, symbols, notes)?;
            if !self.regroups {
                if let Some(mut sorted) = self.sorted(notes)? {
                    sorted.read(slot, symbols, notes)?;
                }
                slot.id.clone_from(&self.trace.name);
                slot.line = self.trace.line;
                return Ok(true);
            }
        }
        if self.regrouped.is_none() {
            self.regrouped = self.sorted(notes)?;
        }
        if !self.has_root && self.xml.buffer_position() > 0 {
            return Err(
                Error::invalid("there is no \"log\" element; get a fresh copy").at(self.line)
            );
        }
        self.regrouped.as_mut().map_or(Ok(false), |cases| cases.read(slot, symbols, notes))
    }

    fn may_block(&self) -> bool {
        self.xml.get_ref().get_ref().is_pipe()
    }
}

impl Key {
    fn new(name: &str) -> Self {
        let simple = simplify(name);
        let alias = ALIASES.iter().find(|alias| alias.0 == simple).map_or(name, |alias| alias.1);
        let in_trace = alias.strip_prefix("case:").unwrap_or(name).to_owned();
        Self { name: name.to_owned(), alias: alias.to_owned(), in_trace }
    }
}

fn keys(list: &str) -> impl Iterator<Item = Key> {
    list.split(',').map(|name| Key::new(name.trim()))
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

/// The encoding in the XML declaration, where that is a single-byte or legacy one.
fn declared_encoding(input: &mut Input) -> Result<Option<crate::Encoding>> {
    while input.starts_with(b"<?xml")?
        && !input.buffered().contains(&b'>')
        && input.buffered().len() < 1 << 10
        && input.fill()?
    {}
    let Ok(Event::Decl(declaration)) =
        quick_xml::Reader::from_reader(input.buffered()).read_event()
    else {
        return Ok(None);
    };
    let label = declaration.encoding().and_then(Result::ok).unwrap_or_default();
    let label = String::from_utf8_lossy(&label).to_lowercase();
    // A declaration that could be read is not in UTF-16, whatever it says.
    Ok(label.parse().ok().filter(|_| !label.starts_with("utf") && !input.is_decoded()))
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
