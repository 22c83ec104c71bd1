//! `pdfa drift`.

use std::io::{self, Write};
use std::path::PathBuf;

use pdfa_api::text::{counted, readable};
use pdfa_api::{Drift, DriftOptions, Job, Result};

use super::compare::print_differences;
use crate::data_args::{DataArgs, ForceArgs};
use crate::output::{print, print_table};
use crate::progress;

/// The most differences in the table of one change.
const SHOWN: usize = 6;

/// Find where the behaviour in a log changed, and what changed
///
/// Cases are taken in the order in which they began, or else in file order. There is no window to
/// set. A gradual change is given as one range.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Files of sequences or events, or - for standard input
    #[arg(required = true, value_name = "DATA")]
    files: Vec<PathBuf>,
    /// The chance allowed of reporting any change in a log that has none
    #[arg(long, value_name = "RATE", default_value_t = DriftOptions::default().false_alarm)]
    false_alarm: f64,
    /// The seed of the shuffles
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Write an offline HTML page with the changes on a timeline and a flow chart
    #[arg(short, long, value_name = "OUT.html", conflicts_with = "json")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
    #[command(flatten)]
    data: DataArgs,
}

const EXAMPLES: &str = "\
Examples:
  pdfa drift log.csv
  pdfa drift log.csv -o changes.html";

pub(crate) fn run(args: Args, job: &Job) -> Result<()> {
    let page = |path: &PathBuf| args.force.output(path).apart_from(&args.files).for_page();
    let file = args.output.as_ref().map(page).transpose()?;
    let options = DriftOptions { false_alarm: args.false_alarm, seed: args.seed };
    progress::start_workers(None);
    let found = progress::show(|| pdfa_api::drift(args.data.of(&args.files), &options, job))?;
    match file {
        Some(file) => file.write(&found.page(&args.files[0].display().to_string())),
        None => print(&found, args.json, for_people),
    }
}

fn for_people(found: &Drift) -> io::Result<()> {
    let (changes, cases) =
        (counted(found.changes.len() as u64, "change"), counted(found.cases as u64, "case"));
    writeln!(io::stdout(), "{changes} in {cases}, in {} order.", found.order)?;
    for change in &found.changes {
        let place = match change.range {
            Some([first, last]) => format!("Gradually from {first} to {last}, around"),
            None => "At".to_owned(),
        };
        let (position, label, p) = (change.position, change.label(), readable(change.p_value));
        writeln!(io::stdout())?;
        print_table(&[[format!("{place} {position} ({label}): p = {p}")]])?;
        let shown = &change.differences[..change.differences.len().min(SHOWN)];
        print_differences(vec!["before".into(), "after".into()], shown)?;
    }
    Ok(())
}
