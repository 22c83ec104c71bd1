//! JSON values, pulled by hand so that a number keeps its spelling: `1.10` is not `1.1`.

use std::ops::Range;

use jiter::{Jiter, JiterError, Peek};
use pdfa_core::SymbolId;

use super::symbols::Symbols;
use crate::error::{Error, Result, quote};
use crate::input::text;

/// Reads an array of symbols.
#[inline]
pub(super) fn read_symbols(
    parser: &mut Jiter<'_>,
    out: &mut Vec<SymbolId>,
    symbols: &mut Symbols,
) -> Result<()> {
    for_each_item(parser, |name| symbols.id(name).map(|symbol| out.push(symbol)))
}

/// Reads an array of strings and numbers.
#[inline]
pub(super) fn for_each_item(
    parser: &mut Jiter<'_>,
    mut take: impl FnMut(&str) -> Result<()>,
) -> Result<()> {
    let mut next = parser.next_array().map_err(malformed)?;
    while let Some(value) = next {
        take(scalar(parser, value)?)?;
        next = parser.array_step().map_err(malformed)?;
    }
    Ok(())
}

/// A string, or a number or truth value as it is spelled.
#[inline]
pub(super) fn scalar<'a>(parser: &'a mut Jiter<'_>, value: Peek) -> Result<&'a str> {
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

/// Calls `take` with the dotted path and the text of each value of an object, nested ones too.
/// An array stays JSON, and `null` is empty.
pub(super) fn for_each_field(
    object: &[u8],
    path: &mut String,
    take: &mut impl FnMut(&str, &[u8]),
) -> Result<()> {
    let mut parser = Jiter::new(object);
    path.clear();
    let read = walk(&mut parser, path, 0, take).and_then(|()| parser.finish());
    read.map_err(|error| text(object).err().unwrap_or_else(|| malformed(error)))
}

fn walk(
    parser: &mut Jiter<'_>,
    path: &mut String,
    depth: usize,
    take: &mut impl FnMut(&str, &[u8]),
) -> Result<(), JiterError> {
    /// Deeper objects are kept as text, which bounds the recursion.
    const DEEPEST: usize = 32;
    let stem = path.len();
    let mut has_key = parser.next_object()?.map(|key| path.push_str(key)).is_some();
    while has_key {
        match parser.peek()? {
            Peek::String => take(path, parser.known_str()?.as_bytes()),
            Peek::Null => parser.known_null().map(|()| take(path, &[]))?,
            Peek::Object if depth < DEEPEST => {
                path.push('.');
                walk(parser, path, depth + 1, take)?;
            }
            value => {
                let start = parser.current_index();
                parser.known_skip(value)?;
                take(path, parser.slice_to_current(start));
            }
        }
        path.truncate(stem);
        has_key = parser.next_key()?.map(|key| path.push_str(key)).is_some();
    }
    Ok(())
}

/// Adds to `items` where each item of the array `document` is, as far as it is well formed.
pub(super) fn find_items(document: &[u8], items: &mut Vec<Range<usize>>) -> Result<(), JiterError> {
    let mut parser = Jiter::new(document);
    let mut next = parser.next_array()?;
    while let Some(value) = next {
        let start = parser.current_index();
        parser.known_skip(value)?;
        items.push(start..parser.current_index());
        next = parser.array_step()?;
    }
    parser.finish()
}

#[cold]
pub(super) fn malformed(error: JiterError) -> Error {
    Error::invalid(format!(
        "{} (column {}); each line must be an array of symbols, or an object",
        error.error_type,
        error.index + 1
    ))
}
