//! What commands print: summaries, notes and errors.

mod escape;
mod rows;

use std::fmt::Display;
use std::io::{self, Write};

use pdfa_api::message::{Mention, Message};
use pdfa_api::{Error, Result};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

pub(crate) use escape::Screen;
use escape::printable;
pub(crate) use rows::Rows;

/// Whether the reader of standard output has gone, which is no failure.
pub(crate) fn is_closed_pipe(error: &Error) -> bool {
    error.cause::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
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

/// Prints a result as one JSON object, or else through `for_people`.
pub(crate) fn print<T: Serialize>(
    result: &T,
    is_json: bool,
    for_people: impl FnOnce(&T) -> io::Result<()>,
) -> Result<()> {
    if !is_json {
        return Ok(for_people(result)?);
    }
    Ok(Screen::new(true).write_all((pdfa_api::json::to_string(result) + "\n").as_bytes())?)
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
