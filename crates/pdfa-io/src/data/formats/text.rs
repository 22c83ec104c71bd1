//! Plain text: `lines`, `chars`, `id-lines` and `stream`.

use crate::data::bytes::{has_inner_space, trim};
use crate::data::cell::{EMPTY_SEQUENCE, Style};
use crate::data::number::parse_count;
use crate::data::row::Row;
use crate::data::slot::{Extent, Slot, Source};
use crate::data::summary::{BLANK_LINE, Notes};
use crate::data::symbols::Symbols;
use crate::error::{Error, Result};
use crate::input::{Input, text};
use crate::remedy::Refusal;

/// What may end an id. An id before one of these may hold the later ones.
pub(in crate::data) const ID_MARKS: [u8; 4] = *b",;|\t";

pub(in crate::data) struct Text {
    pub(in crate::data) input: Input,
    pub(in crate::data) style: Style,
    /// What follows the id, if each line begins with one.
    pub(in crate::data) id_mark: Option<u8>,
    /// Whether what stands in the place of an id is a count.
    pub(in crate::data) is_counted: bool,
    /// Whether the whole file is one sequence.
    pub(in crate::data) is_stream: bool,
    /// Whether white space at the ends of a line is data, as it is where spaces are symbols.
    pub(in crate::data) keeps_margins: bool,
}

/// A line of `id,symbols`, which a spreadsheet may have quoted or padded with commas.
pub(in crate::data) enum IdLine<'a> {
    Plain(&'a [u8], &'a [u8]),
    Saved(Row),
}

impl<'a> IdLine<'a> {
    /// The likeliest byte of `line` to end an id.
    pub(in crate::data) fn mark_in(line: &[u8]) -> Option<u8> {
        b"\t,;|".iter().copied().find(|mark| line.contains(mark))
    }

    pub(in crate::data) fn of(line: &'a [u8], mark: u8) -> Option<Self> {
        let Some(end) = memchr::memchr(mark, line) else {
            // The tab before an empty sequence is trimmed with the line.
            return (mark == b'\t' && !has_inner_space(line)).then_some(Self::Plain(line, &[]));
        };
        let (id, symbols) = line.split_at(end);
        let is_saved = line.starts_with(b"\"") || line.ends_with(b"\"") || line.ends_with(&[mark]);
        let row =
            is_saved.then(|| Row::of_line(line, mark)).flatten().filter(|row| row.width() <= 2);
        Some(row.map_or(Self::Plain(trim(id), trim(&symbols[1..])), Self::Saved))
    }

    pub(in crate::data) fn id(&self) -> &[u8] {
        match self {
            Self::Plain(id, _) => id,
            Self::Saved(row) => row.get(0),
        }
    }

    pub(in crate::data) fn symbols(&self) -> &[u8] {
        match self {
            Self::Plain(_, symbols) => symbols,
            Self::Saved(row) => row.get(1),
        }
    }
}

pub(in crate::data) fn is_empty_row(line: &[u8], mark: u8) -> bool {
    line.iter().all(|&byte| byte == mark)
}

impl Source for Text {
    fn read(&mut self, slot: &mut Slot, symbols: &mut Symbols, notes: &mut Notes) -> Result<bool> {
        loop {
            slot.line = self.input.line() + 1;
            let Some((line, buffer)) = self.input.next_buffered_line()? else { return Ok(false) };
            let trimmed = trim(line);
            if trimmed.is_empty() || self.id_mark.is_some_and(|mark| is_empty_row(trimmed, mark)) {
                notes.add(BLANK_LINE, 1);
                continue;
            }
            let line = if self.keeps_margins { line } else { trimmed };
            let parsed = match (self.style.plain(), self.id_mark) {
                (Style::Words, None) if line != EMPTY_SEQUENCE.as_bytes() => {
                    let push = |()| symbols.push_buffered_words(line, buffer, &mut slot.symbols);
                    self.style.check(line).and_then(push)
                }
                _ => parse(line, self.id_mark, &self.style, slot, symbols),
            };
            parsed.map_err(|error| error.at(slot.line))?;
            if self.is_counted {
                slot.count =
                    parse_count(slot.id.as_bytes(), false).map_err(|error| error.at(slot.line))?;
                slot.id.clear();
            }
            if self.is_stream {
                slot.extent = Extent::Piece;
                slot.event_lines.resize(slot.symbols.len(), slot.line);
            }
            self.input.release();
            return Ok(true);
        }
    }

    fn may_block(&self) -> bool {
        self.input.may_block()
    }
}

#[inline]
fn parse(
    line: &[u8],
    id_mark: Option<u8>,
    style: &Style,
    slot: &mut Slot,
    symbols: &mut Symbols,
) -> Result<()> {
    let Some(mark) = id_mark else { return style.split(line, slot, symbols) };
    let parts = IdLine::of(line, mark).ok_or_else(|| -> Error {
        Refusal::new(format!("there is no {:?} after an id; add one", char::from(mark)))
            .advise("if the lines have no ids", &[("format", "lines")])
            .into()
    })?;
    slot.id.push_str(text(parts.id())?);
    if parts.symbols().is_empty() { Ok(()) } else { style.split(parts.symbols(), slot, symbols) }
}
