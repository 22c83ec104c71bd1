//! How tables show intervals and sequences.

use pdfa_api::text::readable;
use pdfa_api::{Interval, Text};

/// A longer sequence loses its middle in a table.
const SHOWN_SYMBOLS: usize = 12;

pub(crate) fn interval_text(interval: Interval) -> String {
    let [lower, upper] = [interval.lower, interval.upper].map(readable);
    if lower == upper { lower } else { format!("{lower} to {upper}") }
}

pub(crate) fn sequence_text(symbols: &[Text]) -> String {
    let join =
        |symbols: &[Text]| Vec::from_iter(symbols.iter().map(|name| symbol_text(name))).join(", ");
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
pub(crate) fn symbol_text(name: &str) -> String {
    let is_odd = |character: char| character.is_control() || character == ',';
    if ["", "ε", "(stop)"].contains(&name) || name.trim() != name || name.contains(is_odd) {
        format!("{name:?}")
    } else {
        name.to_owned()
    }
}
