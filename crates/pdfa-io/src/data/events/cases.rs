//! The events of a log, grouped into cases and put in order.

use std::ops::Range;
use std::sync::Arc;

use pdfa_core::SymbolId;

use super::builder::Builder;
use super::case_ids::CaseIds;
use super::counters::{Counter, Findings};
use super::places::{Place, Places};
use super::timeline::{Clock, Instant, Timeline};
use crate::data::bytes::JOINER;
use crate::data::number::is_rounded;
use crate::data::slot::{Slot, Source};
use crate::data::summary::{Note, Notes};
use crate::data::symbols::Symbols;
use crate::data::time::Reading;
use crate::error::{Error, Result, quote};
use crate::options::ReadOptions;
use crate::remedy::Refusal;

const SPANNING_CASE: Note = Note("case", "continued in a later file");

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

#[derive(Clone, Copy, Default)]
struct Event {
    symbol: SymbolId,
    /// Its position in the order of the files.
    number: u32,
}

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
        let Builder { cases: mut ids, symbols, places, mut timeline, counters } = builder;
        ids.settle();
        refuse_ids(&ids, &places, timeline.rules().if_all_alone.as_ref())?;
        let readings = timeline.readings();
        let unit = timeline.unit(notes).map_err(|error| (places.of(0).file, error))?;
        let is_unsettled = timeline.unsettled_cases(ids.of_events(), ids.len(), &readings);
        let wants_times = !options.symbols_only || options.splitting.gap.is_some();
        let needs_times = wants_times || !counters.is_empty() || is_unsettled.contains(&true);
        // Free the timestamps, the largest buffer, before allocating the output.
        let timeline = (needs_times && timeline.rules().time_count > 0).then_some(timeline);
        let (events, starts) = grouped(&ids, symbols, options).map_err(|error| (0, error))?;
        ids.forget_events();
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
        cases.clock = real.map(|(timeline, unit)| timeline.into_clock(&readings, unit, notes));
        Ok(cases)
    }

    /// Puts a case in `slot`, unless there is no such case.
    pub(in crate::data) fn get(&self, case: usize, slot: &mut Slot) -> bool {
        if case >= self.ids.len() {
            return false;
        }
        for (index, part) in self.ids.parts(case).enumerate() {
            slot.id.extend([if index > 0 { JOINER } else { "" }, part]);
        }
        let events = &self.events[self.span(case)];
        slot.symbols.extend(events.iter().map(|event| event.symbol));
        let place = |event: &Event| self.places.of(event.index());
        Place { file: slot.file, line: slot.line } = place(&events[0]);
        if self.keeps_places && !slot.is_brief {
            slot.event_lines.extend(events.iter().map(|event| place(event).line));
            if self.places.has_several_files() {
                slot.event_files.extend(events.iter().map(|event| place(event).file));
            }
        }
        if let Some(clock) = &self.clock {
            let wanted = if slot.is_brief { &events[events.len() - 1..] } else { events };
            slot.times.extend(wanted.iter().map(|event| clock.seconds(event.index())));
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
        self.places.of(event.index()).file
    }

    fn count_spanning(&self, notes: &mut Notes) {
        if self.places.has_several_files() {
            let spans = |case: &&[Event]| self.file(case[0]) != self.file(case[case.len() - 1]);
            notes.add(SPANNING_CASE, self.each().filter(spans).count() as u64);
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
        let is_reversed =
            is_unsettled.contains(&true) && self.is_newest_first(timeline, readings[0]);
        if is_reversed {
            notes.remark("the rows run from newest to oldest, so ties were reversed too");
        }
        let mut keyed: Vec<(Instant, Event)> = Vec::new();
        for case in (0..self.ids.len()).filter(|&case| is_reversed || is_unsettled[case]) {
            options.cancel.check().map_err(|cancelled| (0, cancelled.into()))?;
            let span = self.span(case);
            let events = &mut self.events[span];
            let key = |event: Event| (timeline.instant(event.index(), 0, readings[0]), event);
            keyed.clear();
            keyed.extend(events.iter().copied().map(key));
            keyed.sort_unstable_by(|a, b| {
                let order = |a: Event, b: Event| {
                    timeline.compare(readings[0], is_reversed, a.index(), b.index())
                };
                a.0.cmp(&b.0).then_with(|| order(a.1, b.1))
            });
            events.iter_mut().zip(&keyed).for_each(|(event, entry)| *event = entry.1);
            for pair in events.windows(2).filter(|_| timeline.may_doubt(readings)) {
                let (early, late) = (pair[0].index(), pair[1].index());
                if let Some(doubt) = timeline.doubt(early, late, readings, has_durations) {
                    return Err(in_doubt(&self.places, early, late, doubt));
                }
            }
        }
        Ok(())
    }

    /// Whether the cases step back in time as a rule. One step back may be just a late row.
    fn is_newest_first(&self, timeline: &Timeline, reading: Reading) -> bool {
        let (mut back, mut forward) = (0, 0);
        let pairs = self.each().flat_map(|case| case.windows(2));
        for pair in pairs.filter(|pair| self.file(pair[0]) == self.file(pair[1])) {
            let order = timeline.compare_times(reading, pair[0].index(), pair[1].index());
            back += usize::from(order.is_gt());
            forward += usize::from(order.is_lt());
            if 10 * forward > self.events.len() {
                return false;
            }
        }
        back > 1 && back > 9 * forward
    }

    /// Orders by `counter` if it clearly numbers the events, and returns whether it does.
    fn order_by_counter(
        &mut self,
        counter: &Counter,
        times: Option<(&Timeline, Reading)>,
        notes: &mut Notes,
    ) -> Result<bool, Fault> {
        let Some(values) = counter.values() else { return Ok(false) };
        let value = |event: &Event| values[event.index()];
        let (name, is_named_so) = (&counter.rule.name, counter.rule.is_named_so);
        let (mut found, mut own, mut first_fall) = (Findings::NONE_YET, Vec::new(), None);
        for case in self.each() {
            own.clear();
            own.extend(case.iter().map(value));
            found.add(&mut own);
            for pair in case.windows(2).filter(|pair| value(&pair[0]) > value(&pair[1])) {
                let (early, late) = (pair[0].index(), pair[1].index());
                first_fall.get_or_insert((early, late));
                // Beside times, a counter can only settle their ties.
                if times.is_some_and(|(times, reading)| {
                    times.compare_times(reading, early, late).is_ne()
                }) {
                    return Ok(false);
                }
            }
            if !is_named_so && !found.is_unbroken {
                return Ok(false);
            }
        }
        let is_clear =
            is_named_so && if times.is_some() { found.is_distinct } else { found.is_unbroken };
        let Some((early, late)) = first_fall else { return Ok(is_clear) };
        if is_clear {
            for case in 0..self.ids.len() {
                let span = self.span(case);
                self.events[span].sort_unstable_by_key(value);
            }
            let what = if times.is_some() { "ties" } else { "events" };
            notes.remark(format!("{what} were put in the order of {}", quote(name)));
        } else if times.is_none() {
            let problem =
                format!("{} may number the events, and goes against the rows", quote(name));
            let doubt = Refusal::new(problem).advise("if it does", &[("time", name)]);
            return Err(in_doubt(&self.places, early, late, doubt.or_file_order()));
        }
        Ok(is_clear)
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

impl Event {
    fn index(self) -> usize {
        self.number as usize
    }
}

/// The events of each case in turn, in the order of the files, and where each case begins.
fn grouped(
    ids: &CaseIds,
    symbols: Vec<SymbolId>,
    options: &ReadOptions,
) -> Result<(Vec<Event>, Vec<u32>)> {
    let mut starts = vec![0; ids.len() + 1];
    ids.of_events().for_each(|case| starts[case + 1] += 1);
    (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
    let (mut events, mut next) = (vec![Event::default(); symbols.len()], starts.clone());
    for ((case, symbol), number) in ids.of_events().zip(symbols).zip(0..) {
        options.cancel.check()?;
        events[next[case] as usize] = Event { symbol, number };
        next[case] += 1;
    }
    Ok((events, starts))
}

/// Fails if the ids have lost digits, or turn out to be those of events.
fn refuse_ids(ids: &CaseIds, places: &Places, if_all_alone: Option<&Refusal>) -> Result<(), Fault> {
    let event_count = ids.of_events().len();
    if let Some(refusal) = if_all_alone.filter(|_| event_count > 1 && event_count == ids.len()) {
        return Err((places.of(0).file, refusal.clone().into()));
    }
    let rounded = |case| ids.name(case).split(|&byte| byte == 0).find(|part| is_rounded(part));
    let Some((case, id)) = (0..ids.len()).find_map(|case| Some((case, rounded(case)?))) else {
        return Ok(());
    };
    let place = places.of(ids.of_events().position(|own| own == case).unwrap_or(0));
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
