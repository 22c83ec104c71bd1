//! `pdfa fit`.

use std::path::PathBuf;

use pdfa_api::{FitOptions, Job, Result};

use crate::data_args::{DataArgs, ForceArgs};
use crate::progress;

/// Re-estimate a model's probabilities on new data, keeping its structure
///
/// The data streams by once, so it can be of any size. Each state's new counts are smoothed by its
/// old probabilities, which are worth as many visits as predicts the new data best, up to 1,000. A
/// learned model takes in new symbols. A sequence that any other model rules out is left out, and
/// reported.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The model whose states and edges are kept
    model: PathBuf,
    /// Files of sequences or events, or - for standard input
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The model to write, which may be MODEL itself
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// A symbol that ends a case; cases that end otherwise are still open [default: from the times]
    #[arg(long, value_name = "SYMBOL", num_args = 1..)]
    ends_with: Vec<String>,
    #[command(flatten)]
    force: ForceArgs,
    #[command(flatten)]
    reading: DataArgs,
}

const EXAMPLES: &str = "\
Examples:
  pdfa fit march.json april.csv -o april.json  The same states, with April's probabilities
  pdfa diff march.json april.json              Then see what changed";

pub(crate) fn run(args: Args, job: &Job) -> Result<()> {
    let output = args.force.output(&args.output).apart_from(&args.data).updating(&args.model);
    let file = output.for_model(false)?;
    let old = args.reading.load_model(&args.model)?;
    let options = FitOptions { ends_with: args.ends_with };
    progress::start_workers(None);
    file.write(&progress::show(|| pdfa_api::fit(&old, args.reading.of(&args.data), &options, job))?)
}
