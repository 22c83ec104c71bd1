//! Interleaved sessions, judged while they happen.

mod session;
mod start_order;
mod table;

use std::collections::BTreeSet;

use pdfa_core::{SymbolId, Tail, Windowing};

use crate::detector::{Detector, Judged};
use crate::examiner::Extent;
use crate::finding::Finding;
use crate::opening::Opening;
use crate::p_values::Verdict;
use session::Session;
pub use start_order::StartOrder;
use table::Table;

/// Follows many sessions at once, and reports each one once, as soon as its verdict is certain.
///
/// A session is flagged early only if [`Detector::judge`] would flag it however it went on, so the
/// false-alarm rate is that of whole sessions. It ends when it reaches a state from which normal
/// sessions do not go on, or when [`Self::end_quiet`] says so. Under a calibration for windows,
/// each window of each session is reported instead. A detector [with times](Detector::with_times)
/// also flags a step that is too slow, and by [`Self::flag_overdue`] one that has not come.
/// A session that seems to have [begun before the log did](Opening) is judged from where it is joined.
///
/// ```
/// use pdfa_core::Sample;
/// use pdfa_detect::{Detector, Event, Sessions};
/// use pdfa_learn::adaptive::Learner;
///
/// let normal = Sample::from_sequences(vec![["open", "write", "close"]; 2000]);
/// let (model, calibration) = pdfa_detect::learn(&normal, &Learner::new())?;
/// let mut sessions = Sessions::new(Detector::new(&model, &calibration, 0.001)?);
///
/// let mut alarms = Vec::new();
/// for (session, name) in [("a", "open"), ("b", "open"), ("a", "write"), ("b", "close")] {
///     let event = Event::new(session, model.alphabet().id(name).unwrap());
///     sessions.push(event, &mut |report| alarms.push(report.session.to_owned()));
/// }
/// assert_eq!(alarms, ["b"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Sessions<'a> {
    judge: Judge<'a>,
    table: Table<Session>,
    /// When each session will be overdue, and its slot.
    deadlines: BTreeSet<(i64, usize)>,
    /// The events held by all open sessions.
    held: usize,
    most_sessions: usize,
    most_events: usize,
    given_up: u64,
    begun: u64,
}

/// One event of a session.
#[derive(Clone, Copy, Debug)]
pub struct Event<'e> {
    /// The session's id.
    pub session: &'e str,
    /// An id past the end of the automaton's alphabet is unknown.
    pub symbol: SymbolId,
    /// When it came, in seconds on any clock that does not go back.
    pub time: f64,
    /// Its own time in seconds, if the log gives one. Waits are measured by this.
    pub stamp: Option<f64>,
    /// Where it stands in the input.
    pub line: u64,
    /// What an alarm should quote, if anything.
    pub text: &'e str,
    /// Whether the session is known to go on, or to be ended by [`Sessions::end`].
    pub is_continued: bool,
}

/// The verdict on a session, or on one window of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report<'r> {
    /// The session's id.
    pub session: &'r str,
    /// How many sessions began before it.
    pub number: u64,
    /// For a window, where in the session it begins, from 1.
    pub window_start: Option<usize>,
    /// The symbols that were judged.
    pub symbols: &'r [SymbolId],
    /// Whether those are all. If not, the p-value is the most that the whole session's can be.
    pub is_whole: bool,
    /// Whether it seems to have begun before the log did.
    pub lacks_start: bool,
    /// Whether it is an alarm.
    pub verdict: Verdict,
    /// What an alarm is about.
    pub finding: Option<Finding>,
    /// The line of the event at fault, or else of the latest. Of events with text, only the oddest
    /// and the latest can be named.
    pub line: u64,
    /// That event's text.
    pub text: &'r str,
}

#[derive(Debug)]
struct Judge<'a> {
    detector: Detector<'a>,
    windowing: Option<Windowing>,
    opening: Opening,
    /// Indexed by state: whether sessions end there.
    is_final: Vec<bool>,
    /// Indexed by symbol, if waits are judged: the longest silence after it that is no alarm.
    patience: Vec<f64>,
    symbols: Vec<SymbolId>,
}

impl<'e> Event<'e> {
    /// An event with no time, line or text.
    pub fn new(session: &'e str, symbol: SymbolId) -> Self {
        Self { session, symbol, time: 0.0, stamp: None, line: 0, text: "", is_continued: false }
    }
}

impl<'a> Sessions<'a> {
    /// The default limit on open sessions.
    pub const MOST_SESSIONS: u32 = 1_000_000;
    /// The default limit on the events that open sessions hold between them.
    pub const MOST_EVENTS: u32 = 20_000_000;

