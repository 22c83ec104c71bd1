//! Distinct sequences with their counts.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::{Alphabet, SymbolId};

/// A multiset of sequences. Each distinct sequence is stored once, in order of first appearance.
///
/// ```
/// let sample = pdfa_core::Sample::from_sequences([vec!["a", "b"], vec![], vec!["a", "b"]]);
/// assert_eq!((sample.sequence_count(), sample.distinct_count()), (3, 2));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    alphabet: Alphabet,
    store: Store,
}

/// Collects a [`Sample`] one sequence at a time, in memory that follows the distinct sequences.
#[derive(Clone, Debug, Default)]
pub struct SampleBuilder {
    store: Store,
    /// A sequence's number in `store`, with its hash so that growing rereads no symbols.
    seen: HashTable<(u32, u32)>,
    hasher: RandomState,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Store {
    /// The distinct sequences, end to end.
    symbols: Vec<SymbolId>,
    /// Where each sequence ends in `symbols`.
    ends: Vec<usize>,
    counts: Vec<u64>,
}

impl Sample {
    /// A sample of sequences of symbol names. The alphabet is the names that occur.
    pub fn from_sequences(
        sequences: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<str>>>,
    ) -> Self {
        let mut alphabet = Alphabet::new();
        let mut builder = SampleBuilder::new();
        let mut symbols = Vec::new();
        for sequence in sequences {
            symbols.clear();
            symbols.extend(sequence.into_iter().map(|name| alphabet.intern(name.as_ref())));
            builder.push(&symbols, 1);
        }
        builder.finish(alphabet)
    }

    /// The symbols, which may include some that never occur.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// The number of distinct sequences.
    pub fn distinct_count(&self) -> usize {
        self.store.ends.len()
    }

    /// The total length of the distinct sequences.
    pub fn distinct_length(&self) -> usize {
        self.store.symbols.len()
    }

    /// The number of sequences, repeats included, saturating at `u64::MAX`.
    pub fn sequence_count(&self) -> u64 {
        self.store.counts.iter().fold(0, |sum, &count| sum.saturating_add(count))
    }

    /// The total length of the sequences, repeats included, saturating at `u64::MAX`.
    pub fn symbol_count(&self) -> u64 {
        self.iter().fold(0, |sum, (symbols, count)| {
            sum.saturating_add(count.saturating_mul(symbols.len() as u64))
        })
    }

    /// Whether there are no sequences.
    pub fn is_empty(&self) -> bool {
        self.store.ends.is_empty()
    }

    /// The distinct sequence at `index`, and its count.
    ///
    /// # Panics
    ///
    /// If `index` is not below [`Self::distinct_count`].
    #[inline]
    pub fn get(&self, index: usize) -> (&[SymbolId], u64) {
        (self.store.sequence(index), self.store.counts[index])
    }

    /// Each distinct sequence, and its count.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&[SymbolId], u64)> + Clone {
        (0..self.distinct_count()).map(|index| self.get(index))
    }

    /// The sample with each count replaced by `recount(index, count)`. Zero drops a sequence.
    pub fn with_counts(&self, mut recount: impl FnMut(usize, u64) -> u64) -> Self {
        let mut store = Store::default();
        for (index, (symbols, count)) in self.iter().enumerate() {
            match recount(index, count) {
                0 => {}
                count => store.push(symbols, count),
            }
        }
        Self { alphabet: self.alphabet.clone(), store }
    }

    /// Splits at random: each occurrence goes to the second part with probability `share`.
    ///
    /// Independent sequences give independent parts.
    ///
    /// # Panics
    ///
    /// If `share` is not between 0 and 1.
    pub fn split(&self, share: f64, rng: &mut impl rand::Rng) -> (Self, Self) {
        let taken: Vec<u64> = (self.store.counts.iter())
            .map(|&count| {
                rng.sample(rand_distr::Binomial::new(count, share).expect("a share is in [0, 1]"))
            })
            .collect();
        (
            self.with_counts(|index, count| count - taken[index]),
            self.with_counts(|index, _| taken[index]),
        )
    }
}

impl SampleBuilder {
    /// A builder with no sequences.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds `count` occurrences of a sequence.
    #[inline]
    pub fn push(&mut self, symbols: &[SymbolId], count: u64) {
        self.insert(symbols, count);
    }

    /// As [`Self::push`]. Unless `count` is zero, this gives the sequence's index in the sample.
    #[inline]
    pub fn insert(&mut self, symbols: &[SymbolId], count: u64) -> Option<usize> {
        if count == 0 {
            return None;
        }
        // The table reads both ends of a 64-bit hash.
        let widen = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let hash = self.hasher.hash_one(symbols) as u32;
        let store = &mut self.store;
        let same =
            |entry: &(u32, u32)| entry.1 == hash && store.sequence(entry.0 as usize) == symbols;
        if let Some(&(index, _)) = self.seen.find(widen(hash), same) {
            let total = &mut store.counts[index as usize];
            *total = total.saturating_add(count);
            Some(index as usize)
        } else {
            let index = u32::try_from(store.ends.len()).expect("under 2^32 distinct sequences");
            store.push(symbols, count);
            self.seen.insert_unique(widen(hash), (index, hash), |entry| widen(entry.1));
            Some(index as usize)
        }
    }

    /// Each distinct sequence so far, and its count.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&[SymbolId], u64)> {
        (self.store.counts.iter().enumerate())
            .map(|(index, &count)| (self.store.sequence(index), count))
    }

    /// The bytes that the sequences added so far occupy.
    pub fn memory_usage(&self) -> usize {
        size_of_val(&*self.store.symbols) + self.store.ends.len() * 16 + self.seen.allocation_size()
    }

    /// The sample, over `alphabet`.
    ///
    /// # Panics
    ///
    /// If a sequence has a symbol that is not in `alphabet`.
    pub fn finish(self, alphabet: Alphabet) -> Sample {
        let largest = self.store.symbols.iter().copied().max();
        assert!(
            largest.is_none_or(|symbol| symbol.index() < alphabet.len()),
            "a sample's symbols are in its alphabet"
        );
        Sample { alphabet, store: self.store }
    }
}

impl Store {
    #[inline]
    fn sequence(&self, index: usize) -> &[SymbolId] {
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.symbols[start..self.ends[index]]
    }

    #[inline]
    fn push(&mut self, symbols: &[SymbolId], count: u64) {
        self.symbols.extend_from_slice(symbols);
        self.ends.push(self.symbols.len());
        self.counts.push(count);
    }
}
