//! Recognising the data that a model was learned on.

use pdfa_core::{Fingerprint, Sample};

use super::CertifyError;
use super::rate::Rate;

/// The evidence needed to refuse, in nats: about one fresh sample in a million has as much.
const EVIDENCE: f64 = 12.0;

/// Checks that `data` is not the sample that `training` describes, and shares no large part with it.
///
/// This is a heuristic, and passing does not show that the data is fresh. An overlap shows in rare
/// sequences, so one that is small or made of common sequences goes unnoticed.
///
/// # Errors
///
/// If the data is the same, or repeats more of the training data's one-off sequences than fresh
/// data from any source would.
pub fn check_fresh(training: &Fingerprint, data: &Sample) -> Result<(), CertifyError> {
    let own = Fingerprint::of(data);
    // A source with only one sequence gives the same sample every time.
    if own.matches(training) && data.distinct_count() > 1 {
        return Err(CertifyError::TrainingData { sequences: own.sequences });
    }
    // Among the hashes up to this one, the fingerprint lists every training singleton.
    let window =
        training.singletons.get(Fingerprint::SINGLETONS - 1).map_or(u64::MAX, |&last| last);
    let mut matched = Rate { hits: 0.0, trials: 0.0 };
    let mut pairs = Rate { hits: 0.0, trials: own.sequences as f64 };
    for (hash, count) in Fingerprint::hashes(data) {
        pairs.hits += f64::from(count == 2);
        if count == 1 && hash <= window {
            matched.trials += 1.0;
            matched.hits += f64::from(training.singletons.contains(&hash));
        }
    }
    // No sequence occurs exactly once in `size` draws with a larger chance than this.
    let size = training.sequences as f64;
    let by_size = (1.0 - 1.0 / size).powf(size - 1.0);
    // Where few sequences occur twice within the data, few occur once in each of two samples.
    let expected = 2.0 * size * pairs.upper(EVIDENCE / 2.0) * (window as f64 / u64::MAX as f64);
    let chance = by_size.min(expected / matched.trials);
    if matched.observed() > chance && matched.evidence_against(chance) > EVIDENCE {
        let (found, marked) = (matched.hits as u64, training.singletons.len());
        return Err(CertifyError::OverlapsTraining { found, marked });
    }
    Ok(())
}
