//! The rows of a table, whatever its format.

use pdfa_core::CancelToken;

use super::plan::{Plan, Shape};
use crate::data::row::{Block, Row};
use crate::data::summary::{Note, Notes};
use crate::error::Result;
use crate::options::ReadOptions;

pub(super) const TOTAL_ROW: Note = Note("row", "of totals skipped");

/// A format that has rows.
pub(in crate::data) trait Rows: Send {
    /// Puts the next row in `row`, or returns `false` at the end.
    fn read(&mut self, row: &mut Row, notes: &mut Notes) -> Result<bool>;

    /// Says, before any is read, which columns are wanted. The times in the column `instant` may be
    /// given as [`Row::instant`], with any text in their field.
    fn select(&mut self, _used: &[usize], _instant: Option<usize>) -> Result<()> {
        Ok(())
    }

    /// Gives `take` the next rows at once, or returns `false` if the next one is to be read alone.
    fn read_block(&mut self, _take: &mut dyn FnMut(&Block<'_>) -> Result<()>) -> Result<bool> {
        Ok(false)
    }

    /// Whether an empty field of the last row is a null, in a format that tells those apart.
    fn is_null(&self, _column: usize) -> bool {
        false
    }

    /// Whether the next read may wait for a writer.
    fn may_block(&self) -> bool;
}

/// The rows that pass a plan's filters.
pub(in crate::data) struct Table {
    rows: Box<dyn Rows>,
    pub(in crate::data) plan: Plan,
    rows_left: u64,
    cancel: CancelToken,
    pub(super) row: Row,
}

impl Table {
    pub(in crate::data) fn new(
        mut rows: Box<dyn Rows>,
        plan: Plan,
        options: &ReadOptions,
    ) -> Result<Self> {
        let used = plan.used();
        let instant = match &plan.shape {
            Shape::Events(events) if events.times.len() == 1 => events.times[0].plain(),
            _ => None,
        };
        let has_one_use = |column: &usize| used.iter().filter(|own| *own == column).count() == 1;
        rows.select(&used, instant.filter(has_one_use))?;
        let (rows_left, cancel) = (options.most_rows.unwrap_or(u64::MAX), options.cancel.clone());
        Ok(Self { rows, plan, rows_left, cancel, row: Row::default() })
    }

    /// Moves to the next row, or returns `false` at the end.
    #[inline(always)]
    pub(super) fn advance(&mut self, notes: &mut Notes) -> Result<bool> {
        while self.rows_left > 0 && self.rows.read(&mut self.row, notes)? {
            self.cancel.check()?;
            add_constants(&mut self.row, self.plan.names.len(), &self.plan.constants);
            let filters = &self.plan.filters;
            if filters.0.is_empty() || filters.keep(|column| self.row.get(column), notes) {
                self.rows_left -= 1;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Gives `take` as many blocks as come next. The plan must have no filters or constants.
    #[inline]
    pub(super) fn read_blocks(
        &mut self,
        mut take: impl FnMut(&Block<'_>) -> Result<()>,
    ) -> Result<()> {
        while self.rows.read_block(&mut take)? {
            self.cancel.check()?;
        }
        Ok(())
    }

    pub(in crate::data) fn may_block(&self) -> bool {
        self.rows.may_block()
    }

    pub(super) fn is_null(&self, column: usize) -> bool {
        self.rows.is_null(column)
    }

    /// Whether the row begins as one that a spreadsheet or report adds to sum those above it.
    pub(super) fn is_labelled_total(&self) -> bool {
        let is_label = |label: &&str| self.row.get(0).eq_ignore_ascii_case(label.as_bytes());
        ["total", "totals", "grand total", "sum"].iter().any(is_label)
    }
}

/// Makes `constants` the last of `width` fields.
#[inline(always)]
pub(in crate::data) fn add_constants(row: &mut Row, width: usize, constants: &[String]) {
    for (value, column) in constants.iter().zip(width - constants.len()..) {
        row.set(column, |out| out.extend_from_slice(value.as_bytes()));
    }
}
