//! Sequences that are really written out.

use std::collections::BTreeMap;
use std::sync::Arc;

use pdfa_core::counts::{Count, binomial};
use pdfa_core::{Alphabet, Sample, SampleBuilder, SeededRng, SymbolId, seeded_rng};
use pdfa_graph::Candidate;
use pdfa_graph::multiset::Multiset;

use super::{Graph, NodeCounts, PacError, Source};

/// The most sequences asked of a generator at once: some hours' work for the fastest.
const MAX_GENERATED: u128 = 1_000_000_000_000;

type Generate<'a> = Box<dyn FnMut(&mut Vec<SymbolId>) -> Result<(), PacError> + 'a>;

/// A [`Source`] of explicit sequences, from a finite sample or from a generator.
///
/// ```
/// use pdfa_core::counts::Count;
/// use pdfa_core::{RandomTarget, Sampler, seeded_rng};
/// use pdfa_learn::pac::{Source, Strings};
///
/// let mut rng = seeded_rng(1);
/// let target = RandomTarget::new(3, 2).generate(&mut rng);
/// let sampler = Sampler::new(&target);
/// let alphabet = target.alphabet().clone();
/// let mut source = Strings::from_generator(alphabet, |symbols| sampler.draw(&mut rng, symbols));
/// assert_eq!(source.draw_strings(Count::new(500))?.size(), 500);
/// # Ok::<(), pdfa_learn::pac::PacError>(())
/// ```
pub struct Strings<'a> {
    supply: Supply<'a>,
}

enum Supply<'a> {
    Finite(Pool<'a>),
    Generator(Alphabet, Generate<'a>),
}

/// A sample from which sequences are taken at random and not put back.
struct Pool<'a> {
    sample: &'a Sample,
    /// Indexed by distinct sequence: the occurrences not yet taken.
    left: Vec<u64>,
    rng: SeededRng,
}

impl<'a> Strings<'a> {
    /// Deals out `sample` in a random order, so that draws are independent if its sequences are,
    /// however it was sorted. No occurrence is used twice.
    pub fn from_sample(sample: &'a Sample, seed: u64) -> Self {
        let left = sample.iter().map(|(_, count)| count).collect();
        Self { supply: Supply::Finite(Pool { sample, left, rng: seeded_rng(seed) }) }
    }

    /// Calls `generate` for each sequence, with an empty vector to fill.
    pub fn from_generator<E: Into<Box<dyn std::error::Error + Send + Sync>>>(
        alphabet: Alphabet,
        mut generate: impl FnMut(&mut Vec<SymbolId>) -> Result<(), E> + 'a,
    ) -> Self {
        let generate = move |symbols: &mut Vec<SymbolId>| {
            generate(symbols).map_err(|error| PacError::Generator(error.into()))
        };
        Self { supply: Supply::Generator(alphabet, Box::new(generate)) }
    }

    /// Shows `visit` fresh sequences with their counts, `size` in all.
    fn draw(
        &mut self,
        size: Count,
        mut visit: impl FnMut(&[SymbolId], u64),
    ) -> Result<(), PacError> {
        match &mut self.supply {
            Supply::Finite(pool) => {
                let taken = pool.take(size)?;
                let drawn = pool.sample.iter().zip(taken).filter(|&(_, count)| count > 0);
                drawn.for_each(|((symbols, _), count)| visit(symbols, count));
            }
            Supply::Generator(alphabet, generate) => {
                if size > MAX_GENERATED {
                    return Err(PacError::TooManyToGenerate { needed: size });
                }
                let mut symbols = Vec::new();
                for _ in 0..size.as_u64() {
                    symbols.clear();
                    generate(&mut symbols)?;
                    if let Some(symbol) = symbols.iter().find(|id| id.index() >= alphabet.len()) {
                        let (symbol, symbols) = (symbol.index(), alphabet.len());
                        return Err(PacError::UnknownSymbol { symbol, symbols });
                    }
                    visit(&symbols, 1);
                }
            }
        }
        Ok(())
    }

