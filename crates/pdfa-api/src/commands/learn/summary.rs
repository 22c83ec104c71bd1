//! What `learn` returns.

use std::ops::Range;

use pdfa_core::counts::Count;
use pdfa_core::{Pdfa, Sample, Scorer};
use serde::Serialize;

use crate::Model;
use crate::commands::certify::{Certificate, Example};
use crate::json::{decimal, optional_decimal};
use crate::text::names;

/// How many of the commonest sequences are listed.
const COMMONEST: usize = 5;

/// A new model, and how it came out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Learned {
    /// The model.
    pub model: Model,
    /// Its size, fit and guarantee.
    pub summary: LearnSummary,
}

/// A new model's size, fit and guarantee.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LearnSummary {
    /// The number of states.
    pub states: usize,
    /// The size of the alphabet.
    pub symbols: usize,
    /// The number of edges that are stored.
    pub edges: usize,
    /// The fit to the sequences learned from, if they were all held in memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub training_bits_per_symbol: Option<f64>,
    /// How many cases seem not to have ended, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub open_cases: Option<u64>,
    /// The commonest sequences, if any repeats.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub commonest: Vec<Example>,
    /// The figures on the sequences kept aside, if any were.
    #[serde(flatten)]
    pub held_out: Option<HeldOut>,
    /// The account of a PAC algorithm.
    #[serde(flatten)]
    pub pac: Option<PacSummary>,
    /// The account of the certified learner.
    #[serde(flatten)]
    pub certified: Option<CertifiedSummary>,
}

/// How a model does on the sequences that were kept aside.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HeldOut {
    /// Their number.
    #[serde(rename = "held_out_sequences")]
    pub sequences: u64,
    /// The mean surprise of a step.
    #[serde(rename = "held_out_bits_per_symbol")]
    pub bits_per_symbol: f64,
    /// The share of steps that were the first guess.
    #[serde(rename = "held_out_accuracy")]
    pub accuracy: f64,
    /// The model's distance from their source.
    pub certificate: Certificate,
}

/// What a PAC algorithm used, and what it guarantees. Counts serialise as decimal strings.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PacSummary {
    /// `proven`, `claimed` or `none`.
    pub guarantee: &'static str,
    /// `published`, `revised` or `manual`.
    pub constants: &'static str,
    /// The most states that the target was assumed to have.
    pub state_bound: usize,
    /// Its assumed distinguishability.
    pub mu: f64,
    /// The assumed bound on its expected suffix lengths.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<f64>,
    /// The error allowed.
    pub epsilon: f64,
    /// The chance allowed of a larger error.
    pub delta: f64,
    /// The suffixes that a candidate needed before it was tested.
    #[serde(serialize_with = "decimal")]
    pub m0: Count,
    /// The sequences drawn in each round.
    #[serde(serialize_with = "decimal")]
    pub round_size: Count,
    /// The sequences of the probability phase.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "optional_decimal")]
    pub estimate_size: Option<Count>,
    /// The number of rounds.
    pub rounds: u64,
    /// All sequences drawn.
    #[serde(serialize_with = "decimal")]
    pub sequences_used: Count,
}

/// What the certified learner proved, and from how much. Counts serialise as decimal strings.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CertifiedSummary {
    /// `proven`; `conditional` if the states or mu were read off the model; or `none`.
    pub guarantee: &'static str,
    /// `l1`, or `kl` in nats.
    pub measure: &'static str,
    /// The limit on the error that was proven.
    pub epsilon: f64,
    /// Whether it stands, and is as small as was asked for.
    pub reached: bool,
    /// The chance allowed of a larger error.
    pub delta: f64,
    /// The most states that the source was assumed to have.
    pub state_bound: usize,
    /// Its assumed distinguishability.
    pub mu: f64,
    /// The assumed bound on its expected suffix lengths.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<f64>,
    /// The models that were put to the test.
    pub attempts: u32,
    /// The paper's learner that made the model, if it came to that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handed_over: Option<&'static str>,
    /// All sequences drawn, for learning and for proof.
    #[serde(serialize_with = "decimal")]
    pub sequences_used: Count,
    /// If the data ended first, a rough estimate of how many would do.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "optional_decimal")]
    pub sequences_needed: Option<Count>,
}

impl LearnSummary {
    pub(super) fn of(pdfa: &Pdfa) -> Self {
        let (states, symbols, edges) =
            (pdfa.state_count(), pdfa.alphabet().len(), pdfa.edge_count());
        Self { states, symbols, edges, ..Self::default() }
    }

    /// Adds how well the model fits the sample that it was learned from.
    pub(super) fn add_fit(&mut self, pdfa: &Pdfa, sample: &Sample) {
        let scorer = Scorer::new(pdfa);
        let sequences = sample.sequence_count() as f64;
        let log_prob_of = |indices: Range<usize>| -> f64 {
            let sequences = indices.map(|index| sample.get(index));
            sequences.map(|(symbols, count)| count as f64 * scorer.log_prob(symbols)).sum()
        };
        let (half, all) = (sample.distinct_count() / 2, sample.distinct_count());
        let halves = rayon::join(|| log_prob_of(0..half), || log_prob_of(half..all));
        let (log_prob, steps) = (halves.0 + halves.1, sample.symbol_count() as f64 + sequences);
        self.training_bits_per_symbol = Some(-log_prob / std::f64::consts::LN_2 / steps);

        let mut repeated: Vec<_> = sample.iter().filter(|&(_, count)| count > 1).collect();
        repeated.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let example = |(symbols, count)| Example {
            symbols: names(pdfa.alphabet(), symbols),
            in_data: count as f64 / sequences,
            in_model: scorer.log_prob(symbols).exp(),
        };
        self.commonest = repeated.into_iter().take(COMMONEST).map(example).collect();
    }
}
