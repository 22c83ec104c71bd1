//! The steps that the two ends of a log may have cut off or distorted.
//!
//! A case that began before the log did lacks its start, and one that was still open lacks its end.
//! Times say which cases can be so. Without them, any in the first or last fifth can.

use std::ops::Range;

use pdfa_core::{LogEnd, SymbolId, usual_waits};

use super::links::{Link, link_cells};
use super::steps::Cell;
use super::study::{Log, Study};

/// Without times, cases may be cut off within one so many-th of either end.
const EDGE_PARTS: usize = 5;
/// What follows a symbol is taken to be seen fairly once this share of the waits after it would be over.
const MOSTLY_OVER: f64 = 0.98;
/// Where this share of the cases plainly lack their start, others lack it and do not show it.
const CROWDED: f64 = 0.2;

pub(super) struct Edges<'a> {
    study: &'a Study,
    /// The cases at the start of the log that may lack theirs.
    early: usize,
    /// The first of those, among which so many lack it that none is trusted.
    crowded: usize,
    /// By symbol: whether an early case that begins with it is left out. Empty if none is.
    is_midway: Vec<bool>,
    clock: Option<Clock>,
    /// By state: whether the late cases stop there less often than the others, which no cut explains.
    stops_less: Vec<bool>,
}

struct Clock {
    end: f64,
    /// By symbol: the wait after it by which most are over, and the longest usual one.
    horizons: Vec<[f64; 2]>,
    /// The time in which most cases are over.
    life: f64,
}

impl<'a> Edges<'a> {
    pub(super) fn of(study: &'a Study) -> Self {
        let (log, symbols) = (&study.log, study.model.alphabet().len());
        let clock = Clock::of(log, symbols);
        let early = clock.as_ref().map_or(log.len() / EDGE_PARTS, |clock| {
            let (longest, lives) = (clock.longest_wait(), &log.lives()[..log.len() / 2]);
            lives.iter().take_while(|life| life[0] - lives[0][0] < longest).count()
        });
        let is_midway = Some(midway_symbols(log, symbols, |case| case < early));
        let mut edges = Self {
            study,
            early,
            crowded: 0,
            is_midway: is_midway.filter(|all| all.contains(&true)).unwrap_or_default(),
            clock,
            stops_less: stops_less(study),
        };
        let (mut excess, mut most) = (0.0, (0.0, 0));
        for case in 0..early {
            excess += f64::from(edges.lacks_start(case)) - CROWDED;
            most = if excess > most.0 { (excess, case + 1) } else { most };
        }
        // Such cases thin out slowly.
        edges.crowded = (2 * most.1).min(early);
        edges
    }

    /// The choices of a case that neither end of the log can have distorted. Whether to stop is a
    /// choice of its own, since a cut spoils that sooner than the choice of a symbol.
    pub(super) fn cells(&self, case: usize, links: &[Link]) -> impl Iterator<Item = Cell> {
        let log = &self.study.log;
        let skipped = match self.lacks_start(case) {
            true => usize::MAX,
            // With those left out, how the other early cases begin is no fair sample.
            false => usize::from(case < self.early && !self.is_midway.is_empty()),
        };
        let (mut waits, mut seen_for) = (log.waits(case), None);
        let mut left = self.clock.as_ref().map_or(0.0, |clock| clock.end - log.lives()[case][0]);
        let cells = self.study.walk(case).map(move |(state, symbol)| {
            let [is_symbol_fair, is_stop_fair] = match (&self.clock, seen_for) {
                (None, _) => [true, !is_late(log, case) || self.stops_less[state.index()]],
                (_, None) => [true; 2],
                (Some(clock), Some(last)) => {
                    let are_fair = clock.are_over(last, left);
                    left -= waits.next().map_or(0.0, |(_, wait)| f64::from(wait));
                    are_fair
                }
            };
            seen_for = symbol;
            let step = (symbol.is_some() && is_symbol_fair).then_some(Cell::Step(state, symbol));
            [step, is_stop_fair.then_some(Cell::Stop(state, symbol.is_none()))]
        });
        let is_whole = !links.is_empty()
            && skipped == 0
            && self.sure_steps(case) > log.case(case).len()
            && self.clock.as_ref().is_none_or(|own| log.lives()[case][0] + own.life <= own.end);
        let links = link_cells(if is_whole { links } else { &[] }, log.case(case));
        cells.skip(skipped).flatten().flatten().chain(links)
    }

