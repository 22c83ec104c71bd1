//! CSV and its relatives.

use crate::data::row::{Dialect, Row};
use crate::data::summary::{Note, Notes};
use crate::data::table::{Plan, Rows};
use crate::error::{Error, Result, counted};
use crate::input::{Input, refuse_fence};
use crate::limits::Limit;

const TITLE: Note = Note("line", "above the header skipped");
const RULE: Note = Note("line", "of dashes skipped");
const EMPTY_ROW: Note = Note("empty row", "skipped");
const REPEATED_HEADER: Note = Note("repeat", "of the header skipped");

/// The rows below a header.
pub(in crate::data) struct CsvRows {
    input: Input,
    dialect: Dialect,
    header: Row,
    /// The number of the last row, in a sheet. There a row is one line, whatever its cells hold.
    sheet_row: Option<u64>,
    /// Whether a quoted field may hold line breaks. In a live log, a stray quote would hide what follows.
    pub(in crate::data) spans_lines: bool,
}

impl CsvRows {
    /// The header is on line 0 if there is none.
    pub(in crate::data) fn open(
        mut input: Input,
        header_line: u64,
        plan: &Plan,
        dialect: Dialect,
        is_sheet: bool,
        notes: &mut Notes,
    ) -> Result<Self> {
        for line in 1..header_line {
            input.next_line()?.map_or(Ok(()), refuse_fence).map_err(|error| error.at(line))?;
            notes.add(TITLE, 1);
        }
        let mut header = Row::default();
        header.reset(plan.names.len() - plan.constants.len());
        if header_line > 0 {
            read_row(&mut input, dialect, true, &mut header)?;
            let below = input.peek_line(&mut input.cursor())?;
            if header.len() > 1 && below.is_some_and(|line| is_rule(line, dialect.separator)) {
                input.next_line()?;
                notes.add(RULE, 1);
            }
        }
        let sheet_row = is_sheet.then_some(input.line());
        Ok(Self { input, dialect, header, sheet_row, spans_lines: true })
    }
}

impl Rows for CsvRows {
    fn read(&mut self, row: &mut Row, notes: &mut Notes) -> Result<bool> {
        let header = &self.header;
        loop {
            self.sheet_row = self.sheet_row.map(|last| last + 1);
            row.line = self.sheet_row.unwrap_or(self.input.line() + 1);
            if !read_row(&mut self.input, self.dialect, self.spans_lines, row)
                .map_err(|error| error.at(row.line))?
            {
                return Ok(false);
            }
            let width = row.width();
            if width > header.len() {
                let message = format!(
                    "the row has {} and the header has {}; put quotes around a field that holds {:?}",
                    counted(width as u64, "field"),
                    header.len(),
                    char::from(self.dialect.separator)
                );
                return Err(Error::invalid(message).at(row.line));
            } else if width == 0 {
                notes.add(EMPTY_ROW, 1);
            } else if width > 1 && row.get(0) == header.get(0) && row.fields().eq(header.fields()) {
                notes.add(REPEATED_HEADER, 1);
            } else {
                return Ok(true);
            }
        }
    }

    fn may_block(&self) -> bool {
        self.input.may_block()
    }
}

/// Whether `line` underlines a header, as in Markdown and the output of database clients.
pub(in crate::data) fn is_rule(line: &[u8], separator: u8) -> bool {
    line.iter().all(|byte| *byte == separator || b"-:+ ".contains(byte))
        && line.windows(2).any(|pair| pair == b"--")
}

/// Consumes a row, or returns `false` at the end.
#[inline(always)]
fn read_row(input: &mut Input, dialect: Dialect, spans_lines: bool, row: &mut Row) -> Result<bool> {
    let Some(line) = input.next_line()? else { return Ok(false) };
    if !row.begin(line, dialect.separator) {
        row.split_quoted(dialect, |bytes| {
            input.limits().check(Limit::Line, bytes.len() as u64)?;
            Ok(spans_lines
                && input.next_line()?.map(|line| bytes.extend_from_slice(line)).is_some())
        })?;
    }
    Ok(true)
}
