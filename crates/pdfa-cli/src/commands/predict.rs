//! `pdfa predict`.

use std::collections::HashMap;
use std::path::PathBuf;

use pdfa_core::{Pdfa, Predictor, StateId};
use pdfa_io::Reader;
use pdfa_linalg::Analysis;
use serde::Serialize;

use crate::data_args::DataArgs;
use crate::output::{Rows, counted, json_text, note_reading};

/// The answers that are remembered, in bytes. Prefixes that reach one state share its answer.
const MOST_REMEMBERED: usize = 64 << 20;

/// Predict what follows each prefix: JSON Lines of `id` and `next`
///
/// `next` lists the likeliest symbols with their probabilities; the symbol null is stop. For an
/// impossible prefix the lists are empty, and `unknown` names its first symbol that the model does
/// not know. In a line format, the empty prefix is written ε.
///
/// With windows of N symbols, a prefix is not cut up: its last N - 1 symbols give the answer.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The model
    model: PathBuf,
    /// Files of unfinished sequences in any data format, or - for standard input
    #[arg(required = true, value_name = "PREFIXES")]
    files: Vec<PathBuf>,
    /// How many next symbols to list
    #[arg(long, value_name = "K", default_value_t = 5)]
    top: usize,
    /// Also list the K most probable ways to finish, as `completions`
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    completions: Option<u32>,
    /// Accepted as for other commands; the output is always JSON Lines
    #[arg(long, hide = true)]
    json: bool,
    #[command(flatten)]
    data: DataArgs,
}

const EXAMPLES: &str = "\
Examples:
  pdfa predict model.json open-cases.csv --top 3
  echo 'connect auth_ok' | pdfa predict model.json - --completions 2";

#[derive(Serialize)]
struct Next<'a> {
    symbol: Option<&'a str>,
    probability: f64,
}

#[derive(Serialize)]
struct Completion<'a> {
    symbols: Vec<&'a str>,
    probability: f64,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let model = args.data.load_model(&args.model)?;
    let pdfa = &model.automaton;
    let mut options = args.data.options();
    let window = options.splitting.window.or(model.splitting.window);
    let context = window.map_or(usize::MAX, |window| window.size.get() - 1);
    options.keep_whole = true;
    let mut reader = Reader::for_model(&args.files, &options, &model)?;
    let predictor = Predictor::new(pdfa);
    // Only completions need the analysis, which passes over the whole model.
    let completing = args.completions.map(|count| (Analysis::new(pdfa), count as usize));
    let answer = |state: Option<StateId>| -> serde_json::Result<Vec<String>> {
        let mut fields = vec![json_text(&next(pdfa, &predictor, state, args.top))?];
        if let Some((analysis, count)) = &completing {
            fields.push(json_text(&completions(analysis, state, *count))?);
        }
        Ok(fields)
    };
    let columns: &[&str] = match args.completions {
        Some(_) => &["id", "next", "completions", "unknown"],
        None => &["id", "next", "unknown"],
    };
    let (mut answers, mut remembered) = (HashMap::new(), 0);
    Rows::new(columns, true).for_each(&mut reader, |rows, mut record| {
        record.symbols = &record.symbols[record.symbols.len().saturating_sub(context)..];
        let state = pdfa.walk(record.symbols);
        if !answers.contains_key(&state) {
            if remembered > MOST_REMEMBERED {
                (answers, remembered) = (HashMap::new(), 0);
            }
            let fields = answer(state)?;
            remembered += fields.iter().map(String::len).sum::<usize>();
            answers.insert(state, fields);
        }
        rows.id(record.id);
        for field in &answers[&state] {
            rows.raw(field);
        }
        rows.unknown(record, pdfa).end()
    })?;
    let mut summary = reader.summary();
    if window.is_some() {
        summary.notes.push(format!("answered from the last {}", counted(context as u64, "symbol")));
    }
    note_reading(&summary, reader.alphabet(), pdfa);
    Ok(())
}

fn next<'a>(
    pdfa: &'a Pdfa,
    predictor: &Predictor,
    state: Option<StateId>,
    count: usize,
) -> Vec<Next<'a>> {
    (state.into_iter().flat_map(|state| predictor.top(state, count)))
        .map(|next| Next {
            symbol: next.symbol.map(|symbol| pdfa.alphabet().name(symbol)),
            probability: next.probability,
        })
        .collect()
}

fn completions<'a>(
    analysis: &Analysis<'a>,
    state: Option<StateId>,
    count: usize,
) -> Vec<Completion<'a>> {
    let alphabet = analysis.automaton().alphabet();
    (state.into_iter().flat_map(|state| analysis.likeliest_suffixes(state, count)))
        .map(|likely| Completion {
            symbols: likely.symbols.iter().map(|&symbol| alphabet.name(symbol)).collect(),
            probability: likely.log_prob.exp(),
        })
        .collect()
}
