//! How long the steps of a process take, and how long a case has left. All times are seconds.

use crate::{Pdfa, Slowness, StateId, SymbolId};

/// What is known of the times in the data that an automaton was learned from.
#[derive(Clone, Debug, PartialEq)]
pub struct Timing {
    /// A tree whose root is first. Each node comes before its children.
    nodes: Vec<RemainingNode>,
    /// Sorted by their two symbols.
    waits: Vec<Wait>,
    slowness: Slowness,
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
    /// Whether it has had a symbol whose id leaves this remainder under [`Situation::KINDS`].
    Seen(u8),
}

/// Where a case under way stands.
#[derive(Clone, Copy, Debug)]
pub struct Situation {
    /// Its last symbol and the one before, as their ids plus one, or zero where there is none.
    recent: [u32; 2],
    state: StateId,
    /// A bit for each kind of symbol that it has had.
    seen: u64,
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
    /// The mean time that a case spends on this step, repeats included.
    pub per_case: f64,
    /// How many such steps were seen.
    pub count: f64,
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
        slowness: Slowness,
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
                && rises(&[wait.per_case])
                && rises(&[wait.count])
                && wait.after.max(wait.symbol).index() < pdfa.alphabet().len()
        };
        if nodes.is_empty() || !nodes.iter().enumerate().all(is_node) {
            Err(TimingError("remaining times"))
        } else if !waits.iter().all(is_wait) || !waits.is_sorted_by(|a, b| a.key() < b.key()) {
            Err(TimingError("waits"))
        } else if !slowness.is_valid(pdfa.alphabet().len()) {
            Err(TimingError("slow steps"))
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
        let found = self.waits.binary_search_by_key(&(after, symbol), Wait::key);
        found.ok().map(|found| &self.waits[found])
    }

    /// How rare long waits are.
    pub fn slowness(&self) -> &Slowness {
        &self.slowness
    }
}

impl Situation {
    /// The kinds of symbol that a case is remembered to have had. In a larger alphabet, some share one.
    pub const KINDS: usize = u64::BITS as usize;

    /// That of a case with these `symbols`, which lead to `state`. `times` may be empty.
    #[inline]
    pub fn new(symbols: &[SymbolId], times: &[f64], state: StateId) -> Self {
        let elapsed =
            times.first().zip(times.last()).map_or(f64::NAN, |(first, last)| last - first);
        let empty = Self { recent: [0; 2], state, seen: 0, elapsed };
        symbols.iter().fold(empty, |own, &symbol| own.then(symbol, state, elapsed))
    }

    /// That of the same case after one more `symbol`, which came `elapsed` after its first.
    #[inline]
    #[must_use]
    pub fn then(self, symbol: SymbolId, state: StateId, elapsed: f64) -> Self {
        let seen = self.seen | 1 << (symbol.index() % Self::KINDS);
        Self { recent: [symbol.index() as u32 + 1, self.recent[0]], state, seen, elapsed }
    }

    /// A bit for each [`Feature::Seen`] that holds.
    pub fn seen(&self) -> u64 {
        self.seen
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
            Feature::Seen(kind) => self.seen.checked_shr(kind.into()).map(|bits| bits as u32 & 1),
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
    fn key(&self) -> (SymbolId, SymbolId) {
        (self.after, self.symbol)
    }
}

/// A length of time in its two largest units, such as `3 d 4 h`.
pub fn duration(seconds: f64) -> String {
    let units = [(86_400.0, "d"), (3600.0, "h"), (60.0, "min"), (1.0, "s")];
    let rounded = |small: f64| (seconds / small).round() * small;
    let Some(&[(large, name), (small, small_name)]) =
        units.array_windows().find(|[large, small]| rounded(small.0) >= large.0)
    else {
        return format!("{} s", format!("{seconds:.2e}").parse().unwrap_or(seconds) + 0.0);
    };
    match ((rounded(small) / large).floor(), rounded(small) % large / small) {
        (whole, 0.0) => format!("{whole} {name}"),
        (whole, rest) => format!("{whole} {name} {rest} {small_name}"),
    }
}
