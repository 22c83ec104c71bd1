//! Gathers events that come in any order, for [`Cases`] to group and sort.

mod case_ids;
mod cases;
mod places;
mod stamps;
mod time;
mod timeline;

use pdfa_core::SymbolId;

pub(super) use cases::Cases;
pub(super) use places::Place;
pub(super) use time::{Kind, is_missing_time, kind_of};
pub(super) use timeline::Doubts;

use super::DateOrder;
use super::summary::Note;
use crate::Error;
use crate::error::Result;
use case_ids::CaseIds;
use places::Places;
use timeline::Timeline;

/// Between the parts of a symbol or case that comes from several columns.
const JOINER: &str = "__";

/// Events and cases are numbered in 32 bits.
const MOST_EVENTS: usize = u32::MAX as usize - 1;

pub(super) const SKIPPED_EVENT: Note = Note("incomplete event", "skipped");

/// The events of one or more files. Each field has an entry for each event, in the files' order.
#[derive(Default)]
pub(super) struct EventLog {
    cases: CaseIds,
    symbols: Vec<SymbolId>,
    places: Places,
    timeline: Timeline,
}

impl EventLog {
    pub(super) fn new(given_order: Option<DateOrder>) -> Self {
        Self { timeline: Timeline::new(given_order), ..Self::default() }
    }

    pub(super) fn doubts(&mut self) -> &mut Doubts {
        &mut self.timeline.doubts
    }

    /// Says how many times each event of this file has.
    pub(super) fn expect_times(&mut self, columns: usize) -> Result<()> {
        if !self.symbols.is_empty() && self.timeline.columns() != columns {
            return Err(Error::invalid(
                "its columns of times are not those of the files before it; name them with --time, \
                 or keep the files' order with --time none",
            ));
        }
        self.timeline.set_columns(columns);
        Ok(())
    }

    pub(super) fn event_count(&self) -> usize {
        self.symbols.len()
    }

    pub(super) fn case_count(&mut self) -> usize {
        self.cases.settle();
        self.cases.len()
    }

    #[inline(always)]
    pub(super) fn push<'a>(
        &mut self,
        case: impl ExactSizeIterator<Item = &'a [u8]>,
        symbol: SymbolId,
        place: Place,
        times: impl Iterator<Item = &'a [u8]>,
    ) -> Result<()> {
        if self.symbols.len() == MOST_EVENTS {
            return Err(Error::invalid(format!(
                "there are over {MOST_EVENTS} events; group them into a sequence a row first"
            )));
        }
        self.timeline.push(times, place.line)?;
        self.places.push(self.symbols.len(), place);
        self.symbols.push(symbol);
        self.cases.push(case)
    }
}

/// The name of a symbol made of `parts`.
#[inline(always)]
pub(super) fn join<'a: 'b, 'b>(
    mut parts: impl ExactSizeIterator<Item = &'a [u8]>,
    buffer: &'b mut Vec<u8>,
) -> &'b [u8] {
    let first = parts.next().unwrap_or_default();
    if parts.len() == 0 {
        return first;
    }
    first.clone_into(buffer);
    parts.for_each(|part| buffer.extend(JOINER.as_bytes().iter().chain(part)));
    buffer
}

pub(super) fn incomplete(thing: &str, lacking: &str) -> Error {
    let lacking: String = lacking.chars().take(60).collect();
    Error::invalid(format!(
        "the {thing} has no {lacking}; fill it in, or leave such {thing}s out with --skip-incomplete"
    ))
}
