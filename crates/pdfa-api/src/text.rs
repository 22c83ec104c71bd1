//! Names in results, and numbers as people read them.

pub use pdfa_core::duration;
use pdfa_core::{Alphabet, SymbolId};

/// A symbol's name or a short text. It derefs to `str`, and a short one needs no allocation.
pub type Text = smol_str::SmolStr;

/// The names of a sequence's symbols.
pub type Sequence = Vec<Text>;

pub(crate) fn names(alphabet: &Alphabet, symbols: &[SymbolId]) -> Sequence {
    symbols.iter().map(|&symbol| alphabet.name(symbol).into()).collect()
}

/// A number and its noun: `1 alarm`, `2 alarms`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A number to six significant digits.
pub fn readable(value: f64) -> String {
    let rounded = significant(value, 6);
    if rounded == 0.0 || (1e-4..1e9).contains(&rounded.abs()) || !rounded.is_finite() {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

/// A share as a percentage with one decimal.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", plain_zero(100.0 * share))
}

/// `value` rounded to so many significant digits.
pub fn significant(value: f64, digits: usize) -> f64 {
    plain_zero(format!("{value:.*e}", digits - 1).parse().unwrap_or(value))
}

/// `value`, but 0 for -0.
#[inline]
pub fn plain_zero(value: f64) -> f64 {
    value + 0.0
}
