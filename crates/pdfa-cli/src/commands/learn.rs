//! `pdfa learn`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use pdfa_api::text::{percent, readable};
use pdfa_api::values::parse_bytes;
use pdfa_api::{
    CertifiedSummary, Error, ErrorKind, Examples, Job, LearnOptions, LearnSummary, PacSummary,
    Result,
};

use super::certify;
use crate::data_args::{DataArgs, ForceArgs};
use crate::figures::sequence_text;
use crate::output::{print, print_table};
use crate::pac_args::PacArgs;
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
    #[arg(required_unless_present = "target")]
    data: Vec<PathBuf>,
    /// The model to write: .json to read or edit it, .pdfa for speed
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    #[command(flatten)]
    force: ForceArgs,
    /// The learner
    #[arg(long, value_enum, default_value_t = Algorithm::Adaptive)]
    algorithm: Algorithm,
    /// What the model is for
    #[arg(long, value_enum, default_value_t = Goal::Compact)]
    goal: Goal,
    /// Find the best model with at most N states
    #[arg(long, value_name = "N")]
    max_states: Option<NonZeroUsize>,
    /// A symbol that ends a case; cases that end otherwise are still open [default: from the times]
    #[arg(long, value_name = "SYMBOL", num_args = 1..)]
    ends_with: Vec<String>,
    /// Keep this share of the sequences aside, to evaluate and certify the model on
    #[arg(long, value_name = "FRACTION")]
    holdout: Option<f64>,
    /// The memory to use. Larger data gets its structure from a sample, and is then counted in full
    #[arg(long, value_name = "BYTES", default_value = "2G", value_parser = parse_bytes)]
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
    pac: PacArgs,
    #[command(flatten)]
    reading: DataArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Algorithm {
    /// Needs no parameters, and works at any sample size
    Adaptive,
    /// Proves its own error from the data given: in KL with --length, otherwise in L1
    Certified,
    /// Proven in KL divergence, given enough sequences
    ClarkThollard,
    /// Proven in L1 distance, given enough sequences
    PalmerGoldberg,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Goal {
    /// Few states, each of which the data clearly supports
    Compact,
    /// The best predictions, whatever the size
    Predict,
    /// A compact model of normal sequences, calibrated for `pdfa detect`
    Detect,
}

const EXAMPLES: &str = "\
Examples:
  pdfa learn log.csv -o model.json                   An event log, a compact model
  pdfa learn log.csv --holdout 0.2 -o model.json     And say how good it is
  pdfa learn words.txt --goal predict -o words.pdfa  The best predictor
  pdfa learn normal.txt --goal detect -o normal.json For `pdfa detect`
  pdfa learn log.csv --algorithm certified --states 20 --mu 0.1 -o model.json";

pub(crate) fn run(args: Args, job: &Job) -> Result<()> {
    let (options, target) = (args.options(), &args.pac.problem.target);
    let output = args.force.output(&args.output).apart_from(args.data.iter().chain(target));
    let file = output.for_model(args.goal == Goal::Detect)?;
    let examples: Examples = match target {
        None => args.reading.of(&args.data).into(),
        Some(target) if args.data.is_empty() => args.reading.load_model(target)?.into(),
        Some(_) => return Err(Error::new(ErrorKind::Usage, "give DATA or --target, not both")),
    };
    progress::start_workers(options.threads);
    let learned = progress::show(|| pdfa_api::learn(examples, &options, job))?;
    let is_stdout = file.is_stdout();
    file.write(&learned.model)?;
    if is_stdout { Ok(()) } else { print(&learned.summary, args.json, for_people) }
}

impl Args {
    fn options(&self) -> LearnOptions {
        LearnOptions {
            algorithm: match self.algorithm {
                Algorithm::Adaptive => pdfa_api::Algorithm::Adaptive,
                Algorithm::Certified => pdfa_api::Algorithm::Certified,
                Algorithm::ClarkThollard => pdfa_api::Algorithm::ClarkThollard,
                Algorithm::PalmerGoldberg => pdfa_api::Algorithm::PalmerGoldberg,
            },
            goal: match self.goal {
                Goal::Compact => pdfa_api::Goal::Compact,
                Goal::Predict => pdfa_api::Goal::Predict,
                Goal::Detect => pdfa_api::Goal::Detect,
            },
            max_states: self.max_states,
            ends_with: self.ends_with.clone(),
            holdout: self.holdout,
            memory: self.memory,
            threads: self.threads.map(usize::from),
            seed: self.seed,
            pac: self.pac.options(),
        }
    }
}

fn for_people(summary: &LearnSummary) -> io::Result<()> {
    let sizes =
        [("states", summary.states), ("symbols", summary.symbols), ("edges", summary.edges)];
    let mut rows = Vec::from(sizes.map(|(name, size)| (name, size.to_string())));
    let training = summary.training_bits_per_symbol;
    rows.extend(training.map(|bits| ("training bits per symbol", readable(bits))));
    if let Some(held_out) = &summary.held_out {
        rows.push(("held out sequences", held_out.sequences.to_string()));
        rows.push(("held out bits per symbol", readable(held_out.bits_per_symbol)));
        rows.push(("held out accuracy", percent(held_out.accuracy)));
    }
    rows.extend(summary.pac.iter().flat_map(pac_rows));
    rows.extend(summary.certified.iter().flat_map(certified_rows));
    print_table(&Vec::from_iter(rows.into_iter().map(|(name, text)| [name.to_owned(), text])))?;

    if !summary.commonest.is_empty() {
        let aligned = |share: f64| format!("{:6.2}%", 100.0 * share);
        let mut rows = vec![["   data", "  model", "commonest sequences"].map(String::from)];
        rows.extend(summary.commonest.iter().map(|example| {
            [aligned(example.in_data), aligned(example.in_model), sequence_text(&example.symbols)]
        }));
        writeln!(io::stdout())?;
        print_table(&rows)?;
    }
    if let Some(held_out) = &summary.held_out {
        writeln!(io::stdout())?;
        certify::for_people(&held_out.certificate)?;
    }
    Ok(())
}

fn pac_rows(pac: &PacSummary) -> impl Iterator<Item = (&'static str, String)> {
    let rows = [
        ("guarantee", Some(pac.guarantee.to_owned())),
        ("constants", Some(pac.constants.to_owned())),
        ("state bound", Some(pac.state_bound.to_string())),
        ("mu", Some(readable(pac.mu))),
        ("length", pac.length.map(readable)),
        ("epsilon", Some(readable(pac.epsilon))),
        ("delta", Some(readable(pac.delta))),
        ("m0", Some(pac.m0.to_string())),
        ("round size", Some(pac.round_size.to_string())),
        ("estimate size", pac.estimate_size.map(|size| size.to_string())),
        ("rounds", Some(pac.rounds.to_string())),
        ("sequences used", Some(pac.sequences_used.to_string())),
    ];
    rows.into_iter().filter_map(|(name, text)| Some((name, text?)))
}

fn certified_rows(run: &CertifiedSummary) -> impl Iterator<Item = (&'static str, String)> {
    let measure = run.measure.to_uppercase();
    let rows = [
        ("state bound", Some(run.state_bound.to_string())),
        ("mu", Some(readable(run.mu))),
        ("length", run.length.map(readable)),
        ("handed over to", run.handed_over.map(str::to_owned)),
        ("sequences used", Some(run.sequences_used.to_string())),
        ("sequences needed", run.sequences_needed.map(|count| format!("roughly {count}"))),
        ("epsilon", Some(format!("{} in {measure}", certify::rounded_up(run.epsilon)))),
        ("delta", Some(readable(run.delta))),
        ("reached", Some(if run.reached { "yes" } else { "no" }.to_owned())),
        ("guarantee", Some(run.guarantee.to_owned())),
    ];
    rows.into_iter().filter_map(|(name, text)| Some((name, text?)))
}
