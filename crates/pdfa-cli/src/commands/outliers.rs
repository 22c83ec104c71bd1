//! `pdfa outliers`.

use std::path::PathBuf;

use pdfa_api::{Job, OutliersOptions, Result};

use crate::data_args::DataArgs;
use crate::output::Rows;
use crate::progress;

/// Rank the cases of one log, the most unusual first, and say why
///
/// The log need not be clean, and there is no model to learn first: each case is judged by a model
/// of nine other tenths of the log. Writes the columns of `pdfa detect` for every case. `anomaly`
/// marks the cases that stand apart from all the rest, so a clean log has few or none. The `p_value`
/// is the share of the cases that are at least as unusual, and the odder half are explained.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Data files, or - for standard input
    #[arg(required = true, value_name = "DATA")]
    files: Vec<PathBuf>,
    /// Also mark the most unusual cases up to this share of the log, whether or not they stand apart
    #[arg(long, value_name = "RATE", default_value_t = OutliersOptions::default().false_alarm)]
    false_alarm: f64,
    /// The seed of the learner's random choices
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Write JSON Lines instead of CSV
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    data: DataArgs,
}

const EXAMPLES: &str = "\
Examples:
  pdfa outliers orders.csv | head
  pdfa outliers app.log --case-pattern 'session=(\\w+)' | head";

pub(crate) fn run(args: Args, job: &Job) -> Result<()> {
    let options = OutliersOptions { false_alarm: args.false_alarm, seed: args.seed };
    progress::start_workers(None);
    let data = args.data.of(&args.files);
    Rows::print(args.json, |rows| pdfa_api::outliers(data, &options, job, rows)).map(drop)
}
