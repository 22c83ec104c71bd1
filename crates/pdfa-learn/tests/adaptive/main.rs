//! The default learner, re-estimation and streaming, against sources whose distribution is known.

mod accuracy;
mod contract;
mod families;
mod fitting;

use pdfa_core::{Evaluation, Pdfa, RandomTarget, Sample, SampleBuilder, Sampler, seeded_rng};
use pdfa_learn::adaptive::{Goal, Learner};

const GOALS: [Goal; 2] = [Goal::Compact, Goal::Predict];

fn learn(goal: Goal, sample: &Sample) -> Pdfa {
    Learner::new().goal(goal).learn(sample).unwrap()
}

fn target(states: usize, symbols: usize, seed: u64) -> Pdfa {
    RandomTarget::new(states, symbols).generate(&mut seeded_rng(seed))
}

fn draw(source: &Pdfa, size: u64, seed: u64) -> Sample {
    Sampler::new(source).sample(size, &mut seeded_rng(seed)).unwrap()
}

/// Draws of a hidden Markov model: each comes from one of two automata, so no PDFA is exact.
fn draw_mixture(size: u64, seed: u64) -> Sample {
    let mut builder = SampleBuilder::new();
    let sources = [target(3, 4, 1), target(3, 4, 2)];
    for (offset, source) in (0..).zip(&sources) {
        let part = draw(source, size / 2, 2 * seed + offset);
        part.iter().for_each(|(symbols, count)| builder.push(symbols, count));
    }
    builder.finish(sources[0].alphabet().clone())
}

fn kl(source: &Pdfa, model: &Pdfa) -> f64 {
    pdfa_linalg::Comparison::new(source, model).unwrap().kl().unwrap()
}

fn bits(model: &Pdfa, sample: &Sample) -> f64 {
    Evaluation::of(model, sample).bits_per_symbol()
}
