//! How far a model can be from the unknown source of some data.
//!
//! The proofs are in `docs/certificates.md`.
//!
//! ```
//! use pdfa_core::{RandomTarget, Sampler, seeded_rng};
//! use pdfa_learn::certify::Certifier;
//!
//! let mut rng = seeded_rng(1);
//! let model = RandomTarget { stop: 0.5, ..RandomTarget::new(3, 2) }.generate(&mut rng);
//! let fresh = Sampler::new(&model).sample(50_000, &mut rng)?;
//!
//! let certificate = Certifier::new(0.05)?.certify(&model, &fresh)?;
//! assert!(certificate.l1.upper < 0.15);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod fit;
mod freshness;
pub(crate) mod openings;
pub(crate) mod rate;
mod same_state;
mod structure;
mod trusted;
mod witness;

use pdfa_core::{Alphabet, CancelToken, Pdfa, Sample, Scorer, seeded_rng};
use pdfa_linalg::{Analysis, Effort, Interval};
use rand::RngCore;

use crate::pac::range::{check_delta, check_length_bound, check_states_and_mu};
use crate::pac::{OutOfRange, PacError, Route};
pub use freshness::{check_fresh, check_fresh_cases};
pub use structure::Structure;
pub(crate) use structure::history_share;
pub use witness::{Example, Witness, WitnessKind};

/// Turns independent sequences into limits on a model's distance from their source.
#[derive(Clone, Debug)]
pub struct Certifier {
    delta: f64,
    assumptions: Option<Assumptions>,
    length: Option<f64>,
    is_conditional: bool,
    seed: u64,
    cancel: CancelToken,
}

/// That the source is a PDFA of a known size and distinguishability.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Assumptions {
    /// The source has at most this many states.
    pub states: usize,
    /// The futures of any two of them differ by at least this on some sequence.
    pub mu: f64,
    /// From each of them the expected suffix is at most this long, and the source has no symbol
    /// that the model lacks. Only a limit on the divergence needs this.
    pub length: Option<f64>,
}

/// Limits on the L1 distance between a model and a source, and the evidence for them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Certificate {
    /// Holds the distance, which runs from 0 to 2, with probability at least `1 - delta`.
    pub l1: Interval,
    /// The chance that it does not.
    pub delta: f64,
    /// The number of sequences.
    pub sequences: u64,
    /// The share of them that occur only once. The larger it is, the less can be shown.
    pub singleton_share: f64,
    /// The upper limit that assumes nothing about the source.
    pub assumption_free_upper: f64,
    /// What was shown under the [`Assumptions`], if there were any.
    pub structure: Option<Structure>,
    /// Without any, what would be shown if the source had the model's own states and mu, if that
    /// was [asked for](Certifier::conditional). Nothing else here rests on it.
    pub conditional: Option<Structure>,
    /// The set of sequences behind a lower limit above zero.
    pub witness: Option<Witness>,
    /// The model's symbols with their ids, then those that only the data has.
    pub alphabet: Alphabet,
}

