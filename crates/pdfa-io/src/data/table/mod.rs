//! CSV and its relatives, with an event or a sequence a row.

mod event_rows;
mod header;
mod row;
mod sequence_rows;
mod time_columns;

pub(super) use event_rows::read_events;
pub(super) use header::{NONE, Roles, Wanted, simplify};
pub(super) use row::Row;
pub(super) use sequence_rows::SequenceRows;

use super::detect::HEAD_LINES;
use super::summary::Note;
use super::{Notes, ReadOptions, trim};
use crate::error::{Result, counted};
use crate::input::{Cursor, Input, refuse_fence, text};
use crate::{Error, Limits};
use header::Header;

const SEPARATORS: [u8; 4] = *b",;\t|";

/// A longer line is data.
const LONGEST_HEADER: usize = 1 << 20;

const TITLE: Note = Note("line", "above the header skipped");
const RULE: Note = Note("line", "of dashes skipped");
const TOTAL_ROW: Note = Note("row", "of totals skipped");
const EMPTY_ROW: Note = Note("empty row", "skipped");
const REPEATED_HEADER: Note = Note("repeat", "of the header skipped");

/// Where a table's header is and what it says.
#[derive(Debug, PartialEq)]
pub(super) struct TableLayout {
    lines_above: u64,
    separator: u8,
    header: Header,
}

/// The outcome of looking for a header.
pub(super) enum Search {
    Found(TableLayout, Roles),
    /// Why the likeliest line is no usable header, and whether any of its names is a usual one.
    Failed {
        error: Error,
        is_familiar: bool,
    },
    Empty,
}

/// Finds the first line that names the columns needed, under any separator.
///
/// A lone column counts only if the file `is_table` for another reason. Unless `is_patient`, the
/// search does not wait on a pipe for more than the first line.
pub(super) fn find_header(
    input: &mut Input,
    options: &ReadOptions,
    wanted: Wanted<'_>,
    is_table: bool,
    is_patient: bool,
) -> Result<Search> {
    let separators = options.separator.map_or(SEPARATORS.to_vec(), |separator| vec![separator]);
    let mut likeliest: Option<((usize, usize), Error)> = None;
    let mut next = input.cursor();
    let mut filled_lines = 0;
    for lines_above in 0.. {
        let cursor = next;
        let must_stop = filled_lines > 0 && !is_patient && input.may_block_at(cursor);
        if must_stop || filled_lines == HEAD_LINES || cursor.offset > LONGEST_HEADER {
            break;
        }
        let Some(line) = input.peek_line(&mut next)?.filter(|line| line.len() <= LONGEST_HEADER)
        else {
            break;
        };
        if trim(line).is_empty() {
            continue;
        }
        filled_lines += 1;
        if !is_table
            && !separators.iter().any(|&separator| memchr::memchr(separator, line).is_some())
        {
            continue;
        }
        let peek = |&separator| Some((Row::peek(input, &mut { cursor }, separator)?, separator));
        let mut rows: Vec<(Row, u8)> = separators.iter().filter_map(peek).collect();
        rows.sort_by_key(|(row, _)| std::cmp::Reverse(row.len()));
        // A title such as `Events` must not pass for the header of a table with one column.
        let is_lone = rows.first().is_some_and(|(row, _)| row.width() == 1);
        if is_lone && (!is_table || is_followed_by_wider(input, next, &separators)) {
            continue;
        }
        for (row, separator) in rows.into_iter().filter(|(row, _)| is_lone || row.len() > 1) {
            let header = Header::of(&row);
            let rank = (header.familiarity(), row.width());
            match header.roles(wanted) {
                Ok(roles)
                    if !is_table
                        && recurs(input, &header.names[roles.main_column()], &row, separator) => {}
                Ok(roles) => {
                    return Ok(Search::Found(
                        TableLayout { lines_above, separator, header },
                        roles,
                    ));
                }
                Err(error) if likeliest.as_ref().is_none_or(|best| rank > best.0) => {
                    // A name in another encoding matches none that is asked for.
                    let error = row.fields().find_map(|name| text(name).err()).unwrap_or(error);
                    likeliest = Some((rank, error.at(lines_above + 1)));
                }
                Err(_) => {}
            }
        }
    }
    Ok(match likeliest {
        Some(((familiar, _), error)) => Search::Failed { error, is_familiar: familiar > 0 },
        None if filled_lines == 0 && input.buffered().trim_ascii().is_empty() => Search::Empty,
        None => Search::Failed {
            error: Error::invalid(
                "no header is found in the first lines; add one, or pass --separator or --format",
            ),
            is_familiar: false,
        },
    })
}

