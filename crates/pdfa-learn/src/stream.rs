//! Taking in more sequences than memory holds.
//!
//! Find the structure on a [`BoundedSample`], then count everything with a
//! [`Fitter`](crate::fit::Fitter).

use pdfa_core::{Alphabet, Sample, SampleBuilder, SeededRng, SymbolId, seeded_rng};
use rand::Rng;
use rand_distr::Binomial;

/// Takes each occurrence of a sequence with a fixed probability. The same seed takes the same ones.
#[derive(Clone, Debug)]
pub struct Thinning {
    share: f64,
    rng: SeededRng,
}

impl Thinning {
    /// Takes about `share` of the occurrences.
    ///
    /// # Panics
    ///
    /// If `share` is not between 0 and 1.
    pub fn new(share: f64, seed: u64) -> Self {
        assert!((0.0..=1.0).contains(&share), "a share is between 0 and 1");
        Self { share, rng: seeded_rng(seed) }
    }

    /// How many of the next `count` occurrences are taken.
    #[inline]
    pub fn take(&mut self, count: u64) -> u64 {
        match (count, self.share) {
            (_, 0.0) => 0,
            (_, 1.0) => count,
            (1, share) => self.rng.random_bool(share).into(),
            (_, share) => {
                self.rng.sample(Binomial::new(count, share).expect("the share was checked"))
            }
        }
    }
}

/// Keeps every sequence while they fit in memory, and a uniform random share of them after that.
#[derive(Clone, Debug)]
pub struct BoundedSample {
    builder: SampleBuilder,
    limit: usize,
    thinning: Thinning,
}

impl BoundedSample {
    /// A sample that stays small enough to be learned from within about `memory` bytes.
    pub fn new(memory: usize, seed: u64) -> Self {
        Self {
            builder: SampleBuilder::new(),
            limit: memory / 4,
            thinning: Thinning::new(1.0, seed),
        }
    }

    /// Whether the next sequence will make room by dropping some.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.builder.memory_usage() > self.limit
    }

    /// The share of the sequences that is kept.
    pub fn share(&self) -> f64 {
        self.thinning.share
    }

    /// Offers `count` occurrences of a sequence.
    #[inline]
    pub fn push(&mut self, symbols: &[SymbolId], count: u64) {
        if self.is_full() {
            self.halve();
        }
        self.builder.push(symbols, self.thinning.take(count));
    }

    /// The sequences kept, over `alphabet`.
    ///
    /// # Panics
    ///
    /// If one has a symbol that is not in `alphabet`.
    pub fn finish(self, alphabet: Alphabet) -> Sample {
        self.builder.finish(alphabet)
    }

    #[cold]
    fn halve(&mut self) {
        let mut half = Thinning::new(0.5, self.thinning.rng.random());
        let mut kept = SampleBuilder::new();
        self.builder.iter().for_each(|(symbols, count)| kept.push(symbols, half.take(count)));
        if kept.iter().len() == 0 {
            // A few huge sequences have filled it, and there must be something to learn from.
            self.limit = self.builder.memory_usage().saturating_mul(2);
        } else {
            self.builder = kept;
            self.thinning.share /= 2.0;
        }
    }
}
