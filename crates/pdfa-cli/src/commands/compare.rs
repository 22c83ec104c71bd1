//! `pdfa compare`.

use std::io::{self, Write};
use std::path::PathBuf;

use pdfa_api::text::{counted, percent, readable, significant};
use pdfa_api::{CompareOptions, GroupComparison, GroupDifference, Job, Result};

use crate::data_args::{DataArgs, ForceArgs};
use crate::output::{print, print_table};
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
    /// The chance allowed of listing any difference between groups that do not differ
    #[arg(long, value_name = "RATE", default_value_t = CompareOptions::default().false_alarm)]
    false_alarm: f64,
    /// The seed of the shuffles
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Write an offline HTML page with the differences on a flow chart
    #[arg(short, long, value_name = "OUT.html", conflicts_with = "json")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
    #[command(flatten)]
    data: DataArgs,
}

const EXAMPLES: &str = "\
Examples:
  pdfa compare march.csv april.csv
  pdfa compare log.csv --by team -o teams.html";

pub(crate) fn run(args: Args, job: &Job) -> Result<()> {
    let page = |path: &PathBuf| args.force.output(path).apart_from(&args.files).for_page();
    let file = args.output.as_ref().map(page).transpose()?;
    let each = if args.by.is_some() { args.files.len() } else { 1 };
    let data = args.files.chunks(each).map(|files| args.data.of(files)).collect();
    let options =
        CompareOptions { by: args.by.clone(), false_alarm: args.false_alarm, seed: args.seed };
    progress::start_workers(None);
    let found = progress::show(|| pdfa_api::compare(data, &options, job))?;
    match file {
        Some(file) => file.write(&found.page()),
        None => print(&found, args.json, for_people),
    }
}

fn for_people(found: &GroupComparison) -> io::Result<()> {
    let verdict = match (found.p_value <= found.false_alarm, found.differences.is_empty()) {
        (false, _) => "No difference is shown",
        (true, true) => "The groups differ, though at no one place clearly",
        (true, false) => "The groups differ",
    };
    writeln!(io::stdout(), "{verdict}: p = {}.", readable(found.p_value))?;
    let sides = found
        .groups
        .iter()
        .map(|group| format!("{} ({})", group.name, counted(group.cases as u64, "case")));
    print_differences(sides.collect(), &found.differences)
}

/// A table with a column for each side, unless there is no difference.
pub(super) fn print_differences(
    sides: Vec<String>,
    differences: &[GroupDifference],
) -> io::Result<()> {
    if differences.is_empty() {
        return Ok(());
    }
    let mut rows = vec![[vec![String::new()], sides, vec!["p".into(), "such as".into()]].concat()];
    for found in differences {
        let side =
            |(side, &[taken, visits]): (usize, &[u64; 2])| match found.median_seconds.get(side) {
                _ if visits == 0 => "never there".to_owned(),
                Some(&seconds) => format!("median {} of {visits}", wait(seconds)),
                None => format!("{taken} of {visits} ({})", percent(taken as f64 / visits as f64)),
            };
        let examples = Vec::from_iter(found.examples.iter().map(ToString::to_string)).join(", ");
        let sides = found.counts.iter().enumerate().map(side).collect();
        rows.push([vec![found.text()], sides, vec![readable(found.p_value), examples]].concat());
    }
    print_table(&rows)
}

fn wait(seconds: f64) -> String {
    let units = [(86_400.0, "d"), (3600.0, "h"), (60.0, "min")];
    let (size, unit) = units.into_iter().find(|unit| seconds >= unit.0).unwrap_or((1.0, "s"));
    format!("{} {unit}", significant(seconds / size, 3))
}
