//! What a reader gives out.

use std::fmt;
use std::path::{Path, PathBuf};

use pdfa_core::{Alphabet, SymbolId};

use super::quotes::Quotes;

/// One sequence as it was read.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Record<'a> {
    /// What the data calls it.
    pub id: Id<'a>,
    /// The file in which it begins.
    pub path: &'a Path,
    /// The line on which it begins, from 1. In Parquet, Arrow and Excel a row is a line.
    pub line: u64,
    /// Its symbols.
    pub symbols: &'a [SymbolId],
    /// The line of each symbol in an event log or stream. Otherwise empty.
    pub event_lines: &'a [u64],
    /// The time of each symbol in seconds since 1970 UTC, where the data has real times. Otherwise
    /// empty. A time with no offset counts as UTC. They never decrease, unless the order is the
    /// data's own, as in XES.
    pub times: &'a [f64],
    /// How many times it occurred, which is at least 1.
    pub count: u64,
    /// The names of all symbols so far, those unknown to a model included.
    pub alphabet: &'a Alphabet,
    /// Empty, or the position in `paths` of each symbol's file.
    pub(super) event_files: &'a [usize],
    pub(super) paths: &'a [PathBuf],
    pub(super) file: usize,
    pub(super) quotes: &'a Quotes,
}

/// A sequence's id. It displays and serialises as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Id<'a> {
    /// Its position among all sequences read, from 1, where the data has no ids.
    Number(u64),
    /// The case id. For a window, its sequence's id or number, `:`, and where it begins, from 1.
    Name(&'a str),
}

impl<'a> Record<'a> {
    /// The file of the symbol at `position`. A case may go on in another file than it began in.
    pub fn event_path(&self, position: usize) -> &'a Path {
        self.event_files.get(position).map_or(self.path, |&file| &self.paths[file])
    }

    /// The start of the line of the symbol at `position`, in a raw log that was read with
    /// [`keeps_text`](crate::ReadOptions::keeps_text).
    pub fn event_text(&self, position: usize) -> Option<&'a str> {
        let file = self.event_files.get(position).copied().unwrap_or(self.file);
        self.quotes.get(file, *self.event_lines.get(position)?)
    }

    /// The names of its symbols.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &'a str> + Clone + use<'a> {
        let alphabet = self.alphabet;
        self.symbols.iter().map(move |&symbol| alphabet.name(symbol))
    }
}

impl fmt::Display for Id<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Name(name) => name.fmt(formatter),
        }
    }
}

impl serde::Serialize for Id<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
