//! The first lines of a file, from which its format is told.

use crate::data::trim;
use crate::error::Result;
use crate::input::{Cursor, Input};

/// The most lines that any test of the format looks at, besides the search for white space.
pub(in crate::data) const HEAD_LINES: usize = 24;

/// How much of a pipe is held back while looking for white space.
pub(super) const HEAD_BYTES: usize = 16 << 20;

/// The first [`HEAD_LINES`] lines that are not blank, trimmed and not consumed.
pub(super) struct Head<'a> {
    input: &'a mut Input,
    cursor: Cursor,
    pub(super) taken: usize,
}

impl<'a> Head<'a> {
    pub(super) fn new(input: &'a mut Input) -> Self {
        Self { cursor: input.cursor(), input, taken: 0 }
    }

    pub(super) fn would_wait(&self) -> bool {
        self.input.may_block_at(self.cursor)
    }

    /// The number of the line last returned.
    pub(super) fn line(&self) -> u64 {
        self.input.line() + self.cursor.lines
    }

    /// Like [`Self::next`], but it waits on a pipe only for the first line.
    pub(super) fn next_at_hand(&mut self) -> Result<Option<&[u8]>> {
        if self.taken > 0 && self.would_wait() { Ok(None) } else { self.next() }
    }

    pub(super) fn next(&mut self) -> Result<Option<&[u8]>> {
        while self.taken < HEAD_LINES && self.cursor.offset < HEAD_BYTES {
            let mut before = self.cursor;
            match self.input.peek_line(&mut self.cursor)?.map(trim) {
                None => break,
                Some([]) => {}
                Some(_) => {
                    self.taken += 1;
                    return Ok(self.input.peek_line(&mut before)?.map(trim));
                }
            }
        }
        Ok(None)
    }
}
