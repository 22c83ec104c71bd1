//! `pdfa report`.

use std::path::PathBuf;

use pdfa_api::{Job, Result};

use crate::data_args::{DataArgs, ForceArgs};
use crate::progress;

/// Write one offline HTML page that draws a model and lets you explore it
///
/// The page has a flow chart with a slider for detail, traces the sequences that you type, and lists
/// the main figures and the likeliest sequences. With DATA it adds the fit, the lengths beside the
/// model's, and the most surprising sequences.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The model
    model: PathBuf,
    /// Data to set beside the model, or - for standard input
    #[arg(value_name = "DATA")]
    files: Vec<PathBuf>,
    /// The page to write, or - for standard output
    #[arg(short, long, value_name = "OUT.html")]
    output: PathBuf,
    #[command(flatten)]
    force: ForceArgs,
    #[command(flatten)]
    data: DataArgs,
}

const EXAMPLES: &str = "\
Examples:
  pdfa report model.json -o model.html
  pdfa report model.json new.csv -o new.html   Also see where new data departs from the model";

pub(crate) fn run(args: Args, job: &Job) -> Result<()> {
    let inputs = args.files.iter().chain([&args.model]);
    let file = args.force.output(&args.output).apart_from(inputs).for_page()?;
    progress::start_workers(None);
    let (model, data) = (args.data.load_model(&args.model)?, args.data.of_any(&args.files));
    file.write(&progress::show(|| pdfa_api::report(&model, data, job))?)
}
