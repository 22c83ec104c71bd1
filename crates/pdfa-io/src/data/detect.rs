//! Tells formats apart by the file's name and first lines, reading no further than it must.

use std::path::{Path, PathBuf};

use pdfa_core::Alphabet;

use super::counted::{Header, fields};
use super::jsonl::looks_like_json;
use super::text::{TextLayout, has_inner_space};
use super::{EMPTY_SEQUENCE, Format, ReadOptions, Unit, trim, whole_number, words};
use crate::error::Result;
use crate::input::{Cursor, Input, is_rereadable, plain_name};

/// The most lines that any test of the format looks at, besides the search for white space.
pub(super) const HEAD_LINES: usize = 24;

/// How much of a pipe is held back while looking for white space.
const HEAD_BYTES: usize = 16 << 20;

/// With a window, lone words up to this long are events and not runs of characters.
const LONGEST_EVENT: usize = 48;

#[derive(Debug, PartialEq)]
pub(super) enum Layout {
    Text(TextLayout),
    Counted(Format),
    Jsonl,
}

/// What is known before a file is opened.
#[derive(Clone, Copy)]
pub(super) struct Detector<'a> {
    pub(super) options: &'a ReadOptions,
    /// The alphabet of the model that the data is for.
    pub(super) known: Option<&'a Alphabet>,
    /// The files still to be read, which must be split in the same way.
    pub(super) later: &'a [PathBuf],
}

