//! `fit`.

use pdfa_core::message::command;
use pdfa_core::{Alphabet, Cases, Fingerprint, Fingerprinter};
use pdfa_io::Record;
use pdfa_learn::cases::{CaseSample, RefineOptions};
use pdfa_learn::fit::Fitter;
use schemars::JsonSchema;
use serde::Deserialize;

use super::detect::Normal;
use crate::cases::{refine, symbols_named};
use crate::pass::Pass;
use crate::text::counted;
use crate::{Counts, Data, Error, Job, Model, Result};

/// How much of the data is held to calibrate a detector again.
const CALIBRATION_BYTES: usize = 64 << 20;

/// How [`fit`] takes its data.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FitOptions {
    /// The symbols that end a case. Cases that end otherwise count as still open.
    #[serde(deserialize_with = "crate::values::texts")]
    #[schemars(with = "crate::values::Texts")]
    pub ends_with: Vec<String>,
}

impl FitOptions {
    /// The symbols that end a case: those given, or else those that `model` was given.
    fn ends_for<'a>(&'a self, model: &'a Model) -> &'a [String] {
        if self.ends_with.is_empty() { &model.ends_with } else { &self.ends_with }
    }
}

/// Re-estimates a model's probabilities on new data, keeping its structure.
///
/// The data streams by once. A learned model takes in new symbols. A sequence that any other model
/// rules out is left out, with a warning. A detector is calibrated again, on the new data.
/// Times in the data replace those of the model.
///
/// # Errors
///
/// If the data cannot be read, or the model rules out all of it.
pub fn fit(old: &Model, data: Data, options: &FitOptions, job: &Job) -> Result<Model> {
    let mut pass = Pass::for_model(data, old, job)?.keeping_cases(Cases::STORED);
    let window = pass.reader.summary().splitting.window;
    let mut normal = old.calibration.as_ref().map(|_| Normal::new(window, CALIBRATION_BYTES));
    let keep = |record: Record<'_>| normal.iter_mut().for_each(|normal| normal.push(record));
    let counts = count_in(&mut pass, old, options, job, keep)?;
    refit(old, &counts, normal.map(|normal| (normal, pass.reader.alphabet())), options, job)
}

/// The first half of [`fit`]: counts one part of the data, wherever that part is.
///
/// ```
/// use pdfa_api::{Data, FitOptions, Job, Model, count, fit_counts};
///
/// let (model, job) = (Model::load("../../fixtures/service-target.json")?, Job::new());
/// let options = FitOptions::default();
/// let mut counts = count(&model, Data::path("../../fixtures/service-normal.txt"), &options, &job)?;
/// counts.merge(&count(&model, Data::path("../../fixtures/service-test.txt"), &options, &job)?)?;
/// assert_eq!(fit_counts(&model, &counts, None, &options, &job)?.training[0].sequences, 3500);
/// # Ok::<(), pdfa_api::Error>(())
/// ```
///
/// # Errors
///
/// If the data cannot be read or is empty.
pub fn count(old: &Model, data: Data, options: &FitOptions, job: &Job) -> Result<Counts> {
    count_in(
        &mut Pass::for_model(data, old, job)?.keeping_cases(Cases::STORED),
        old,
        options,
        job,
        |_| {},
    )
}

