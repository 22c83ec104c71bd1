//! A short summary of a sample, by which a model can recognise its own training data.

use crate::Sample;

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

    /// The hash and count of each distinct sequence of `sample`.
    pub fn hashes(sample: &Sample) -> impl Iterator<Item = (u64, u64)> {
        let names: Vec<u64> =
            sample.alphabet().names().map(|name| hash_words(name.bytes().map(u64::from))).collect();
        sample.iter().map(move |(symbols, count)| {
            (hash_words(symbols.iter().map(|symbol| names[symbol.index()])), count)
        })
    }
}

fn hash_words(words: impl Iterator<Item = u64>) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = words.fold(ODD, |hash, word| (hash.rotate_left(29) ^ word).wrapping_mul(ODD));
    let mixed = (mixed ^ mixed >> 32).wrapping_mul(ODD);
    mixed ^ mixed >> 29
}
