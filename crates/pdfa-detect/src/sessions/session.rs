//! One open session, with the evidence against it that no later event can undo.

use pdfa_core::{SlowStep, Slowness, StateId, SymbolId};

use crate::examiner::{ASTRAY, Examiner, TELLING, Walk};
use crate::measures::Loop;

/// A slot keeps buffers up to this many events for its next session.
const KEPT_EVENTS: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Session {
    pub(super) events: Vec<Held>,
    /// How many sessions began before it.
    pub(super) number: u64,
    /// How many events came before those held.
    pub(super) dropped: usize,
    /// When the latest event came.
    pub(super) time: f64,
    /// The latest event's own time, if it has one.
    pub(super) stamp: Option<f64>,
    /// The index of the event that was most surprisingly late, and its wait.
    pub(super) slowest: Option<(usize, SlowStep)>,
    /// When it will be overdue, in microseconds.
    pub(super) due: Option<i64>,
    /// Whether its alarm has been raised, after which its events are not held.
    pub(super) is_reported: bool,
    /// Whether it may have begun before the log did, and the state that it then seems to have reached.
    pub(super) may_lack_start: bool,
    pub(super) from: Option<StateId>,
    pub(super) walk: Option<Walk>,
    /// The surprises of its oddest step and of its rarest measure, at the least.
    pub(super) step: f64,
    pub(super) measure: f64,
    current: Loop,
    /// The text of the latest event.
    pub(super) text: String,
    /// The index and the text of the event that most raised the evidence, once it is no longer the latest.
    oddest: usize,
    oddest_text: String,
    largest_rise: f64,
}

/// An event, with its symbol's measures up to it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Held {
    pub(super) symbol: SymbolId,
    count: u32,
    repeats: u32,
    pub(super) line: u64,
}

impl Session {
    /// Makes this a session with no events, in the buffers that it has.
    pub(super) fn reset(&mut self) {
        let Self { mut events, text, oddest_text, .. } = std::mem::take(self);
        events.clear();
        events.shrink_to(KEPT_EVENTS);
        *self = Self { events, text, oddest_text, ..Self::default() };
    }

    /// Holds an event without weighing it.
    #[inline]
    pub(super) fn hold(&mut self, symbol: SymbolId, line: u64, text: &str) {
        if self.oddest + 1 == self.events.len() {
            std::mem::swap(&mut self.text, &mut self.oddest_text);
        }
        text.clone_into(&mut self.text);
        self.events.push(Held { symbol, count: 1, repeats: 0, line });
    }

    /// Adds the wait before the event last held.
    #[inline]
    pub(super) fn time(&mut self, stamp: Option<f64>, slowness: &Slowness) {
        let earlier = std::mem::replace(&mut self.stamp, stamp);
        if let ([.., before, event], Some((from, to))) = (&self.events[..], earlier.zip(stamp))
            && let Some(step) = slowness.step(before.symbol, Some(event.symbol), to - from)
            && self.slowest.is_none_or(|slowest| step.surprise > slowest.1.surprise)
        {
            self.slowest = Some((self.events.len() - 1, step));
        }
    }

    /// Adds the evidence of the event last held.
    #[inline]
    pub(super) fn weigh(&mut self, examiner: &Examiner<'_>) {
        let Some((event, before)) = self.events.split_last_mut() else { return };
        let (symbol, index) = (event.symbol, before.len());
        let walk = self.walk.get_or_insert_with(|| examiner.start(None));
        let rise = if let Some(taken) = examiner.advance(walk, Some(symbol)) {
            let last = before.iter().rposition(|held| held.symbol == symbol);
            let stood = |back: usize| before[index - back].symbol == symbol;
            event.repeats = self.current.advance(last.map(|last| index - last), stood) as u32;
            if let Some(last) = last.map(|last| before[last]) {
                (event.count, event.repeats) = (last.count + 1, last.repeats.max(event.repeats));
            }
            let (count, repeats) = (event.count.into(), event.repeats.into());
            self.measure =
                self.measure.max(examiner.certain(symbol, count, repeats, index as i64 + 1));
            self.step = self.step.max(examiner.beyond_scarcity(taken));
            taken.surprise
        } else {
            (self.measure, self.current) = (self.measure.max(examiner.unknown), Loop::default());
            examiner.unknown
        };
        let rise = if self.may_lack_start && rise > ASTRAY { self.rewalk(examiner) } else { rise };
        if rise > self.largest_rise {
            (self.largest_rise, self.oddest) = (rise, index);
        }
    }

    /// Weighs all steps again from the state that suits them best. Returns the surprise of the last.
    #[cold]
    fn rewalk(&mut self, examiner: &Examiner<'_>) -> f64 {
        let symbols = self.events.iter().map(|held| held.symbol);
        self.from = examiner.midway(symbols.clone());
        self.may_lack_start = self.events.len() < TELLING;
        let (walk, mut last) = (self.walk.insert(examiner.start(self.from)), None);
        self.step = 0.0;
        for symbol in symbols {
            last = examiner.advance(walk, Some(symbol));
            self.step = self.step.max(last.map_or(0.0, |taken| examiner.beyond_scarcity(taken)));
        }
        last.map_or(examiner.unknown, |taken| taken.surprise)
    }

    /// The line and text of the event at `index`. If its text is gone, those of the latest event.
    pub(super) fn quote(&self, index: usize) -> (u64, &str) {
        let latest = self.events.len() - 1;
        match index.min(latest) {
            index if index == latest || self.text.is_empty() => {
                (self.events[index].line, &self.text)
            }
            index if index == self.oddest && self.walk.is_some() => {
                (self.events[index].line, &self.oddest_text)
            }
            _ => (self.events[latest].line, &self.text),
        }
    }
}
