//! `eval`.

use pdfa_core::{LogEnd, Pdfa, Situation, Timing};
use pdfa_detect::Detector;
use pdfa_io::Record;
use pdfa_learn::baseline::Baseline;
use serde::{Serialize, Serializer};

use crate::pass::Pass;
use crate::whole_cases::{WholeCases, ends_with};
use crate::{Data, Job, Model, Result, Text};

/// How well a model predicts some data. Impossible sequences, and cases that an end of the log has
/// cut off, are left out of all the figures.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The model's figures.
    #[serde(flatten)]
    pub model: Figures,
    /// All sequences but those cut off, repeats included.
    pub sequences: u64,
    /// How many cases seem not to have ended, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub open_cases: Option<u64>,
    /// How many seem to have begun before the log, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub midway_cases: Option<u64>,
    /// Those of probability zero.
    pub impossible: u64,
    /// The symbols in the data that the model does not know.
    pub unknown_symbols: Vec<Text>,
    /// Each baseline's name and figures on the same sequences, simplest first.
    #[serde(serialize_with = "as_map")]
    pub baselines: Vec<(&'static str, Figures)>,
    /// `training data`, or `this data`, which flatters them.
    pub baselines_fitted_to: &'static str,
    /// How well the remaining time is predicted, if the model and the data have times.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remaining_time: Option<TimeFigures>,
}

/// How well the time to the end of a case is predicted, after each of its events but the last.
/// Cases that may still be open are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TimeFigures {
    /// The number of predictions.
    pub prefixes: u64,
    /// The mean absolute error of the median.
    pub mean_error_seconds: f64,
    /// The share of the true times that were in the 80% range.
    pub in_range: f64,
}

/// How well one predictor does. Stop counts as a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figures {
    /// The mean surprise of a step. Fewer is better.
    pub bits_per_symbol: f64,
    /// The number of equally likely choices that would be as surprising.
    pub perplexity: f64,
    /// The share of steps that were the first guess.
    pub accuracy: f64,
}

/// Measures how well a model predicts `data`, beside n-grams.
///
/// The baselines are fitted to `train`, the model's training data, and then include a trigram.
/// Without it they are fitted to `data` itself.
///
/// # Errors
///
/// If the data cannot be read, is empty, or has only open cases.
pub fn eval(model: &Model, data: Data, train: Option<Data>, job: &Job) -> Result<Evaluation> {
    let (pdfa, ends_with) = (&model.automaton, ends_with(model));
    let mut pass = Pass::for_model(data, model, job)?;
    // Each case's last time, the silence within which it may be open, and its figures.
    let mut timed = Vec::new();
    let cases = WholeCases::read(&mut pass, model, |record, _| {
        let Some((timing, &last)) = model.timing.as_ref().zip(record.times.last()) else { return };
        let silence = match record.symbols.last().filter(|_| !ends_with.is_empty()) {
            Some(symbol) => (!ends_with.contains(symbol)).then_some(f64::INFINITY),
            None => timing.slowness().longest_silence(pdfa, record.symbols, Detector::DEFAULT_RATE),
        };
        timed.push((last, silence, TimeFigures::of(timing, pdfa, record)));
    })?;
    let (end, mut times) =
        (LogEnd::of(timed.iter().map(|own| own.0).collect()), TimeFigures::default());
    for ((last, silence, own), &lacks_start) in timed.into_iter().zip(&cases.lacks_start) {
        let has_ended = silence.is_none_or(|most| end.silence(last) > most);
        if has_ended && !lacks_start && !end.is_placeholder(last) {
            times.add(own);
        }
    }
    pass.note_reading(pdfa);
    if model.was_trained_on(&cases.all) {
        job.warn("this is the model's training data, so the figures look better than they would on new data");
    }
    cases.note(job)?;
    let (sample, open, midway) = (&cases.whole, cases.open, cases.midway());
    let read = |train| WholeCases::read(&mut Pass::for_model(train, model, job)?, model, |_, _| {});
    let training = train.map(read).transpose()?.map(|cases| cases.whole);
    job.stage("evaluating")?;
    let evaluation = pdfa_core::Evaluation::of(pdfa, sample);

    // Every predictor is judged on the same sequences.
    let possible = sample.possible_under(pdfa);
    let mut kinds = vec![Baseline::Uniform, Baseline::Unigram, Baseline::Bigram];
    kinds.extend(training.is_some().then_some(Baseline::Trigram));
    let evaluate = |kind: Baseline| {
        job.token().check()?;
        let found = kind.evaluate(training.as_ref().unwrap_or(&possible), &possible);
        Ok((kind.name(), Figures::of(&found)))
    };
    let unknown = sample.alphabet().names().skip(pdfa.alphabet().len());
    Ok(Evaluation {
        model: Figures::of(&evaluation),
        sequences: evaluation.sequences,
        open_cases: (open > 0).then_some(open),
        midway_cases: (midway > 0).then_some(midway),
        impossible: evaluation.impossible,
        unknown_symbols: unknown.map(Text::from).collect(),
        baselines: kinds.into_iter().map(evaluate).collect::<Result<_>>()?,
        baselines_fitted_to: if training.is_some() { "training data" } else { "this data" },
        remaining_time: (times.prefixes > 0).then_some(times),
    })
}

impl TimeFigures {
    fn of(timing: &Timing, pdfa: &Pdfa, record: Record<'_>) -> Self {
        /// Times are rounded to under a microsecond.
        const ROUNDING: f64 = 1e-6;
        let Some(end) = record.times.last().filter(|_| pdfa.walk(record.symbols).is_some()) else {
            return Self::default();
        };
        let (mut figures, mut state) = (Self::default(), pdfa.start());
        let mut situation = Situation::new(&[], &[], state);
        for (&symbol, time) in record.symbols.iter().zip(&record.times[..record.times.len() - 1]) {
            state = pdfa.step(state, symbol).map_or(state, |edge| edge.target);
            situation = situation.then(symbol, state, time - record.times[0]);
            let (guess, truth) = (timing.remaining(pdfa, &situation), end - time);
            let is_in_range = (guess.low - ROUNDING..=guess.high + ROUNDING).contains(&truth);
            figures.add(Self {
                prefixes: record.count,
                mean_error_seconds: (guess.median - truth).abs(),
                in_range: f64::from(is_in_range),
            });
        }
        figures
    }

    fn add(&mut self, other: Self) {
        self.prefixes += other.prefixes;
        let share = other.prefixes as f64 / self.prefixes.max(1) as f64;
        self.mean_error_seconds += share * (other.mean_error_seconds - self.mean_error_seconds);
        self.in_range += share * (other.in_range - self.in_range);
    }
}

impl Figures {
    fn of(evaluation: &pdfa_core::Evaluation) -> Self {
        Self {
            bits_per_symbol: evaluation.bits_per_symbol(),
            perplexity: evaluation.perplexity(),
            accuracy: evaluation.accuracy(),
        }
    }
}

fn as_map<S: Serializer>(entries: &[(&str, Figures)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(entries.iter().copied())
}
