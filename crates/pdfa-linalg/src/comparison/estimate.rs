//! The L1 distance by sampling.

use pdfa_core::{Sampler, Scorer};
use rand::RngCore;

use super::Comparison;
use crate::{Effort, Error};

const DEFAULT_DRAWS: usize = 100_000;
const DEFAULT_SYMBOLS: usize = 2_000_000;
const FEWEST_DRAWS: usize = 100;

/// An unbiased estimate from random sequences.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The estimate.
    pub value: f64,
    /// Its standard error. This understates the error if the automata differ only on sequences too
    /// rare to have been drawn.
    pub standard_error: f64,
    /// The number of sequences drawn.
    pub draws: usize,
}

impl Comparison<'_> {
    /// Estimates the L1 distance from sequences of the first automaton.
    ///
    /// Returns `None` if those are too long for `effort` to allow a hundred of them.
    pub fn l1_estimate(
        &self,
        effort: Effort,
        rng: &mut impl RngCore,
    ) -> Result<Option<Estimate>, Error> {
        let length = self.analyse(self.first).expected_length()?;
        let symbols_allowed = effort.steps(DEFAULT_SYMBOLS);
        let draws =
            effort.steps(DEFAULT_DRAWS).min((symbols_allowed as f64 / (length + 1.0)) as usize);
        if draws < FEWEST_DRAWS {
            return Ok(None);
        }
        let sampler = Sampler::new(self.first).max_length(symbols_allowed);
        let [first, second] = self.automata().map(Scorer::new);
        let (mut symbols, mut sum, mut squares) = (Vec::new(), 0.0, 0.0);
        for _ in 0..draws {
            self.graph.cancel.check()?;
            if sampler.draw(rng, &mut symbols).is_err() {
                return Ok(None);
            }
            // The distance is twice the mass by which the first exceeds the second.
            let log_ratio = second.log_prob(&symbols) - first.log_prob(&symbols);
            let excess = -2.0 * log_ratio.min(0.0).exp_m1();
            sum += excess;
            squares += excess * excess;
        }
        let value = sum / draws as f64;
        let variance = (squares - sum * value).max(0.0) / (draws - 1) as f64;
        Ok(Some(Estimate { value, standard_error: (variance / draws as f64).sqrt(), draws }))
    }
}
