//! JSON Lines: an array of symbols a line, or an object with `symbols`, `id` and `count`.
//!
//! The parser is pulled by hand so that a number keeps its spelling (`1.10` is not `1.1`) and a
//! symbol goes straight to its id.

use std::ops::Range;

use jiter::{Jiter, JiterError, Peek};

use super::summary::BLANK_LINE;
use super::table::Wanted;
use super::{Columns, Extent, Notes, Slot, Source, Symbols, parse_count, trim};
use crate::error::{Result, line_at, quote};
use crate::input::{Input, text};
use crate::{Error, Limit, Limits};

const KEYS: [&str; 4] = ["symbols", "id", "count", "whole"];

/// The options that name the first of the [`KEYS`].
const OPTIONS: [&str; 3] = ["--sequence", "--id", "--count"];

pub(super) struct JsonLines {
    values: Values,
    keys: Keys,
}

/// What stands in for the first of the [`KEYS`].
#[derive(Default)]
struct Keys {
    /// Named by the user, so every object must have them.
    given: [Option<String>; 3],
    /// Named for a model's data, and used where an object has them.
    remembered: [Option<String>; 3],
}

enum Values {
    Lines(Input),
    /// One array of all the sequences, as `json.dump` writes a list, with the range of each.
    Array {
        document: Vec<u8>,
        items: std::vec::IntoIter<Range<usize>>,
        line: u64,
        offset: usize,
    },
}

/// Whether a file that has this `start` is JSON. Damage there must not turn it into plain text.
pub(super) fn looks_like_json(start: &[u8]) -> bool {
    let is_opening = |byte: &&u8| matches!(byte, b'[' | b'{') || byte.is_ascii_whitespace();
    let opening = start.iter().take_while(is_opening).count();
    opening > 0 && start.get(opening) == Some(&b'"')
        || start.starts_with(b"[") && serde_json::from_slice::<Vec<f64>>(start).is_ok()
        || start.starts_with(b"[[")
            && start.contains(&b',')
            && serde_json::from_slice::<Vec<Vec<f64>>>(start).is_ok()
}

impl JsonLines {
    pub(super) fn open(input: Input, wanted: Wanted<'_>, limits: Limits) -> Result<Self> {
        Ok(Self { keys: Keys::new(wanted)?, values: Values::open(input, limits)? })
    }
}

impl Keys {
    fn new(wanted: Wanted<'_>) -> Result<Self> {
        let of = |own: &Columns| [&own.sequence, &own.id, &own.count].map(Clone::clone);
        let (given, mut remembered) = (of(wanted.given), of(wanted.remembered));
        for (index, name) in remembered.iter_mut().enumerate() {
            name.take_if(|name| given[index].is_some() || name == KEYS[index]);
        }
        if let Some(name) = (1..given.len()).find_map(|index| {
            given[index].as_ref().filter(|_| given[..index].contains(&given[index]))
        }) {
            return Err(Error::invalid(format!("two options name {}; remove one", quote(name))));
        }
        Ok(Self { given, remembered })
    }

    /// What the [`KEYS`] are called in `object`.
    fn names_in(&self, object: &[u8]) -> [&str; KEYS.len()] {
        std::array::from_fn(|index| {
            let remembered = self.remembered.get(index).and_then(Option::as_deref);
            (self.given.get(index).and_then(Option::as_deref))
                .or(remembered.filter(|name| has_key(object, name).unwrap_or(false)))
                .unwrap_or(KEYS[index])
        })
    }

    /// Fails if a key that the user named has not been met.
    #[inline]
    fn require(&self, is_met: [bool; KEYS.len()]) -> Result<()> {
        for ((name, option), is_met) in self.given.iter().zip(OPTIONS).zip(is_met) {
            if let (Some(name), false) = (name, is_met) {
                return Err(Error::invalid(format!(
                    "there is no key {}; give {option} a key that every line has, or leave it out",
                    quote(name)
                )));
            }
        }
        Ok(())
    }
}

impl Values {
    fn open(mut input: Input, limits: Limits) -> Result<Self> {
        if !is_one_array(&mut input)? {
            return Ok(Self::Lines(input));
        }
        let mut document = Vec::new();
        while let Some(line) = input.next_line()? {
            document.extend(line.iter().chain(b"\n"));
            limits.check(Limit::Line, document.len() as u64)?;
        }
        let items = items(&document).map_err(|error| {
            let line = line_at(&document, error.index.min(document.len() - 1));
            let message = format!("{}; correct the JSON, or get a fresh copy", error.error_type);
            text(&document).err().unwrap_or(Error::invalid(message)).at(line)
        })?;
        Ok(Self::Array { document, items: items.into_iter(), line: 1, offset: 0 })
    }
}

impl Source for JsonLines {
    fn read(&mut self, slot: &mut Slot, symbols: &mut Symbols, notes: &mut Notes) -> Result<bool> {
        let Self { values, keys } = self;
        match values {
            Values::Lines(input) => loop {
                slot.line = input.line() + 1;
                match input.next_line()?.map(trim) {
                    None => return Ok(false),
                    Some([]) => notes.add(BLANK_LINE, 1),
                    Some(line) => {
                        parse_with(keys, line, slot, symbols)
                            .map_err(|error| error.at(slot.line))?;
                        input.release();
                        return Ok(true);
                    }
                }
            },
            Values::Array { document, items, line, offset } => {
                let Some(item) = items.next() else { return Ok(false) };
                *line += line_at(&document[*offset..], item.start - *offset) - 1;
                (*offset, slot.line) = (item.start, *line);
                parse_with(keys, &document[item], slot, symbols)
                    .map_err(|error| error.at(*line))?;
                Ok(true)
            }
        }
    }

