//! A file or pipe as decompressed UTF-8, by lines or by bytes, with look-ahead.

mod compressed;
mod fence;

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::ops::Range;
use std::path::Path;

pub(crate) use fence::refuse_fence;

use crate::error::Result;
use crate::{Error, Limit, Limits};

const CHUNK: usize = 1 << 16;
const LONG_LINE: usize = 4 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

type Bytes = Box<dyn Read + Send>;

/// A text encoding, parsed from a label of the WHATWG Encoding Standard such as `latin1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl std::str::FromStr for Encoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Self> {
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).map(Self).ok_or_else(
            || Error::invalid("unknown encoding; try utf-16le, latin1, windows-1252 or shift_jis"),
        )
    }
}

/// Whether `path` can be read more than once, unlike standard input or a pipe.
pub(crate) fn is_rereadable(path: &Path) -> bool {
    path != Path::new("-") && path.is_file()
}

pub(crate) fn check_exists(path: &Path) -> Result<()> {
    if path != Path::new("-") {
        path.metadata().map_err(|error| unopened(error).in_file(path))?;
    }
    Ok(())
}

fn unopened(error: io::Error) -> Error {
    Error::io("cannot open it; check the path", error)
}

/// The file's name in lower case, without the extension of its compression.
pub(crate) fn plain_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let bare = [".gz", ".zst", ".zstd"].iter().find_map(|suffix| name.strip_suffix(suffix));
    bare.unwrap_or(&name).to_owned()
}

/// The extension of `path` in lower case, before any `.gz` or `.zst`.
pub fn extension(path: &Path) -> Option<String> {
    Some(plain_name(path).rsplit_once('.')?.1.to_owned())
}

/// `bytes` as text, or an error that names the remedy.
#[inline]
pub(crate) fn text(bytes: &[u8]) -> Result<&str> {
    match str::from_utf8(bytes) {
        Ok(text) if !bytes.contains(&0) => Ok(text),
        Ok(_) => Err(Error::invalid(
            "the text has a NUL character; remove it or, for UTF-16, pass --encoding utf-16le",
        )),
        Err(_) => Err(Error::invalid(
            "this is not UTF-8 text; save it so, or name its encoding as in --encoding windows-1252",
        )),
    }
}

pub(crate) struct Input {
    source: Bytes,
    /// `buffer[start..end]` has been read from `source` and not yet consumed.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    exhausted: bool,
    is_pipe: bool,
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
    pub(crate) fn open(path: &Path, encoding: Option<Encoding>, limits: Limits) -> Result<Self> {
        let source: Bytes = if path == Path::new("-") {
            Box::new(io::stdin())
        } else if path.is_dir() {
            return Err(Error::invalid("this is a folder; name the files in it"));
        } else {
            Box::new(File::open(path).map_err(unopened)?)
        };
        let file = is_rereadable(path).then(|| path.to_owned());
        let is_pipe = file.is_none();
        let bytes = compressed::decompressed(Self::new(source, limits), file)?;
        let input = fence::unfenced(Self { is_pipe, ..bytes.decoded(encoding) })?;
        Ok(Self { is_pipe, ..input })
    }

    pub(crate) fn new(source: Bytes, limits: Limits) -> Self {
        Self {
            source,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            exhausted: false,
            is_pipe: false,
            after_return: false,
            line: 0,
            limits,
        }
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
        let mut cursor = self.cursor();
        let found = self.find_line(&mut cursor).map_err(|error| error.at(self.line + 1))?;
        let Some(range) = found else { return Ok(None) };
        self.start += cursor.offset;
        self.after_return = cursor.after_return;
        self.line += 1;
        Ok(Some(&self.buffer[range]))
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

    /// Whether only white space is left. If not, something else is then buffered.
    pub(crate) fn is_blank(&mut self) -> Result<bool> {
        let mut blank = 0;
        while self.buffered()[blank..].trim_ascii_start().is_empty() {
            blank = self.buffered().len();
            self.limits.check(Limit::Line, blank as u64)?;
            if !self.fill()? {
                return Ok(true);
            }
        }
        Ok(false)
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

    #[inline]
    fn find_line(&mut self, cursor: &mut Cursor) -> Result<Option<Range<usize>>> {
        let mut searched = cursor.offset;
        let end = loop {
            match memchr::memchr2(b'\n', b'\r', &self.buffered()[searched..]) {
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

    /// Bytes that are not UTF-8 pass through, so that [`text`] can name their line.
    fn decoded(self, encoding: Option<Encoding>) -> Self {
        let limits = self.limits;
        let decoder = encoding_rs_io::DecodeReaderBytesBuilder::new()
            .encoding(encoding.map(|name| name.0).filter(|&name| name != encoding_rs::UTF_8))
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(self);
        Self::new(Box::new(decoder), limits)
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
