//! What detection is asked, and what it gives.

use std::fmt;
use std::path::Path;

use pdfa_core::Alphabet;
use pdfa_detect::{Detector, Finding, Verdict};
use pdfa_io::Record;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::rows::{Column, columns, row};
use crate::text::{counted, readable};
use crate::{Id, Job};

/// How readily [`detect`](super::detect()) raises an alarm.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DetectOptions {
    /// The share of normal sequences that may be flagged.
    pub false_alarm: f64,
    /// Warn if the data as a whole has left the model.
    pub watch_stream: bool,
}

impl Default for DetectOptions {
    fn default() -> Self {
        Self { false_alarm: Detector::DEFAULT_RATE, watch_stream: true }
    }
}

row! {
    /// The verdict on one sequence. Only an alarm or an outlier has the fields after `p_value`.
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
        /// The file that holds that line. Only a raw log has this column.
        file: Option<String>,
        /// The start of that line. Only a raw log has this column.
        text: Option<String>,
    }
}

/// Where an event stands in the input.
pub(super) struct Place<'a> {
    pub(super) path: &'a Path,
    pub(super) line: u64,
    /// Only that of a raw log is kept.
    pub(super) text: Option<&'a str>,
}

impl<'a> Place<'a> {
    /// That of the event at fault, or of the last one if the fault is at the end.
    pub(super) fn of(record: Record<'a>, finding: &Finding) -> Self {
        let index = (finding.position - 1).min(record.symbols.len().saturating_sub(1));
        let line = record.event_lines.get(index).copied().unwrap_or(record.line);
        Self { path: record.event_path(index), line, text: record.event_text(index) }
    }
}

impl DetectRow {
    pub(super) fn columns(is_log: bool) -> Vec<Column> {
        columns::<Self>(&[("file", is_log), ("text", is_log)])
    }

    /// That of a sequence which is no alarm.
    pub(super) fn normal(id: Id, p_value: f64) -> Self {
        let (position, found, expected, cause, line, file, text) = Default::default();
        Self { id, anomaly: false, p_value, position, found, expected, cause, line, file, text }
    }

    #[inline]
    pub(super) fn new(
        id: Id,
        verdict: Verdict,
        told: Option<(&Finding, Place<'_>)>,
        names: &Alphabet,
    ) -> Self {
        let (finding, place) = told.unzip();
        let quoted = place.as_ref().and_then(|place| Some((place.path, place.text?)));
        Self {
            id,
            anomaly: verdict.anomaly,
            p_value: verdict.p_value,
            position: finding.map(|finding| finding.position),
            found: finding.map(|finding| finding.found(names).to_string()),
            expected: finding.map(|finding| finding.expected(names).to_string()),
            cause: finding.map(|finding| finding.cause.describe(names).to_string()),
            line: place.map(|place| place.line),
            file: quoted.map(|(path, _)| path.to_string_lossy().into_owned()),
            text: quoted.map(|(_, text)| text.to_owned()),
        }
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
    /// If the stream as a whole has left the model: the sequences after which that was clear.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drift_after: Option<u64>,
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
    /// The start of the line, in a raw log.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

/// Says how many cases or sessions were no alarm because they seem to have begun before the log.
pub(super) fn note_joined(count: u64, noun: &str, job: &Job) {
    if count > 0 {
        let joined = counted(count, noun);
        job.note(format_args!("{joined} may have begun before the log did, with no fault since"));
    }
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
