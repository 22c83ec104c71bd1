//! Gathers events.

use pdfa_core::SymbolId;
use pdfa_core::message::option;

use super::case_ids::CaseNumberer;
use super::counters::Counter;
use super::places::{Place, Places};
use super::rules::Rules;
use super::timeline::Timeline;
use crate::data::row::Block;
use crate::data::summary::Note;
use crate::data::symbols::Symbols;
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
    pub(super) cases: CaseNumberer,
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
        self.make_room(1)?;
        match when {
            When::Written(texts) => self.timeline.push(texts, place.line)?,
            When::Known(stamp) => self.timeline.push_known(&[stamp])?,
        }
        self.places.push(self.symbols.len(), place, 1);
        self.symbols.push(symbol);
        self.cases.push(case)
    }

    /// Adds the rows of `block`, in which these columns are the case, symbol, any time and counters.
    pub(in crate::data) fn extend(
        &mut self,
        block: &Block<'_>,
        (case, symbol, time, counters): (usize, usize, Option<usize>, &[usize]),
        file: usize,
        symbols: &mut Symbols,
    ) -> Result<()> {
        let cells = |column| block.cells(column).iter().copied().zip(block.line..);
        let count = block.cells(symbol).len();
        self.make_room(count)?;
        self.places.push(self.symbols.len(), Place { file, line: block.line }, count as u64);
        for (id, line) in cells(case) {
            self.cases.push([id].into_iter()).map_err(|error| error.at(line))?;
        }
        for (name, line) in cells(symbol) {
            self.symbols.push(symbols.id_of_bytes(name).map_err(|error| error.at(line))?);
        }
        for (text, line) in time.into_iter().flat_map(cells) {
            self.timeline.push([text].into_iter(), line).map_err(|error| error.at(line))?;
        }
        for (counter, &column) in self.counters.iter_mut().zip(counters) {
            block.cells(column).iter().for_each(|value| counter.push(value));
        }
        match block.instants {
            [] => Ok(()),
            instants => self.timeline.push_known(instants).map_err(|error| error.at(block.line)),
        }
    }

    #[inline(always)]
    fn make_room(&self, events: usize) -> Result<()> {
        if self.symbols.len() + events <= MOST_EVENTS {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "there are over {MOST_EVENTS} events; group them into a sequence a row first"
        )))
    }

    /// Gives the last event its value for each of [`Rules::counters`].
    #[inline(always)]
    pub(in crate::data) fn count<'a>(&mut self, values: impl Iterator<Item = &'a [u8]>) {
        self.counters.iter_mut().zip(values).for_each(|(counter, value)| counter.push(value));
    }
}

pub(in crate::data) fn incomplete(thing: &str, lacking: &str) -> Error {
    let lacking: String = lacking.chars().take(60).collect();
    Refusal::new(format!(
        "the {thing} has no {}; fill it in, also below a merged cell",
        lacking.escape_debug()
    ))
    .advise(&format!("to leave such {thing}s out"), &[("skip_incomplete", "true")])
    .into()
}
