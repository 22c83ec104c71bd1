//! What commands print: summaries, notes and errors.

mod files;
mod rows;

use std::fmt::Display;
use std::io::{self, Write};

use pdfa_core::{Alphabet, Pdfa};
use pdfa_io::{Reader, Summary};
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

pub(crate) use files::{calibrated_model_file, data_file, model_file, page_file};
pub(crate) use rows::Rows;

/// The most unknown symbols that a note names.
const MOST_NAMED: usize = 5;

/// A mistake in the arguments that the parser cannot see. It exits with status 2.
#[derive(Debug)]
pub(crate) struct UsageError(pub(crate) String);

impl Display for UsageError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for UsageError {}

/// Whether the reader of standard output has gone, which is no failure.
pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    (error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>()))
        .any(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Writes a line to standard error. A note that cannot be written is not worth failing for.
pub(crate) fn note(text: impl Display) {
    let lines: Vec<String> = text.to_string().split('\n').map(printable).collect();
    let _ = writeln!(io::stderr(), "{}", lines.join("\n"));
}

/// Notes what was read for `pdfa`, and the symbols in it that `pdfa` does not know.
pub(crate) fn note_reading(summary: &Summary, read: &Alphabet, pdfa: &Pdfa) {
    let Summary { formats, sequences, notes, .. } = summary;
    let mut line = format!("read {}: {}", formats.join(" and "), counted(*sequences, "sequence"));
    notes.iter().for_each(|note| line += &format!("; {note}"));
    let unknown = read.len() - pdfa.alphabet().len();
    if unknown > 0 {
        let names = read.names().skip(pdfa.alphabet().len()).take(MOST_NAMED);
        let mut names: Vec<String> = names.map(|name| format!("{name:?}")).collect();
        names.extend((unknown > MOST_NAMED).then(|| "...".to_owned()));
        line += &format!(
            "; {} unknown to the model: {}",
            counted(unknown as u64, "symbol"),
            names.join(", ")
        );
    }
    note(line);
}

/// Fails if files held no sequence. A pipe may have had nothing to send, which is no failure.
pub(crate) fn require_sequences_in_files(reader: &Reader) -> Result<(), pdfa_io::Error> {
    if reader.can_rewind() { reader.require_sequences() } else { Ok(()) }
}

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
    let rounded: f64 = format!("{value:.5e}").parse().unwrap_or(value);
    if rounded == 0.0 || (1e-4..1e9).contains(&rounded.abs()) || !rounded.is_finite() {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

/// Prints one JSON value on a line.
pub(crate) fn print_json(value: &Value) -> io::Result<()> {
    writeln!(io::stdout(), "{value}")
}

/// Prints rows with their columns aligned.
pub(crate) fn print_table<Row: AsRef<[String]>>(rows: &[Row]) -> io::Result<()> {
    let rows: Vec<Vec<String>> =
        rows.iter().map(|row| row.as_ref().iter().map(|cell| printable(cell)).collect()).collect();
    let mut widths = Vec::new();
    for row in &rows {
        widths.resize(widths.len().max(row.len()), 0);
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.width().max(*width);
        }
    }
    let mut out = io::stdout().lock();
    for row in &rows {
        let mut line = String::new();
        for (cell, width) in row.iter().zip(&widths) {
            line.push_str(cell);
            line.extend(std::iter::repeat_n(' ', width + 2 - cell.width()));
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

/// `text` with the codes escaped that a terminal would act on, or that reverse its direction.
fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control()
            || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}
