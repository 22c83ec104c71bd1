//! How the commands that analyse models take an effort and show intervals and sequences.

use pdfa_core::{Alphabet, SymbolId};
use pdfa_linalg::{Effort, Interval};
use serde_json::{Value, json};

use crate::output::{json_number, plain_zero, readable};

/// A longer sequence loses its middle in a table.
const SHOWN_SYMBOLS: usize = 12;

pub(crate) fn parse_effort(text: &str) -> Result<Effort, &'static str> {
    let factor = text.parse().ok().filter(|factor| (0.0..=1e6).contains(factor));
    factor.map(Effort::times).ok_or("expected a number from 0 to 1000000, such as 10")
}

pub(crate) fn interval_json(interval: Interval) -> Value {
    json!({"lower": json_number(interval.lower), "upper": json_number(interval.upper)})
}

pub(crate) fn interval_text(interval: Interval) -> String {
    let [lower, upper] = [interval.lower, interval.upper].map(readable);
    if lower == upper { lower } else { format!("{lower} to {upper}") }
}

pub(crate) fn sequence_json(alphabet: &Alphabet, symbols: &[SymbolId]) -> Value {
    symbols.iter().map(|&symbol| alphabet.name(symbol)).collect()
}

pub(crate) fn sequence_text(alphabet: &Alphabet, symbols: &[SymbolId]) -> String {
    let join = |symbols: &[SymbolId]| {
        Vec::from_iter(symbols.iter().map(|&symbol| symbol_text(alphabet, symbol))).join(", ")
    };
    match symbols.len() {
        0 => "ε".to_owned(),
        1..=SHOWN_SYMBOLS => join(symbols),
        length => {
            let (head, tail) = (&symbols[..3], &symbols[length - 7..]);
            format!("{}, … {} more …, {}", join(head), length - 10, join(tail))
        }
    }
}

/// The name, quoted if it could be misread or could act on a terminal.
pub(crate) fn symbol_text(alphabet: &Alphabet, symbol: SymbolId) -> String {
    let name = alphabet.name(symbol);
    let is_odd = |character: char| character.is_control() || character == ',';
    if ["", "ε", "(stop)"].contains(&name) || name.trim() != name || name.contains(is_odd) {
        format!("{name:?}")
    } else {
        name.to_owned()
    }
}

pub(crate) fn percent(share: f64) -> String {
    format!("{:.1}%", plain_zero(100.0 * share))
}
