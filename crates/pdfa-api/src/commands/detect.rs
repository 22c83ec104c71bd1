//! `detect`.

use std::fmt;

use pdfa_core::message::{option, option_set};
use pdfa_core::{Calibration, Pdfa};
use pdfa_detect::{Detector, Finding, Group, Groups};
use pdfa_io::Record;
use pdfa_learn::certify::check_fresh;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::require_fraction;
use crate::pass::{Pass, read_for};
use crate::rows::{Row, row};
use crate::text::{counted, readable};
use crate::{Data, Error, Id, Job, Model, Result, Sink};

/// How readily [`detect`] raises an alarm.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DetectOptions {
    /// The share of normal sequences that may be flagged.
    pub false_alarm: f64,
}

impl Default for DetectOptions {
    fn default() -> Self {
        Self { false_alarm: Detector::DEFAULT_RATE }
    }
}

row! {
    /// The verdict on one sequence. Only an alarm has the fields after `p_value`.
    DetectRow {
        /// What the data calls the sequence.
        id: Id,
        /// Whether it is an alarm.
        anomaly: bool,
        /// The share of normal sequences that are at least as unusual.
        p_value: f64,
        /// The step at fault, from 1.
        position: Option<usize>,
        /// What was there.
        found: Option<String>,
        /// What is normal there.
        expected: Option<String>,
        /// The kind of fault.
        cause: Option<String>,
        /// The line of the event at fault.
        line: Option<u64>,
    }
}

/// How many alarms there were. It displays as one line.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DetectTotals {
    /// All sequences, repeats included.
    pub sequences: u64,
    /// Those that were flagged.
    pub anomalies: u64,
    /// The rate in force, which is above the one asked for if the calibration is too small.
    pub false_alarm: f64,
}

/// The alarms by cause.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DetectSummary {
    /// Their number.
    #[serde(flatten)]
    pub totals: DetectTotals,
    /// Each cause, commonest first.
    pub findings: Vec<AlarmGroup>,
}

/// The alarms with one cause.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AlarmGroup {
    /// The kind of fault.
    pub cause: String,
    /// The number of alarms.
    pub count: u64,
    /// The first of them.
    pub first: Alarm,
}

/// Where and why an alarm was raised.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Alarm {
    /// What the data calls the sequence.
    pub id: Id,
    /// The file that holds it.
    pub file: String,
    /// The line of the event at fault.
    pub line: u64,
    /// The step at fault, from 1.
    pub position: usize,
    /// What was there.
    pub found: String,
    /// What is normal there.
    pub expected: String,
}

/// Sends `sink` the verdict on each sequence, with the reason for each alarm.
///
/// The model comes from [`Goal::Detect`](crate::Goal::Detect) or [`calibrate`].
///
/// # Errors
///
/// If the model is not calibrated, the data cannot be read, or `sink` fails.
pub fn detect(
    model: &Model,
    data: Data,
    options: &DetectOptions,
    job: &Job,
    sink: &mut impl Sink<DetectRow>,
) -> Result<DetectTotals> {
    let mut pass = Pass::for_model(data, model, job)?;
    let mut detector = detector_of(model, options, job)?;
    let mut anomalies = 0;
    pass.stream(DetectRow::COLUMNS, sink, |sink, record| {
        let verdict = detector.judge(record.symbols);
        let finding = verdict.anomaly.then(|| detector.explain(record.symbols));
        let (finding, names) = (finding.as_ref(), record.alphabet);
        anomalies += if verdict.anomaly { record.count } else { 0 };
        sink.row(DetectRow {
            id: record.id.into(),
            anomaly: verdict.anomaly,
            p_value: verdict.p_value,
            position: finding.map(|finding| finding.position),
            found: finding.map(|finding| finding.found(names).to_string()),
            expected: finding.map(|finding| finding.expected(names).to_string()),
            cause: finding.map(|finding| finding.cause.describe(names).to_string()),
            line: finding.map(|finding| source_line(record, finding)),
        })
    })?;
    pass.note_reading(&model.automaton);
    let sequences = pass.reader.summary().sequences;
    let totals = DetectTotals { sequences, anomalies, false_alarm: detector.rate() };
    job.note(totals);
    Ok(totals)
}