/// Why there is no certificate.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum CertifyError {
    #[error(transparent)]
    OutOfRange(#[from] OutOfRange),
    #[error("there are no sequences to certify the model on")]
    NoSequences,
    #[error(
        "this data has the {sequences} sequences that the model was learned on, each just as often, so it cannot be told from them"
    )]
    TrainingData { sequences: u64 },
    #[error(
        "this data overlaps what the model was learned on: it repeats {found} of {marked} sequences that occurred there only once, far more than fresh data would"
    )]
    OverlapsTraining { found: u64, marked: usize },
    #[error(
        "this data overlaps what the model was learned on: {found} of its cases have the id and the sequence of a case there, far more than fresh data would"
    )]
    RepeatsCases { found: usize },
    #[error(
        "this data overlaps what the model was learned on: the counts of its sequences match those there far too well to be fresh"
    )]
    MatchesTooWell,
    #[error(transparent)]
    Rounds(#[from] PacError),
    #[error(transparent)]
    Analysis(#[from] pdfa_linalg::Error),
}

impl Certifier {
    /// A certifier whose limits fail with probability at most `delta`, whatever the source.
    ///
    /// # Errors
    ///
    /// If `delta` is not strictly between 0 and 1.
    pub fn new(delta: f64) -> Result<Self, CertifyError> {
        check_delta(delta)?;
        let cancel = CancelToken::new();
        Ok(Self { delta, assumptions: None, length: None, is_conditional: false, seed: 0, cancel })
    }

    /// Also assumes a `mu`-distinguishable PDFA of at most `states` states, which can give a useful
    /// upper limit even if no sequence repeats.
    ///
    /// # Errors
    ///
    /// If `states` is 0, or `mu` is not above 0 and at most 1.
    pub fn assuming(self, states: usize, mu: f64) -> Result<Self, CertifyError> {
        check_states_and_mu(states, mu)?;
        Ok(Self { assumptions: Some(Assumptions { states, mu, length: None }), ..self })
    }

    /// Also assumes that the expected suffix from every state is at most `length` long, and that
    /// the source has only the model's symbols. With the states and mu, that limits the divergence.
    ///
    /// # Errors
    ///
    /// If `length` is negative or not finite.
    pub fn assuming_length(self, length: f64) -> Result<Self, CertifyError> {
        check_length_bound(length)?;
        Ok(Self { length: Some(length), ..self })
    }

    /// If no states and mu are assumed, also finds what the model's own would prove.
    #[must_use]
    pub fn conditional(self) -> Self {
        Self { is_conditional: true, ..self }
    }

    /// Stops between rounds once `cancel` is cancelled.
    #[must_use]
    pub fn cancel(self, cancel: CancelToken) -> Self {
        Self { cancel, ..self }
    }

    /// Sets the seed that splits the data. The default is 0. Trying several voids the guarantee.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Certifies `model` on independent sequences that played no part in making or choosing it.
    ///
    /// The caller vouches for that: [`check_fresh`] recognises only some of the data that is not
    /// fit. Symbols are matched by name.
    ///
    /// # Errors
    ///
    /// If there are no sequences, or the model's weights cannot be computed.
    pub fn certify(&self, model: &Pdfa, data: &Sample) -> Result<Certificate, CertifyError> {
        if data.is_empty() {
            return Err(CertifyError::NoSequences);
        }
        let (data, scorer) = (data.renumbered(model.alphabet()), Scorer::new(model));
        let mut rng = seeded_rng(self.seed);
        // A risk is carried as minus its logarithm. Each end gets half, shared among its bounds.
        let each_end = 2f64.ln() - self.delta.ln();
        let each_upper = each_end + if self.assumptions.is_some() { 2f64.ln() } else { 0.0 };

        let assumption_free_upper = upper_limit(&scorer, &data, each_upper);
        let witness = witness::find(&scorer, &data, each_end, &mut rng)?;
        let lower = witness.as_ref().map_or(0.0, |witness| witness.lower);
        let seed = rng.next_u64();
        let check = |assumed: Assumptions, nats| -> Result<Structure, PacError> {
            let assumed = Assumptions { length: self.length, ..assumed };
            let found = structure::check(model, &data, assumed, nats, seed, &self.cancel)?;
            let upper = found.upper.filter(|&upper| upper >= lower);
            Ok(Structure { upper, kl: upper.and(found.kl), ..found })
        };
        let structure = self.assumptions.map(|assumed| check(assumed, each_upper)).transpose()?;
        let is_conditional = self.is_conditional && structure.is_none();
        let own = is_conditional.then(|| Assumptions::met_by(model)).flatten();
        let conditional = own.map(|own| check(own, each_end)).transpose()?;
        let assumed_upper = structure.as_ref().and_then(|found| found.upper);
        let upper = assumed_upper.unwrap_or(2.0).min(assumption_free_upper);
        Ok(Certificate {
            l1: Interval { lower: lower.min(upper), upper },
            delta: self.delta,
            sequences: data.sequence_count(),
            singleton_share: singleton_share(&data),
            assumption_free_upper,
            structure,
            conditional,
            witness,
            alphabet: data.alphabet().clone(),
        })
    }

    /// For verification: the upper limits under the assumptions, alone and with all of delta.
    #[doc(hidden)]
    pub fn certify_structure(
        &self,
        model: &Pdfa,
        data: &Sample,
    ) -> Result<Option<Structure>, PacError> {
        let (data, nats) = (data.renumbered(model.alphabet()), -self.delta.ln());
        let assumed =
            self.assumptions.map(|assumed| Assumptions { length: self.length, ..assumed });
        (assumed.map(|own| structure::check(model, &data, own, nats, self.seed, &self.cancel)))
            .transpose()
    }

    /// The least upper limit in the measure of `assumed`, with all of delta, or `None` if the data
    /// contradicts the states or mu.
    pub(crate) fn upper_limit(
        &self,
        model: &Pdfa,
        data: &Sample,
        assumed: Assumptions,
    ) -> Result<Option<f64>, PacError> {
        let (data, nats) = (data.renumbered(model.alphabet()), 2f64.ln() - self.delta.ln());
        let found = structure::check(model, &data, assumed, nats, self.seed, &self.cancel)?;
        Ok(found.upper.map(|upper| match assumed.length {
            Some(_) => found.kl.unwrap_or(f64::INFINITY),
            None => upper.min(upper_limit(&Scorer::new(model), &data, nats)),
        }))
    }
}

impl Certificate {
    /// Whether the limits rule out at least half of the range from 0 to 2.
    pub fn is_useful(&self) -> bool {
        self.l1.width() <= 1.0
    }

    /// The assumptions on which the upper limit rests, if it needs any beyond independence.
    pub fn assumptions_used(&self) -> Option<Assumptions> {
        let structure = self.structure.as_ref()?;
        (self.l1.upper < self.assumption_free_upper || structure.kl.is_some())
            .then_some(structure.assumptions)
    }
}

impl Assumptions {
    /// The model's own states and mu, unless it has more states than can be trusted.
    pub(crate) fn met_by(model: &Pdfa) -> Option<Self> {
        (model.state_count() <= Route::MOST_NODES).then(|| {
            let analysis = Analysis::new(model);
            let mu = analysis.distinguishability(Effort::times(0.1)).mu.lower;
            // Rounded down to three digits. One too small to compute leaves only elimination.
            let unit = 10f64.powf(mu.max(1e-9).log10().floor() - 2.0);
            let mu = format!("{:.2e}", (mu.max(1e-9) / unit).floor() * unit).parse().unwrap_or(mu);
            Self { states: analysis.minimized().state_count(), mu, length: None }
        })
    }
}

/// The distance from the data's own distribution, plus Hoeffding's margin for the one set on which
/// the model most exceeds the source. That set is unknown but fixed, so no union bound is needed.
fn upper_limit(model: &Scorer, data: &Sample, nats: f64) -> f64 {
    let size = total_count(data);
    let shared = |(symbols, count)| model.log_prob(symbols).exp().min(count as f64 / size);
    let overlap: f64 = data.iter().map(shared).sum();
    (2.0 * (1.0 - overlap).max(0.0) + (2.0 * nats / size).sqrt()).min(2.0)
}

/// The number of sequences. Unlike [`Sample::sequence_count`], it cannot saturate.
fn total_count(data: &Sample) -> f64 {
    data.iter().map(|(_, count)| count as f64).sum()
}

fn singleton_share(data: &Sample) -> f64 {
    data.iter().filter(|&(_, count)| count == 1).count() as f64 / total_count(data)
}
