//! `pdfa learn`.

mod intake;
mod summary;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Context;
use pdfa_core::Fingerprint;
use pdfa_io::{Model, OutputFile};
use pdfa_learn::adaptive::{self, Learner};

use self::intake::Intake;
use self::summary::Summary;
use crate::data_args::DataArgs;
use crate::output::note;
use crate::progress;

/// Learn a model from example sequences
///
/// The default algorithm needs no parameters, and its model gives every sequence over the data's
/// alphabet a positive probability. The same data, options and seed give the same model at any
/// number of threads.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Files of sequences or events, or - for standard input
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The model to write: .json to read or edit it, .pdfa for speed
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// What the model is for
    #[arg(long, value_enum, default_value_t = Goal::Compact)]
    goal: Goal,
    /// Find the best model with at most N states
    #[arg(long, value_name = "N")]
    max_states: Option<NonZeroUsize>,
    /// Keep this share of the sequences aside, to evaluate and certify the model on
    #[arg(long, value_name = "FRACTION", value_parser = parse_fraction)]
    holdout: Option<f64>,
    /// Past this much memory, find the structure on a sample and count the rest as it streams by
    #[arg(long, value_name = "BYTES", default_value = "2G", value_parser = parse_memory)]
    memory: usize,
    /// The number of threads [default: one per core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The seed of every random choice
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: DataArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Goal {
    /// Few states, each of which the data clearly supports
    Compact,
    /// The best predictions, whatever the size
    Predict,
}

const EXAMPLES: &str = "\
Examples:
  pdfa learn log.csv -o model.json                   An event log, a compact model
  pdfa learn log.csv --holdout 0.2 -o model.json     And say how good it is
  pdfa learn words.txt --goal predict -o words.pdfa  The best predictor
  pdfa learn normal.txt --goal detect -o normal.json For `pdfa detect`";

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let output = OutputFile::create_apart_from(&args.output, &args.data)?;
    if let Some(threads) = args.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
    }
    let (model, summary) = learn_adaptive(&args)?;
    let is_stdout = output.is_stdout();
    progress::show("writing", || model.write(output))?;
    if !is_stdout {
        summary.print(args.json)?;
    }
    Ok(())
}

fn learn_adaptive(args: &Args) -> anyhow::Result<(Model, Summary)> {
    let reader = args.reading.open(&args.data)?;
    let holdout = args.holdout.unwrap_or(0.0);
    let mut intake =
        progress::show("reading", || Intake::read(reader, args.memory, holdout, args.seed))?;
    if intake.is_whole() {
        note(intake.summary());
    } else {
        note(format_args!(
            "the data is larger than --memory allows: finding the structure on {} sequences, then counting all",
            intake.sample.sequence_count()
        ));
    }

    let goal = match args.goal {
        Goal::Compact => adaptive::Goal::Compact,
        Goal::Predict => adaptive::Goal::Predict,
    };
    let max_states = args.max_states.map_or(usize::MAX, NonZeroUsize::get);
    let learner = Learner::new().goal(goal).max_states(max_states).seed(args.seed);
    let mut automaton = progress::show("learning", || learner.learn(&intake.sample))
        .context("--holdout took every sequence; lower it or give more data")?;
    if !intake.is_whole() {
        automaton = progress::show("counting", || intake.count_rest(&automaton))?;
        note(intake.summary());
    }

    let mut model = Model::new(automaton);
    model.splitting = intake.summary().splitting;
    model.training = Some(Fingerprint::of(&intake.sample));
    let mut summary = Summary::of(&model.automaton);
    summary.add_fit(&model.automaton, &intake.sample);
    if args.holdout.is_some() {
        summary.add_held_out(&model.automaton, &intake.into_held_out());
    }
    Ok((model, summary))
}

fn parse_fraction(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&share| share > 0.0 && share < 1.0)
        .ok_or("expected a number between 0 and 1, such as 0.2")
}

fn parse_memory(text: &str) -> Result<usize, String> {
    let text = text.to_ascii_uppercase();
    let (digits, shift) = (['K', 'M', 'G', 'T'].into_iter().zip(1..))
        .find_map(|(suffix, power)| Some((text.strip_suffix(suffix)?, 10 * power)))
        .unwrap_or((&text, 0));
    let number: usize = digits.parse().map_err(|_| "expected a whole number, then K, M, G or T")?;
    Ok(number.saturating_mul(1 << shift))
}
