//! The times of a log's events, and whether the order that they give can be trusted.

use std::cmp::Ordering;

use super::rules::Rules;
use crate::data::bytes::trim;
use crate::data::number::thousands_mark;
use crate::data::summary::Notes;
use crate::data::time::{
    self, DAY, Kind, Reading, SERIAL_DATES, Stamp, Stamps, Time, TimeFormat, epoch_unit, unreadable,
};
use crate::error::{Error, Result, quote};
use crate::options::DateOrder;
use crate::remedy::Refusal;

/// No zone is further than this from UTC, in seconds.
const WIDEST_OFFSET: i64 = 14 * 3600;

#[derive(Default)]
pub(in crate::data) struct Timeline {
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
    /// Whether only some times have an offset, once all are in.
    mixes_offsets: bool,
    rules: Rules,
}

/// The times of a log's events, once their reading is settled.
pub(super) struct Clock {
    pub(super) timeline: Timeline,
    reading: Reading,
    /// The seconds in one of whatever the times count.
    unit: f64,
}

/// When an event was, under one reading of its one column of times.
pub(super) type Instant = (i64, u32);

impl Timeline {
    pub(in crate::data) fn new(given_order: Option<DateOrder>) -> Self {
        Self { given_order, ..Self::default() }
    }

    pub(super) fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Takes the rules of another file. The doubts of those before it stay.
    pub(in crate::data) fn follow(&mut self, rules: &Rules) {
        let old = std::mem::replace(&mut self.rules, rules.clone());
        let new = &mut self.rules;
        new.points_may_group |= old.points_may_group;
        new.lacks_year |= old.lacks_year;
        new.if_reordered = new.if_reordered.take().or(old.if_reordered);
        self.kinds.resize(rules.time_count, None);
    }

    #[inline]
    pub(super) fn columns(&self) -> usize {
        self.kinds.len()
    }

    /// Adds events whose one time came with a type.
    #[inline(always)]
    pub(in crate::data) fn push_known(&mut self, stamps: &[Stamp]) -> Result<()> {
        if *self.kinds[0].get_or_insert(Kind::DateAndClock) != Kind::DateAndClock {
            return Err(other_kind("this"));
        }
        stamps.iter().for_each(|&stamp| self.stamps.push(stamp));
        Ok(())
    }

