//! Times as logs and spreadsheets write them.
//!
//! jiff does the calendar and any named format. The spellings that are read unasked have a parser
//! of their own, since a value may have several readings that only its whole column can settle.

use jiff::civil::Date;

use super::stamps::{DAY, Stamp};
use crate::data::bytes::trim;
use crate::data::number::{open_mark, plain_number, whole_number};

const MONTHS: &str = "january february march april may june july august september october \
                      november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
const FILLERS: [&str; 7] = ["t", "st", "nd", "rd", "th", "at", "of"];

/// Zone abbreviations that have one meaning, and their hours ahead of UTC.
const ZONES: [(&str, i64); 15] = [
    ("z", 0),
    ("utc", 0),
    ("gmt", 0),
    ("wet", 0),
    ("west", 1),
    ("cet", 1),
    ("cest", 2),
    ("eet", 2),
    ("eest", 3),
    ("edt", -4),
    ("est", -5),
    ("mdt", -6),
    ("mst", -7),
    ("pdt", -7),
    ("pst", -8),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::data) enum Kind {
    Number,
    Clock,
    Date,
    DateAndClock,
}

pub(in crate::data) struct Time {
    pub(in crate::data) stamp: Stamp,
    pub(in crate::data) kind: Kind,
    /// By `DateOrder`, whether it gives a real date.
    pub(in crate::data) fits: [bool; 3],
    /// Whether it is a number that is more than digits.
    pub(in crate::data) has_marks: bool,
    pub(in crate::data) lacks_year: bool,
}

impl Time {
    /// A time that has one reading.
    #[inline]
    pub(in crate::data) fn exact(stamp: Stamp, kind: Kind) -> Self {
        Self { stamp, kind, fits: [true; 3], has_marks: false, lacks_year: false }
    }
}

/// `text` as a time. Two-digit years come first only between dashes, or if `year_may_lead`.
#[inline]
pub(in crate::data) fn parse(text: &[u8], year_may_lead: bool) -> Option<Time> {
    let text = trim(text);
    if let Some(stamp) = iso(text) {
        return Some(Time::exact(stamp, Kind::DateAndClock));
    }
    // .NET writes milliseconds since 1970 so.
    let text = text.strip_prefix(b"/Date(").and_then(|own| own.strip_suffix(b")/")).unwrap_or(text);
    let number = |stamp, has_marks| Time { has_marks, ..Time::exact(stamp, Kind::Number) };
    if let Some(stamp) = whole_seconds(text) {
        return Some(number(stamp, false));
    }
    let Some((seconds, nanoseconds)) = plain_number(text) else {
        return week_date(text).or_else(|| free_form(text, year_may_lead));
    };
    Some(number(
        Stamp { seconds, nanoseconds, open_mark: open_mark(text), ..Stamp::default() },
        true,
    ))
}

/// A time that is only digits.
#[inline]
pub(in crate::data) fn whole_seconds(text: &[u8]) -> Option<Stamp> {
    Some(Stamp { seconds: whole_number(text)?.try_into().ok()?, ..Stamp::default() })
}

#[inline(always)]
pub(in crate::data) fn is_missing_time(value: &[u8]) -> bool {
    value.len() < 5
        && !value.first().is_some_and(u8::is_ascii_digit)
        && matches!(
            trim(value),
            b"" | b"NA" | b"N/A" | b"NaT" | b"NaN" | b"NULL" | b"null" | b"\\N"
        )
}

/// What kind of time `value` is. Programs write a plain date as its midnight.
pub(in crate::data) fn kind_of(value: &[u8]) -> Option<Kind> {
    // Three numbers with points may be a version.
    let could_be_version = value.len() < 8 && value.contains(&b'.');
    let time = parse(value, false)?;
    match time.kind {
        Kind::Date if could_be_version => None,
        Kind::DateAndClock if time.stamp.is_midnight() => Some(Kind::Date),
        kind => Some(kind),
    }
}

