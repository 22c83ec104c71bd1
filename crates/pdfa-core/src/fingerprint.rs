//! A short summary of a sample, by which a model can recognise its own training data.

use std::collections::BTreeMap;

use crate::{Alphabet, Sample, SymbolId};

/// Identifies a multiset of sequences whatever their order, file format or symbol ids.
///
/// Models store this, so the hash must never change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fingerprint {
    /// The number of sequences, repeats included.
    pub sequences: u64,
    /// The wrapping sum of their hashes.
    pub digest: u64,
    /// The smallest hashes among sequences that occur once, in order: a uniform sample of those.
    pub singletons: Vec<u64>,
}

impl Fingerprint {
    /// The most entries in [`Self::singletons`].
    pub const SINGLETONS: usize = 64;

    /// The fingerprint of `sample`.
    pub fn of(sample: &Sample) -> Self {
        let mut digest = 0u64;
        let mut singletons = Vec::new();
        for (hash, count) in Self::hashes(sample) {
            digest = digest.wrapping_add(hash.wrapping_mul(count));
            let wanted = singletons.get(Self::SINGLETONS - 1).is_none_or(|&last| hash < last);
            if count == 1 && wanted {
                singletons.insert(singletons.partition_point(|&kept| kept < hash), hash);
                singletons.truncate(Self::SINGLETONS);
            }
        }
        Self { sequences: sample.sequence_count(), digest, singletons }
    }

    /// Whether both describe the same sequences with the same counts.
    pub fn matches(&self, other: &Self) -> bool {
        (self.sequences, self.digest) == (other.sequences, other.digest)
    }

    /// The hash and count of each distinct sequence of `sample`.
    pub fn hashes(sample: &Sample) -> impl Iterator<Item = (u64, u64)> {
        let names: Vec<u64> = sample.alphabet().names().map(hash_name).collect();
        sample.iter().map(move |(symbols, count)| (hash_sequence(symbols, &names), count))
    }
}

/// Takes the [`Fingerprint`] of a stream in constant memory.
///
/// It lists fewer singletons than [`Fingerprint::of`] only if under one in 250 of very many distinct
/// sequences is one.
#[derive(Clone, Debug, Default)]
pub struct Fingerprinter {
    /// By symbol: the hash of its name.
    names: Vec<u64>,
    sequences: u64,
    digest: u64,
    /// The counts of the smallest hashes.
    smallest: BTreeMap<u64, u64>,
    /// The last hash that was dropped from those.
    dropped: Option<u64>,
}

impl Fingerprinter {
    const COUNTED: usize = 1 << 14;

    /// Adds `count` occurrences of a sequence. From call to call, `alphabet` may only grow.
    ///
    /// # Panics
    ///
    /// If a symbol is not in `alphabet`.
    pub fn push(&mut self, symbols: &[SymbolId], count: u64, alphabet: &Alphabet) {
        let new = (self.names.len()..alphabet.len()).map(SymbolId::new);
        self.names.extend(new.map(|symbol| hash_name(alphabet.name(symbol))));
        let hash = hash_sequence(symbols, &self.names);
        self.sequences = self.sequences.saturating_add(count);
        self.digest = self.digest.wrapping_add(hash.wrapping_mul(count));
        if self.dropped.is_none_or(|dropped| hash < dropped) {
            let total = self.smallest.entry(hash).or_default();
            *total = total.saturating_add(count);
            if self.smallest.len() > Self::COUNTED {
                self.dropped = self.smallest.pop_last().map(|(hash, _)| hash);
            }
        }
    }

    /// The fingerprint of the sequences so far.
    pub fn fingerprint(&self) -> Fingerprint {
        let once = self.smallest.iter().filter(|&(_, &count)| count == 1).map(|(&hash, _)| hash);
        let singletons = once.take(Fingerprint::SINGLETONS).collect();
        Fingerprint { sequences: self.sequences, digest: self.digest, singletons }
    }
}

fn hash_name(name: &str) -> u64 {
    hash_words(name.bytes().map(u64::from))
}

fn hash_sequence(symbols: &[SymbolId], names: &[u64]) -> u64 {
    hash_words(symbols.iter().map(|symbol| names[symbol.index()]))
}

fn hash_words(words: impl Iterator<Item = u64>) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = words.fold(ODD, |hash, word| (hash.rotate_left(29) ^ word).wrapping_mul(ODD));
    let mixed = (mixed ^ mixed >> 32).wrapping_mul(ODD);
    mixed ^ mixed >> 29
}
