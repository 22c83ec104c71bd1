//! Plain text: `lines`, `chars`, `id-lines` and `stream`.

use super::summary::BLANK_LINE;
use super::table::Row;
use super::{EMPTY_SEQUENCE, Extent, Format, Notes, Slot, Source, Symbols, Unit, trim};
use crate::Error;
use crate::error::Result;
use crate::input::{Input, text};

/// What may end an id. An id before one of these may hold the later ones.
pub(super) const ID_MARKS: [u8; 4] = *b",;|\t";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct TextLayout {
    pub(super) unit: Unit,
    /// What follows the id, if each line begins with one.
    pub(super) id_mark: Option<u8>,
    /// Characters were chosen from the start of a pipe, and what follows may contradict that.
    pub(super) is_guess: bool,
}

impl TextLayout {
    pub(super) fn format(self) -> Format {
        match self.unit {
            _ if self.id_mark.is_some() => Format::IdLines,
            Unit::Words => Format::Lines,
            Unit::Chars => Format::Chars,
            Unit::Stream => Format::Stream,
        }
    }
}

pub(super) struct Text {
    pub(super) input: Input,
    pub(super) layout: TextLayout,
    pub(super) delimiter: Option<String>,
    /// Whether white space at the ends of a line is data, as it is where spaces are symbols.
    pub(super) keeps_margins: bool,
}

/// A line of `id,symbols`, which a spreadsheet may have quoted or padded with commas.
pub(super) enum IdLine<'a> {
    Plain(&'a [u8], &'a [u8]),
    Saved(Row),
}

impl<'a> IdLine<'a> {
    /// The likeliest byte of `line` to end an id.
    pub(super) fn mark_in(line: &[u8]) -> Option<u8> {
        ID_MARKS.into_iter().find(|mark| line.contains(mark))
    }

    pub(super) fn of(line: &'a [u8], mark: u8) -> Option<Self> {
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

    pub(super) fn id(&self) -> &[u8] {
        match self {
            Self::Plain(id, _) => id,
            Self::Saved(row) => row.get(0),
        }
    }

    pub(super) fn symbols(&self) -> &[u8] {
        match self {
            Self::Plain(_, symbols) => symbols,
            Self::Saved(row) => row.get(1),
        }
    }
}

pub(super) fn is_empty_row(line: &[u8], mark: u8) -> bool {
    line.iter().all(|&byte| byte == mark)
}

impl Source for Text {
    fn read(&mut self, slot: &mut Slot, symbols: &mut Symbols, notes: &mut Notes) -> Result<bool> {
        loop {
            slot.line = self.input.line() + 1;
            let Some(line) = self.input.next_line()? else { return Ok(false) };
            let trimmed = trim(line);
            if trimmed.is_empty()
                || self.layout.id_mark.is_some_and(|mark| is_empty_row(trimmed, mark))
            {
                notes.add(BLANK_LINE, 1);
                continue;
            }
            let line = if self.keeps_margins { line } else { trimmed };
            let parsed = parse(line, self.layout, self.delimiter.as_deref(), slot, symbols);
            parsed.map_err(|error| error.at(slot.line))?;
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
    layout: TextLayout,
    delimiter: Option<&str>,
    slot: &mut Slot,
    symbols: &mut Symbols,
) -> Result<()> {
    let parts;
    let mut line = line;
    if let Some(mark) = layout.id_mark {
        parts = IdLine::of(line, mark).ok_or_else(|| {
            Error::invalid(format!(
                "there is no {:?} after an id; if the lines have no ids, pass --format lines",
                char::from(mark)
            ))
        })?;
        slot.id.push_str(text(parts.id())?);
        line = parts.symbols();
    }
    if layout.is_guess && has_inner_space(line) {
        return Err(Error::invalid(
            "this is the first line with white space, and those before it were read as \
             characters; pass --format lines or --format chars",
        ));
    }
    match delimiter {
        Some(delimiter) => push_delimited(line, delimiter, slot, symbols)?,
        None => push_sequence(line, layout.unit, slot, symbols)?,
    }
    if layout.unit == Unit::Stream {
        slot.extent = Extent::Piece;
        slot.event_lines.resize(slot.symbols.len(), slot.line);
    }
    Ok(())
}

/// Splits the text of one sequence into `slot`.
#[inline]
pub(super) fn push_sequence(
    sequence: &[u8],
    unit: Unit,
    slot: &mut Slot,
    symbols: &mut Symbols,
) -> Result<()> {
    match unit {
        _ if sequence == EMPTY_SEQUENCE.as_bytes() => Ok(()),
        Unit::Chars => symbols.push_chars(sequence, &mut slot.symbols),
        Unit::Words | Unit::Stream => symbols.push_words(sequence, &mut slot.symbols),
    }
}

/// Splits one sequence at `delimiter`. A spreadsheet pads short rows, so empty parts are no symbols.
pub(super) fn push_delimited(
    sequence: &[u8],
    delimiter: &str,
    slot: &mut Slot,
    symbols: &mut Symbols,
) -> Result<()> {
    let sequence = Some(text(sequence)?).filter(|&sequence| sequence != EMPTY_SEQUENCE);
    let names = sequence.into_iter().flat_map(|sequence| sequence.split(delimiter)).map(str::trim);
    for name in names.filter(|name| !name.is_empty()) {
        slot.symbols.push(symbols.id(name)?);
    }
    Ok(())
}

pub(super) fn has_inner_space(line: &[u8]) -> bool {
    let line = trim(line);
    match line.iter().find(|byte| !byte.is_ascii_graphic()) {
        None => false,
        Some(b' ') => true,
        Some(_) => line.utf8_chunks().any(|chunk| chunk.valid().contains(char::is_whitespace)),
    }
}
