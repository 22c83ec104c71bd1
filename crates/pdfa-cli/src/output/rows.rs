//! A row for each sequence, as CSV or JSON Lines, with no allocation from row to row.

use std::fmt::{Display, Write as _};
use std::io::{self, StdoutLock, Write};

use pdfa_core::Pdfa;
use pdfa_io::{Id, Reader, Record};

const BUFFER: usize = 1 << 16;

/// Writes the fields of each row in the order of the columns.
pub(crate) struct Rows {
    out: StdoutLock<'static>,
    is_json: bool,
    /// By column: what goes before its field.
    openers: Vec<String>,
    column: usize,
    buffer: Vec<u8>,
    /// The CSV header, until the first row: bad input then leaves the output empty.
    header: Option<String>,
    scratch: String,
}

impl Rows {
    pub(crate) fn new(columns: &[&str], is_json: bool) -> Self {
        let opener = |(index, name)| match (is_json, index) {
            (true, 0) => format!("{{\"{name}\":"),
            (true, _) => format!(",\"{name}\":"),
            (false, 0) => String::new(),
            (false, _) => ",".to_owned(),
        };
        Self {
            out: io::stdout().lock(),
            is_json,
            openers: columns.iter().enumerate().map(opener).collect(),
            column: 0,
            buffer: Vec::with_capacity(2 * BUFFER),
            header: (!is_json).then(|| columns.join(",") + "\n"),
            scratch: String::new(),
        }
    }

    /// Calls `write` for each record, and sends what it wrote before waiting for another.
    #[inline]
    pub(crate) fn for_each(
        &mut self,
        reader: &mut Reader,
        mut write: impl FnMut(&mut Self, Record<'_>) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        loop {
            match reader.next_record() {
                Ok(Some(record)) => write(self, record)?,
                Ok(None) => break,
                Err(error) => {
                    // The rows so far are right, and the error matters more than a failed write.
                    let _ = self.flush();
                    return Err(error.into());
                }
            }
            if reader.may_block() {
                self.flush()?;
            }
        }
        super::require_sequences_in_files(reader)?;
        if let Some(header) = self.header.take() {
            self.out.write_all(header.as_bytes())?;
        }
        Ok(self.flush()?)
    }

    #[inline]
    pub(crate) fn id(&mut self, id: Id<'_>) -> &mut Self {
        match id {
            Id::Name(name) => self.text(name),
            Id::Number(number) if self.is_json => self.text(itoa::Buffer::new().format(number)),
            Id::Number(number) => self.integer(number),
        }
    }

    #[inline]
    pub(crate) fn integer(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.raw(itoa::Buffer::new().format(number))
    }

    /// The shortest digits that read back as `number`. JSON has an infinity as a string.
    #[inline]
    pub(crate) fn number(&mut self, number: f64) -> &mut Self {
        let mut digits = zmij::Buffer::new();
        let digits = digits.format(super::plain_zero(number));
        if self.is_json && !number.is_finite() { self.text(digits) } else { self.raw(digits) }
    }

    #[inline]
    pub(crate) fn boolean(&mut self, value: bool) -> &mut Self {
        self.raw(if value { "true" } else { "false" })
    }

    /// Text from a user's file, which stays text in a spreadsheet.
    pub(crate) fn text(&mut self, text: &str) -> &mut Self {
        self.raw("");
        if self.is_json {
            serde_json::to_writer(&mut self.buffer, text).expect("a vector takes any string");
            return self;
        }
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
            self.buffer.extend_from_slice(text.as_bytes());
        }
        self
    }

    /// Text, or else an empty field.
    #[inline]
    pub(crate) fn optional(&mut self, text: Option<&str>) -> &mut Self {
        match text {
            Some(text) => self.text(text),
            None => self.raw(if self.is_json { "null" } else { "" }),
        }
    }

    /// The record's first symbol that `pdfa` does not know, if any.
    pub(crate) fn unknown(&mut self, record: Record<'_>, pdfa: &Pdfa) -> &mut Self {
        let unknown = record.symbols.iter().find(|symbol| symbol.index() >= pdfa.alphabet().len());
        self.optional(unknown.map(|&symbol| record.alphabet.name(symbol)))
    }

    pub(crate) fn display(&mut self, value: impl Display) -> &mut Self {
        let mut scratch = std::mem::take(&mut self.scratch);
        scratch.clear();
        let _ = write!(scratch, "{value}");
        self.text(&scratch);
        self.scratch = scratch;
        self
    }

    /// A field that is already in the output's syntax.
    #[inline]
    pub(crate) fn raw(&mut self, field: &str) -> &mut Self {
        match self.openers[self.column].as_bytes() {
            [] => {}
            &[byte] => self.buffer.push(byte),
            opener => self.buffer.extend_from_slice(opener),
        }
        self.buffer.extend_from_slice(field.as_bytes());
        self.column += 1;
        self
    }

    /// Ends the row, leaving any further fields empty.
    #[inline]
    pub(crate) fn end(&mut self) -> io::Result<()> {
        while self.column < self.openers.len() {
            self.optional(None);
        }
        self.column = 0;
        self.buffer.extend(self.is_json.then_some(b'}'));
        self.buffer.push(b'\n');
        if self.buffer.len() >= BUFFER { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Some(header) = self.header.take_if(|_| !self.buffer.is_empty()) {
            self.out.write_all(header.as_bytes())?;
        }
        self.out.write_all(&self.buffer)?;
        self.buffer.clear();
        self.out.flush()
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
