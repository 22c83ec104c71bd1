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
    /// The number of sequences in each [bucket](Self::bucket). Empty in the oldest models.
    pub buckets: Vec<u64>,
    /// Some of the cases that had an id.
    pub cases: Cases,
}

/// A uniform sample of the ids of some cases, each with its sequence.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cases(
    /// The smallest hashes of ids, each with the hash of the first sequence that had it.
    pub BTreeMap<u64, u64>,
);

impl Cases {
    /// The most cases that a model stores.
    pub const STORED: usize = 64;

    /// Notes a case, and keeps the `most` whose ids have the smallest hashes.
    pub fn push(&mut self, id: &str, symbols: &[SymbolId], alphabet: &Alphabet, most: usize) {
        let id = hash_name(id);
        if self.0.len() < most || self.0.last_key_value().is_some_and(|(&last, _)| id < last) {
            let names = symbols.iter().map(|&symbol| hash_name(alphabet.name(symbol)));
            self.0.entry(id).or_insert_with(|| hash_words(names));
            if self.0.len() > most {
                self.0.pop_last();
            }
        }
    }
}

impl Fingerprint {
    /// The most entries in [`Self::singletons`].
    pub const SINGLETONS: usize = 64;

    /// The length of [`Self::buckets`].
    pub const BUCKETS: usize = 128;

    /// The bucket of the sequence with this hash.
    pub fn bucket(hash: u64) -> usize {
        (hash % Self::BUCKETS as u64) as usize
    }

    /// The fingerprint of `sample`, which has no ids.
    pub fn of(sample: &Sample) -> Self {
        let mut digest = 0u64;
        let (mut singletons, mut buckets) = (Vec::new(), vec![0u64; Self::BUCKETS]);
        for (hash, count) in Self::hashes(sample) {
            digest = digest.wrapping_add(hash.wrapping_mul(count));
            buckets[Self::bucket(hash)] = buckets[Self::bucket(hash)].saturating_add(count);
            let wanted = singletons.get(Self::SINGLETONS - 1).is_none_or(|&last| hash < last);
            if count == 1 && wanted {
                singletons.insert(singletons.partition_point(|&kept| kept < hash), hash);
                singletons.truncate(Self::SINGLETONS);
            }
        }
        Self {
            sequences: sample.sequence_count(),
            digest,
            singletons,
            buckets,
            cases: Cases::default(),
        }
    }

    /// Makes this the fingerprint of both samples together.
    pub fn merge(&mut self, other: &Self) {
        self.sequences = self.sequences.saturating_add(other.sequences);
        self.digest = self.digest.wrapping_add(other.digest);
        // A sequence that occurs once in one part may occur again in another.
        self.singletons.clear();
        let sums = self.buckets.iter().zip(&other.buckets).map(|(a, b)| a.saturating_add(*b));
        self.buckets = sums.collect();
        let cases = std::mem::take(&mut self.cases.0);
        let all: BTreeMap<_, _> = other.cases.0.clone().into_iter().chain(cases).collect();
        self.cases.0 = all.into_iter().take(Cases::STORED).collect();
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
    buckets: Vec<u64>,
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
        self.buckets.resize(Fingerprint::BUCKETS, 0);
        let bucket = &mut self.buckets[Fingerprint::bucket(hash)];
        *bucket = bucket.saturating_add(count);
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
        let (sequences, digest, mut buckets) = (self.sequences, self.digest, self.buckets.clone());
        buckets.resize(Fingerprint::BUCKETS, 0);
        Fingerprint { sequences, digest, singletons, buckets, cases: Cases::default() }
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
