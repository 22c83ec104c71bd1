//! `pdfa eval`.

use std::io;
use std::path::PathBuf;

use pdfa_api::text::{counted, duration};
use pdfa_api::{Evaluation, Figures, Job, Result};

use crate::data_args::DataArgs;
use crate::output::{print, print_table};
use crate::progress;

/// Measure how well a model predicts some data, beside plain baselines
///
/// Fewer bits per symbol is better; stop counts as a symbol. Accuracy is the share of symbols that
/// were the first guess. Impossible sequences are counted and left out of all other figures.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The model
    model: PathBuf,
    /// Data that the model was not learned from, or - for standard input
    #[arg(required = true, value_name = "DATA")]
    files: Vec<PathBuf>,
    /// Fit the baselines to this, the model's training data, and add a trigram [default: fit them
    /// to DATA itself, which flatters them]
    #[arg(long, value_name = "FILE")]
    train: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    data: DataArgs,
}

const EXAMPLES: &str = "\
Examples:
  pdfa eval model.json test.csv
  pdfa eval model.json test.csv --train train.csv   A fair race against n-grams";

pub(crate) fn run(args: Args, job: &Job) -> Result<()> {
    let model = args.data.load_model(&args.model)?;
    let (data, train) = (args.data.of(&args.files), args.data.of_any(&args.train));
    print(&progress::show(|| pdfa_api::eval(&model, data, train, job))?, args.json, for_people)
}

fn for_people(evaluation: &Evaluation) -> io::Result<()> {
    let mut table = vec![["", "bits per symbol", "perplexity", "accuracy"].map(String::from)];
    table.push(row("model".to_owned(), &evaluation.model));
    table.extend(evaluation.baselines.iter().map(|(name, figures)| match *name {
        "uniform" => row((*name).to_owned(), figures),
        _ => row(format!("{name} of {}", evaluation.baselines_fitted_to), figures),
    }));
    print_table(&table)?;
    if let Some(time) = evaluation.remaining_time {
        let (error, in_range) = (duration(time.mean_error_seconds), 100.0 * time.in_range);
        print_table(&[[format!(
            "remaining time: {error} off on average, and within its 80% range for {in_range:.1}%"
        )]])?;
    }
    let left_out = if evaluation.impossible > 0 { " and left out" } else { "" };
    let sequences = counted(evaluation.sequences, "sequence");
    print_table(&[[format!("{sequences}, {} impossible{left_out}", evaluation.impossible)]])
}

fn row(name: String, figures: &Figures) -> [String; 4] {
    [
        name,
        format!("{:.4}", figures.bits_per_symbol),
        format!("{:.3}", figures.perplexity),
        format!("{:.1}%", 100.0 * figures.accuracy),
    ]
}
