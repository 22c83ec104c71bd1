//! How rare it is for a step to take so long. All times are seconds.

use crate::{Pdfa, SymbolId};

/// The slow ends of a process's waits, and how slow the slowest step of a normal case is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Slowness {
    /// Sorted by their symbols.
    pub tails: Vec<Tail>,
    /// The shortest wait that the clock showed. It is added to each, so that no wait is zero.
    pub tick: f64,
    /// Falling surprises, each with the share of normal cases that may pass it.
    pub ranks: Vec<(f64, f64)>,
    /// Past the first of those, the surprise over which the share falls by a factor of e.
    pub decay: f64,
}

/// The slowest waits of one kind, taken to fall off about as a log-normal curve does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tail {
    /// The earlier symbol.
    pub after: SymbolId,
    /// The later one, or `None` for any.
    pub symbol: Option<SymbolId>,
    /// The median of all such waits.
    pub median: f64,
    /// Where the tail begins.
    pub from: f64,
    /// The longest that was seen, of the [usual](usual_waits) ones.
    pub longest: f64,
    /// The share of such waits that are in the tail.
    pub share: f64,
    /// Their number.
    pub count: f64,
    /// The mean of their [excesses](Self::excess).
    pub scale: f64,
}

/// A wait, and how surprising its length is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SlowStep {
    /// The earlier symbol.
    pub after: SymbolId,
    /// The later one, or `None` if it has not come.
    pub symbol: Option<SymbolId>,
    /// How long it took, or has taken so far.
    pub seconds: f64,
    /// The median for such a step.
    pub usual: f64,
    /// Minus the logarithm of the chance that such a step takes as long.
    pub surprise: f64,
}

/// How many of some `rising` waits are usual. The others are a handful far beyond them, which may
/// be faults, and do not show that other cases wait so long. This is a heuristic.
///
/// ```
/// let mut waits = Vec::from_iter((100..200).map(f64::from));
/// assert_eq!(pdfa_core::usual_waits(&waits, |&wait| wait), 100);
/// waits.push(5000.0);
/// assert_eq!(pdfa_core::usual_waits(&waits, |&wait| wait), 100);
/// ```
pub fn usual_waits<T>(rising: &[T], seconds: impl Fn(&T) -> f64) -> usize {
    let count = rising.len();
    let wait = |at: usize| seconds(&rising[at]);
    // The wider the others range, the wider the gap must be. Zeros are waits too short for the clock.
    let zeros = rising.partition_point(|own| seconds(own) <= 0.0);
    let follows_gap = |&at: &usize| {
        let (longest, median) = (wait(at - 1), wait(zeros.midpoint(at - 1).min(at - 1)));
        wait(at) > 3.0 * longest * (longest / median).sqrt()
    };
    let handful = (count - zeros).checked_ilog2().unwrap_or(0) as usize / 3;
    (count - handful..count).find(follows_gap).unwrap_or(count)
}

impl Slowness {
    /// The position, from 0, of the later symbol of a case's most surprising wait, and that wait.
    /// `None` if no wait is in a tail.
    pub fn slowest(&self, symbols: &[SymbolId], times: &[f64]) -> Option<(usize, SlowStep)> {
        let steps = (1..symbols.len().min(times.len())).filter_map(|at| {
            Some((at, self.step(symbols[at - 1], Some(symbols[at]), times[at] - times[at - 1])?))
        });
        steps.max_by(|a, b| a.1.surprise.total_cmp(&b.1.surprise))
    }

    /// A wait among those between its two symbols and among all after the first, if it is in the
    /// tail of either. So it is never less surprising than it was before its `symbol` came.
    #[inline]
    pub fn step(
        &self,
        after: SymbolId,
        symbol: Option<SymbolId>,
        seconds: f64,
    ) -> Option<SlowStep> {
        let any = self.tail(after, None)?;
        let own = self.tail(after, symbol).unwrap_or(any);
        let [by_any, by_own] = [any, own].map(|tail| tail.surprise(seconds, self.tick));
        let (surprise, usual) =
            (by_own.max(by_any), if by_own > 0.0 { own.median } else { any.median });
        (surprise > 0.0).then_some(SlowStep { after, symbol, seconds, usual, surprise })
    }

