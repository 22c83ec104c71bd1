//! The events of a log, grouped into cases and put in order.

mod by_counter;

use std::ops::Range;
use std::sync::Arc;

use pdfa_core::SymbolId;

use super::builder::Builder;
use super::case_ids::CaseIds;
use super::places::{Place, Places};
use super::timeline::{Clock, Timeline, open_dates};
use crate::data::bytes::JOINER;
use crate::data::number::{is_rounded, refuse_float_twins};
use crate::data::slot::{Slot, Source};
use crate::data::summary::{Note, Notes};
use crate::data::symbols::Symbols;
use crate::data::time::{DAY, Reading};
use crate::error::{Error, Result, quote};
use crate::options::ReadOptions;
use crate::remedy::Refusal;

const SPANNING_CASE: Note = Note("case", "continued in a later file");

const REPEAT: Note = Note("event", "with the same case, symbol and time as another, all kept");

/// Orders are compared on the first cases, until they have shown this many different steps.
const MOST_STEPS: usize = 1 << 16;

/// How many times are fetched from memory at once.
const AHEAD: usize = 256;

/// An error, and the position of the file at fault.
type Fault = (usize, Error);

pub(in crate::data) struct Cases {
    ids: CaseIds,
    /// The events of each case in turn.
    events: Vec<Event>,
    /// Where each case begins among the events, and then their number.
    starts: Vec<u32>,
    places: Places,
    /// The times, if they are real ones and wanted.
    clock: Option<Clock>,
    keeps_places: bool,
}

/// A symbol, and its position in the order of the files. As plain numbers, a list of these is
/// allocated without being written.
type Event = (u32, u32);

/// Gives out each case in turn.
pub(in crate::data) struct CaseReader {
    cases: Arc<Cases>,
    next: usize,
}

impl Cases {
    pub(in crate::data) fn of(
        builder: Builder,
        options: &ReadOptions,
        notes: &mut Notes,
    ) -> Result<Self, Fault> {
        let Builder { cases, symbols, places, mut timeline, counters } = builder;
        let mut ids = cases.finish();
        let starts = ids.take_starts();
        refuse_ids(&ids, &places, timeline.rules().if_all_alone.as_ref())?;
        let mut readings = timeline.readings();
        let unit = timeline.unit(notes).map_err(|error| (places.of(0).file, error))?;
        let is_unsettled = timeline.unsettled_cases(&ids.of_event, ids.len(), &readings, notes);
        let wants_times = !options.symbols_only || options.splitting.gap.is_some();
        let needs_times = wants_times || !counters.is_empty() || is_unsettled.contains(&true);
        // Free the timestamps, the largest buffer, before allocating the output.
        let timeline = (needs_times && timeline.rules().time_count > 0).then_some(timeline);
        let of_event = std::mem::take(&mut ids.of_event);
        let events = grouped(of_event, symbols, &starts, options).map_err(|error| (0, error))?;
        let keeps_places = !options.symbols_only;
        let mut cases = Self { ids, events, starts, places, clock: None, keeps_places };
        cases.count_spanning(notes);
        if let Some(timeline) = &timeline {
            cases.order_by_time(
                timeline,
                &readings,
                unit.is_some(),
                is_unsettled,
                options,
                notes,
            )?;
        }
        for counter in &counters {
            let times = timeline.as_ref().map(|timeline| (timeline, readings[0]));
            if cases.order_by_counter(counter, times, notes)? {
                break;
            }
        }
        let real = timeline.zip(unit).filter(|_| wants_times);
        if let Some((timeline, _)) = &real {
            cases.settle_dates(timeline, &mut readings)?;
            cases.count_repeats(timeline, readings[0], notes);
        }
        cases.clock = real.map(|(timeline, unit)| timeline.into_clock(&readings, unit, notes));
        Ok(cases)
    }

    /// Puts a case in `slot`, unless there is no such case.
    pub(in crate::data) fn get(&self, case: usize, slot: &mut Slot) -> bool {
        if case >= self.ids.len() {
            return false;
        }
        match str::from_utf8(self.ids.name(case)).unwrap_or_default() {
            id if id.bytes().any(|byte| byte == 0) => slot.id = id.replace('\0', JOINER),
            id => slot.id.push_str(id),
        }
        let events = &self.events[self.span(case)];
        slot.symbols.extend(events.iter().map(|event| SymbolId::new(event.0 as usize)));
        let place = |&event: &Event| self.places.of(index(event));
        Place { file: slot.file, line: slot.line } = place(&events[0]);
        if self.keeps_places && !slot.is_brief {
            slot.event_lines.extend(events.iter().map(|event| place(event).line));
            if self.places.has_several_files() {
                slot.event_files.extend(events.iter().map(|event| place(event).file));
            }
        }
        if let Some(clock) = &self.clock {
            if case.is_multiple_of(AHEAD) {
                let ends = self.starts[case + 1..].iter().take(AHEAD);
                clock.timeline.fetch(ends.map(|&end| index(self.events[end as usize - 1])));
            }
            let wanted = if slot.is_brief { &events[events.len() - 1..] } else { events };
            slot.times.extend(wanted.iter().map(|&event| clock.seconds(index(event))));
        }
        true
    }

