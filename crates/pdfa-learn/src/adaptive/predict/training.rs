//! Fits the gate to held-out steps.

use multiversion::multiversion;
use pdfa_core::CancelToken;
use rayon::prelude::*;

use super::bfgs::{Slope, climb};
use super::gate::{Gate, Lanes, Mixture, PARAMETERS, Table};
use super::trial::Trial;

/// The precision of the prior that holds each coefficient near its starting value.
const RIDGE: f64 = 3.0;

/// The fit ends when it gains less than this share of the log likelihood, or than one nat.
const TOLERANCE: f64 = 5e-4;
const MAX_EVALUATIONS: usize = 50;

/// Curvature costs more than all the rest, and about this many steps show it.
const CURVATURE_STEPS: usize = 12_000;

/// The gate that best predicts the held-out steps, and each trial's log likelihood under it.
/// Both mean nothing if it is cancelled.
pub(super) fn fit(trials: &[&Trial], cancel: &CancelToken) -> (Gate, Vec<f64>) {
    let likelihood = |gate: &Gate, with_curvature: bool| {
        let (nothing, table) = (Trial::default(), gate.table());
        let sampled = usize::from(with_curvature) * CURVATURE_STEPS / trials.len();
        let part =
            |&trial| slope(if cancel.is_cancelled() { &nothing } else { trial }, &table, sampled);
        let parts: Vec<_> = trials.par_iter().map(part).collect();
        parts.into_iter().reduce(add).expect("there is a trial")
    };
    let prior = Gate::kneser_ney();
    let posterior = |point: &[f64; PARAMETERS], with_curvature| {
        let mut slope = likelihood(&Gate(*point), with_curvature);
        for ((value, start), gradient) in point.iter().zip(prior.0).zip(&mut slope.gradient) {
            slope.value -= RIDGE * (value - start).powi(2) / 2.0;
            *gradient -= RIDGE * (value - start);
        }
        // The estimate is rough, and too little curvature does more harm than too much.
        let diagonal = slope.curvature.iter().enumerate().map(|(index, row)| row[index]);
        let damping = RIDGE + 1e-3 * diagonal.sum::<f64>() / PARAMETERS as f64;
        slope.curvature.iter_mut().enumerate().for_each(|(index, row)| row[index] += damping);
        slope
    };
    let tolerance = |value: f64| (-TOLERANCE * value).max(1.0);
    let gate = Gate(climb(prior.0, MAX_EVALUATIONS, tolerance, posterior));
    let table = gate.table();
    (gate, trials.par_iter().map(|trial| slope(trial, &table, 0).value).collect())
}

/// One trial's log likelihood, with the curvature of about `sampled` steps unless that is zero.
#[multiversion(targets("x86_64+avx2"))]
fn slope(trial: &Trial, table: &Table, sampled: usize) -> Slope<PARAMETERS> {
    let first = trial.base.len();
    let mut mixtures = Vec::with_capacity(trial.contexts.len());
    let mut probabilities = Vec::with_capacity(first + trial.entries.len());
    probabilities.extend(&trial.base);
    let mut entries = trial.entries.iter();
    for (context, size) in &trial.contexts {
        let mixture = table.mix(context);
        for entry in entries.by_ref().take(*size as usize) {
            let inherited = probabilities[entry.parent as usize];
            probabilities.push(mixture.probability(entry.sources.into(), inherited));
        }
        mixtures.push(mixture);
    }

    // By entry: the derivative of the log likelihood by its probability.
    let mut influences = vec![0.0; probabilities.len()];
    let (mut value, mut gradient) = (0.0, Table::default());
    let mut entries = trial.entries.iter().enumerate().rev();
    for ((context, size), mixture) in trial.contexts.iter().zip(&mixtures).rev() {
        let mut pulls = Lanes::default();
        for (index, entry) in entries.by_ref().take(*size as usize) {
            let (probability, mut influence) =
                (probabilities[first + index], influences[first + index]);
            if entry.count > 0.0 {
                value += f64::from(entry.count) * probability.ln();
                influence += f64::from(entry.count) / probability;
            }
            influences[entry.parent as usize] += influence * mixture.backoff;
            pulls += mixture.pulls(context, entry.sources.into(), probability, influence);
        }
        gradient.add(context, pulls);
    }
    let curvature = match sampled {
        0 => Vec::new(),
        _ => curvature(trial, &mixtures, &probabilities, sampled),
    };
    Slope { value, gradient: gradient.gathered(), curvature }
}