    /// The share of normal cases with a step at least so surprising, rounded up. Past the most
    /// surprising one that was seen it is extrapolated, which is a heuristic.
    pub fn p_value(&self, surprise: f64) -> f64 {
        let by_rank = match self.ranks.iter().position(|rank| surprise > rank.0) {
            Some(0) => self.ranks[0].1 * libm::exp((self.ranks[0].0 - surprise) / self.decay),
            Some(rank) => self.ranks[rank].1,
            None => 1.0,
        };
        by_rank.max(libm::exp(-surprise))
    }

    /// The surprise past which the [p-value](Self::p_value) is at most `rate`.
    pub fn most_surprise(&self, rate: f64) -> f64 {
        let Some(&(highest, share)) = self.ranks.first() else { return f64::INFINITY };
        let passed = self.ranks.iter().rfind(|rank| rank.1 <= rate);
        let by_rank = passed.map_or(highest + self.decay * libm::log(share / rate), |rank| rank.0);
        by_rank.max(-libm::log(rate))
    }

    /// For how long after its last symbol a case may only be waiting: as long as all but the share
    /// `rate` of the waits there, and no longer than one that was seen. `None` if cases often end
    /// where it stands in `pdfa`, or none went on from that symbol.
    #[inline]
    pub fn longest_silence(&self, pdfa: &Pdfa, symbols: &[SymbolId], rate: f64) -> Option<f64> {
        const FEW_END: f64 = 0.1;
        let tail = self.tail(*symbols.last()?, None)?;
        (pdfa.stop(pdfa.walk(symbols)?) < FEW_END)
            .then(|| tail.longest.min(tail.longest_within(-libm::log(rate), self.tick)))
    }

    /// The tail of the waits from `after` to `symbol`, or to any symbol.
    #[inline]
    pub fn tail(&self, after: SymbolId, symbol: Option<SymbolId>) -> Option<&Tail> {
        let found = self.tails.binary_search_by_key(&(after, symbol), Tail::key);
        found.ok().map(|found| &self.tails[found])
    }

    /// Whether the parts are in order and in range, for an alphabet of so many `symbols`.
    pub(crate) fn is_valid(&self, symbols: usize) -> bool {
        let is_positive = |value: f64| value > 0.0 && value.is_finite();
        let is_share = |value: f64| value > 0.0 && value <= 1.0;
        let is_tail = |tail: &Tail| {
            [0.0, tail.median, tail.from, tail.longest, f64::MAX].is_sorted()
                && [tail.count, tail.scale, self.tick].into_iter().all(is_positive)
                && is_share(tail.share)
                && tail.symbol.unwrap_or(tail.after).max(tail.after).index() < symbols
        };
        let is_rank =
            |rank: &(f64, f64)| rank.0.is_finite() && is_share(rank.1) && is_positive(self.decay);
        self.tails.iter().all(is_tail)
            && self.tails.is_sorted_by(|a, b| a.key() < b.key())
            && self.ranks.iter().all(is_rank)
            && self.ranks.is_sorted_by(|a, b| a.0 >= b.0 && a.1 <= b.1)
    }
}

impl Tail {
    /// Minus the logarithm of the chance of so long a wait, or 0 short of the tail.
    ///
    /// The chance is exact if the excesses are exponential, with the error of their mean allowed for.
    #[inline]
    pub fn surprise(&self, seconds: f64, tick: f64) -> f64 {
        if seconds <= self.from {
            return 0.0;
        }
        let excess = self.excess(seconds, tick) / (self.count * self.scale);
        self.count * libm::log1p(excess) - libm::log(self.share)
    }

    /// The wait past which the [surprise](Self::surprise) is above this one.
    pub fn longest_within(&self, surprise: f64, tick: f64) -> f64 {
        let excess = libm::expm1((surprise + libm::log(self.share)).max(0.0) / self.count);
        let square = excess * self.count * self.scale - self.excess(self.median, tick);
        (self.median + tick) * libm::exp(square.sqrt()) - tick
    }

    /// The squared logarithm of a wait over the median, less that of the start of the tail.
    #[inline]
    pub fn excess(&self, seconds: f64, tick: f64) -> f64 {
        let square = |seconds: f64| libm::log((seconds + tick) / (self.median + tick)).powi(2);
        square(seconds) - square(self.from)
    }

    fn key(&self) -> (SymbolId, Option<SymbolId>) {
        (self.after, self.symbol)
    }
}
