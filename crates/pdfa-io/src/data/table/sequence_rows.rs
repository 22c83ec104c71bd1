//! Tables with a sequence a row.

use super::plan::SequencePlan;
use super::rows::{TOTAL_ROW, Table};
use crate::data::bytes::trim;
use crate::data::cell::{Style, list_items};
use crate::data::number::{parse_count, without_point};
use crate::data::slot::{Slot, Source};
use crate::data::summary::{Note, Notes};
use crate::data::symbols::Symbols;
use crate::data::time::{TimeFormat, is_missing_time, lone_time};
use crate::error::{Error, Result, counted, quote};
use crate::input::text;

pub(in crate::data) const SORTED_LIST: Note = Note("list", "put in the order of its times");

pub(in crate::data) struct SequenceRows {
    table: Table,
    plan: SequencePlan,
    time_format: Option<TimeFormat>,
    /// The sum of the counts so far.
    total: u64,
}

impl SequenceRows {
    pub(in crate::data) fn new(
        table: Table,
        plan: SequencePlan,
        time_format: Option<&str>,
    ) -> Self {
        Self { table, plan, time_format: time_format.map(TimeFormat::new), total: 0 }
    }

    /// Whether this is the row that a spreadsheet or report adds to sum the counts above it.
    fn is_total(&self) -> bool {
        let row = &self.table.row;
        let is_sum = |count| parse_count(row.get(count), true).is_ok_and(|sum| sum == self.total);
        self.table.is_labelled_total()
            && self.plan.count.map_or(row.get(self.plan.sequence[0]).is_empty(), is_sum)
    }

    /// Returns whether the times have changed the order.
    fn parse(&self, slot: &mut Slot, symbols: &mut Symbols) -> Result<bool> {
        let (row, plan) = (&self.table.row, &self.plan);
        if let Some(id) = plan.id {
            slot.id.push_str(text(row.get(id))?);
        }
        if let Some(count) = plan.count {
            slot.count = parse_count(row.get(count), plan.separator == Some(b','))?;
        }
        let &[column] = &plan.sequence[..] else {
            // A table pads the shorter sequences with its mark for a missing value.
            let cells = || plan.sequence.iter().map(|&column| row.get(column));
            let length =
                cells().rposition(|cell| !is_missing_time(cell)).map_or(0, |last| last + 1);
            for cell in cells().take(length).filter(|cell| !cell.is_empty()) {
                // The padding makes floats of the numbers in the later columns.
                slot.symbols.push(symbols.id_of_bytes(without_point(cell))?);
            }
            return Ok(false);
        };
        match trim(row.get(column)) {
            _ if slot.count == 0 => return Ok(false),
            // A format with types tells a null from an empty list.
            [] if plan.separator.is_none() && plan.style == Style::List => {
                return Err(Error::invalid(
                    "the list of symbols is null; make it empty, or leave the row out",
                ));
            }
            [] if self.table.is_null(column) => {
                return Err(Error::invalid(
                    "the sequence is null; make it empty, or leave the row out",
                ));
            }
            [] => return Ok(false),
            cell @ [b'[', b'"' | b'\'', .., b']']
                if matches!(plan.style.plain(), Style::GuessedChars | Style::Delimited(_)) =>
            {
                let found = quote(cell);
                return Err(Error::invalid(format!(
                    "{found} is a list, unlike the rows above it; write them all alike"
                )));
            }
            cell => plan.style.split(cell, slot, symbols)?,
        }
        plan.times
            .map_or(Ok(false), |times| read_times(row.get(times), self.time_format.as_ref(), slot))
    }
}

impl Source for SequenceRows {
    fn read(&mut self, slot: &mut Slot, symbols: &mut Symbols, notes: &mut Notes) -> Result<bool> {
        while self.table.advance(notes)? {
            if self.is_total() {
                notes.add(TOTAL_ROW, 1);
                continue;
            }
            slot.line = self.table.row.line;
            let is_moved = self.parse(slot, symbols).map_err(|error| error.at(slot.line))?;
            notes.add(SORTED_LIST, is_moved.into());
            self.total = self.total.saturating_add(slot.count);
            return Ok(true);
        }
        Ok(false)
    }

    fn may_block(&self) -> bool {
        self.table.may_block()
    }
}

/// Reads a list with a time for each symbol in `slot`. If some are no real times, it gives none.
/// A database may collect a list in any order, so this sorts it, and returns whether it had to.
pub(in crate::data) fn read_times(
    cell: &[u8],
    format: Option<&TimeFormat>,
    slot: &mut Slot,
) -> Result<bool> {
    let Some(items) = list_items(text(trim(cell))?, false) else { return Ok(false) };
    slot.times.extend(items.iter().map_while(|item| lone_time(item.as_bytes(), format)));
    if slot.times.len() < items.len() {
        slot.times.clear();
    } else if items.len() != slot.symbols.len() {
        return Err(Error::invalid(format!(
            "there are {} and {}; give each symbol one time",
            counted(slot.symbols.len() as u64, "symbol"),
            counted(items.len() as u64, "time")
        )));
    }
    if slot.times.is_sorted() {
        return Ok(false);
    }
    let mut events = Vec::from_iter(slot.times.drain(..).zip(slot.symbols.drain(..)));
    events.sort_by(|a, b| a.0.total_cmp(&b.0));
    (slot.times, slot.symbols) = events.into_iter().unzip();
    Ok(true)
}