    /// No sessions yet, under the default limits.
    pub fn new(detector: Detector<'a>) -> Self {
        let pdfa = detector.examiner.automaton();
        // Going on is then about as rare as anything that the calibration can tell from never.
        let negligible = (-detector.unheard_of).exp().max(detector.rate() / 4.0).min(0.25);
        let is_final = pdfa.states().map(|state| 1.0 - pdfa.stop(state) <= negligible).collect();
        let windowing = detector.examiner.windowing();
        let patience = detector.timed.as_ref().map_or_else(Vec::new, |timed| {
            let tails = (0..pdfa.alphabet().len())
                .map(|symbol| timed.slowness.tail(SymbolId::new(symbol), None));
            let longest =
                |tail: &Tail| tail.longest_within(timed.most_surprise, timed.slowness.tick);
            tails.map(|tail| tail.map_or(f64::INFINITY, longest)).collect()
        });
        Self {
            judge: Judge {
                opening: detector.opening(),
                detector,
                windowing,
                is_final,
                patience,
                symbols: Vec::new(),
            },
            table: Table::new(),
            deadlines: BTreeSet::new(),
            held: 0,
            most_sessions: Self::MOST_SESSIONS as usize,
            most_events: Self::MOST_EVENTS as usize,
            given_up: 0,
            begun: 0,
        }
    }

    /// Sets the limits. Past either, the session that has been quiet longest is given up: it is
    /// reported as unfinished, and a later event with its id begins a new one.
    #[must_use]
    pub fn limits(self, sessions: u32, events: u32) -> Self {
        Self { most_sessions: sessions as usize, most_events: events as usize, ..self }
    }

    /// Sets the windows to report, in place of those of the calibration.
    #[must_use]
    pub fn windowing(mut self, windowing: Option<Windowing>) -> Self {
        self.judge.windowing = windowing;
        self
    }

