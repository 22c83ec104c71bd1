//! A buffer over any bytes, which gives lines and can look ahead.

use std::io::{self, BufRead, Read};
use std::ops::Range;

use crate::error::{Error, Result};
use crate::limits::{Limit, Limits};
use crate::swar::places_of;

pub(super) const CHUNK: usize = 1 << 16;
const LONG_LINE: usize = 4 << 20;
pub(crate) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub(crate) type Bytes = Box<dyn Read + Send>;

pub(crate) struct Input {
    source: Bytes,
    /// `buffer[start..end]` has been read from `source` and not yet consumed.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    exhausted: bool,
    is_pipe: bool,
    /// Whether `source` is a decompressor.
    pub(super) is_unpacked: bool,
    /// The last line ended in a carriage return, so a line feed that follows is part of that break.
    after_return: bool,
    /// The number of lines consumed.
    line: u64,
    limits: Limits,
}

/// A position ahead of what has been consumed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cursor {
    pub(crate) offset: usize,
    pub(crate) lines: u64,
    after_return: bool,
}

impl Input {
    pub(crate) fn new(source: Bytes, limits: Limits) -> Self {
        Self {
            source,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            exhausted: false,
            is_pipe: false,
            is_unpacked: false,
            after_return: false,
            line: 0,
            limits,
        }
    }

    pub(super) fn piped(self, is_pipe: bool) -> Self {
        Self { is_pipe, ..self }
    }