    /// The waits of a case that had the time to be long.
    pub(super) fn waits(&self, case: usize) -> impl Iterator<Item = ([SymbolId; 2], f32)> {
        let (log, clock) = (&self.study.log, self.clock.as_ref());
        let fair = clock.map_or(0, |clock| {
            let mut left = time_left(log, case, clock.end);
            left.position(|(symbol, left)| !clock.are_over(symbol, left)[0]).unwrap_or(usize::MAX)
        });
        log.waits(case).take(if self.lacks_start(case) { 0 } else { fair })
    }

    pub(super) fn has_times(&self) -> bool {
        self.clock.is_some()
    }

    /// How many of a case's steps to hold against it: none if it lacks its start, and not its stop if
    /// few cases end there and it may be open.
    pub(super) fn sure_steps(&self, case: usize) -> usize {
        const FEW_END: f64 = 0.2;
        let Study { log, model, .. } = self.study;
        let symbols = log.case(case);
        let may_be_open = match self.clock.as_ref().zip(symbols.last()) {
            Some((clock, &last)) => !clock.are_over(last, clock.end - log.lives()[case][1])[1],
            None => is_late(log, case),
        };
        let is_open =
            may_be_open && model.walk(symbols).is_some_and(|end| model.stop(end) < FEW_END);
        if self.lacks_start(case) { 0 } else { symbols.len() + usize::from(!is_open) }
    }

    /// How many cases may lack their start, and how many their end by the times.
    pub(super) fn cut_off(&self) -> [usize; 2] {
        let log = &self.study.log;
        let may_be_open = |case: usize| {
            let (clock, last) = self.clock.as_ref().zip(log.case(case).last())?;
            Some(!clock.are_over(*last, clock.end - log.lives()[case][1])[0])
        };
        let open = (0..log.len()).filter(|&case| may_be_open(case) == Some(true));
        [(0..self.early).filter(|&case| self.lacks_start(case)).count(), open.count()]
    }

    fn lacks_start(&self, case: usize) -> bool {
        let first = self.study.log.case(case).first().filter(|_| case < self.early);
        case < self.crowded
            || first.is_some_and(|first| self.is_midway.get(first.index()) == Some(&true))
    }
}

impl Clock {
    /// `None` unless every case has times, and some step takes any.
    fn of(log: &Log, symbols: usize) -> Option<Self> {
        let lives = log.lives();
        if lives.len() < log.len() || lives.iter().any(|life| life[0].is_nan()) {
            return None;
        }
        let end = LogEnd::of(lives.iter().map(|life| life[1]).collect()).time();
        let mut waits = vec![Vec::new(); symbols];
        let cases = (0..log.len()).filter(|&case| lives[case][1] <= end);
        for ([after, _], wait) in cases.flat_map(|case| log.waits(case)) {
            waits[after.index()].push(wait);
        }
        let horizon = |mut waits: Vec<f32>| {
            waits.sort_unstable_by_key(|wait| wait.to_bits());
            let usual = usual_waits(&waits, |&wait| wait.into());
            let Some(last) = usual.checked_sub(1) else { return [0.0; 2] };
            [waits[(MOSTLY_OVER * last as f64) as usize], waits[last]].map(f64::from)
        };
        let horizons = Vec::from_iter(waits.into_iter().map(horizon));
        let life = horizon(lives.iter().map(|life| (life[1] - life[0]) as f32).collect())[0];
        horizons.iter().any(|own| own[1] > 0.0).then_some(Self { end, horizons, life })
    }

    fn longest_wait(&self) -> f64 {
        self.horizons.iter().map(|own| own[1]).fold(0.0, f64::max)
    }

    /// Whether most waits after `symbol`, and all of them, are over within the time that is `left`.
    fn are_over(&self, symbol: SymbolId, left: f64) -> [bool; 2] {
        self.horizons[symbol.index()].map(|horizon| left.max(0.0) >= horizon)
    }
}

