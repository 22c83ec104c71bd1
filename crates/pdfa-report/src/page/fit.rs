//! What the page holds of the data beside a model.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pdfa_core::{Alphabet, Evaluation, Surprise};
use serde_json::{Value, json};

use super::{LONGEST_SEQUENCE, file_name, tail};

/// The symbols kept after a surprising step.
const AFTERMATH: usize = 100;

/// How a model fares on some data.
#[derive(Clone, Debug)]
pub struct Fit {
    /// Where the data came from. The page shows only the files' names.
    pub files: Vec<PathBuf>,
    /// Whether the model was learned from this data.
    pub is_training: bool,
    /// The model's figures on the data.
    pub evaluation: Evaluation,
    /// Those of a bigram model fitted to the same sequences.
    pub bigram: Evaluation,
    /// The number of sequences of each length, as a [`pdfa_core::Survey`] counts them.
    pub lengths: BTreeMap<usize, u64>,
    /// The survey's least probable steps, each with the id of its sequence.
    pub surprises: Vec<Surprise<String>>,
    /// The model's symbols, then those that only the data has.
    pub alphabet: Alphabet,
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
