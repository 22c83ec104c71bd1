//! Symbol names and their ids.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::SymbolId;

/// Distinct symbol names, numbered in the order they were added.
#[derive(Clone, Default)]
pub struct Alphabet {
    /// The names, end to end.
    text: String,
    /// By id: where its name lies in `text`.
    spans: Vec<Range<usize>>,
    ids: HashTable<SymbolId>,
    /// Seeded, because the names come from users' files.
    hasher: RandomState,
}

impl Alphabet {
    /// An alphabet with no symbols.
    pub fn new() -> Self {
        Self::default()
    }

    /// An alphabet of `names` in order. A repeated name keeps its first id.
    pub fn from_names(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut alphabet = Self::new();
        for name in names {
            alphabet.intern(name.as_ref());
        }
        alphabet
    }

    /// The alphabet `0`, `1`, ... of `size` symbols.
    pub fn numbered(size: usize) -> Self {
        Self::from_names((0..size).map(|number| number.to_string()))
    }

    /// The id of `name`, which is added if it is new.
    pub fn intern(&mut self, name: &str) -> SymbolId {
        if let Some(id) = self.id(name) {
            return id;
        }
        let Self { text, spans, ids, hasher } = self;
        let id = SymbolId::new(spans.len());
        spans.push(text.len()..text.len() + name.len());
        text.push_str(name);
        let rehash = |id: &SymbolId| hasher.hash_one(&text[spans[id.index()].clone()]);
        ids.insert_unique(hasher.hash_one(name), id, rehash);
        id
    }

    /// The id of `name`, if it is in the alphabet.
    #[inline]
    pub fn id(&self, name: &str) -> Option<SymbolId> {
        self.ids.find(self.hasher.hash_one(name), |id| self.name(*id) == name).copied()
    }

    /// The name of `symbol`.
    ///
    /// # Panics
    ///
    /// If `symbol` is not in the alphabet.
    #[inline]
    pub fn name(&self, symbol: SymbolId) -> &str {
        &self.text[self.spans[symbol.index()].clone()]
    }

    /// The number of symbols.
    #[inline]
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// Whether there are no symbols.
    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// Every id, in order.
    pub fn symbols(&self) -> impl ExactSizeIterator<Item = SymbolId> + Clone + use<> {
        (0..self.len()).map(SymbolId::new)
    }

    /// Every name, in order of id.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.symbols().map(|symbol| self.name(symbol))
    }
}

impl PartialEq for Alphabet {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text && self.spans == other.spans
    }
}

impl Eq for Alphabet {}

impl std::fmt::Debug for Alphabet {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_list().entries(self.names()).finish()
    }
}
