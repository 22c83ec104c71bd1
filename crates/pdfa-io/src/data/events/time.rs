//! Times as logs and spreadsheets write them, read only so far as to put them in order.

use jiff::civil::Date;

use crate::data::{trim, whole_number};

const DAY: i64 = 86_400;
const MONTHS: &str = "january february march april may june july august september october \
                      november december";
const FILLERS: &str = "monday tuesday wednesday thursday friday saturday sunday st nd rd at of";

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

/// A point in time under each [`DateOrder`](crate::DateOrder).
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stamp {
    seconds: i64,
    nanoseconds: u32,
    /// The days to add if the month, or the year, comes first.
    shifts: [i32; 2],
    /// In a number such as `1,234`, the mark that may be decimal or may group thousands.
    open_mark: Option<u8>,
    pub(super) has_offset: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::data) enum Kind {
    Number,
    Clock,
    Date,
    DateAndClock,
}

pub(super) struct Time {
    pub(super) stamp: Stamp,
    pub(super) kind: Kind,
    /// By `DateOrder`, whether it gives a real date.
    pub(super) fits: [bool; 3],
    /// Whether it is a number that is more than digits.
    pub(super) has_marks: bool,
}

/// One way to read the values that are ambiguous.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    /// A `DateOrder`.
    pub(super) order: usize,
    pub(super) thousands_mark: u8,
}

impl Stamp {
    #[inline]
    pub(super) fn key(&self, reading: Reading) -> (i64, u32) {
        if self.open_mark == Some(reading.thousands_mark) {
            return (self.seconds * 1000 + i64::from(self.nanoseconds / 1_000_000), 0);
        }
        let shift = reading.order.checked_sub(1).map_or(0, |index| self.shifts[index]);
        (self.seconds + i64::from(shift) * DAY, self.nanoseconds)
    }

    pub(super) fn open_mark(&self) -> Option<u8> {
        self.open_mark
    }

    /// Whether the order of its date's parts matters.
    pub(super) fn is_open(&self) -> bool {
        self.shifts != [0, 0]
    }

    pub(super) fn is_midnight(&self) -> bool {
        self.seconds % DAY == 0 && self.nanoseconds == 0
    }

    /// This date at the time of day `clock`.
    pub(super) fn at(self, clock: Self) -> Self {
        Self { seconds: self.seconds + clock.seconds, shifts: self.shifts, ..clock }
    }
}

/// `text` as a time. Two-digit years come first only between dashes, or if `year_may_lead`.
#[inline]
pub(super) fn parse(text: &[u8], year_may_lead: bool) -> Option<Time> {
    let text = trim(text);
    if let Some(time) = iso(text) {
        return Some(time);
    }
    let whole = whole_number(text).and_then(|number| Some((number.try_into().ok()?, 0)));
    match whole.or_else(|| plain_number(text)) {
        Some((seconds, nanoseconds)) => {
            let stamp =
                Stamp { seconds, nanoseconds, open_mark: open_mark(text), ..Stamp::default() };
            Some(Time { stamp, kind: Kind::Number, fits: [true; 3], has_marks: whole.is_none() })
        }
        None => free_form(text, year_may_lead),
    }
}

/// A number as its floor and billionths, with a decimal point or comma and any digit groups.
pub(in crate::data) fn plain_number(text: &[u8]) -> Option<(i64, u32)> {
    if text.iter().rev().any(|byte| matches!(byte, b':' | b'/')) {
        return None;
    }
    let text = str::from_utf8(text).ok()?;
    let (is_negative, text) = text.strip_prefix('-').map_or((false, text), |rest| (true, rest));
    let (text, exponent) = match text.split_once(['e', 'E']) {
        Some((digits, exponent)) => (digits, exponent.parse::<i8>().ok()?),
        None => (text, 0),
    };
    let point = text.rfind(['.', ',']).filter(|&at| !text[..at].contains(&text[at..=at]));
    let (whole, fraction) = point.map_or((text, ""), |at| (&text[..at], &text[at + 1..]));
    let mut groups = whole.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']);
    let mut digits = groups.next()?.to_owned();
    for group in groups {
        digits.push_str(Some(group).filter(|group| group.len() == 3)?);
    }
    // A spreadsheet shows 1709287200000 as 1.70929E+12, and saves that.
    let is_rounded = exponent >= 9 && !fraction.is_empty() && fraction.len() <= 5;
    let fraction = &fraction.get(..fraction.len().min(18))?;
    digits.push_str(fraction);
    if is_rounded || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let power = 9 + i32::from(exponent) - fraction.len() as i32;
    let scale = 10i128.checked_pow(power.unsigned_abs())?;
    let digits: i128 = digits.parse().ok()?;
    let billionths = if power < 0 { digits / scale } else { digits.checked_mul(scale)? };
    let billionths = if is_negative { -billionths } else { billionths };
    let floor = billionths.div_euclid(1_000_000_000).try_into().ok()?;
    Some((floor, billionths.rem_euclid(1_000_000_000) as u32))
}

