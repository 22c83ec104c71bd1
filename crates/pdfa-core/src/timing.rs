//! How long the steps of a process take, and how long a case has left. All times are seconds.

use crate::{Pdfa, StateId, SymbolId};

/// What is known of the times in the data that an automaton was learned from.
#[derive(Clone, Debug, PartialEq)]
pub struct Timing {
    /// A tree whose root is first. Each node comes before its children.
    nodes: Vec<RemainingNode>,
    /// Sorted by their two symbols.
    waits: Vec<Wait>,
    /// Falling slowness scores, each with the share of normal cases that may pass it.
    slowness: Vec<(f64, f64)>,
}

/// A length of time: its median, and a range that holds it 80% of the time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spread {
    /// The 10th percentile.
    pub low: f64,
    /// The median.
    pub median: f64,
    /// The 90th percentile.
    pub high: f64,
}

/// The time that remains for some of the cases under way, and how to narrow those down.
#[derive(Clone, Debug, PartialEq)]
pub struct RemainingNode {
    /// The answer for a case that no child has.
    pub remaining: Spread,
    /// What tells the children apart.
    pub feature: Feature,
    /// The [`Situation::key`] and position of each child, sorted by key.
    pub children: Vec<(u32, u32)>,
}

/// Something about a case under way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feature {
    /// Its last symbol.
    Last,
    /// The symbol before that.
    Previous,
    /// The automaton's state.
    State,
    /// Whether it has taken longer than this so far.
    Elapsed(f64),
}

/// Where a case under way stands.
#[derive(Clone, Copy, Debug)]
pub struct Situation {
    /// Its last symbol and the one before, as their ids plus one, or zero where there is none.
    recent: [u32; 2],
    state: StateId,
    /// From its first event to its last, or NaN if that is not known.
    elapsed: f64,
}

/// How long one symbol takes to follow another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wait {
    /// The earlier symbol.
    pub after: SymbolId,
    /// The later one.
    pub symbol: SymbolId,
    /// The time between them.
    pub spread: Spread,
    /// Its 98th percentile.
    pub far: f64,
    /// The mean time that a case spends on this step, repeats included.
    pub per_case: f64,
    /// How many such steps were seen.
    pub count: f64,
}

/// The step of a case that is slowest for its kind.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SlowStep {
    /// The position of its later symbol, from 0.
    pub position: usize,
    /// How long it took.
    pub seconds: f64,
    /// The median for such a step.
    pub usual: f64,
    /// The share of normal cases with a step at least as slow, rounded up.
    pub p_value: f64,
}

