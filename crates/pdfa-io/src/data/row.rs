//! A row of a table in any format, and how a line of CSV becomes one.
//!
//! CSV libraries accept a quote that never closes and take the rest of the file for one field,
//! which would drop events without a word. This splitter refuses that.

use std::ops::Range;

use pdfa_core::message::option;
use wide::u8x16;

use super::bytes::trim;
use super::time::Stamp;
use crate::error::{Error, Result};

/// Far above any spreadsheet or database, and it keeps a line of commas from filling memory.
const MOST_FIELDS: usize = 1 << 20;

#[derive(Clone, Default)]
pub(super) struct Row {
    /// The row's text. Each quoted field is unescaped in place.
    bytes: Vec<u8>,
    /// Where each field is in `bytes`, without its quotes or else its padding.
    fields: Vec<Range<usize>>,
    /// The line on which it begins.
    pub(super) line: u64,
    /// The event's time, where the format has a type for it and it need not pass through text.
    pub(super) instant: Option<Stamp>,
}

/// Some rows by column, from a format that holds them so. None of them lacks a value.
pub(super) struct Block<'a> {
    /// That of the first row.
    pub(super) line: u64,
    /// The columns in use, each with its cells.
    pub(super) columns: Vec<(usize, Vec<&'a [u8]>)>,
    /// What stands in for the column of times, where the format has a type for them.
    pub(super) instants: &'a [Stamp],
}

/// How a file separates and quotes its fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Dialect {
    pub(super) separator: u8,
    /// Whether a backslash escapes a quote or a backslash in a quoted field, as Spark has it.
    pub(super) escapes: bool,
}

impl<'a> Block<'a> {
    pub(super) fn cells(&self, column: usize) -> &[&'a [u8]] {
        self.columns.iter().find(|own| own.0 == column).map_or(&[], |own| &own.1)
    }
}

impl Dialect {
    pub(super) fn plain(separator: u8) -> Self {
        Self { separator, escapes: false }
    }
}

impl Row {
    /// The fields of one line, if it is well formed.
    pub(super) fn of_line(line: &[u8], separator: u8) -> Option<Self> {
        let (mut row, dialect) = (Self::default(), Dialect::plain(separator));
        (row.begin(line, separator) || row.split_quoted(dialect, |_| Ok(false)).is_ok())
            .then_some(row)
    }

    /// Becomes `length` empty fields.
    #[inline]
    pub(super) fn reset(&mut self, length: usize) {
        self.bytes.clear();
        self.fields.clear();
        self.fields.resize(length, 0..0);
    }

    /// Drops the text, before each field that has any is set again.
    #[cfg(feature = "arrow")]
    #[inline]
    pub(super) fn reuse(&mut self) {
        self.bytes.clear();
    }

    /// Sets a field, which may be past the last, to what `write` appends.
    #[inline]
    pub(super) fn set(&mut self, index: usize, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.bytes.len();
        write(&mut self.bytes);
        if index >= self.fields.len() {
            self.fields.resize(index + 1, 0..0);
        }
        self.fields[index] = start..self.bytes.len();
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.fields.len()
    }

    /// A field, trimmed unless it was quoted. Those past the end are empty.
    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> &[u8] {
        self.fields.get(index).map_or(&[], |range| &self.bytes[range.clone()])
    }

