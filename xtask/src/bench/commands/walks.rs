//! Scoring and sampling through the crates, beside the least code that does the same.

use std::hint::black_box;

use anyhow::{Result, ensure};
use pdfa_core::{Pdfa, Sampler, Scorer, SymbolId, seeded_rng};
use rand::RngCore;

use super::{LARGE, random};
use crate::bench::Bench;
use crate::bench::data::Sequences;
use crate::bench::measure::time;
use crate::bench::report::{header, number, row, say};

pub(super) fn run(bench: &Bench) -> Result<()> {
    say("Nanoseconds a step. The bare walk reads a table of states by symbols, and to sample it \
         counts the thresholds below one random number. The limit on the ratio is 2.")?;
    header(&["job", "states", "crate", "bare walk", "ratio"])?;
    for states in [50, 100_000] {
        let model = random(states, 20, 1);
        let sequences = Sequences::draw(&model, bench.scaled(LARGE), 2)?;
        let (count, bare) = (sequences.iter().len(), Bare::new(&model));
        let print = |job: &str, own: f64, bare: f64| {
            let cells = [own * 1e9, bare * 1e9, own / bare].map(number);
            row(&[&[job.to_owned(), states.to_string()][..], &cells].concat())
        };

        let scorer = Scorer::new(&model);
        let (own, own_total) = time_scoring(&sequences, |symbols| scorer.log_prob(symbols))?;
        let (least, total) = time_scoring(&sequences, |symbols| bare.log_prob(symbols))?;
        ensure!((own_total / total - 1.0).abs() < 1e-9, "the two walks score differently");
        print("scoring", own, least)?;

        let (sampler, mut rng) = (Sampler::new(&model), seeded_rng(3));
        let own = time_sampling(count, |symbols| Ok(sampler.draw(&mut rng, symbols)?))?;
        let least = time_sampling(count, |symbols| {
            bare.draw(&mut rng, symbols);
            Ok(())
        })?;
        print("sampling", own, least)?;
    }
    Ok(())
}

/// The seconds a step, and the total of the scores.
fn time_scoring(sequences: &Sequences, score: impl Fn(&[SymbolId]) -> f64) -> Result<(f64, f64)> {
    let (seconds, total) = time(|| Ok(black_box(sequences).iter().map(&score).sum()))?;
    Ok((seconds / sequences.steps() as f64, total))
}

/// The seconds a step.
fn time_sampling(
    count: usize,
    mut draw: impl FnMut(&mut Vec<SymbolId>) -> Result<()>,
) -> Result<f64> {
    let mut symbols = Vec::new();
    let (seconds, steps) = time(|| {
        (0..count).try_fold(0, |steps, _| {
            draw(&mut symbols)?;
            Ok(steps + black_box(&symbols).len() + 1)
        })
    })?;
    Ok(seconds / steps as f64)
}

/// The edges of each state of a default `RandomTarget`.
const DEGREE: usize = 4;

/// An automaton with no back-off that starts in state 0, and no care for bad input.
struct Bare {
    /// The number of symbols, plus one for stop.
    width: usize,
    /// By state and symbol, with stop last: where the next row starts, and the log probability.
    steps: Vec<(u32, f64)>,
    /// By state: the random number from which each edge is taken, and its symbol and target.
    choices: Vec<[(u32, SymbolId, u32); DEGREE]>,
}

impl Bare {
    fn new(model: &Pdfa) -> Self {
        let width = model.alphabet().len() + 1;
        let mut steps = vec![(0, f64::NEG_INFINITY); model.state_count() * width];
        let mut choices = Vec::new();
        for (row, steps) in model.rows().zip(steps.chunks_mut(width)) {
            steps[width - 1].1 = row.stop.ln();
            let mut below = row.stop;
            choices.push(std::array::from_fn(|index| {
                let edge = row.edges[index];
                let (target, threshold) = (edge.target.index(), below * f64::from(u32::MAX));
                steps[edge.symbol.index()] = ((target * width) as u32, edge.probability.ln());
                below += edge.probability;
                (threshold as u32, edge.symbol, target as u32)
            }));
        }
        Self { width, steps, choices }
    }

    fn log_prob(&self, symbols: &[SymbolId]) -> f64 {
        let (row, total) = symbols.iter().fold((0, 0.0), |(row, total), symbol| {
            let (next, log_prob) = self.steps[row + symbol.index()];
            (next as usize, total + log_prob)
        });
        total + self.steps[row + self.width - 1].1
    }

    fn draw(&self, rng: &mut impl RngCore, symbols: &mut Vec<SymbolId>) {
        symbols.clear();
        let mut choices = &self.choices[0];
        loop {
            let random = rng.next_u32();
            let passed = choices.iter().filter(|choice| choice.0 <= random).count();
            let Some(taken) = passed.checked_sub(1) else { return };
            let (_, symbol, target) = choices[taken];
            symbols.push(symbol);
            choices = &self.choices[target as usize];
        }
    }
}