/// The parts of a [`Timing`] do not fit each other or their automaton.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("its {0} are out of order or out of range")]
pub struct TimingError(&'static str);

impl Timing {
    /// A case is taken to be over once it is this likely to stop, since its 80% range is then zero.
    const SURE_STOP: f64 = 0.9;

    /// Checks the parts against each other and `pdfa`.
    ///
    /// # Errors
    ///
    /// If a time is negative or not finite, an id is out of range, or a list is out of order.
    pub fn new(
        pdfa: &Pdfa,
        nodes: Vec<RemainingNode>,
        waits: Vec<Wait>,
        slowness: Vec<(f64, f64)>,
    ) -> Result<Self, TimingError> {
        let rises = |values: &[f64]| {
            values.is_sorted() && values.iter().all(|value| (0.0..f64::INFINITY).contains(value))
        };
        let is_spread = |spread: Spread| rises(&[spread.low, spread.median, spread.high]);
        let is_node = |(index, node): (usize, &RemainingNode)| {
            is_spread(node.remaining)
                && node.children.is_sorted_by(|a, b| a.0 < b.0)
                && node
                    .children
                    .iter()
                    .all(|child| (index + 1..nodes.len()).contains(&(child.1 as usize)))
        };
        let is_wait = |wait: &Wait| {
            is_spread(wait.spread)
                && rises(&[wait.spread.high, wait.far])
                && rises(&[wait.per_case])
                && rises(&[wait.count])
                && wait.after.max(wait.symbol).index() < pdfa.alphabet().len()
        };
        if nodes.is_empty() || !nodes.iter().enumerate().all(is_node) {
            Err(TimingError("remaining times"))
        } else if !waits.iter().all(is_wait) || !waits.is_sorted_by(|a, b| a.key() < b.key()) {
            Err(TimingError("waits"))
        } else if !slowness.is_sorted_by(|a, b| a.0 >= b.0 && a.1 <= b.1)
            || !slowness.iter().all(|own| own.1 > 0.0 && own.1 <= 1.0)
        {
            Err(TimingError("slowness scores"))
        } else {
            Ok(Self { nodes, waits, slowness })
        }
    }

    /// The time from a case's last event so far to its end, if it goes on.
    #[inline]
    pub fn remaining(&self, pdfa: &Pdfa, situation: &Situation) -> Spread {
        if pdfa.stop(situation.state) >= Self::SURE_STOP {
            Spread::default()
        } else {
            situation.look_up(&self.nodes)
        }
    }

    /// The tree of remaining times.
    pub fn nodes(&self) -> &[RemainingNode] {
        &self.nodes
    }

    /// Each pair of symbols that was seen in a row.
    pub fn waits(&self) -> &[Wait] {
        &self.waits
    }

    /// How long `symbol` takes to follow `after`, if it was seen to.
    pub fn wait(&self, after: SymbolId, symbol: SymbolId) -> Option<&Wait> {
        Wait::find(&self.waits, after, symbol)
    }

    /// Falling slowness scores, each with the share of normal cases that may pass it.
    pub fn slowness(&self) -> &[(f64, f64)] {
        &self.slowness
    }

    /// The step that is slowest for its kind, if any has a kind that was seen often enough to tell.
    pub fn slowest(&self, symbols: &[SymbolId], times: &[f64]) -> Option<SlowStep> {
        let (position, wait, score) = Wait::slowest(&self.waits, symbols, times)?;
        let passed = self.slowness.iter().find(|own| score > own.0);
        let (seconds, usual) = (times[position] - times[position - 1], wait.spread.median);
        Some(SlowStep { position, seconds, usual, p_value: passed.map_or(1.0, |own| own.1) })
    }
}

impl Situation {
    /// That of a case with these `symbols`, which lead to `state`. `times` may be empty.
    #[inline]
    pub fn new(symbols: &[SymbolId], times: &[f64], state: StateId) -> Self {
        let recent = [1, 2].map(|back| {
            symbols.len().checked_sub(back).map_or(0, |at| symbols[at].index() as u32 + 1)
        });
        let elapsed =
            times.first().zip(times.last()).map_or(f64::NAN, |(first, last)| last - first);
        Self { recent, state, elapsed }
    }

    /// The time from the case's first event to its last so far, or NaN.
    pub fn elapsed(&self) -> f64 {
        self.elapsed
    }

    /// The value of `feature`, if it is known. A symbol is its id plus one, and zero stands for none.
    #[inline]
    pub fn key(&self, feature: Feature) -> Option<u32> {
        match feature {
            Feature::Last => Some(self.recent[0]),
            Feature::Previous => Some(self.recent[1]),
            Feature::State => Some(self.state.index() as u32),
            Feature::Elapsed(cut) => {
                (!self.elapsed.is_nan()).then_some(u32::from(self.elapsed > cut))
            }
        }
    }

    /// The answer of the deepest of `nodes` that has this situation.
    ///
    /// # Panics
    ///
    /// If `nodes` is no tree as [`Timing::new`] accepts.
    #[inline]
    pub fn look_up(&self, nodes: &[RemainingNode]) -> Spread {
        let mut node = &nodes[0];
        while let Some(Ok(found)) = self
            .key(node.feature)
            .map(|key| node.children.binary_search_by_key(&key, |child| child.0))
        {
            node = &nodes[node.children[found].1 as usize];
        }
        node.remaining
    }
}

impl Wait {
    /// Fewer steps than this say too little of how long such a step may take.
    const FEWEST_TO_JUDGE: f64 = 10.0;

    /// The position, kind and score of the slowest step. A score is 0 at the median and 1 at
    /// [`Self::far`], on a log scale. `waits` must be sorted by their symbols.
    pub fn slowest<'a>(
        waits: &'a [Self],
        symbols: &[SymbolId],
        times: &[f64],
    ) -> Option<(usize, &'a Self, f64)> {
        /// The least ratio of far to median, for steps that always take the same time.
        const LEAST_SPREAD: f64 = 1.5;
        let scored = (1..symbols.len().min(times.len())).filter_map(|position| {
            let wait = Self::find(waits, symbols[position - 1], symbols[position])
                .filter(|wait| wait.count >= Self::FEWEST_TO_JUDGE)?;
            // A second is added to each, so that a step that takes no time has a ratio.
            let ratio = |seconds: f64| (seconds.max(0.0) + 1.0) / (wait.spread.median + 1.0);
            let seconds = times[position] - times[position - 1];
            Some((position, wait, ratio(seconds).ln() / ratio(wait.far).max(LEAST_SPREAD).ln()))
        });
        scored.max_by(|a, b| a.2.total_cmp(&b.2))
    }

    fn find(waits: &[Self], after: SymbolId, symbol: SymbolId) -> Option<&Self> {
        waits.binary_search_by_key(&(after, symbol), Self::key).ok().map(|found| &waits[found])
    }

    fn key(&self) -> (SymbolId, SymbolId) {
        (self.after, self.symbol)
    }
}