    /// Adds an event with a value for each column.
    #[inline(always)]
    pub(in crate::data) fn push<'a>(
        &mut self,
        values: impl Iterator<Item = &'a [u8]>,
        line: u64,
    ) -> Result<()> {
        let mut date: Option<Stamp> = None;
        for (column, value) in values.enumerate() {
            // Most times are the last or only one of their event, and like those above them.
            let usual = match self.kinds[column..] {
                _ if column > 0 || self.rules.format.is_some() => None,
                [Some(Kind::DateAndClock)] => time::iso(value),
                [Some(Kind::Number), ..] => time::whole_seconds(value),
                _ => None,
            };
            if let Some(stamp) = usual {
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
                // Programs write a plain date as its midnight.
                Kind::Date | Kind::DateAndClock
                    if column + 1 < self.columns() && time.stamp.is_midnight() =>
                {
                    date = Some(time.stamp);
                }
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
        case_of_events: &[u32],
        count: usize,
        readings: &[Reading],
        notes: &mut Notes,
    ) -> Vec<bool> {
        let (&[reading], 1, false) = (readings, self.columns(), self.mixes_offsets) else {
            return vec![self.columns() > 0; count];
        };
        let mut is_unsettled = vec![false; count];
        if self.stamps.is_sorted() {
            return is_unsettled;
        }
        let (mut latest, mut steps_back) = (vec![(i64::MIN, 0); count], 0);
        let mut is_clock_change =
            self.kinds[0] == Some(Kind::DateAndClock) && !self.stamp(0, 0).has_offset;
        for (event, &case) in case_of_events.iter().enumerate() {
            let now = self.stamps.key(event, reading);
            let before = std::mem::replace(&mut latest[case as usize], now);
            let is_back = now < before;
            is_clock_change = is_clock_change && (!is_back || is_repeated_hour(before.0, now.0));
            is_unsettled[case as usize] |= is_back;
            steps_back += usize::from(is_back);
            // By now hardly any case would be spared its sorting.
            if steps_back > count {
                return vec![true; count];
            }
        }
        if is_clock_change && steps_back > 0 {
            notes.remark(
                "the times go back only when summer time ends, so the rows keep their order",
            );
            is_unsettled.fill(false);
        }
        is_unsettled
    }

    /// Says that the times of these events are about to be needed.
    #[inline]
    pub(super) fn fetch(&self, events: impl Iterator<Item = usize>) {
        self.stamps.fetch(events.map(|event| event * self.columns()));
    }

    /// When `event` was, by the given column.
    #[inline]
    pub(super) fn instant(&self, event: usize, column: usize, reading: Reading) -> Instant {
        self.stamps.key(event * self.columns() + column, reading)
    }

    /// When `event` was, in seconds. A day that is written as a number takes its time of day.
    #[inline]
    fn seconds(&self, event: usize, reading: Reading, unit: f64) -> f64 {
        let of = |column, unit| Stamp::in_seconds(self.instant(event, column, reading), unit);
        match (&self.kinds[..], of(0, unit)) {
            ([Some(Kind::Number), Some(Kind::Clock)], day) if day % DAY as f64 == 0.0 => {
                day + of(1, 1.0)
            }
            (_, seconds) => seconds,
        }
    }

    /// Orders two events by all columns.
    #[inline]
    pub(super) fn compare_times(&self, reading: Reading, a: usize, b: usize) -> Ordering {
        (0..self.columns()).fold(Ordering::Equal, |order, at| {
            order.then(self.instant(a, at, reading).cmp(&self.instant(b, at, reading)))
        })
    }

    /// The seconds in one of whatever the times count, if they are real times and not just an order.
    pub(super) fn unit(&mut self, notes: &mut Notes) -> Result<Option<f64>> {
        let Some(&Some(kind)) = self.kinds.first() else { return Ok(None) };
        if self.rules.is_order_only {
            notes.remark("the times of day are not written as such, so they give just the order");
            return Ok(None);
        } else if kind != Kind::Number {
            self.mixes_offsets = self.stamps.mixes_offsets(self.columns());
            if self.mixes_offsets {
                notes.remark("only some times have a UTC offset, so they give just the order");
            }
            return Ok((!self.mixes_offsets).then_some(1.0));
        } else if let Some(TimeFormat::Unit(unit)) = self.rules.format {
            return Ok(Some(unit));
        }
        let Some((least, most)) = self.stamps.range(self.columns()) else { return Ok(None) };
        match (epoch_unit(least), epoch_unit(most)) {
            (Some(low), Some(high)) if low != high => Err(Refusal::new(format!(
                "the times {least} and {most} seem to count different units since 1970; write them all alike"
            ))
            .advise("if they are plain numbers", &[("time_format", "seconds")])
            .into()),
            (Some(unit), Some(_)) => Ok(Some(unit)),
            _ if [least, most].iter().all(|number| SERIAL_DATES.contains(number)) => {
                notes.remark("the times give just the order; if they are a spreadsheet's dates, set the time format to `excel`");
                Ok(None)
            }
            _ => {
                notes.remark("the times are numbers of no known unit, so they give just the order");
                Ok(None)
            }
        }
    }

    pub(super) fn into_clock(self, readings: &[Reading], unit: f64, notes: &mut Notes) -> Clock {
        let reading = readings[0];
        if readings.iter().any(|other| other.order != reading.order) {
            let order = DateOrder::ALL[reading.order].name();
            notes.remark(format!(
                "the dates were taken as {order}, which changes no order or duration within a case"
            ));
        }
        if self.rules.lacks_year {
            notes.remark("the dates have no year, and were put in 2000");
        }
        Clock { timeline: self, reading, unit }
    }

    /// The time of the one event added since the last call, for a log that has no end to wait for.
    pub(in crate::data) fn take_lone(&mut self) -> Result<Option<f64>> {
        let (readings, unit) = (self.readings(), self.unit(&mut Notes::default())?);
        let under = |reading: &Reading| Some(self.seconds(0, *reading, unit?));
        let time = unit.and_then(|_| under(&readings[0]));
        if time.is_some() && readings.iter().any(|other| under(other) != time) {
            return Err(open_dates(&readings).into());
        }
        self.stamps.clear();
        Ok(time)
    }

    /// Whether [`Self::doubt`] can find any.
    pub(super) fn may_doubt(&self, readings: &[Reading]) -> bool {
        let Rules { lacks_year, if_reordered, .. } = &self.rules;
        readings.len() > 1
            || self.mixes_offsets
            || self.kinds[0] == Some(Kind::Clock)
            || *lacks_year
            || if_reordered.is_some()
    }

    /// Why it is only a guess that `early` comes before `late`, and by as much as it does under the
    /// first reading.
    pub(super) fn doubt(
        &self,
        early: usize,
        late: usize,
        readings: &[Reading],
        has_durations: bool,
    ) -> Option<Refusal> {
        let (reading, is_moved) = (readings[0], early > late);
        let wait = |reading| {
            let (from, to) = (self.instant(early, 0, reading), self.instant(late, 0, reading));
            (to.0.saturating_sub(from.0), i64::from(to.1) - i64::from(from.1))
        };
        let order = |reading| self.compare_times(reading, early, late);
        let differs = |other: &&Reading| {
            order(**other) != order(reading) || has_durations && wait(**other) != wait(reading)
        };
        let has_one_offset = self.stamp(early, 0).has_offset != self.stamp(late, 0).has_offset;
        let wraps = |half: i64| is_moved && wait(reading).0 > half;
        let problem = match readings[1..].iter().find(differs) {
            _ if is_moved && self.rules.if_reordered.is_some() => {
                return self.rules.if_reordered.clone();
            }
            Some(rival) if rival.order != reading.order => return Some(open_dates(readings)),
            Some(_) => {
                "a time such as 1,234 or 1.234 may be a fraction or over a thousand; write plain numbers"
            }
            None if has_one_offset && wait(reading).0 < WIDEST_OFFSET => {
                "only one of them has a UTC offset; give an offset to every time or to none"
            }
            None if self.kinds == [Some(Kind::Clock)] && wraps(DAY / 2) => {
                "the times have no dates, and midnight may lie between them; add the dates"
            }
            None if self.rules.lacks_year && wraps(183 * DAY) => {
                "the dates have no years, and a new year may lie between them; add the years"
            }
            None => return None,
        };
        Some(Refusal::new(problem).or_file_order())
    }

    #[inline]
    fn stamp(&self, event: usize, column: usize) -> Stamp {
        self.stamps.get(event * self.columns() + column)
    }

    /// Reads a value, and notes what it shows about its column.
    fn parse(&mut self, column: usize, value: &[u8], line: u64) -> Result<Time> {
        let format =
            [&self.rules.format, &self.rules.clock_format].get(column).and_then(|own| own.as_ref());
        let time = match format {
            Some(format) => format.parse(value),
            None => time::parse(value, self.given_order == Some(DateOrder::YearFirst)),
        };
        let time = time.ok_or_else(|| unreadable(value, format))?;
        self.rules.lacks_year |= time.lacks_year;
        let kind = if time.kind == Kind::Date { Kind::DateAndClock } else { time.kind };
        if *self.kinds[column].get_or_insert(kind) != kind {
            return Err(other_kind(&quote(value)));
        }
        if time.has_marks {
            self.thousands_mark = self.thousands_mark.or_else(|| thousands_mark(trim(value)));
            self.has_open_number |= time
                .stamp
                .open_mark
                .is_some_and(|mark| mark == b',' || self.rules.points_may_group);
        }
        if time.fits != [true; 3] {
            self.narrow_order(time.fits, value, line)?;
        }
        Ok(time)
    }

    /// Rules out the orders under which `value` is no date.
    fn narrow_order(&mut self, fits: [bool; 3], value: &[u8], line: u64) -> Result<()> {
        if self.given_order.is_some_and(|order| !fits[order as usize]) {
            let (found, given) = (quote(value), pdfa_core::message::option("date_order"));
            let message =
                format!("{found} is no date in the order that {given} gives; correct one of them");
            return Err(Error::invalid(message));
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

impl Clock {
    /// When `event` was, in seconds since 1970.
    #[inline]
    pub(super) fn seconds(&self, event: usize) -> f64 {
        self.timeline.seconds(event, self.reading, self.unit)
    }
}

pub(super) fn open_dates(readings: &[Reading]) -> Refusal {
    let purposes = ["if the day comes first", "if the month does", "if the year does"];
    let is_open = |order: &DateOrder| readings.iter().any(|own| own.order == *order as usize);
    let advise = |refusal: Refusal, order: DateOrder| {
        refusal.advise(purposes[order as usize], &[("date_order", order.name())])
    };
    DateOrder::ALL
        .into_iter()
        .filter(is_open)
        .fold(Refusal::new("day and month are ambiguous in the dates"), advise)
}

/// Whether two local times are in the hour that comes twice when summer time ends.
fn is_repeated_hour(first: i64, second: i64) -> bool {
    let time =
        jiff::Timestamp::from_second(first).map(|own| jiff::tz::Offset::UTC.to_datetime(own));
    first.div_euclid(3600) == second.div_euclid(3600)
        && time.is_ok_and(|time| {
            time.weekday() == jiff::civil::Weekday::Sunday
                && (1..=3).contains(&time.hour())
                && matches!((time.month(), time.day()), (10, 25..) | (4 | 11, ..=7))
        })
}

fn other_kind(value: &str) -> Error {
    Error::invalid(format!(
        "{value} is not the same kind of time as those above it; write them all alike"
    ))
}
