//! `pdfa score`.

use std::path::PathBuf;

use pdfa_api::{Job, Result};

use crate::data_args::DataArgs;
use crate::output::Rows;

/// Give each sequence's log probability
///
/// Writes CSV of `id`, `length`, `log_prob` and `unknown`. The logarithm is natural and includes
/// stopping. An impossible sequence has -inf, and `unknown` names its first symbol that the model
/// does not know. A line from a pipe is answered at once.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The model
    model: PathBuf,
    /// Data files, or - for standard input
    #[arg(required = true, value_name = "DATA")]
    files: Vec<PathBuf>,
    /// Give a row for each step instead: `id`, `position`, the `state` left, `symbol` (empty for
    /// stop), `log_prob` and `surprise_bits`
    #[arg(long)]
    steps: bool,
    /// Write JSON Lines instead of CSV
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    data: DataArgs,
}

const EXAMPLES: &str = "\
Examples:
  pdfa score model.json new.csv > scores.csv
  pdfa score model.json new.txt --steps         See which steps were surprising
  tail -f sessions.txt | pdfa score model.json -";

pub(crate) fn run(args: Args, job: &Job) -> Result<()> {
    let (model, data) = (args.data.load_model(&args.model)?, args.data.of(&args.files));
    Rows::print(args.json, |rows| match args.steps {
        true => pdfa_api::score_steps(&model, data, job, rows),
        false => pdfa_api::score(&model, data, job, rows),
    })
}