/// The sum of the outer products of the steps' gradients, estimated from about `sampled` of them.
#[inline(always)]
fn curvature(
    trial: &Trial,
    mixtures: &[Mixture],
    probabilities: &[f64],
    sampled: usize,
) -> Vec<[f64; PARAMETERS]> {
    const PART: usize = 32;
    let first = trial.base.len();
    let mut owners = Vec::with_capacity(trial.entries.len());
    for (index, (_, size)) in trial.contexts.iter().enumerate() {
        owners.resize(owners.len() + *size as usize, index);
    }
    let steps = trial.entries.iter().enumerate().filter(|(_, entry)| entry.count > 0.0);
    let stride = steps.clone().count().div_ceil(sampled);
    let mut gradients = Vec::new();
    for (rank, (index, step)) in steps.enumerate() {
        let is_heavy = step.count >= stride as f32;
        if !is_heavy && rank % stride != 0 {
            continue;
        }
        let weight = f64::from(step.count) * if is_heavy { 1.0 } else { stride as f64 };
        let mut influence = weight.sqrt() / probabilities[first + index];
        let (mut gradient, mut level) = (Table::default(), Some(index));
        while let Some(index) = level {
            let (entry, mixture) = (&trial.entries[index], &mixtures[owners[index]]);
            let context = &trial.contexts[owners[index]].0;
            let probability = probabilities[first + index];
            gradient
                .add(context, mixture.pulls(context, entry.sources.into(), probability, influence));
            influence *= mixture.backoff;
            level = (entry.parent as usize).checked_sub(first);
        }
        let mut parts = [[0.0; PART]; PARAMETERS.div_ceil(PART)];
        parts
            .as_flattened_mut()
            .iter_mut()
            .zip(gradient.gathered())
            .for_each(|(part, slope)| *part = slope as f32);
        gradients.push(parts);
    }
    let mut curvature = vec![[0.0; PARAMETERS]; PARAMETERS];
    // A few gradients at a time stay in the fastest cache, and a part of a row in registers.
    for gradients in gradients.chunks(32) {
        for (index, row) in curvature.iter_mut().enumerate() {
            for (part, cells) in row[..=index].chunks_mut(PART).enumerate() {
                let mut sums = [0.0; PART];
                for gradient in gradients {
                    let (factor, slopes) = (gradient.as_flattened()[index], &gradient[part]);
                    sums.iter_mut().zip(slopes).for_each(|(sum, slope)| *sum += factor * slope);
                }
                cells.iter_mut().zip(sums).for_each(|(cell, sum)| *cell += f64::from(sum));
            }
        }
    }
    curvature
}

fn add(mut total: Slope<PARAMETERS>, part: Slope<PARAMETERS>) -> Slope<PARAMETERS> {
    total.value += part.value;
    let sums = total.gradient.iter_mut().chain(total.curvature.as_flattened_mut());
    sums.zip(part.gradient.iter().chain(part.curvature.as_flattened()))
        .for_each(|(sum, term)| *sum += term);
    total
}

#[cfg(test)]
mod tests {
    use pdfa_core::{RandomTarget, Sampler, seeded_rng};
    use pdfa_graph::search::Search;

    use super::*;
    use crate::adaptive::compact::Compact;
    use crate::adaptive::predict::columns::Columns;
    use crate::adaptive::predict::committee::Committee;
    use crate::adaptive::predict::contexts::{Contexts, Material};

    /// The trial of an anchored tree, which `is_pruned` to the contexts of the test or else whole.
    fn trial(symbols: usize, is_pruned: bool) -> Trial {
        let (mut rng, cancel) = (seeded_rng(1), &CancelToken::new());
        let source = RandomTarget { out_degree: symbols / 2, ..RandomTarget::new(6, symbols) };
        let source = source.generate(&mut rng);
        let sampler = Sampler::new(&source);
        let [sample, test] = &[400, 60].map(|size| sampler.sample(size, &mut rng).unwrap());
        let members = [Compact::learn(sample, Search::default(), 0, cancel).unwrap()];
        let committee =
            &Committee::new(sample, Columns::new(sample), &members, &[], cancel).unwrap();
        let material = Material { sample, test: is_pruned.then_some(test), committee, cancel };
        let tree = |anchor| Contexts::new(material, anchor, true).unwrap();
        Trial::new(&tree(Some(&members[0])).pooling(&tree(None)), test)
    }

    #[test]
    fn a_pruned_tree_predicts_its_test_as_the_whole_one_does() {
        for symbols in [6, 300] {
            let table = Gate::kneser_ney().table();
            let [pruned, whole] =
                [true, false].map(|is| slope(&trial(symbols, is), &table, 0).value);
            assert!((pruned / whole - 1.0).abs() < 1e-4, "{pruned} and {whole}");
        }
    }

    #[test]
    fn the_gradient_agrees_with_differences_of_the_value() {
        let (trial, gate) = (trial(6, true), Gate::kneser_ney());
        for (index, found) in slope(&trial, &gate.table(), 0).gradient.into_iter().enumerate() {
            let [above, below] = [0.01, -0.01].map(|offset| {
                let mut moved = gate;
                moved.0[index] += offset;
                slope(&trial, &moved.table(), 0).value
            });
            assert!(((above - below) / 0.02 - found).abs() < 0.02 + 0.01 * found.abs(), "{index}");
        }
    }
}
