//! Suffixes that are written out.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use pdfa_core::SymbolId;
use pdfa_core::counts::Count;

use super::{Multiset, Prefix, Unread};

/// Gathers a [`Multiset`] one string at a time.
#[derive(Clone, Debug, Default)]
pub struct Collector {
    text: Vec<SymbolId>,
    places: Vec<Place>,
}

/// Where the unread part of a string lies in its text, and its count.
type Place = (Range<usize>, u64);

/// Strings, grouped by the text that they were collected into.
#[derive(Clone, Debug, Default)]
pub(super) struct Suffixes(Vec<(Arc<[SymbolId]>, Vec<Place>)>);

impl Collector {
    /// Adds `count` occurrences of a string.
    pub fn push(&mut self, symbols: &[SymbolId], count: u64) {
        self.places.push((self.text.len()..self.text.len() + symbols.len(), count));
        self.text.extend_from_slice(symbols);
    }

    /// The multiset of all that was added.
    pub fn finish(self) -> Multiset {
        let suffixes = Suffixes(vec![(self.text.into(), self.places)]);
        Multiset::new(suffixes.size(), Unread::Explicit(suffixes))
    }
}

impl Suffixes {
    fn size(&self) -> Count {
        let places = self.0.iter().flat_map(|(_, places)| places);
        places.map(|&(_, count)| u128::from(count)).sum::<u128>().into()
    }

    pub(super) fn absorb(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// The number of empty suffixes, and the others grouped by their first symbol.
    pub(super) fn split(self) -> (f64, Vec<Prefix>) {
        let mut stop = 0.0;
        let mut children = BTreeMap::<SymbolId, Self>::new();
        for (text, places) in self.0 {
            let mut moved = BTreeMap::<SymbolId, Vec<Place>>::new();
            for (mut unread, count) in places {
                match unread.next() {
                    Some(first) => moved.entry(text[first]).or_default().push((unread, count)),
                    None => stop += count as f64,
                }
            }
            for (symbol, places) in moved {
                children.entry(symbol).or_default().0.push((Arc::clone(&text), places));
            }
        }
        let prefix = |(symbol, rest): (SymbolId, Self)| {
            Prefix::new(symbol, rest.size().as_f64(), Some(Unread::Explicit(rest)))
        };
        (stop, children.into_iter().map(prefix).collect())
    }
}
