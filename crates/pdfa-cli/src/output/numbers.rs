//! Numbers as text.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{CompactFormatter, Formatter};
use serde_json::{Serializer, Value};

/// A number and its noun: `1 alarm`, `2 alarms`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A JSON number, or `"inf"` or `"-inf"`, which JSON has no number for.
pub(crate) fn json_number(value: f64) -> Value {
    if value.is_finite() { value.into() } else { value.to_string().into() }
}

/// `value` as text, with no negative zero.
pub(crate) fn json_text(value: &impl Serialize) -> serde_json::Result<String> {
    struct PlainZero;
    impl Formatter for PlainZero {
        fn write_f64<W: ?Sized + Write>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
            CompactFormatter.write_f64(out, plain_zero(value))
        }
    }
    let mut text = Vec::new();
    value.serialize(&mut Serializer::with_formatter(&mut text, PlainZero))?;
    Ok(String::from_utf8(text).expect("JSON is UTF-8"))
}

/// `value`, but 0 for -0.
#[inline]
pub(crate) fn plain_zero(value: f64) -> f64 {
    value + 0.0
}

/// A number to six significant digits, for people.
pub(crate) fn readable(value: f64) -> String {
    let rounded = significant(value, 6);
    if rounded == 0.0 || (1e-4..1e9).contains(&rounded.abs()) || !rounded.is_finite() {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

/// `value` rounded to so many significant digits.
pub(crate) fn significant(value: f64, digits: usize) -> f64 {
    plain_zero(format!("{value:.*e}", digits - 1).parse().unwrap_or(value))
}
