//! What a guess goes by: the first bytes of a file, and what is known before it is opened.

use std::cell::Cell;

use pdfa_core::Alphabet;

use crate::data::bytes::trim;
use crate::data::row::{Dialect, Row};
use crate::data::table::Plan;
use crate::input::BYTE_ORDER_MARK;
use crate::options::{ReadOptions, Splitting, Unit};

/// The most lines that any test of the format looks at.
pub(in crate::data) const HEAD_LINES: usize = 24;

/// The most rows that any test of a column looks at.
pub(in crate::data) const HEAD_ROWS: usize = 1000;

/// The longest head.
pub(in crate::data) const HEAD_BYTES: usize = 16 << 20;

/// Rows that begin past this many bytes are not looked at, and a longer line is no header.
pub(super) const ROW_BYTES: usize = 1 << 20;

#[derive(Clone, Copy)]
pub(in crate::data) struct Context<'a> {
    /// With what a model or an earlier file has settled.
    pub(in crate::data) options: &'a ReadOptions,
    /// What the user asked for.
    pub(in crate::data) given: &'a Splitting,
    /// The alphabet of the model that the data is for.
    pub(in crate::data) known: Option<&'a Alphabet>,
    /// The columns that the file's folders name, with their values.
    pub(in crate::data) partition: &'a [(String, String)],
    /// That of the last table of events, which others with its columns follow.
    pub(in crate::data) earlier: Option<&'a Plan>,
    /// Whether each event is wanted as it arrives, so that a pipe must not be kept waiting.
    pub(in crate::data) is_live: bool,
}

/// Some first bytes. A guess that looks past their end is to be made again with more.
pub(in crate::data) struct Head<'a> {
    pub(super) bytes: &'a [u8],
    /// Whether no more are to be had.
    is_final: bool,
    /// Whether more would have to be waited for.
    is_pipe: bool,
    is_too_short: Cell<bool>,
}

/// The lines of a head from some point on.
#[derive(Clone)]
pub(super) struct Lines<'a> {
    head: &'a Head<'a>,
    pub(super) offset: usize,
    /// That of the line last returned.
    pub(super) number: u64,
    /// Whether to wait for a pipe's writer.
    pub(super) is_patient: bool,
}

impl<'a> Context<'a> {
    pub(in crate::data) fn new(options: &'a ReadOptions) -> Self {
        let given = &options.splitting;
        Self { options, given, known: None, partition: &[], earlier: None, is_live: false }
    }

    /// Whether `word` is a symbol of the model.
    pub(super) fn knows(&self, word: &str) -> bool {
        self.known.is_some_and(|known| known.id(word).is_some())
    }

    /// Whether `text` begins with symbols of the model.
    pub(super) fn knows_start(&self, text: &str) -> bool {
        match self.options.splitting.unit {
            Some(Unit::Chars) => text.chars().take(64).all(|own| self.knows(&own.to_string())),
            _ => text.split_whitespace().next().is_some_and(|word| self.knows(word)),
        }
    }

    /// Whether some symbol of the model has `part` in it.
    pub(super) fn knows_part(&self, part: &str) -> bool {
        self.known.is_some_and(|known| known.names().any(|name| name.contains(part)))
    }
}

impl<'a> Head<'a> {
    pub(in crate::data) fn new(bytes: &'a [u8], is_final: bool, is_pipe: bool) -> Self {
        Self { bytes, is_final, is_pipe, is_too_short: Cell::new(false) }
    }

    pub(in crate::data) fn is_too_short(&self) -> bool {
        self.is_too_short.get()
    }

    pub(super) fn starts_with(&self, prefix: &[u8]) -> bool {
        if self.bytes.len() < prefix.len() && prefix.starts_with(self.bytes) {
            self.want_more();
        }
        self.bytes.starts_with(prefix)
    }

    pub(super) fn want_more(&self) {
        self.is_too_short.set(!self.is_final);
    }

    pub(super) fn lines(&'a self, is_patient: bool) -> Lines<'a> {
        Lines { head: self, offset: 0, number: 0, is_patient }
    }

    /// The first [`HEAD_LINES`] lines that are not blank, trimmed.
    pub(super) fn filled(&'a self, is_patient: bool) -> impl Iterator<Item = &'a str> + Clone {
        self.lines(is_patient).map(trim).filter(|line| !line.is_empty()).take(HEAD_LINES).map(utf8)
    }
}

/// As much of `bytes` as is text. The reader reports the rest.
pub(super) fn utf8(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap_or_else(|error| utf8(&bytes[..error.valid_up_to()]))
}

impl<'a> Lines<'a> {
    /// The next line that is not blank, trimmed.
    pub(super) fn next_filled(&mut self) -> Option<&'a [u8]> {
        self.map(trim).find(|line| !line.is_empty())
    }

    /// The same lines, as far as they have arrived.
    pub(super) fn at_hand(&self) -> Self {
        Self { is_patient: false, ..*self }
    }

    /// The next row, if it is well formed.
    pub(super) fn next_row(&mut self, dialect: Dialect) -> Option<Row> {
        /// The lines that a row may span while the format is still in question.
        const MOST_LINES: u64 = 64;
        let mut row = Row::default();
        let is_whole = row.begin(self.next()?, dialect.separator);
        row.line = self.number;
        let last = self.number + MOST_LINES;
        let append_line = |bytes: &mut Vec<u8>| {
            let line = (self.number < last).then(|| self.next()).flatten();
            Ok(line.map(|line| bytes.extend_from_slice(line)).is_some())
        };
        (is_whole || row.split_quoted(dialect, append_line).is_ok()).then_some(row)
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        let rest = &self.head.bytes[self.offset..];
        let end = match memchr::memchr2(b'\n', b'\r', rest) {
            Some(end) => end,
            None if self.head.is_final && !rest.is_empty() => rest.len(),
            None => {
                if self.is_patient || !self.head.is_pipe {
                    self.head.want_more();
                }
                return None;
            }
        };
        self.offset += (end + 1 + usize::from(rest[end..].starts_with(b"\r\n"))).min(rest.len());
        self.number += 1;
        Some(rest[..end].strip_prefix(BYTE_ORDER_MARK).unwrap_or(&rest[..end]))
    }
}
