//! Tells formats apart by the file's name and first lines, reading no further than it must.

use std::io::BufRead;
use std::path::{Path, PathBuf};

use pdfa_core::Alphabet;

use super::counted::{Header, fields};
use super::headless::{Ids, List};
use super::jsonl::looks_like_json;
use super::table::{Roles, Row, Search, TableLayout, Wanted, find_header};
use super::text::{IdLine, TextLayout, has_inner_space};
use super::xes::looks_like_xes;
use super::{EMPTY_SEQUENCE, Format, ReadOptions, Splitting, Unit, trim, whole_number, words};
use crate::Error;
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
            .is_some_and(|line| self.knows(words(line.symbols()).next()));
        let may_be_header =
            !is_known && !is_known_after_id && memchr::memchr3(b',', b';', b'|', first).is_some();
        if looks_like_xes(first) {
            return Ok(Some(Layout::Xes));
        } else if has_extension(&[".jsonl", ".ndjson", ".json"]) || looks_like_json(first) {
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
        let is_split = self.options.splitting.delimiter.is_some() || self.given.unit.is_some();
        if has_columns {
            return Err(error);
        } else if is_split || is_known && !is_table {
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
            _ => Ok(None),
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
        let mut cursor = input.cursor();
        while cursor.offset < HEAD_BYTES
            && let Some(line) = input.peek_line(&mut cursor)?
        {
            if has_inner_space(line) {
                return layout(Unit::Words, false);
            }
        }
        let is_unfinished = cursor.offset >= HEAD_BYTES;
        // A later file that fails here reports that itself when its turn comes.
        let mut later = self.later.iter().filter(|path| is_rereadable(path));
        if is_unfinished && is_rereadable(path) && self.has_words(path)?
            || later.any(|path| self.has_words(path).unwrap_or(false))
        {
            return layout(Unit::Words, false);
        }
        layout(Unit::Chars, is_unfinished && input.is_pipe())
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

/// Whether the first lines are fields between separators, which no plain text format would suit.
fn looks_like_table(input: &mut Input, has_usual_name: bool) -> Result<bool> {
    for separator in *b",;\t" {
        let mut head = Head::new(input);
        let (mut widths, mut has_spaces, mut prose) = (Vec::new(), false, 0);
        while let Some(line) = head.next()? {
            let line = &line[..line.len().min(1 << 16)];
            widths.push(Row::of_line(line, separator).map_or(0, |row| row.width()));
            has_spaces |= line.split(|&byte| byte == separator).any(has_inner_space);
            prose += usize::from(line.windows(2).any(|pair| pair == [b' ', separator]));
        }
        // A title may come before the rows of even width.
        let last = widths.last().copied().unwrap_or(0);
        let even = widths.iter().rev().take_while(|&&width| width == last).count();
        let is_even =
            last > 1 && (even > 1 && even == widths.len() || even > 2 && widths.len() - even <= 3);
        let split = widths.iter().filter(|&&width| width > 1).count();
        let is_list = separator == b',' && !has_spaces && 2 * split > widths.len();
        // Tabs are white space, so they may just as well separate the symbols of `lines`.
        let is_separator =
            2 * prose < split && (separator != b'\t' || has_usual_name && has_spaces);
        if is_separator && (is_even || is_list) {
            return Ok(true);
        }
    }
    Ok(false)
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
        if fits == [0, 0] && (lines == 2 || head.would_wait()) {
            break;
        }
    }
    let is_dat = parts.last() == Some(&"dat");
    let prefers_abbadingo = named.map_or(is_dat, |format| format == Format::Abbadingo);
    let (preferred, other) = (usize::from(prefers_abbadingo), usize::from(!prefers_abbadingo));
    // People add labels to a PAutomaC file and keep its name, but one odd line does not show that.
    let is_other =
        fits[other] > fits[preferred] && (named.is_none() || fits[other] == lines && lines > 2);
    let best = if is_other { other } else { preferred };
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

    pub(super) fn would_wait(&self) -> bool {
        self.input.may_block_at(self.cursor)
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
