//! `pdfa learn`.

mod intake;
mod summary;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::ensure;
use pdfa_core::{Evaluation, Fingerprint, Sample};
use pdfa_io::Model;
use pdfa_learn::adaptive::{self, Learner};
use pdfa_learn::certify::Certifier;
use pdfa_learn::pac;

use self::intake::Intake;
use self::summary::Summary;
use super::certify::check_independent;
use super::detect::detector_for;
use crate::data_args::DataArgs;
use crate::figures::percent;
use crate::output::{UsageError, calibrated_model_file, counted, model_file, note, readable};
use crate::pac_args::{self, PacArgs};
use crate::progress;
use crate::values::{parse_bytes, parse_fraction};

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
    /// The learner
    #[arg(long, value_enum, default_value_t = Algorithm::Adaptive)]
    algorithm: Algorithm,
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

/// The chance that the certificate of `--holdout` is wrong.
const HOLDOUT_DELTA: f64 = 0.05;

const EXAMPLES: &str = "\
Examples:
  pdfa learn log.csv -o model.json                   An event log, a compact model
  pdfa learn log.csv --holdout 0.2 -o model.json     And say how good it is
  pdfa learn words.txt --goal predict -o words.pdfa  The best predictor
  pdfa learn normal.txt --goal detect -o normal.json For `pdfa detect`";

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let inputs: Vec<_> = args.data.iter().map(PathBuf::as_path).chain(args.pac.target()).collect();
    let output = match args.goal {
        Goal::Detect => calibrated_model_file(&args.output, &inputs)?,
        Goal::Compact | Goal::Predict => model_file(&args.output, &inputs)?,
    };
    let threads = args.threads.map_or(0, usize::from);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread();
    pdfa_io::with_signals_held(|| pool.build_global())?;
    let (model, summary) = match args.algorithm {
        Algorithm::Adaptive if args.pac.any_given() => {
            let text = "the PAC options need --algorithm clark-thollard or palmer-goldberg";
            return Err(UsageError(text.into()).into());
        }
        Algorithm::Adaptive => learn_adaptive(&args)?,
        Algorithm::ClarkThollard => learn_pac(&args, pac::Algorithm::ClarkThollard)?,
        Algorithm::PalmerGoldberg => learn_pac(&args, pac::Algorithm::PalmerGoldberg)?,
    };
    let is_stdout = output.is_stdout();
    progress::show("writing", || model.write(output))?;
    if !is_stdout {
        summary.print(args.json)?;
    }
    Ok(())
}

fn learn_pac(args: &Args, algorithm: pac::Algorithm) -> anyhow::Result<(Model, Summary)> {
    if args.goal != Goal::Compact || args.max_states.is_some() || args.holdout.is_some() {
        let text = "--goal, --max-states and --holdout are for the adaptive algorithm";
        return Err(UsageError(text.into()).into());
    }
    let (model, entries) =
        pac_args::learn(algorithm, &args.pac, &args.data, &args.reading, args.seed)?;
    let mut summary = Summary::of(&model.automaton);
    for (key, value) in entries {
        let text = value.as_f64().map(readable).or(value.as_str().map(str::to_owned));
        summary.add(key, value, text.unwrap_or_default());
    }
    Ok((model, summary))
}

fn learn_adaptive(args: &Args) -> anyhow::Result<(Model, Summary)> {
    let reader = args.reading.open(&args.data)?;
    let holdout = args.holdout.unwrap_or(0.0);
    // A calibration holds only for the probabilities that it was made with.
    let will_count = args.goal != Goal::Detect;
    let learner = args.learner();
    let mut intake = progress::show("reading", || {
        Intake::read(
            reader,
            learner.largest_sample(args.memory),
            args.memory / 8,
            will_count,
            holdout,
            args.seed,
        )
    })?;
    let kept = counted(intake.sample.sequence_count(), "sequence");
    if intake.is_whole() {
        note(intake.summary());
    } else if will_count {
        note(format_args!(
            "the data passes --memory: finding the structure on {kept}, then counting all"
        ));
    } else {
        note(format_args!(
            "{}\nthe data passes --memory: learning from {kept} chosen at random",
            intake.summary()
        ));
    }
    ensure!(!intake.sample.is_empty(), "--holdout took every sequence; lower it or give more data");
    if args.holdout.is_some() {
        check_independent(&intake.summary().splitting)?;
    }

    let sample = &intake.sample;
    let (model, training) = progress::show("learning", || {
        rayon::join(|| learn_for_goal(args.goal, &learner, sample), || Fingerprint::of(sample))
    });
    let mut model = model?;
    if will_count && !intake.is_whole() {
        model.automaton = progress::show("counting", || intake.count_rest(&model.automaton))?;
        note(intake.summary());
    }
    model.splitting = intake.summary().splitting;
    let mut summary = Summary::of(&model.automaton);
    // After counting the rest, the sample is only the part that the model fits best.
    if intake.is_whole() || !will_count {
        summary.add_fit(&model.automaton, &intake.sample);
    }
    std::iter::once(training).chain(intake.input()).for_each(|data| model.add_training(data));
    if args.holdout.is_some() {
        if intake.held_out_share() < 1.0 {
            note(format_args!(
                "the held-out sequences pass --memory too: evaluating on a random {} of them",
                percent(intake.held_out_share())
            ));
        }
        let held_out = intake.into_held_out();
        ensure!(!held_out.is_empty(), "--holdout took no sequence; raise it or give more data");
        let certifier = Certifier::new(HOLDOUT_DELTA)?.seed(args.seed);
        let certificate =
            progress::show("certifying", || certifier.certify(&model.automaton, &held_out))?;
        summary.add_held_out(&Evaluation::of(&model.automaton, &held_out), certificate);
    }
    Ok((model, summary))
}

fn learn_for_goal(goal: Goal, learner: &Learner, sample: &Sample) -> anyhow::Result<Model> {
    Ok(match goal {
        Goal::Compact | Goal::Predict => Model::new(learner.learn(sample)?),
        Goal::Detect => {
            let (automaton, calibration) = pdfa_detect::learn(sample, learner)?;
            detector_for(&automaton, &calibration, pdfa_detect::Detector::DEFAULT_RATE)?;
            let mut model = Model::new(automaton);
            model.calibration = Some(calibration);
            model
        }
    })
}

impl Args {
    fn learner(&self) -> Learner {
        let goal = match self.goal {
            Goal::Compact | Goal::Detect => adaptive::Goal::Compact,
            Goal::Predict => adaptive::Goal::Predict,
        };
        let max_states = self.max_states.map_or(usize::MAX, NonZeroUsize::get);
        Learner::new().goal(goal).max_states(max_states).seed(self.seed)
    }
}
