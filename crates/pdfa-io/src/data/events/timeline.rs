//! The times of a log's events, and whether the order that they give can be trusted.

use std::cmp::Ordering;

use super::stamps::{Reading, Stamp, Stamps};
use super::time::{self, Kind, Time};
use crate::Error;
use crate::data::number::thousands_mark;
use crate::data::{DateOrder, trim};
use crate::error::{Result, quote};

/// No zone is further than this from UTC, in seconds.
const WIDEST_OFFSET: i64 = 14 * 3600;

/// A clock that steps back by more seconds than this has more likely passed midnight.
const HALF_DAY: i64 = 12 * 3600;

#[derive(Default)]
pub(super) struct Timeline {
    /// A stamp for each event and column of times.
    stamps: Stamps,
    /// What each column of times holds, once it has had a value.
    kinds: Vec<Option<Kind>>,
    given_order: Option<DateOrder>,
    /// By `DateOrder`, the first value that is no date in that order.
    misfits: [Option<String>; 3],
    /// The mark that groups thousands, once a number has shown it.
    thousands_mark: Option<u8>,
    /// Whether some number may be a fraction or over a thousand.
    has_open_number: bool,
    pub(super) doubts: Doubts,
}

/// What a table's header leaves open about its times. It matters only if it changes an order.
#[derive(Default)]
pub(in crate::data) struct Doubts {
    /// Semicolons between fields suggest a country where `1.234` is over a thousand.
    pub(in crate::data) points: bool,
    /// What to say if the times, which are several pairs of a date and a time of day, disagree.
    pub(in crate::data) rival_pairs: Option<String>,
    /// What to say if the times, which need not be those of the events, go against the file's order.
    pub(in crate::data) guessed_column: Option<String>,
}

/// When an event was, under one reading of its one column of times.
pub(super) type Instant = (i64, u32);

impl Timeline {
    pub(super) fn new(given_order: Option<DateOrder>) -> Self {
        Self { given_order, ..Self::default() }
    }

    pub(super) fn columns(&self) -> usize {
        self.kinds.len()
    }

    pub(super) fn set_columns(&mut self, columns: usize) {
        self.kinds.resize(columns, None);
    }

