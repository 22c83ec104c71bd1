//! Numbers as text.

use serde_json::Value;

/// A number and its noun: `1 alarm`, `2 alarms`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A JSON number, or `"inf"` or `"-inf"`, which JSON has no number for.
pub(crate) fn json_number(value: f64) -> Value {
    if value.is_finite() { value.into() } else { value.to_string().into() }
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
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}
