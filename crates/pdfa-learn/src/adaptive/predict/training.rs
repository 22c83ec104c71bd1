//! Fits the gate to held-out steps.

use pdfa_core::CancelToken;
use rayon::prelude::*;

use super::bfgs::{Slope, climb};
use super::gate::{FEATURES, Gate, Mixture, PARAMETERS, SOURCES};
use super::trial::{Level, Trial};

/// The precision of the prior that holds each coefficient near its starting value.
const RIDGE: f64 = 1.5;

/// The fit ends when it gains fewer nats than this.
const TOLERANCE: f64 = 1.0;
const MAX_EVALUATIONS: usize = 50;

/// Curvature costs more than all the rest, and about this many steps of a trial show it.
const CURVATURE_STEPS: usize = 2500;

/// The gate that best predicts the held-out steps, and each trial's log likelihood under it.
/// Both mean nothing if it is cancelled.
pub(super) fn fit(trials: &[&Trial], cancel: &CancelToken) -> (Gate, Vec<f64>) {
    let likelihood = |gate: &Gate, with_curvature| {
        let nothing = Trial::default();
        let part = |&trial| {
            slope(if cancel.is_cancelled() { &nothing } else { trial }, gate, with_curvature)
        };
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
    let gate = Gate(climb(prior.0, MAX_EVALUATIONS, TOLERANCE, posterior));
    (gate, trials.par_iter().map(|trial| slope(trial, &gate, false).value).collect())
}

/// One trial's log likelihood. The curvature is the sum of the outer products of its steps' gradients.
fn slope(trial: &Trial, gate: &Gate, with_curvature: bool) -> Slope<PARAMETERS> {
    let mixtures: Vec<Mixture> = trial.contexts.iter().map(|context| gate.mix(context)).collect();
    let mut curvature = vec![[0.0; PARAMETERS]; if with_curvature { PARAMETERS } else { 0 }];
    let stride = trial.steps().len().div_ceil(CURVATURE_STEPS);
    // By context and source: the derivative of the log likelihood by the source's log weight.
    let mut pulls = vec![[0.0; SOURCES]; mixtures.len()];
    let mut probabilities = Vec::new();
    let mut value = 0.0;
    for (index, (step, levels)) in trial.steps().enumerate() {
        probabilities.clear();
        let probability = levels.iter().fold(step.base, |inherited, level| {
            let probability =
                mixtures[level.context as usize].probability(level.sources, inherited);
            probabilities.push(probability);
            probability
        });
        value += step.count * probability.ln();
        backwards(trial, &mixtures, levels, &probabilities, |context, pull| {
            pulls[context].iter_mut().zip(pull).for_each(|(sum, pull)| *sum += step.count * pull);
        });

        let is_heavy = step.count >= stride as f64;
        if with_curvature && (is_heavy || index % stride == 0) {
            let mut gradient = [0.0; PARAMETERS];
            backwards(trial, &mixtures, levels, &probabilities, |context, pull| {
                spread(pull, &trial.contexts[context].features, &mut gradient);
            });
            let weight = if is_heavy { step.count } else { step.count * stride as f64 };
            for (index, row) in curvature.iter_mut().enumerate() {
                let scale = weight * gradient[index];
                row[..=index]
                    .iter_mut()
                    .zip(&gradient)
                    .for_each(|(sum, slope)| *sum += scale * slope);
            }
        }
    }
    let mut gradient = [0.0; PARAMETERS];
    pulls
        .into_iter()
        .zip(&trial.contexts)
        .for_each(|(pull, context)| spread(pull, &context.features, &mut gradient));
    Slope { value, gradient, curvature }
}

/// Visits each context of a step with the derivatives of the step's log probability by its log weights.
#[inline]
fn backwards(
    trial: &Trial,
    mixtures: &[Mixture],
    levels: &[Level],
    probabilities: &[f64],
    mut visit: impl FnMut(usize, [f64; SOURCES]),
) {
    let mut influence = probabilities.last().map_or(0.0, |probability| 1.0 / probability);
    for (level, probability) in levels.iter().zip(probabilities).rev() {
        let context = level.context as usize;
        let (mixture, masses) = (&mixtures[context], &trial.contexts[context].masses);
        let surplus = |source: usize| {
            f64::from(level.sources[source]) - f64::from(masses[source]) * probability
        };
        visit(
            context,
            std::array::from_fn(|source| influence * mixture.sources[source] * surplus(source)),
        );
        influence *= mixture.backoff;
    }
}

/// Adds to `gradient` what derivatives by a context's log weights mean for the coefficients.
#[inline]
fn spread(pulls: [f64; SOURCES], features: &[f32; FEATURES], gradient: &mut [f64; PARAMETERS]) {
    for (pull, sums) in
        pulls.into_iter().zip(gradient.chunks_exact_mut(FEATURES)).filter(|(pull, _)| *pull != 0.0)
    {
        sums.iter_mut().zip(features).for_each(|(sum, &feature)| *sum += pull * f64::from(feature));
    }
}

fn add(mut total: Slope<PARAMETERS>, part: Slope<PARAMETERS>) -> Slope<PARAMETERS> {
    total.value += part.value;
    let sums = total.gradient.iter_mut().chain(total.curvature.as_flattened_mut());
    sums.zip(part.gradient.iter().chain(part.curvature.as_flattened()))
        .for_each(|(sum, term)| *sum += term);
    total
}
