//! `cargo xtask verify`.

mod automata;
mod certified;
mod claim;
mod coverage;
mod curves;
mod inequalities;
mod plot;
mod separation;
mod slack;
mod soundness;
mod table;
mod tails;
mod targets;
mod theorems;
mod trial;

use std::fs;
use std::io::{self, Write};

use anyhow::{Context, Result, ensure};
use claim::{Claim, Verdict};
use serde_json::{Map, json};
use table::Table;

use crate::checkout::workspace;

const PAGE: &str = "docs/verification.md";
const PLOT: &str = "docs/verification.svg";

/// Check the papers' inequalities, both theorems, the certificates and the certified learner numerically
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Run fewer cases, as CI does
    #[arg(long)]
    quick: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Also write the tables of docs/verification.md, and its plot
    #[arg(long, conflicts_with = "quick")]
    write_docs: bool,
}

/// How many cases to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Scale {
    Quick,
    Full,
}

impl Scale {
    fn pick<T>(self, quick: T, full: T) -> T {
        if self == Self::Quick { quick } else { full }
    }
}

pub(crate) fn run(args: Args) -> Result<()> {
    let scale = if args.quick { Scale::Quick } else { Scale::Full };
    let targets = targets::all()?;
    let mut claims = inequalities::claims()?;
    claims.extend(tails::claims()?);
    claims.extend(step("random automata", || automata::claims(scale))?);
    let (proven, by_target) = step("both theorems", || theorems::claims(&targets, scale))?;
    claims.extend(proven);
    claims.extend(step("controls", || theorems::controls(scale))?);
    let (differences, separation) = step("KL against L1", || separation::claims(scale))?;
    claims.extend(differences);
    let (loose, slack) = step("slack", || slack::claims(&targets, scale))?;
    claims.extend(loose);
    claims.extend(step("certificates", || coverage::claims(scale))?);
    claims.extend(step("certificates for a PDFA", || soundness::claims(scale))?);
    let (reached, certified) =
        step("the certified learner", || certified::claims(&targets, scale))?;
    claims.extend(reached);

    let failed = claims.iter().filter(|claim| claim.verdict == Verdict::Failed).count();
    let tables = [Table::of_claims(&claims)?, by_target, certified, separation, slack];
    let mut out = io::stdout();
    if args.json {
        let mut object: Map<_, _> =
            tables.iter().map(|t| (t.name.to_owned(), t.to_json())).collect();
        object.insert("passed".into(), json!(failed == 0));
        writeln!(out, "{}", json!(object))?;
    } else {
        for table in &tables {
            writeln!(out, "{}\n\n{}", table.caption, table.to_markdown())?;
        }
        writeln!(out, "{} checks, {failed} failed", claims.len())?;
    }
    if args.write_docs {
        write_docs(&tables)?;
    }
    ensure!(failed == 0, "{failed} of {} checks failed", claims.len());
    Ok(())
}

fn step<T>(name: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let start = std::time::Instant::now();
    let result = work().with_context(|| format!("while checking {name}"))?;
    eprintln!("{name}: {:.1} s", start.elapsed().as_secs_f64());
    Ok(result)
}

/// Replaces what stands between each table's two markers, and the plot.
fn write_docs(tables: &[Table]) -> Result<()> {
    let mut page = fs::read_to_string(workspace().join(PAGE)).context(PAGE)?;
    for table in tables {
        let (open, close) =
            (format!("<!-- {} -->\n", table.name), format!("<!-- /{} -->", table.name));
        let missing = || format!("{PAGE} lacks the markers around the table `{}`", table.name);
        let (start, end) = page.find(&open).zip(page.find(&close)).with_context(missing)?;
        page.replace_range(start + open.len()..end, &format!("\n{}\n", table.to_markdown()));
    }
    let plot = plot::svg(&step("the plot", curves::measure)?);
    fs::write(workspace().join(PAGE), page).context(PAGE)?;
    fs::write(workspace().join(PLOT), plot).context(PLOT)
}