/// The mark in a number such as `1,234` or `1.234`, which may be decimal or may group thousands.
pub(in crate::data) fn open_mark(number: &[u8]) -> Option<u8> {
    let [lead @ .., mark @ (b'.' | b','), _, _, _] = number else { return None };
    let lead = lead.strip_prefix(b"-").unwrap_or(lead);
    (lead.len() <= 3 && whole_number(lead)? > 0).then_some(*mark)
}

/// The mark for thousands in the convention that `number` follows, if it shows one.
pub(super) fn thousands_mark(number: &[u8]) -> Option<u8> {
    let last = number.iter().rposition(|byte| matches!(byte, b'.' | b','))?;
    let other = if number[last] == b'.' { b',' } else { b'.' };
    let is_repeated = number[..last].contains(&number[last]);
    open_mark(number).is_none().then_some(if is_repeated { number[last] } else { other })
}

/// The common case, without the search for parts: `2024-03-01 10:00:00` and any zone.
#[inline]
fn iso(text: &[u8]) -> Option<Time> {
    let (date, mut rest) = text.split_first_chunk::<11>()?;
    if !matches!(date, [_, _, _, _, b'-' | b'/', _, _, b'-' | b'/', _, _, b'T' | b' ']) {
        return None;
    }
    let day =
        days(whole_number(&date[..4])?, whole_number(&date[5..7])?, whole_number(&date[8..10])?)?;
    let mut stamp = clock(&mut rest)?;
    stamp.seconds += day * DAY;
    rest.is_empty().then_some(Time {
        stamp,
        kind: Kind::DateAndClock,
        fits: [true; 3],
        has_marks: false,
    })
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
                _ => drop(position_in(FILLERS, word)?),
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
    Some(Time { stamp, kind, fits: readings.map(|reading| reading.is_some()), has_marks: false })
}

/// Takes a time of day, with any fraction, half of the day and zone.
#[inline]
fn clock(text: &mut &[u8]) -> Option<Stamp> {
    let lead = take(text, u8::is_ascii_digit);
    let (mut hour, minute, second) = if matches!(lead.len(), 4 | 6) {
        (whole_number(&lead[..2])?, whole_number(&lead[2..4]), whole_number(&lead[4..]))
    } else {
        let marks: &[u8] = if text.starts_with(b".") { b"." } else { b":" };
        let mut part =
            || after(text, marks).filter(|digits| digits.len() <= 2).and_then(whole_number);
        (whole_number(lead)?, part(), part())
    };
    let mut stamp = Stamp::default();
    if let Some(digits) = after(text, b".,:") {
        // With no seconds this is `mm:ss.0`, which is all that a spreadsheet kept of the time.
        second?;
        let digits = &digits[..digits.len().min(9)];
        stamp.nanoseconds = whole_number(digits)? as u32 * 10u32.pow(9 - digits.len() as u32);
    }
    let half = if matches!(*text, [] | b"Z" | [b'+', ..]) { None } else { half_of_day(text) };
    match half {
        Some(half) if (1..=12).contains(&hour) => hour = hour % 12 + half,
        None if minute.is_some() => {}
        _ => return None,
    }
    let (minute, second) = (minute.unwrap_or(0), second.unwrap_or(0));
    if hour > 24 || minute > 59 || second > 60 {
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

#[inline]
fn days(year: u64, month: u64, day: u64) -> Option<i64> {
    if month > 12 {
        return None;
    }
    let date =
        Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()?;
    Some(date.duration_since(Date::constant(1970, 1, 1)).as_secs() / DAY)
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
