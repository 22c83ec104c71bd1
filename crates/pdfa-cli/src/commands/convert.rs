//! `pdfa convert`.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use pdfa_api::{ConvertOptions, Job, PictureOptions, Result};

use crate::data_args::{ForceArgs, LimitArgs};

/// Write a model in another format, chosen by the output's extension
///
/// .json and .pdfa are pdfa's own. .sdfa is for Ebi, .att (with .syms beside it) for OpenFst and
/// .prism for PRISM and Storm; these carry the whole distribution. A picture leaves out rare edges
/// and says how much probability that hides.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A .json, .pdfa or .sdfa model, or a deterministic PAutomaC one
    model: PathBuf,
    /// The file to write, or - for standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    force: ForceArgs,
    /// The format, in place of the output's extension
    #[arg(long, value_name = "FORMAT", value_parser = PossibleValuesParser::new(ConvertOptions::formats()))]
    to: Option<String>,
    /// Leave out of a picture the edges used less often than this per sequence
    #[arg(long, value_name = "RATE", default_value_t = PictureOptions::default().min_uses)]
    min_uses: f64,
    /// The most edges in a picture
    #[arg(long, value_name = "N", default_value_t = PictureOptions::default().max_edges)]
    max_edges: usize,
    #[command(flatten)]
    limits: LimitArgs,
}

const EXAMPLES: &str = "\
Examples:
  pdfa convert model.json -o model.pdfa               A smaller file that loads faster
  pdfa convert model.json -o model.att                For OpenFst, with model.syms
  pdfa convert model.json -o model.svg                A flow chart
  pdfa convert model.json -o - --to dot | dot -Tpng   Draw it with Graphviz";

pub(crate) fn run(args: Args, job: &Job) -> Result<()> {
    let output = args.force.output(&args.output).apart_from([&args.model]);
    let model = args.limits.load_model(&args.model)?;
    let picture = PictureOptions { min_uses: args.min_uses, max_edges: args.max_edges };
    let options = ConvertOptions { to: args.to, picture, limit: args.limits.limit };
    pdfa_api::convert(&model, output, &options, job)
}
