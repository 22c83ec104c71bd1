//! Telling two states apart by what comes first.

use super::rate::Rate;

/// Limits on the probability of each first symbol, and of the stop.
pub(crate) struct Openings {
    /// By outcome, in order.
    seen: Vec<(usize, [f64; 2])>,
    /// The upper limit for any other.
    unseen: f64,
}

impl Openings {
    /// Limits from the counts of some outcomes among `trials`. Each fails with a chance of at
    /// most `exp(-nats)`.
    pub(crate) fn new(counts: impl Iterator<Item = (usize, f64)>, trials: f64, nats: f64) -> Self {
        let limits = |hits| [Rate { hits, trials }.lower(nats), Rate { hits, trials }.upper(nats)];
        let seen = counts.filter(|count| count.1 > 0.0).map(|(first, hits)| (first, limits(hits)));
        Self { seen: seen.collect(), unseen: limits(0.0)[1] }
    }

    /// Whether the limits on some outcome do not meet.
    pub(crate) fn differ(&self, other: &Self) -> bool {
        let exceeds = |a: &Self, b: &Self| {
            let upper = |first: &usize| {
                let place = b.seen.binary_search_by_key(first, |entry| entry.0);
                place.map_or(b.unseen, |place| b.seen[place].1[1])
            };
            a.seen.iter().any(|(first, [lower, _])| *lower > upper(first) + ROUNDING)
        };
        exceeds(self, other) || exceeds(other, self)
    }
}

/// Simulated counts can be so large that rounding outweighs their noise.
const ROUNDING: f64 = 1e-9;
