//! Symbol names and their ids.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::SymbolId;

/// Distinct symbol names, numbered in the order they were added.
#[derive(Clone, Default)]
pub struct Alphabet {
    names: Vec<Box<str>>,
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
        let Self { names, ids, hasher } = self;
        let id = SymbolId::new(names.len());
        names.push(name.into());
        ids.insert_unique(hasher.hash_one(name), id, |id| hasher.hash_one(&*names[id.index()]));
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
        &self.names[symbol.index()]
    }

    /// The number of symbols.
    #[inline]
    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// Whether there are no symbols.
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// Every id, in order.
    pub fn symbols(&self) -> impl ExactSizeIterator<Item = SymbolId> + Clone + use<> {
        (0..self.len()).map(SymbolId::new)
    }

    /// Every name, in order of id.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.names.iter().map(|name| &**name)
    }
}

impl PartialEq for Alphabet {
    fn eq(&self, other: &Self) -> bool {
        self.names == other.names
    }
}

impl Eq for Alphabet {}

impl std::fmt::Debug for Alphabet {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_list().entries(self.names()).finish()
    }
}
