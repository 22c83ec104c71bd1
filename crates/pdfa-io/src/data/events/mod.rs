//! Gathers events in any order into cases, and sorts each case by time.

mod case_ids;
mod time;

use pdfa_core::SymbolId;

pub(super) use time::{Kind, open_mark, plain_number};

use super::summary::Note;
use super::{DateOrder, Notes, Slot, Source, Symbols, trim};
use crate::Error;
use crate::error::{Result, quote};
use case_ids::CaseIds;
use time::{Reading, Stamp};

/// Between the parts of a symbol or case that comes from several columns.
const JOINER: &str = "__";

/// No zone is further than this from UTC, in seconds.
const WIDEST_OFFSET: i64 = 14 * 3600;

/// A clock that steps back by more seconds than this has more likely passed midnight.
const HALF_DAY: i64 = 12 * 3600;

pub(super) const SKIPPED_EVENT: Note = Note("incomplete event", "skipped");
const SPANNING_CASE: Note = Note("case", "continued in a later file");

/// The events of one or more files.
#[derive(Default)]
pub(super) struct EventLog {
    cases: CaseIds,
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
    /// The mark that groups thousands, once a number has shown it.
    thousands_mark: Option<u8>,
    /// Semicolons between fields suggest a country where `1.234` is over a thousand.
    doubts_points: bool,
    /// Set if the times are several pairs of a date and a time of day, any of which may be meant.
    /// It is what to say if they disagree.
    rivalry: Option<String>,
}

#[derive(Clone, Copy, Default)]
#[repr(Rust, packed(4))]
struct Event {
    symbol: SymbolId,
    line: u64,
}

/// An [`EventLog`] in order.
pub(super) struct Cases {
    /// With the events of each case in turn, and no stamps.
    log: EventLog,
    /// Where each case begins among the events, and then their number.
    starts: Vec<usize>,
    /// The file of each case's first event.
    files: Vec<usize>,
    next: usize,
}

impl EventLog {
    pub(super) fn new(given_order: Option<DateOrder>) -> Self {
        Self { given_order, ..Self::default() }
    }

    pub(super) fn begin_file(&mut self, file: usize) {
        self.files.push((self.events.len(), file));
    }

    pub(super) fn doubt_points(&mut self) {
        self.doubts_points = true;
    }

