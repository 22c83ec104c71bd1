//! Splits a row of a table into fields.
//!
//! CSV libraries accept a quote that never closes and take the rest of the file for one field,
//! which would drop events without a word. This splitter refuses that.

use std::ops::Range;

use crate::data::swar::{eight_bytes, equal_to};
use crate::data::trim;
use crate::error::Result;
use crate::input::{Cursor, Input};
use crate::{Error, Limit, Limits};

/// Far above any spreadsheet or database, and it keeps a line of commas from filling memory.
const MOST_FIELDS: usize = 1 << 20;

/// The lines that a row may span while the format is still in question.
const MOST_PEEKED_LINES: usize = 8;

#[derive(Default)]
pub(in crate::data) struct Row {
    /// The row's text. Each quoted field is unescaped in place.
    bytes: Vec<u8>,
    /// Where each field is in `bytes`, without its quotes or else its padding.
    fields: Vec<Range<usize>>,
}

impl Row {
    /// Consumes a row, or returns `false` at the end.
    #[inline]
    pub(super) fn read(
        &mut self,
        input: &mut Input,
        separator: u8,
        limits: Limits,
    ) -> Result<bool> {
        self.split(separator, |bytes| {
            limits.check(Limit::Line, bytes.len() as u64)?;
            Ok(input.next_line()?.map(|line| bytes.extend_from_slice(line)).is_some())
        })
    }

    /// The row at `cursor`, which moves past it, if it is well formed.
    pub(in crate::data) fn peek(
        input: &mut Input,
        cursor: &mut Cursor,
        separator: u8,
    ) -> Option<Self> {
        let (mut row, mut lines) = (Self::default(), 0);
        let found = row.split(separator, |bytes| {
            lines += 1;
            if lines > MOST_PEEKED_LINES || lines > 1 && input.may_block_at(*cursor) {
                return Ok(false);
            }
            Ok(input.peek_line(cursor)?.map(|line| bytes.extend_from_slice(line)).is_some())
        });
        found.ok()?.then_some(row)
    }

    /// The fields of one line, if it is well formed.
    pub(in crate::data) fn of_line(line: &[u8], separator: u8) -> Option<Self> {
        let (mut row, mut line) = (Self::default(), Some(line));
        let found =
            row.split(separator, |bytes| Ok(line.take().map(|line| bytes.extend(line)).is_some()));
        found.ok()?.then_some(row)
    }

    #[inline]
    pub(in crate::data) fn len(&self) -> usize {
        self.fields.len()
    }

    /// A field, trimmed unless it was quoted. Those past the end are empty.
    #[inline]
    pub(in crate::data) fn get(&self, index: usize) -> &[u8] {
        self.fields.get(index).map_or(&[], |range| &self.bytes[range.clone()])
    }

    pub(super) fn fields(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.width()).map(|index| self.get(index))
    }

    /// The number of fields up to the last that holds anything.
    #[inline]
    pub(in crate::data) fn width(&self) -> usize {
        self.fields.iter().rposition(|range| !range.is_empty()).map_or(0, |index| index + 1)
    }

    #[inline]
    fn split(
        &mut self,
        separator: u8,
        mut append_line: impl FnMut(&mut Vec<u8>) -> Result<bool>,
    ) -> Result<bool> {
        self.bytes.clear();
        self.fields.clear();
        if !append_line(&mut self.bytes)? {
            return Ok(false);
        }
        if self.bytes.len() < MOST_FIELDS && separator != b' ' && self.split_unquoted(separator) {
            return Ok(true);
        }
        self.fields.clear();
        let mut start = 0;
        while start <= self.bytes.len() {
            if self.fields.len() == MOST_FIELDS {
                let message = format!("a row has over {MOST_FIELDS} fields; check --separator");
                return Err(Error::invalid(message));
            }
            let opening = self.skip_padding(start, separator);
            let end = if self.opens_quote(opening, separator) {
                self.take_quoted(opening + 1, separator, &mut append_line)?
            } else {
                let end = self.find(separator, start).unwrap_or(self.bytes.len());
                self.push_unquoted(start..end);
                end
            };
            start = end + 1;
        }
        Ok(true)
    }

    /// The common case. Returns `false` on meeting a quote.
    #[inline]
    fn split_unquoted(&mut self, separator: u8) -> bool {
        let mut start = 0;
        for position in (0..self.bytes.len()).step_by(8) {
            let bytes = eight_bytes(&self.bytes, position);
            if equal_to(bytes, b'"') != 0 {
                return false;
            }
            let mut separators = equal_to(bytes, separator);
            while separators != 0 {
                let end = position + separators.trailing_zeros() as usize / 8;
                self.push_unquoted(start..end);
                start = end + 1;
                separators &= separators - 1;
            }
        }
        self.push_unquoted(start..self.bytes.len());
        true
    }

    #[inline(always)]
    fn push_unquoted(&mut self, range: Range<usize>) {
        let field = trim(&self.bytes[range]);
        let start = field.as_ptr().addr() - self.bytes.as_ptr().addr();
        self.fields.push(start..start + field.len());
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
        separator: u8,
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
            let quote = self.find(b'"', read);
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
