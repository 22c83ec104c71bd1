//! The start of a log, where sessions may be under way already.

use pdfa_core::{Pdfa, Slowness, SymbolId};

use crate::examiner::{ASTRAY, Examiner};

/// So many of a log's first sessions may have begun before it did, with no other sign of that:
/// without times, and within the longest wait. A day's work may begin with a run of new ones.
const FIRST: (u64, u64) = (3, 30);
/// Each session that did vouches for so many more.
const VOUCHED: (u64, u64) = (4, 100);

/// Tells which sessions may have begun before their log did. A heuristic.
///
/// In a log that starts at an arbitrary moment, most of the first sessions lack their start, and
/// then ever fewer. None does once the longest normal wait has passed.
#[derive(Clone, Debug)]
pub struct Opening {
    /// Infinite if normal waits are not known.
    longest_wait: f64,
    began: f64,
    seen: u64,
    midway: u64,
}

impl Opening {
    /// That of a log with no sessions yet, whose normal waits have this `slowness`.
    pub fn new(slowness: Option<&Slowness>) -> Self {
        let longest = |own: &Slowness| {
            own.tails.iter().map(|tail| tail.longest + own.tick).max_by(f64::total_cmp)
        };
        let longest_wait = slowness.and_then(longest).unwrap_or(f64::INFINITY);
        Self { longest_wait, began: f64::INFINITY, seen: 0, midway: 0 }
    }

    /// Whether the next session to appear, at this `time` in seconds, may lack its start.
    #[inline]
    pub fn admits(&mut self, time: Option<f64>) -> bool {
        self.seen += 1;
        self.began = self.began.min(time.unwrap_or(f64::INFINITY));
        match time.filter(|_| self.longest_wait.is_finite()) {
            Some(time) if time - self.began > self.longest_wait => false,
            Some(_) => self.seen <= FIRST.1 + VOUCHED.1 * self.midway,
            None => self.seen <= FIRST.0 + VOUCHED.0 * self.midway,
        }
    }

    /// Notes that a session which was admitted does begin midway.
    pub fn confirm(&mut self) {
        self.midway += 1;
    }
}

/// For each of a log's `cases`, with its symbols and the time of the first, whether an [`Opening`]
/// admits it, few sequences of `pdfa` begin as it does, and it looks like the rest of one.
pub fn began_before_the_log(
    pdfa: &Pdfa,
    slowness: Option<&Slowness>,
    cases: &[(&[SymbolId], f64)],
) -> Vec<bool> {
    let (examiner, mut opening) = (Examiner::new(pdfa, &[], None), Opening::new(slowness));
    let (mut order, mut found) = (Vec::from_iter(0..cases.len()), vec![false; cases.len()]);
    order.sort_by(|&a, &b| cases[a].1.total_cmp(&cases[b].1));
    for number in order {
        let (symbols, began) = cases[number];
        // Among many states, some suit any long case better than the start does.
        let first = symbols.first().and_then(|&symbol| pdfa.step(pdfa.start(), symbol));
        let begins_oddly = first.is_none_or(|edge| -edge.probability.ln() > ASTRAY);
        if opening.admits(Some(began))
            && begins_oddly
            && examiner.midway(symbols.iter().copied()).is_some()
        {
            opening.confirm();
            found[number] = true;
        }
    }
    found
}
