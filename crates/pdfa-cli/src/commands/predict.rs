//! `pdfa predict`.

use std::path::PathBuf;

use pdfa_api::{Job, PredictOptions, Result};

use crate::data_args::DataArgs;
use crate::output::Rows;

/// Predict what follows each prefix: JSON Lines of `id` and `next`
///
/// `next` lists the likeliest symbols with their probabilities; the symbol null is stop.
/// `remaining_steps` is the expected number still to come. If the model has times,
/// `remaining_seconds` is the median time from the last event to the end, with an 80% range.
///
/// After a symbol that the model does not know, which `unknown` names, the answer rests on a guess
/// of the state. For an impossible prefix the lists are empty. In a line format, the empty prefix is written ε.
///
/// With windows of N symbols, a prefix is not cut up: its last N - 1 symbols give the answer.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The model
    model: PathBuf,
    /// Files of unfinished sequences in any data format, or - for standard input
    #[arg(required = true, value_name = "PREFIXES")]
    files: Vec<PathBuf>,
    /// How many next symbols to list
    #[arg(long, value_name = "K", default_value_t = PredictOptions::default().top)]
    top: usize,
    /// Also list the K most probable ways to finish, as `completions`
    #[arg(long, value_name = "K")]
    completions: Option<usize>,
    /// Also give the chance that this symbol is still to come, in `reach`; repeat it for more
    #[arg(long, value_name = "SYMBOL")]
    reach: Vec<String>,
    /// Accepted as for other commands; the output is always JSON Lines
    #[arg(long, hide = true)]
    json: bool,
    #[command(flatten)]
    data: DataArgs,
}

const EXAMPLES: &str = "\
Examples:
  pdfa predict model.json open-cases.csv --top 3
  pdfa predict model.json open-cases.csv --reach Approve --reach Reject
  echo 'connect auth_ok' | pdfa predict model.json - --completions 2";

pub(crate) fn run(args: Args, job: &Job) -> Result<()> {
    let (model, prefixes) = (args.data.load_model(&args.model)?, args.data.of(&args.files));
    let options =
        PredictOptions { top: args.top, completions: args.completions, reach: args.reach };
    Rows::print(true, |rows| pdfa_api::predict(&model, prefixes, &options, job, rows))
}
