//! Raw logs, as events for the builder.

use std::ops::ControlFlow;

use foldhash::HashMap;
use pdfa_core::message::option;
use pdfa_core::{Alphabet, SymbolId};

use super::memory::{Event, EventLog};
use crate::data::quotes::{Quotes, shortened};
use crate::data::slot::Source;
use crate::data::summary::{Note, Notes};
use crate::error::{Error, Result};
use crate::input::Input;
use crate::limits::Limit;
use crate::log::{CasePattern, Line, LogEvent, Parser, Templates};
use crate::options::{NONE, ReadOptions, Splitting};

const CONTINUATION: Note = Note("line", "blank or continuing an event");
const NO_CASE: Note = Note("event", "with no match of the case pattern skipped");
const BROKEN: Note = Note("line", "of broken JSON skipped");

/// The lines that are parsed together, and their bytes at most, past the last line's start.
const BATCH: (u64, usize) = (1 << 15, 4 << 20);
/// So many events in a row with no case are reported, or a watch could go blind in silence.
const MANY_UNMATCHED: u64 = 1000;
/// The bytes of shapes whose templates are remembered while a log is followed.
const MOST_REMEMBERED: usize = 4 << 20;

/// The events of a run of logs. They are held by shape, since templates take the whole log to find.
pub(in crate::data) struct LogEvents {
    parser: Parser,
    has_cases: bool,
    shapes: Alphabet,
    cases: Alphabet,
    /// Indexed by shape.
    lines: Vec<u64>,
    events: Vec<Held>,
}

struct Held {
    case: SymbolId,
    shape: SymbolId,
    /// NaN if it has none.
    time: f64,
    file: usize,
    line: u64,
}

impl LogEvents {
    pub(in crate::data) fn new(splitting: &Splitting) -> Result<Self> {
        let pattern = case_pattern(splitting)?;
        let (shapes, cases) = Default::default();
        let (has_cases, parser) = (pattern.is_some(), Parser::new(pattern));
        Ok(Self { parser, has_cases, shapes, cases, lines: Vec::new(), events: Vec::new() })
    }

    pub(in crate::data) fn read(
        &mut self,
        mut input: Input,
        file: usize,
        options: &ReadOptions,
        quotes: &mut Quotes,
        notes: &mut Notes,
    ) -> Result<()> {
        let mut batch = Vec::new();
        loop {
            options.cancel.check()?;
            let before = input.line();
            let last = options.most_rows.unwrap_or(u64::MAX).min(before + BATCH.0);
            while input.line() < last
                && batch.len() < BATCH.1
                && let Some(line) = input.next_line()?
            {
                batch.extend_from_slice(line);
                batch.push(b'\n');
            }
            if batch.is_empty() {
                return Ok(());
            }
            let text = String::from_utf8_lossy(&batch);
            self.add(
                &Vec::from_iter(text.split_terminator('\n')),
                (file, before + 1),
                options,
                quotes,
                notes,
            )?;
            batch.clear();
        }
    }

    /// Adds the events of `lines`, which begin at line `first` of `file`.
    fn add(
        &mut self,
        lines: &[&str],
        (file, first): (usize, u64),
        options: &ReadOptions,
        quotes: &mut Quotes,
        notes: &mut Notes,
    ) -> Result<()> {
        for ((parsed, text), line) in self.parser.parse_all(lines).zip(lines).zip(first..) {
            match parsed {
                Line::Continuation => notes.add(CONTINUATION, 1),
                Line::BrokenJson => notes.add(BROKEN, 1),
                Line::Event(LogEvent { case: None, .. }) if self.has_cases => notes.add(NO_CASE, 1),
                Line::Event(LogEvent { case, time, shape }) => {
                    let (case, shape) =
                        (self.cases.intern(case.unwrap_or_default()), self.shapes.intern(shape));
                    options
                        .limits
                        .check(Limit::Alphabet, self.shapes.len() as u64)
                        .map_err(|error| error.at(line))?;
                    self.lines.resize(self.shapes.len(), 0);
                    self.lines[shape.index()] += 1;
                    self.events.push(Held {
                        case,
                        shape,
                        time: time.unwrap_or(f64::NAN),
                        file,
                        line,
                    });
                    if options.keeps_text {
                        quotes.push(file, line, text);
                    }
                }
            }
        }
        Ok(())
    }

