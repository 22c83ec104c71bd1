//! `pdfa eval`.

use std::path::PathBuf;

use pdfa_core::Evaluation;
use pdfa_learn::baseline::Baseline;
use serde_json::{Value, json};

use crate::data_args::DataArgs;
use crate::output::{counted, json_number, note, note_reading, print_json, print_table};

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

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let model = args.data.load_model(&args.model)?;
    let pdfa = &model.automaton;
    let (sample, summary) = args.data.open_for(&model, &args.files)?.into_sample()?;
    note_reading(&summary, sample.alphabet(), pdfa);
    if model.was_trained_on(&sample) {
        note("this is the model's training data, which flatters it");
    }
    let evaluation = Evaluation::of(pdfa, &sample);

    // Every row of the table is over the same sequences.
    let possible = sample.possible_under(pdfa);
    let mut kinds = vec![Baseline::Uniform, Baseline::Unigram, Baseline::Bigram];
    let mut training = None;
    if !args.train.is_empty() {
        training = Some(args.data.open_for(&model, &args.train)?.into_sample()?.0);
        kinds.push(Baseline::Trigram);
    }
    let evaluate =
        |kind: Baseline| kind.evaluate(training.as_ref().unwrap_or(&possible), &possible);
    let baselines: Vec<_> = kinds.into_iter().map(|kind| (kind, evaluate(kind))).collect();
    let fitted_to = if training.is_some() { "training data" } else { "this data" };

    if args.json {
        let mut object = figures(&evaluation);
        object["sequences"] = evaluation.sequences.into();
        object["impossible"] = evaluation.impossible.into();
        object["unknown_symbols"] = sample.alphabet().names().skip(pdfa.alphabet().len()).collect();
        object["baselines"] =
            baselines.iter().map(|(kind, found)| (kind.name(), figures(found))).collect();
        object["baselines_fitted_to"] = fitted_to.into();
        return Ok(print_json(&object)?);
    }
    let mut table = vec![["", "bits per symbol", "perplexity", "accuracy"].map(String::from)];
    table.push(row("model".to_owned(), &evaluation));
    table.extend(baselines.iter().map(|(kind, found)| match kind {
        Baseline::Uniform => row(kind.name().to_owned(), found),
        _ => row(format!("{} of {fitted_to}", kind.name()), found),
    }));
    print_table(&table)?;
    let left_out = if evaluation.impossible > 0 { " and left out" } else { "" };
    let sequences = counted(evaluation.sequences, "sequence");
    Ok(print_table(&[[format!("{sequences}, {} impossible{left_out}", evaluation.impossible)]])?)
}

fn figures(evaluation: &Evaluation) -> Value {
    json!({
        "bits_per_symbol": json_number(evaluation.bits_per_symbol()),
        "perplexity": json_number(evaluation.perplexity()),
        "accuracy": evaluation.accuracy(),
    })
}

fn row(name: String, evaluation: &Evaluation) -> [String; 4] {
    [
        name,
        format!("{:.4}", evaluation.bits_per_symbol()),
        format!("{:.3}", evaluation.perplexity()),
        format!("{:.1}%", 100.0 * evaluation.accuracy()),
    ]
}