    /// Fresh sequences, of which only those that `keep` accepts are stored.
    fn store(
        &mut self,
        size: Count,
        keep: impl Fn(&[SymbolId]) -> bool,
    ) -> Result<Arc<Sample>, PacError> {
        let mut builder = SampleBuilder::new();
        self.draw(size, |symbols, count| {
            if keep(symbols) {
                builder.push(symbols, count);
            }
        })?;
        Ok(Arc::new(builder.finish(self.alphabet().clone())))
    }
}

impl Source for Strings<'_> {
    fn alphabet(&self) -> &Alphabet {
        match &self.supply {
            Supply::Finite(pool) => pool.sample.alphabet(),
            Supply::Generator(alphabet, _) => alphabet,
        }
    }

    fn available(&self) -> Option<Count> {
        match &self.supply {
            Supply::Finite(pool) => Some(pool.available().into()),
            Supply::Generator(..) => None,
        }
    }

    fn draw_strings(&mut self, size: Count) -> Result<Multiset, PacError> {
        let sample = self.store(size, |_| true)?;
        Ok(Multiset::of_suffixes(&sample, (0..sample.distinct_count()).map(|index| (index, 0))))
    }

    fn draw_suffixes(
        &mut self,
        graph: &Graph,
        size: Count,
    ) -> Result<Vec<(Candidate, Multiset)>, PacError> {
        let sample = self.store(size, |symbols| graph.trace(symbols).is_err())?;
        let mut exits = BTreeMap::<Candidate, Vec<_>>::new();
        for (index, (symbols, _)) in sample.iter().enumerate() {
            if let Err((candidate, suffix)) = graph.trace(symbols) {
                exits.entry(candidate).or_default().push((index, symbols.len() - suffix.len()));
            }
        }
        let multiset = |(candidate, places)| (candidate, Multiset::of_suffixes(&sample, places));
        Ok(exits.into_iter().map(multiset).collect())
    }

    fn draw_visits(&mut self, graph: &Graph, size: Count) -> Result<Vec<NodeCounts>, PacError> {
        let mut visits = vec![NodeCounts::default(); graph.node_count()];
        self.draw(size, |symbols, count| {
            let end = symbols.iter().try_fold(graph.start(), |node, &symbol| {
                let target = graph.target(node, symbol)?;
                *visits[node.index()].steps.entry(symbol).or_default() += Count::from(count);
                Some(target)
            });
            if let Some(node) = end {
                visits[node.index()].stops += Count::from(count);
            }
        })?;
        Ok(visits)
    }
}

impl Pool<'_> {
    fn available(&self) -> u128 {
        self.left.iter().map(|&count| u128::from(count)).sum()
    }

    /// How many of each distinct sequence are in a uniformly random subset of `size` occurrences.
    fn take(&mut self, size: Count) -> Result<Vec<u64>, PacError> {
        let available = self.available();
        if size > available {
            return Err(PacError::TooFewSequences { needed: size, available: available.into() });
        }
        let before = self.left.clone();
        let mut wanted = size.as_u128();
        // A coin for each occurrence takes most of a large subset at once. Whatever its size, what
        // it takes is uniform, so an attempt that takes too much can be thrown away.
        while wanted > self.left.len().max(1024) as u128 {
            let share = 0.9 * wanted as f64 / self.available() as f64;
            let attempt: Vec<u64> = (self.left.iter())
                .map(|&left| binomial(left.into(), share, 1.0 - share, &mut self.rng).as_u64())
                .collect();
            if let Some(rest) = wanted.checked_sub(attempt.iter().map(|&n| u128::from(n)).sum()) {
                wanted = rest;
                self.left.iter_mut().zip(attempt).for_each(|(left, taken)| *left -= taken);
            }
        }
        self.take_singly(wanted);
        Ok(before.iter().zip(&self.left).map(|(before, left)| before - left).collect())
    }

    /// Floyd's choice of distinct positions among the occurrences that are left.
    fn take_singly(&mut self, wanted: u128) {
        let available = self.available();
        let mut positions = std::collections::BTreeSet::new();
        for last in available - wanted..available {
            if !positions.insert(rand::Rng::random_range(&mut self.rng, 0..=last)) {
                positions.insert(last);
            }
        }
        let mut positions = positions.into_iter().peekable();
        let mut end = 0;
        for left in &mut self.left {
            end += u128::from(*left);
            while positions.next_if(|&position| position < end).is_some() {
                *left -= 1;
            }
        }
    }
}