    /// Takes in an event, and gives `report` each verdict that is now certain.
    #[inline]
    pub fn push(&mut self, event: Event<'_>, report: &mut impl FnMut(Report<'_>)) {
        let (slot, is_new) = self.table.touch(event.session);
        let (name, session) = self.table.get(slot);
        if is_new {
            (session.number, self.begun) = (self.begun, self.begun + 1);
            session.may_lack_start = self.judge.opening.admits(event.stamp) && !event.is_continued;
        }
        session.time = event.time;
        self.held -= session.events.len();
        if let Some(due) = session.due.take() {
            self.deadlines.remove(&(due, slot));
        }
        let has_ended = match self.judge.windowing {
            Some(windowing) => self.judge.slide(windowing, name, session, &event, report),
            None => self.judge.advance(name, session, &event, report),
        };
        self.held += session.events.len();
        if has_ended && !event.is_continued {
            self.close(slot, true, report);
        } else if let Some((stamp, patience)) =
            session.stamp.zip(self.judge.patience.get(event.symbol.index()))
        {
            let due = microseconds(stamp + patience).saturating_add(1);
            session.due = Some(due);
            self.deadlines.insert((due, slot));
        }
        while self.table.len() > self.most_sessions || self.held > self.most_events {
            let Some(oldest) = self.table.oldest() else { break };
            self.given_up += 1;
            self.close(oldest, false, report);
        }
    }

    /// Ends `session`, if it is open, and judges it as whole.
    pub fn end(&mut self, session: &str, report: &mut impl FnMut(Report<'_>)) {
        match self.table.touch(session) {
            (slot, true) => self.table.remove(slot),
            (slot, false) => self.close(slot, true, report),
        }
    }

    /// Ends the sessions with no event after `time`, and judges them as whole.
    #[inline]
    pub fn end_quiet(&mut self, time: f64, report: &mut impl FnMut(Report<'_>)) {
        while let Some(slot) =
            self.table.oldest().filter(|&slot| self.table.get(slot).1.time <= time)
        {
            self.close(slot, true, report);
        }
    }

    /// Flags the sessions that are overdue at `now`, on the clock of the events' stamps: whatever
    /// comes next is too late, and to end where they stand would be an alarm too.
    #[inline]
    pub fn flag_overdue(&mut self, now: f64, report: &mut impl FnMut(Report<'_>)) {
        while let Some(&(_, slot)) =
            self.deadlines.first().filter(|first| first.0 < microseconds(now))
        {
            self.deadlines.pop_first();
            let (name, session) = self.table.get(slot);
            session.due = None;
            self.held -= session.events.len();
            self.judge.flag_overdue(name, session, now, report);
            self.held += session.events.len();
        }
    }

    /// Reports the sessions that are still open as unfinished, which is no fault.
    pub fn finish(&mut self, report: &mut impl FnMut(Report<'_>)) {
        while let Some(slot) = self.table.oldest() {
            self.close(slot, false, report);
        }
    }

    /// The number of open sessions.
    pub fn open(&self) -> usize {
        self.table.len()
    }

    /// How many sessions were given up for the limits.
    pub fn given_up(&self) -> u64 {
        self.given_up
    }

    fn close(&mut self, slot: usize, has_end: bool, report: &mut impl FnMut(Report<'_>)) {
        let (name, session) = self.table.get(slot);
        if !session.is_reported {
            self.judge.report(name, session, None, has_end, report);
        }
        if let Some(due) = session.due {
            self.deadlines.remove(&(due, slot));
        }
        self.held -= session.events.len();
        session.reset();
        self.table.remove(slot);
    }
}

impl Judge<'_> {
    /// Returns whether the session has ended.
    #[inline]
    fn advance(
        &mut self,
        name: &str,
        session: &mut Session,
        event: &Event<'_>,
        report: &mut impl FnMut(Report<'_>),
    ) -> bool {
        // Past a fault the state is a guess, so only quiet ends a session that has had its alarm.
        if session.is_reported {
            return false;
        }
        let Detector { examiner, weights, timed, .. } = &self.detector;
        session.hold(event.symbol, event.line, event.text);
        let lacked_start = session.from.is_some();
        session.weigh(examiner);
        if !lacked_start && session.from.is_some() {
            self.opening.confirm();
        }
        let is_slow = timed.as_ref().is_some_and(|timed| {
            session.time(event.stamp, timed.slowness);
            session.slowest.is_some_and(|slowest| slowest.1.surprise > timed.most_surprise)
        });
        let order = self.detector.order(session.stamp.is_some());
        if is_slow || order.is_alarm(weights.single(session.step, session.measure)) {
            self.flag(name, session, report);
            return false;
        }
        session.walk.is_some_and(|walk| self.is_final[walk.state.index()])
    }

    fn flag_overdue(
        &mut self,
        name: &str,
        session: &mut Session,
        now: f64,
        report: &mut impl FnMut(Report<'_>),
    ) {
        self.read(session);
        let if_ended =
            self.detector.score(&self.symbols, Extent { from: session.from, has_end: true });
        if self.detector.order(true).is_alarm(if_ended)
            && let Some((timed, stamp)) = self.detector.timed.as_ref().zip(session.stamp)
            && let Some(step) =
                timed.slowness.step(self.symbols[self.symbols.len() - 1], None, now - stamp)
            && step.surprise > timed.most_surprise
        {
            session.slowest = Some((self.symbols.len(), step));
            self.flag(name, session, report);
        }
    }

    /// Raises the alarm of a session that may go on.
    fn flag(&mut self, name: &str, session: &mut Session, report: &mut impl FnMut(Report<'_>)) {
        let time = session.time;
        self.report(name, session, None, false, report);
        session.reset();
        (session.time, session.is_reported) = (time, true);
    }

    fn read(&mut self, session: &Session) {
        self.symbols.clear();
        self.symbols.extend(session.events.iter().map(|held| held.symbol));
    }

    fn slide(
        &mut self,
        Windowing { size, stride }: Windowing,
        name: &str,
        session: &mut Session,
        event: &Event<'_>,
        report: &mut impl FnMut(Report<'_>),
    ) -> bool {
        if session.events.len() == size.get() {
            session.events.remove(0);
            session.dropped += 1;
        }
        session.hold(event.symbol, event.line, event.text);
        if session.events.len() == size.get() && session.dropped % stride == 0 {
            self.report(name, session, Some(session.dropped + 1), true, report);
            session.is_reported = true;
        }
        false
    }

    fn report(
        &mut self,
        name: &str,
        session: &Session,
        window_start: Option<usize>,
        has_end: bool,
        report: &mut impl FnMut(Report<'_>),
    ) {
        self.read(session);
        let extent = Extent { from: session.from, has_end };
        let Judged { verdict, finding, .. } =
            self.detector.assess(&self.symbols, extent, session.stamp.is_some(), session.slowest);
        let (line, text) =
            session.quote(finding.as_ref().map_or(usize::MAX, |found| found.position - 1));
        let (symbols, is_whole) = (&self.symbols[..], extent == Extent::WHOLE);
        report(Report {
            session: name,
            number: session.number,
            window_start,
            symbols,
            is_whole,
            lacks_start: session.from.is_some(),
            verdict,
            finding,
            line,
            text,
        });
    }
}

fn microseconds(seconds: f64) -> i64 {
    (seconds * 1e6) as i64
}
