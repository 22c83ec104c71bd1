//! What commands print: summaries, notes and errors.

mod files;
mod numbers;
mod rows;

use std::fmt::Display;
use std::io::{self, Write};

use pdfa_core::message::{Mention, Message};
use pdfa_core::{Alphabet, Pdfa};
use pdfa_io::{Reader, Summary};
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

pub(crate) use files::{
    calibrated_model_file, converted_file, data_file, model_file, page_file, picture_file,
    start_workers, write_text,
};
pub(crate) use numbers::{counted, json_number, json_text, plain_zero, readable, significant};
pub(crate) use rows::Rows;

/// The most unknown symbols that a note names.
const MOST_NAMED: usize = 5;

/// A mistake in the arguments that the parser cannot see. It exits with status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct UsageError(pub(crate) String);

/// Whether the reader of standard output has gone, which is no failure.
pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    (error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>()))
        .any(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Writes a line to standard error. A note that cannot be written is not worth failing for.
pub(crate) fn note(text: impl Display) {
    let lines: Vec<String> = Message::new(text).worded(spell).split('\n').map(printable).collect();
    let _ = writeln!(io::stderr(), "{}", lines.join("\n"));
}

/// An option or command as it is typed in a shell.
fn spell(mention: Mention<'_>) -> String {
    let is_bare = |character: char| character.is_alphanumeric() || "-_.,:=/%+".contains(character);
    match mention {
        Mention::Command(name) => format!("`pdfa {name}`"),
        Mention::Option { name, value } => {
            let flag = format!("--{}", name.replace('_', "-"));
            match value {
                None | Some("true") => flag,
                Some(value) if !value.is_empty() && value.chars().all(is_bare) => {
                    format!("{flag} {value}")
                }
                Some(value) => format!("{flag} '{}'", value.replace('\'', r"'\''")),
            }
        }
    }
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

/// Prints one JSON value on a line.
pub(crate) fn print_json(value: &Value) -> io::Result<()> {
    writeln!(io::stdout(), "{}", json_text(value)?)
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