impl Detector<'_> {
    pub(super) fn layout(&self, path: &Path, input: &mut Input) -> Result<Layout> {
        let format = match self.options.format {
            Some(format) => Some(format),
            None => self.marked_format(&plain_name(path), input)?,
        };
        let text = |unit, has_ids| Layout::Text(TextLayout { unit, has_ids, is_guess: false });
        Ok(match format {
            Some(Format::Lines) if self.options.splitting.window.is_some() => {
                text(if is_event_list(input)? { Unit::Stream } else { Unit::Words }, false)
            }
            Some(Format::Lines) => text(Unit::Words, false),
            Some(Format::Chars) => text(Unit::Chars, false),
            Some(Format::Stream) => text(Unit::Stream, false),
            Some(Format::IdLines) => match self.options.splitting.unit {
                Some(Unit::Chars) => text(Unit::Chars, true),
                _ => text(Unit::Words, true),
            },
            Some(format @ (Format::Pautomac | Format::Abbadingo)) => Layout::Counted(format),
            Some(Format::Jsonl) => Layout::Jsonl,
            Some(Format::Csv | Format::Xes) => return Err(crate::Error::invalid("not built yet")),
            None => match self.options.splitting.unit {
                Some(unit) => text(unit, false),
                None => Layout::Text(self.plain_text(path, input)?),
            },
        })
    }

    /// The format, unless it is plain text.
    fn marked_format(&self, name: &str, input: &mut Input) -> Result<Option<Format>> {
        let mut head = Head::new(input);
        let Some(first) = head.next()? else { return Ok(None) };
        let has_extension = |extensions: &[&str]| extensions.iter().any(|end| name.ends_with(end));
        if has_extension(&[".jsonl", ".ndjson", ".json"]) || looks_like_json(first) {
            return Ok(Some(Format::Jsonl));
        }
        if let Some(format) = counted_format(name, input)? {
            return Ok(Some(format));
        }
        Ok(self.has_ids(input)?.then_some(Format::IdLines))
    }

    /// Whether each line begins `id,`, with no other comma and no id repeated.
    fn has_ids(&self, input: &mut Input) -> Result<bool> {
        let mut head = Head::new(input);
        let mut ids: Vec<Vec<u8>> = Vec::new();
        let mut has_spaces = false;
        while let Some(line) = head.next()? {
            let Some(comma) = memchr::memchr(b',', line) else { return Ok(false) };
            let (id, rest) = (&line[..comma], &line[comma + 1..]);
            if has_inner_space(id) || rest.contains(&b',') || ids.iter().any(|seen| seen == id) {
                return Ok(false);
            }
            if self.knows(words(line).next()) {
                return Ok(false);
            }
            if self.knows(words(rest).next()) && !self.knows(Some(b",")) {
                return Ok(true);
            }
            has_spaces |= has_inner_space(rest);
            ids.push(id.to_vec());
        }
        Ok(has_spaces)
    }

    fn knows(&self, word: Option<&[u8]>) -> bool {
        let name = word.and_then(|word| str::from_utf8(word).ok());
        self.known.zip(name).is_some_and(|(known, name)| known.id(name).is_some())
    }

    fn plain_text(&self, path: &Path, input: &mut Input) -> Result<TextLayout> {
        let layout = |unit, is_guess| Ok(TextLayout { unit, has_ids: false, is_guess });
        if self.options.splitting.window.is_some() && is_event_list(input)? {
            return layout(Unit::Stream, false);
        }
        if self.known.is_some_and(|known| known.names().any(|name| name.chars().count() > 1)) {
            return layout(Unit::Words, false);
        }
        let mut cursor = input.cursor();
        while cursor.offset < HEAD_BYTES
            && let Some(line) = input.peek_line(&mut cursor)?
        {
            if has_inner_space(line) {
                return layout(Unit::Words, false);
            }
        }
        let is_unfinished = cursor.offset >= HEAD_BYTES;
        let own = is_unfinished.then_some(path);
        let others = own.into_iter().chain(self.later.iter().map(PathBuf::as_path));
        // A file that fails here reports that itself when its turn comes.
        if others
            .filter(|path| is_rereadable(path))
            .any(|path| self.has_words(path).unwrap_or(false))
        {
            return layout(Unit::Words, false);
        }
        layout(Unit::Chars, is_unfinished && input.is_pipe())
    }

    fn has_words(&self, path: &Path) -> Result<bool> {
        let mut input = Input::open(path, self.options.encoding, self.options.limits)?;
        if self.marked_format(&plain_name(path), &mut input)?.is_none() {
            while let Some(line) = input.next_line()? {
                if has_inner_space(line) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

/// Whether the first lines, of which there are several, each hold one short word.
fn is_event_list(input: &mut Input) -> Result<bool> {
    let mut head = Head::new(input);
    while let Some(line) = head.next()? {
        if line.len() > LONGEST_EVENT || has_inner_space(line) || line == EMPTY_SEQUENCE.as_bytes()
        {
            return Ok(false);
        }
    }
    Ok(head.taken > 1)
}

/// PAutomaC or Abbadingo, if the name says so or the first lines keep to the header's counts.
fn counted_format(name: &str, input: &mut Input) -> Result<Option<Format>> {
    const FORMATS: [Format; 2] = [Format::Pautomac, Format::Abbadingo];
    let parts: Vec<&str> = name.split('.').skip(1).collect();
    let named = match parts[..] {
        [.., "abbadingo" | "abd"] | [.., "abbadingo", "train" | "test"] => Some(Format::Abbadingo),
        [.., "pautomac"] | [.., "pautomac" | "spice", "train" | "test"] => Some(Format::Pautomac),
        [.., "spice", "prefix", _] => Some(Format::Pautomac),
        _ => None,
    };
    let mut head = Head::new(input);
    let Some(header) = head.next()?.and_then(Header::parse) else { return Ok(named) };
    let (mut lines, mut fits, mut is_in_range) = (0, [0, 0], [true, true]);
    while let Some(line) = head.next()? {
        lines += 1;
        for (index, format) in FORMATS.into_iter().enumerate() {
            if let Some((_, length, rest)) = fields(line, format)
                && words(rest).count() as u64 == length
            {
                fits[index] += 1;
                is_in_range[index] &=
                    words(rest).all(|word| whole_number(word).is_none() || header.numbers(word));
            }
        }
        // A pipe is kept waiting only while the question is open.
        if fits == [0, 0] && (lines == 2 || head.input.may_block()) {
            break;
        }
    }
    let is_dat = parts.last() == Some(&"dat");
    let prefers_abbadingo = named.map_or(is_dat, |format| format == Format::Abbadingo);
    let best = usize::from(fits[1] > fits[0] || fits[1] == fits[0] && prefers_abbadingo);
    let (fits, is_in_range) = (fits[best], is_in_range[best]);
    let is_marked = match lines.cmp(&header.sequences) {
        _ if named.is_some() => true,
        _ if is_dat && fits > 0 && 2 * fits >= lines => true,
        std::cmp::Ordering::Equal => 2 * fits > lines && (is_in_range || fits > 2),
        std::cmp::Ordering::Less => fits > 1 && 4 * fits >= 3 * lines && (is_in_range || fits > 4),
        std::cmp::Ordering::Greater => fits > 1 && fits == lines && is_in_range,
    };
    Ok(is_marked.then_some(FORMATS[best]))
}

/// The first [`HEAD_LINES`] lines that are not blank, trimmed and not consumed.
pub(super) struct Head<'a> {
    input: &'a mut Input,
    cursor: Cursor,
    taken: usize,
}

impl<'a> Head<'a> {
    pub(super) fn new(input: &'a mut Input) -> Self {
        Self { cursor: input.cursor(), input, taken: 0 }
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