    fn may_block(&self) -> bool {
        matches!(&self.values, Values::Lines(input) if input.may_block())
    }
}

/// Reads one JSON array or object into `slot`.
pub(super) fn parse(json: &[u8], slot: &mut Slot, symbols: &mut Symbols) -> Result<()> {
    parse_with(&Keys::default(), json, slot, symbols)
}

fn parse_with(keys: &Keys, json: &[u8], slot: &mut Slot, symbols: &mut Symbols) -> Result<()> {
    let mut parser = Jiter::new(json);
    let mut read = || {
        if parser.peek().map_err(malformed)? == Peek::Array {
            keys.require([false; KEYS.len()])?;
            read_symbols(&mut parser, slot, symbols)?;
        } else {
            let is_met = read_object(&mut parser, keys.names_in(json), slot, symbols)?;
            keys.require(is_met)?;
            if !is_met[0] {
                return Err(Error::invalid(
                    "the object has no \"symbols\"; name the key that lists them with --sequence, \
                     or for an event a line, convert the file to CSV",
                ));
            }
        }
        parser.finish().map_err(malformed)
    };
    read().map_err(|error| text(json).err().unwrap_or(error))
}

/// Returns which of the [`KEYS`], here called `names`, the object has.
fn read_object(
    parser: &mut Jiter<'_>,
    names: [&str; KEYS.len()],
    slot: &mut Slot,
    symbols: &mut Symbols,
) -> Result<[bool; KEYS.len()]> {
    let known = |key: &str| names.iter().position(|&name| name == key);
    let mut is_met = [false; KEYS.len()];
    let mut next = parser.next_object().map_err(malformed)?.map(known);
    while let Some(index) = next {
        if let Some(index) = index.filter(|&index| std::mem::replace(&mut is_met[index], true)) {
            return Err(Error::invalid(format!("{:?} is given twice; remove one", names[index])));
        }
        let value = parser.peek().map_err(malformed)?;
        match index.map(|index| KEYS[index]) {
            Some("symbols") => read_symbols(parser, slot, symbols)?,
            _ if index.is_none() || value == Peek::Null => {
                parser.known_skip(value).map_err(malformed)?
            }
            Some("id") => slot.id.push_str(scalar(parser, value)?),
            Some("count") => slot.count = parse_count(scalar(parser, value)?.as_bytes(), false)?,
            _ if parser.known_bool(value).map_err(malformed)? => slot.extent = Extent::Whole,
            _ => {}
        }
        next = parser.next_key().map_err(malformed)?.map(known);
    }
    Ok(is_met)
}

fn has_key(object: &[u8], name: &str) -> Result<bool, JiterError> {
    let mut parser = Jiter::new(object);
    let mut next = parser.next_object()?.map(|key| key == name);
    while next == Some(false) {
        parser.next_skip()?;
        next = parser.next_key()?.map(|key| key == name);
    }
    Ok(next.is_some())
}

#[inline]
fn read_symbols(parser: &mut Jiter<'_>, slot: &mut Slot, symbols: &mut Symbols) -> Result<()> {
    let mut next = parser.next_array().map_err(malformed)?;
    while let Some(value) = next {
        slot.symbols.push(symbols.id(scalar(parser, value)?)?);
        next = parser.array_step().map_err(malformed)?;
    }
    Ok(())
}

/// A string, or a number or truth value as it is spelled.
#[inline]
fn scalar<'a>(parser: &'a mut Jiter<'_>, value: Peek) -> Result<&'a str> {
    if value == Peek::String {
        return parser.known_str().map_err(malformed);
    }
    let start = parser.current_index();
    parser.known_skip(value).map_err(malformed)?;
    match parser.slice_to_current(start) {
        raw @ [b'[' | b'{' | b'n', ..] => Err(Error::invalid(format!(
            "{} is no symbol or id; use a string or a number",
            quote(raw)
        ))),
        raw => text(raw),
    }
}

/// Whether the first line opens an array that holds sequences, and not symbols.
fn is_one_array(input: &mut Input) -> Result<bool> {
    let mut cursor = input.cursor();
    while let Some(line) = input.peek_line(&mut cursor)? {
        match trim(line) {
            [] => {}
            [b'[', rest @ ..] => return Ok(matches!(trim(rest), [] | [b'[' | b'{', ..])),
            _ => break,
        }
    }
    Ok(false)
}

fn items(document: &[u8]) -> Result<Vec<Range<usize>>, JiterError> {
    let (mut parser, mut items) = (Jiter::new(document), Vec::new());
    let mut next = parser.next_array()?;
    while let Some(value) = next {
        let start = parser.current_index();
        parser.known_skip(value)?;
        items.push(start..parser.current_index());
        next = parser.array_step()?;
    }
    parser.finish().map(|()| items)
}

#[cold]
fn malformed(error: JiterError) -> Error {
    Error::invalid(format!(
        "{} (column {}); each line must be an array of symbols, or an object that holds one",
        error.error_type,
        error.index + 1
    ))
}
