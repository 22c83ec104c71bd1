//! `cargo xtask verify`.

mod claim;
mod coverage;

use claim::{Claim, Verdict};

/// Check the papers' inequalities, both theorems and the certificates numerically
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Run fewer cases, as CI does
    #[arg(long)]
    quick: bool,
}

/// How many cases to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Effort {
    Quick,
    Full,
}

impl Effort {
    fn pick<T>(self, quick: T, full: T) -> T {
        if self == Self::Quick { quick } else { full }
    }
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let effort = if args.quick { Effort::Quick } else { Effort::Full };
    let claims = coverage::claims(effort)?;
    claims.iter().for_each(|claim| println!("{claim:?}"));
    anyhow::ensure!(claims.iter().all(|claim| claim.verdict != Verdict::Failed), "a check failed");
    Ok(())
}