    fn span(&self, case: usize) -> Range<usize> {
        self.starts[case] as usize..self.starts[case + 1] as usize
    }

    fn each(&self) -> impl Iterator<Item = &[Event]> {
        (0..self.ids.len()).map(|case| &self.events[self.span(case)])
    }

    fn file(&self, event: Event) -> usize {
        self.places.of(index(event)).file
    }

    fn count_spanning(&self, notes: &mut Notes) {
        if self.places.has_several_files() {
            let spans = |case: &&[Event]| self.file(case[0]) != self.file(case[case.len() - 1]);
            notes.add(SPANNING_CASE, self.each().filter(spans).count() as u64);
        }
    }

    /// Overlapping exports and careless joins repeat rows, but so do some true logs.
    fn count_repeats(&self, timeline: &Timeline, reading: Reading, notes: &mut Notes) {
        let is_repeat = |pair: &&[Event]| {
            pair[0].0 == pair[1].0
                && timeline.compare_times(reading, index(pair[0]), index(pair[1])).is_eq()
        };
        let pairs = || self.each().flat_map(|case| case.windows(2));
        // Fetching the times is slow, so a log that begins with no repeat is not searched.
        if timeline.rules().are_rows && pairs().take(MOST_STEPS).any(|pair| is_repeat(&pair)) {
            notes.add(REPEAT, pairs().filter(is_repeat).count() as u64);
        }
    }

    /// Puts first the reading under which the cases begin in the order of the rows, or its reverse.
    /// Fails if the readings that are left put the cases in different orders.
    fn settle_dates(&self, timeline: &Timeline, readings: &mut Vec<Reading>) -> Result<(), Fault> {
        if readings.iter().all(|own| own.order == readings[0].order) {
            return Ok(());
        }
        let order = |&reading: &Reading| {
            let day =
                |case: &[Event]| timeline.instant(index(case[0]), 0, reading).0.div_euclid(DAY);
            let days = Vec::from_iter(self.each().map(day));
            let mut cases = Vec::from_iter(0..days.len());
            cases.sort_by_key(|&case| days[case]);
            (days.is_sorted() || days.iter().rev().is_sorted(), cases, reading)
        };
        let mut orders = Vec::from_iter(readings.iter().map(order));
        orders.sort_by_key(|own| !own.0);
        *readings = orders.iter().map(|own| own.2).collect();
        match orders.iter().any(|own| own.0 == orders[0].0 && own.1 != orders[0].1) {
            true => Err((self.places.of(0).file, open_dates(readings).into())),
            false => Ok(()),
        }
    }

    fn order_by_time(
        &mut self,
        timeline: &Timeline,
        readings: &[Reading],
        has_durations: bool,
        is_unsettled: Vec<bool>,
        options: &ReadOptions,
        notes: &mut Notes,
    ) -> Result<(), Fault> {
        if !is_unsettled.contains(&true) {
            return Ok(());
        }
        let (reading, is_reversed) = (readings[0], self.is_newest_first(timeline, readings[0]));
        if is_reversed {
            notes.remark("the rows run from newest to oldest, so ties were reversed too");
        }
        let (starts, places) = (&self.starts, &self.places);
        let place = |event: Event| if is_reversed { !event.1 } else { event.1 };
        in_halves(&mut self.events, starts, |cases, mut rest| {
            let (mut keyed, mut unfetched) = (Vec::<(i128, Event)>::new(), usize::MAX);
            for case in cases {
                options.cancel.check().map_err(|cancelled| (0, cancelled.into()))?;
                let events;
                (events, rest) = rest.split_at_mut((starts[case + 1] - starts[case]) as usize);
                if !is_reversed && !is_unsettled[case] {
                    continue;
                }
                if rest.len() < unfetched {
                    timeline.fetch(events.iter().chain(&*rest).take(AHEAD).map(|&own| index(own)));
                    unfetched = (events.len() + rest.len()).saturating_sub(AHEAD);
                }
                let key = |&event: &Event| {
                    let (seconds, nanoseconds) = timeline.instant(index(event), 0, reading);
                    let low = u64::from(nanoseconds) << 32 | u64::from(place(event));
                    (i128::from(seconds) << 64 | i128::from(low), event)
                };
                keyed.clear();
                keyed.extend(events.iter().map(key));
                keyed.sort_unstable_by_key(|entry| entry.0);
                if timeline.columns() > 1 {
                    keyed.sort_by(|a, b| timeline.compare_times(reading, index(a.1), index(b.1)));
                }
                events.iter_mut().zip(&keyed).for_each(|(event, entry)| *event = entry.1);
                for pair in events.windows(2).filter(|_| timeline.may_doubt(readings)) {
                    let (early, late) = (index(pair[0]), index(pair[1]));
                    if let Some(doubt) = timeline.doubt(early, late, readings, has_durations) {
                        return Err(in_doubt(places, early, late, doubt));
                    }
                }
            }
            Ok(())
        })
    }