/// The common case, without the search for parts: `2024-03-01 10:00:00`, any fraction and offset.
#[inline(always)]
pub(in crate::data) fn iso(text: &[u8]) -> Option<Stamp> {
    let (lead, mut rest) = text.split_first_chunk::<19>()?;
    let marks = [lead[4], lead[7], lead[10], lead[13], lead[16]];
    let mut is_sound = matches!(marks, [b'-' | b'/', b'-' | b'/', b'T' | b' ', b':', b':']);
    let digit = |byte: u8| u64::from(byte.wrapping_sub(b'0'));
    let mut pair = |text: &[u8], at: usize, most: u64| {
        let [tens, ones] = [digit(text[at]), digit(text[at + 1])];
        is_sound &= (ones < 10) & (10 * tens + ones <= most);
        10 * tens + ones
    };
    let year = 100 * pair(lead, 0, 99) + pair(lead, 2, 99);
    let (month, day) = (pair(lead, 5, 12), pair(lead, 8, 31));
    let clock = 3600 * pair(lead, 11, 23) + 60 * pair(lead, 14, 59) + pair(lead, 17, 59);
    let nanoseconds =
        after(&mut rest, b".,").map_or(Some(0), |digits| billionths(digits, false))?;
    let offset = match rest {
        [] | b"Z" => 0,
        [sign @ (b'+' | b'-'), _, _, b':', _, _] => {
            let seconds = (3600 * pair(rest, 1, 23) + 60 * pair(rest, 4, 59)) as i64;
            if *sign == b'+' { seconds } else { -seconds }
        }
        _ => return None,
    };
    let seconds = days(year, month, day).filter(|_| is_sound)? * DAY + clock as i64 - offset;
    Some(Stamp { seconds, nanoseconds, has_offset: !rest.is_empty(), ..Stamp::default() })
}

/// The `digits` of a fraction. If it `is_counted` in thousandths or millionths, it may lack its zeros.
#[inline]
fn billionths(digits: &[u8], is_counted: bool) -> Option<u32> {
    let digits = &digits[..digits.len().min(9)];
    let places = if is_counted { digits.len().next_multiple_of(3) } else { digits.len() };
    Some(whole_number(digits)? as u32 * 10u32.pow(9 - places as u32))
}

/// An ISO week date, `2024-W02-1` or `2024W021`, and any time of day.
fn week_date(text: &[u8]) -> Option<Time> {
    let (date, rest) = match text {
        [_, _, _, _, b'-', b'W', ..] => text.split_at_checked(10)?,
        [_, _, _, _, b'W', ..] => text.split_at_checked(8)?,
        _ => return None,
    };
    let date = str::from_utf8(date).ok()?.parse::<jiff::civil::ISOWeekDate>().ok()?.date();
    free_form(&[date.to_string().as_bytes(), b" ", rest].concat(), false)
}

