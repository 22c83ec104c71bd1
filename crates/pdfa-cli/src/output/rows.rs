//! The rows of every command as CSV or JSON Lines, with no allocation from row to row.

use std::io::{self, Write};

use pdfa_api::rows::{Cell, Column, Row};
use pdfa_api::text::plain_zero;
use pdfa_api::{Id, Result, Sink};

use super::escape::{Screen, printable};

const BUFFER: usize = 1 << 16;

pub(crate) struct Rows {
    out: Screen,
    is_json: bool,
    /// By column: what goes before its field, unless it is not shown.
    openers: Vec<Option<String>>,
    buffer: Vec<u8>,
    /// The CSV header, until the first row: bad input then leaves the output empty.
    header: Option<String>,
}

impl Rows {
    /// Prints the rows that `command` sends.
    pub(crate) fn print<T>(
        is_json: bool,
        command: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (out, buffer) = (Screen::new(is_json), Vec::with_capacity(2 * BUFFER));
        let mut rows = Self { out, is_json, openers: Vec::new(), buffer, header: None };
        let outcome = command(&mut rows)?;
        rows.write_header()?;
        Ok(outcome)
    }

    #[inline(always)]
    fn cell(&mut self, cell: Cell<'_>) {
        match cell {
            Cell::Empty if self.is_json => self.raw("null"),
            Cell::Empty => {}
            Cell::Id(&Id::Number(number)) if self.is_json => {
                self.buffer.push(b'"');
                self.raw(itoa::Buffer::new().format(number));
                self.buffer.push(b'"');
            }
            Cell::Id(&Id::Number(number)) | Cell::Integer(number) => {
                self.raw(itoa::Buffer::new().format(number));
            }
            Cell::Id(Id::Name(name)) => self.text(name),
            Cell::Number(number) => self.number(number),
            Cell::Boolean(value) => self.raw(if value { "true" } else { "false" }),
            Cell::Text(text) => self.text(text),
            Cell::Nested(json) if self.is_json => self.raw(json),
            Cell::Nested(json) => self.text(json),
        }
    }

    /// The shortest digits that read back as `number`. JSON has an infinity as a string.
    #[inline]
    fn number(&mut self, number: f64) {
        let mut digits = zmij::Buffer::new();
        let digits = digits.format(plain_zero(number));
        if self.is_json && !number.is_finite() { self.text(digits) } else { self.raw(digits) }
    }

    /// Text from a user's file, which stays text in a spreadsheet and on a terminal.
    fn text(&mut self, text: &str) {
        if self.is_json {
            serde_json::to_writer(&mut self.buffer, text).expect("a vector takes any string");
        } else if self.out.is_terminal() {
            self.csv_text(&printable(text));
        } else {
            self.csv_text(text);
        }
    }

    fn csv_text(&mut self, text: &str) {
        let is_quoted =
            text.bytes().any(|byte| matches!(byte, b',' | b';' | b'"' | b'\t' | b'\r' | b'\n'));
        self.buffer.extend(is_quoted.then_some(b'"'));
        self.buffer.extend(is_formula(text).then_some(b'\''));
        if is_quoted {
            for byte in text.bytes() {
                self.buffer.extend(std::iter::repeat_n(byte, if byte == b'"' { 2 } else { 1 }));
            }
            self.buffer.push(b'"');
        } else {
            self.raw(text);
        }
    }

    #[inline]
    fn raw(&mut self, field: &str) {
        self.buffer.extend_from_slice(field.as_bytes());
    }

    fn write_header(&mut self) -> io::Result<()> {
        self.header.take().map_or(Ok(()), |header| self.out.write_all(header.as_bytes()))
    }
}

impl<R: Row> Sink<R> for Rows {
    fn begin(&mut self, columns: &[Column]) {
        let mut names = Vec::new();
        for Column { name, is_shown, .. } in columns {
            self.openers.push(is_shown.then(|| match (self.is_json, names.is_empty()) {
                (true, true) => format!("{{\"{name}\":"),
                (true, false) => format!(",\"{name}\":"),
                (false, true) => String::new(),
                (false, false) => ",".to_owned(),
            }));
            names.extend(is_shown.then_some(*name));
        }
        self.header = (!self.is_json).then(|| names.join(",") + "\n");
    }

    #[inline]
    fn row(&mut self, row: R) -> io::Result<()> {
        let mut column = 0;
        row.for_each_cell(
            #[inline(always)]
            |cell| {
                if let Some(opener) = &self.openers[column] {
                    match opener.as_bytes() {
                        [] => {}
                        &[byte] => self.buffer.push(byte),
                        opener => self.buffer.extend_from_slice(opener),
                    }
                    self.cell(cell);
                }
                column += 1;
            },
        );
        self.buffer.extend(self.is_json.then_some(b'}'));
        self.buffer.push(b'\n');
        if self.buffer.len() >= BUFFER { Sink::<R>::flush(self) } else { Ok(()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        if !self.buffer.is_empty() {
            self.write_header()?;
            self.out.write_all(&self.buffer)?;
            self.buffer.clear();
        }
        Ok(())
    }
}

/// Whether a spreadsheet would run `text`. A plain negative number is no formula.
fn is_formula(text: &str) -> bool {
    let is_digits =
        |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let is_number = text.strip_prefix('-').is_some_and(|rest| rest.splitn(2, '.').all(is_digits));
    !is_number
        && (text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']))
}
