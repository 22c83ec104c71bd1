//! `pdfa drift`.

use std::io::{self, Write};
use std::path::PathBuf;

use pdfa_api::text::counted;
use pdfa_api::{Drift, DriftOptions, Job, Result};

use crate::change_args::{ChangeArgs, p_value, print_differences};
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
    #[command(flatten)]
    shared: ChangeArgs,
}

const EXAMPLES: &str = "\
Examples:
  pdfa drift log.csv
  pdfa drift log.csv -o changes.html";

pub(crate) fn run(Args { files, shared }: Args, job: &Job) -> Result<()> {
    let file = shared.page(&files)?;
    let options = DriftOptions { false_alarm: shared.false_alarm, seed: shared.seed };
    progress::start_workers(None);
    let found = progress::show(|| pdfa_api::drift(shared.data.of(&files), &options, job))?;
    match file {
        Some(file) => file.write(
            &found.page(&files[0].file_name().unwrap_or(files[0].as_os_str()).to_string_lossy()),
        ),
        None => print(&found, shared.json, for_people),
    }
}

fn for_people(found: &Drift) -> io::Result<()> {
    let (changes, cases) =
        (counted(found.changes.len() as u64, "change"), counted(found.cases as u64, "case"));
    writeln!(io::stdout(), "{changes} in {cases}, in {} order.", found.order)?;
    let starts = [1].into_iter().chain(found.changes.iter().map(|change| change.position));
    let starts = Vec::from_iter(starts.chain([found.cases + 1]));
    for (change, starts) in found.changes.iter().zip(starts.windows(3)) {
        let place = match change.range {
            Some([first, last]) => format!("From {first} to {last}, around"),
            None => "At".to_owned(),
        };
        let (position, label, p) = (change.position, change.label(), p_value(change.p_value));
        writeln!(io::stdout())?;
        print_table(&[[format!("{place} {position} ({label}): p = {p}")]])?;
        let shown = &change.differences[..change.differences.len().min(SHOWN)];
        print_differences(
            starts.windows(2).map(|side| format!("cases {} to {}", side[0], side[1] - 1)).collect(),
            shown,
        )?;
    }
    Ok(())
}
