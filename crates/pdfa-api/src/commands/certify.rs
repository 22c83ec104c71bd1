//! `certify`.

use pdfa_core::Cases;
use pdfa_core::message::{command, option, option_set};
use pdfa_io::Splitting;
use pdfa_learn::certify::{self, Certifier, WitnessKind, check_fresh, check_fresh_cases};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Interval;
use crate::pass::Pass;
use crate::text::names;
use crate::{Data, Error, Job, Model, Result, Sequence};

/// The cases that are looked up by id. A model's own are among them unless the data is far larger.
const CASES_CHECKED: usize = 1024 * Cases::STORED;

/// What [`certify()`] assumes and risks.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CertifyOptions {
    /// The chance that the interval may be wrong.
    pub delta: f64,
    /// Assume that the source is a PDFA with at most so many states.
    pub states: Option<usize>,
    /// Assume that any two of those states differ by at least this on some sequence.
    pub mu: Option<f64>,
    /// Also limit the KL divergence, assuming that the expected suffix from every state is at most
    /// this long.
    pub length: Option<f64>,
    /// The seed that splits the data; trying several voids the guarantee.
    pub seed: u64,
}

impl Default for CertifyOptions {
    fn default() -> Self {
        Self { delta: 0.05, states: None, mu: None, length: None, seed: 0 }
    }
}

/// Limits on the L1 distance between a model and a source, and the evidence for them.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Certificate {
    /// Holds the distance, which runs from 0 to 2.
    pub l1: Interval,
    /// If a length was assumed with the states and mu, and none is refuted: holds the source's KL
    /// divergence from the model, in nats.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kl: Option<Interval>,
    /// The chance that either is wrong.
    pub delta: f64,
    /// What it rests on, in words: independence, and any structure that the upper limit needs.
    pub assumptions: Vec<String>,
    /// Whether the limits rule out at least half of the range.
    pub useful: bool,
    /// The number of sequences.
    pub sequences: u64,
    /// The share of them that occur only once. The larger it is, the less can be shown.
    pub singleton_share: f64,
    /// The upper limit that assumes nothing about the source.
    pub assumption_free_upper: f64,
    /// What was shown from the assumed states and mu, if there were any.
    pub structure: Option<Structure>,
    /// Without those, what the model's own states and mu would show. Nothing else rests on it.
    pub conditional: Option<Structure>,
    /// The set of sequences behind a lower limit above zero.
    pub witness: Option<Witness>,
}

/// What follows from assuming that the source is a PDFA.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Structure {
    /// The most states that it was assumed to have.
    pub states: usize,
    /// Its assumed distinguishability.
    pub mu: f64,
    /// Whether the data contradicts those, so that they were not used.
    pub contradicted: bool,
    /// The upper limit that they give.
    pub upper: Option<f64>,
    /// The upper limit on the KL divergence that they give, with a length.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kl_upper: Option<f64>,
    /// The model's states that the data confirms.
    pub trusted_states: usize,
    /// The edges that it confirms.
    pub trusted_edges: usize,
    /// The share of the model's sequences that leave those.
    pub untrusted_mass: f64,
}

/// A set of sequences, chosen on one half of the data, that the model gives too little.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Witness {
    /// `list` for sequences that the half has too many of, or `rival` for those that a model of
    /// the half finds likelier.
    pub kind: &'static str,
    /// The length of that list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub listed: Option<usize>,
    /// The set's share of the other half.
    pub in_data: f64,
    /// Its probability in the model.
    pub in_model: f64,
    /// Some of its sequences.
    pub examples: Vec<Example>,
}

/// A sequence with its share of some data and its probability in a model.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Example {
    /// Its symbols.
    pub symbols: Sequence,
    /// Its share of the data.
    pub in_data: f64,
    /// Its probability in the model.
    pub in_model: f64,
}

