//! Tells formats apart by the file's name and first lines, reading no further than it must.

mod counts;
mod head;
mod ids;
mod separated;

use std::io::BufRead;
use std::path::{Path, PathBuf};

use pdfa_core::Alphabet;

pub(super) use head::HEAD_LINES;

use super::jsonl::looks_like_json;
use super::table::{Roles, Search, TableLayout, Wanted, find_header};
use super::text::{IdLine, TextLayout, has_inner_space};
use super::word_list::WordList;
use super::xes::looks_like_xes;
use super::{EMPTY_SEQUENCE, Format, ReadOptions, Splitting, Unit, words};
use crate::Error;
use crate::error::Result;
use crate::input::{Input, is_rereadable, plain_name, refuse_fence};
use counts::counted_format;
use head::{HEAD_BYTES, Head};
use ids::{Ids, mixes_tabs_and_spaces, refuse_stray_ids};
use separated::{List, looks_like_table};

/// With a window, lone words up to this long are events and not runs of characters.
const LONGEST_EVENT: usize = 48;

#[derive(Debug, PartialEq)]
pub(super) enum Layout {
    Text(TextLayout),
    Counted(Format),
    Jsonl,
    Table(TableLayout, Roles),
    Xes,
}

/// What is known before a file is opened.
#[derive(Clone, Copy)]
pub(super) struct Detector<'a> {
    /// With what a model or an earlier file has settled.
    pub(super) options: &'a ReadOptions,
    /// What the user asked for.
    pub(super) given: &'a Splitting,
    /// The alphabet of the model that the data is for.
    pub(super) known: Option<&'a Alphabet>,
    /// The files still to be read, which must be split in the same way.
    pub(super) later: &'a [PathBuf],
}

impl<'a> Detector<'a> {
    pub(super) fn layout(&self, path: &Path, input: &mut Input) -> Result<Layout> {
        let Splitting { unit, delimiter, .. } = &self.options.splitting;
        let Some(format) = self.options.format else {
            return Ok(match (self.marked_layout(&plain_name(path), input)?, unit) {
                (Some(layout), _) => layout,
                (None, Some(Unit::Words)) if self.is_stream(input)? => text(Unit::Stream),
                (None, Some(unit)) => text(*unit),
                (None, None) if delimiter.is_some() => text(Unit::Words),
                (None, None) => Layout::Text(self.plain_text(path, input)?),
            });
        };
        Ok(match format {
            Format::Lines if self.is_stream(input)? => text(Unit::Stream),
            Format::Lines => text(Unit::Words),
            Format::Chars => text(Unit::Chars),
            Format::Stream => text(Unit::Stream),
            Format::IdLines => self.declared_id_lines(input)?,
            Format::Pautomac | Format::Abbadingo => Layout::Counted(format),
            Format::Jsonl => Layout::Jsonl,
            Format::Xes => Layout::Xes,
            Format::Csv => match find_header(input, self.options, self.wanted(), true, true)? {
                Search::Found(layout, roles) => Layout::Table(layout, roles),
                Search::Failed { error, .. } => return Err(error),
                Search::Empty => text(Unit::Words),
            },
        })
    }

