//! Detection on events as they happen.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use pdfa_core::message::option;
use pdfa_core::{Alphabet, SymbolId, Windowing};
use pdfa_detect::{Event, Report, Sessions, StartOrder};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::calibrate::{check_window, detector_of};
use super::departure::Lookout;
use super::inbox::{Batch, Inbox, Item};
use super::results::{DetectOptions, DetectRow, DetectTotals, Place, note_joined};
use crate::text::counted;
use crate::values::{parse_duration, parsed};
use crate::{Data, Error, Id, Job, Model, Result, Sink};

/// How often quiet sessions and cancelling are looked at while nothing comes.
const TICK: Duration = Duration::from_millis(20);
/// A line may arrive this long after its time without making its session overdue.
const DELAY: Duration = Duration::from_secs(5);
/// Later bad lines are only counted.
const MOST_WARNINGS: u64 = 100;
/// The bytes of names that are kept for symbols that the model does not know.
const MOST_UNKNOWN_BYTES: usize = 4 << 20;
/// Stands for any unknown symbol past those.
const UNNAMED: &str = "(one of many new ones)";
/// An event's place is its line, with its file's number above these bits.
const LINE_BITS: u32 = 44;

/// How [`follow`] watches.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FollowOptions {
    /// How readily it raises an alarm.
    #[serde(flatten)]
    pub detect: DetectOptions,
    /// A session with no event for this long, such as `90s` or `30m`, has ended.
    #[serde(deserialize_with = "idle")]
    #[schemars(with = "Option<crate::values::NumberOrText>")]
    pub idle: Option<Duration>,
}

/// Watches interleaved sessions, and sends `sink` each one's verdict as soon as it is certain.
///
/// A pipe is read until it closes. The last of several files is watched as it grows and is rotated,
/// until the job is cancelled. A line that cannot be read gives a warning. A session that is still
/// open at the end, or that began before the log, is judged only by what its missing events could not undo.
///
/// # Errors
///
/// If the model is not calibrated, the data cannot be opened, or `sink` fails.
pub fn follow(
    model: &Model,
    data: Data,
    options: &FollowOptions,
    job: &Job,
    sink: &mut impl Sink<DetectRow>,
) -> Result<DetectTotals> {
    if options.idle == Some(Duration::ZERO) {
        return Err(Error::usage(format_args!(
            "{} is 0, which would end every session at once",
            option("idle")
        )));
    }
    let reading = data.options.to_read_options()?;
    let window = reading.splitting.window.or(model.splitting.window);
    let gap = reading.splitting.gap.or(model.splitting.gap);
    let idle =
        options.idle.into_iter().chain(gap).min().map_or(f64::INFINITY, |idle| idle.as_secs_f64());
    let detector = detector_of(model, &options.detect, job)?;
    check_window(model, window, job);
    let totals = DetectTotals {
        sequences: 0,
        anomalies: 0,
        false_alarm: detector.rate(),
        drift_after: None,
    };
    let windowing = window.map(|window| Windowing { size: window.size, stride: window.stride });
    sink.begin(&DetectRow::columns(data.options.is_log(model)));
    let names = model.automaton.alphabet().clone();
    let mut watch = Watch {
        sessions: Sessions::new(detector).windowing(windowing),
        rows: Rows {
            sink,
            lookout: Lookout::new(model, window, &options.detect, job),
            order: StartOrder::default(),
            names,
            paths: Vec::new(),
            totals,
            unfinished: 0,
            joined: 0,
            unnamed: 0,
            failure: None,
        },
        job,
        idle,
        now: f64::NEG_INFINITY,
        log_time: f64::NEG_INFINITY,
        unknown_bytes: 0,
        bad_lines: 0,
    };
    let inbox = Inbox::open(data.into_source(), reading, model.clone())?;
    let (mut batch, mut last_taken, mut is_timed) = (Batch::default(), Instant::now(), false);
    let mut last_event = Instant::now();
    loop {
        let waiting_since = Instant::now();
        inbox.take(&mut batch, TICK);
        // Events with times bring their own clock, which the wall's only keeps going between them.
        let passed = if is_timed { waiting_since.elapsed() } else { last_taken.elapsed() };
        last_taken = Instant::now();
        watch.now = watch.now.max(0.0) + passed.as_secs_f64();
        is_timed |= watch.take(&batch);
        if batch.items.is_empty() {
            watch.flag_overdue(last_event.elapsed().saturating_sub(DELAY));
        } else {
            last_event = Instant::now();
        }
        watch.rows.flush()?;
        job.token().check()?;
        if let Some(outcome) = batch.outcome.take() {
            outcome?;
            return watch.finish();
        }
    }
}

struct Watch<'a, S> {
    sessions: Sessions<'a>,
    rows: Rows<'a, S>,
    job: &'a Job,
    /// In seconds, as is `now`.
    idle: f64,
    now: f64,
    /// The time of the latest event that its successor bore out.
    log_time: f64,
    unknown_bytes: usize,
    bad_lines: u64,
}

/// Turns reports into rows.
struct Rows<'a, S> {
    sink: &'a mut S,
    lookout: Lookout<'a>,
    order: StartOrder,
    names: Alphabet,
    paths: Vec<PathBuf>,
    totals: DetectTotals,
    unfinished: u64,
    /// The sessions with no alarm that seem to have begun before the log.
    joined: u64,
    /// The sessions so far in a log with no ids.
    unnamed: u64,
    failure: Option<io::Error>,
}

