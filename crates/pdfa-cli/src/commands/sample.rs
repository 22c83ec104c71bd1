//! `pdfa sample`.

use std::path::{Path, PathBuf};

use pdfa_api::{Job, Result, SampleOptions};

use crate::data_args::{ForceArgs, LimitArgs};
use crate::output::Screen;

/// Draw sequences from a model
///
/// They are written so that every command reads them back unchanged: as plain lines where that is
/// safe, and otherwise as JSON Lines.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The model
    model: PathBuf,
    /// How many sequences to draw
    #[arg(short = 'n', long, value_name = "N", default_value_t = SampleOptions::default().number)]
    number: u64,
    /// The same seed gives the same sequences
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Begin each sequence with this: a line of symbols, or one symbol each time it is repeated
    #[arg(long, value_name = "SYMBOLS", allow_hyphen_values = true)]
    prefix: Vec<String>,
    /// Fail if a sequence grows longer than this
    #[arg(long, value_name = "N", default_value_t = SampleOptions::default().max_length)]
    max_length: usize,
    /// The file to write, or - for standard output
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    force: ForceArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

const EXAMPLES: &str = "\
Examples:
  pdfa sample model.json -n 1000 --seed 7 > simulated.txt
  pdfa sample model.json --prefix 'connect auth_fail'
  pdfa sample model.json --prefix 'Receive order' --prefix 'Check credit'";

pub(crate) fn run(args: Args, job: &Job) -> Result<()> {
    let output = args.force.output(&args.output).apart_from([&args.model]);
    let model = args.limits.load_model(&args.model)?;
    let Args { number, seed, prefix, max_length, .. } = args;
    let (options, screen) = (SampleOptions { number, seed, prefix, max_length }, Screen::new(true));
    match screen.is_terminal() && output.path() == Path::new("-") {
        true => pdfa_api::sample_into(&model, &options, screen, job),
        false => pdfa_api::sample_to(&model, &options, output, job),
    }
}