fn free_form(mut text: &[u8], year_may_lead: bool) -> Option<Time> {
    let has_dashes = matches!(text, [_, _, b'-', _, _, b'-', ..]);
    let (mut numbers, mut count) = ([&[][..]; 3], 0);
    let (mut month, mut time_of_day) = (None, None);
    while let Some(first) = text.first() {
        if matches!(first, b' ' | b'-' | b'/' | b'.' | b',' | b':' | b'_') {
            text = &text[1..];
            continue;
        }
        let mut rest = text;
        let digits = take(&mut rest, u8::is_ascii_digit);
        let is_clock = digits.len() <= 2 && rest.starts_with(b":")
            || count + usize::from(month.is_some()) == 3;
        if first.is_ascii_digit() && is_clock && time_of_day.is_none() {
            time_of_day = Some(clock(&mut text)?);
        } else if digits.len() == 8 && count == 0 {
            (numbers, count, text) = ([&digits[..4], &digits[4..6], &digits[6..]], 3, rest);
        } else if first.is_ascii_digit() {
            *numbers.get_mut(count)? = digits;
            (count, text) = (count + 1, rest);
        } else if first.is_ascii_alphabetic() {
            let word = take(&mut text, u8::is_ascii_alphabetic);
            match position_in(MONTHS, word).filter(|_| word.len() >= 3) {
                Some(index) if month.is_none() => month = Some(index as u64 + 1),
                _ if FILLERS.iter().any(|own| word.eq_ignore_ascii_case(own.as_bytes())) => {}
                _ => drop(position_in(WEEKDAYS, word).filter(|_| word.len() >= 2)?),
            }
        } else {
            return None;
        }
    }
    let number = |index: usize| whole_number(numbers[index]);
    let year = |index: usize| match (numbers[index].len(), number(index)?) {
        (4, year) => Some(year),
        (2, year) => Some(year + if year < 69 { 2000 } else { 1900 }),
        _ => None,
    };
    let year_first = || days(year(0)?, number(1)?, number(2)?);
    let readings = match (count, month) {
        (0, None) => [Some(0); 3],
        (2, Some(month)) if numbers[0].len() == 4 => [days(year(0)?, month, number(1)?); 3],
        (2, Some(month)) => [days(year(1)?, month, number(0)?); 3],
        (3, None) if numbers[0].len() == 4 => [year_first(); 3],
        (3, None) => {
            let (first, second, year) = (number(0)?, number(1)?, year(2)?);
            let may_lead = numbers[2].len() == 2 && (has_dashes || year_may_lead);
            [
                days(year, second, first),
                days(year, first, second),
                may_lead.then(year_first).flatten(),
            ]
        }
        _ => return None,
    };
    let kind = match (count, time_of_day) {
        (0, None) => return None,
        (0, Some(_)) => Kind::Clock,
        (_, None) => Kind::Date,
        (_, Some(_)) => Kind::DateAndClock,
    };
    let day = readings.into_iter().flatten().next()?;
    let shifts = [1, 2].map(|order| (readings[order].unwrap_or(day) - day) as i32);
    let date = Stamp { seconds: day * DAY, shifts, ..Stamp::default() };
    let stamp = date.at(time_of_day.unwrap_or_default());
    Some(Time { fits: readings.map(|reading| reading.is_some()), ..Time::exact(stamp, kind) })
}

/// Takes a time of day, with any fraction, half of the day and zone.
#[inline]
fn clock(text: &mut &[u8]) -> Option<Stamp> {
    let lead = take(text, u8::is_ascii_digit);
    let (mut hour, minute, second) = if matches!(lead.len(), 4 | 6) {
        (whole_number(&lead[..2])?, whole_number(&lead[2..4]), whole_number(&lead[4..]))
    } else {
        let marks: &[u8] = match *text {
            [b'.', ..] => b".",
            [b'-', _, _, b'-', ..] => b"-",
            _ => b":",
        };
        let mut part =
            || after(text, marks).filter(|digits| digits.len() <= 2).and_then(whole_number);
        (whole_number(lead)?, part(), part())
    };
    let mut stamp = Stamp::default();
    let is_counted = text.starts_with(b":");
    if let Some(digits) = after(text, b".,:") {
        // With no seconds this is `mm:ss.0`, which is all that a spreadsheet kept of the time.
        second?;
        stamp.nanoseconds = billionths(digits, is_counted)?;
    }
    let half = if matches!(*text, [] | b"Z" | [b'+', ..]) { None } else { half_of_day(text) };
    match half {
        Some(half) if (1..=12).contains(&hour) => hour = hour % 12 + half,
        None if minute.is_some() => {}
        _ => return None,
    }
    let (minute, second) = (minute.unwrap_or(0), second.unwrap_or(0));
    if hour > 24 || hour == 24 && minute + second > 0 || minute > 59 || second > 60 {
        return None;
    }
    let offset = zone(text);
    stamp.has_offset = offset.is_some();
    stamp.seconds = (hour * 3600 + minute * 60 + second) as i64 - offset.unwrap_or(0);
    Some(stamp)
}

fn half_of_day(text: &mut &[u8]) -> Option<u64> {
    let mut rest = trim(text);
    let word = take(&mut rest, |byte| byte.is_ascii_alphabetic() || *byte == b'.');
    let is = |names: [&str; 2]| names.iter().any(|name| word.eq_ignore_ascii_case(name.as_bytes()));
    let half = if is(["am", "a.m."]) { 0 } else { is(["pm", "p.m."]).then_some(12)? };
    *text = rest;
    Some(half)
}

