//! `bounds`.

use pdfa_core::counts::Count;
use pdfa_core::message::{option, option_set};
use pdfa_learn::pac::{self, Constants, Parameters};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::{Algorithm, ProblemOptions};
use crate::json::optional_decimal;
use crate::values::{NumberOrText, count};
use crate::{Error, Job, Model, Result};

/// What [`bounds`] is asked.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct BoundsOptions {
    /// The algorithm: clark-thollard or palmer-goldberg.
    pub algorithm: Algorithm,
    /// The size of the alphabet, if it is not the target's.
    pub symbols: Option<usize>,
    /// What is known and asked.
    #[serde(flatten)]
    pub problem: ProblemOptions,
    /// Also give the least epsilon that so many sequences in all can guarantee.
    #[serde(deserialize_with = "count")]
    #[schemars(with = "Option<NumberOrText>")]
    pub samples: Option<Count>,
}

/// The parameters in force, and the sample sizes by each set of formulas.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Bounds {
    /// The algorithm's name.
    pub algorithm: &'static str,
    /// The most states of the target.
    pub states: usize,
    /// The size of the alphabet.
    pub symbols: usize,
    /// The target's distinguishability.
    pub mu: f64,
    /// The bound on its expected suffix lengths.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<f64>,
    /// The error allowed.
    pub epsilon: f64,
    /// The chance allowed of a larger error.
    pub delta: f64,
    /// The sequences that were asked about.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "optional_decimal")]
    pub samples: Option<Count>,
    /// By the formulas that the authors print.
    pub published: SampleSizes,
    /// By those derived in `docs/pac.md`.
    pub revised: SampleSizes,
    /// By Palmer and Goldberg's version that reuses its sample, for comparison only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub journal: Option<SampleSizes>,
}

/// The sizes that one set of formulas gives. It serialises as its [`entries`](Self::entries).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SampleSizes {
    /// The sizes and the constants behind them.
    pub bounds: pac::Bounds,
    /// `proven` or `claimed`, for formulas that a learner can run with.
    pub guarantee: Option<&'static str>,
    /// If a number of samples was given: the least epsilon that they guarantee, if any.
    pub epsilon_for_samples: Option<Option<f64>>,
}

/// Computes how many sequences a PAC algorithm needs, and what error a given number can buy.
///
/// # Errors
///
/// If a parameter is missing or out of range, or a size passes 1e308.
pub fn bounds(target: Option<&Model>, options: &BoundsOptions, job: &Job) -> Result<Bounds> {
    let algorithm = options.algorithm.pac().ok_or_else(|| {
        let [first, second] =
            ["clark-thollard", "palmer-goldberg"].map(|name| option_set("algorithm", name));
        Error::usage(format!("only {first} and {second} have bounds"))
    })?;
    let problem = match (target, options.symbols) {
        (Some(target), symbols) => {
            options.problem.problem_for(algorithm, &target.automaton, symbols, job)?.0
        }
        (None, Some(symbols)) => options.problem.problem(algorithm, symbols)?,
        (None, None) => {
            return Err(Error::usage(format!(
                "give {} or {}",
                option("symbols"),
                option("target")
            )));
        }
    };
    let sizes = |constants: Constants| -> Result<_> {
        let epsilon = |samples: Count| problem.epsilon_for(constants, samples.as_f64());
        Ok(SampleSizes {
            bounds: problem.bounds(constants)?,
            guarantee: Some(algorithm.guarantee(constants).name()),
            epsilon_for_samples: options.samples.map(epsilon),
        })
    };
    let Parameters { states, symbols, mu, epsilon, delta, length } = problem.parameters();
    Ok(Bounds {
        algorithm: algorithm.name(),
        states,
        symbols,
        mu,
        length,
        epsilon,
        delta,
        samples: options.samples,
        published: sizes(Constants::Published)?,
        revised: sizes(Constants::Revised)?,
        journal: (problem.journal_bounds()).map(|bounds| SampleSizes {
            bounds,
            guarantee: None,
            epsilon_for_samples: None,
        }),
    })
}

impl SampleSizes {
    /// Each figure by name, in the order of the derivation. Sizes are decimal strings.
    pub fn entries(&self) -> Vec<(&'static str, Value)> {
        let bounds = &self.bounds;
        let mut sizes = bounds.partial_sizes.clone();
        sizes.extend([("m0", bounds.m0), ("round_size", bounds.round_size)]);
        sizes.extend(bounds.estimate_size.map(|size| ("estimate_size", size)));
        sizes.push(("total_size", bounds.total_size));
        (bounds.constants.iter().map(|&(name, value)| (name, value.into())))
            .chain(sizes.iter().map(|&(name, size)| (name, format!("{size:.0}").into())))
            .chain(self.guarantee.map(|name| ("guarantee", name.into())))
            .chain(self.epsilon_for_samples.map(|least| ("epsilon_for_samples", least.into())))
            .collect()
    }
}

impl Serialize for SampleSizes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.entries())
    }
}
