//! Collects the scores of normal sequences.

use std::collections::BTreeMap;

use pdfa_core::{
    Calibration, CalibrationMethod, Pdfa, Sample, SampleBuilder, Sampler, SymbolId, Tally,
    seeded_rng,
};

use crate::DetectError;
use crate::evidence::{Evidence, Examiner, step_weight};
use crate::tallies::Totals;
use pdfa_learn::adaptive::{LearnError, Learner};
use pdfa_learn::waves::in_waves;

const FOLDS: u64 = 10;
/// Folds are held out until this many sequences have scores.
const ENOUGH_SCORES: u64 = 100_000;
/// Scores are rounded up to this fraction of a nat, which keeps a calibration small.
const GRID: f64 = 64.0;
/// How much is drawn from an automaton that has no tallies: sequences, and symbols in all.
const DRAWN: (usize, usize) = (20_000, 4_000_000);

/// Learns an automaton from all of `sample`, and calibrates it by ten-fold cross-validation.
///
/// # Errors
///
/// As for [`Learner::learn`].
pub fn learn(sample: &Sample, learner: &Learner) -> Result<(Pdfa, Calibration), LearnError> {
    let (pdfa, totals) = (learner.learn(sample)?, Totals::of(sample));
    let tallies = totals.tallies(sample);
    let fold_size = sample.sequence_count().div_ceil(FOLDS);
    let folds = ENOUGH_SCORES.div_ceil(fold_size).min(FOLDS);
    let (whole, lone) = (Examiner::new(&pdfa, &tallies), lone_symbols(sample));
    // For each held-out sequence: the evidence of its fold's automaton and of the final one.
    let examine_fold = |&fold: &u64| {
        let (training, held_out) = deal(sample, fold);
        if held_out.is_empty() || training.is_empty() {
            return Ok(held_out
                .iter()
                .map(|(_, count)| ([Evidence::IMPOSSIBLE; 2], count))
                .collect());
        }
        let pdfa = learner.learn(&training)?;
        let tallies = totals.without(&held_out, &training).tallies(&training);
        let mut examiners = [Examiner::new(&pdfa, &tallies), whole.clone()];
        let examine = |(symbols, count): (&[SymbolId], u64)| {
            // Had this sequence been new, its symbol would have been unknown.
            if symbols.iter().any(|symbol| lone[symbol.index()]) {
                return ([Evidence::IMPOSSIBLE; 2], count);
            }
            (examiners.each_mut().map(|examiner| examiner.examine(symbols)), count)
        };
        Ok(held_out.iter().map(examine).collect())
    };
    let found: Vec<Vec<_>> =
        in_waves(&Vec::from_iter(0..folds), examine_fold).into_iter().collect::<Result<_, _>>()?;
    let weight = step_weight(found.iter().flatten().map(|&([unseen, _], count)| (unseen, count)));
    // With the final automaton's own score as a floor, a sequence seen k times ties with k scores,
    // however the folds' automata differ from it.
    let scores = (found.iter().flatten())
        .map(|&([unseen, seen], count)| (unseen.score(weight).max(seen.score(weight)), count));
    let calibration = assemble(CalibrationMethod::CrossValidated, tallies, weight, scores);
    Ok((pdfa, calibration))
}

/// Calibrates `pdfa` on normal sequences that it did not train on, matching symbols by name.
///
/// The tallies and the step weight must not depend on `sample` either. They are those of the
/// automaton's `earlier` calibration if it has one, and otherwise come from sequences that it draws
/// itself.
///
/// # Errors
///
/// If `sample` is empty or `earlier` does not fit the automaton.
pub fn calibrate(
    pdfa: &Pdfa,
    earlier: Option<&Calibration>,
    sample: &Sample,
) -> Result<Calibration, DetectError> {
    if sample.is_empty() {
        return Err(DetectError::NoSequences);
    }
    let (tallies, weight) = match earlier {
        Some(earlier) => {
            earlier.check(pdfa.alphabet())?;
            (earlier.tallies.clone(), earlier.step_weight)
        }
        None => {
            let drawn = draw(pdfa);
            let tallies = Totals::of(&drawn).tallies(&drawn);
            let weight = step_weight(examine_all(pdfa, &tallies, &drawn).into_iter());
            (tallies, weight)
        }
    };
    let found = examine_all(pdfa, &tallies, &sample.renumbered(pdfa.alphabet()));
    let scores = found.into_iter().map(|(evidence, count)| (evidence.score(weight), count));
    Ok(assemble(CalibrationMethod::HeldOut, tallies, weight, scores))
}

fn examine_all(pdfa: &Pdfa, tallies: &[Tally], sample: &Sample) -> Vec<(Evidence, u64)> {
    let mut examiner = Examiner::new(pdfa, tallies);
    sample.iter().map(|(symbols, count)| (examiner.examine(symbols), count)).collect()
}

fn assemble(
    method: CalibrationMethod,
    tallies: Vec<Tally>,
    step_weight: f64,
    scores: impl Iterator<Item = (f64, u64)>,
) -> Calibration {
    let (mut bins, mut impossible) = (BTreeMap::<u64, u64>::new(), 0u64);
    for (score, count) in scores {
        // The nudge keeps a tie a tie on a platform whose logarithm differs in the last place.
        let bin = ((score + 1e-9) * GRID).ceil() as u64;
        let total = if score.is_finite() { bins.entry(bin).or_default() } else { &mut impossible };
        *total = total.saturating_add(count);
    }
    let scores = bins.into_iter().map(|(bin, count)| (bin as f64 / GRID, count)).collect();
    Calibration { method, tallies, step_weight, scores, impossible }
}

/// Deals the sequences to the folds in turn, and returns all other folds and then `fold`.
fn deal(sample: &Sample, fold: u64) -> (Sample, Sample) {
    let mut place = fold;
    let held: Vec<u64> = (sample.iter())
        .map(|(_, count)| {
            place = place % FOLDS + count % FOLDS;
            count / FOLDS + place / FOLDS
        })
        .collect();
    (
        sample.with_counts(|index, count| count - held[index]),
        sample.with_counts(|index, _| held[index]),
    )
}

/// By symbol: whether it occurs in exactly one sequence.
fn lone_symbols(sample: &Sample) -> Vec<bool> {
    let mut holders = vec![(usize::MAX, 0u64); sample.alphabet().len()];
    for (index, (symbols, count)) in sample.iter().enumerate() {
        for symbol in symbols {
            let (last, total) = holders[symbol.index()];
            if last != index {
                holders[symbol.index()] = (index, total.saturating_add(count));
            }
        }
    }
    holders.into_iter().map(|(_, total)| total == 1).collect()
}

fn draw(pdfa: &Pdfa) -> Sample {
    let (sequences, mut budget) = DRAWN;
    let (sampler, mut rng) = (Sampler::new(pdfa).max_length(budget), seeded_rng(0));
    let (mut builder, mut symbols) = (SampleBuilder::new(), Vec::new());
    for _ in 0..sequences {
        if budget == 0 || sampler.draw(&mut rng, &mut symbols).is_err() {
            break;
        }
        builder.push(&symbols, 1);
        budget = budget.saturating_sub(symbols.len());
    }
    builder.finish(pdfa.alphabet().clone())
}
