//! Gathers events in any order into cases, and sorts each case by time.

mod time;

use pdfa_core::{Alphabet, SymbolId};

pub(super) use time::plain_number;

use super::summary::Note;
use super::{DateOrder, Notes, Slot, Source, Symbols, trim};
use crate::Error;
use crate::error::{Result, quote};
use crate::input::text;
use time::{Kind, Stamp};

/// Between the parts of a symbol or case that comes from several columns.
const JOINER: &str = "__";

/// No zone is further than this from UTC, in seconds.
const WIDEST_OFFSET: i64 = 14 * 3600;

pub(super) const SKIPPED_EVENT: Note = Note("incomplete event", "skipped");
const SPANNING_CASE: Note = Note("case", "continued in a later file");

/// The events of one or more files.
#[derive(Default)]
pub(super) struct EventLog {
    /// The ids of cases, with a zero between the parts of each so that no two run together.
    cases: Alphabet,
    last_case: Option<SymbolId>,
    events: Vec<Event>,
    /// A stamp for each event and column of times.
    stamps: Vec<Stamp>,
    /// What each column of times holds, once it has had a value.
    kinds: Vec<Option<Kind>>,
    /// The first event of each file, and that file's position among those being read.
    files: Vec<(usize, usize)>,
    given_order: Option<DateOrder>,
    /// By `DateOrder`, the first value that is no date in that order.
    misfits: [Option<String>; 3],
}

struct Event {
    case: SymbolId,
    symbol: SymbolId,
    line: u64,
}

/// An [`EventLog`] in order.
pub(super) struct Cases {
    log: EventLog,
    /// The events of each case in turn.
    order: Vec<usize>,
    /// Where each case begins in `order`, and then its length.
    starts: Vec<usize>,
    next: usize,
}

impl EventLog {
    pub(super) fn new(given_order: Option<DateOrder>) -> Self {
        Self { given_order, ..Self::default() }
    }

    pub(super) fn begin_file(&mut self, file: usize) {
        self.files.push((self.events.len(), file));
    }

    /// Says how many times each event of this file has.
    pub(super) fn expect_times(&mut self, columns: usize) -> Result<()> {
        if !self.events.is_empty() && self.kinds.len() != columns {
            return Err(Error::invalid(
                "its columns of times are not those of the files before it; name them with --time, \
                 or keep the files' order with --time none",
            ));
        }
        self.kinds.resize(columns, None);
        Ok(())
    }

    pub(super) fn event_count(&self) -> usize {
        self.events.len()
    }

    pub(super) fn case_count(&self) -> usize {
        self.cases.len()
    }

