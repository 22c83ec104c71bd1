//! The certified learner end to end, in both measures.

use anyhow::{Context, Result};
use pdfa_learn::certified::{CertifiedLearner, Request};
use pdfa_learn::pac::Algorithm::{ClarkThollard, PalmerGoldberg};
use pdfa_learn::pac::Constants::Revised;
use pdfa_learn::pac::Simulation;
use pdfa_linalg::{Comparison, Effort};
use rayon::prelude::*;

use super::table::{Table, median, number};
use super::targets::{DELTA, EPSILON, Target};
use super::{Claim, Scale};

/// The targets, of which a quick run takes the first three.
const TARGETS: [&str; 7] = [
    "three states, cyclic",
    "mu = 0.03",
    "a rare loop of 10^3 steps",
    "a state entered w.p. 1e-4",
    "states alike for three steps",
    "Reber's grammar",
    "random, 6 states x 3",
];

/// Each claim, its column, whether it is in KL, and the factor by which n and mu are loosened.
const SETTINGS: [(&str, &str, bool, usize); 3] = [
    ("L1 <= the epsilon proven <= 0.1 w.p. 1 - delta", "l1", false, 1),
    ("the same with 2n and mu/2", "loose_l1", false, 2),
    ("KL <= the epsilon proven <= 0.1 w.p. 1 - delta", "kl", true, 1),
];

pub(super) fn claims(all: &[Target], scale: Scale) -> Result<(Vec<Claim>, Table)> {
    let find = |name: &&str| all.iter().find(|target| target.name == *name).context("a target");
    let targets =
        TARGETS[..scale.pick(3, TARGETS.len())].iter().map(find).collect::<Result<Vec<_>>>()?;
    let describe = |target: &&Target| -> Result<Vec<_>> {
        let size = |algorithm| -> Result<_> {
            Ok(number(target.problem(algorithm)?.bounds(Revised)?.total_size))
        };
        Ok(vec![target.name.into(), size(PalmerGoldberg)?, size(ClarkThollard)?])
    };
    let mut table = Table {
        name: "certified",
        caption: "The certified learner's median sequences in each setting, beside the revised sizes of the papers.",
        columns: vec!["target", "revised_pg", "revised_ct"],
        rows: targets.iter().map(describe).collect::<Result<_>>()?,
    };
    let (seeds, mut claims, mut sizes) = (scale.pick(100, 200), Vec::new(), Vec::new());
    for (claim, column, in_kl, looseness) in SETTINGS {
        table.columns.push(column);
        let mut failures = 0;
        for (target, row) in targets.iter().zip(&mut table.rows) {
            let run = |seed| run(target, in_kl, looseness, seed);
            let runs: Vec<Run> =
                (0..seeds).into_par_iter().map(run).collect::<Result<_>>().context(target.name)?;
            failures = failures.max(runs.iter().filter(|run| !run.is_right).count() as u64);
            row.push(number(median(runs.iter().map(|run| run.sequences))));
            sizes.extend(runs.iter().map(|run| run.sequences / run.most));
        }
        let worst = Claim::rarely_fails(claim, "certified", failures, seeds, DELTA);
        claims.push(Claim { cases: seeds * targets.len() as u64, ..worst });
    }
    claims.push(Claim::holds("a run draws at most twice the hand-over", "certified", sizes));
    Ok((claims, table))
}

struct Run {
    is_right: bool,
    sequences: f64,
    most: f64,
}

fn run(target: &Target, in_kl: bool, looseness: usize, seed: u64) -> Result<Run> {
    let told = target.parameters;
    let learner = CertifiedLearner::new(Request {
        states: Some(told.states * looseness),
        mu: Some(told.mu / looseness as f64),
        length: told.length.filter(|_| in_kl),
        symbols: None,
        epsilon: EPSILON,
        delta: DELTA,
    })?;
    let learned = learner.learn(Simulation::new(&target.automaton, seed))?;
    let comparison = Comparison::new(&target.automaton, &learned.automaton)?;
    let is_within = match in_kl {
        true => comparison.kl()? <= learned.epsilon,
        false => {
            comparison.l1(Effort::times(0.0))?.upper <= learned.epsilon
                || comparison.l1(Effort::times(0.002))?.upper <= learned.epsilon
        }
    };
    let plan = learner.hand_over(told.symbols).context("every parameter is given")?;
    let (sequences, most) = (learned.sequences.as_f64(), 2.0 * plan.required_sequences().as_f64());
    Ok(Run { is_right: learned.reached && is_within, sequences, most })
}
