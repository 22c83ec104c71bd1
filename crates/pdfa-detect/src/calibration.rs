//! Collects the scores of normal sequences.

use std::collections::BTreeMap;

use pdfa_core::{
    Calibration, CalibrationMethod, Pdfa, Sample, SampleBuilder, Sampler, Scoring, Tally,
    Windowing, seeded_rng,
};
use pdfa_learn::adaptive::{LearnError, Learner};
use pdfa_learn::fit::Fitter;
use pdfa_learn::waves::in_waves;

use crate::error::DetectError;
use crate::evidence::{Evidence, Weights};
use crate::examiner::{Examiner, Extent};
use crate::folds::{FOLDS, Normal, held_counts, settings, split};
use crate::tallies::{Totals, add_earlier};
use crate::windows::Cutting;

/// Folds are held out until this many sequences have scores.
const ENOUGH_SCORES: f64 = 100_000.0;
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
    cross_validate(sample, None, &[], |sample| learner.learn(sample))
}

/// As [`learn`], to judge windows of long `streams`, which are given whole.
///
/// The automaton sees each symbol once, however the windows overlap, and each tenth of a stream is
/// scored by an automaton that saw only the rest. Overlapping windows count as one score between
/// them. The rate is **approximate**: it takes the stream to be stationary, and windows that do not
/// overlap to be nearly independent.
///
/// # Errors
///
/// As for [`Learner::learn`].
pub fn learn_windows(
    streams: &Sample,
    windowing: Windowing,
    learner: &Learner,
) -> Result<(Pdfa, Calibration), LearnError> {
    cross_validate(streams, Some(windowing), &[], |pieces| learner.learn(pieces))
}

/// Re-estimates a calibrated automaton on `sample` as a [`Fitter`] does, and calibrates the result
/// by cross-validation. The tallies keep the `earlier` sequences, and the scores are the new ones'.
///
/// Symbols are matched by name. With a `windowing`, `sample` holds whole streams.
///
/// # Errors
///
/// If `sample` is empty or `earlier` does not fit the automaton.
pub fn refit(
    pdfa: &Pdfa,
    earlier: &Calibration,
    sample: &Sample,
    windowing: Option<Windowing>,
) -> Result<(Pdfa, Calibration), DetectError> {
    earlier.check(pdfa.alphabet())?;
    if sample.is_empty() {
        return Err(DetectError::NoSequences);
    }
    let fit = |sample: &Sample| {
        let mut fitter = Fitter::new(pdfa);
        for (symbols, count) in sample.iter() {
            fitter.add(symbols, count);
        }
        Ok(fitter.finish(sample.alphabet()))
    };
    let sample = sample.renumbered(pdfa.alphabet());
    Ok(cross_validate(&sample, windowing, &earlier.tallies, fit)?)
}

/// Calibrates `pdfa` on normal sequences that it did not train on, matching symbols by name.
///
/// The tallies and the weights must not depend on `sample` either. They are those of the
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
    hold_out(pdfa, earlier, sample, None)
}

/// As [`calibrate`], to judge windows of long `streams`, which are given whole. The rate is
/// **approximate**, as for [`learn_windows`].
///
/// # Errors
///
/// As for [`calibrate`].
pub fn calibrate_windows(
    pdfa: &Pdfa,
    earlier: Option<&Calibration>,
    streams: &Sample,
    windowing: Windowing,
) -> Result<Calibration, DetectError> {
    hold_out(pdfa, earlier, streams, Some(windowing))
}