    /// Adds an event with a value for each column.
    #[inline(always)]
    pub(super) fn push<'a>(
        &mut self,
        values: impl Iterator<Item = &'a [u8]>,
        line: u64,
    ) -> Result<()> {
        let mut date: Option<Stamp> = None;
        for (column, value) in values.enumerate() {
            if date.is_none()
                && self.kinds[column] == Some(Kind::Number)
                && let Some(stamp) = time::whole_seconds(value)
            {
                self.stamps.push(stamp);
                continue;
            }
            let time = self.parse(column, value, line)?;
            match date.take() {
                // A date and a time of day are one instant, since an offset can change the date.
                Some(date) if time.kind == Kind::Clock => {
                    self.stamps.push(date.at(time.stamp));
                    self.stamps.push(Stamp::default());
                    continue;
                }
                Some(date) => self.stamps.push(date),
                None => {}
            }
            match time.kind {
                Kind::Date if column + 1 < self.columns() => date = Some(time.stamp),
                _ => self.stamps.push(time.stamp),
            }
        }
        Ok(())
    }

    /// Every way to read the times that the whole of them leaves open. There is at least one.
    pub(super) fn readings(&self) -> Vec<Reading> {
        let orders: Vec<usize> = match self.given_order {
            Some(order) => vec![order as usize],
            None if !self.stamps.has_open_date() => vec![0],
            None => (0..3).filter(|&order| self.misfits[order].is_none()).collect(),
        };
        let marks = match self.thousands_mark {
            Some(mark) => vec![mark],
            None if self.has_open_number => b",.".to_vec(),
            None => vec![b','],
        };
        let with_marks =
            |order| marks.iter().map(move |&thousands_mark| Reading { order, thousands_mark });
        orders.into_iter().flat_map(with_marks).collect()
    }

    /// For each of `count` cases, whether its order may differ from the file's. In most logs none
    /// does, and one pass through the stamps costs less than fetching them case by case.
    pub(super) fn unsettled_cases(
        &self,
        case_of_events: impl Iterator<Item = usize>,
        count: usize,
        readings: &[Reading],
    ) -> Vec<bool> {
        let (&[reading], 1) = (readings, self.columns()) else {
            return vec![self.columns() > 0; count];
        };
        let mut is_unsettled = vec![false; count];
        // Cases are numbered in order of first appearance.
        let mut latest: Vec<(i64, u32, bool)> = Vec::with_capacity(count);
        for (event, case) in case_of_events.enumerate() {
            let stamp = self.stamps.get(event);
            let (seconds, nanoseconds) = stamp.key(reading);
            let now = (seconds, nanoseconds, stamp.has_offset);
            match latest.get_mut(case) {
                None => latest.push(now),
                Some(before) => {
                    is_unsettled[case] |= now < *before || now.2 != before.2;
                    *before = now;
                }
            }
        }
        is_unsettled
    }

    /// When `event` was, by the given column.
    #[inline]
    pub(super) fn instant(&self, event: usize, column: usize, reading: Reading) -> Instant {
        self.stamp(event, column).key(reading)
    }

    /// Orders two events by all columns, and ties as the file does.
    pub(super) fn compare(&self, reading: Reading, a: usize, b: usize) -> Ordering {
        let keys = |event| (0..self.columns()).map(move |at| self.instant(event, at, reading));
        keys(a).cmp(keys(b)).then(a.cmp(&b))
    }

    /// Why it is only a guess that `early` comes before `late`, as it does under the first reading.
    pub(super) fn doubt(&self, early: usize, late: usize, readings: &[Reading]) -> Option<&str> {
        let (reading, is_moved) = (readings[0], early > late);
        let at = |event, column| self.instant(event, column, reading);
        let gap = || at(late, 0).0.saturating_sub(at(early, 0).0);
        let is_reversed =
            |date| [at(early, date), at(early, date + 1)] > [at(late, date), at(late, date + 1)];
        let rival = readings[1..].iter().find(|&&other| self.compare(other, early, late).is_gt());
        let has_one_offset = self.stamp(early, 0).has_offset != self.stamp(late, 0).has_offset;
        match rival {
            _ if is_moved && self.doubts.guessed_column.is_some() => {
                self.doubts.guessed_column.as_deref()
            }
            Some(rival) if rival.order != reading.order => Some(
                "day and month are ambiguous in the dates; settle it with --date-order dmy, mdy or ymd",
            ),
            Some(_) => Some(
                "a time such as 1,234 or 1.234 may be a fraction or over a thousand; write plain numbers",
            ),
            None if has_one_offset && gap() < WIDEST_OFFSET => {
                Some("only one of them has a UTC offset; give an offset to every time or to none")
            }
            None if self.kinds == [Some(Kind::Clock)] && is_moved && gap() > HALF_DAY => Some(
                "the times have no dates, and midnight may lie between them; add the dates, or keep \
                 the file's order with --time none",
            ),
            None => (self.doubts.rival_pairs.as_deref())
                .filter(|_| (0..self.columns() - 1).step_by(2).any(is_reversed)),
        }
    }

    #[inline]
    fn stamp(&self, event: usize, column: usize) -> Stamp {
        self.stamps.get(event * self.columns() + column)
    }

    /// Reads a value, and notes what it shows about its column.
    fn parse(&mut self, column: usize, value: &[u8], line: u64) -> Result<Time> {
        let time = time::parse(value, self.given_order == Some(DateOrder::YearFirst));
        let time = time.ok_or_else(|| unreadable(value))?;
        let kind = if time.kind == Kind::Date { Kind::DateAndClock } else { time.kind };
        if *self.kinds[column].get_or_insert(kind) != kind {
            let message = "is not the same kind of time as those above it; write them all alike";
            return Err(Error::invalid(format!("{} {message}", quote(value))));
        }
        if time.has_marks {
            self.thousands_mark = self.thousands_mark.or_else(|| thousands_mark(trim(value)));
            self.has_open_number |=
                time.stamp.open_mark.is_some_and(|mark| mark == b',' || self.doubts.points);
        }
        if time.fits != [true; 3] {
            self.narrow_order(time.fits, value, line)?;
        }
        Ok(time)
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
}

fn unreadable(value: &[u8]) -> Error {
    Error::invalid(format!(
        "{} is not a complete date, time or number; write it as in 2024-03-01 10:00:00, name \
         another column with --time, or keep the file's order with --time none",
        quote(value)
    ))
}