impl<S: Sink<DetectRow>> Watch<'_, S> {
    /// Returns whether any event had a time.
    fn take(&mut self, batch: &Batch) -> bool {
        let (given_up, mut is_timed) = (self.sessions.given_up(), false);
        for (index, item) in batch.items.iter().enumerate() {
            match item {
                Item::Event { case, symbol, text, time, line, is_of_sequence } => {
                    // One time that is far ahead of the next is a slip, and must not end every session.
                    let next = match batch.items.get(index + 1) {
                        Some(Item::Event { time: Some(next), .. }) => *next,
                        _ => f64::INFINITY,
                    };
                    if let Some(time) = time.filter(|time| *time <= next + self.idle) {
                        (self.now, is_timed) = (self.now.max(time), true);
                        self.end_quiet();
                    }
                    let event = Event {
                        session: &batch.text[case.clone()],
                        symbol: self.symbol(&batch.text[symbol.clone()]),
                        time: self.now,
                        stamp: *time,
                        line: (self.rows.paths.len().saturating_sub(1) as u64) << LINE_BITS | line,
                        text: &batch.text[text.clone()],
                        is_continued: *is_of_sequence,
                    };
                    self.sessions.push(event, &mut |report| self.rows.send(report));
                    if let Some(time) = time {
                        self.log_time = time.min(next);
                        self.flag_overdue(Duration::ZERO);
                    }
                }
                Item::End(case) => self
                    .sessions
                    .end(&batch.text[case.clone()], &mut |report| self.rows.send(report)),
                Item::File(path) if self.rows.paths.last() == Some(path) => {}
                Item::File(path) => self.rows.paths.push(path.clone()),
                Item::BadLine(error) => {
                    self.bad_lines += 1;
                    if self.bad_lines <= MOST_WARNINGS {
                        self.job.warn(format_args!("skipped {}", error.message().marked()));
                    }
                }
            }
        }
        self.end_quiet();
        if given_up == 0 && self.sessions.given_up() > 0 {
            self.job.warn(format_args!(
                "over {} sessions or {} of their events are open, so the quietest are given up as \
                 unfinished; end them sooner with {}",
                Sessions::MOST_SESSIONS,
                Sessions::MOST_EVENTS,
                option("idle")
            ));
        }
        is_timed
    }

    /// `quiet` is how long the log has surely had no event.
    #[inline]
    fn flag_overdue(&mut self, quiet: Duration) {
        let now = self.log_time + quiet.as_secs_f64();
        self.sessions.flag_overdue(now, &mut |report| self.rows.send(report));
    }

    #[inline]
    fn end_quiet(&mut self) {
        if self.idle.is_finite() {
            self.sessions.end_quiet(self.now - self.idle, &mut |report| self.rows.send(report));
        }
    }

    #[inline]
    fn symbol(&mut self, name: &str) -> SymbolId {
        self.rows.names.id(name).unwrap_or_else(|| {
            self.unknown_bytes =
                self.unknown_bytes.saturating_add(name.len() + size_of::<String>());
            self.rows.names.intern(if self.unknown_bytes <= MOST_UNKNOWN_BYTES {
                name
            } else {
                UNNAMED
            })
        })
    }

    fn finish(mut self) -> Result<DetectTotals> {
        self.sessions.finish(&mut |report| self.rows.send(report));
        self.rows.order.finish(|symbols| self.rows.lookout.observe(symbols));
        self.rows.totals.drift_after = self.rows.lookout.left_after;
        self.rows.flush()?;
        if self.bad_lines > MOST_WARNINGS {
            self.job.warn(format_args!("skipped {} in all", counted(self.bad_lines, "bad line")));
        }
        if self.rows.unfinished > 0 {
            self.job.note(format_args!(
                "{} unfinished, with no fault so far",
                counted(self.rows.unfinished, "session")
            ));
        }
        note_joined(self.rows.joined, "session", self.job);
        self.job.note(self.rows.totals);
        Ok(self.rows.totals)
    }
}

impl<S: Sink<DetectRow>> Rows<'_, S> {
    fn send(&mut self, report: Report<'_>) {
        if report.window_start.is_some() {
            self.lookout.observe(report.symbols);
        } else if report.is_whole || report.lacks_start || report.verdict.anomaly {
            let symbols = report.is_whole.then_some(report.symbols);
            self.order.push(report.number, symbols, |symbols| self.lookout.observe(symbols));
        }
        self.totals.sequences += 1;
        self.totals.anomalies += u64::from(report.verdict.anomaly);
        let partial = if report.lacks_start { &mut self.joined } else { &mut self.unfinished };
        *partial += u64::from(!report.is_whole && !report.verdict.anomaly);
        self.unnamed += u64::from(
            report.session.is_empty() && report.window_start.is_none_or(|start| start == 1),
        );
        let id = match (report.session, report.window_start) {
            ("", None) => Id::Number(self.unnamed),
            ("", Some(start)) => Id::Name(format!("{}:{start}", self.unnamed).as_str().into()),
            (name, None) => Id::Name(name.into()),
            (name, Some(start)) => Id::Name(format!("{name}:{start}").as_str().into()),
        };
        let told = report.finding.as_ref().map(|finding| {
            let path = &self.paths[(report.line >> LINE_BITS) as usize];
            let text = Some(report.text).filter(|text| !text.is_empty());
            (finding, Place { path, line: report.line % (1 << LINE_BITS), text })
        });
        if self.failure.is_none() {
            self.failure =
                self.sink.row(DetectRow::new(id, report.verdict, told, &self.names)).err();
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.failure.take().map_or_else(|| self.sink.flush(), Err)
    }
}

fn idle<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Duration>, D::Error> {
    parsed(from, parse_duration).map(Some)
}