/// Takes a zone if there is one, and gives its seconds ahead of UTC.
#[inline]
fn zone(text: &mut &[u8]) -> Option<i64> {
    if text.is_empty() {
        return None;
    }
    let mut rest = text.trim_ascii_start();
    let name = take(&mut rest, u8::is_ascii_alphabetic);
    let named = || ZONES.iter().find(|zone| name.eq_ignore_ascii_case(zone.0.as_bytes()));
    let mut seconds = if name.is_empty() { None } else { Some(named()?.1 * 3600) };
    let sign = if rest.starts_with(b"-") { -1 } else { 1 };
    if let Some(digits) = after(&mut rest, b"+-") {
        let (hours, minutes) = digits.split_at(if digits.len() == 4 { 2 } else { digits.len() });
        let minutes = whole_number(after(&mut rest, b":").unwrap_or(minutes)).unwrap_or(0);
        let hours = whole_number(hours).filter(|&hours| hours < 24 && minutes < 60)?;
        seconds = Some(sign * (hours * 3600 + minutes * 60) as i64);
        // A name after an offset, as in `+01:00[Europe/Paris]` or `+0100 CET`, adds nothing.
        if matches!(
            rest,
            [b'[', .., b']'] | [b' ', b'(', .., b')'] | [b' ', b'A'..=b'Z', .., b'A'..=b'Z']
        ) {
            rest = &[];
        }
    }
    seconds.inspect(|_| *text = rest)
}

/// The days from 1970 to a date, if there is such a date.
#[inline(always)]
fn days(year: u64, month: u64, day: u64) -> Option<i64> {
    Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()?;
    // With years that begin in March, the leap day comes last. One cycle more keeps them above zero.
    let (year, month) = if month > 2 { (year + 400, month - 3) } else { (year + 399, month + 9) };
    let days = 365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day;
    Some(days as i64 - 865_566)
}

/// The first of the space-separated `names` that begins with `word`.
fn position_in(names: &str, word: &[u8]) -> Option<usize> {
    let begins = |name: &str| {
        name.as_bytes().get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
    };
    names.split(' ').position(begins)
}

#[inline]
fn take<'a>(text: &mut &'a [u8], is_wanted: impl Fn(&u8) -> bool) -> &'a [u8] {
    let (taken, rest) = text.split_at(text.iter().take_while(|byte| is_wanted(byte)).count());
    *text = rest;
    taken
}

/// Takes one of `marks` and the digits after it, if there are any.
#[inline]
fn after<'a>(text: &mut &'a [u8], marks: &[u8]) -> Option<&'a [u8]> {
    let [mark, b'0'..=b'9', ..] = text else { return None };
    marks.iter().any(|own| own == mark).then(|| {
        *text = &text[1..];
        take(text, u8::is_ascii_digit)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_agree_with_jiff() {
        let first: jiff::Timestamp = "0000-01-02T00:00:00Z".parse().unwrap();
        for step in 0..40_000 {
            let instant = first + jiff::SignedDuration::from_millis(step * 7_777_777_001);
            let offset = jiff::tz::Offset::from_seconds((step % 49 - 24) as i32 * 1800).unwrap();
            let text = instant.display_with_offset(offset).to_string();
            let expected = Stamp::of(instant.as_duration(), true);
            for found in
                [iso(text.as_bytes()), free_form(text.as_bytes(), false).map(|own| own.stamp)]
            {
                let found = found.map(|stamp| (stamp.seconds, stamp.nanoseconds));
                assert_eq!(found, Some((expected.seconds, expected.nanoseconds)), "{text}");
            }
        }
        for text in ["2023-02-29 10:00:00", "2024-03-01 1a:00:00", "2024-03-01 10:00:00+25:00"] {
            assert!(parse(text.as_bytes(), false).is_none(), "{text}");
        }
    }
}
