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

mod freshness;
mod rate;
mod same_state;
mod structure;
mod trusted;
mod witness;

use pdfa_core::{Alphabet, Pdfa, Sample, Scorer, seeded_rng};
use pdfa_linalg::Interval;

use crate::pac::OutOfRange;
use crate::pac::range::{check_delta, check_states_and_mu};
pub use freshness::check_fresh;
pub use structure::Structure;
pub use witness::{Example, Witness, WitnessKind};

/// Turns independent sequences into limits on a model's L1 distance from their source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Certifier {
    delta: f64,
    assumptions: Option<Assumptions>,
    seed: u64,
}

/// That the source is a PDFA of a known size and distinguishability.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Assumptions {
    /// The source has at most this many states.
    pub states: usize,
    /// The futures of any two of them differ by at least this on some sequence.
    pub mu: f64,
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
    /// The set of sequences behind a lower limit above zero.
    pub witness: Option<Witness>,
    /// The model's symbols with their ids, then those that only the data has.
    pub alphabet: Alphabet,
}

/// Why there is no certificate.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum CertifyError {
    #[error(transparent)]
    OutOfRange(#[from] OutOfRange),
    #[error("there are no sequences to certify the model on")]
    NoSequences,
    #[error("these are the {sequences} sequences that the model was learned on")]
    TrainingData { sequences: u64 },
    #[error(
        "this data overlaps what the model was learned on: it repeats {found} of {marked} sequences that occurred there only once, far more than fresh data would"
    )]
    OverlapsTraining { found: u64, marked: usize },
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
        Ok(Self { delta, assumptions: None, seed: 0 })
    }

    /// Also assumes a `mu`-distinguishable PDFA of at most `states` states, which can give a useful
    /// upper limit even if no sequence repeats.
    ///
    /// # Errors
    ///
    /// If `states` is 0, or `mu` is not above 0 and at most 1.
    pub fn assuming(self, states: usize, mu: f64) -> Result<Self, CertifyError> {
        check_states_and_mu(states, mu)?;
        Ok(Self { assumptions: Some(Assumptions { states, mu }), ..self })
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
        let structure = (self.assumptions)
            .map(|assumptions| structure::check(model, &data, assumptions, each_upper, &mut rng))
            .transpose()?
            .map(|found| Structure { upper: found.upper.filter(|&upper| upper >= lower), ..found });
        let upper =
            structure.and_then(|found| found.upper).unwrap_or(2.0).min(assumption_free_upper);
        Ok(Certificate {
            l1: Interval { lower: lower.min(upper), upper },
            delta: self.delta,
            sequences: data.sequence_count(),
            singleton_share: singleton_share(&data),
            assumption_free_upper,
            structure,
            witness,
            alphabet: data.alphabet().clone(),
        })
    }
}

impl Certificate {
    /// Whether the limits rule out at least half of the range from 0 to 2.
    pub fn is_useful(&self) -> bool {
        self.l1.width() <= 1.0
    }

    /// The assumptions on which the upper limit rests, if it needs any beyond independence.
    pub fn assumptions_used(&self) -> Option<Assumptions> {
        let structure = self.structure.filter(|_| self.l1.upper < self.assumption_free_upper)?;
        Some(structure.assumptions)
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
