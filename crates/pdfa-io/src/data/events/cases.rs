//! The events of a log, grouped into cases and put in order.

use pdfa_core::SymbolId;

use super::case_ids::CaseIds;
use super::places::Places;
use super::stamps::Reading;
use super::timeline::{Instant, Timeline};
use super::{EventLog, JOINER};
use crate::Error;
use crate::data::summary::Note;
use crate::data::{Notes, Slot, Source, Symbols};
use crate::error::Result;

const SPANNING_CASE: Note = Note("case", "continued in a later file");

pub(in crate::data) struct Cases {
    ids: CaseIds,
    /// The events of each case in turn.
    events: Vec<Event>,
    /// Where each case begins among the events, and then their number.
    starts: Vec<u32>,
    places: Places,
    next: usize,
}

#[derive(Clone, Copy, Default)]
struct Event {
    symbol: SymbolId,
    /// Its position in the order of the files.
    number: u32,
}

impl Cases {
    /// An error comes with the position of the file at fault.
    pub(in crate::data) fn of(log: EventLog, notes: &mut Notes) -> Result<Self, (usize, Error)> {
        let EventLog { cases: mut ids, symbols, places, timeline } = log;
        ids.settle();
        let readings = timeline.readings();
        let is_unsettled = timeline.unsettled_cases(ids.of_events(), ids.len(), &readings);
        // The times are most of the memory, so they go before more is taken if they can.
        let timeline = is_unsettled.contains(&true).then_some(timeline);
        let (mut events, starts) = grouped(&ids, symbols);

        let mut keyed = Vec::new();
        for (bounds, is_unsettled) in starts.windows(2).zip(is_unsettled) {
            let case = &mut events[bounds[0] as usize..bounds[1] as usize];
            let [first, .., last] = *case else { continue };
            if places.of(first.index()).file != places.of(last.index()).file {
                notes.add(SPANNING_CASE, 1);
            }
            if let Some(timeline) = timeline.as_ref().filter(|_| is_unsettled) {
                sort(case, timeline, readings[0], &mut keyed);
                check_order(case, timeline, &readings, &places)?;
            }
        }
        Ok(Self { ids, events, starts, places, next: 0 })
    }
}

impl Source for Cases {
    fn read(&mut self, slot: &mut Slot, _: &mut Symbols, _: &mut Notes) -> Result<bool> {
        let Some(&[start, end]) = self.starts.get(self.next..self.next + 2) else {
            return Ok(false);
        };
        for (index, part) in self.ids.parts(self.next).enumerate() {
            slot.id.extend([if index > 0 { JOINER } else { "" }, part]);
        }
        let events = &self.events[start as usize..end as usize];
        slot.symbols.extend(events.iter().map(|event| event.symbol));
        slot.event_lines.extend(events.iter().map(|event| self.places.of(event.index()).line));
        let first = self.places.of(events[0].index());
        (slot.file, slot.line) = (first.file, first.line);
        self.next += 1;
        Ok(true)
    }

    fn may_block(&self) -> bool {
        self.next + 1 == self.starts.len()
    }
}

impl Event {
    fn index(self) -> usize {
        self.number as usize
    }
}

/// The events of each case in turn, in the order of the files, and where each case begins.
fn grouped(ids: &CaseIds, symbols: Vec<SymbolId>) -> (Vec<Event>, Vec<u32>) {
    let mut starts = vec![0; ids.len() + 1];
    ids.of_events().for_each(|case| starts[case + 1] += 1);
    (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
    let (mut events, mut next) = (vec![Event::default(); symbols.len()], starts.clone());
    for ((case, symbol), number) in ids.of_events().zip(symbols).zip(0..) {
        events[next[case] as usize] = Event { symbol, number };
        next[case] += 1;
    }
    (events, starts)
}

/// Ties keep the order of the file. `keyed` is a spare buffer.
fn sort(case: &mut [Event], times: &Timeline, reading: Reading, keyed: &mut Vec<(Instant, Event)>) {
    keyed.clear();
    keyed.extend(case.iter().map(|&event| (times.instant(event.index(), 0, reading), event)));
    keyed.sort_unstable_by(|a, b| {
        a.0.cmp(&b.0).then_with(|| times.compare(reading, a.1.index(), b.1.index()))
    });
    case.iter_mut().zip(keyed).for_each(|(event, entry)| *event = entry.1);
}

/// Fails if the order that the first reading gave rests on a guess.
fn check_order(
    case: &[Event],
    timeline: &Timeline,
    readings: &[Reading],
    places: &Places,
) -> Result<(), (usize, Error)> {
    for pair in case.windows(2) {
        let (early, late) = (pair[0].index(), pair[1].index());
        if let Some(doubt) = timeline.doubt(early, late, readings) {
            let (above, below) = (places.of(early.min(late)), places.of(early.max(late)));
            let file = if above.file == below.file { "" } else { " of an earlier file" };
            let message = format!(
                "the order of this event and the one on line {}{file} is in doubt: {doubt}",
                above.line
            );
            return Err((below.file, Error::invalid(message).at(below.line)));
        }
    }
    Ok(())
}
