//! Taking in more sequences than memory holds.
//!
//! Find the structure on a [`BoundedSample`], then count everything with a
//! [`Fitter`](crate::fit::Fitter).

mod background;

use pdfa_core::{Alphabet, Sample, SampleBuilder, SeededRng, SymbolId, seeded_rng};
use rand::Rng;
use rand_distr::Binomial;

use self::background::BackgroundBuilder;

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
        match self.share {
            0.0 => 0,
            1.0 => count,
            _ => self.draw(count),
        }
    }

    #[inline(never)]
    fn draw(&mut self, count: u64) -> u64 {
        match count {
            1 => self.rng.random_bool(self.share).into(),
            _ => self.rng.sample(Binomial::new(count, self.share).expect("the share was checked")),
        }
    }
}

/// Keeps every sequence while they fit in memory, and a uniform random share of them after that.
///
/// If rayon has several threads, it sorts out repeated sequences on a thread of its own.
///
/// ```
/// use pdfa_core::{Alphabet, SymbolId};
/// use pdfa_learn::stream::BoundedSample;
///
/// let mut bounded = BoundedSample::new(25_000, 1);
/// for number in 0..10_000 {
///     bounded.push(&[number / 100, number % 100].map(SymbolId::new), 1);
/// }
/// assert!(bounded.share() < 1.0);
/// assert!(bounded.finish(Alphabet::numbered(100)).sequence_count() < 2000);
/// ```
#[derive(Debug)]
pub struct BoundedSample {
    builder: BackgroundBuilder,
    limit: usize,
    thinning: Thinning,
}

impl BoundedSample {
    /// A sample of at most about `limit` bytes, such as
    /// [`Learner::largest_sample`](crate::adaptive::Learner::largest_sample) gives.
    pub fn new(limit: usize, seed: u64) -> Self {
        Self { builder: BackgroundBuilder::default(), limit, thinning: Thinning::new(1.0, seed) }
    }

    /// Offers `count` occurrences of a sequence.
    #[inline]
    pub fn push(&mut self, symbols: &[SymbolId], count: u64) {
        match self.thinning.take(count) {
            0 => {}
            count if self.is_full() => {
                let count = self.halve().take(count);
                self.builder.push(symbols, count);
            }
            count => self.builder.push(symbols, count),
        }
    }

    /// Whether the next sequence will make room by dropping some.
    #[inline]
    pub fn is_full(&mut self) -> bool {
        self.builder.most_memory() > self.limit && self.builder.settle().memory_usage() > self.limit
    }

    /// The share of the sequences that is kept.
    pub fn share(&self) -> f64 {
        self.thinning.share
    }

    /// Each distinct sequence kept so far, and its count.
    pub fn kept(&mut self) -> impl Iterator<Item = (&[SymbolId], u64)> {
        self.builder.settle().iter()
    }

    /// The sequences kept, over `alphabet`.
    ///
    /// # Panics
    ///
    /// If one has a symbol that is not in `alphabet`.
    pub fn finish(mut self, alphabet: Alphabet) -> Sample {
        std::mem::take(self.builder.settle()).finish(alphabet)
    }

    /// Makes room, and returns the thinning that it applied.
    #[cold]
    fn halve(&mut self) -> Thinning {
        let mut half = Thinning::new(0.5, self.thinning.rng.random());
        let (all, mut kept) = (self.builder.settle(), SampleBuilder::new());
        all.iter().for_each(|(symbols, count)| kept.push(symbols, half.take(count)));
        if kept.iter().len() == 0 {
            // A few huge sequences have filled it, and there must be something to learn from.
            self.limit = all.memory_usage().saturating_mul(2);
            return Thinning::new(1.0, 0);
        }
        *all = kept;
        self.thinning.share /= 2.0;
        half
    }
}
