//! The formats in which a model is written, and how their files are known.

use std::io::BufReader;
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;
use serde_json::Deserializer;

use crate::export::{openfst, prism};
use crate::input::{Input, extension, text};
use crate::{Format, Limits, Model, OutputFile, ReadOptions, Reader};

/// A format in which a [`Model`] can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModelFormat {
    /// Readable, and writable by hand.
    Json,
    /// The same contents in binary, with a checksum.
    Binary,
    /// Ebi's stochastic deterministic finite automaton.
    Sdfa,
    /// An OpenFst acceptor in the log semiring, with its symbol table in a `.syms` file beside it.
    OpenFst,
    /// A PRISM Markov chain.
    Prism,
}

impl ModelFormat {
    /// Every format, by its extension.
    pub const EXTENSIONS: &[(&str, Self)] = &[
        ("json", Self::Json),
        ("pdfa", Self::Binary),
        ("sdfa", Self::Sdfa),
        ("att", Self::OpenFst),
        ("prism", Self::Prism),
    ];

    /// The format that the extension of `path` stands for, before any `.gz` or `.zst`.
    pub fn of(path: &Path) -> Option<Self> {
        Self::from_extension(&extension(path)?)
    }

    /// The format with this extension, given without a dot.
    pub fn from_extension(extension: &str) -> Option<Self> {
        Self::EXTENSIONS.iter().find(|entry| entry.0 == extension).map(|entry| entry.1)
    }

    /// Whether [`Model::load`] reads it.
    pub fn can_be_loaded(self) -> bool {
        matches!(self, Self::Json | Self::Binary | Self::Sdfa)
    }

    /// Whether it holds all of a [`Model`], and not only the automaton.
    pub fn keeps_metadata(self) -> bool {
        matches!(self, Self::Json | Self::Binary)
    }

    /// A file that writing `output` in this format would replace, though it is not of its kind.
    ///
    /// A name with the format's extension is taken at its word, except that `.json` may hold data.
    /// Under any other name, only an empty file, a model that loads or an earlier export in this
    /// format is of its kind.
    pub fn foreign_file(self, output: &OutputFile) -> Option<PathBuf> {
        let path = output.path();
        let is_own = || match self {
            Self::Json if Self::of(path) == Some(self) => !holds_json_data(path),
            _ if Self::of(path) == Some(self) => true,
            Self::Json | Self::Binary | Self::Sdfa => Model::load(path).is_ok(),
            Self::OpenFst => begins_as(path, openfst::recognises),
            Self::Prism => begins_as(path, prism::recognises),
        };
        if output.replaces_contents() && !is_own() {
            return Some(path.to_owned());
        }
        let table =
            (self == Self::OpenFst).then(|| output.beside(openfst::TABLE_EXTENSION))?.ok()?;
        (table.replaces_contents() && !begins_as(table.path(), openfst::recognises_symbols))
            .then(|| table.path().to_owned())
    }
}

/// Whether the file is an array, several values or one sequence. A model is one other object.
fn holds_json_data(path: &Path) -> bool {
    let Ok(mut input) = Input::open(path, None, Limits::default()) else { return false };
    if input.is_blank().is_ok() && input.buffered().trim_ascii_start().starts_with(b"[") {
        return true;
    }
    let mut values = Deserializer::from_reader(BufReader::new(input)).into_iter::<IgnoredAny>();
    if !matches!(values.next(), Some(Ok(_))) {
        return false;
    }
    match values.next() {
        // The last line of a log may be cut short.
        Some(second) => second.err().is_none_or(|error| error.is_eof()) || holds_sequence(path),
        None => holds_sequence(path),
    }
}

fn holds_sequence(path: &Path) -> bool {
    let options = ReadOptions { format: Some(Format::Jsonl), ..ReadOptions::default() };
    Reader::open(&[path], &options)
        .is_ok_and(|mut reader| matches!(reader.next_record(), Ok(Some(_))))
}

fn begins_as(path: &Path, recognises: fn(&str) -> bool) -> bool {
    let Ok(mut input) = Input::open(path, None, Limits::default()) else { return false };
    matches!(input.next_line(), Ok(Some(line)) if text(line).is_ok_and(recognises))
}