fn cross_validate(
    sample: &Sample,
    windowing: Option<Windowing>,
    earlier: &[Tally],
    train: impl Fn(&Sample) -> Result<Pdfa, LearnError> + Sync,
) -> Result<(Pdfa, Calibration), LearnError> {
    let cutting = Cutting::new(windowing, sample);
    let stretches = cutting.stretches(sample, FOLDS);
    let describe = |stretches: &Sample, judged: &Sample, totals: &Totals| {
        let pdfa = train(&cutting.pieces(stretches))?;
        let mut tallies = totals.tallies(judged);
        if !earlier.is_empty() {
            add_earlier(&mut tallies, earlier);
        }
        // An automaton that rules some sequences out takes in no new symbols.
        let known = pdfa.alphabet().len();
        tallies.retain(|tally| tally.measure.symbols().all(|symbol| symbol.index() < known));
        Ok::<_, LearnError>(Normal::new(pdfa, tallies, judged, cutting))
    };
    let judged = cutting.windows(&stretches);
    let totals = Totals::of(&judged);
    let whole = describe(&stretches, &judged, &totals)?;
    let fold_size = judged.sequence_count() as f64 / cutting.overlap / FOLDS as f64;
    let folds = ((ENOUGH_SCORES / fold_size).ceil() as u64).clamp(1, FOLDS);
    let examiner = whole.examiner();
    // For each held-out sequence: the evidence of its fold's automaton and of the final one.
    let examine_fold = |&fold: &u64| {
        let (training, held_out) = split(&stretches, &held_counts(&stretches, fold));
        let held_out = cutting.windows(&held_out);
        if held_out.is_empty() || training.is_empty() {
            return Ok(held_out
                .iter()
                .map(|(_, count)| ([Evidence::impossible(); 2], count))
                .collect());
        }
        let rest = cutting.windows(&training);
        let normal = describe(&training, &rest, &totals.without(&held_out, &rest))?;
        let mut both = [normal.examiner(), examiner.clone()];
        let examine = |(symbols, count)| {
            (both.each_mut().map(|examiner| examiner.examine(symbols, Extent::WHOLE)), count)
        };
        Ok(held_out.iter().map(examine).collect())
    };
    let found = in_waves(&Vec::from_iter(0..folds), examine_fold).into_iter();
    let found = found.collect::<Result<Vec<Vec<_>>, LearnError>>()?.concat();
    let unseen: Vec<_> = found.iter().map(|&([unseen, _], count)| (unseen, count)).collect();
    let weights = Weights::fitted(&unseen, whole.scoring);
    // With the final automaton's own score as a floor, a sequence seen k times ties with k scores,
    // however the folds' automata differ from it.
    let scores = (found.iter())
        .map(|([unseen, seen], count)| (weights.score(unseen).max(weights.score(seen)), *count));
    let calibration = assemble(CalibrationMethod::CrossValidated, whole.tallies, weights, scores);
    Ok((whole.pdfa, calibration))
}

fn hold_out(
    pdfa: &Pdfa,
    earlier: Option<&Calibration>,
    sample: &Sample,
    windowing: Option<Windowing>,
) -> Result<Calibration, DetectError> {
    if sample.is_empty() {
        return Err(DetectError::NoSequences);
    }
    earlier.map(|earlier| earlier.check(pdfa.alphabet())).transpose()?;
    let cutting = Cutting::new(windowing, sample);
    // Tallies say nothing about sequences that were cut to another size.
    let size = |windowing: Option<Windowing>| windowing.map(|windowing| windowing.size);
    let (tallies, weights) = match earlier {
        Some(earlier) if size(earlier.windowing()) == size(windowing) => {
            let recut = |scoring| Scoring { windowing, overlap: cutting.overlap, ..scoring };
            let scoring = earlier.scoring.map(recut);
            (earlier.tallies.clone(), Weights { step: earlier.step_weight, scoring })
        }
        _ => {
            let drawn = draw(pdfa, windowing);
            let (tallies, scoring) =
                (Totals::of(&drawn).tallies(&drawn), settings(pdfa, &drawn, cutting));
            let weights =
                Weights::fitted(&examine_all(pdfa, &tallies, Some(scoring), &drawn), scoring);
            (tallies, weights)
        }
    };
    let sample = sample.renumbered(pdfa.alphabet());
    let found = examine_all(pdfa, &tallies, weights.scoring, &cutting.windows(&sample));
    let scores = found.iter().map(|(evidence, count)| (weights.score(evidence), *count));
    Ok(assemble(CalibrationMethod::HeldOut, tallies, weights, scores))
}

fn examine_all(
    pdfa: &Pdfa,
    tallies: &[Tally],
    scoring: Option<Scoring>,
    sample: &Sample,
) -> Vec<(Evidence, u64)> {
    let mut examiner = Examiner::new(pdfa, tallies, scoring);
    sample
        .iter()
        .map(|(symbols, count)| (examiner.examine(symbols, Extent::WHOLE), count))
        .collect()
}

fn assemble(
    method: CalibrationMethod,
    tallies: Vec<Tally>,
    weights: Weights,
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
    let Weights { step: step_weight, scoring } = weights;
    Calibration { method, tallies, step_weight, scoring, scores, impossible }
}

/// Sequences that `pdfa` draws, or for windows, such sequences end to end and cut to size.
fn draw(pdfa: &Pdfa, windowing: Option<Windowing>) -> Sample {
    let (sequences, mut budget) = DRAWN;
    let (sampler, mut rng) = (Sampler::new(pdfa).max_length(budget), seeded_rng(0));
    let (mut builder, mut symbols, mut stream) = (SampleBuilder::new(), Vec::new(), Vec::new());
    for _ in 0..sequences {
        if budget == 0 || sampler.draw(&mut rng, &mut symbols).is_err() {
            break;
        }
        match windowing {
            Some(_) => stream.extend_from_slice(&symbols),
            None => builder.push(&symbols, 1),
        }
        budget = budget.saturating_sub(symbols.len());
    }
    if let Some(windowing) = windowing {
        stream.chunks_exact(windowing.size.get()).for_each(|window| builder.push(window, 1));
    }
    builder.finish(pdfa.alphabet().clone())
}
