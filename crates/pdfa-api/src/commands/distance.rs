//! `distance`.

use pdfa_core::message::option;
use pdfa_core::seeded_rng;
use pdfa_linalg::Comparison;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::interval::{Interval, effort};
use crate::text::names;
use crate::values::{NumberOrText, bytes};
use crate::{Error, Job, Model, Result, Sequence};

/// A relative width of the L1 interval below which a sampled estimate adds nothing.
const NARROW: f64 = 1e-4;

/// How hard [`distance`] works.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DistanceOptions {
    /// Work this many times as long on the intervals and the sampled estimate.
    pub effort: f64,
    /// The seed of the sampled estimate.
    pub seed: u64,
    /// Give up if the pairs of states need more bytes than this.
    #[serde(deserialize_with = "bytes")]
    #[schemars(with = "NumberOrText")]
    pub memory: usize,
    /// Sample an estimate of L1 even if its interval is already narrow.
    pub always_estimate: bool,
}

impl Default for DistanceOptions {
    fn default() -> Self {
        Self { effort: 1.0, seed: 0, memory: 2 << 30, always_estimate: true }
    }
}

/// The distances between two models, A and B.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Distances {
    /// The KL divergence in nats a sequence, with A generating.
    pub kl: f64,
    /// A sequence that A allows and B rules out, which makes that infinite.
    pub kl_witness: Option<Sequence>,
    /// The Hellinger distance, from 0 to 1.
    pub hellinger: f64,
    /// The Euclidean distance.
    pub l2: f64,
    /// The largest difference on one sequence.
    pub linf: Interval,
    /// The sequence behind its lower limit.
    pub linf_witness: Option<Sequence>,
    /// The L1 distance, from 0 to 2.
    pub l1: Interval,
    /// The same from drawn sequences, if the effort allowed any.
    pub l1_estimate: Option<Estimate>,
    /// The pairs of states that some prefix leads to.
    pub pairs: usize,
}

/// A mean over drawn sequences.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean.
    pub value: f64,
    /// Its standard error.
    pub standard_error: f64,
    /// The number of sequences.
    pub draws: usize,
}

/// Computes the distances between two models. Symbols are matched by name.
///
/// # Errors
///
/// If the pairs of states pass the memory allowed, or a linear system cannot be solved.
pub fn distance(a: &Model, b: &Model, options: &DistanceOptions, job: &Job) -> Result<Distances> {
    let effort = effort(options.effort)?;
    check_alphabets(a, b, job);
    let comparison = pair_up(a, b, options.memory, job)?;
    // Each half solves two systems over the pairs, and so takes about as long as the other.
    let ((kl, l2), l1) =
        rayon::join(|| (comparison.kl(), comparison.l2()), || comparison.l1(effort));
    let (kl, l2, l1) = (kl?, l2?, l1?);
    let (hellinger, linf) = (comparison.hellinger()?, comparison.linf(effort)?);
    let estimate = match options.always_estimate || l1.width() > NARROW * l1.upper {
        true => comparison.l1_estimate(effort, &mut seeded_rng(options.seed))?,
        false => None,
    };
    let alphabet = comparison.alphabet();
    Ok(Distances {
        kl,
        kl_witness: comparison.impossible_sequence().map(|symbols| names(alphabet, &symbols)),
        hellinger,
        l2,
        linf: linf.gap.into(),
        linf_witness: (linf.gap.lower > 0.0).then(|| names(alphabet, &linf.witness)),
        l1: l1.into(),
        l1_estimate: estimate.map(|found| Estimate {
            value: found.value,
            standard_error: found.standard_error,
            draws: found.draws,
        }),
        pairs: comparison.pair_count(),
    })
}

pub(super) fn check_alphabets(a: &Model, b: &Model, job: &Job) {
    let (a, b) = (a.automaton.alphabet(), b.automaton.alphabet());
    if !a.is_empty() && a.names().all(|name| b.id(name).is_none()) {
        job.warn("the models have no symbol in common; were their data split in the same way?");
    }
}

pub(super) fn pair_up<'a>(
    a: &'a Model,
    b: &'a Model,
    memory: usize,
    job: &Job,
) -> Result<Comparison<'a>> {
    job.stage("comparing")?;
    Comparison::cancellable(&a.automaton, &b.automaton, memory, job.token()).map_err(|error| {
        let (memory, max_states) = (option("memory"), option("max_states"));
        Error::from(error)
            .remedy(format!("raise {memory}, or learn smaller models with {max_states}"))
    })
}
