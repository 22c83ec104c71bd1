//! `predict`.

use std::collections::{BTreeMap, HashMap};

use pdfa_core::message::option;
use pdfa_core::{Pdfa, Predictor, Situation, Spread, StateId, SymbolId};
use pdfa_linalg::Analysis;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::cases::symbols_named;
use crate::error::require;
use crate::pass::{Pass, first_unknown, note_reading};
use crate::rows::{Nested, columns, row};
use crate::text::{counted, names};
use crate::{Data, Error, Id, Job, Model, Result, Sequence, Sink, Text};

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
    /// Also give the chance that each of these symbols is still to come.
    #[serde(deserialize_with = "crate::values::texts")]
    #[schemars(with = "crate::values::Texts")]
    pub reach: Vec<String>,
}

impl Default for PredictOptions {
    fn default() -> Self {
        Self { top: 5, completions: None, reach: Vec::new() }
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
        /// The chance that each symbol that was asked about is still to come.
        #[serde(skip_serializing_if = "Option::is_none")]
        reach: Option<Nested<BTreeMap<String, f64>>>,
        /// The expected number of symbols still to come.
        #[serde(skip_serializing_if = "Option::is_none")]
        remaining_steps: Option<f64>,
        /// The time from the prefix's last event to the end, if the model has times.
        #[serde(skip_serializing_if = "Option::is_none")]
        remaining_seconds: Option<Nested<Seconds>>,
        /// The prefix's first symbol that the model does not know. The answer then rests on a guess.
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

/// A length of time, with a range that should hold it 80% of the time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Seconds {
    /// The median.
    pub median: f64,
    /// The 10th percentile.
    pub low: f64,
    /// The 90th percentile.
    pub high: f64,
}

impl From<Spread> for Seconds {
    fn from(spread: Spread) -> Self {
        // Differences of times carry rounding below a microsecond.
        let [median, low, high] =
            [spread.median, spread.low, spread.high].map(|own| (own * 1e6).round() / 1e6);
        Self { median, low, high }
    }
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
    let (analysis, symbols) = (
        Analysis::new(pdfa).cancel(job.token().clone()),
        symbols_named(&options.reach, pdfa.alphabet(), "reach")?,
    );
    if window.is_some() && !symbols.is_empty() {
        return Err(Error::usage(format_args!(
            "{} needs whole sequences, and windows have no outcome",
            option("reach")
        )));
    }
    let chances: Result<Vec<Vec<f64>>, _> =
        symbols.par_iter().map(|&symbol| analysis.reach_probabilities(symbol)).collect();
    let chances = chances?;
    // A model whose lengths cannot be solved for still has its next symbols.
    let lengths = window.is_none().then(|| analysis.expected_lengths().ok()).flatten();
    let timing = model.timing.as_ref().filter(|_| window.is_none());
    let columns = columns::<PredictRow>(&[
        ("completions", options.completions.is_some()),
        ("reach", !symbols.is_empty()),
        ("remaining_steps", lengths.is_some()),
        ("remaining_seconds", timing.is_some()),
    ]);
    let (mut answers, mut remembered, mut guessed) = (HashMap::new(), 0, 0);
    pass.stream(&columns, sink, |sink, mut record| {
        record.symbols = &record.symbols[record.symbols.len().saturating_sub(context)..];
        let (state, unknown) =
            (predictor.likeliest_state(record.symbols), first_unknown(record, pdfa));
        guessed += u64::from(state.is_some() && unknown.is_some());
        if remembered > MOST_REMEMBERED {
            (answers, remembered) = (HashMap::new(), 0);
        }
        let (next, completions, reach) = answers.entry(state).or_insert_with(|| {
            let next = next(pdfa, &predictor, state, options.top, window.is_none());
            let completions = options.completions.map(|_| completions(&analysis, state, count));
            let lengths = completions.iter().flatten().map(|found| found.symbols.len() + 1);
            remembered += next.len() + lengths.sum::<usize>() + symbols.len();
            let chances = chances.iter().filter_map(|chances| Some(chances[state?.index()]));
            let reach = (!symbols.is_empty())
                .then(|| BTreeMap::from_iter(options.reach.iter().cloned().zip(chances)));
            (Nested::from(next), completions.map(Nested::from), reach.map(Nested::from))
        });
        let remaining = timing.zip(state).map(|(timing, state)| {
            let is_known = |symbol: &SymbolId| symbol.index() < pdfa.alphabet().len();
            let known: Option<Vec<_>> =
                unknown.as_ref().map(|_| record.symbols.iter().copied().filter(is_known).collect());
            timing.remaining(
                pdfa,
                &Situation::new(known.as_deref().unwrap_or(record.symbols), record.times, state),
            )
        });
        sink.row(PredictRow {
            id: record.id.into(),
            next: next.clone(),
            completions: completions.clone(),
            reach: reach.clone(),
            remaining_steps: lengths.zip(state).map(|(lengths, state)| lengths[state.index()]),
            remaining_seconds: remaining.map(|spread| Seconds::from(spread).into()),
            unknown,
        })
    })?;
    let mut summary = pass.reader.summary();
    if guessed > 0 {
        summary
            .notes
            .push(format!("the state after an unknown symbol was guessed in {guessed} of them"));
    }
    if window.is_some() {
        summary.notes.push(format!("answered from the last {}", counted(context as u64, "symbol")));
    }
    note_reading(job, &summary, pass.reader.alphabet(), pdfa);
    Ok(())
}

/// A window has no end, so there the chance of a stop is shared among the symbols.
fn next(
    pdfa: &Pdfa,
    predictor: &Predictor,
    state: Option<StateId>,
    count: usize,
    may_stop: bool,
) -> Vec<Next> {
    let Some(state) = state else { return Vec::new() };
    let total = if may_stop { 1.0 } else { 1.0 - pdfa.stop(state) };
    (predictor.top(state, count.saturating_add(usize::from(!may_stop))).into_iter())
        .filter(|next| may_stop || next.symbol.is_some())
        .take(count)
        .map(|next| Next {
            symbol: next.symbol.map(|symbol| pdfa.alphabet().name(symbol).into()),
            probability: (next.probability / total).min(1.0),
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
