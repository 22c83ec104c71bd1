//! Error against sample size, for all three learners on one target.

use anyhow::{Context, Result};
use pdfa_core::counts::ceiling;
use pdfa_core::{Pdfa, RandomTarget, Sampler, seeded_rng};
use pdfa_learn::adaptive::Learner;
use pdfa_learn::pac::{Algorithm, Plan, Simulation, Sizes};
use pdfa_linalg::{Comparison, Effort};
use rayon::prelude::*;

use super::table::median;
use super::targets::Target;

const SEEDS: u64 = 9;

pub(super) struct Curve {
    pub(super) name: &'static str,
    /// The sequences used, and an upper limit on L1. Each is a median over the seeds.
    pub(super) points: Vec<[f64; 2]>,
    /// The same for runs at the proven size, if the learner has one.
    pub(super) proven: Option<[f64; 2]>,
}

pub(super) fn measure() -> Result<Vec<Curve>> {
    let target = Target::new("", RandomTarget::new(6, 3).generate(&mut seeded_rng(1)))?;
    let automaton = &target.automaton;
    let adaptive = (4..=12).map(|halves| {
        let size = half_decades(halves).round();
        medians(automaton, |seed| {
            let sample = Sampler::new(automaton).sample(size as u64, &mut seeded_rng(seed))?;
            Ok((size, Learner::new().learn(&sample)?))
        })
    });
    let mut curves =
        vec![Curve { name: "adaptive", points: adaptive.collect::<Result<_>>()?, proven: None }];
    for algorithm in [Algorithm::ClarkThollard, Algorithm::PalmerGoldberg] {
        let problem = target.problem(algorithm)?;
        let run = |plan: Plan| {
            medians(automaton, |seed| {
                let learned = plan.learn(&mut Simulation::new(automaton, seed))?;
                Ok((learned.sequences.as_f64(), learned.automaton))
            })
        };
        let proven = run(Plan::new(&problem, algorithm.default_constants())?)?;
        let mut points = Vec::new();
        for round in (3..14).chain((14..).step_by(2)).map(half_decades) {
            let (m0, round_size) =
                ceiling(round.sqrt()).zip(ceiling(round)).context("sizes are in range")?;
            let point =
                run(Plan::with_sizes(&problem, Sizes { m0, round_size, estimate_size: None })?)?;
            if point[0] >= proven[0] {
                break;
            }
            points.push(point);
        }
        curves.push(Curve { name: algorithm.name(), points, proven: Some(proven) });
    }
    Ok(curves)
}

fn half_decades(halves: i32) -> f64 {
    10f64.powf(f64::from(halves) / 2.0)
}

fn medians(target: &Pdfa, learn: impl Fn(u64) -> Result<(f64, Pdfa)> + Sync) -> Result<[f64; 2]> {
    let run = |seed| {
        let (size, learned) = learn(seed)?;
        Ok([size, Comparison::new(target, &learned)?.l1(Effort::times(0.02))?.upper])
    };
    let runs: Vec<[f64; 2]> = (0..SEEDS).into_par_iter().map(run).collect::<Result<_>>()?;
    Ok([0, 1].map(|axis| median(runs.iter().map(|run| run[axis]))))
}
