//! `pdfa sample`.

use std::io::BufWriter;
use std::path::PathBuf;

use anyhow::{Context, anyhow};
use pdfa_core::{Sampler, SymbolId, seeded_rng};
use pdfa_io::{Model, SequenceWriter, Unit};

use crate::data_args::LimitArgs;
use crate::output::data_file;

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
    #[arg(short = 'n', long, value_name = "N", default_value_t = 10)]
    number: u64,
    /// The same seed gives the same sequences
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Begin each sequence with this: a line of symbols, or one symbol each time it is repeated
    #[arg(long, value_name = "SYMBOLS", allow_hyphen_values = true)]
    prefix: Vec<String>,
    /// Fail if a sequence grows longer than this
    #[arg(long, value_name = "N", default_value_t = Sampler::DEFAULT_MAX_LENGTH)]
    max_length: usize,
    /// The file to write, or - for standard output
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    limits: LimitArgs,
}

const EXAMPLES: &str = "\
Examples:
  pdfa sample model.json -n 1000 --seed 7 > simulated.txt
  pdfa sample model.json --prefix 'connect auth_fail'
  pdfa sample model.json --prefix 'Receive order' --prefix 'Check credit'";

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let output = data_file(&args.output, &args.model)?;
    let model = args.limits.load_model(&args.model)?;
    let mut symbols = read_prefix(&args.prefix, &model)?;
    let (state, length) = (model.automaton.walk(&symbols), symbols.len());
    let state = state.context("the model gives the prefix probability zero; try a shorter one")?;

    let sampler = Sampler::new(&model.automaton).max_length(args.max_length);
    let mut rng = seeded_rng(args.seed);
    let buffered = BufWriter::with_capacity(1 << 16, output);
    let mut writer = SequenceWriter::new(buffered, &model).named(&args.output);
    for _ in 0..args.number {
        symbols.truncate(length);
        sampler
            .extend(state, &mut rng, &mut symbols)
            .map_err(|error| anyhow!("{error}; --max-length raises the limit"))?;
        writer.write(&symbols)?;
    }
    Ok(writer.finish()?.into_inner().map_err(|error| error.into_error())?.commit()?)
}

/// Each part is a JSON array of symbols, one symbol, or a line split as the model's data was.
fn read_prefix(parts: &[String], model: &Model) -> anyhow::Result<Vec<SymbolId>> {
    let alphabet = model.automaton.alphabet();
    let split = |part: &String| match serde_json::from_str(part) {
        _ if alphabet.id(part).is_some() => vec![part.clone()],
        Ok(names) => names,
        Err(_) if model.splitting.unit == Some(Unit::Chars) => {
            part.chars().map(String::from).collect()
        }
        Err(_) => part.split_whitespace().map(String::from).collect(),
    };
    let id = |name: String| {
        alphabet.id(&name).with_context(|| {
            format!(
                "the model has no symbol {name:?}; give a symbol that has spaces its own --prefix"
            )
        })
    };
    parts.iter().flat_map(split).map(id).collect()
}
