//! Tables with a sequence a row.

use pdfa_core::Alphabet;

use super::header::SequenceRoles;
use super::{Row, TOTAL_ROW, Table};
use crate::Error;
use crate::data::text::{has_inner_space, push_delimited, push_sequence};
use crate::data::word_list::WordList;
use crate::data::{
    Notes, Slot, Source, Splitting, Symbols, Unit, jsonl, parse_count, trim, whole_number,
};
use crate::error::{Result, quote};
use crate::input::text;

/// What databases and process-mining tools put between the symbols of a sequence.
const DELIMITERS: [&str; 6] = ["->", "→", ",", ";", "|", " > "];

/// How many rows are looked at to see how the column is written.
const HEAD_ROWS: usize = 1000;

pub(in crate::data) struct SequenceRows {
    /// The sum of the counts so far.
    total: u64,
    table: Table,
    roles: SequenceRoles,
    style: Style,
}

/// How a cell holds its symbols.
#[derive(PartialEq)]
enum Style {
    Words,
    Chars {
        is_guess: bool,
    },
    Delimited(String),
    /// `["a","b"]`, `[a, b]`, `{a,b}` or `('a', 'b')`.
    List,
}

impl SequenceRows {
    /// `given` is what the user asked for, and `settled` adds what a model or earlier file did.
    pub(in crate::data) fn open(
        mut table: Table,
        roles: SequenceRoles,
        given: &Splitting,
        settled: &Splitting,
    ) -> Result<Self> {
        let rows = table.peek_rows(HEAD_ROWS, settled.unit.is_none());
        let cells = rows.iter().map(|row| trim(row.get(roles.sequence)));
        let cells: Vec<&[u8]> = cells.filter(|cell| !cell.is_empty()).collect();
        if roles.is_doubtful && cells.iter().all(|cell| whole_number(cell).is_some()) {
            check_ids_differ(&table, &roles, &rows)?;
        }
        let style = match (&settled.delimiter, given.unit) {
            (_, Some(Unit::Chars)) => Style::Chars { is_guess: false },
            (_, Some(_)) => Style::Words,
            (Some(delimiter), _) => Style::Delimited(delimiter.clone()),
            (None, None) => guess_style(&cells, settled.unit),
        };
        if style == Style::Words && settled.unit.is_none() {
            refuse_word_list(&cells)?;
        }
        Ok(Self { total: 0, table, roles, style })
    }

    pub(in crate::data) fn is_by_chars(&self) -> bool {
        matches!(self.style, Style::Chars { .. })
    }

    pub(in crate::data) fn describe(&self) -> String {
        let Table { header, .. } = &self.table;
        let style = match &self.style {
            Style::Words => "by words".to_owned(),
            Style::Chars { .. } => "by characters".to_owned(),
            Style::Delimited(delimiter) => format!("split at {delimiter:?}"),
            Style::List => "as lists".to_owned(),
        };
        let role = |role: &str, column: Option<usize>| {
            column.map(|column| format!(", {role} {}", header.show(&[column]))).unwrap_or_default()
        };
        format!(
            "{} (sequence {} {style}{}{})",
            self.table.format_name(),
            header.show(&[self.roles.sequence]),
            role("id", self.roles.id),
            role("count", self.roles.count)
        )
    }

    /// Whether this is the row that a spreadsheet or report adds to sum the counts above it.
    fn is_total(&self) -> bool {
        let row = &self.table.row;
        let is_sum = |count| parse_count(row.get(count), true).is_ok_and(|sum| sum == self.total);
        self.table.is_labelled_total()
            && self.roles.count.map_or(row.get(self.roles.sequence).is_empty(), is_sum)
    }

    fn parse(&self, slot: &mut Slot, symbols: &mut Symbols) -> Result<()> {
        let row = &self.table.row;
        if let Some(id) = self.roles.id {
            slot.id.push_str(text(row.get(id))?);
        }
        if let Some(count) = self.roles.count {
            slot.count = parse_count(row.get(count), self.table.separator == b',')?;
        }
        let cell = trim(row.get(self.roles.sequence));
        match &self.style {
            _ if cell.is_empty() || slot.count == 0 => Ok(()),
            Style::Chars { is_guess: true } if has_inner_space(cell) => Err(Error::invalid(
                "this is the first sequence with white space, and those before it were read as \
                 characters; pass --split words or --split chars",
            )),
            Style::Chars { .. } => push_sequence(cell, Unit::Chars, slot, symbols),
            Style::Words => push_sequence(cell, Unit::Words, slot, symbols),
            Style::Delimited(delimiter) => push_delimited(cell, delimiter, slot, symbols),
            Style::List => push_list(cell, slot, symbols),
        }
    }
}

