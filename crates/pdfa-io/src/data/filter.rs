//! Keeps the events that the filters allow.

use super::number::without_point;
use super::summary::{Note, Notes};
use super::time::lone_time;
use crate::error::{Error, Result, quote};
use crate::options::Filter;

const FILTERED: Note = Note("event", "filtered out");

/// Filters, each with the position of its column or attribute.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Filters(pub(super) Vec<(usize, Filter)>);

impl Filters {
    /// Whether an event with these values passes. One wanted value is enough for a column.
    #[inline]
    pub(super) fn keep<'a>(&self, value: impl Fn(usize) -> &'a [u8], notes: &mut Notes) -> bool {
        let has = |column: usize, filter: &Filter| is_same(value(column), filter.value.as_bytes());
        let is_wanted = |column: usize| {
            (self.0.iter())
                .any(|(own, filter)| *own == column && !filter.excludes && has(column, filter))
        };
        let failed = self.0.iter().find(|(column, filter)| match filter.excludes {
            true => has(*column, filter),
            false => !is_wanted(*column),
        });
        if let Some((column, filter)) = failed {
            notes.add(FILTERED, 1);
            (notes.first_filtered).get_or_insert_with(|| {
                format!("{} is {}", quote(&filter.column), quote(value(*column)))
            });
        }
        failed.is_none()
    }
}

/// Whether two values are equal, but for how programs write a whole number, a truth value or a date.
#[inline]
fn is_same(found: &[u8], wanted: &[u8]) -> bool {
    let is_truth =
        |truth: &&[u8]| found.eq_ignore_ascii_case(truth) && wanted.eq_ignore_ascii_case(truth);
    let is_date = matches!(wanted, [_, _, _, _, b'-', _, _, b'-', _, _, ..]);
    let is_at = |time: f64| lone_time(found, None) == Some(time);
    without_point(found) == without_point(wanted)
        || [&b"true"[..], b"false"].iter().any(is_truth)
        || is_date && lone_time(wanted, None).is_some_and(is_at)
}

/// Fails if filters have left out everything, as a mistyped value does.
pub(super) fn refuse_if_all_filtered(notes: &Notes, sequences: u64) -> Result<()> {
    match &notes.first_filtered {
        Some(first) if sequences == 0 => Err(Error::invalid(format!(
            "no event passes {}; in the first, {first}",
            pdfa_core::message::option("where")
        ))),
        _ => Ok(()),
    }
}
