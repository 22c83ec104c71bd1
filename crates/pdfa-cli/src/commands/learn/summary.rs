//! What `learn` prints about its model.

use std::io::{self, Write};

use pdfa_core::{Evaluation, Pdfa, Sample, Scorer};
use serde_json::{Map, Value};

use crate::output::{json_number, print_json, print_table, readable};

/// The commonest sequences shown, and the most characters of each.
const SHOWN: usize = 5;
const WIDTH: usize = 80;

#[derive(Default)]
pub(super) struct Summary {
    rows: Vec<[String; 2]>,
    object: Map<String, Value>,
    commonest: Vec<[String; 3]>,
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
        let log_prob: f64 =
            sample.iter().map(|(symbols, count)| count as f64 * scorer.log_prob(symbols)).sum();
        let bits = -log_prob / std::f64::consts::LN_2 / (sample.symbol_count() as f64 + sequences);
        self.add("training_bits_per_symbol", json_number(bits), readable(bits));

        let mut repeated: Vec<_> = sample.iter().filter(|&(_, count)| count > 1).collect();
        repeated.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        for (symbols, count) in repeated.into_iter().take(SHOWN) {
            let percent = |share: f64| format!("{:6.2}%", 100.0 * share);
            let names = symbols.iter().map(|&symbol| pdfa.alphabet().name(symbol));
            self.commonest.push([
                percent(count as f64 / sequences),
                percent(scorer.log_prob(symbols).exp()),
                abridge(names),
            ]);
        }
    }

    pub(super) fn add_held_out(&mut self, pdfa: &Pdfa, held_out: &Sample) {
        let bits = Evaluation::of(pdfa, held_out).bits_per_symbol();
        self.add("held_out_bits_per_symbol", json_number(bits), readable(bits));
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
        Ok(())
    }
}

fn abridge<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let mut characters = names.flat_map(|name| ", ".chars().chain(name.chars())).skip(2);
    let mut text: String = characters
        .by_ref()
        .take(WIDTH)
        .map(|c| if c.is_control() { '\u{fffd}' } else { c })
        .collect();
    text.extend(characters.next().map(|_| '…'));
    if text.is_empty() { "ε".to_owned() } else { text }
}
