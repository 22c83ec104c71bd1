//! The parameters of a known target.

use std::fmt;

use pdfa_core::Pdfa;
use pdfa_linalg::{Analysis, Effort, Interval};

use super::{PacError, Parameters};

/// The most steps of positive probability, back-off applied, that a target may have.
const MAX_TRANSITIONS: usize = 2_000_000;

/// The relative error allowed to a computed length or mu.
const TOLERANCE: f64 = 1e-9;

/// What the learners' parameters have to bound.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TargetFacts {
    /// The reachable states, counting equivalent ones once.
    pub states: usize,
    /// The size of the alphabet.
    pub symbols: usize,
    /// Limits on the distinguishability, which are equal unless the search for it was cut short.
    pub mu: Interval,
    /// The largest expected suffix length from any reachable state.
    pub length: f64,
}

/// A parameter that a target is not known to meet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Violation {
    /// The field of [`Parameters`].
    pub name: &'static str,
    /// Its value.
    pub given: f64,
    /// The nearest value that the target is known to meet.
    pub met: f64,
}

impl TargetFacts {
    /// Measures `target`.
    ///
    /// # Errors
    ///
    /// If it has over two million transitions, or its expected lengths cannot be computed.
    pub fn measure(target: &Pdfa) -> Result<Self, PacError> {
        let mut transitions = 0;
        for state in target.states() {
            transitions += target.transitions(state).len();
            if transitions > MAX_TRANSITIONS {
                return Err(PacError::TargetTooLarge { limit: MAX_TRANSITIONS });
            }
        }
        let analysis = Analysis::new(target);
        Ok(Self {
            states: analysis.minimized().state_count(),
            symbols: target.alphabet().len(),
            mu: analysis.distinguishability(Effort::DEFAULT).mu,
            length: analysis.length_bound()?,
        })
    }

    /// The tightest parameters that the target is known to meet.
    pub fn parameters(&self, epsilon: f64, delta: f64) -> Parameters {
        let Self { states, symbols, mu, length } = *self;
        let symbols = symbols.max(1);
        Parameters { states, symbols, mu: mu.lower, epsilon, delta, length: Some(length) }
    }

    /// Those of `parameters` that the target is not known to meet.
    pub fn violations(&self, parameters: &Parameters) -> Vec<Violation> {
        let upper_bounds = [
            ("states", parameters.states as f64, self.states as f64),
            ("symbols", parameters.symbols as f64, self.symbols as f64),
            ("length", parameters.length.unwrap_or(f64::INFINITY), self.length),
        ];
        let exceeds = |large: f64, small: f64| large > small * (1.0 + TOLERANCE);
        let mu =
            exceeds(parameters.mu, self.mu.lower).then_some(("mu", parameters.mu, self.mu.lower));
        (upper_bounds.into_iter().filter(|&(_, given, met)| exceeds(met, given)).chain(mu))
            .map(|(name, given, met)| Violation { name, given, met })
            .collect()
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, given, met } = self;
        let side = if given < met { "at least" } else { "at most" };
        write!(formatter, "{name} is {given}, but this target needs {side} {met}")
    }
}
