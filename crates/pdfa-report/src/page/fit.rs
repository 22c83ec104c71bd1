//! What the page holds of the data beside a model.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pdfa_core::{Alphabet, Evaluation, Pdfa, Surprise};
use pdfa_linalg::Analysis;
use serde_json::{Value, json};

use super::passage::{LONGEST_SEQUENCE, names, passage, steps_around};
use super::titles::titles;
use crate::outline::Step;

/// The symbols kept after a surprising step.
const AFTERMATH: usize = 100;

/// How a model fares on some data.
#[derive(Clone, Debug)]
pub struct Fit {
    /// Where the data came from. The page does not show absolute paths whole.
    pub files: Vec<PathBuf>,
    /// Whether the model was learned from this data.
    pub is_training: bool,
    /// How many cases are left out because an end of the log may have cut them off.
    pub cut_off: u64,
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
    /// What to draw for each surprise.
    pub(super) fn listed_steps(&self, analysis: &Analysis) -> Vec<Vec<Step>> {
        let steps = |found: &Surprise<String>| {
            steps_around(analysis, &names(&found.symbols, &self.alphabet), found.position)
        };
        self.surprises.iter().map(steps).collect()
    }

    pub(super) fn to_json(&self, pdfa: &Pdfa) -> Value {
        let surprise = |found: &Surprise<String>| {
            let end = found.symbols.len().min(LONGEST_SEQUENCE.max(found.position + AFTERMATH));
            json!({
                "id": found.name,
                "sequence": passage(&found.symbols[..end], &self.alphabet, &[pdfa]),
                "length": found.symbols.len(),
                "position": found.position,
                "probability": found.step.log_prob.exp(),
                "state": found.step.state.index(),
                "count": found.count,
            })
        };
        json!({
            "files": titles(&self.files),
            "isTraining": self.is_training,
            "sequences": self.evaluation.sequences,
            "cutOff": self.cut_off,
            "impossible": self.evaluation.impossible,
            "bits": self.evaluation.bits_per_symbol(),
            "bigramBits": self.bigram.bits_per_symbol(),
            "accuracy": self.evaluation.accuracy(),
            "surprises": Value::from_iter(self.surprises.iter().map(surprise)),
        })
    }
}
