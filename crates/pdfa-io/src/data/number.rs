//! Numbers as programs and spreadsheets write them.

use super::bytes::trim;
use crate::error::{Error, Result, quote};

/// A run of decimal digits that fits 64 bits.
#[inline]
pub(super) fn whole_number(digits: &[u8]) -> Option<u64> {
    // Up to 19 digits cannot overflow.
    if !(1..=19).contains(&digits.len()) {
        return str::from_utf8(digits).ok().filter(|text| !text.starts_with('+'))?.parse().ok();
    }
    let mut number = 0;
    for byte in digits {
        number = number * 10 + u64::from(byte.is_ascii_digit().then(|| byte - b'0')?);
    }
    Some(number)
}

/// How often a sequence occurred. `1,000` is a thousand only if `commas_group`, and `1.000` never.
pub(super) fn parse_count(text: &[u8], commas_group: bool) -> Result<u64> {
    let text = trim(text);
    let formatted = || match (open_mark(text), plain_number(text)?) {
        (Some(b','), (lead, rest)) if commas_group => {
            Some(lead * 1000 + i64::from(rest / 1_000_000))
        }
        (None, (count, 0)) => Some(count),
        _ => None,
    };
    whole_number(text).or_else(|| formatted()?.try_into().ok()).ok_or_else(|| {
        let found = quote(text);
        Error::invalid(format!(
            "the count {found} is not a plain whole number below 2^64; correct it"
        ))
    })
}

/// A number as its floor and billionths, with a decimal point or comma and any digit groups.
pub(super) fn plain_number(text: &[u8]) -> Option<(i64, u32)> {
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
pub(super) fn open_mark(number: &[u8]) -> Option<u8> {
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

/// The number in an id such as `7` or `s07`.
pub(super) fn serial_number(id: &[u8]) -> Option<u64> {
    whole_number(&id[id.iter().position(u8::is_ascii_digit)?..])
}

/// Whether `id` is like `1.23457E+15`, which is all that a spreadsheet keeps of a long number.
pub(super) fn is_rounded(id: &[u8]) -> bool {
    let [b'1'..=b'9', middle @ .., b'E' | b'e', b'+', b'1'..=b'9', b'0'..=b'9'] = id else {
        return false;
    };
    matches!(middle, [] | [b'.' | b',', ..]) && middle.iter().skip(1).all(u8::is_ascii_digit)
}

/// `35` for `35.0`, as a whole number is written once it has been a float. Other text is left alone.
#[inline]
pub(super) fn without_point(text: &[u8]) -> &[u8] {
    text.strip_suffix(b".0").filter(|own| whole_number(own).is_some()).unwrap_or(text)
}

/// Fails if `names` have both `35` and `35.0`, and no other fraction to show that those differ.
pub(super) fn refuse_float_twins<'a>(
    names: impl Iterator<Item = &'a [u8]> + Clone,
    what: &str,
) -> Result<()> {
    let floats = names.clone().filter_map(|name| name.strip_suffix(b".0"));
    let floats = foldhash::HashSet::from_iter(floats.filter(|own| whole_number(own).is_some()));
    let is_fraction = |name: &[u8]| plain_number(name).is_some_and(|number| number.1 > 0);
    match names.clone().take_while(|_| !floats.is_empty()).find(|name| floats.contains(name)) {
        Some(twin) if !names.clone().any(is_fraction) => Err(Error::invalid(format!(
            "the {what} {} and {} seem to be one number, saved in part of the data as a float; write them alike",
            quote(twin),
            quote([twin, b".0"].concat())
        ))),
        _ => Ok(()),
    }
}

/// Writes a number that a typed source holds as a float. From `exact_below` on it has lost digits,
/// and is written as [`is_rounded`] expects.
#[cfg(any(feature = "arrow", feature = "excel"))]
pub(super) fn write_float(number: f64, exact_below: f64, out: &mut Vec<u8>) {
    use std::io::Write;
    let _ = match number {
        _ if number.is_nan() => Ok(()),
        _ if number.abs() >= exact_below => {
            write!(out, "{}", format!("{number:.16e}").replace('e', "E+"))
        }
        _ => write!(out, "{number}"),
    };
}
