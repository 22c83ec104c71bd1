//! The formats in which a model is written, and how their files are known.

use std::path::{Path, PathBuf};

use super::{binary, json, sdfa};
use crate::export::{openfst, prism};
use crate::input::extension;
use crate::output::OutputFile;

/// Enough of a file to know it by. The first line of an OpenFst export holds a whole symbol.
const START: usize = 1 << 14;

/// A format in which a [`Model`](crate::Model) can be written.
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

    /// Whether [`Model::load`](crate::Model::load) reads it.
    pub fn can_be_loaded(self) -> bool {
        matches!(self, Self::Json | Self::Binary | Self::Sdfa)
    }

    /// Whether it holds all of a [`Model`](crate::Model), and not only the automaton.
    pub fn keeps_metadata(self) -> bool {
        matches!(self, Self::Json | Self::Binary)
    }

    /// A file that writing `output` in this format would replace, though it is neither empty nor an
    /// earlier output of the same kind. `.json` and `.pdfa` are one kind.
    pub fn foreign_file(self, output: &OutputFile) -> Option<PathBuf> {
        let old = output.replaced_start(START);
        if old.as_ref().is_some_and(|start| !self.wrote(start)) {
            return Some(output.path().to_owned());
        }
        let table =
            (self == Self::OpenFst).then(|| output.beside(openfst::TABLE_EXTENSION))?.ok()?;
        // A table has no room for a mark, so it is ours only beside our acceptor and no other.
        let usual = output.path().with_extension("att");
        let is_paired = old.is_some() && (!usual.exists() || output.replaces(&usual));
        (table.replaced_start(START))
            .filter(|start| !is_paired || !openfst::is_symbol_table(start))
            .map(|_| table.path().to_owned())
    }

    fn wrote(self, start: &[u8]) -> bool {
        match self {
            Self::Json | Self::Binary => json::is_ours(start) || binary::is_ours(start),
            Self::Sdfa => sdfa::is_ours(start),
            Self::OpenFst => openfst::is_ours(start),
            Self::Prism => prism::is_ours(start),
        }
    }
}
