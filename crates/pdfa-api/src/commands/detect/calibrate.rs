//! Calibrating a model, and the rate that its calibration can resolve.

use pdfa_core::message::{option, option_set};
use pdfa_core::{Calibration, Sample, SampleBuilder};
use pdfa_detect::Detector;
use pdfa_learn::certify::check_fresh;

use super::results::DetectOptions;
use super::streams::Streams;
use crate::error::require_fraction;
use crate::pass::Pass;
use crate::text::{counted, percent, readable};
use crate::{Data, Error, Job, Model, Result};

/// The model with a new calibration on `normal` sequences, which the caller vouches that it was not
/// learned from.
///
/// # Errors
///
/// If the data cannot be read, is recognised as training data, or cannot resolve any rate.
pub fn calibrate(model: &Model, normal: Data, options: &DetectOptions, job: &Job) -> Result<Model> {
    require_fraction("false_alarm", options.false_alarm)?;
    let mut pass = Pass::for_model(normal, model, job)?;
    let window = pass.reader.summary().splitting.window;
    let (mut judged, mut streams) = (SampleBuilder::new(), window.map(Streams::new));
    while let Some(record) = pass.next_record()? {
        judged.push(record.symbols, record.count);
        streams.iter_mut().for_each(|streams| streams.push(record));
    }
    pass.reader.require_sequences()?;
    pass.note_reading(&model.automaton);
    let sample = judged.finish(pass.reader.alphabet().clone());
    if model.training.iter().any(|training| check_fresh(training, &sample).is_err()) {
        return Err(Error::unsuitable(format_args!(
            "the model was learned from data given to {}, so false alarms would pass the rate; use \
             other normal data, or learn with {}",
            option("calibrate"),
            option_set("goal", "detect")
        )));
    }
    job.stage("calibrating")?;
    let (pdfa, earlier) = (&model.automaton, model.calibration.as_ref());
    let calibration = match streams {
        Some(streams) => {
            let windowing = streams.windowing();
            pdfa_detect::calibrate_windows(
                pdfa,
                earlier,
                &streams.finish(sample.alphabet()),
                windowing,
            )?
        }
        None => pdfa_detect::calibrate(pdfa, earlier, &sample)?,
    };
    detector_for(model, &calibration, options.false_alarm, job)?;
    let mut calibrated = pdfa_io::Model::clone(model);
    (calibrated.calibration, calibrated.splitting.window) = (Some(calibration), window);
    Ok(Model::from(calibrated).named(model.name()))
}

pub(super) fn detector_of<'a>(
    model: &'a Model,
    options: &DetectOptions,
    job: &Job,
) -> Result<Detector<'a>> {
    require_fraction("false_alarm", options.false_alarm)?;
    let calibration = model.calibration.as_ref().ok_or_else(|| {
        Error::unsuitable(format_args!(
            "{}: the model is not calibrated; learn it with {}, or pass {} with normal sequences \
             that it was not learned from",
            model.name().display(),
            option_set("goal", "detect"),
            option("calibrate")
        ))
    })?;
    detector_for(model, calibration, options.false_alarm, job)
}

/// A detector at `rate`, or with a warning at the lowest rate that can be resolved, if any can.
pub(in crate::commands) fn detector_for<'a>(
    model: &'a pdfa_io::Model,
    calibration: &Calibration,
    rate: f64,
    job: &Job,
) -> Result<Detector<'a>> {
    let mut detector = Detector::new(&model.automaton, calibration, rate)?;
    let of_order = detector.rate();
    if let Some(timing) = model.timing.as_ref().filter(|_| calibration.windowing().is_none()) {
        detector = detector.with_times(timing.slowness());
    }
    if detector.rate() > rate {
        let sequences = match calibration.windowing() {
            Some(_) => counted(apart(calibration), "separate calibration window"),
            None => counted(apart(calibration), "calibration sequence"),
        };
        let asked = readable(rate);
        let reason = match of_order > rate {
            true => shortfall(calibration, rate),
            false => "slow steps take a part of it".to_owned(),
        };
        if detector.rate() >= 1.0 {
            return Err(Error::unsuitable(format_args!(
                "{sequences} cannot resolve any false-alarm rate, let alone {asked}, as {reason}; \
                 give more normal data or, if it is one long stream, cut it into sequences with {}",
                option_set("window", "N")
            )));
        }
        job.warn(format_args!(
            "{sequences} cannot resolve a false-alarm rate of {asked}, as {reason}; the lowest that \
             can be resolved is {}, so detection uses that. More normal data lowers it.",
            readable(detector.rate())
        ));
    }
    Ok(detector)
}

/// Fails if the sequences have so little in common that nothing is normal. It spares learning from
/// every fold, which takes longest on just such data.
pub(in crate::commands) fn require_common_symbols(sample: &Sample) -> Result<()> {
    const MOST_LONE: f64 = 0.9;
    // By symbol: the last sequence that had it, and its events unless another had it too.
    let mut holders = vec![(usize::MAX, Some(0u64)); sample.alphabet().len()];
    for (index, (symbols, count)) in sample.iter().enumerate() {
        for symbol in symbols {
            let (last, events) = holders[symbol.index()];
            let is_lone = count == 1 && [index, usize::MAX].contains(&last);
            holders[symbol.index()] = (index, events.filter(|_| is_lone).map(|events| events + 1));
        }
    }
    let lone: u64 = holders.iter().filter_map(|holder| holder.1).sum();
    let share = lone as f64 / sample.symbol_count().max(1) as f64;
    if share <= MOST_LONE {
        return Ok(());
    }
    Err(Error::unsuitable(format_args!(
        "{} cannot resolve any false-alarm rate, as {} of the events have a symbol that no other \
         sequence has; give more data, take ids out of the symbols or, if it is one long stream, \
         cut it into sequences with {}",
        counted(sample.sequence_count(), "sequence"),
        percent(share),
        option_set("window", "N")
    )))
}

/// Why `calibration` cannot resolve `rate`, the main reason first.
fn shortfall(calibration: &Calibration, rate: f64) -> String {
    let needed = (1.0 / rate - 1.0 - 1e-9).ceil();
    let too_few = ((apart(calibration) as f64) < needed || calibration.impossible == 0)
        .then(|| format!("it takes at least {}", readable(needed)));
    let impossible = (calibration.impossible as f64 / calibration.overlap()).ceil();
    let novel =
        (impossible > 0.0).then(|| format!("{impossible} had a symbol or step seen nowhere else"));
    too_few.into_iter().chain(novel).collect::<Vec<_>>().join(", and ")
}

/// The normal sequences, with overlapping windows counted as one.
fn apart(calibration: &Calibration) -> u64 {
    (calibration.sequences() as f64 / calibration.overlap()).round() as u64
}

/// Warns that the rate does not hold for windows of another size than the model's.
pub(super) fn check_window(model: &Model, window: Option<pdfa_io::Window>, job: &Job) {
    if window.map(|window| window.size) != model.splitting.window.map(|window| window.size) {
        job.warn(format_args!(
            "the model was not calibrated for this {}, so the false-alarm rate does not hold; learn \
             it with the same one",
            option("window")
        ));
    }
}
