//! Why a bound on divergence needs a bound on length, and a bound on L1 does not.

use anyhow::{Result, ensure};
use pdfa_core::Pdfa;
use pdfa_learn::pac::Algorithm::{self, ClarkThollard, PalmerGoldberg};
use pdfa_learn::pac::Constants::{Published, Revised};
use pdfa_learn::pac::{Parameters, Plan, Simulation, TargetFacts};
use pdfa_linalg::{Analysis, Comparison, Effort};

use super::claim::mismatch;
use super::table::{Table, number};
use super::targets::{DELTA, EPSILON, Target, appendix_a, long_loop};
use super::trial::Errors;
use super::{Claim, Scale, theorems};

/// The length of the block that Appendix A's automata repeat.
const BLOCK: usize = 4;

/// So rare that no sample below contains the branch.
const RARE: f64 = 1e-30;

pub(super) fn claims(scale: Scale) -> Result<(Vec<Claim>, Table)> {
    let mut claims = appendix()?;
    let mut table = Table {
        name: "loops",
        caption: "A loop of growing length, with mu = 0.25: the total sizes, and Palmer-Goldberg's worst L1.",
        columns: vec![
            "loop_length",
            "ct_total_size",
            "revised_ct_total_size",
            "revised_pg_total_size",
            "revised_pg_l1",
        ],
        rows: Vec::new(),
    };
    let seeds = theorems::seeds(scale);
    let (mut failures, mut sizes) = (0, Vec::new());
    for length in [1e1, 1e3, 1e6, 1e9] {
        let mut target = Target::new("", long_loop(length)?)?;
        target.parameters.mu = 0.25;
        let (kl, l1) = (target.problem(ClarkThollard)?, target.problem(PalmerGoldberg)?);
        let errors = Errors::of(&Plan::new(&l1, Revised)?, &target.automaton, seeds)?;
        failures = errors.possible_failures().max(failures);
        let size = l1.bounds(Revised)?.total_size;
        sizes.push(size);
        let row = [
            length,
            kl.bounds(Published)?.total_size,
            kl.bounds(Revised)?.total_size,
            size,
            errors.worst(),
        ];
        table.rows.push(row.map(number).to_vec());
    }
    let growth = sizes.iter().map(|size| size / sizes[0]);
    claims.push(Claim::holds("PG's size does not grow with the loop", "revised PG", growth));
    let worst = Claim::rarely_fails(
        "and L1 <= epsilon on loops up to 10^9",
        "revised PG",
        failures,
        seeds,
        DELTA,
    );
    claims.push(Claim { cases: seeds * sizes.len() as u64, ..worst });
    Ok((claims, table))
}

/// The learners are told the overall expected length, which is all that this family bounds.
fn appendix() -> Result<Vec<Claim>> {
    let block = |bits: usize| (0..BLOCK).map(|place| bits >> place & 1).collect::<Vec<_>>();
    let family = |rare| {
        (0..1 << BLOCK).map(|bits| appendix_a(&block(bits), rare)).collect::<Result<Vec<_>>>()
    };
    // Two states of a longer cycle are barely apart, so only blocks of one symbol meet this mu.
    let (states, length) = (3, Some(2.0));
    let told = Parameters { states, symbols: 2, mu: 0.5, epsilon: EPSILON, delta: DELTA, length };
    let learn = |algorithm: Algorithm, target: &Pdfa| -> Result<Pdfa> {
        let plan = Plan::new(&told.check(algorithm)?, algorithm.default_constants())?;
        Ok(plan.learn(&mut Simulation::new(target, 1))?.automaton)
    };
    let (mut divergences, mut distances) = (Vec::new(), Vec::new());
    for target in &[appendix_a(&[0], RARE)?, appendix_a(&[1], RARE)?] {
        let broken = TargetFacts::measure(target)?.violations(&told);
        ensure!(broken.iter().map(|found| found.name).eq(["length"]), "only the length is false");
        for algorithm in [ClarkThollard, PalmerGoldberg] {
            let learned = learn(algorithm, target)?;
            let comparison = Comparison::new(target, &learned)?;
            divergences.push(EPSILON / comparison.kl()?);
            distances.push(comparison.l1(Effort::times(0.01))?.upper / EPSILON);
        }
    }
    let members = family(RARE)?;
    // One hypothesis faces the whole family. The entropy term of the bound vanishes at this p.
    let hypothesis = learn(ClarkThollard, &members[0])?;
    let mut worst: f64 = 0.0;
    for target in &members {
        worst = worst.max(Comparison::new(target, &hypothesis)?.kl()?);
    }
    let floor = (members.len() as f64 / hypothesis.state_count() as f64).ln();

    let mut lengths = Vec::new();
    for rare in [0.5, 0.01, RARE] {
        for target in family(rare)? {
            let expected = 1.0 + BLOCK as f64 * (1.0 - rare);
            lengths.push(mismatch(Analysis::new(&target).expected_length()?, expected));
        }
    }
    Ok(vec![
        Claim::holds("the family's expected length is 1 + k p", "CT Appendix A", lengths),
        Claim::holds(
            "told that length and a true n and mu, both leave KL >= epsilon",
            "CT Appendix A",
            divergences,
        ),
        Claim::holds("while both reach L1 <= epsilon", "CT Appendix A", distances),
        Claim::holds("some member has KL >= ln(2^k / Q)", "App. A repaired", [floor / worst]),
    ])
}
