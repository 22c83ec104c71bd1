//! Finds the time in a line's header.

use super::words::month;

/// A header's time begins within this many bytes.
const HEAD: usize = 120;
/// Seconds since 1970 are taken for a time from 2001 to 2096.
const EPOCH: std::ops::Range<f64> = 1e9..4e9;

/// A time as it was written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Stamp {
    pub(super) date: Date,
    /// Since that date's midnight in UTC.
    pub(super) seconds: f64,
    /// Where in the line it ends.
    pub(super) end: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Date {
    /// Year, month and day.
    Whole([u32; 3]),
    /// Three numbers in an order that they do not show.
    Unordered([u32; 3]),
    /// Month and day.
    Yearless([u32; 2]),
    Absent,
}

/// The first time in the header of `line`.
#[inline]
pub(super) fn find(line: &str) -> Option<Stamp> {
    let line = line.as_bytes();
    let colons = memchr::memchr_iter(b':', &line[..line.len().min(HEAD)]);
    leading(line).or_else(|| colons.into_iter().find_map(|colon| around(line, colon)))
}

/// A time with no colon, which must be among the first fields: `1714557600.25` or `240501 100000`.
#[inline]
fn leading(line: &[u8]) -> Option<Stamp> {
    let start = line.iter().take(16).position(u8::is_ascii_digit)?;
    let (prefix, mut cursor) = (&line[..start], Cursor { line, at: start });
    if prefix.iter().any(u8::is_ascii_lowercase) && !matches!(prefix, b"ts=" | b"time=")
        || prefix.last().is_some_and(|byte| !b" [=".contains(byte))
    {
        return None;
    }
    let (number, digits) = cursor.number();
    if digits == 6 && start == 0 && cursor.eat(b" ") {
        let (clock, digits) = cursor.number();
        let [year, month, day] = pairs(number);
        let stamp = Stamp {
            date: Date::Whole([2000 + year, month, day]),
            seconds: since_midnight(pairs(clock))?,
            end: cursor.at,
        };
        return (digits == 6 && (1..=12).contains(&month)).then_some(stamp);
    }
    if !matches!(digits, 10 | 13 | 16 | 19) {
        return None;
    }
    let seconds = number as f64 / 10f64.powi(digits as i32 - 10) + cursor.fraction(b".");
    let is_field = line.get(cursor.at).is_none_or(|byte| !byte.is_ascii_alphanumeric());
    (is_field && EPOCH.contains(&seconds)).then_some(Stamp {
        date: Date::Whole([1970, 1, 1]),
        seconds,
        end: cursor.at,
    })
}

/// The time whose hours end at `colon`.
fn around(line: &[u8], colon: usize) -> Option<Stamp> {
    let digits = line[..colon].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    if !(1..=2).contains(&digits) {
        return None;
    }
    let mut cursor = Cursor { line, at: colon - digits };
    let (date, start) = date_before(&line[..cursor.at]);
    let mut clock = [0; 3];
    for (index, part) in clock.iter_mut().enumerate() {
        (index == 0 || cursor.eat(b":")).then_some(())?;
        *part = Some(cursor.number()).filter(|number| (1..=2).contains(&number.1))?.0 as u32;
    }
    if !is_header(&line[..start], date) {
        return None;
    }
    let mut seconds = cursor.fraction(b".,");
    if seconds == 0.0 && cursor.eat(b":") {
        // Milliseconds after a colon are written without their leading zeros.
        seconds =
            Some(cursor.number()).filter(|number| (1..=3).contains(&number.1))?.0 as f64 / 1000.0;
    }
    match line.get(cursor.at..cursor.at + 3) {
        Some(b" AM") => clock[0] %= 12,
        Some(b" PM") => clock[0] = clock[0] % 12 + 12,
        _ => {}
    }
    seconds += since_midnight(clock)? - cursor.offset().unwrap_or(0.0);
    let date = match (date, line.get(cursor.at..cursor.at + 6)) {
        (Date::Yearless([month, day]), Some(year @ [b' ', b'1' | b'2', _, _, _, b']' | b':'])) => {
            let year = Cursor { line: year, at: 1 }.number();
            if year.1 == 4 { Date::Whole([year.0 as u32, month, day]) } else { date }
        }
        _ => date,
    };
    Some(Stamp { date, seconds, end: cursor.at })
}

/// Whether a time after `prefix` is the line's own, and not part of a name or of its message.
fn is_header(prefix: &[u8], date: Date) -> bool {
    let is_word = |word: &&[u8]| word.len() > 1 && word.iter().all(u8::is_ascii_lowercase);
    let words = || prefix.split(|&byte| byte == b' ').filter(is_word).count();
    prefix.last().is_none_or(|byte| b" \t[(<>|=\",;".contains(byte))
        && if date == Date::Absent {
            !prefix.iter().any(u8::is_ascii_lowercase) && prefix.len() < 12
        } else {
            words() <= 1
        }
}