fn count_in(
    pass: &mut Pass<'_>,
    old: &Model,
    options: &FitOptions,
    job: &Job,
    mut keep: impl FnMut(Record<'_>),
) -> Result<Counts> {
    let mut fitter = Fitter::new(&old.automaton);
    let mut seen = Fingerprinter::default();
    let mut cases = CaseSample::new(!options.ends_for(old).is_empty());
    let (mut left_out, mut first_left_out) = (0, None);
    pass.stage("counting")?;
    while let Some(record) = pass.next_record()? {
        seen.push(record.symbols, record.count, record.alphabet);
        keep(record);
        cases.push(record.symbols, record.times, record.count);
        if !fitter.add(record.symbols, record.count) {
            left_out += record.count;
            first_left_out
                .get_or_insert_with(|| format!("{}, line {}", record.path.display(), record.line));
        }
    }
    pass.reader.require_sequences()?;
    let read = pass.reader.summary();
    job.note(&read);
    let steps = fitter.into_counts(pass.reader.alphabet());
    let left_out = first_left_out.map(|place| (place, left_out));
    Ok(Counts {
        steps,
        cases: (cases, pass.reader.alphabet().clone()),
        splitting: read.splitting,
        data: Fingerprint { cases: pass.cases.clone(), ..seen.fingerprint() },
        left_out,
    })
}

/// The second half of [`fit`]: re-estimates the model that `counts` were made on.
///
/// A detector is calibrated again on `normal`, a random share of the data that was counted.
///
/// # Errors
///
/// If they were made on another model, it ruled out every sequence, or a detector gets no `normal`.
pub fn fit_counts(
    old: &Model,
    counts: &Counts,
    normal: Option<Data>,
    options: &FitOptions,
    job: &Job,
) -> Result<Model> {
    if !counts.steps.belong_to(&old.automaton) {
        return Err(Error::unsuitable("the counts were made on another model"));
    }
    let Some(data) = normal.filter(|_| old.calibration.is_some()) else {
        return refit(old, counts, None, options, job);
    };
    let mut pass = Pass::for_model(data, old, job)?;
    let mut normal = Normal::new(pass.reader.summary().splitting.window, CALIBRATION_BYTES);
    while let Some(record) = pass.next_record()? {
        normal.push(record);
    }
    refit(old, counts, Some((normal, pass.reader.alphabet())), options, job)
}

/// `normal` has the sequences to calibrate a detector on, and their alphabet.
fn refit(
    old: &Model,
    counts: &Counts,
    normal: Option<(Normal, &Alphabet)>,
    options: &FitOptions,
    job: &Job,
) -> Result<Model> {
    if old.calibration.is_some() && normal.is_none() {
        return Err(Error::usage(
            "a detector needs some of the counted sequences too, to be calibrated on",
        ));
    }
    if let Some((place, left_out)) = &counts.left_out {
        if *left_out == counts.data.sequences {
            return Err(Error::unsuitable(format_args!(
                "{place}: the model rules out this sequence and every other; use {} for this data",
                command("learn")
            )));
        }
        job.warn(format_args!(
            "left out {} that the model rules out, the first at {place}",
            counted(*left_out, "sequence")
        ));
    }
    let known = counts.steps.known;
    let mut taken =
        counts.steps.rows.iter().flat_map(|row| &row.edges).filter(|edge| edge.probability > 0.0);
    if known > 0
        && counts.steps.alphabet.len() > known
        && !taken.any(|edge| edge.symbol.index() < known)
    {
        return Err(Error::unsuitable(format_args!(
            "the data has no symbol in common with the model; check how it is read, or use {} for it",
            command("learn")
        )));
    }
    job.stage("estimating")?;
    let mut model = pdfa_io::Model::new(counts.steps.refit(&old.automaton));
    let added = model.automaton.alphabet().len() - old.automaton.alphabet().len();
    if added > 0 {
        job.note(format_args!("new symbols added to the alphabet: {added}"));
    }
    model.splitting = counts.splitting.clone();
    let (cases, alphabet) = &counts.cases;
    let mut refining = RefineOptions::default();
    refining.keeps_probabilities = old.calibration.is_some();
    let ends_with = options.ends_for(old);
    refining.ends_with = symbols_named(ends_with, model.automaton.alphabet(), "ends_with")?;
    refine(&mut model, cases, alphabet, counts.data.sequences, &refining, job)?;
    model.timing = model.timing.or_else(|| old.timing.clone());
    model.training = old.training.clone();
    model.add_training(counts.data.clone());
    if !old.extras.is_empty() {
        job.warn(format_args!(
            "left out sections that this pdfa does not know, and so cannot bring up to date: {:?}",
            Vec::from_iter(old.extras.keys())
        ));
    }
    if let Some(((normal, alphabet), earlier)) = normal.zip(old.calibration.as_ref()) {
        let earlier = (&old.automaton, earlier);
        normal.recalibrate(earlier, &mut model, alphabet, &counts.cases, ends_with, job)?;
    }
    Ok(model.into())
}
