//! How far the proven sizes can be scaled down before the guarantee fails.

use anyhow::{Context, Result};
use pdfa_core::counts::{Count, ceiling};
use pdfa_learn::pac::Algorithm::{self, ClarkThollard, PalmerGoldberg};
use pdfa_learn::pac::Constants::{self, Published, Revised};
use pdfa_learn::pac::{Plan, Sizes};

use super::table::Table;
use super::targets::{DELTA, Target};
use super::trial::Errors;
use super::{Claim, Scale};

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// The round size, and m0 in proportion but not below 1.
    Structure,
    Estimate,
}

/// Each bound, with its columns for the size that was enough and for the factor saved.
const BOUNDS: [(Algorithm, Constants, Phase, [&str; 2]); 4] = [
    (ClarkThollard, Published, Phase::Structure, ["ct_round", "ct_factor"]),
    (ClarkThollard, Revised, Phase::Structure, ["revised_ct_round", "revised_ct_factor"]),
    (PalmerGoldberg, Revised, Phase::Structure, ["pg_round", "pg_factor"]),
    (PalmerGoldberg, Revised, Phase::Estimate, ["pg_estimate", "pg_estimate_factor"]),
];

pub(super) fn claims(targets: &[Target], scale: Scale) -> Result<(Vec<Claim>, Table)> {
    let mut table = Table {
        name: "slack",
        caption: "The slack: a size at which the guarantee still holds but fails at half, and the proven size over it.",
        columns: ["target"]
            .into_iter()
            .chain(BOUNDS.into_iter().flat_map(|bound| bound.3))
            .collect(),
        rows: Vec::new(),
    };
    let mut shares = Vec::new();
    for target in &targets[..scale.pick(3, targets.len())] {
        let mut row = vec![target.name.into()];
        for (algorithm, constants, phase, _) in BOUNDS {
            let proven = Plan::new(&target.problem(algorithm)?, constants)?;
            let (enough, factor) =
                search(target, &proven, phase, scale.pick(100, 200)).context(target.name)?;
            row.extend([(enough as u64).into(), factor.into()]);
            shares.push(1.0 / factor);
        }
        table.rows.push(row);
    }
    Ok((vec![Claim::holds("the size that is enough <= the proven size", "slack", shares)], table))
}

/// Bisects on the powers of two, and returns the least that was enough and the factor saved.
fn search(target: &Target, proven: &Plan, phase: Phase, seeds: u64) -> Result<(f64, f64)> {
    let sizes = proven.sizes();
    let full = match (phase, sizes.estimate_size) {
        (Phase::Estimate, Some(size)) => size.as_f64(),
        _ => sizes.round_size.as_f64(),
    };
    // If nothing smaller is enough, the result stays above the proven size and fails the claim.
    let (mut fails, mut holds) = (-1, full.log2() as i32 + 1);
    while holds - fails > 1 {
        let middle = (fails + holds) / 2;
        let size = Count::ONE << middle;
        let scaled = match phase {
            Phase::Estimate => Sizes { estimate_size: Some(size), ..sizes },
            Phase::Structure => {
                let m0 =
                    ceiling(sizes.m0.as_f64() / full * size.as_f64()).context("m0 is in range")?;
                Sizes { m0, round_size: size, ..sizes }
            }
        };
        let errors =
            Errors::of(&Plan::with_sizes(proven.problem(), scaled)?, &target.automaton, seeds)?;
        if errors.possible_failures() as f64 > DELTA * seeds as f64 {
            fails = middle
        } else {
            holds = middle
        }
    }
    let enough = 2f64.powi(holds);
    Ok((enough, full / enough))
}
