//! What `learn` is given.

use std::num::NonZeroUsize;

use pdfa_core::counts::Count;
use pdfa_core::message::option;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::commands::problem::{Algorithm, ProblemOptions};
use crate::values::{NumberOrText, bytes, count};
use crate::{Data, Error, Model, Result};

/// What is learned from. [`Data`] and a [`Model`] both convert into it.
#[derive(Debug)]
pub enum Examples {
    /// Sequences or events.
    Data(Box<Data>),
    /// A model whose counts are simulated, at sample sizes that no file could hold.
    Target(Model),
}

/// How [`learn`](crate::learn) works. The default needs no tuning.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct LearnOptions {
    /// The learner.
    pub algorithm: Algorithm,
    /// What the model is for.
    pub goal: Goal,
    /// Find the best model with at most so many states.
    pub max_states: Option<NonZeroUsize>,
    /// The symbols that end a case. Cases that end otherwise count as still open.
    #[serde(deserialize_with = "crate::values::texts")]
    #[schemars(with = "crate::values::Texts")]
    pub ends_with: Vec<String>,
    /// Keep this share of the sequences aside, to evaluate and certify the model on.
    pub holdout: Option<f64>,
    /// The bytes of memory to use. Larger data gets its structure from a sample, and is then counted
    /// in full.
    #[serde(deserialize_with = "bytes")]
    #[schemars(with = "NumberOrText")]
    pub memory: usize,
    /// The number of threads, instead of one for each core.
    pub threads: Option<usize>,
    /// The seed of every random choice.
    pub seed: u64,
    /// The options of the PAC algorithms.
    #[serde(flatten)]
    pub pac: PacOptions,
}

/// What a model is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Goal {
    /// Few states, each of which the data clearly supports.
    #[default]
    Compact,
    /// The best predictions, whatever the size.
    Predict,
    /// A compact model of normal sequences, calibrated for [`detect`](crate::detect).
    Detect,
}

/// The options of the PAC algorithms.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PacOptions {
    /// What is known and asked.
    #[serde(flatten)]
    pub problem: ProblemOptions,
    /// An upper bound on the size of the source's alphabet, if the data may not show all of it.
    pub symbols: Option<usize>,
    /// Which formulas give the sample sizes. If left out: published for clark-thollard, revised for
    /// palmer-goldberg.
    pub constants: Option<Constants>,
    /// Test a candidate once it has this many suffixes, and give up the guarantee.
    #[serde(deserialize_with = "count")]
    #[schemars(with = "Option<NumberOrText>")]
    pub m0: Option<Count>,
    /// Draw this many fresh sequences each round, and give up the guarantee.
    #[serde(deserialize_with = "count")]
    #[schemars(with = "Option<NumberOrText>")]
    pub round_size: Option<Count>,
    /// How many sequences palmer-goldberg estimates the probabilities from. If left out: the rest of
    /// the data, or one round from a target.
    #[serde(deserialize_with = "count")]
    #[schemars(with = "Option<NumberOrText>")]
    pub estimate_size: Option<Count>,
}

/// A set of formulas for sample sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Constants {
    /// As the authors print them.
    Published,
    /// As derived in `docs/pac.md`.
    Revised,
}

impl LearnOptions {
    /// Fails if an option of the adaptive algorithm is set.
    pub(super) fn require_no_goal(&self) -> Result<()> {
        if self.goal == Goal::Compact && self.max_states.is_none() && self.holdout.is_none() {
            return Ok(());
        }
        let [goal, max_states, holdout] = ["goal", "max_states", "holdout"].map(option);
        Err(Error::usage(format!(
            "{goal}, {max_states} and {holdout} are for the adaptive algorithm"
        )))
    }
}

impl Default for LearnOptions {
    fn default() -> Self {
        Self {
            algorithm: Algorithm::default(),
            goal: Goal::default(),
            max_states: None,
            ends_with: Vec::new(),
            holdout: None,
            memory: 2 << 30,
            threads: None,
            seed: 0,
            pac: PacOptions::default(),
        }
    }
}

impl From<Data> for Examples {
    fn from(data: Data) -> Self {
        Self::Data(Box::new(data))
    }
}

impl From<Model> for Examples {
    fn from(target: Model) -> Self {
        Self::Target(target)
    }
}
