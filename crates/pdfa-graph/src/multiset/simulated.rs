//! Suffixes that are drawn from a target, as counts, when they are first needed.

use std::sync::Arc;

use pdfa_core::counts::{Count, multinomial};
use pdfa_core::{Edge, Pdfa, StateId, seeded_rng};
use rand::RngCore;

use super::{Prefix, Unread};

/// The logarithm of the chance, 2^-100, that one use of the shortcut below changes an answer.
const LOG_RISK: f64 = -100.0 * std::f64::consts::LN_2;

/// The suffix distributions of a target's states, which simulated multisets draw from.
#[derive(Clone, Debug)]
pub struct SuffixLaws {
    /// Indexed by state.
    laws: Vec<Law>,
}

#[derive(Clone, Debug)]
struct Law {
    edges: Vec<Edge>,
    /// The probability of each edge, then of stopping.
    weights: Vec<f64>,
    best: f64,
}

impl SuffixLaws {
    /// Prepares to draw from `target`.
    ///
    /// `best` bounds the probability of a state's most probable suffix from above. One is always
    /// valid; the true value lets a comparison skip loops that are almost never left.
    pub fn new(target: &Pdfa, best: impl Fn(StateId) -> f64) -> Self {
        let law = |state| {
            let edges = target.transitions(state);
            let weights = edges.iter().map(|edge| edge.probability).chain([target.stop(state)]);
            Law { weights: weights.collect(), edges, best: best(state) }
        };
        Self { laws: target.states().map(law).collect() }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Suffixes {
    laws: Arc<SuffixLaws>,
    /// How many suffixes start from each state. After a wrong merge there are several states.
    counts: Vec<(StateId, Count)>,
    seed: u64,
}

impl Suffixes {
    pub(super) fn new(laws: &Arc<SuffixLaws>, counts: Vec<(StateId, Count)>, seed: u64) -> Self {
        Self { laws: Arc::clone(laws), counts, seed }
    }

    pub(super) fn size(&self) -> Count {
        self.counts.iter().map(|&(_, count)| count).sum()
    }

    /// Nothing has been drawn from either seed, so one will do for all.
    pub(super) fn absorb(&mut self, other: Self) {
        for (state, count) in other.counts {
            match self.counts.iter_mut().find(|own| own.0 == state) {
                Some(own) => own.1 += count,
                None => self.counts.push((state, count)),
            }
        }
    }

    /// Draws the number of empty suffixes, and the others grouped by their first symbol.
    pub(super) fn split(&self) -> (f64, Vec<Prefix>) {
        let mut rng = seeded_rng(self.seed);
        let mut stop = Count::ZERO;
        let mut moved = Vec::new();
        for &(state, count) in &self.counts {
            let law = &self.laws.laws[state.index()];
            let shares = multinomial(count, &law.weights, &mut rng);
            stop += shares[law.edges.len()];
            let taken = law.edges.iter().zip(shares).filter(|&(_, share)| share != 0);
            moved.extend(taken.map(|(edge, share)| (edge.symbol, edge.target, share)));
        }
        moved.sort_unstable();
        let children = moved.chunk_by(|left, right| left.0 == right.0).map(|group| {
            let counts = (group.chunk_by(|left, right| left.1 == right.1))
                .map(|same| (same[0].1, same.iter().map(|&(_, _, share)| share).sum()));
            let rest = Self::new(&self.laws, counts.collect(), rng.next_u64());
            Prefix::new(group[0].0, rest.size().as_f64(), Some(Unread::Simulated(rest)))
        });
        (stop.as_f64(), children.collect())
    }

    /// Whether it is safe to say, without drawing, that no suffix occurs more than `limit` times.
    ///
    /// A suffix of mean count `m` reaches `k` with probability at most `e^-m (e m / k)^k`. Divided
    /// by `m` this grows up to `m = k - 1`, and the means sum to the size, so all suffixes together
    /// cost at most size over mean times the bound at the largest mean.
    pub(super) fn none_repeats_more_than(&self, limit: f64) -> bool {
        let mean: f64 = (self.counts.iter())
            .map(|&(state, count)| count.as_f64() * self.laws.laws[state.index()].best)
            .sum();
        let reach = limit.floor() + 1.0;
        // The margin keeps the difference below clear of rounding.
        mean * 1.001 <= reach - 1.0
            && libm::log(self.size().as_f64() / mean) + reach - mean
                + reach * libm::log(mean / reach)
                < LOG_RISK
    }
}