/// Like [`detect`], with the alarms grouped by cause instead of a row for each sequence.
pub fn detect_summary(
    model: &Model,
    data: Data,
    options: &DetectOptions,
    job: &Job,
) -> Result<DetectSummary> {
    let mut pass = Pass::for_model(data, model, job)?;
    let mut detector = detector_of(model, options, job)?;
    let mut groups = Groups::default();
    while let Some(record) = pass.next_record()? {
        if detector.judge(record.symbols).anomaly {
            let finding = detector.explain(record.symbols);
            let line = source_line(record, &finding);
            let place = || (Id::from(record.id), record.path.to_string_lossy().into_owned(), line);
            groups.add(finding, record.count, place);
        }
    }
    pass.require_sequences_in_files()?;
    pass.note_reading(&model.automaton);
    let names = pass.reader.alphabet();
    let describe = |Group { alarms, finding, example: (id, file, line), .. }| AlarmGroup {
        cause: finding.cause.describe(names).to_string(),
        count: alarms,
        first: Alarm {
            id,
            file,
            line,
            position: finding.position,
            found: finding.found(names).to_string(),
            expected: finding.expected(names).to_string(),
        },
    };
    let findings: Vec<_> = groups.into_sorted().into_iter().map(describe).collect();
    let totals = DetectTotals {
        sequences: pass.reader.summary().sequences,
        anomalies: findings.iter().map(|group| group.count).sum(),
        false_alarm: detector.rate(),
    };
    Ok(DetectSummary { totals, findings })
}

/// The model with a new calibration on `normal` sequences, which the caller vouches that it was not
/// learned from.
///
/// # Errors
///
/// If the data cannot be read, is recognised as training data, or cannot resolve any rate.
pub fn calibrate(model: &Model, normal: Data, options: &DetectOptions, job: &Job) -> Result<Model> {
    require_fraction("false_alarm", options.false_alarm)?;
    let sample = read_for(model, normal, job)?.0;
    if model.training.iter().any(|training| check_fresh(training, &sample).is_err()) {
        return Err(Error::unsuitable(format_args!(
            "the model was learned from data given to {}, so false alarms would pass the rate; use \
             other normal data, or learn with {}",
            option("calibrate"),
            option_set("goal", "detect")
        )));
    }
    job.stage("calibrating")?;
    let calibration =
        pdfa_detect::calibrate(&model.automaton, model.calibration.as_ref(), &sample)?;
    detector_for(&model.automaton, &calibration, options.false_alarm, job)?;
    let mut calibrated = pdfa_io::Model::clone(model);
    calibrated.calibration = Some(calibration);
    Ok(Model::from(calibrated).named(model.name()))
}

fn detector_of<'a>(model: &'a Model, options: &DetectOptions, job: &Job) -> Result<Detector<'a>> {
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
    detector_for(&model.automaton, calibration, options.false_alarm, job)
}

/// A detector at `rate`, or with a warning at the lowest rate that can be resolved, if any can.
pub(super) fn detector_for<'a>(
    pdfa: &'a Pdfa,
    calibration: &Calibration,
    rate: f64,
    job: &Job,
) -> Result<Detector<'a>> {
    let detector = Detector::new(pdfa, calibration, rate)?;
    if detector.rate() > rate {
        let sequences = counted(calibration.sequences(), "calibration sequence");
        let (asked, reason) = (readable(rate), shortfall(calibration, rate));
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

/// Why `calibration` cannot resolve `rate`, the main reason first.
fn shortfall(calibration: &Calibration, rate: f64) -> String {
    let needed = (1.0 / rate - 1.0 - 1e-9).ceil();
    let too_few = ((calibration.sequences() as f64) < needed || calibration.impossible == 0)
        .then(|| format!("it takes at least {}", readable(needed)));
    let novel = (calibration.impossible > 0)
        .then(|| format!("{} had a symbol or step seen nowhere else", calibration.impossible));
    too_few.into_iter().chain(novel).collect::<Vec<_>>().join(", and ")
}

/// The line of the event at fault, or of the last one if the fault is at the end.
fn source_line(record: Record, finding: &Finding) -> u64 {
    let lines = record.event_lines;
    *lines.get(finding.position - 1).or(lines.last()).unwrap_or(&record.line)
}

impl fmt::Display for DetectTotals {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (alarms, sequences) =
            (counted(self.anomalies, "alarm"), counted(self.sequences, "sequence"));
        write!(
            formatter,
            "{alarms} in {sequences}, at a false-alarm rate of {}",
            readable(self.false_alarm)
        )
    }
}
