//! Both theorems end to end, and broken learners that must break them.

use anyhow::{Context, Result};
use pdfa_core::counts::Count;
use pdfa_learn::pac::Algorithm::{ClarkThollard, PalmerGoldberg};
use pdfa_learn::pac::Constants::{Published, Revised};
use pdfa_learn::pac::{Plan, Sizes};

use super::table::{Table, number};
use super::targets::{DELTA, Target, rare_state, three_states};
use super::trial::Errors;
use super::{Claim, Scale};

type Planner = fn(&Target) -> Result<Plan>;

/// Each statement, its source, its column in the table if it has one, and its plan.
const THEOREMS: [(&str, &str, Option<&str>, Planner); 4] = [
    ("KL < epsilon w.p. 1 - delta", "CT Theorem 5", Some("ct_kl"), |target| {
        Ok(Plan::new(&target.problem(ClarkThollard)?, Published)?)
    }),
    ("KL < epsilon w.p. 1 - delta", "revised CT", Some("revised_ct_kl"), |target| {
        Ok(Plan::new(&target.problem(ClarkThollard)?, Revised)?)
    }),
    ("L1 <= epsilon w.p. 1 - delta", "PG slides", None, |target| {
        Ok(Plan::new(&target.problem(PalmerGoldberg)?, Published)?)
    }),
    ("L1 <= epsilon w.p. 1 - delta", "revised PG", Some("revised_pg_l1"), |target| {
        Ok(Plan::new(&target.problem(PalmerGoldberg)?, Revised)?)
    }),
];

/// A theorem's row shows the target on which the limit on its failure rate is highest.
pub(super) fn claims(targets: &[Target], scale: Scale) -> Result<(Vec<Claim>, Table)> {
    let seeds = seeds(scale);
    let mut table = Table {
        name: "targets",
        caption: "The worst error over all seeds at the proven sizes, for epsilon = 0.1 and delta = 0.05.",
        columns: vec!["target", "states", "mu", "length", "ct_total_size", "revised_pg_total_size"],
        rows: targets.iter().map(describe).collect::<Result<_>>()?,
    };
    let mut claims = Vec::new();
    for (claim, source, column, planner) in THEOREMS {
        table.columns.extend(column);
        let mut failures = 0;
        for (target, row) in targets.iter().zip(&mut table.rows) {
            let errors =
                Errors::of(&planner(target)?, &target.automaton, seeds).context(target.name)?;
            failures = errors.possible_failures().max(failures);
            row.extend(column.map(|_| number(errors.worst())));
        }
        let worst = Claim::rarely_fails(claim, source, failures, seeds, DELTA);
        claims.push(Claim { cases: seeds * targets.len() as u64, ..worst });
    }
    Ok((claims, table))
}

pub(super) fn controls(scale: Scale) -> Result<Vec<Claim>> {
    let seeds = seeds(scale);
    let control = |claim: &str, plan: Plan, target: &Target| -> Result<Claim> {
        let failures = Errors::of(&plan, &target.automaton, seeds)?.certain_failures();
        Ok(Claim::often_fails(claim, "control", failures, seeds, DELTA))
    };
    let (rare, plain) = (Target::new("", rare_state(1e-40)?)?, Target::new("", three_states()?)?);
    let unsmoothed = Plan::new(&rare.problem(ClarkThollard)?, Published)?.without_smoothing();
    let mut claims = vec![control("CT keeps its guarantee without smoothing", unsmoothed, &rare)?];
    for (name, algorithm) in [("CT", ClarkThollard), ("PG", PalmerGoldberg)] {
        let problem = plain.problem(algorithm)?;
        let lax = Plan::new(&problem, algorithm.default_constants())?
            .with_threshold(1.5 * plain.parameters.mu)?;
        claims.push(control(&format!("{name} keeps it with the test at 1.5 mu"), lax, &plain)?);
        let sizes = Sizes { m0: Count::new(5), round_size: Count::new(20), estimate_size: None };
        let starved = Plan::with_sizes(&problem, sizes)?;
        claims.push(control(&format!("{name} keeps it with 20 strings a round"), starved, &plain)?);
    }
    Ok(claims)
}

pub(super) fn seeds(scale: Scale) -> u64 {
    scale.pick(200, 1000)
}

fn describe(target: &Target) -> Result<Vec<serde_json::Value>> {
    Ok(vec![
        target.name.into(),
        target.parameters.states.into(),
        target.parameters.mu.into(),
        target.parameters.length.into(),
        target.problem(ClarkThollard)?.bounds(Published)?.total_size.into(),
        target.problem(PalmerGoldberg)?.bounds(Revised)?.total_size.into(),
    ])
}