    pub(super) fn doubt_pairs(&mut self, problem: String) {
        self.rivalry = Some(problem);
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

    pub(super) fn case_count(&mut self) -> Result<usize> {
        self.cases.settle().map(|()| self.cases.len())
    }

    #[inline]
    pub(super) fn push<'a>(
        &mut self,
        case: impl Iterator<Item = &'a [u8]>,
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
            if kind == Kind::Number && time.has_marks && self.thousands_mark.is_none() {
                self.thousands_mark = time::thousands_mark(trim(value));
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
        self.events.push(Event { symbol, line });
        self.cases.push(case)
    }

    /// Groups and sorts the events. An error comes with the position of the file at fault.
    pub(super) fn finish(mut self, notes: &mut Notes) -> Result<Cases, (usize, Error)> {
        let cases = self.case_count().map_err(|error| (self.file_of(0), error))?;
        let mut starts = vec![0; cases + 1];
        self.cases.of_events().for_each(|case| starts[case + 1] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let readings = self.readings();
        let in_doubt = self.in_doubt(&readings);
        if self.files.len() == 1 && !in_doubt.contains(&true) {
            self.stamps = Vec::new();
            self.events = self.grouped(&starts, self.events.iter().copied());
            let files = vec![self.file_of(0); cases];
            return Ok(Cases { log: self, starts, files, next: 0 });
        }

        let mut order = self.grouped(&starts, 0..self.events.len());
        let (mut files, mut keyed) = (Vec::with_capacity(cases), Vec::new());
        for (bounds, is_in_doubt) in starts.windows(2).zip(in_doubt) {
            let events = &mut order[bounds[0]..bounds[1]];
            if let [first, .., last] = *events {
                notes.add(SPANNING_CASE, u64::from(self.file_of(first) != self.file_of(last)));
                if is_in_doubt {
                    self.sort(events, readings[0], &mut keyed);
                    self.check_order(events, &readings)?;
                }
            }
            files.push(self.file_of(events[0]));
        }
        // In one tight loop the cache misses overlap, which they would not case by case.
        self.stamps = Vec::new();
        self.events = order.iter().map(|&event| self.events[event]).collect();
        Ok(Cases { log: self, starts, files, next: 0 })
    }

    /// An item for each event, rearranged so that those of each case are together, from its start.
    fn grouped<T: Copy + Default>(
        &self,
        starts: &[usize],
        items: impl Iterator<Item = T>,
    ) -> Vec<T> {
        let (mut grouped, mut next) = (vec![T::default(); self.events.len()], starts.to_vec());
        for (case, item) in self.cases.of_events().zip(items) {
            grouped[next[case]] = item;
            next[case] += 1;
        }
        grouped
    }

    /// By case, whether its order may differ from the file's. In most logs none does, and one pass
    /// through the stamps costs less than fetching them case by case.
    fn in_doubt(&self, readings: &[Reading]) -> Vec<bool> {
        let (&[reading], 1) = (readings, self.kinds.len()) else {
            return vec![!self.kinds.is_empty(); self.cases.len()];
        };
        let mut in_doubt = vec![false; self.cases.len()];
        // Cases are numbered in order of first appearance.
        let mut latest = Vec::with_capacity(in_doubt.len());
        for (case, stamp) in self.cases.of_events().zip(&self.stamps) {
            let ((seconds, nanoseconds), has_offset) = (stamp.key(reading), stamp.has_offset);
            let now = (seconds, nanoseconds, has_offset);
            match latest.get_mut(case) {
                None => latest.push(now),
                Some(before) => {
                    in_doubt[case] |= now < *before || now.2 != before.2;
                    *before = now;
                }
            }
        }
        in_doubt
    }

    /// Every way to read the times that the whole of them leaves open. There is at least one.
    fn readings(&self) -> Vec<Reading> {
        let orders: Vec<usize> = match self.given_order {
            Some(order) => vec![order as usize],
            None if !self.stamps.iter().any(Stamp::is_open) => vec![0],
            None => (0..3).filter(|&order| self.misfits[order].is_none()).collect(),
        };
        let is_open = |mark| mark == b',' || self.doubts_points;
        let marks = match self.thousands_mark {
            Some(mark) => vec![mark],
            None if self.stamps.iter().any(|stamp| stamp.open_mark().is_some_and(is_open)) => {
                b",.".to_vec()
            }
            None => vec![b','],
        };
        let with_marks =
            |order| marks.iter().map(move |&thousands_mark| Reading { order, thousands_mark });
        orders.into_iter().flat_map(with_marks).collect()
    }

    /// Ties keep the order of the file. `keyed` is a spare buffer.
    fn sort(&self, events: &mut [usize], reading: Reading, keyed: &mut Vec<((i64, u32), usize)>) {
        if self.kinds.len() > 1 {
            return events.sort_unstable_by(|&a, &b| self.compare(reading, a, b));
        }
        keyed.clear();
        keyed.extend(events.iter().map(|&event| (self.stamps[event].key(reading), event)));
        keyed.sort_unstable();
        events.iter_mut().zip(keyed).for_each(|(event, entry)| *event = entry.1);
    }

    fn compare(&self, reading: Reading, a: usize, b: usize) -> std::cmp::Ordering {
        let keys = |event| self.stamps_of(event).iter().map(move |stamp| stamp.key(reading));
        keys(a).cmp(keys(b)).then(a.cmp(&b))
    }

    fn stamps_of(&self, event: usize) -> &[Stamp] {
        &self.stamps[event * self.kinds.len()..][..self.kinds.len()]
    }

    /// Fails if the order that the first reading gave rests on a guess.
    fn check_order(&self, events: &[usize], readings: &[Reading]) -> Result<(), (usize, Error)> {
        for pair in events.windows(2) {
            let (early, late) = (&self.stamps_of(pair[0])[0], &self.stamps_of(pair[1])[0]);
            let gap = || late.key(readings[0]).0.saturating_sub(early.key(readings[0]).0);
            let rival =
                readings[1..].iter().find(|&&other| self.compare(other, pair[0], pair[1]).is_gt());
            let is_reversed = |(early, late): (&[Stamp], &[Stamp])| {
                let keys = |pair: &[Stamp]| [0, 1].map(|part| pair[part].key(readings[0]));
                keys(early) > keys(late)
            };
            let pairs = |event| self.stamps_of(event).chunks_exact(2);
            let rivalry = (self.rivalry.as_deref())
                .filter(|_| pairs(pair[0]).zip(pairs(pair[1])).any(is_reversed));
            let problem = match rival {
                Some(rival) if rival.order != readings[0].order => {
                    "day and month are ambiguous in the dates, and that changes the order of this \
                     event and the one on line {}; settle it with --date-order dmy, mdy or ymd"
                }
                Some(_) => {
                    "a time such as 1,234 or 1.234 may be a fraction or over a thousand, and that \
                     changes the order of this event and the one on line {}; write plain numbers"
                }
                None if early.has_offset != late.has_offset && gap() < WIDEST_OFFSET => {
                    "only one of this event and the one on line {} has a UTC offset, so their order \
                     is unknown; give an offset to every time or to none"
                }
                None if self.kinds == [Some(Kind::Clock)]
                    && pair[0] > pair[1]
                    && gap() > HALF_DAY =>
                {
                    "the times have no dates, and midnight may lie between this event and the one on \
                     line {}; add the dates, or keep the file's order with --time none"
                }
                None => match rivalry {
                    Some(problem) => problem,
                    None => continue,
                },
            };
            let (first, second) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
            let message = problem.replace("{}", &{ self.events[first].line }.to_string());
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
        for (index, part) in self.log.cases.parts(self.next).enumerate() {
            slot.id.extend([if index > 0 { JOINER } else { "" }, part]);
        }
        let events = &self.log.events[start..end];
        slot.symbols.extend(events.iter().map(|event| event.symbol));
        slot.event_lines.extend(events.iter().map(|event| event.line));
        (slot.file, slot.line) = (self.files[self.next], events[0].line);
        self.next += 1;
        Ok(true)
    }

    fn may_block(&self) -> bool {
        self.next + 1 == self.starts.len()
    }
}

/// The name of a symbol made of `parts`.
#[inline]
pub(super) fn join<'a: 'b, 'b>(
    mut parts: impl ExactSizeIterator<Item = &'a [u8]>,
    buffer: &'b mut Vec<u8>,
) -> &'b [u8] {
    let first = parts.next().unwrap_or_default();
    if parts.len() == 0 {
        return first;
    }
    first.clone_into(buffer);
    parts.for_each(|part| buffer.extend(JOINER.as_bytes().iter().chain(part)));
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

/// What kind of time `value` is. Programs write a plain date as its midnight.
pub(super) fn kind_of(value: &[u8]) -> Option<Kind> {
    // Three numbers with points may be a version.
    let could_be_version = value.len() < 8 && value.contains(&b'.');
    let time = time::parse(value, false)?;
    match time.kind {
        Kind::Date if could_be_version => None,
        Kind::DateAndClock if time.stamp.is_midnight() => Some(Kind::Date),
        kind => Some(kind),
    }
}

fn unreadable(value: &[u8]) -> Error {
    Error::invalid(format!(
        "{} is not a complete date, time or number; write it as in 2024-03-01 10:00:00, name \
         another column with --time, or keep the file's order with --time none",
        quote(value)
    ))
}
