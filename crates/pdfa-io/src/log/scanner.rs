//! What a line shows by itself, which is most of the work and can be done in any order.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashMap;
use serde_json::value::RawValue;

use super::case_pattern::CasePattern;
use super::shape::ShapeWriter;
use super::stamp::{self, Date, Stamp};
use super::words::is_level;

const MESSAGE_KEYS: [&str; 8] =
    ["message", "msg", "MESSAGE", "Message", "@message", "@m", "log", "event"];
const TIME_KEYS: [&str; 8] =
    ["@timestamp", "timestamp", "time", "ts", "@t", "asctime", "Timestamp", "__REALTIME_TIMESTAMP"];
const LEVEL_KEYS: [&str; 5] = ["level", "severity", "levelname", "log.level", "@l"];

#[derive(Debug, Default)]
pub(super) struct Scanner {
    case_pattern: Option<CasePattern>,
    writer: ShapeWriter,
    /// The message, where it is not a part of the line as it stands.
    message: String,
    /// What the lines of the last [`Self::scan_all`] showed, and `None` for broken JSON.
    pub(super) scans: Vec<Option<Scan>>,
    /// Their shapes, end to end.
    pub(super) shapes: String,
}

#[derive(Debug)]
pub(super) struct Scan {
    pub(super) stamp: Option<Stamp>,
    pub(super) is_blank: bool,
    pub(super) is_indented: bool,
    /// Whether it begins as only a line of a stack trace does.
    pub(super) is_of_trace: bool,
    /// A place in the line.
    pub(super) case: Option<Range<usize>>,
    /// A place in [`Scanner::shapes`].
    pub(super) shape: Range<usize>,
}

impl Scanner {
    pub(super) fn new(case_pattern: Option<CasePattern>) -> Self {
        Self { case_pattern, ..Self::default() }
    }

    /// Another with the same pattern.
    pub(super) fn twin(&self) -> Self {
        Self::new(self.case_pattern.clone())
    }

    #[inline]
    pub(super) fn scan_all(&mut self, lines: &[&str]) {
        self.scans.clear();
        self.shapes.clear();
        for line in lines {
            let scan = self.scan(line);
            self.scans.push(scan);
        }
    }

    fn scan(&mut self, line: &str) -> Option<Scan> {
        let (text, stamp) = if line.starts_with("{\"") || line.starts_with("{ \"") {
            read_json(line)?
        } else {
            let text = unformatted(line);
            let stamp = stamp::find(&text);
            (text, stamp)
        };
        let trimmed = text.trim_ascii_start();
        let (is_blank, is_indented) = (trimmed.is_empty(), trimmed.len() < text.len());
        let begins = |starts: &[&str]| starts.iter().any(|start| trimmed.starts_with(start));
        let is_of_trace = is_indented && begins(&["at ", "File \"", "... "])
            || begins(&["Caused by: ", "Traceback (most recent call last)"]);
        let mut scan = Scan { stamp, is_blank, is_indented, is_of_trace, case: None, shape: 0..0 };
        if is_blank || is_of_trace {
            return Some(scan);
        }

        let case = self.case_pattern.as_mut().and_then(|pattern| pattern.find(line));
        let mut message = stamp.map_or(&*text, |stamp| without_host(&text, stamp));
        // An id with no digit would pass for a word.
        let id = case.clone().map(|at| &line[at]);
        if let Some(id) = id.filter(|id| !id.bytes().any(|byte| byte.is_ascii_digit())) {
            self.message.clear();
            for part in message
                .split_inclusive(|letter: char| !letter.is_alphanumeric() && !id.contains(letter))
            {
                let end = part.strip_prefix(id).filter(|end| !end.contains(char::is_alphanumeric));
                self.message.extend(end.map_or([part, ""], |end| ["0", end]));
            }
            message = &self.message;
        }
        let start = self.shapes.len();
        self.shapes.push_str(self.writer.mask(message));
        (scan.case, scan.shape) = (case, start..self.shapes.len());
        Some(scan)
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
        let first = unformatted(message.lines().next().unwrap_or_default());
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

/// The line without a terminal's colour codes, or the no-break spaces of a web page.
#[inline]
fn unformatted(line: &str) -> Cow<'_, str> {
    if memchr::memchr2(0x1b, 0xc2, line.as_bytes()).is_none() {
        return Cow::Borrowed(line);
    }
    let line = line.replace("\u{a0} ", " ").replace('\u{a0}', " ");
    let mut parts = line.split("\x1b[");
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| {
        let code_end =
            part.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == ';');
        code_end.strip_prefix('m').unwrap_or(part)
    });
    std::iter::once(first).chain(rest).collect()
}
