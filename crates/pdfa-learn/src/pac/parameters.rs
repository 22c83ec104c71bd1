//! What the learners are told about the target, and what is asked of them.

use super::range::{check_delta, check_length_bound, check_states_and_mu, require};
use super::{Guarantee, PacError};

/// A PAC learner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// Bounds the Kullback-Leibler divergence, and needs a bound on expected lengths.
    ClarkThollard,
    /// Bounds the L1 distance, whatever the lengths.
    PalmerGoldberg,
}

/// Which formulas give the sample sizes. `docs/pac.md` has both sets, and derives the revised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Constants {
    /// As printed in Clark and Thollard's paper, and on Palmer and Goldberg's slides.
    Published,
    /// What our own proofs need, which is far less. They also close two gaps in the slides.
    Revised,
}

/// Unchecked parameters. [`Self::check`] makes a [`Problem`] of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameters {
    /// An upper bound on the target's states, at least 1.
    pub states: usize,
    /// An upper bound on the size of the alphabet, at least 1.
    pub symbols: usize,
    /// A lower bound on the L-infinity distance between two states' suffix distributions, in (0, 1].
    pub mu: f64,
    /// The error allowed: above 0, and at most 2 in L1 or `2 (length + 1)` in divergence.
    pub epsilon: f64,
    /// The chance allowed of a larger error, in (0, 1).
    pub delta: f64,
    /// An upper bound on the expected suffix length from every state. Only Clark-Thollard uses it,
    /// and raises it to 1 if it is smaller.
    pub length: Option<f64>,
}

/// An algorithm with parameters that are in range for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Problem {
    pub(super) algorithm: Algorithm,
    pub(super) parameters: Parameters,
}

impl Algorithm {
    /// `clark-thollard` or `palmer-goldberg`.
    pub fn name(self) -> &'static str {
        match self {
            Self::ClarkThollard => "clark-thollard",
            Self::PalmerGoldberg => "palmer-goldberg",
        }
    }

    /// The constants to use unless there is a reason for others: the published, where they are proven.
    pub fn default_constants(self) -> Constants {
        match self {
            Self::ClarkThollard => Constants::Published,
            Self::PalmerGoldberg => Constants::Revised,
        }
    }

    /// What is known of a run at the sizes that `constants` give.
    pub fn guarantee(self, constants: Constants) -> Guarantee {
        match (self, constants) {
            (Self::PalmerGoldberg, Constants::Published) => Guarantee::Claimed,
            _ => Guarantee::Proven,
        }
    }
}

impl Constants {
    /// `published` or `revised`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Published => "published",
            Self::Revised => "revised",
        }
    }
}

impl Parameters {
    /// Checks the parameters for `algorithm`.
    ///
    /// # Errors
    ///
    /// If one is out of range or NaN, or Clark-Thollard has no length.
    pub fn check(self, algorithm: Algorithm) -> Result<Problem, PacError> {
        let Self { states, symbols, mu, epsilon, delta, length } = self;
        check_states_and_mu(states, mu)?;
        require(symbols >= 1, "symbols", symbols as f64, "at least 1")?;
        check_delta(delta)?;
        length.map(check_length_bound).transpose()?;
        let length = match algorithm {
            Algorithm::ClarkThollard => Some(length.ok_or(PacError::MissingLength)?.max(1.0)),
            Algorithm::PalmerGoldberg => None,
        };
        let problem = Problem { algorithm, parameters: Self { length, ..self } };
        let largest = problem.largest_epsilon();
        let allowed = format!("above 0 and at most {largest}");
        require(epsilon > 0.0 && epsilon <= largest, "epsilon", epsilon, &allowed)?;
        Ok(problem)
    }
}

impl Problem {
    /// The learner.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The parameters in force. Palmer-Goldberg has no length.
    pub fn parameters(&self) -> Parameters {
        self.parameters
    }

    /// The largest epsilon that the algorithm's analysis covers.
    pub fn largest_epsilon(&self) -> f64 {
        2.0 * (self.parameters.length.unwrap_or(0.0) + 1.0)
    }
}
