//! Gathers events.

use pdfa_core::SymbolId;
use pdfa_core::message::option;

use super::case_ids::CaseIds;
use super::counters::Counter;
use super::places::{Place, Places};
use super::rules::Rules;
use super::timeline::Timeline;
use crate::data::summary::Note;
use crate::data::time::Stamp;
use crate::error::{Error, Result};
use crate::options::DateOrder;
use crate::remedy::Refusal;

/// Events and cases are numbered in 32 bits.
const MOST_EVENTS: usize = u32::MAX as usize - 1;

pub(in crate::data) const SKIPPED_EVENT: Note = Note("incomplete event", "skipped");

/// The events of one or more files. Each field has an entry for each event, in the files' order.
#[derive(Default)]
pub(in crate::data) struct Builder {
    pub(super) cases: CaseIds,
    pub(super) symbols: Vec<SymbolId>,
    pub(super) places: Places,
    pub(super) timeline: Timeline,
    pub(super) counters: Vec<Counter>,
}

/// An event's time.
pub(in crate::data) enum When<Texts> {
    /// A text for each of [`Rules::time_count`].
    Written(Texts),
    Known(Stamp),
}

impl Builder {
    pub(in crate::data) fn new(given_order: Option<DateOrder>) -> Self {
        Self { timeline: Timeline::new(given_order), ..Self::default() }
    }

    /// Takes the rules for the events that follow, which must agree with those before.
    pub(in crate::data) fn follow(&mut self, rules: &Rules) -> Result<()> {
        if self.symbols.is_empty() {
            self.counters = rules.counters.iter().cloned().map(Counter::new).collect();
        } else if self.timeline.rules().time_count != rules.time_count {
            return Err(Refusal::new(format!(
                "its columns of times are not those of the files before it; name them with {}",
                option("time")
            ))
            .or_file_order()
            .into());
        } else if self.timeline.rules().counters != rules.counters {
            self.counters.clear();
        }
        self.timeline.follow(rules);
        Ok(())
    }

    #[inline(always)]
    pub(in crate::data) fn push<'a>(
        &mut self,
        case: impl ExactSizeIterator<Item = &'a [u8]>,
        symbol: SymbolId,
        when: When<impl Iterator<Item = &'a [u8]>>,
        place: Place,
    ) -> Result<()> {
        if self.symbols.len() == MOST_EVENTS {
            return Err(Error::invalid(format!(
                "there are over {MOST_EVENTS} events; group them into a sequence a row first"
            )));
        }
        match when {
            When::Written(texts) => self.timeline.push(texts, place.line)?,
            When::Known(stamp) => self.timeline.push_known(stamp)?,
        }
        self.places.push(self.symbols.len(), place);
        self.symbols.push(symbol);
        self.cases.push(case)
    }

    /// Replaces each symbol by its entry in `ids`.
    pub(in crate::data) fn rename(&mut self, ids: &[SymbolId]) {
        self.symbols.iter_mut().for_each(|symbol| *symbol = ids[symbol.index()]);
    }

    /// Gives the last event its value for each of [`Rules::counters`].
    #[inline(always)]
    pub(in crate::data) fn count<'a>(&mut self, values: impl Iterator<Item = &'a [u8]>) {
        self.counters.iter_mut().zip(values).for_each(|(counter, value)| counter.push(value));
    }
}

pub(in crate::data) fn incomplete(thing: &str, lacking: &str) -> Error {
    let lacking: String = lacking.chars().take(60).collect();
    Refusal::new(format!("the {thing} has no {}; fill it in", lacking.escape_debug()))
        .advise(&format!("to leave such {thing}s out"), &[("skip_incomplete", "true")])
        .into()
}
