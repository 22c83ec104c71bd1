//! Pieces that the best-first searches share.

use std::cmp::Ordering;

use pdfa_core::SymbolId;

/// An item that a heap orders by its rank alone, highest first.
pub(crate) struct Ranked<T>(pub(crate) f64, pub(crate) T);

impl<T> Ord for Ranked<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl<T> PartialOrd for Ranked<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for Ranked<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<T> Eq for Ranked<T> {}

/// A prefix in a [`Trail`]: its parent's place and its last symbol, or nothing if it is empty.
pub(crate) type Prefix = Option<(usize, SymbolId)>;

/// The prefixes that a search has expanded.
#[derive(Default)]
pub(crate) struct Trail(Vec<Prefix>);

impl Trail {
    /// Keeps `prefix`, and returns the place by which its extensions refer to it.
    pub(crate) fn keep(&mut self, prefix: Prefix) -> usize {
        self.0.push(prefix);
        self.0.len() - 1
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn spell(&self, prefix: Prefix) -> Vec<SymbolId> {
        let links = std::iter::successors(prefix, |&(parent, _)| self.0[parent]);
        let mut symbols: Vec<SymbolId> = links.map(|link| link.1).collect();
        symbols.reverse();
        symbols
    }
}
