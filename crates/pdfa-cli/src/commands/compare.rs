//! `pdfa compare`.

use std::io::{self, Write};
use std::path::PathBuf;

use pdfa_api::text::counted;
use pdfa_api::{CompareOptions, GroupComparison, Job, Result};

use crate::change_args::{ChangeArgs, p_value, print_differences};
use crate::output::print;
use crate::progress;

/// Test whether groups of cases differ, and show where
///
/// It gives a p-value for any difference in steps or waits. Then it lists the places that differ,
/// corrected for their number and largest effect first, with the counts seen in each group.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A file or folder for each group; with --by, the files of all cases
    #[arg(required = true, value_name = "DATA")]
    files: Vec<PathBuf>,
    /// Group the cases by this column, as their first event has it
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,
    #[command(flatten)]
    shared: ChangeArgs,
}

const EXAMPLES: &str = "\
Examples:
  pdfa compare march.csv april.csv
  pdfa compare log.csv --by team -o teams.html";

pub(crate) fn run(Args { files, by, shared }: Args, job: &Job) -> Result<()> {
    let file = shared.page(&files)?;
    let each = if by.is_some() { files.len() } else { 1 };
    let data = files.chunks(each).map(|files| shared.data.of(files)).collect();
    let options = CompareOptions { by, false_alarm: shared.false_alarm, seed: shared.seed };
    progress::start_workers(None);
    let found = progress::show(|| pdfa_api::compare(data, &options, job))?;
    match file {
        Some(file) => file.write(&found.page()),
        None => print(&found, shared.json, for_people),
    }
}

fn for_people(found: &GroupComparison) -> io::Result<()> {
    let verdict = match (found.p_value <= found.false_alarm, found.differences.is_empty()) {
        (false, _) => "No difference is shown",
        (true, true) => "The groups differ, though at no one place clearly",
        (true, false) => "The groups differ",
    };
    writeln!(io::stdout(), "{verdict}: p = {}.", p_value(found.p_value))?;
    let sides = found
        .groups
        .iter()
        .map(|group| format!("{} ({})", group.name, counted(group.cases as u64, "case")));
    print_differences(sides.collect(), &found.differences)
}
