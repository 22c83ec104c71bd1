//! `info`.

use pdfa_core::{Pdfa, Situation, StateId, Timing, Wait};
use pdfa_linalg::Analysis;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::interval::{Interval, effort};
use super::predict::Seconds;
use crate::error::require;
use crate::text::names;
use crate::{Job, Model, Result, Sequence, Text};

/// What [`info`] computes.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct InfoOptions {
    /// How many of the likeliest sequences to list.
    pub top: usize,
    /// Also give each state's weight, remaining length and likeliest prefix.
    pub per_state: bool,
    /// Search this many times as long for mu.
    pub effort: f64,
}

impl Default for InfoOptions {
    fn default() -> Self {
        Self { top: 5, per_state: false, effort: 1.0 }
    }
}

/// A model's main figures.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Info {
    /// The number of states.
    pub states: usize,
    /// The size of the alphabet.
    pub symbols: usize,
    /// The number of edges that are stored.
    pub edges: usize,
    /// The mean length of a sequence.
    pub expected_length: f64,
    /// The standard deviation of that length.
    pub length_deviation: f64,
    /// The largest expected length from any state.
    pub length_bound: f64,
    /// In nats a sequence.
    pub entropy: f64,
    /// The likeliest sequences, best first.
    pub likeliest: Vec<Likely>,
    /// The distinguishability: the least distance between two states.
    pub mu: Interval,
    /// The closest two states found, unless no two differ.
    pub mu_states: Option<[usize; 2]>,
    /// The suffix on which those differ most.
    pub mu_witness: Option<Sequence>,
    /// Each state's figures, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub per_state: Option<Vec<StateInfo>>,
    /// Where time is spent, if the model has times.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<TimeSpent>,
}

/// How long cases take, and on which steps.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TimeSpent {
    /// From a case's first event to its last.
    pub case_seconds: Seconds,
    /// Each step that was seen, by falling share.
    pub steps: Vec<StepTime>,
}

/// How long one symbol takes to follow another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StepTime {
    /// The earlier symbol.
    pub after: Text,
    /// The later one.
    pub symbol: Text,
    /// The time between them.
    pub seconds: Seconds,
    /// Its share of all the time that cases take.
    pub share: f64,
}

/// A sequence and its probability.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Likely {
    /// Its symbols.
    pub symbols: Sequence,
    /// The natural log of its probability.
    pub log_prob: f64,
}

/// One state's figures.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StateInfo {
    /// Its number.
    pub state: usize,
    /// Its expected visits in a sequence.
    pub weight: f64,
    /// The expected number of symbols after it.
    pub expected_length: f64,
    /// The likeliest prefix that leads to it, unless it is unreachable.
    pub prefix: Option<Sequence>,
}

/// Computes a model's size, lengths, entropy, likeliest sequences and distinguishability.
///
/// # Errors
///
/// If a figure is too large for a float, or its linear system cannot be solved.
pub fn info(model: &Model, options: &InfoOptions, job: &Job) -> Result<Info> {
    require(options.top <= 100_000, "top", options.top as f64, "at most 100000")?;
    let (pdfa, effort) = (&model.automaton, effort(options.effort)?);
    job.stage("analysing")?;
    let analysis = Analysis::new(pdfa).cancel(job.token().clone());
    let figures = || -> Result<_> {
        let (length, variance) = (analysis.expected_length()?, analysis.length_variance()?);
        Ok([length, variance.sqrt(), analysis.length_bound()?, analysis.entropy()?])
    };
    // The searches and the linear systems need nothing of each other.
    let (figures, (likeliest, closest)) = rayon::join(figures, || {
        let likeliest = analysis.likeliest_suffixes(pdfa.start(), options.top);
        (likeliest, analysis.distinguishability(effort))
    });
    job.token().check()?;
    let [expected_length, length_deviation, length_bound, entropy] = figures?;
    let likeliest = likeliest.into_iter().map(|likely| Likely {
        symbols: names(pdfa.alphabet(), &likely.symbols),
        log_prob: likely.log_prob,
    });
    Ok(Info {
        states: pdfa.state_count(),
        symbols: pdfa.alphabet().len(),
        edges: pdfa.edge_count(),
        expected_length,
        length_deviation,
        length_bound,
        entropy,
        likeliest: likeliest.collect(),
        mu: closest.mu.into(),
        mu_states: closest.states.map(|states| states.map(StateId::index)),
        mu_witness: closest.states.map(|_| names(pdfa.alphabet(), &closest.witness)),
        per_state: options.per_state.then(|| per_state(&analysis, job)).transpose()?,
        time: model.timing.as_ref().map(|timing| time_spent(timing, pdfa)),
    })
}

fn time_spent(timing: &Timing, pdfa: &Pdfa) -> TimeSpent {
    let total: f64 = timing.waits().iter().map(|wait| wait.per_case).sum();
    let step = |wait: &Wait| StepTime {
        after: pdfa.alphabet().name(wait.after).into(),
        symbol: pdfa.alphabet().name(wait.symbol).into(),
        seconds: wait.spread.into(),
        share: if total > 0.0 { wait.per_case / total } else { 0.0 },
    };
    let mut steps: Vec<StepTime> = timing.waits().iter().map(step).collect();
    steps.sort_by(|a, b| b.share.total_cmp(&a.share));
    TimeSpent {
        case_seconds: timing.remaining(pdfa, &Situation::new(&[], &[], pdfa.start())).into(),
        steps,
    }
}

fn per_state(analysis: &Analysis, job: &Job) -> Result<Vec<StateInfo>> {
    let pdfa = analysis.automaton();
    let (weights, lengths) = (analysis.weights()?, analysis.expected_lengths()?);
    let describe = |state: StateId| {
        job.token().check()?;
        let prefix = analysis.likeliest_prefix(state);
        Ok(StateInfo {
            state: state.index(),
            weight: weights[state.index()],
            expected_length: lengths[state.index()],
            prefix: prefix.map(|prefix| names(pdfa.alphabet(), &prefix.symbols)),
        })
    };
    pdfa.states().map(describe).collect()
}