/// Whether one of the next lines has several fields of which one has a usual name.
fn is_followed_by_wider(input: &mut Input, mut cursor: Cursor, separators: &[u8]) -> bool {
    for _ in 0..HEAD_LINES {
        if input.may_block_at(cursor) {
            break;
        }
        let Ok(Some(line)) = input.peek_line(&mut cursor) else { break };
        let rows = separators.iter().filter_map(|&separator| Row::of_line(line, separator));
        if line.len() <= LONGEST_HEADER
            && rows.filter(|row| row.width() > 1).any(|row| Header::of(&row).familiarity() > 0)
        {
            return true;
        }
    }
    false
}

/// Whether `name` is also a field of some other line at hand, as a symbol is and a column's name is not.
fn recurs(input: &mut Input, name: &str, header: &Row, separator: u8) -> bool {
    let mut cursor = input.cursor();
    for _ in 0..HEAD_LINES {
        if input.may_block_at(cursor) {
            break;
        }
        let Some(row) = Row::peek(input, &mut cursor, separator) else { break };
        if row.width() > 1
            && row.fields().any(|field| field == name.as_bytes())
            && !row.fields().eq(header.fields())
        {
            return true;
        }
    }
    false
}

/// Whether `line` underlines a header, as in Markdown and the output of database clients.
fn is_rule(line: &[u8], separator: u8) -> bool {
    line.iter().all(|byte| *byte == separator || b"-:+ ".contains(byte))
        && line.windows(2).any(|pair| pair == b"--")
}

/// The rows below a header.
pub(super) struct Table {
    input: Input,
    separator: u8,
    header: Header,
    limits: Limits,
    row: Row,
    /// The line on which `row` begins.
    line: u64,
}

impl Table {
    pub(super) fn open(
        mut input: Input,
        layout: TableLayout,
        limits: Limits,
        notes: &mut Notes,
    ) -> Result<Self> {
        let TableLayout { lines_above, separator, header } = layout;
        for line in 1..=lines_above {
            input.next_line()?.map_or(Ok(()), refuse_fence).map_err(|error| error.at(line))?;
        }
        notes.add(TITLE, lines_above);
        let mut row = Row::default();
        row.read(&mut input, separator, limits)?;
        let below = input.peek_line(&mut input.cursor())?;
        if header.names.len() > 1 && below.is_some_and(|line| is_rule(line, separator)) {
            input.next_line()?;
            notes.add(RULE, 1);
        }
        Ok(Self { input, separator, header, limits, row, line: lines_above + 1 })
    }

    /// Moves to the next row of data, or returns `false` at the end.
    #[inline(always)]
    fn advance(&mut self, notes: &mut Notes) -> Result<bool> {
        let names = &self.header.names;
        loop {
            self.line = self.input.line() + 1;
            let found = self.row.read(&mut self.input, self.separator, self.limits);
            if !found.map_err(|error| error.at(self.line))? {
                return Ok(false);
            }
            let width = self.row.width();
            let is_name = |(index, name): (usize, &String)| self.row.get(index) == name.as_bytes();
            if width > names.len() {
                let message = format!(
                    "the row has {} and the header has {}; put quotes around a field that holds {:?}",
                    counted(width as u64, "field"),
                    names.len(),
                    char::from(self.separator)
                );
                return Err(Error::invalid(message).at(self.line));
            } else if width == 0 {
                notes.add(EMPTY_ROW, 1);
            } else if width > 1 && is_name((0, &names[0])) && names.iter().enumerate().all(is_name)
            {
                notes.add(REPEATED_HEADER, 1);
            } else {
                return Ok(true);
            }
        }
    }

    /// Up to `most` of the next rows that are not empty. Unless `is_patient`, it waits only for one.
    fn peek_rows(&mut self, most: usize, is_patient: bool) -> Vec<Row> {
        let (mut cursor, mut rows) = (self.input.cursor(), Vec::new());
        while rows.len() < most
            && cursor.offset < 1 << 20
            && (is_patient || rows.is_empty() || !self.input.may_block_at(cursor))
            && let Some(row) = Row::peek(&mut self.input, &mut cursor, self.separator)
        {
            rows.extend(Some(row).filter(|row| row.width() > 0));
        }
        rows
    }

    /// Whether the row begins as one that a spreadsheet or report adds to sum those above it.
    fn is_labelled_total(&self) -> bool {
        let is_label = |label: &&str| self.row.get(0).eq_ignore_ascii_case(label.as_bytes());
        ["total", "totals", "grand total", "sum"].iter().any(is_label)
    }

    fn format_name(&self) -> &'static str {
        if self.separator == b'\t' { "tsv" } else { "csv" }
    }
}
