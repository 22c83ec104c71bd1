//! `eval`.

use pdfa_core::{LogEnd, Pdfa, Sample, SampleBuilder, Situation, SymbolId, Timing};
use pdfa_detect::Detector;
use pdfa_io::Record;
use pdfa_learn::baseline::Baseline;
use pdfa_learn::cases::CaseSample;
use serde::{Serialize, Serializer};

use crate::pass::Pass;
use crate::text::counted;
use crate::{Data, Error, Job, Model, Result, Text};

/// How well a model predicts some data. Impossible sequences and open cases are left out of all the
/// figures.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The model's figures.
    #[serde(flatten)]
    pub model: Figures,
    /// All sequences but the open cases, repeats included.
    pub sequences: u64,
    /// How many cases seem not to have ended, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub open_cases: Option<u64>,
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
    let pdfa = &model.automaton;
    let ends_with =
        Vec::from_iter(model.ends_with.iter().filter_map(|name| pdfa.alphabet().id(name)));
    let mut pass = Pass::for_model(data, model, job)?;
    let (mut times, mut last_times) = (TimeFigures::default(), Vec::new());
    // The figures of each case that is open unless it has been silent for longer than some time.
    let mut doubtful = Vec::new();
    let (all, sample) = read(&mut pass, pdfa, &ends_with, |record| {
        let Some((timing, &last)) = model.timing.as_ref().zip(record.times.last()) else { return };
        let own = TimeFigures::of(timing, pdfa, record);
        last_times.push(last);
        if ends_with.is_empty() {
            let slowness = timing.slowness();
            let silence = slowness.longest_silence(pdfa, record.symbols, Detector::DEFAULT_RATE);
            doubtful.push((last, silence, own));
        } else if record.symbols.last().is_some_and(|last| ends_with.contains(last)) {
            doubtful.push((last, None, own));
        }
    })?;
    let end = LogEnd::of(last_times);
    for (last, silence, own) in doubtful {
        if !end.is_placeholder(last) && silence.is_none_or(|most| end.silence(last) > most) {
            times.add(own);
        }
    }
    pass.note_reading(pdfa);
    if model.was_trained_on(&all) {
        job.warn("this is the model's training data, so the figures look better than they would on new data");
    }
    let open = all.sequence_count() - sample.sequence_count();
    if sample.is_empty() {
        return Err(Error::unsuitable("no case has ended; give data that has whole ones"));
    } else if open > 0 {
        job.note(format_args!("left out {} that may not have ended", counted(open, "case")));
    }
    let read = |train| read(&mut Pass::for_model(train, model, job)?, pdfa, &ends_with, |_| {});
    let training = train.map(read).transpose()?.map(|(_, ended)| ended);
    job.stage("evaluating")?;
    let evaluation = pdfa_core::Evaluation::of(pdfa, &sample);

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
        impossible: evaluation.impossible,
        unknown_symbols: unknown.map(Text::from).collect(),
        baselines: kinds.into_iter().map(evaluate).collect::<Result<_>>()?,
        baselines_fitted_to: if training.is_some() { "training data" } else { "this data" },
        remaining_time: (times.prefixes > 0).then_some(times),
    })
}

/// Shows `see` each record, and returns all the sequences and those that have ended.
fn read(
    pass: &mut Pass<'_>,
    pdfa: &Pdfa,
    ends_with: &[SymbolId],
    mut see: impl FnMut(Record<'_>),
) -> Result<(Sample, Sample)> {
    let (mut sample, mut cases) = (SampleBuilder::new(), CaseSample::new(false));
    while let Some(record) = pass.next_record()? {
        sample.push(record.symbols, record.count);
        cases.push(record.symbols, record.times, record.count);
        see(record);
    }
    pass.reader.require_sequences()?;
    let all = sample.finish(pass.reader.alphabet().clone());
    // The end of a window is not that of a case.
    let has_windows = pass.reader.summary().splitting.window.is_some();
    let ended = match has_windows || cases.is_empty() && ends_with.is_empty() {
        true => all.clone(),
        false => cases.open_shares(pdfa, all.alphabet(), ends_with).ended(&all, pdfa),
    };
    Ok((all, ended))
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
