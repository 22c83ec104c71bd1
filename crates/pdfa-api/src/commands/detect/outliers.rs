//! `outliers`.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::PathBuf;

use pdfa_core::message::{option, option_set};
use pdfa_core::{SampleBuilder, SymbolId};
use pdfa_detect::{DetectError, Finding, TimedCase};
use pdfa_io::Record;
use pdfa_learn::adaptive::Learner;
use schemars::JsonSchema;
use serde::Deserialize;

use super::calibrate::require_common_symbols;
use super::results::{DetectRow, DetectTotals, Place};
use crate::error::require;
use crate::pass::Pass;
use crate::text::counted;
use crate::{Data, DataOptions, Error, Id, Job, Result, Sink};

/// How [`outliers`] judges.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct OutliersOptions {
    /// Also mark the most unusual cases up to this share of the log, whether or not they stand apart.
    pub false_alarm: f64,
    /// The seed of the learner's random choices.
    pub seed: u64,
}

/// Sends `sink` each case of one unlabelled log, the most unusual first, with its explanation.
///
/// Each is judged by a model that did not see it, and marked if it stands apart from the rest. Windows do not overlap, since one would give its
/// neighbours away.
///
/// # Errors
///
/// If the data cannot be read or has fewer than two cases, or `sink` fails.
pub fn outliers(
    mut data: Data,
    options: &OutliersOptions,
    job: &Job,
    sink: &mut impl Sink<DetectRow>,
) -> Result<DetectTotals> {
    let false_alarm = options.false_alarm;
    require((0.0..1.0).contains(&false_alarm), "false_alarm", false_alarm, "from 0 to below 1")?;
    let DataOptions { window, stride, .. } = data.options;
    if stride.is_some() && stride < window {
        return Err(Error::usage(format_args!(
            "{} is less than {}, so a window would be judged by a model that saw most of it; leave it out",
            option("stride"),
            option("window")
        )));
    }
    data.options.stride = stride.or(window);
    let mut pass = Pass::adjusted(data, None, job, |reading| reading.keeps_text = true)?;
    let mut log = Log::default();
    while let Some(record) = pass.next_record()? {
        log.push(record);
    }
    pass.reader.require_sequences()?;
    let read = pass.reader.summary();
    job.note(&read);
    job.finish_reading(read.clone());
    job.stage("learning")?;
    log.indices = HashMap::new();
    let sample = std::mem::take(&mut log.sample).finish(pass.reader.alphabet().clone());
    if sample.sequence_count() > 1 {
        require_common_symbols(&sample)?;
    }
    let learner = Learner::new().seed(options.seed).cancel(job.token().clone());
    let timed = log.timed();
    let cases = Vec::from_iter(
        timed
            .iter()
            .map(|&(index, case)| TimedCase { index, times: &log.times[case.times.clone()] }),
    );
    let found =
        pdfa_detect::outliers_with_times(&sample, &cases, &learner).map_err(
            |error| match error {
                DetectError::TooFewToCompare(_) => Error::from(error).remedy(format_args!(
                    "cut one long stream into sequences with {}",
                    option_set("window", "N")
                )),
                error => error.into(),
            },
        )?;

    sink.begin(&DetectRow::columns(read.splitting.templates.is_some()));
    let mut anomalies = 0;
    // A case's places are its own, so they tell it from others with its id.
    let apart: HashSet<usize> = found
        .ranked
        .iter()
        .filter_map(|outlier| Some(timed[outlier.case?].1.places.start))
        .collect();
    for outlier in &found.ranked {
        job.token().check()?;
        let mut verdict = outlier.verdict;
        verdict.anomaly |= verdict.p_value <= false_alarm;
        anomalies += if verdict.anomaly { outlier.count } else { 0 };
        let alone = outlier.case.map(|case| timed[case].1);
        let alike = if alone.is_some() { &[][..] } else { &log.cases[outlier.index] };
        for case in alike.iter().filter(|case| !apart.contains(&case.places.start)).chain(alone) {
            let told = outlier.finding.as_ref().map(|finding| {
                let (path, line) = log.place(case, finding);
                (finding, Place { path, line, text: pass.reader.line_text(path, line) })
            });
            sink.row(DetectRow::new(case.id.clone(), verdict, told, sample.alphabet()))?;
        }
    }
    sink.flush()?;
    let totals =
        DetectTotals { sequences: read.sequences, anomalies, false_alarm, drift_after: None };
    let (marked, cases) = (counted(anomalies, "outlier"), counted(read.sequences, "sequence"));
    job.note(format_args!("{marked} in {cases}"));
    Ok(totals)
}

/// The distinct sequences, and the cases that have each.
#[derive(Default)]
struct Log {
    sample: SampleBuilder,
    indices: HashMap<Vec<SymbolId>, usize>,
    /// In the order of the sample.
    cases: Vec<Vec<Case>>,
    /// The index in `paths` and the line of each event, or one for a case that has a line to itself.
    places: Vec<(usize, u64)>,
    paths: Vec<PathBuf>,
    times: Vec<f64>,
}

struct Case {
    id: Id,
    places: Range<usize>,
    times: Range<usize>,
}

impl Log {
    fn push(&mut self, record: Record<'_>) {
        self.sample.push(record.symbols, record.count);
        let index = self.indices.get(record.symbols).copied().unwrap_or_else(|| {
            self.indices.insert(record.symbols.to_vec(), self.cases.len());
            self.cases.push(Vec::new());
            self.cases.len() - 1
        });
        let start = self.places.len();
        let lines = if record.event_lines.is_empty() { &[record.line] } else { record.event_lines };
        for (position, &line) in lines.iter().enumerate() {
            let path = record.event_path(position);
            let known = self.paths.iter().rposition(|other| other.as_os_str() == path.as_os_str());
            self.places.push((known.unwrap_or(self.paths.len()), line));
            self.paths.extend(known.is_none().then(|| path.to_owned()));
        }
        let first_time = self.times.len();
        self.times.extend(record.times.iter().filter(|_| record.count == 1));
        let (places, times) = (start..self.places.len(), first_time..self.times.len());
        self.cases[index].push(Case { id: record.id.into(), places, times });
    }

    /// The cases with times, each with the index of its sequence.
    fn timed(&self) -> Vec<(usize, &Case)> {
        let all = self
            .cases
            .iter()
            .enumerate()
            .flat_map(|(index, own)| own.iter().map(move |case| (index, case)));
        all.filter(|(_, case)| !case.times.is_empty()).collect()
    }

    fn place(&self, case: &Case, finding: &Finding) -> (&PathBuf, u64) {
        let (path, line) =
            self.places[(case.places.start + finding.position).min(case.places.end) - 1];
        (&self.paths[path], line)
    }
}
