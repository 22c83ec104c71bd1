//! Detection on data that has an end.

use pdfa_core::Fingerprinter;
use pdfa_core::message::command;
use pdfa_detect::{Detector, Group, Groups, Judged, Opening};
use pdfa_io::Record;

use super::calibrate::{check_window, detector_of};
use super::departure::Lookout;
use super::results::{
    Alarm, AlarmGroup, DetectOptions, DetectRow, DetectSummary, DetectTotals, Place, note_joined,
};
use super::waiting::{Cut, Queue};
use crate::pass::Pass;
use crate::text::counted;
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
    let mut queue = Queue::default();
    pass.stream_any(&columns, sink, |sink, record| {
        let Judged { verdict, finding, if_open, .. } = judge.judge(record);
        let told = finding.as_ref().map(|finding| (finding, Place::of(record, finding)));
        let row = DetectRow::new(record.id.into(), verdict, told, record.alphabet);
        queue.offer(row, if_open).map_or(Ok(()), |row| sink.row(row))
    })?;
    queue.finish(|if_open| judge.cut.excuses(if_open)).try_for_each(|row| sink.row(row))?;
    sink.flush()?;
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
    let (mut groups, mut doubtful) = (Groups::default(), Vec::new());
    while let Some(record) = pass.next_record()? {
        let Judged { finding: Some(finding), if_open, .. } = judge.judge(record) else { continue };
        let Place { path, line, text } = Place::of(record, &finding);
        let place = || (path.to_string_lossy().into_owned(), line, text.map(str::to_owned));
        let example = || (Id::from(record.id), place());
        match if_open {
            Some(if_open) => doubtful.push((if_open, finding, example())),
            None => groups.add(finding, record.count, example),
        }
    }
    for (_, finding, example) in doubtful.into_iter().filter(|own| !judge.cut.excuses(own.0)) {
        groups.add(finding, 1, || example);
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
    let findings = groups.into_sorted().into_iter().map(describe).collect();
    Ok(DetectSummary { totals: judge.finish(&pass, job), findings })
}

/// Judges the records of one pass.
struct Judge<'a> {
    model: &'a Model,
    detector: Detector<'a>,
    lookout: Lookout<'a>,
    has_counts: bool,
    /// Before any is excused as open.
    anomalies: u64,
    is_pipe: bool,
    cut: Cut,
    opening: Opening,
    /// The cases that were no alarm because they seem to have begun before the log.
    joined: u64,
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
        let lookout = Lookout::new(model, pass.reader.summary().splitting.window, options, job);
        let is_pipe = !pass.reader.can_rewind();
        let room = model.training.iter().map(|training| training.sequences).max();
        Ok((
            pass,
            Self {
                model,
                opening: detector.opening(),
                joined: 0,
                detector,
                lookout,
                has_counts: false,
                anomalies: 0,
                is_pipe,
                cut: Cut::default(),
                seen: Fingerprinter::default(),
                room,
            },
        ))
    }

    #[inline]
    fn judge(&mut self, record: Record<'_>) -> Judged {
        self.room = self.room.and_then(|room| room.checked_sub(record.count));
        if self.room.is_some() {
            self.seen.push(record.symbols, record.count, record.alphabet);
        }
        let mut judged = self.detector.judge_case(record.symbols, record.times);
        let is_of_events = !record.event_lines.is_empty() && self.model.timing.is_some();
        let began = record.times.first().filter(|_| is_of_events);
        let rest = began.filter(|&&time| self.opening.admits(Some(time)));
        let rest = rest.and_then(|_| self.detector.judge_rest(record.symbols, record.times));
        let lacks_start = rest.is_some();
        if let Some(rest) = rest {
            self.opening.confirm();
            if judged.verdict.anomaly {
                self.joined += u64::from(!rest.verdict.anomaly);
                judged = rest;
            }
        }
        // A sequence on one line of a pipe is whole, and is answered at once.
        if self.model.timing.is_some()
            && record.count == 1
            && (!self.is_pipe || !record.event_lines.is_empty())
        {
            self.cut.see(record.times);
        } else {
            judged.if_open = None;
        }
        // A table of counts has no order to watch.
        self.has_counts |= record.count > 1;
        if !self.has_counts && !lacks_start {
            self.lookout.observe_case(record.symbols, judged.if_open);
        }
        self.anomalies += if judged.verdict.anomaly { record.count } else { 0 };
        judged
    }

    fn finish(mut self, pass: &Pass<'_>, job: &Job) -> DetectTotals {
        self.lookout.finish(|if_open| self.cut.may_be_open(if_open));
        pass.note_reading(&self.model.automaton);
        if self.cut.excused > 0 {
            let open = counted(self.cut.excused, "case");
            job.note(format_args!(
                "{open} may not have ended when the log was cut, with no fault so far"
            ));
        }
        note_joined(self.joined, "case", job);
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
            anomalies: self.anomalies - self.cut.excused,
            false_alarm: self.detector.rate(),
            drift_after: self.lookout.left_after,
        }
    }
}
