//! Detection on data that has an end.

use std::collections::BTreeMap;

use pdfa_core::message::command;
use pdfa_core::{Fingerprinter, SlowStep};
use pdfa_detect::{Detector, Finding, Group, Groups, Verdict};
use pdfa_io::Record;

use super::calibrate::{check_window, detector_of};
use super::departure::Lookout;
use super::results::{
    Alarm, AlarmGroup, DetectOptions, DetectRow, DetectSummary, DetectTotals, Place,
};
use super::slow::{self, SlowSteps};
use crate::pass::Pass;
use crate::{Data, Id, Job, Model, Result, Sink};

/// Sends `sink` the verdict on each sequence, with the reason for each alarm.
///
/// The model comes from [`Goal::Detect`](crate::Goal::Detect) or [`calibrate`](super::calibrate()).
/// Data with no sequences has no alarms, and is no failure.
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
    let columns = DetectRow::columns(data.options.is_log(model));
    let (mut pass, mut judge) = Judge::open(model, data, options, job)?;
    pass.stream_any(&columns, sink, |sink, record| {
        let (verdict, finding, slow_step) = judge.judge(record);
        if let Some(step) = slow_step {
            return sink.row(slow::row(slow::alarm(record, step), verdict));
        }
        let told = finding.as_ref().map(|finding| (finding, Place::of(record, finding)));
        sink.row(DetectRow::new(record.id.into(), verdict, told, record.alphabet))
    })?;
    let totals = judge.finish(&pass, job);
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
    let (mut pass, mut judge) = Judge::open(model, data, options, job)?;
    let (mut groups, mut slow_groups) = (Groups::default(), BTreeMap::new());
    while let Some(record) = pass.next_record()? {
        let (_, finding, slow_step) = judge.judge(record);
        if let Some(alarm) = slow_step.map(|step| slow::alarm(record, step)) {
            slow_groups
                .entry(alarm.cause.clone())
                .or_insert(AlarmGroup { count: 0, ..alarm })
                .count += record.count;
        }
        let Some(finding) = finding else { continue };
        let Place { path, line, text } = Place::of(record, &finding);
        let place = || (path.to_string_lossy().into_owned(), line, text.map(str::to_owned));
        groups.add(finding, record.count, || (Id::from(record.id), place()));
    }
    let names = pass.reader.alphabet();
    let describe = |Group { alarms, finding, example: (id, (file, line, text)), .. }| AlarmGroup {
        cause: finding.cause.describe(names).to_string(),
        count: alarms,
        first: Alarm {
            id,
            file,
            line,
            position: finding.position,
            found: finding.found(names).to_string(),
            expected: finding.expected(names).to_string(),
            text,
        },
    };
    let mut findings: Vec<_> =
        groups.into_sorted().into_iter().map(describe).chain(slow_groups.into_values()).collect();
    findings.sort_by_key(|group| std::cmp::Reverse(group.count));
    Ok(DetectSummary { totals: judge.finish(&pass, job), findings })
}

/// Judges the records of one pass.
struct Judge<'a> {
    model: &'a Model,
    detector: Detector<'a>,
    slow_steps: Option<SlowSteps<'a>>,
    lookout: Lookout<'a>,
    has_counts: bool,
    anomalies: u64,
    /// Identifies the data, until it is larger than any that the model was learned from.
    seen: Fingerprinter,
    /// How many more sequences that takes.
    room: Option<u64>,
}

impl<'a> Judge<'a> {
    fn open(
        model: &'a Model,
        data: Data,
        options: &DetectOptions,
        job: &'a Job,
    ) -> Result<(Pass<'a>, Self)> {
        let pass = Pass::adjusted(data, Some(model), job, |reading| reading.keeps_text = true)?;
        let detector = detector_of(model, options, job)?;
        check_window(model, pass.reader.summary().splitting.window, job);
        let slow_steps = SlowSteps::of(model, detector.rate(), job);
        let lookout =
            Lookout::new(model, pass.reader.summary().splitting.window, options.false_alarm, job);
        let room = model.training.iter().map(|training| training.sequences).max();
        Ok((
            pass,
            Self {
                model,
                detector,
                slow_steps,
                lookout,
                has_counts: false,
                anomalies: 0,
                seen: Fingerprinter::default(),
                room,
            },
        ))
    }

    #[inline]
    fn judge(&mut self, record: Record<'_>) -> (Verdict, Option<Finding>, Option<SlowStep>) {
        self.room = self.room.and_then(|room| room.checked_sub(record.count));
        if self.room.is_some() {
            self.seen.push(record.symbols, record.count, record.alphabet);
        }
        let mut verdict = self.detector.judge(record.symbols);
        let slow_step = self.slow_steps.as_ref().and_then(|slow| slow.join(&mut verdict, record));
        // A table of counts has no order to watch.
        self.has_counts |= record.count > 1;
        if !self.has_counts {
            self.lookout.observe(record.symbols);
        }
        self.anomalies += if verdict.anomaly { record.count } else { 0 };
        let is_of_order = verdict.anomaly && slow_step.is_none();
        (verdict, is_of_order.then(|| self.detector.explain(record.symbols)), slow_step)
    }

    fn finish(self, pass: &Pass<'_>, job: &Job) -> DetectTotals {
        pass.note_reading(&self.model.automaton);
        let seen = self.seen.fingerprint();
        if self.room.is_some() && self.model.training.iter().any(|training| training.matches(&seen))
        {
            job.warn(format_args!(
                "the model was learned from this data, so it takes the faults in it for normal; to \
                 find those, use {}",
                command("outliers")
            ));
        }
        let sequences = pass.reader.summary().sequences;
        DetectTotals {
            sequences,
            anomalies: self.anomalies,
            false_alarm: self.detector.rate(),
            drift_after: self.lookout.left_after,
        }
    }
}