    /// What `layer` makes of these bytes.
    pub(crate) fn through<R: Read + Send + 'static>(self, layer: impl FnOnce(Self) -> R) -> Self {
        let (limits, is_pipe) = (self.limits, self.is_pipe);
        Self::new(Box::new(layer(self)), limits).piped(is_pipe)
    }

    pub(crate) fn is_unpacked(&self) -> bool {
        self.is_unpacked
    }

    pub(crate) fn limits(&self) -> Limits {
        self.limits
    }

    /// Whether all that is left is buffered.
    pub(crate) fn is_exhausted(&self) -> bool {
        self.exhausted
    }

    /// The number of the line last returned, from 1.
    #[inline]
    pub(crate) fn line(&self) -> u64 {
        self.line
    }

    pub(crate) fn is_pipe(&self) -> bool {
        self.is_pipe
    }

    /// Whether getting the next line that is not blank may have to wait for a writer.
    pub(crate) fn may_block(&self) -> bool {
        self.may_block_at(self.cursor())
    }

    /// The same, for the line at `cursor`.
    pub(crate) fn may_block_at(&self, cursor: Cursor) -> bool {
        let ahead = || self.buffered()[cursor.offset..].trim_ascii_start();
        self.is_pipe && !self.exhausted && memchr::memchr2(b'\n', b'\r', ahead()).is_none()
    }

    /// Consumes a line, which may end in LF, CR LF or CR, and returns it without that ending.
    #[inline]
    pub(crate) fn next_line(&mut self) -> Result<Option<&[u8]>> {
        Ok(self.next_buffered_line()?.map(|(line, _)| line))
    }

    /// The same, with the buffer that the line is a part of.
    #[inline(always)]
    pub(crate) fn next_buffered_line(&mut self) -> Result<Option<(&[u8], &[u8])>> {
        let mut cursor = self.cursor();
        let found = self.find_line(&mut cursor).map_err(|error| error.at(self.line + 1))?;
        let Some(range) = found else { return Ok(None) };
        self.start += cursor.offset;
        self.after_return = cursor.after_return;
        self.line += 1;
        Ok(Some((&self.buffer[range], &self.buffer)))
    }

    #[inline]
    pub(crate) fn cursor(&self) -> Cursor {
        Cursor { offset: 0, lines: 0, after_return: self.after_return }
    }

    /// The line at `cursor`, which moves past it. Nothing is consumed.
    pub(crate) fn peek_line(&mut self, cursor: &mut Cursor) -> Result<Option<&[u8]>> {
        let found =
            self.find_line(cursor).map_err(|error| error.at(self.line + cursor.lines + 1))?;
        Ok(found.map(|range| &self.buffer[range]))
    }

    /// Whether the unconsumed bytes begin with `prefix`, waiting for no more of them than it must.
    pub(crate) fn starts_with(&mut self, prefix: &[u8]) -> Result<bool> {
        while self.buffered().len() < prefix.len()
            && prefix.starts_with(self.buffered())
            && self.fill()?
        {}
        Ok(self.buffered().starts_with(prefix))
    }

    #[inline]
    pub(crate) fn buffered(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Gives back the memory of a long line that has been consumed.
    #[inline]
    pub(crate) fn release(&mut self) {
        if self.start > LONG_LINE && self.start > self.buffered().len() {
            self.buffer.truncate(self.end);
            self.buffer.drain(..self.start);
            self.buffer.shrink_to_fit();
            (self.start, self.end) = (0, self.buffer.len());
        }
    }

    /// Reads once more from the source, and returns whether that gave anything.
    pub(crate) fn fill(&mut self) -> Result<bool> {
        if self.exhausted {
            return Ok(false);
        }
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        if self.buffer.len() < self.end + CHUNK / 2 {
            // Growth by a quarter keeps a line at the limit from taking twice the limit.
            if self.buffer.capacity() < self.end + CHUNK {
                self.buffer.reserve_exact(CHUNK + self.end / 4);
            }
            self.buffer.resize(self.end + CHUNK, 0);
        }
        let count = loop {
            match self.source.read(&mut self.buffer[self.end..]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result.map_err(|error| Error::io("cannot read it", error))?,
            }
        };
        self.end += count;
        self.exhausted = count == 0;
        Ok(count > 0)
    }

    #[inline(always)]
    fn find_line(&mut self, cursor: &mut Cursor) -> Result<Option<Range<usize>>> {
        let mut searched = cursor.offset;
        let end = loop {
            match line_break(&self.buffered()[searched..]) {
                Some(0) if cursor.after_return && self.buffered()[cursor.offset] == b'\n' => {
                    *cursor = Cursor { offset: cursor.offset + 1, after_return: false, ..*cursor };
                    searched += 1;
                }
                Some(position) => break searched + position,
                None => {
                    searched = self.buffered().len();
                    self.limits.check(Limit::Line, (searched - cursor.offset) as u64)?;
                    if !self.fill()? {
                        if searched == cursor.offset {
                            return Ok(None);
                        }
                        break searched;
                    }
                }
            }
        };
        self.limits.check(Limit::Line, (end - cursor.offset) as u64)?;
        let mut line = self.start + cursor.offset..self.start + end;
        // Files that were joined with `cat` keep their marks.
        if self.buffer[line.clone()].starts_with(BYTE_ORDER_MARK) {
            line.start += BYTE_ORDER_MARK.len();
        }
        let (ending, after_return) = match self.buffered()[end..] {
            [] => (0, false),
            [b'\r', b'\n', ..] => (2, false),
            [byte, ..] => (1, byte == b'\r'),
        };
        *cursor = Cursor { offset: end + ending, lines: cursor.lines + 1, after_return };
        Ok(Some(line))
    }
}

/// The position of the first LF or CR. Most lines are too short to repay a call to `memchr`.
#[inline(always)]
fn line_break(bytes: &[u8]) -> Option<usize> {
    match bytes.first_chunk().map_or(0, |block| places_of(*b"\n\r", block)) {
        0 => memchr::memchr2(b'\n', b'\r', bytes),
        places => Some(places.trailing_zeros() as usize),
    }
}

impl Read for Input {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.start == self.end && !self.exhausted {
            return self.source.read(out);
        }
        let count = self.buffered().read(out)?;
        self.start += count;
        Ok(count)
    }
}

impl BufRead for Input {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.start == self.end {
            self.fill().map_err(io::Error::other)?;
        }
        Ok(self.buffered())
    }

    #[inline]
    fn consume(&mut self, count: usize) {
        self.start += count;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_released_and_those_after_it_are_kept() {
        let text = "a".repeat(LONG_LINE + 1) + "\r\nb\r\nc";
        let mut input = Input::new(Box::new(io::Cursor::new(text)), Limits::default());
        assert_eq!(input.next_line().unwrap().map(<[u8]>::len), Some(LONG_LINE + 1));
        input.release();
        assert!(input.buffer.capacity() < 2 * CHUNK);
        for expected in [Some(&b"b"[..]), Some(b"c"), None] {
            assert_eq!(input.next_line().unwrap(), expected);
        }
    }
}
