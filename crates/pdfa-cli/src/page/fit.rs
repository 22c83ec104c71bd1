//! What the page holds of the data beside a model.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pdfa_core::{Alphabet, Evaluation, Surprise};
use pdfa_linalg::Analysis;
use serde_json::{Value, json};

use super::{LONGEST_SEQUENCE, file_name, tail};

/// The chart of lengths ends where this much of both model and data is in it.
const CHARTED_SHARE: f64 = 0.99;

/// Each length costs a pass over the model. This bounds their number times its edges.
const LENGTH_WORK: usize = 60_000_000;
const LENGTHS: std::ops::RangeInclusive<usize> = 12..=5000;

/// The symbols kept after a surprising step.
const AFTERMATH: usize = 100;

/// How a model fares on some data.
pub(crate) struct Fit {
    pub(crate) files: Vec<PathBuf>,
    pub(crate) is_training: bool,
    pub(crate) evaluation: Evaluation,
    /// Of a bigram model fitted to the same sequences.
    pub(crate) bigram: Evaluation,
    pub(crate) lengths: BTreeMap<usize, u64>,
    pub(crate) surprises: Vec<Surprise<String>>,
    /// The model's symbols, then those that only the data has.
    pub(crate) alphabet: Alphabet,
}

impl Fit {
    pub(super) fn to_json(&self) -> Value {
        let surprise = |found: &Surprise<String>| {
            let end = found.symbols.len().min(LONGEST_SEQUENCE.max(found.position + AFTERMATH));
            let name = |symbol| self.alphabet.name(symbol).into();
            json!({
                "id": found.name,
                "sequence": tail(&found.symbols[..end], LONGEST_SEQUENCE, name),
                "length": found.symbols.len(),
                "position": found.position,
                "probability": found.step.log_prob.exp(),
                "count": found.count,
            })
        };
        json!({
            "name": Vec::from_iter(self.files.iter().map(|path| file_name(path))).join(", "),
            "isTraining": self.is_training,
            "sequences": self.evaluation.sequences,
            "impossible": self.evaluation.impossible,
            "bits": self.evaluation.bits_per_symbol(),
            "bigramBits": self.bigram.bits_per_symbol(),
            "accuracy": self.evaluation.accuracy(),
            "surprises": Value::from_iter(self.surprises.iter().map(surprise)),
        })
    }
}

/// The share of each length from zero up, in the model and in the data.
pub(super) fn lengths(analysis: &Analysis, fit: Option<&Fit>) -> Value {
    let pdfa = analysis.automaton();
    let most = LENGTH_WORK / (pdfa.edge_count() + pdfa.row_count());
    let (mut model, mut data, mut totals) = (Vec::new(), Vec::new(), [0.0; 2]);
    let shares = analysis.length_distribution().take(most.clamp(*LENGTHS.start(), *LENGTHS.end()));
    for (length, share) in shares.enumerate() {
        let observed = fit.map_or(share, |fit| {
            fit.lengths
                .get(&length)
                .map_or(0.0, |&count| count as f64 / fit.evaluation.sequences as f64)
        });
        model.push(share);
        data.push(observed);
        totals = [totals[0] + share, totals[1] + observed];
        if totals.iter().all(|&total| total >= CHARTED_SHARE) {
            break;
        }
    }
    json!({"model": model, "data": fit.map(|_| data)})
}
