//! `pdfa convert`.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use pdfa_io::{ExportOptions, ModelFormat};
use pdfa_report::{Detail, PictureFormat};

use crate::data_args::LimitArgs;
use crate::output::{UsageError, converted_file, note, picture_file, write_text};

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
    /// The format, in place of the output's extension
    #[arg(long, value_name = "FORMAT", value_parser = format_parser())]
    to: Option<Target>,
    /// Leave out of a picture the edges used less often than this per sequence
    #[arg(long, value_name = "RATE", default_value_t = Detail::default().min_uses, value_parser = parse_rate)]
    min_uses: f64,
    /// The most edges in a picture
    #[arg(long, value_name = "N", default_value_t = Detail::default().max_edges)]
    max_edges: usize,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone, Copy)]
enum Target {
    Model(ModelFormat),
    Picture(PictureFormat),
}

const EXAMPLES: &str = "\
Examples:
  pdfa convert model.json -o model.pdfa               A smaller file that loads faster
  pdfa convert model.json -o model.att                For OpenFst, with model.syms
  pdfa convert model.json -o model.svg                A flow chart
  pdfa convert model.json -o - --to dot | dot -Tpng   Draw it with Graphviz";

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let format = args.to.or_else(|| format_of(&args.output)).ok_or_else(|| {
        UsageError(format!(
            "the name {:?} gives no format; end it in .{}, or pass --to",
            args.output,
            extensions().collect::<Vec<_>>().join(", .")
        ))
    })?;
    let output = match format {
        Target::Model(format) => converted_file(&args.output, format, &args.model)?,
        Target::Picture(format) => picture_file(&args.output, format, &args.model)?,
    };
    let model = args.limits.load_model(&args.model)?;
    match format {
        Target::Model(format) => {
            let mut options = ExportOptions::default();
            options.limits = args.limits.limits();
            if let Some(remark) = model.export(format, output, &options)? {
                note(remark);
            }
        }
        Target::Picture(format) => {
            let mut detail = Detail::default();
            (detail.min_uses, detail.max_edges) = (args.min_uses, args.max_edges);
            let drawing = format.draw(&model.automaton, detail);
            write_text(&drawing.text, output)?;
            note(drawing.outline);
        }
    }
    let keeps_metadata = matches!(format, Target::Model(format) if format.keeps_metadata());
    if model.calibration.is_some() && !keeps_metadata {
        note(
            "this format leaves out the calibration; keep a .json or .pdfa model for `pdfa detect`",
        );
    }
    Ok(())
}

fn format_of(path: &Path) -> Option<Target> {
    let is_stream = path == Path::new("-") || path.parent() == Some(Path::new("/dev"));
    let named = pdfa_io::extension(path).and_then(|extension| target(&extension));
    named.or(is_stream.then_some(Target::Model(ModelFormat::Json)))
}

fn target(extension: &str) -> Option<Target> {
    let picture = PictureFormat::from_extension(extension).map(Target::Picture);
    ModelFormat::from_extension(extension).map(Target::Model).or(picture)
}

fn extensions() -> impl Iterator<Item = &'static str> {
    let pictures = PictureFormat::EXTENSIONS.iter().map(|entry| entry.0);
    ModelFormat::EXTENSIONS.iter().map(|entry| entry.0).chain(pictures)
}

fn format_parser() -> impl TypedValueParser<Value = Target> {
    PossibleValuesParser::new(extensions()).try_map(|name| target(&name).ok_or("unknown format"))
}

fn parse_rate(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|rate| *rate >= 0.0).ok_or("expected a number that is not negative")
}
