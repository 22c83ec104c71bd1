//! `predict`.

use std::collections::HashMap;

use pdfa_core::{Pdfa, Predictor, StateId};
use pdfa_linalg::Analysis;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::require;
use crate::pass::{Pass, first_unknown, note_reading};
use crate::rows::{Nested, columns, row};
use crate::text::{counted, names};
use crate::{Data, Id, Job, Model, Result, Sequence, Sink, Text};

/// The symbols in the answers that are remembered. Prefixes that reach one state share its answer.
const MOST_REMEMBERED: usize = 1 << 20;

/// What [`predict`] gives.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PredictOptions {
    /// How many next symbols to list.
    pub top: usize,
    /// Also list so many of the most probable ways to finish.
    pub completions: Option<usize>,
}

impl Default for PredictOptions {
    fn default() -> Self {
        Self { top: 5, completions: None }
    }
}

row! {
    /// What follows one prefix. For an impossible prefix the lists are empty.
    PredictRow {
        /// What the data calls the prefix.
        id: Id,
        /// The likeliest next symbols, best first.
        next: Nested<Vec<Next>>,
        /// The likeliest ways to finish, if they were asked for.
        #[serde(skip_serializing_if = "Option::is_none")]
        completions: Option<Nested<Vec<Completion>>>,
        /// The prefix's first symbol that the model does not know.
        unknown: Option<Text>,
    }
}

/// Something that can come next.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Next {
    /// The symbol, or `None` for stop.
    #[schemars(with = "Option<String>")]
    pub symbol: Option<Text>,
    /// Its probability after the prefix.
    pub probability: f64,
}

/// A way to finish.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Completion {
    /// The symbols before the stop.
    #[schemars(with = "Vec<String>")]
    pub symbols: Sequence,
    /// Their probability after the prefix.
    pub probability: f64,
}

/// Sends `sink` what follows each of some unfinished sequences.
///
/// With windows of N symbols, a prefix is not cut up: its last N - 1 symbols give the answer.
///
/// # Errors
///
/// If the data cannot be read, or `sink` fails.
pub fn predict(
    model: &Model,
    prefixes: Data,
    options: &PredictOptions,
    job: &Job,
    sink: &mut impl Sink<PredictRow>,
) -> Result<()> {
    let count = options.completions.unwrap_or(0);
    require(count <= 1_000_000, "completions", count as f64, "at most 1000000")?;
    let pdfa = &model.automaton;
    let window = prefixes.options.to_read_options()?.splitting.window.or(model.splitting.window);
    let context = window.map_or(usize::MAX, |window| window.size.get() - 1);
    let mut pass = Pass::adjusted(prefixes, Some(model), job, |reading| reading.keep_whole = true)?;

    let predictor = Predictor::new(pdfa);
    // Only completions need the analysis, which passes over the whole model.
    let analysis = options.completions.map(|_| Analysis::new(pdfa));
    let (mut answers, mut remembered) = (HashMap::new(), 0);
    let columns = columns::<PredictRow>(&[("completions", analysis.is_some())]);
    pass.stream(&columns, sink, |sink, mut record| {
        record.symbols = &record.symbols[record.symbols.len().saturating_sub(context)..];
        let state = pdfa.walk(record.symbols);
        if remembered > MOST_REMEMBERED {
            (answers, remembered) = (HashMap::new(), 0);
        }
        let (next, completions) = answers.entry(state).or_insert_with(|| {
            let next = next(pdfa, &predictor, state, options.top);
            let completions = analysis.as_ref().map(|analysis| completions(analysis, state, count));
            let lengths = completions.iter().flatten().map(|found| found.symbols.len() + 1);
            remembered += next.len() + lengths.sum::<usize>();
            (Nested::from(next), completions.map(Nested::from))
        });
        sink.row(PredictRow {
            id: record.id.into(),
            next: next.clone(),
            completions: completions.clone(),
            unknown: state.is_none().then(|| first_unknown(record, pdfa)).flatten(),
        })
    })?;
    let mut summary = pass.reader.summary();
    if window.is_some() {
        summary.notes.push(format!("answered from the last {}", counted(context as u64, "symbol")));
    }
    note_reading(job, &summary, pass.reader.alphabet(), pdfa);
    Ok(())
}

fn next(pdfa: &Pdfa, predictor: &Predictor, state: Option<StateId>, count: usize) -> Vec<Next> {
    (state.into_iter().flat_map(|state| predictor.top(state, count)))
        .map(|next| Next {
            symbol: next.symbol.map(|symbol| pdfa.alphabet().name(symbol).into()),
            probability: next.probability,
        })
        .collect()
}

fn completions(analysis: &Analysis, state: Option<StateId>, count: usize) -> Vec<Completion> {
    (state.into_iter().flat_map(|state| analysis.likeliest_suffixes(state, count)))
        .map(|likely| Completion {
            symbols: names(analysis.automaton().alphabet(), &likely.symbols),
            probability: likely.log_prob.exp(),
        })
        .collect()
}