    pub(super) fn wanted(&self) -> Wanted<'a> {
        let Splitting { columns, window, .. } = &self.options.splitting;
        Wanted { given: &self.given.columns, remembered: columns, has_window: window.is_some() }
    }

    /// The layout, unless it is plain text.
    fn marked_layout(&self, name: &str, input: &mut Input) -> Result<Option<Layout>> {
        let has_extension = |extensions: &[&str]| extensions.iter().any(|end| name.ends_with(end));
        // A log on one line is not read to its end to see how it begins.
        if has_extension(&[".xes"])
            || input.starts_with(b"<?xml ")?
            || input.starts_with(b"<log ")?
        {
            return Ok(Some(Layout::Xes));
        }
        let mut head = Head::new(input);
        let Some(first) = head.next()? else { return Ok(None) };
        let has_columns =
            self.given.columns != Default::default() || self.options.separator.is_some();
        let is_table = has_columns || has_extension(&[".csv", ".tsv"]);
        let is_known = self.knows_line(first);
        let is_known_after_id = IdLine::mark_in(first)
            .and_then(|mark| IdLine::of(first, mark))
            .filter(|line| !first.contains(&b'\t') || line.symbols().contains(&b' '))
            .is_some_and(|line| self.knows(words(line.symbols()).next()));
        let may_be_header =
            !is_known && !is_known_after_id && memchr::memchr3(b',', b';', b'|', first).is_some();
        if looks_like_xes(first) {
            return Ok(Some(Layout::Xes));
        } else if has_extension(&[".jsonl", ".ndjson", ".json"])
            || begins_as_json(input, !is_known)?
        {
            return Ok(Some(Layout::Jsonl));
        } else if let Some(format) = counted_format(name, input)? {
            return Ok(Some(Layout::Counted(format)));
        }
        let is_patient = is_table || self.known.is_none() || may_be_header;
        let (error, is_familiar) =
            match find_header(input, self.options, self.wanted(), is_table, is_patient)? {
                Search::Found(layout, roles) => return Ok(Some(Layout::Table(layout, roles))),
                Search::Failed { error, is_familiar } => (error, is_familiar),
                Search::Empty => return Ok(None),
            };
        refuse_fences(input)?;
        let is_split = self.options.splitting.delimiter.is_some() || self.given.unit.is_some();
        if has_columns {
            return Err(error);
        } else if is_split || is_known && !is_table && !mixes_tabs_and_spaces(input)? {
            return Ok(None);
        }
        if !is_familiar {
            match Ids::find(input, is_table, |word| self.knows(word))? {
                Ids::After(mark) => return Ok(Some(self.id_lines(mark))),
                Ids::BelowHeader => return Err(error),
                Ids::Absent => {}
            }
        }
        if !is_patient && input.is_pipe() && !is_known_after_id {
            return Ok(None);
        }
        let is_table = is_table || looks_like_table(input, is_familiar)?;
        match List::find(input, self.known)? {
            Some(list) if !is_table || !is_familiar && list.is_headless => Err(list.refusal()),
            _ if is_table => Err(error),
            _ => refuse_stray_ids(input).map(|()| None),
        }
    }

    /// Windows over lines of one symbol each make sense only across the lines.
    fn is_stream(&self, input: &mut Input) -> Result<bool> {
        let Splitting { delimiter, window, .. } = &self.options.splitting;
        Ok(window.is_some() && delimiter.is_none() && is_event_list(input)?)
    }

    fn id_lines(&self, mark: u8) -> Layout {
        let unit = self.options.splitting.unit.filter(|&unit| unit == Unit::Chars);
        let unit = unit.unwrap_or(Unit::Words);
        Layout::Text(TextLayout { unit, id_mark: Some(mark), is_guess: false })
    }

    fn declared_id_lines(&self, input: &mut Input) -> Result<Layout> {
        let mark = Head::new(input).next()?.and_then(IdLine::mark_in).unwrap_or(b',');
        match find_header(input, self.options, self.wanted(), false, false)? {
            Search::Found(..) => Err(Error::invalid(
                "it has a header, which id-lines would take for a sequence; leave out --format",
            )),
            _ => Ok(self.id_lines(mark)),
        }
    }

    /// Whether `line` begins as a sequence of the model would.
    fn knows_line(&self, line: &[u8]) -> bool {
        if self.options.splitting.unit != Some(Unit::Chars) {
            return self.knows(words(line).next());
        }
        let start = String::from_utf8_lossy(&line[..line.len().min(256)]);
        start.chars().take(64).all(|character| self.knows(Some(character.to_string().as_bytes())))
    }

    fn knows(&self, word: Option<&[u8]>) -> bool {
        let name = word.and_then(|word| str::from_utf8(word).ok());
        self.known.zip(name).is_some_and(|(known, name)| known.id(name).is_some())
    }

    fn plain_text(&self, path: &Path, input: &mut Input) -> Result<TextLayout> {
        let layout = |unit, is_guess| Ok(TextLayout { unit, id_mark: None, is_guess });
        if self.is_stream(input)? {
            return layout(Unit::Stream, false);
        }
        if self.known.is_some_and(|known| known.names().any(|name| name.chars().count() > 1)) {
            return layout(Unit::Words, false);
        }
        let (mut cursor, mut is_spaced) = (input.cursor(), false);
        while !is_spaced
            && cursor.offset < HEAD_BYTES
            && let Some(line) = input.peek_line(&mut cursor)?
        {
            is_spaced = has_inner_space(line);
        }
        let is_unfinished = cursor.offset >= HEAD_BYTES;
        let spaced_file = if is_spaced {
            None
        } else if is_unfinished && is_rereadable(path) && self.has_words(path)? {
            Some(path)
        } else {
            // A later file that fails here reports that itself when its turn comes.
            let mut later = self.later.iter().map(PathBuf::as_path);
            later.find(|path| is_rereadable(path) && self.has_words(path).unwrap_or(false))
        };
        if !is_spaced && spaced_file.is_none() {
            return layout(Unit::Chars, is_unfinished && input.is_pipe());
        }
        if self.known.is_none() {
            self.refuse_word_list(input, spaced_file)?;
        }
        layout(Unit::Words, false)
    }

    /// `spaced_file` has the first white space, if the start of `input` does not.
    fn refuse_word_list(&self, input: &mut Input, spaced_file: Option<&Path>) -> Result<()> {
        let (mut list, mut cursor) = (WordList::default(), input.cursor());
        let lines_before = input.line();
        // A pipe is kept waiting only while it would be refused.
        while cursor.offset < HEAD_BYTES
            && (!input.may_block_at(cursor) || list.example().is_none() || list.refuse().is_err())
            && let Some(line) = input.peek_line(&mut cursor)?
            && list.add(line, lines_before + cursor.lines)
        {}
        let Some(path) = spaced_file.filter(|_| list.is_plain()) else { return list.refuse() };
        let mut read_on = || {
            let mut input = Input::open(path, self.options.encoding, self.options.limits)?;
            while let number = input.line() + 1
                && let Some(line) = input.next_line()?
                && list.add(line, number)
            {}
            list.refuse()
        };
        read_on().map_err(|error| error.in_file(path))
    }

    fn has_words(&self, path: &Path) -> Result<bool> {
        let mut input = Input::open(path, self.options.encoding, self.options.limits)?;
        if self.marked_layout(&plain_name(path), &mut input)?.is_some() {
            return Ok(false);
        }
        loop {
            // Whole lines with no white space at all need not be looked at one by one.
            let buffered = input.buffered();
            let lines = &buffered[..memchr::memrchr(b'\n', buffered).map_or(0, |last| last + 1)];
            let is_plain = |plain, &byte: &u8| {
                plain & (byte.is_ascii_graphic() | (byte == b'\n') | (byte == b'\r'))
            };
            let length = lines.len();
            if lines.iter().fold(true, is_plain) {
                input.consume(length);
            }
            let mut left = input.buffered().len();
            loop {
                let Some(line) = input.next_line()? else { return Ok(false) };
                if has_inner_space(line) {
                    return Ok(true);
                }
                let Some(rest) = left.checked_sub(line.len() + 1) else { break };
                left = rest;
            }
        }
    }
}

fn text(unit: Unit) -> Layout {
    Layout::Text(TextLayout { unit, id_mark: None, is_guess: false })
}

/// An indented document has only brackets on its first lines.
fn begins_as_json(input: &mut Input, is_patient: bool) -> Result<bool> {
    let (mut head, mut brackets) = (Head::new(input), Vec::new());
    while let Some(line) = if is_patient { head.next()? } else { head.next_at_hand()? } {
        match line {
            b"[" | b"{" => brackets.extend_from_slice(line),
            _ if brackets.is_empty() => return Ok(looks_like_json(line)),
            _ => return Ok(looks_like_json(&[&brackets, line].concat())),
        }
    }
    Ok(false)
}

fn refuse_fences(input: &mut Input) -> Result<()> {
    let mut head = Head::new(input);
    while let Some(line) = head.next_at_hand()? {
        refuse_fence(line).map_err(|error| error.at(head.line()))?;
    }
    Ok(())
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
