//! `pdfa report`.

use std::path::PathBuf;

use pdfa_core::{Evaluation, SampleBuilder, Scorer, Survey};
use pdfa_io::Model;
use pdfa_learn::baseline::Baseline;
use pdfa_report::{Fit, model_page};

use crate::data_args::DataArgs;
use crate::output::{note_reading, page_file, write_text};

/// The most surprising sequences that the page lists.
const SURPRISES: usize = 10;

/// Write one offline HTML page that draws a model and lets you explore it
///
/// The page has a flow chart with a slider for detail, traces the sequences that you type, and lists
/// the main figures and the likeliest sequences. With DATA it adds the fit, the lengths beside the
/// model's, and the most surprising sequences.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The model
    model: PathBuf,
    /// Data to set beside the model, or - for standard input
    #[arg(value_name = "DATA")]
    files: Vec<PathBuf>,
    /// The page to write, or - for standard output
    #[arg(short, long, value_name = "OUT.html")]
    output: PathBuf,
    #[command(flatten)]
    data: DataArgs,
}

const EXAMPLES: &str = "\
Examples:
  pdfa report model.json -o model.html
  pdfa report model.json new.csv -o new.html   Also see where new data departs from the model";

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let output = page_file(&args.output, args.files.iter().chain([&args.model]))?;
    let model = args.data.load_model(&args.model)?;
    let fit = (!args.files.is_empty()).then(|| measure(&args, &model)).transpose()?;
    write_text(&model_page(&args.model, &model.automaton, fit.as_ref()), output)
}

fn measure(args: &Args, model: &Model) -> anyhow::Result<Fit> {
    let (pdfa, mut reader) = (&model.automaton, args.data.open_for(model, &args.files)?);
    let scorer = Scorer::new(pdfa);
    let (mut survey, mut sample) = (Survey::new(&scorer, SURPRISES), SampleBuilder::new());
    while let Some(record) = reader.next_record()? {
        survey.add(record.symbols, record.count, || record.id.to_string());
        sample.push(record.symbols, record.count);
    }
    reader.require_sequences()?;
    note_reading(&reader.summary(), reader.alphabet(), pdfa);
    let sample = sample.finish(reader.alphabet().clone());
    let possible = sample.possible_under(pdfa);
    Ok(Fit {
        files: args.files.clone(),
        is_training: model.was_trained_on(&sample),
        evaluation: Evaluation::of(pdfa, &sample),
        bigram: Baseline::Bigram.evaluate(&possible, &possible),
        lengths: survey.lengths().clone(),
        surprises: survey.surprises().to_vec(),
        alphabet: sample.alphabet().clone(),
    })
}
