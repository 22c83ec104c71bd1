//! The test of whether two streams of suffixes come from the same state of the source.
//!
//! It holds however often it is repeated as the streams grow, and whenever they are stopped.

use pdfa_graph::multiset::{Multiset, TooManyPrefixes};

use crate::certify::rate::Rate;

/// Each rung of a [`Ladder`] is this much larger than the last, and gets this share of its risk.
const RUNG_GROWTH: f64 = 1.15;
const RUNG_RISK: f64 = 0.8;

/// The sizes at which an edge's suffixes are compared with its target's, fixed before either is read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ladder {
    first: [f64; 2],
    mu: f64,
    /// How many rungs the streams have reached.
    pub(super) rung: i32,
}

impl Ladder {
    /// A ladder that starts where a true edge could first pass at a risk of `exp(-nats)`, if its
    /// likeliest suffix has the probability `likeliest` and the target's stream is `ratio` times
    /// as large as the edge's.
    pub(super) fn new(mu: f64, likeliest: f64, ratio: f64, nats: f64) -> Self {
        let nats = nats - rung_share(0).ln();
        // The second term leaves room to pass over the many rare suffixes.
        let each = evidence([likeliest; 2], [1.0, ratio], mu).min(mu * ratio.min(1.0) / 2.0);
        let size = 1.1 * threshold(nats) / each.max(f64::MIN_POSITIVE);
        Self { first: [size, size * ratio], mu, rung: 0 }
    }

    /// The sizes that the two streams need for the next rung.
    pub(super) fn sizes(&self) -> [f64; 2] {
        self.first.map(|size| size * RUNG_GROWTH.powi(self.rung))
    }

    /// Tries the highest rung that the streams reach, if there is one. A false edge ever passes
    /// at `nats` or more with a chance of at most `exp(-nats)`.
    pub(super) fn climb(
        &mut self,
        streams: [&mut Multiset; 2],
        nats: f64,
    ) -> Result<bool, TooManyPrefixes> {
        let held = streams.each_ref().map(|stream| stream.size().as_f64());
        while self.sizes().iter().zip(held).all(|(&size, held)| size <= held) {
            self.rung += 1;
        }
        let reached = Self { rung: self.rung - 1, ..*self };
        let nats = nats - rung_share(reached.rung).ln();
        Ok(self.rung > 0 && are_within(streams, reached.sizes(), self.mu, nats)?)
    }
}

/// The share of an edge's risk that a rung gets, from 0.
pub(super) fn rung_share(rung: i32) -> f64 {
    (1.0 - RUNG_RISK) * RUNG_RISK.powi(rung)
}

/// Whether two independent streams, of at least `sizes`, are shown to be closer than `mu` on every
/// suffix. If they are not, some fixed suffix shows it, so the chance of an error is at most
/// `exp(-nats)` however many suffixes there are.
pub(super) fn are_within(
    [first, second]: [&mut Multiset; 2],
    sizes: [f64; 2],
    mu: f64,
    nats: f64,
) -> Result<bool, TooManyPrefixes> {
    let needed = threshold(nats);
    // A suffix that is below both of these has a probability under mu in both states.
    let floors = sizes.map(|trials| Rate { hits: mu * trials, trials }.refuting_frequency(needed));
    if floors.contains(&0.0) {
        return Ok(false);
    }
    first.all_above(second, floors, |shares| {
        (shares[0] <= floors[0] && shares[1] <= floors[1]) || evidence(shares, sizes, mu) > needed
    })
}

/// The least total of Chernoff's exponents by which frequencies `shares` can come from two
/// probabilities that are `mu` apart.
fn evidence(shares: [f64; 2], sizes: [f64; 2], mu: f64) -> f64 {
    let if_first_is_larger = |[high, low]: [usize; 2]| {
        if shares[high] - shares[low] >= mu {
            return 0.0;
        }
        // The total is convex in the smaller probability, and this is its slope.
        let slope = |side: usize, p: f64| sizes[side] * (p - shares[side]) / (p * (1.0 - p));
        let (mut from, mut to) = ((shares[high] - mu).max(0.0), shares[low].min(1.0 - mu));
        for _ in 0..40 {
            let middle = from.midpoint(to);
            let rises = slope(high, middle + mu) + slope(low, middle) > 0.0;
            *if rises { &mut to } else { &mut from } = middle;
        }
        // Each term is taken at the end of the bracket where it is smaller.
        let exponent = |side: usize, p| {
            Rate { hits: shares[side] * sizes[side], trials: sizes[side] }.evidence_against(p)
        };
        exponent(high, (from + mu).min(1.0)) + exponent(low, to)
    };
    if_first_is_larger([0, 1]).min(if_first_is_larger([1, 0]))
}

/// What two independent exponents exceed together with a chance of at most `exp(-nats)`.
pub(super) fn threshold(nats: f64) -> f64 {
    // The root of (1 + t) exp(-t) = exp(-nats), approached from above.
    (0..8).fold(2.0 * nats + 2.0, |t, _| nats + t.ln_1p())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn evidence_is_the_least_over_a_fine_grid() {
        for (shares, mu) in [([0.3, 0.31], 0.05), ([0.0, 0.02], 0.1), ([1.0, 0.9], 0.3)] {
            let sizes = [500.0, 2000.0];
            let total = |p: [f64; 2]| -> f64 {
                let rate =
                    |side: usize| Rate { hits: shares[side] * sizes[side], trials: sizes[side] };
                (0..2).map(|side| rate(side).evidence_against(p[side])).sum()
            };
            let grid = (0..=20_000).map(|step| (1.0 - mu) * f64::from(step) / 20_000.0);
            let least =
                grid.flat_map(|p| [[p, p + mu], [p + mu, p]].map(total)).fold(1e9, f64::min);
            assert!((evidence(shares, sizes, mu) / least - 1.0).abs() < 1e-3, "{shares:?}");
        }
        assert_eq!(evidence([0.5, 0.2], [1e6; 2], 0.25), 0.0);
    }

    #[test]
    fn the_threshold_solves_its_equation() {
        for nats in [0.1, 3.0, 40.0] {
            let spent = threshold(nats) - threshold(nats).ln_1p();
            assert!(nats - 1e-12 <= spent && spent < nats + 0.1);
        }
    }
}