    /// The case that `parts` identify, which is added if it is new.
    #[inline]
    pub(super) fn case<'a>(
        &mut self,
        parts: impl ExactSizeIterator<Item = &'a [u8]>,
        buffer: &mut Vec<u8>,
    ) -> Result<SymbolId> {
        let is_single = parts.len() == 1;
        buffer.clear();
        for (index, part) in parts.enumerate() {
            buffer.extend((index > 0).then_some(0));
            buffer.extend_from_slice(if is_single { part } else { text(part)?.as_bytes() });
        }
        if let Some(case) =
            self.last_case.filter(|&case| self.cases.name(case).as_bytes() == &buffer[..])
        {
            return Ok(case);
        }
        let name =
            if is_single { text(buffer)? } else { str::from_utf8(buffer).unwrap_or_default() };
        Ok(*self.last_case.insert(self.cases.intern(name)))
    }

    #[inline]
    pub(super) fn push<'a>(
        &mut self,
        case: SymbolId,
        symbol: SymbolId,
        line: u64,
        times: impl Iterator<Item = &'a [u8]>,
    ) -> Result<()> {
        let mut previous = None;
        for (column, value) in times.enumerate() {
            let time = time::parse(value, self.given_order == Some(DateOrder::YearFirst));
            let time = time.ok_or_else(|| unreadable(value))?;
            let kind = if time.kind == Kind::Date { Kind::DateAndClock } else { time.kind };
            if *self.kinds[column].get_or_insert(kind) != kind {
                let message =
                    "is not the same kind of time as those above it; write them all alike";
                return Err(Error::invalid(format!("{} {message}", quote(value))));
            }
            if time.fits != [true; 3] {
                self.narrow_order(time.fits, value, line)?;
            }
            // A date and a time of day are one instant, since an offset can change the date.
            let stamp = match self.stamps.last_mut() {
                Some(date) if previous == Some(Kind::Date) && kind == Kind::Clock => {
                    *date = date.at(time.stamp);
                    Stamp::default()
                }
                _ => time.stamp,
            };
            self.stamps.push(stamp);
            previous = Some(time.kind);
        }
        self.events.push(Event { case, symbol, line });
        Ok(())
    }

    /// Groups and sorts the events. An error comes with the position of the file at fault.
    pub(super) fn finish(self, notes: &mut Notes) -> Result<Cases, (usize, Error)> {
        let mut starts = vec![0; self.cases.len() + 2];
        self.events.iter().for_each(|event| starts[event.case.index() + 2] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut order = vec![0; self.events.len()];
        for (index, event) in self.events.iter().enumerate() {
            let next = &mut starts[event.case.index() + 1];
            order[*next] = index;
            *next += 1;
        }
        starts.pop();
        let readings: Vec<usize> = match self.given_order {
            Some(order) => vec![order as usize],
            None if self.misfits == [None, None, None]
                && !self.stamps.iter().any(Stamp::is_open) =>
            {
                vec![0]
            }
            None => (0..3).filter(|&order| self.misfits[order].is_none()).collect(),
        };
        for bounds in starts.windows(2) {
            let events = &mut order[bounds[0]..bounds[1]];
            if let [first, .., last] = *events {
                notes.add(SPANNING_CASE, u64::from(self.file_of(first) != self.file_of(last)));
                self.sort(events, &readings)?;
            }
        }
        Ok(Cases { log: self, order, starts, next: 0 })
    }

    fn sort(&self, events: &mut [usize], readings: &[usize]) -> Result<(), (usize, Error)> {
        let width = self.kinds.len();
        if width == 0 {
            return Ok(());
        }
        let stamps = |event: usize| &self.stamps[event * width..][..width];
        let compare = |order, a: usize, b: usize| {
            let keys = |event| stamps(event).iter().map(move |stamp| stamp.key(order));
            keys(a).cmp(keys(b)).then(a.cmp(&b))
        };
        events.sort_unstable_by(|&a, &b| compare(readings[0], a, b));
        for pair in events.windows(2) {
            let (early, late) = (&stamps(pair[0])[0], &stamps(pair[1])[0]);
            let gap = || late.key(readings[0]).0.saturating_sub(early.key(readings[0]).0);
            let problem = if readings[1..]
                .iter()
                .any(|&order| compare(order, pair[0], pair[1]).is_gt())
            {
                "day and month are ambiguous in the dates, and that changes the order of this event \
                 and the one on line {}; settle it with --date-order dmy, mdy or ymd"
            } else if early.has_offset != late.has_offset && gap() < WIDEST_OFFSET {
                "only one of this event and the one on line {} has a UTC offset, so their order is \
                 unknown; give an offset to every time or to none"
            } else {
                continue;
            };
            let (first, second) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
            let message = problem.replace("{}", &self.events[first].line.to_string());
            return Err((
                self.file_of(second),
                Error::invalid(message).at(self.events[second].line),
            ));
        }
        Ok(())
    }

    /// Rules out the orders under which `value` is no date.
    fn narrow_order(&mut self, fits: [bool; 3], value: &[u8], line: u64) -> Result<()> {
        if self.given_order.is_some_and(|order| !fits[order as usize]) {
            let message = "is no date in the order that --date-order gives; correct one of them";
            return Err(Error::invalid(format!("{} {message}", quote(value))));
        }
        for order in (0..3).filter(|&order| !fits[order]) {
            self.misfits[order].get_or_insert_with(|| format!("{} on line {line}", quote(value)));
        }
        let rival =
            (0..3).filter(|&order| fits[order]).find_map(|order| self.misfits[order].as_ref());
        match rival.filter(|_| self.misfits.iter().all(Option::is_some)) {
            Some(rival) => Err(Error::invalid(format!(
                "{} and {rival} put day and month in different orders; write all dates alike",
                quote(value)
            ))),
            None => Ok(()),
        }
    }

    fn file_of(&self, event: usize) -> usize {
        let later = self.files.partition_point(|file| file.0 <= event);
        self.files[later.saturating_sub(1)].1
    }
}

impl Source for Cases {
    fn read(&mut self, slot: &mut Slot, _: &mut Symbols, _: &mut Notes) -> Result<bool> {
        let Some(&[start, end]) = self.starts.get(self.next..self.next + 2) else {
            return Ok(false);
        };
        for (index, part) in self.log.cases.name(SymbolId::new(self.next)).split('\0').enumerate() {
            slot.id.extend([if index > 0 { JOINER } else { "" }, part]);
        }
        self.next += 1;
        let events = &self.order[start..end];
        slot.symbols.extend(events.iter().map(|&event| self.log.events[event].symbol));
        slot.event_lines.extend(events.iter().map(|&event| self.log.events[event].line));
        if let Some(&first) = events.first() {
            (slot.file, slot.line) = (self.log.file_of(first), self.log.events[first].line);
        }
        Ok(true)
    }

    fn may_block(&self) -> bool {
        self.next + 1 == self.starts.len()
    }
}

/// The name of a symbol made of `parts`.
#[inline]
pub(super) fn join<'a, 'b>(
    parts: impl Iterator<Item = &'a [u8]>,
    buffer: &'b mut Vec<u8>,
) -> &'b [u8] {
    buffer.clear();
    for (index, part) in parts.enumerate() {
        buffer.extend_from_slice(if index > 0 { JOINER.as_bytes() } else { b"" });
        buffer.extend_from_slice(part);
    }
    buffer
}

pub(super) fn incomplete(thing: &str, lacking: &str) -> Error {
    let lacking: String = lacking.chars().take(60).collect();
    Error::invalid(format!(
        "the {thing} has no {lacking}; fill it in, or leave such {thing}s out with --skip-incomplete"
    ))
}

#[inline]
pub(super) fn is_missing_time(value: &[u8]) -> bool {
    value.len() < 5
        && matches!(
            trim(value),
            b"" | b"NA" | b"N/A" | b"NaT" | b"NaN" | b"NULL" | b"null" | b"\\N"
        )
}

pub(super) fn is_dated(value: &[u8]) -> bool {
    // Three numbers with points may be a version.
    let could_be_version = value.len() < 8 && value.contains(&b'.');
    time::parse(value, false)
        .is_some_and(|time| matches!(time.kind, Kind::Date | Kind::DateAndClock))
        && !could_be_version
}

fn unreadable(value: &[u8]) -> Error {
    Error::invalid(format!(
        "{} is not a complete date, time or number; write it as in 2024-03-01 10:00:00, name \
         another column with --time, or keep the file's order with --time none",
        quote(value)
    ))
}