    pub(super) fn fields(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.width()).map(|index| self.get(index))
    }

    /// The number of fields up to the last that holds anything.
    #[inline]
    pub(super) fn width(&self) -> usize {
        self.fields.iter().rposition(|range| !range.is_empty()).map_or(0, |index| index + 1)
    }

    /// Takes a row's first line, and splits it if it has no quote, which is the common case.
    #[inline(always)]
    pub(super) fn begin(&mut self, line: &[u8], separator: u8) -> bool {
        self.bytes.clear();
        self.bytes.extend_from_slice(line);
        self.fields.clear();
        if line.len() >= MOST_FIELDS || separator == b' ' {
            return false;
        }
        // One more separator ends the last field, and the padding lets whole blocks be searched.
        let mut padding = [b' '; 64];
        padding[0] = separator;
        self.bytes.extend_from_slice(&padding);
        let (mut start, mut quotes) = (0, 0);
        for (block, bytes) in self.bytes.as_chunks::<64>().0.iter().enumerate() {
            let mut ends = 0;
            for (index, &part) in bytes.as_chunks().0.iter().enumerate() {
                let places =
                    |byte| u8x16::from_array(part).simd_eq(u8x16::splat(byte)).to_bitmask();
                ends |= u64::from(places(separator)) << (16 * index);
                quotes |= places(b'"');
            }
            while ends != 0 && quotes == 0 {
                let end = 64 * block + ends.trailing_zeros() as usize;
                self.fields.push(trimmed(line, start..end));
                (start, ends) = (end + 1, ends & (ends - 1));
            }
        }
        self.bytes.truncate(line.len());
        quotes == 0
    }

    /// Splits the line that was begun, and any more that a quoted field goes on in.
    pub(super) fn split_quoted(
        &mut self,
        dialect: Dialect,
        mut append_line: impl FnMut(&mut Vec<u8>) -> Result<bool>,
    ) -> Result<()> {
        self.fields.clear();
        let (mut start, separator) = (0, dialect.separator);
        while start <= self.bytes.len() {
            if self.fields.len() == MOST_FIELDS {
                let message =
                    format!("a row has over {MOST_FIELDS} fields; check {}", option("separator"));
                return Err(Error::invalid(message));
            }
            let opening = self.skip_padding(start, separator);
            let end = if self.opens_quote(opening, separator) {
                self.take_quoted(opening + 1, dialect, &mut append_line)?
            } else {
                let end = self.find(separator, start).unwrap_or(self.bytes.len());
                self.fields.push(trimmed(&self.bytes, start..end));
                end
            };
            start = end + 1;
        }
        Ok(())
    }

    /// Tab-separated files often quote nothing, so there `"final" offer` is plain text.
    fn opens_quote(&self, position: usize, separator: u8) -> bool {
        let is_plain = || {
            let field =
                &self.bytes[position..self.find(b'\t', position).unwrap_or(self.bytes.len())];
            let quotes = memchr::memchr_iter(b'"', field).count();
            quotes.is_multiple_of(2) && !field.trim_ascii_end().ends_with(b"\"")
        };
        self.bytes.get(position) == Some(&b'"') && (separator != b'\t' || !is_plain())
    }

    /// Adds the field whose text begins at `first`, and returns where its separator is.
    fn take_quoted(
        &mut self,
        first: usize,
        Dialect { separator, escapes }: Dialect,
        append_line: &mut impl FnMut(&mut Vec<u8>) -> Result<bool>,
    ) -> Result<usize> {
        let stray = || {
            Error::invalid(
                "a quoted field has no closing quote at its end; close it, and double any quote \
                 inside it",
            )
        };
        let (mut read, mut written) = (first, first);
        loop {
            let other = if escapes { b'\\' } else { b'"' };
            let quote = memchr::memchr2(b'"', other, &self.bytes[read..]).map(|at| read + at);
            let is_escape = quote.is_some_and(|at| self.bytes[at] == b'\\');
            if quote.is_none() {
                self.bytes.push(b'\n');
            }
            let end = quote.map_or(self.bytes.len(), |quote| quote + 1);
            self.bytes.copy_within(read..end, written);
            written += end - read;
            read = end;
            match quote {
                None if append_line(&mut self.bytes)? => {}
                None => return Err(stray()),
                Some(_) if is_escape => {
                    if let Some(&escaped @ (b'"' | b'\\')) = self.bytes.get(read) {
                        self.bytes[written - 1] = escaped;
                        read += 1;
                    }
                }
                Some(_) if self.bytes.get(read) == Some(&b'"') => read += 1,
                Some(_) => break,
            }
        }
        self.fields.push(first..written - 1);
        let end = self.skip_padding(read, separator);
        if self.bytes.get(end).is_none_or(|&byte| byte == separator) {
            Ok(end)
        } else {
            Err(stray())
        }
    }

    fn find(&self, byte: u8, from: usize) -> Option<usize> {
        memchr::memchr(byte, &self.bytes[from..]).map(|position| from + position)
    }

    fn skip_padding(&self, from: usize, separator: u8) -> usize {
        let is_padding = |byte: &&u8| matches!(byte, b' ' | b'\t') && **byte != separator;
        from + self.bytes[from..].iter().take_while(is_padding).count()
    }
}

#[inline(always)]
fn trimmed(bytes: &[u8], range: Range<usize>) -> Range<usize> {
    let field = trim(&bytes[range]);
    let start = field.as_ptr().addr() - bytes.as_ptr().addr();
    start..start + field.len()
}
