//! The speed of every command, reader and writer, through the binary and through the crates.

mod calls;
mod jobs;
mod models;
mod readers;
mod walks;

use anyhow::Result;
use pdfa_core::{Pdfa, RandomTarget, seeded_rng};

use super::Bench;
use super::report::say;

/// The sequences of a large input.
const LARGE: usize = 1_000_000;

/// A part of the suite, which `--case` selects by name.
type Part = (&'static str, fn(&Bench) -> Result<()>);

const PARTS: [Part; 7] = [
    ("jobs", jobs::run),
    ("scoring", jobs::score_beside_flexfringe),
    ("walks", walks::run),
    ("readers", readers::run),
    ("xes", readers::read_beside_pm4py),
    ("writers", models::write_and_load),
    ("analysis", models::analyse),
];

pub(super) fn run(bench: &Bench) -> Result<()> {
    say("## Commands")?;
    for (name, part) in PARTS.into_iter().filter(|(name, _)| bench.wants(name)) {
        say(format_args!("### `--case {name}`"))?;
        part(bench)?;
    }
    Ok(())
}

/// The source of the generated data. Its sequences have about ten symbols.
fn source() -> Pdfa {
    random(50, 20, 1)
}

fn random(states: usize, symbols: usize, seed: u64) -> Pdfa {
    RandomTarget::new(states, symbols).generate(&mut seeded_rng(seed))
}