    /// The cases. `options` get the templates, unless they have some.
    pub(in crate::data) fn finish(
        self,
        options: &mut ReadOptions,
        notes: &mut Notes,
    ) -> Result<Box<dyn Source>, (usize, Error)> {
        let mine = || Templates::mine(self.shapes.names().zip(self.lines.iter().copied()));
        let templates = options.splitting.templates.get_or_insert_with(mine);
        let names: Vec<&str> = self.shapes.names().map(|shape| templates.name(shape)).collect();
        // An event with no time has that of the one before it.
        let mut times = self.events.iter().map(|held| held.time).filter(|time| !time.is_nan());
        let mut time = times.next().filter(|_| options.splitting.columns.time.is_empty());
        let mut log = EventLog::new();
        for held in self.events {
            log.file = held.file;
            time = time.map(|last| if held.time.is_nan() { last } else { held.time });
            let (case, symbol) = (self.cases.name(held.case), names[held.shape.index()]);
            log.push(Event { case, symbol, time, line: held.line })
                .map_err(|error| (held.file, error))?;
        }
        Ok(log.group(options, notes)?.reader())
    }
}

/// Calls `take` with each event and the start of its line as soon as that arrives, or with what is
/// wrong with the line.
pub(in crate::data) fn for_each_line(
    mut input: Input,
    splitting: &Splitting,
    mut take: impl FnMut(Result<(Event<'_>, &str)>) -> ControlFlow<()>,
) -> Result<ControlFlow<()>> {
    let pattern = case_pattern(splitting)?;
    let (has_cases, mut parser) = (pattern.is_some(), Parser::new(pattern));
    let templates =
        splitting.templates.as_ref().filter(|templates| !templates.patterns().is_empty());
    let (mut names, mut remembered) = (HashMap::<String, String>::default(), 0);
    let mut unmatched = 0u64;
    loop {
        let line = input.line() + 1;
        let Some(text) = input.next_line()?.map(String::from_utf8_lossy) else {
            return Ok(ControlFlow::Continue(()));
        };
        let flow = match parser.parse(&text) {
            Line::Continuation => continue,
            Line::Event(LogEvent { case: None, .. }) if has_cases => {
                unmatched += 1;
                if unmatched != MANY_UNMATCHED {
                    continue;
                }
                let fault = format!(
                    "{unmatched} events in a row up to here do not match the case pattern; check it"
                );
                take(Err(Error::invalid(fault).at(line)))
            }
            Line::BrokenJson => {
                take(Err(Error::invalid("this is not a whole JSON object").at(line)))
            }
            Line::Event(LogEvent { case, time, shape }) => {
                unmatched = 0;
                if remembered > MOST_REMEMBERED {
                    (names, remembered) = Default::default();
                }
                let symbol = match (templates, names.get(shape)) {
                    (None, _) => shape,
                    (_, Some(name)) => name,
                    (Some(templates), None) => {
                        remembered += 2 * (shape.len() + size_of::<String>());
                        names.entry(shape.to_owned()).or_insert(templates.name(shape).to_owned())
                    }
                };
                let time = time.filter(|_| splitting.columns.time.is_empty());
                take(Ok((
                    Event { case: case.unwrap_or_default(), symbol, time, line },
                    shortened(&text),
                )))
            }
        };
        if flow.is_break() {
            return Ok(flow);
        }
    }
}

/// The pattern that was given, or one for the key that was named as the case.
fn case_pattern(splitting: &Splitting) -> Result<Option<CasePattern>> {
    if splitting.columns.time.iter().any(|name| name != NONE) {
        return Err(Error::invalid(format!(
            "the times of a raw log are found by themselves, so {} can only be `none`",
            option("time")
        )));
    }
    match (&splitting.case_pattern, &splitting.columns.case[..]) {
        (Some(pattern), []) => CasePattern::new(pattern).map(Some),
        (None, []) => Ok(None),
        (None, [key]) if key == NONE => Ok(None),
        (None, [key]) => {
            CasePattern::new(&format!(r#"\b{}"?\s*[:=]\s*"?([^\s",;}})\]]+)"#, regex::escape(key)))
                .map(Some)
        }
        _ => Err(Error::invalid(format!(
            "the case of a raw log is one key or one pattern; give {} once, or only {}",
            option("case"),
            option("case_pattern")
        ))),
    }
}