/// By case, how many of its steps to compare between `groups`, each of which may have been cut at
/// times of its own. Where cases stop far more often just before a group ends, the steps that had
/// less time than the longest wait are left out, and so is a case that begins midway at its start.
pub(super) fn uncut_steps(study: &Study, groups: &[Range<usize>]) -> Vec<usize> {
    let (log, symbols) = (&study.log, study.model.alphabet().len());
    let Some(clock) = Clock::of(log, symbols) else { return vec![usize::MAX; log.len()] };
    // By case: whether it is early in its group, and when that ends.
    let (mut is_early, mut ends, longest) = (Vec::new(), Vec::new(), clock.longest_wait());
    for lives in groups.iter().map(|group| &log.lives()[group.clone()]) {
        let start = lives.iter().map(|life| life[0]).fold(f64::INFINITY, f64::min);
        is_early.extend(lives.iter().map(|life| life[0] - start < longest));
        ends.resize(is_early.len(), LogEnd::of(lives.iter().map(|life| life[1]).collect()).time());
    }
    let is_midway = midway_symbols(log, symbols, |case| is_early[case]);
    let left = |case| time_left(log, case, ends[case]);
    // By symbol, where most waits had the time and where not: the stops and the visits.
    let mut counts = vec![[[0.0_f64; 2]; 2]; symbols];
    for case in 0..log.len() {
        for (at, (symbol, left)) in left(case).enumerate() {
            let own = &mut counts[symbol.index()][usize::from(!clock.are_over(symbol, left)[0])];
            *own = [own[0] + f64::from(at + 1 == log.case(case).len()), own[1] + 1.0];
        }
    }
    let is_cut = |symbol: SymbolId| {
        let [fair, late] = counts[symbol.index()];
        let expected = fair[0] / fair[1] * late[1];
        late[0] > expected + 2.0 * expected.sqrt()
    };
    let steps = |case| match log.case(case).first() {
        Some(first) if is_early[case] && is_midway[first.index()] => 0,
        _ => left(case)
            .position(|(symbol, left)| !clock.are_over(symbol, left)[1] && is_cut(symbol))
            .map_or(usize::MAX, |at| at + 1),
    };
    (0..log.len()).map(steps).collect()
}

/// By symbol: whether it occurs inside cases, and starts clearly more of the early ones than of the others.
fn midway_symbols(log: &Log, symbols: usize, is_early: impl Fn(usize) -> bool) -> Vec<bool> {
    // The early cases that begin with it, the others that do, and its later uses.
    let (mut counts, mut early) = (vec![[0.0; 3]; symbols], 0);
    for case in 0..log.len() {
        early += usize::from(is_early(case));
        let Some((first, rest)) = log.case(case).split_first() else { continue };
        counts[first.index()][usize::from(!is_early(case))] += 1.0;
        rest.iter().for_each(|symbol| counts[symbol.index()][2] += 1.0);
    }
    let is_midway = |&[here, after, inside]: &[f64; 3]| {
        let expected = after * early as f64 / (log.len() - early) as f64;
        inside > 0.0 && here > 1.5 * expected + 2.0 * expected.sqrt()
    };
    counts.iter().map(is_midway).collect()
}

/// Each symbol of a case, and the time from it to `end`.
fn time_left(log: &Log, case: usize, end: f64) -> impl Iterator<Item = (SymbolId, f64)> {
    let waits = [0.0].into_iter().chain(log.waits(case).map(|own| f64::from(own.1)));
    let left = waits.scan(end - log.lives()[case][0], |left, wait| {
        *left -= wait;
        Some(*left)
    });
    log.case(case).iter().copied().zip(left)
}

fn is_late(log: &Log, case: usize) -> bool {
    case >= log.len() - log.len() / EDGE_PARTS
}

fn stops_less(study: &Study) -> Vec<bool> {
    // By state, for the other cases and the late ones: the stops and the visits.
    let mut counts = vec![[[0.0; 2]; 2]; study.model.state_count()];
    for case in 0..study.log.len() {
        for (state, symbol) in study.walk(case) {
            let own = &mut counts[state.index()][usize::from(is_late(&study.log, case))];
            *own = [own[0] + f64::from(symbol.is_none()), own[1] + 1.0];
        }
    }
    counts.iter().map(|[others, late]| late[0] * others[1] < others[0] * late[1]).collect()
}
