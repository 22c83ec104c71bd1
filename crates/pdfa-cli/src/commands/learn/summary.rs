//! What `learn` prints about its model.

use std::io::{self, Write};
use std::ops::Range;

use pdfa_core::{Evaluation, Pdfa, Sample, Scorer};
use pdfa_learn::certify::Certificate;
use serde_json::{Map, Value};

use crate::commands::certify;
use crate::figures::{percent, sequence_text};
use crate::output::{json_number, print_json, print_table, readable};

/// How many of the commonest sequences are shown.
const SHOWN: usize = 5;

#[derive(Default)]
pub(super) struct Summary {
    rows: Vec<[String; 2]>,
    object: Map<String, Value>,
    commonest: Vec<[String; 3]>,
    certificate: Option<Certificate>,
}

impl Summary {
    pub(super) fn of(pdfa: &Pdfa) -> Self {
        let mut summary = Self::default();
        summary.add("states", pdfa.state_count(), pdfa.state_count().to_string());
        summary.add("symbols", pdfa.alphabet().len(), pdfa.alphabet().len().to_string());
        summary.add("edges", pdfa.edge_count(), pdfa.edge_count().to_string());
        summary
    }

    pub(super) fn add(&mut self, key: &str, value: impl Into<Value>, text: String) {
        self.object.insert(key.to_owned(), value.into());
        self.rows.push([key.replace('_', " "), text]);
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
        let log_prob = halves.0 + halves.1;
        let bits = -log_prob / std::f64::consts::LN_2 / (sample.symbol_count() as f64 + sequences);
        self.add("training_bits_per_symbol", json_number(bits), readable(bits));

        let mut repeated: Vec<_> = sample.iter().filter(|&(_, count)| count > 1).collect();
        repeated.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        for (symbols, count) in repeated.into_iter().take(SHOWN) {
            let aligned = |share: f64| format!("{:6.2}%", 100.0 * share);
            self.commonest.push([
                aligned(count as f64 / sequences),
                aligned(scorer.log_prob(symbols).exp()),
                sequence_text(pdfa.alphabet(), symbols),
            ]);
        }
    }

    pub(super) fn add_held_out(&mut self, evaluation: &Evaluation, certificate: Certificate) {
        let bits = evaluation.bits_per_symbol();
        self.add("held_out_sequences", evaluation.sequences, evaluation.sequences.to_string());
        self.add("held_out_bits_per_symbol", json_number(bits), readable(bits));
        self.add(
            "held_out_accuracy",
            json_number(evaluation.accuracy()),
            percent(evaluation.accuracy()),
        );
        self.object.insert("certificate".to_owned(), certify::to_json(&certificate));
        self.certificate = Some(certificate);
    }

    pub(super) fn print(mut self, json: bool) -> io::Result<()> {
        if json {
            return print_json(&self.object.into());
        }
        print_table(&self.rows)?;
        if !self.commonest.is_empty() {
            writeln!(io::stdout())?;
            self.commonest
                .insert(0, ["   data", "  model", "commonest sequences"].map(String::from));
            print_table(&self.commonest)?;
        }
        if let Some(certificate) = &self.certificate {
            writeln!(io::stdout())?;
            certify::print(certificate)?;
        }
        Ok(())
    }
}
