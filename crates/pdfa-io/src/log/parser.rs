//! Reads a log line by line, never waiting for the next one.

use rayon::prelude::*;

use super::case_pattern::CasePattern;
use super::clock::Clock;
use super::scanner::{Scan, Scanner};

/// A log has times if its lines with none are at most this many times as many.
const UNTIMED_PER_TIMED: u64 = 3;

/// The lines that are worth handing to another thread.
const SHARE: usize = 2048;

/// Turns the lines of a log into events.
#[derive(Debug)]
pub struct Parser {
    /// At least one.
    scanners: Vec<Scanner>,
    context: Context,
}

/// What the lines so far mean for the next.
#[derive(Debug, Default)]
struct Context {
    clock: Clock,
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
        Self { scanners: vec![Scanner::new(case_pattern)], context: Context::default() }
    }

    /// Reads the next line, given without its line ending.
    #[inline]
    pub fn parse<'a>(&'a mut self, line: &'a str) -> Line<'a> {
        let scanner = &mut self.scanners[0];
        scanner.scan_all(&[line]);
        self.context.read(line, scanner.scans[0].as_ref(), &scanner.shapes)
    }

    /// The same for each of the next `lines`, on rayon's threads.
    pub(crate) fn parse_all<'a>(&'a mut self, lines: &'a [&str]) -> impl Iterator<Item = Line<'a>> {
        let Self { scanners, context } = self;
        while scanners.len() * SHARE < lines.len() {
            scanners.push(scanners[0].twin());
        }
        let shares = scanners.par_iter_mut().zip(lines.par_chunks(SHARE));
        shares.for_each(|(scanner, lines)| scanner.scan_all(lines));
        let scans = (scanners.iter())
            .flat_map(|scanner| scanner.scans.iter().map(|scan| (scan.as_ref(), &scanner.shapes)));
        lines.iter().zip(scans).map(|(line, (scan, shapes))| context.read(line, scan, shapes))
    }
}

impl Context {
    #[inline]
    fn read<'a>(&mut self, line: &'a str, scan: Option<&Scan>, shapes: &'a str) -> Line<'a> {
        let Some(scan) = scan else { return Line::BrokenJson };
        let time = scan.stamp.and_then(|stamp| self.clock.read(stamp));
        if self.continues(scan, time.is_some()) {
            return Line::Continuation;
        }
        let case = scan.case.clone().map(|at| &line[at]);
        Line::Event(LogEvent { case, time, shape: &shapes[scan.shape.clone()] })
    }

    #[inline]
    fn continues(&mut self, scan: &Scan, has_time: bool) -> bool {
        self.is_in_trace = scan.is_of_trace || scan.is_indented && self.is_in_trace && !has_time;
        if self.is_in_trace || scan.is_blank {
            return true;
        }
        self.timed += u64::from(has_time);
        self.untimed += u64::from(!has_time && !scan.is_indented);
        !has_time && self.timed > 0 && self.untimed <= UNTIMED_PER_TIMED * self.timed
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;

    use super::*;

    #[test]
    fn many_lines_at_once_read_as_they_do_one_by_one() {
        let kinds = [
            "Dec 31 23:59:58 web1 sshd[8]: sid=ada opened",
            "Jan  1 00:00:01 web1 sshd[8]: sid=b7 read 12 KB",
            "\tat Main.run(Main.java:4)",
            "  more of the trace",
            "no time",
            "",
            "{\"broken",
        ];
        let mut rng = pdfa_core::seeded_rng(1);
        let [mut single, mut bulk] =
            [(); 2].map(|()| Parser::new(CasePattern::new(r"sid=(\w+)").ok()));
        for count in [1, 2 * SHARE + 5, 0, SHARE, 3] {
            let lines = Vec::from_iter((0..count).map(|_| *kinds.choose(&mut rng).unwrap()));
            let found = Vec::from_iter(bulk.parse_all(&lines));
            assert_eq!(found.len(), count);
            lines.iter().zip(found).for_each(|(line, found)| assert_eq!(single.parse(line), found));
        }
    }
}