    /// Whether the cases step back in time as a rule. One step back may be just a late row.
    fn is_newest_first(&self, timeline: &Timeline, reading: Reading) -> bool {
        let (mut back, mut forward) = (0, 0);
        let pairs = self.each().flat_map(|case| case.windows(2));
        let is_one_file = !self.places.has_several_files();
        for pair in pairs.filter(|pair| is_one_file || self.file(pair[0]) == self.file(pair[1])) {
            let order = timeline.compare_times(reading, index(pair[0]), index(pair[1]));
            back += usize::from(order.is_gt());
            forward += usize::from(order.is_lt());
            if 10 * forward > self.events.len() - self.ids.len() {
                return false;
            }
        }
        back > 1 && back > 9 * forward
    }
}

impl CaseReader {
    pub(in crate::data) fn new(cases: impl Into<Arc<Cases>>) -> Self {
        Self { cases: cases.into(), next: 0 }
    }
}

impl Source for CaseReader {
    fn read(&mut self, slot: &mut Slot, _: &mut Symbols, _: &mut Notes) -> Result<bool> {
        let is_found = self.cases.get(self.next, slot);
        self.next += usize::from(is_found);
        Ok(is_found)
    }

    fn may_block(&self) -> bool {
        self.next == self.cases.ids.len()
    }
}

fn index(event: Event) -> usize {
    event.1 as usize
}

/// The events of each case in turn, in the order of the files.
fn grouped(
    cases: Vec<u32>,
    symbols: Vec<SymbolId>,
    starts: &[u32],
    options: &ReadOptions,
) -> Result<Vec<Event>> {
    let mut events = vec![(0, 0); symbols.len()];
    in_halves(&mut events, starts, |half, events| {
        let first = starts[half.start];
        let mut next: Vec<u32> = starts[half.clone()].iter().map(|start| start - first).collect();
        for ((&case, &symbol), number) in cases.iter().zip(&symbols).zip(0..) {
            if let Some(next) = next.get_mut((case as usize).wrapping_sub(half.start)) {
                options.cancel.check()?;
                events[*next as usize] = (symbol.index() as u32, number);
                *next += 1;
            }
        }
        Ok::<_, Error>(())
    })?;
    Ok(events)
}

/// Does `work` on two halves of the cases and their events, side by side if that repays a thread.
fn in_halves<E: Send>(
    events: &mut [Event],
    starts: &[u32],
    work: impl Fn(Range<usize>, &mut [Event]) -> Result<(), E> + Sync,
) -> Result<(), E> {
    const FEW: usize = 1 << 14;
    let count = starts.len() - 1;
    if events.len() < FEW {
        return work(0..count, events);
    }
    let middle = starts.partition_point(|&start| (start as usize) < events.len() / 2);
    let (first, second) = events.split_at_mut(starts[middle] as usize);
    std::thread::scope(|scope| {
        let later = scope.spawn(|| work(middle..count, second));
        let earlier = work(0..middle, first);
        earlier.and(later.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Fails if the ids have lost digits, or turn out to be those of events.
fn refuse_ids(ids: &CaseIds, places: &Places, if_all_alone: Option<&Refusal>) -> Result<(), Fault> {
    let event_count = ids.of_event.len();
    if let Some(refusal) = if_all_alone.filter(|_| event_count > 1 && event_count == ids.len()) {
        return Err((places.of(0).file, refusal.clone().into()));
    }
    let names = (0..ids.len()).map(|case| ids.name(case));
    refuse_float_twins(names, "case ids").map_err(|error| (places.of(0).file, error))?;
    let rounded = |case| ids.name(case).split(|&byte| byte == 0).find(|part| is_rounded(part));
    let Some((case, id)) = (0..ids.len()).find_map(|case| Some((case, rounded(case)?))) else {
        return Ok(());
    };
    let place = places.of(ids.of_event.iter().position(|&own| own as usize == case).unwrap_or(0));
    let error = Error::invalid(format!(
        "the case id {} is a long number that was rounded, as spreadsheets do, so different cases \
         may have become one; export the data again with the ids as text",
        quote(id)
    ));
    Err((place.file, error.at(place.line)))
}

fn in_doubt(places: &Places, early: usize, late: usize, mut doubt: Refusal) -> Fault {
    let (above, below) = (places.of(early.min(late)), places.of(early.max(late)));
    let file = if above.file == below.file { "" } else { " of an earlier file" };
    doubt.problem = format!(
        "how this event follows the one on line {}{file} is in doubt: {}",
        above.line, doubt.problem
    );
    (below.file, Error::from(doubt).at(below.line))
}