impl Source for SequenceRows {
    fn read(&mut self, slot: &mut Slot, symbols: &mut Symbols, notes: &mut Notes) -> Result<bool> {
        while self.table.advance(notes)? {
            if self.is_total() {
                notes.add(TOTAL_ROW, 1);
                continue;
            }
            slot.line = self.table.line;
            self.parse(slot, symbols).map_err(|error| error.at(self.table.line))?;
            self.total = self.total.saturating_add(slot.count);
            return Ok(true);
        }
        Ok(false)
    }

    fn may_block(&self) -> bool {
        self.table.input.may_block()
    }
}

/// Repeated ids beside a numeric `sequence` mean events with step numbers.
fn check_ids_differ(table: &Table, roles: &SequenceRoles, rows: &[Row]) -> Result<()> {
    let Some(id) = roles.id else { return Ok(()) };
    let ids = Alphabet::from_names(rows.iter().map(|row| String::from_utf8_lossy(row.get(id))));
    if ids.len() == rows.len() {
        return Ok(());
    }
    let message = format!(
        "the column {} repeats, so the rows look like events; name their column with --symbol, or \
         confirm a sequence a row with --sequence",
        table.header.show(&[id])
    );
    Err(Error::invalid(message).at(table.line))
}

fn refuse_word_list(cells: &[&[u8]]) -> Result<()> {
    let mut list = WordList::default();
    cells.iter().all(|cell| list.add(cell, 0));
    let Some(example) = list.example().filter(|_| list.is_plain()) else { return Ok(()) };
    Err(Error::invalid(format!(
        "{example} is the first sequence with white space, and nearly all others are one word \
         each; pass --split chars if each character is a symbol, or --split words if each word is"
    )))
}

fn guess_style(cells: &[&[u8]], unit: Option<Unit>) -> Style {
    if !cells.is_empty() && cells.iter().all(|cell| list_items(cell).is_some()) {
        return Style::List;
    }
    let has =
        |cell: &[u8], delimiter: &str| memchr::memmem::find(cell, delimiter.as_bytes()).is_some();
    let is_delimiter = |delimiter: &&str| {
        let with = cells.iter().filter(|cell| has(cell, delimiter)).count();
        let spaced = cells.iter().filter(|cell| !has(cell, delimiter) && has_inner_space(cell));
        with > 0 && with >= spaced.count()
    };
    match (unit, DELIMITERS.into_iter().find(is_delimiter)) {
        (Some(Unit::Chars), _) => Style::Chars { is_guess: false },
        (_, Some(delimiter)) => Style::Delimited(delimiter.to_owned()),
        (None, None) if !cells.iter().any(|cell| has_inner_space(cell)) => {
            Style::Chars { is_guess: true }
        }
        _ => Style::Words,
    }
}

fn list_items(cell: &[u8]) -> Option<&[u8]> {
    match cell {
        [b'[', items @ .., b']'] | [b'{', items @ .., b'}'] => Some(items),
        [b'(', items @ .., b')'] if matches!(items, [] | [b'\'' | b'"', ..]) => Some(items),
        _ => None,
    }
}

fn push_list(cell: &[u8], slot: &mut Slot, symbols: &mut Symbols) -> Result<()> {
    if cell.starts_with(b"[\"") && jsonl::parse(cell, slot, symbols).is_ok() {
        return Ok(());
    }
    slot.symbols.clear();
    let broken = || {
        let found = quote(cell);
        Error::invalid(format!(
            "{found} is not a list like the others; correct it, or pass --split"
        ))
    };
    let mut rest = text(list_items(cell).ok_or_else(broken)?)?.trim_start();
    let mut name = String::new();
    while !rest.is_empty() {
        name.clear();
        if let Some(mark @ ('"' | '\'')) = rest.chars().next() {
            let mut characters = rest[1..].chars();
            loop {
                match characters.next().ok_or_else(broken)? {
                    '\\' => name.push(characters.next().ok_or_else(broken)?),
                    character if character == mark => break,
                    character => name.push(character),
                }
            }
            rest = characters.as_str().trim_start();
        } else {
            let (item, after) = rest.split_at(rest.find(',').unwrap_or(rest.len()));
            name.push_str(
                Some(item.trim_end()).filter(|item| !item.is_empty()).ok_or_else(broken)?,
            );
            rest = after;
        }
        slot.symbols.push(symbols.id(&name)?);
        rest = rest.strip_prefix(',').unwrap_or(rest).trim_start();
    }
    Ok(())
}