/// The date with which `text` ends, and where it begins.
fn date_before(text: &[u8]) -> (Date, usize) {
    // The last three fields, last first, as their values, their numbers of digits and their starts.
    // A month's name has no digits.
    let (mut fields, mut end) = ([(0, usize::MAX, 0); 3], text.len());
    for field in &mut fields {
        let gap =
            text[..end].iter().rev().take(2).take_while(|byte| b" -/.:_,T".contains(byte)).count();
        end -= gap;
        let digits =
            text[..end].iter().rev().take(9).take_while(|byte| byte.is_ascii_digit()).count();
        *field = match end.checked_sub(3).and_then(|start| month(&text[start..end])) {
            Some(month) if gap > 0 => (month, 0, end - 3),
            _ if gap > 0 && digits > 0 => {
                (Cursor { line: text, at: end - digits }.number().0 as u32, digits, end - digits)
            }
            _ => break,
        };
        end = field.2;
    }
    let [(c, _, c_start), (b, _, b_start), (a, _, start)] = fields;
    let is_joined = || text[b_start - 1] != b' ';
    match fields.map(|field| field.1) {
        [8, ..] => (Date::Whole([c / 10_000, c / 100 % 100, c % 100]), c_start),
        [1..=2, 0..=2, 4] if is_joined() || fields[1].1 == 0 && (1970..2100).contains(&a) => {
            (Date::Whole([a, b, c]), start)
        }
        [4, 0, 1..=2] => (Date::Whole([c, b, a]), start),
        [4, 1..=2, 0] => (Date::Whole([c, a, b]), start),
        [2 | 4, 1..=2, 1..=2] if is_joined() => (Date::Unordered([a, b, c]), start),
        [1..=2, 0..=2, _] => (Date::Yearless([b, c]), b_start),
        // A letter for the level, then month and day.
        [4, ..] if c_start == 1 => (Date::Yearless([c / 100, c % 100]), 0),
        _ => (Date::Absent, text.len()),
    }
}

fn pairs(number: u64) -> [u32; 3] {
    [number / 10_000, number / 100, number].map(|part| (part % 100) as u32)
}

fn since_midnight([hours, minutes, seconds]: [u32; 3]) -> Option<f64> {
    (hours < 24 && minutes < 60 && seconds <= 60)
        .then(|| f64::from(hours * 3600 + minutes * 60 + seconds))
}

#[derive(Clone, Copy)]
struct Cursor<'a> {
    line: &'a [u8],
    at: usize,
}

impl Cursor<'_> {
    #[inline]
    fn eat(&mut self, choices: &[u8]) -> bool {
        let is_there = self.line.get(self.at).is_some_and(|byte| choices.contains(byte));
        self.at += usize::from(is_there);
        is_there
    }

    /// The value of up to 19 digits, and how many there were.
    #[inline]
    fn number(&mut self) -> (u64, usize) {
        let digits = self.line[self.at..].iter().take(19).take_while(|byte| byte.is_ascii_digit());
        let (value, count) = digits
            .fold((0, 0), |(value, count), byte| (value * 10 + u64::from(byte - b'0'), count + 1));
        self.at += count;
        (value, count)
    }

    #[inline]
    fn fraction(&mut self, marks: &[u8]) -> f64 {
        if !(self.line.get(self.at + 1).is_some_and(u8::is_ascii_digit) && self.eat(marks)) {
            return 0.0;
        }
        let (value, digits) = self.number();
        value as f64 / 10f64.powi(digits as i32)
    }

    /// Reads `Z`, `+01:00` or ` -0700`, as seconds east of UTC.
    fn offset(&mut self) -> Option<f64> {
        let mut ahead = *self;
        if !ahead.eat(b"Z") {
            ahead.eat(b" ");
            let sign = if ahead.eat(b"-") { -1.0 } else { ahead.eat(b"+").then_some(1.0)? };
            let (hours, minutes) = match ahead.number() {
                (both, 4) => (both / 100, both % 100),
                (hours, 2) => (hours, if ahead.eat(b":") { ahead.number().0 } else { 0 }),
                _ => return None,
            };
            (hours <= 14 && matches!(minutes, 0 | 30 | 45)).then(|| *self = ahead)?;
            return Some(sign * (hours * 3600 + minutes * 60) as f64);
        }
        *self = ahead;
        Some(0.0)
    }
}