/// Bounds a model's L1 distance from the unknown source of some data.
///
/// The caller vouches that the sequences are independent, and played no part in learning or
/// choosing the model. A small overlap with its training data goes unnoticed.
///
/// # Errors
///
/// If the data cannot be read, is recognised as training data, or is in windows that overlap.
pub fn certify(
    model: &Model,
    data: Data,
    options: &CertifyOptions,
    job: &Job,
) -> Result<Certificate> {
    let plain = Certifier::new(options.delta)?.seed(options.seed).cancel(job.token().clone());
    let plain = match options.length {
        Some(length) => plain.assuming_length(length)?,
        None => plain,
    };
    let certifier = match (options.states, options.mu) {
        (Some(states), Some(mu)) => plain.assuming(states, mu)?,
        (None, None) => plain.conditional(),
        _ => {
            return Err(Error::usage(format!(
                "give both {} and {}",
                option("states"),
                option("mu")
            )));
        }
    };
    let mut pass = Pass::for_model(data, model, job)?.keeping_cases(CASES_CHECKED);
    let (data, summary) = pass.read_sample()?;
    pass.note_reading(&model.automaton);
    check_independent(&summary.splitting)?;
    for training in model.training.iter().rev() {
        let fresh = check_fresh(training, &data);
        fresh.and_then(|()| check_fresh_cases(training, &data, &pass.cases)).map_err(|error| {
            let (learn, holdout) = (command("learn"), option_set("holdout", 0.2));
            Error::from(error).remedy(format!(
                "give fresh sequences, or keep some aside from {learn} with {holdout}"
            ))
        })?;
    }
    job.stage("certifying")?;
    let certificate = certifier.certify(&model.automaton, &data)?;
    let shown = certificate.structure.as_ref().or(certificate.conditional.as_ref());
    if let Some(found) = shown.and_then(|shown| shown.long_suffixes.as_ref()) {
        job.warn(format_args!("there is no limit on the divergence: {found}"));
    } else if shown.is_some_and(|shown| shown.kl == Some(f64::INFINITY)) {
        job.warn("the divergence may be infinite: the model gives some step no probability");
    }
    job.note(if model.training.is_empty() {
        "you vouch that this data is fresh: the model remembers no training data to check it against"
    } else {
        "you vouch that this data is fresh: an overlap with the training data is not noticed if it \
         is small, made of common sequences and has no ids"
    });
    Ok(Certificate::of(&certificate))
}

/// Fails if the way in which data was cut makes its sequences depend on each other.
pub(super) fn check_independent(splitting: &Splitting) -> Result<()> {
    if splitting.window.is_none_or(|window| window.stride >= window.size) {
        return Ok(());
    }
    Err(Error::unsuitable(format_args!(
        "windows that overlap are not independent sequences, so no guarantee holds for them; set \
         {} to at least the size of the window",
        option("stride")
    )))
}

impl Certificate {
    pub(super) fn of(found: &certify::Certificate) -> Self {
        let independence = "the sequences are independent draws from one source, and played no part in making the model";
        let assumed = found.assumptions_used().map(|assumed| {
            let (states, mu) = (assumed.states, assumed.mu);
            format!("that source is a PDFA with at most {states} states and distinguishability at least {mu}")
        });
        let kl = found.structure.as_ref().and_then(|structure| structure.kl);
        let length = found.assumptions_used().and_then(|assumed| kl.and(assumed.length)).map(|length| {
            format!("for the divergence, it has only the model's symbols, and from every state the expected suffix is at most {length} long")
        });
        let example = |example: &certify::Example| Example {
            symbols: names(&found.alphabet, &example.symbols),
            in_data: example.in_data,
            in_model: example.in_model,
        };
        let witness = found.witness.as_ref().map(|witness| {
            let (kind, listed) = match witness.kind {
                WitnessKind::List { sequences } => ("list", Some(sequences)),
                _ => ("rival", None),
            };
            let examples = witness.examples.iter().map(example).collect();
            Witness { kind, listed, in_data: witness.in_data, in_model: witness.in_model, examples }
        });
        Self {
            l1: found.l1.into(),
            // The lower end is Pinsker's inequality.
            kl: kl.map(|upper| {
                let lower = upper.min(found.l1.lower.powi(2) / 2.0);
                pdfa_linalg::Interval { lower, upper }.into()
            }),
            delta: found.delta,
            assumptions: [independence.to_owned()]
                .into_iter()
                .chain(assumed)
                .chain(length)
                .collect(),
            useful: found.is_useful(),
            sequences: found.sequences,
            singleton_share: found.singleton_share,
            assumption_free_upper: found.assumption_free_upper,
            structure: found.structure.as_ref().map(Structure::of),
            conditional: found.conditional.as_ref().map(Structure::of),
            witness,
        }
    }
}

impl Structure {
    fn of(found: &certify::Structure) -> Self {
        Self {
            states: found.assumptions.states,
            mu: found.assumptions.mu,
            contradicted: found.upper.is_none(),
            upper: found.upper,
            kl_upper: found.kl,
            trusted_states: found.trusted_states,
            trusted_edges: found.trusted_edges,
            untrusted_mass: found.untrusted_mass,
        }
    }
}
