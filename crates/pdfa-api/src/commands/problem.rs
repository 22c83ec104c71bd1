//! What `learn` and `bounds` are both told about a PAC problem.

use pdfa_core::Pdfa;
use pdfa_core::message::option;
use pdfa_learn::pac::{self, Parameters, Problem, TargetFacts};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Job, Result};

const DEFAULT_EPSILON: f64 = 0.1;
const DEFAULT_DELTA: f64 = 0.05;

/// A learner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Algorithm {
    /// Needs no parameters, and works at any sample size.
    #[default]
    Adaptive,
    /// Proves its own error, and draws no more sequences than that takes.
    Certified,
    /// Proven in KL divergence, given enough sequences.
    ClarkThollard,
    /// Proven in L1 distance, given enough sequences.
    PalmerGoldberg,
}

/// What is known of the source, and what is asked of a PAC learner. A target supplies any of
/// `states`, `mu` and `length` that is left out.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ProblemOptions {
    /// The source has at most this many states.
    pub states: Option<usize>,
    /// Any two states of the source differ by at least this in the probability of some suffix.
    pub mu: Option<f64>,
    /// The error allowed, 0.1 if left out: KL in nats if a length is used, otherwise L1.
    pub epsilon: Option<f64>,
    /// The chance allowed of a larger error, 0.05 if left out.
    pub delta: Option<f64>,
    /// From every state of the source, the expected suffix is at most this long; KL needs it.
    pub length: Option<f64>,
}

impl Algorithm {
    pub(super) fn pac(self) -> Option<pac::Algorithm> {
        match self {
            Self::Adaptive | Self::Certified => None,
            Self::ClarkThollard => Some(pac::Algorithm::ClarkThollard),
            Self::PalmerGoldberg => Some(pac::Algorithm::PalmerGoldberg),
        }
    }
}

impl ProblemOptions {
    /// The problem when nothing is known but these options.
    pub(super) fn problem(&self, algorithm: pac::Algorithm, symbols: usize) -> Result<Problem> {
        let lacks_length = algorithm == pac::Algorithm::ClarkThollard && self.length.is_none();
        let (Some(states), Some(mu), false) = (self.states, self.mu, lacks_length) else {
            let options = [
                (self.states.is_none(), "states"),
                (self.mu.is_none(), "mu"),
                (lacks_length, "length"),
            ];
            let missing: Vec<_> = options.iter().filter(|o| o.0).map(|o| option(o.1)).collect();
            let (name, missing, target) = (algorithm.name(), missing.join(", "), option("target"));
            return Err(Error::usage(format!(
                "{name} needs {missing}, or a {target} to compute from"
            )));
        };
        let epsilon = self.epsilon.unwrap_or(DEFAULT_EPSILON);
        let delta = self.delta.unwrap_or(DEFAULT_DELTA);
        let parameters = Parameters { states, symbols, mu, epsilon, delta, length: self.length };
        Ok(parameters.check(algorithm)?)
    }

    /// The problem for a known target, and whether the target meets it. Each breach is a warning.
    pub(super) fn problem_for(
        &self,
        algorithm: pac::Algorithm,
        target: &Pdfa,
        symbols: Option<usize>,
        job: &Job,
    ) -> Result<(Problem, bool)> {
        job.stage("measuring the target")?;
        let facts = TargetFacts::measure(target)?;
        let own = facts.parameters(DEFAULT_EPSILON, DEFAULT_DELTA);
        if self.mu.is_none() && own.mu <= 0.0 {
            return Err(Error::unsuitable(format_args!(
                "some of the target's states are too close for its mu to be computed; give {}",
                option("mu")
            )));
        }
        let filled = Self {
            states: self.states.or(Some(own.states)),
            mu: self.mu.or(Some(own.mu)),
            length: self.length.or(own.length),
            ..self.clone()
        };
        let problem = filled.problem(algorithm, symbols.unwrap_or(own.symbols))?;
        let violations = facts.violations(&problem.parameters());
        for violation in &violations {
            job.warn(format_args!("the target violates a parameter: {violation}"));
        }
        Ok((problem, violations.is_empty()))
    }
}
