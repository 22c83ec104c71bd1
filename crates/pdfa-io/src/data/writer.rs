//! Writes sequences so that they are read back unchanged.

use std::io::{self, Write};
use std::path::Path;

use pdfa_core::SymbolId;

use super::bytes::has_inner_space;
use super::cell::{EMPTY_SEQUENCE, MARK_ENDS, Style};
use super::guess::{
    Context, HEAD_LINES, Head, Layout, TextLayout, container, layout, words_or_chars,
};
use crate::input::plain_name;
use crate::model::Model;
use crate::options::{ReadOptions, Unit};

/// How many sequences are held back while most have under two symbols, as in a list of words.
const MOST_HELD: usize = 100_000;

/// Writes sequences over a model's alphabet so that a [`Reader`](crate::Reader) gives them back
/// unchanged, with or without the model, from a file or a pipe.
///
/// It writes `lines` or `chars` where that is safe, and JSON Lines where a symbol has white space
/// or punctuation that another format uses, or the first lines could be taken for another format.
/// It holds those first lines back to find out, so call [`finish`](Self::finish).
///
/// ```
/// use pdfa_core::{RandomTarget, SymbolId, seeded_rng};
/// use pdfa_io::{Model, SequenceWriter};
///
/// let model = Model::new(RandomTarget::new(5, 3).generate(&mut seeded_rng(1)));
/// let mut writer = SequenceWriter::new(Vec::new(), &model);
/// writer.write(&[2, 0, 1].map(SymbolId::new))?;
/// writer.write(&[])?;
/// assert_eq!(writer.finish()?, "2 0 1\nε\n".as_bytes());
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct SequenceWriter<W: Write> {
    out: W,
    names: Vec<String>,
    /// How to write plain text, or `None` for JSON Lines.
    unit: Option<Unit>,
    /// The model cuts what it reads into windows, and must be told to leave these alone.
    is_windowed: bool,
    /// The first sequences, until the format is settled.
    held: Option<Vec<Vec<SymbolId>>>,
    /// How many of those have several symbols.
    longer: usize,
    file_name: std::path::PathBuf,
    line: Vec<u8>,
}

impl<W: Write> SequenceWriter<W> {
    /// A writer to `out`, which should be buffered.
    pub fn new(out: W, model: &Model) -> Self {
        let names: Vec<String> = model.automaton.alphabet().names().map(str::to_owned).collect();
        let is_windowed = model.splitting.window.is_some();
        let unit = model.splitting.unit.unwrap_or(Unit::Words);
        let is_safe = !is_windowed
            && unit != Unit::Stream
            && model.splitting.delimiter.is_none()
            && names.iter().all(|name| is_plain(name, unit));
        let mut writer = Self {
            out,
            names,
            unit: Some(unit),
            is_windowed,
            held: Some(Vec::new()),
            longer: 0,
            file_name: Default::default(),
            line: Vec::new(),
        };
        if !is_safe {
            writer.use_json();
        }
        writer
    }

    /// Says which file `out` is, since a name such as `x.jsonl` bears on how it will be read.
    #[must_use]
    pub fn named(mut self, path: &Path) -> Self {
        self.file_name = path.to_owned();
        self
    }

    /// Writes one sequence.
    ///
    /// # Errors
    ///
    /// If the output fails.
    ///
    /// # Panics
    ///
    /// If a symbol is not in the model's alphabet.
    #[inline]
    pub fn write(&mut self, symbols: &[SymbolId]) -> io::Result<()> {
        let Some(held) = &mut self.held else {
            self.line.clear();
            self.render(symbols);
            return self.out.write_all(&self.line);
        };
        held.push(symbols.to_vec());
        self.longer += usize::from(symbols.len() > 1);
        let is_enough =
            held.len() >= if 2 * self.longer > held.len() { HEAD_LINES } else { MOST_HELD };
        if is_enough { self.settle() } else { Ok(()) }
    }

    /// Writes what was held back, flushes, and returns the output.
    ///
    /// # Errors
    ///
    /// If the output fails.
    pub fn finish(mut self) -> io::Result<W> {
        self.settle()?;
        self.out.flush()?;
        Ok(self.out)
    }

    fn settle(&mut self) -> io::Result<()> {
        let Some(held) = self.held.take() else { return Ok(()) };
        if let Some(unit) = self.unit {
            held.iter().for_each(|symbols| self.render(symbols));
            if !self.reads_back(unit, held.len() < MOST_HELD) {
                self.use_json();
            }
        }
        held.iter().try_for_each(|symbols| self.write(symbols))
    }

    /// Asks the real detector what it makes of the lines rendered so far.
    fn reads_back(&mut self, unit: Unit, is_all: bool) -> bool {
        let (text, name) = (std::mem::take(&mut self.line), plain_name(&self.file_name));
        let (head, options) = (Head::new(&text, true, false), ReadOptions::default());
        let (Ok(None), Ok(layout)) =
            (container(&name, &head), layout(&name, &head, Context::new(&options)))
        else {
            return false;
        };
        let lines = || text.split(|&byte| byte == b'\n');
        let is_plain_text = matches!(
            layout,
            Layout::Empty | Layout::Text(TextLayout { unit: None, id_mark: None, style: None, .. })
        );
        let found = match words_or_chars(lines()) {
            _ if !is_plain_text => return false,
            Style::Words => Unit::Words,
            _ if !lines().any(has_inner_space) => Unit::Chars,
            _ => return false,
        };
        // Lone symbols of one character read the same either way.
        found == unit || is_all && self.names.iter().all(|name| is_plain(name, Unit::Chars))
    }

    fn use_json(&mut self) {
        self.unit = None;
        self.held = None;
        for name in &mut self.names {
            *name = serde_json::Value::from(name.as_str()).to_string();
        }
    }

    #[inline]
    fn render(&mut self, symbols: &[SymbolId]) {
        let (open, between, close) = match self.unit {
            None if self.is_windowed => ("{\"whole\":true,\"symbols\":[", Some(b','), "]}\n"),
            None => ("[", Some(b','), "]\n"),
            Some(_) if symbols.is_empty() => (EMPTY_SEQUENCE, None, "\n"),
            Some(Unit::Chars) => ("", None, "\n"),
            Some(_) => ("", Some(b' '), "\n"),
        };
        self.line.extend_from_slice(open.as_bytes());
        for (position, symbol) in symbols.iter().enumerate() {
            if let Some(between) = between.filter(|_| position > 0) {
                self.line.push(between);
            }
            match self.names[symbol.index()].as_bytes() {
                &[byte] => self.line.push(byte),
                name => self.line.extend_from_slice(name),
            }
        }
        self.line.extend_from_slice(close.as_bytes());
    }
}

fn is_plain(name: &str, unit: Unit) -> bool {
    let is_special = |character: char| {
        character.is_whitespace()
            || character.is_control()
            || "`\u{feff}".contains(character)
            || MARK_ENDS.contains(&character)
    };
    let length = name.chars().count();
    length > 0
        && (length == 1 || unit == Unit::Words)
        && name != EMPTY_SEQUENCE
        && !name.contains(is_special)
}
