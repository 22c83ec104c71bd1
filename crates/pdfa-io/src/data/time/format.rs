//! Times in a format that the user names, and numbers as times.

use jiff::civil::{Date, DateTime};
use jiff::fmt::strtime;
use pdfa_core::message::{option, option_set};

use super::parse::{Kind, Time, parse};
use super::stamps::Stamp;
use crate::data::bytes::trim;
use crate::error::{Error, quote};
use crate::remedy::Refusal;

/// What a number may count, and the seconds in one of those.
const UNITS: [(&str, f64); 7] = [
    ("seconds", 1.0),
    ("milliseconds", 1e-3),
    ("microseconds", 1e-6),
    ("nanoseconds", 1e-9),
    ("minutes", 60.0),
    ("hours", 3600.0),
    ("days", 86_400.0),
];

/// Formats that are not read unasked, since each is rare or leaves something out.
const PARTIAL: [&str; 13] = [
    "%b %d %H:%M:%S%.f",
    "%m-%d %H:%M:%S%.f",
    "%m/%d %H:%M:%S%.f",
    "%d/%m %H:%M:%S%.f",
    "%y%m%d %H%M%S",
    "%b %d",
    "%d %b",
    "%Y-%m",
    "%Y-%j",
    "%Y年%m月%d日 %H:%M:%S",
    "%Y年%m月%d日 %H:%M",
    "%Y-%j %H:%M:%S%.f",
    "%Y-%j %H:%M",
];

/// A spreadsheet's numbers for the days from 1990 to 2100.
pub(in crate::data) const SERIAL_DATES: std::ops::Range<i64> = 32_874..73_051;

/// The year of a date that has none. It has a 29 February.
const ANY_YEAR: i16 = 2000;

/// How a column writes its times.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::data) enum TimeFormat {
    /// As for `strptime`.
    Pattern(String),
    /// Numbers, each of which counts this many seconds.
    Unit(f64),
    /// A spreadsheet's days from the end of 1899.
    Serial,
}

/// Seconds since 1970 UTC, from a time in any form that a table may have, or in `format`.
///
/// It gives `None` for anything else, for a date whose day and month could be swapped, and for a
/// number that is no plausible epoch time.
///
/// ```
/// assert_eq!(pdfa_io::parse_time("1970-01-02T00:00:01Z", None), Some(86_401.0));
/// assert_eq!(pdfa_io::parse_time("02/01/1970", None), None);
/// assert_eq!(pdfa_io::parse_time("02/01/1970", Some("%d/%m/%Y")), Some(86_400.0));
/// ```
pub fn parse_time(text: &str, format: Option<&str>) -> Option<f64> {
    lone_time(text.as_bytes(), format.map(TimeFormat::new).as_ref())
}

/// [`parse_time`], for a value with no column to settle its reading.
pub(in crate::data) fn lone_time(text: &[u8], format: Option<&TimeFormat>) -> Option<f64> {
    let time = format.map_or_else(|| parse(text, false), |format| format.parse(text))?;
    let stamp = Some(time.stamp).filter(|stamp| stamp.shifts == [0; 2])?;
    let unit = match (format, time.kind) {
        (Some(TimeFormat::Unit(unit)), _) => *unit,
        (_, Kind::Number) => epoch_unit(stamp.seconds)?,
        _ => 1.0,
    };
    Some(Stamp::in_seconds((stamp.seconds, stamp.nanoseconds), unit))
}

/// The seconds in the unit under which `number` is a time from 1990 to 2100, if there is one.
pub(in crate::data) fn epoch_unit(number: i64) -> Option<f64> {
    UNITS[..4]
        .iter()
        .map(|unit| unit.1)
        .find(|unit| (6.3e8..4.2e9).contains(&(number as f64 * unit)))
}

pub(in crate::data) fn unreadable(value: &[u8], format: Option<&TimeFormat>) -> Error {
    let (found, time) = (quote(value), option("time"));
    let refusal = Refusal::new(match format {
        Some(TimeFormat::Unit(_) | TimeFormat::Serial) => {
            format!("{found} is not a number; correct it")
        }
        Some(TimeFormat::Pattern(pattern)) => {
            format!(
                "{found} does not fit {}; correct one of them",
                option_set("time_format", pattern)
            )
        }
        None => format!(
            "{found} is not a complete date, time or number; write it as in 2024-03-01 10:00:00, \
             describe it with {}, or name another column with {time}",
            option("time_format")
        ),
    });
    let advise = |refusal: Refusal, pattern| {
        refusal.advise("if this describes the times", &[("time_format", pattern)])
    };
    rare_formats(value).fold(refusal, advise).or_file_order().into()
}

/// The formats that fit `value` and are not read unasked.
pub(in crate::data) fn rare_formats(value: &[u8]) -> impl Iterator<Item = &'static str> {
    PARTIAL.into_iter().filter(|pattern| TimeFormat::new(pattern).parse(value).is_some())
}

impl TimeFormat {
    pub(in crate::data) fn new(format: &str) -> Self {
        match UNITS.iter().find(|unit| unit.0 == format) {
            Some(unit) => Self::Unit(unit.1),
            None if format == "excel" => Self::Serial,
            None => Self::Pattern(format.to_owned()),
        }
    }

    pub(in crate::data) fn parse(&self, text: &[u8]) -> Option<Time> {
        let Self::Pattern(pattern) = self else {
            let number = parse(text, false).filter(|time| time.kind == Kind::Number)?;
            return Some(if *self == Self::Serial { serial_date(number.stamp) } else { number });
        };
        let mut parts = strtime::parse(pattern, trim(text)).ok()?;
        if let Some(instant) = parts.timestamp() {
            return Some(Time::exact(Stamp::of(instant.as_duration(), true), Kind::DateAndClock));
        }
        let has_year = parts.year().is_some() || parts.iso_week_year().is_some();
        let has_date = has_year || parts.month().is_some() || parts.day().is_some();
        let clock = parts.hour().map(|_| parts.to_time()).transpose().ok()?;
        let date = match parts.to_date() {
            Ok(date) => date,
            Err(_) if !has_date => Date::constant(1970, 1, 1),
            Err(_) => {
                // A weekday is of no use without the year.
                parts.set_weekday(None);
                let year = parts.year().unwrap_or(ANY_YEAR);
                Date::new(year, parts.month().unwrap_or(1), parts.day().unwrap_or(1)).ok()?
            }
        };
        let since = date.to_datetime(clock.unwrap_or_default()).duration_since(EPOCH);
        let mut stamp = Stamp::of(since, parts.offset().is_some());
        stamp.seconds -= parts.offset().map_or(0, |offset| i64::from(offset.seconds()));
        let kind = match (has_date, clock) {
            (false, None) => return None,
            (false, Some(_)) => Kind::Clock,
            (true, None) => Kind::Date,
            (true, Some(_)) => Kind::DateAndClock,
        };
        Some(Time { lacks_year: has_date && !has_year, ..Time::exact(stamp, kind) })
    }
}

/// To the millisecond, which is all that a spreadsheet keeps.
fn serial_date(days: Stamp) -> Time {
    /// The number of 1 January 1970.
    const FIRST_DAY: f64 = 25_569.0;
    let days = days.seconds as f64 - FIRST_DAY + f64::from(days.nanoseconds) / 1e9;
    let since = jiff::SignedDuration::from_millis((days * 86_400_000.0).round() as i64);
    Time::exact(Stamp::of(since, false), Kind::DateAndClock)
}

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);
