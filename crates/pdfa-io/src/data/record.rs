//! What a reader gives out.

use std::fmt;
use std::path::Path;

use pdfa_core::{Alphabet, SymbolId};

/// One sequence as it was read.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Record<'a> {
    /// What the data calls it.
    pub id: Id<'a>,
    /// The file in which it begins.
    pub path: &'a Path,
    /// The line on which it begins, from 1.
    pub line: u64,
    /// Its symbols.
    pub symbols: &'a [SymbolId],
    /// The line of each symbol in an event log or stream. Otherwise empty.
    pub event_lines: &'a [u64],
    /// How many times it occurred, which is at least 1.
    pub count: u64,
    /// The names of all symbols so far, those unknown to a model included.
    pub alphabet: &'a Alphabet,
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
