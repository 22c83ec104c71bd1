//! `pdfa fit`.

use std::path::PathBuf;

use pdfa_core::Fingerprinter;
use pdfa_io::Model;
use pdfa_learn::fit::Fitter;

use crate::data_args::DataArgs;
use crate::output::{model_file, note};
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
    #[command(flatten)]
    reading: DataArgs,
}

const EXAMPLES: &str = "\
Examples:
  pdfa fit march.json april.csv -o april.json  The same states, with April's probabilities
  pdfa diff march.json april.json              Then see what changed";

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let output = model_file(&args.output, &args.data)?;
    let old = args.reading.load_model(&args.model)?;
    let mut reader = args.reading.open_for(&old, &args.data)?;
    let mut fitter = Fitter::new(&old.automaton);
    let mut seen = Fingerprinter::default();
    let (mut left_out, mut first_left_out) = (0, None);
    progress::show("counting", || {
        while let Some(record) = reader.next_record()? {
            seen.push(record.symbols, record.count, record.alphabet);
            if !fitter.add(record.symbols, record.count) {
                left_out += record.count;
                first_left_out.get_or_insert_with(|| {
                    format!("{}, line {}", record.path.display(), record.line)
                });
            }
        }
        reader.require_sequences()
    })?;
    let read = reader.summary();
    note(&read);
    if let Some(place) = first_left_out {
        anyhow::ensure!(
            left_out < read.sequences,
            "{place}: the model rules out this sequence and every other; use `pdfa learn` for this data"
        );
        note(format_args!("left out {left_out} that the model rules out, the first at {place}"));
    }

    let mut model = Model::new(fitter.finish(reader.alphabet()));
    let added = model.automaton.alphabet().len() - old.automaton.alphabet().len();
    if added > 0 {
        note(format_args!("new symbols added to the alphabet: {added}"));
    }
    model.splitting = read.splitting;
    model.training = old.training;
    model.add_training(seen.fingerprint());
    if old.calibration.is_some() {
        note(
            "the new model is not calibrated, since its probabilities have changed; calibrate it on \
             other normal data with `pdfa detect MODEL --calibrate FILE --save MODEL`",
        );
    }
    Ok(model.write(output)?)
}
