//! `fit`.

use pdfa_core::Fingerprinter;
use pdfa_core::message::{command, option};
use pdfa_learn::fit::Fitter;

use crate::pass::Pass;
use crate::{Data, Error, Job, Model, Result};

/// Re-estimates a model's probabilities on new data, keeping its structure.
///
/// The data streams by once. A learned model takes in new symbols. A sequence that any other model
/// rules out is left out, with a warning.
///
/// # Errors
///
/// If the data cannot be read, or the model rules out all of it.
pub fn fit(old: &Model, data: Data, job: &Job) -> Result<Model> {
    let mut pass = Pass::for_model(data, old, job)?;
    let mut fitter = Fitter::new(&old.automaton);
    let mut seen = Fingerprinter::default();
    let (mut left_out, mut first_left_out) = (0, None);
    pass.stage("counting")?;
    while let Some(record) = pass.next_record()? {
        seen.push(record.symbols, record.count, record.alphabet);
        if !fitter.add(record.symbols, record.count) {
            left_out += record.count;
            first_left_out
                .get_or_insert_with(|| format!("{}, line {}", record.path.display(), record.line));
        }
    }
    pass.reader.require_sequences()?;
    let read = pass.reader.summary();
    job.note(&read);
    if let Some(place) = first_left_out {
        if left_out == read.sequences {
            return Err(Error::unsuitable(format_args!(
                "{place}: the model rules out this sequence and every other; use {} for this data",
                command("learn")
            )));
        }
        job.warn(format_args!(
            "left out {left_out} that the model rules out, the first at {place}"
        ));
    }

    let mut model = pdfa_io::Model::new(fitter.finish(pass.reader.alphabet()));
    let added = model.automaton.alphabet().len() - old.automaton.alphabet().len();
    if added > 0 {
        job.note(format_args!("new symbols added to the alphabet: {added}"));
    }
    model.splitting = read.splitting;
    model.training = old.training.clone();
    model.add_training(seen.fingerprint());
    if old.calibration.is_some() {
        job.warn(format_args!(
            "the new model is not calibrated, since its probabilities have changed; give {} other \
             normal data with {}",
            command("detect"),
            option("calibrate")
        ));
    }
    if !old.extras.is_empty() {
        job.warn(format_args!(
            "left out sections that this pdfa does not know, and so cannot bring up to date: {:?}",
            Vec::from_iter(old.extras.keys())
        ));
    }
    Ok(model.into())
}
