//! Reads a log line by line, never waiting for the next one.

use std::borrow::Cow;

use foldhash::HashMap;
use serde_json::value::RawValue;

use super::case_pattern::CasePattern;
use super::clock::Clock;
use super::shape::ShapeWriter;
use super::stamp::{self, Date, Stamp};
use super::words::is_level;

const MESSAGE_KEYS: [&str; 8] =
    ["message", "msg", "MESSAGE", "Message", "@message", "@m", "log", "event"];
const TIME_KEYS: [&str; 8] =
    ["@timestamp", "timestamp", "time", "ts", "@t", "asctime", "Timestamp", "__REALTIME_TIMESTAMP"];
const LEVEL_KEYS: [&str; 5] = ["level", "severity", "levelname", "log.level", "@l"];
/// A log has times if its lines with none are at most this many times as many.
const UNTIMED_PER_TIMED: u64 = 3;

/// Turns the lines of a log into events.
#[derive(Debug, Default)]
pub struct Parser {
    case_pattern: Option<CasePattern>,
    clock: Clock,
    writer: ShapeWriter,
    /// The message, where it is not a part of the line as it stands.
    message: String,
    /// The lines so far with a time, and those that had none and were not indented.
    timed: u64,
    untimed: u64,
    is_in_trace: bool,
}

/// What a line of a log is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Line<'a> {
    /// The first line of an event.
    Event(LogEvent<'a>),
    /// Blank, or more of the event above, as a stack trace is.
    Continuation,
    /// It begins as a JSON object and is none.
    BrokenJson,
}

/// An event of a log.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LogEvent<'a> {
    /// What the case pattern found, if there is one and it matched.
    pub case: Option<&'a str>,
    /// Seconds since 1970. A time with no year is put in 2000, and one with no zone in UTC.
    pub time: Option<f64>,
    /// The text with its values masked.
    pub shape: &'a str,
}

/// Whether most of the lines that begin a file have a log's header or a JSON log's message.
pub fn looks_like_log(head: &str) -> bool {
    let (mut parser, mut lines, mut worded) = (Parser::new(None), 0, 0);
    for line in head.lines().filter(|line| !line.trim().is_empty()) {
        lines += usize::from(!line.starts_with([' ', '\t']));
        if let Line::Event(LogEvent { time: Some(_), shape, .. }) = parser.parse(line) {
            worded += usize::from(shape.contains(char::is_alphabetic));
        }
    }
    2 * worded > lines
}

impl Parser {
    /// A parser at the start of a log.
    pub fn new(case_pattern: Option<CasePattern>) -> Self {
        Self { case_pattern, ..Self::default() }
    }

    /// Reads the next line, given without its line ending.
    #[inline]
    pub fn parse<'a>(&'a mut self, line: &'a str) -> Line<'a> {
        let (text, stamp) = if line.starts_with("{\"") || line.starts_with("{ \"") {
            let Some(found) = read_json(line) else { return Line::BrokenJson };
            found
        } else {
            let text = without_colours(line);
            let stamp = stamp::find(&text);
            (text, stamp)
        };
        let time = stamp.and_then(|stamp| self.clock.read(stamp));
        if self.continues(&text, time.is_some()) {
            return Line::Continuation;
        }
        let case =
            self.case_pattern.as_mut().and_then(|pattern| pattern.find(line)).map(|at| &line[at]);
        let mut message = stamp.map_or(&*text, |stamp| without_host(&text, stamp));
        // An id with no digit would pass for a word.
        if let Some(id) = case.filter(|id| !id.bytes().any(|byte| byte.is_ascii_digit())) {
            self.message.clear();
            for part in message
                .split_inclusive(|letter: char| !letter.is_alphanumeric() && !id.contains(letter))
            {
                let end = part.strip_prefix(id).filter(|end| !end.contains(char::is_alphanumeric));
                self.message.extend(end.map_or([part, ""], |end| ["0", end]));
            }
            message = &self.message;
        }
        Line::Event(LogEvent { case, time, shape: self.writer.mask(message) })
    }

    #[inline]
    fn continues(&mut self, text: &str, has_time: bool) -> bool {
        let trimmed = text.trim_ascii_start();
        let is_indented = trimmed.len() < text.len();
        let begins = |starts: &[&str]| starts.iter().any(|start| trimmed.starts_with(start));
        self.is_in_trace = is_indented
            && (self.is_in_trace && !has_time || begins(&["at ", "File \"", "... "]))
            || begins(&["Caused by: ", "Traceback (most recent call last)"]);
        if self.is_in_trace || trimmed.is_empty() {
            return true;
        }
        self.timed += u64::from(has_time);
        self.untimed += u64::from(!has_time && !is_indented);
        !has_time && self.timed > 0 && self.untimed <= UNTIMED_PER_TIMED * self.timed
    }
}

/// The level and the first line of the message, and the time. An object with no message is its own.
fn read_json(line: &str) -> Option<(Cow<'_, str>, Option<Stamp>)> {
    let fields: HashMap<Cow<str>, &RawValue> = serde_json::from_str(line).ok()?;
    let text_of = |keys: &[&str]| {
        keys.iter().find_map(|key| serde_json::from_str::<String>(fields.get(*key)?.get()).ok())
    };
    let written =
        TIME_KEYS.iter().find_map(|key| stamp::find(fields.get(*key)?.get().trim_matches('"')));
    let message = text_of(&MESSAGE_KEYS).map(|message| {
        let first = without_colours(message.lines().next().unwrap_or_default());
        text_of(&LEVEL_KEYS).map_or_else(|| first.to_string(), |level| format!("{level} {first}"))
    });
    let stamp = written.or_else(|| stamp::find(message.as_ref()?));
    let text = message.map_or(Cow::Borrowed(line), Cow::Owned);
    // The time is not at a known place in that text.
    let stamp = stamp.map(|stamp| Stamp { end: text.len(), ..stamp });
    Some((text, stamp))
}

/// The rest of a line that has syslog's header, `TIME HOST PROGRAM[PID]:`, or else all of it.
#[inline]
fn without_host(text: &str, stamp: Stamp) -> &str {
    let rest = || {
        let (host, rest) = text[stamp.end..].strip_prefix(' ')?.split_once(' ')?;
        let program = rest.split(' ').next()?;
        let is_syslog = matches!(stamp.date, Date::Yearless(_)) && program.ends_with(':')
            || program
                .strip_suffix("]:")
                .is_some_and(|open| open.ends_with(|end: char| end.is_ascii_digit()))
            || program == "kernel:";
        (is_syslog && !is_level(host.trim_matches(['[', ']']))).then_some(rest)
    };
    rest().unwrap_or(text)
}

/// The line without a terminal's colour codes.
#[inline]
fn without_colours(line: &str) -> Cow<'_, str> {
    if memchr::memchr(0x1b, line.as_bytes()).is_none() {
        return Cow::Borrowed(line);
    }
    let mut parts = line.split("\x1b[");
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| {
        let code_end =
            part.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == ';');
        code_end.strip_prefix('m').unwrap_or(part)
    });
    std::iter::once(first).chain(rest).collect()
}
