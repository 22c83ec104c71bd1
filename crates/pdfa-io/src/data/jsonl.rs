//! JSON Lines: an array of symbols a line, or an object with `symbols`, `id` and `count`.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::summary::BLANK_LINE;
use super::{Extent, Notes, Slot, Source, Symbols, parse_count, trim};
use crate::Error;
use crate::error::{Result, json_message, quote};
use crate::input::{Input, text};

pub(super) struct JsonLines(pub(super) Input);

/// Values stay raw so that a number keeps its spelling: `1.10` is not `1.1`.
#[derive(Default, Deserialize)]
struct Object<'a> {
    #[serde(borrow)]
    symbols: Vec<&'a RawValue>,
    id: Option<&'a RawValue>,
    count: Option<&'a RawValue>,
    #[serde(default)]
    whole: bool,
}

impl Source for JsonLines {
    fn read(&mut self, slot: &mut Slot, symbols: &mut Symbols, notes: &mut Notes) -> Result<bool> {
        loop {
            slot.line = self.0.line() + 1;
            match self.0.next_line()?.map(trim) {
                None => return Ok(false),
                Some([]) => notes.add(BLANK_LINE, 1),
                Some(line) => {
                    parse(line, slot, symbols).map_err(|error| error.at(slot.line))?;
                    self.0.release();
                    return Ok(true);
                }
            }
        }
    }

    fn may_block(&self) -> bool {
        self.0.may_block()
    }
}

/// Whether a line begins like JSON. A damaged first line must not turn the file into plain text.
pub(super) fn looks_like_json(line: &[u8]) -> bool {
    match line {
        [b'{', rest @ ..] => matches!(rest.trim_ascii_start(), [b'"', ..]),
        [b'[', rest @ ..] => {
            matches!(rest.trim_ascii_start(), [b'"', ..] | [b'[' | b'{', b'"', ..])
                || serde_json::from_slice::<Vec<f64>>(line).is_ok()
        }
        _ => false,
    }
}

/// Reads one JSON array or object into `slot`.
pub(super) fn parse(line: &[u8], slot: &mut Slot, symbols: &mut Symbols) -> Result<()> {
    let line = text(line)?;
    let object = match line.starts_with('[') {
        true => serde_json::from_str(line).map(|symbols| Object { symbols, ..Object::default() }),
        false => serde_json::from_str(line),
    };
    let object = object.map_err(|error| {
        Error::invalid(format_args!(
            "{}; each line must be an array of symbols, or an object with \"symbols\"",
            json_message(&error)
        ))
    })?;
    for symbol in object.symbols {
        slot.symbols.push(match scalar(symbol)? {
            Cow::Borrowed(name) => symbols.id_of_bytes(name.as_bytes())?,
            Cow::Owned(unescaped) => symbols.id(&unescaped)?,
        });
    }
    if let Some(id) = object.id {
        slot.id.push_str(&scalar(id)?);
    }
    if let Some(count) = object.count {
        slot.count = parse_count(count.get().trim_matches('"').as_bytes(), false)?;
    }
    if object.whole {
        slot.extent = Extent::Whole;
    }
    Ok(())
}

fn scalar(value: &RawValue) -> Result<Cow<'_, str>> {
    let raw = value.get();
    let found = match raw.as_bytes() {
        [b'"', inner @ .., b'"'] if !inner.contains(&b'\\') => Some(raw[1..raw.len() - 1].into()),
        [b'"', ..] => serde_json::from_str::<String>(raw).ok().map(Cow::Owned),
        [b'[' | b'{' | b'n', ..] => None,
        _ => Some(raw.into()),
    };
    found.ok_or_else(|| {
        Error::invalid(format_args!("{} is no symbol or id; use a string or a number", quote(raw)))
    })
}
