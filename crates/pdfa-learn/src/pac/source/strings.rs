//! Sequences that are really written out.

use std::borrow::Cow;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use pdfa_core::counts::Count;
use pdfa_core::{Alphabet, Sample, SampleBuilder, SeededRng, SymbolId, seeded_rng};
use pdfa_graph::Candidate;
use pdfa_graph::multiset::Multiset;

use super::pool::Pool;
use super::route::{Route, Tally};
use super::walker::Walker;
use super::{Graph, NodeCounts, PacError, Source};

/// The most sequences asked of a generator at once: some hours' work for the fastest.
const MAX_GENERATED: u128 = 1_000_000_000_000;

type Generate<'a> = Box<dyn FnMut(&mut Vec<SymbolId>) -> Result<(), PacError> + 'a>;
type Read<'a> = Box<dyn FnMut() -> Result<Option<Sample>, PacError> + 'a>;

/// A [`Source`] of explicit sequences, from a finite sample, a stream of them or a generator.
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
    origin: Origin<'a>,
    alphabet: Alphabet,
    rng: SeededRng,
    /// Whether a batch has been dropped.
    is_partial: bool,
}

enum Origin<'a> {
    /// The batches in hand, and the way to more until they have ended.
    Batches(VecDeque<Pool<'a>>, Option<Read<'a>>),
    Generator(Generate<'a>),
}

impl<'a> Strings<'a> {
    /// Deals out `sample` in a random order, so that draws are independent if its sequences are,
    /// however it was sorted. No occurrence is used twice.
    pub fn from_sample(sample: &'a Sample, seed: u64) -> Self {
        let mut rng = seeded_rng(seed);
        let pools = [Pool::new(Cow::Borrowed(sample), &mut rng)].into();
        Self {
            origin: Origin::Batches(pools, None),
            alphabet: sample.alphabet().clone(),
            rng,
            is_partial: false,
        }
    }

    /// Deals out each batch that `read` gives in turn, until it gives `None`. It reads one batch
    /// ahead. Each alphabet must begin with the one before, and only the order within a batch is
    /// free.
    pub fn from_batches<E: Into<Box<dyn std::error::Error + Send + Sync>>>(
        mut read: impl FnMut() -> Result<Option<Sample>, E> + 'a,
        seed: u64,
    ) -> Self {
        let read = move || read().map_err(|error| PacError::Generator(error.into()));
        let origin = Origin::Batches(VecDeque::new(), Some(Box::new(read)));
        Self { origin, alphabet: Alphabet::new(), rng: seeded_rng(seed), is_partial: false }
    }

    /// Calls `generate` for each sequence, with an empty vector to fill.
    pub fn from_generator<E: Into<Box<dyn std::error::Error + Send + Sync>>>(
        alphabet: Alphabet,
        mut generate: impl FnMut(&mut Vec<SymbolId>) -> Result<(), E> + 'a,
    ) -> Self {
        let generate = move |symbols: &mut Vec<SymbolId>| {
            generate(symbols).map_err(|error| PacError::Generator(error.into()))
        };
        Self {
            origin: Origin::Generator(Box::new(generate)),
            alphabet,
            rng: seeded_rng(0),
            is_partial: false,
        }
    }

    pub(super) fn whole(&self) -> Option<&Sample> {
        match &self.origin {
            Origin::Batches(pools, None) if pools.len() == 1 && !self.is_partial => {
                Some(&pools[0].sample)
            }
            _ => None,
        }
    }

    /// Reads ahead. Returns how many sequences are sure to be left, and whether those are all.
    pub(super) fn in_hand(&mut self) -> Result<(f64, bool), PacError> {
        let Origin::Batches(pools, more) = &mut self.origin else {
            return Ok((f64::INFINITY, false));
        };
        while pools.len() > 1 && pools[0].available() == 0 {
            self.is_partial = pools.pop_front().is_some();
        }
        while let Some(read) = more.as_mut().filter(|_| pools.len() < 2) {
            match read()? {
                Some(batch) => {
                    self.alphabet = batch.alphabet().clone();
                    pools.extend(
                        (!batch.is_empty()).then(|| Pool::new(Cow::Owned(batch), &mut self.rng)),
                    );
                }
                None => *more = None,
            }
        }
        Ok((pools.iter().map(Pool::available).sum::<u128>() as f64, more.is_none()))
    }

    /// Shows `visit` fresh sequences with their counts, `size` in all or as many as are left.
    pub(super) fn draw_up_to(
        &mut self,
        size: Count,
        mut visit: impl FnMut(&[SymbolId], u64, &mut SeededRng),
    ) -> Result<Count, PacError> {
        let mut drawn = Count::ZERO;
        while drawn < size && self.in_hand()?.0 > 0.0 {
            match &mut self.origin {
                Origin::Batches(pools, _) => {
                    let part = (size - drawn).min(pools[0].available().into());
                    pools[0].deal(part.as_u128(), &mut self.rng, &mut visit);
                    drawn += part;
                }
                Origin::Generator(_) if size > MAX_GENERATED => {
                    return Err(PacError::TooManyToGenerate { needed: size });
                }
                Origin::Generator(generate) => {
                    let (mut symbols, known) = (Vec::new(), self.alphabet.len());
                    for _ in 0..size.as_u64() {
                        symbols.clear();
                        generate(&mut symbols)?;
                        if let Some(id) = symbols.iter().find(|id| id.index() >= known) {
                            let symbol = id.index();
                            return Err(PacError::UnknownSymbol { symbol, symbols: known });
                        }
                        visit(&symbols, 1, &mut self.rng);
                    }
                    drawn = size;
                }
            }
        }
        Ok(drawn)
    }

    /// The same, but it fails if there are too few.
    fn draw(
        &mut self,
        needed: Count,
        mut visit: impl FnMut(&[SymbolId], u64),
    ) -> Result<(), PacError> {
        let available = match self.available() {
            Some(available) if available < needed => available,
            _ => self.draw_up_to(needed, |symbols, count, _| visit(symbols, count))?,
        };
        if available < needed {
            Err(PacError::TooFewSequences { needed, available })
        } else {
            Ok(())
        }
    }

    pub(super) fn walk(&mut self, route: Route, size: Count) -> Result<Tally, PacError> {
        // Symbols are matched by name. Any that are first read during the walk are new to both.
        self.in_hand()?;
        let mut names = route.model.alphabet().clone();
        let ids: Vec<_> = self.alphabet.names().map(|name| names.intern(name)).collect();
        let id = |own: &SymbolId| {
            let unread = || SymbolId::new(names.len() + own.index());
            ids.get(own.index()).copied().unwrap_or_else(unread)
        };
        let mut walker = Walker::new(route);
        let mut renumbered = Vec::new();
        let drawn = self.draw_up_to(size, |symbols, count, rng| {
            renumbered.clear();
            renumbered.extend(symbols.iter().map(id));
            walker.add(&renumbered, count, rng);
        })?;
        Ok(walker.finish(drawn.as_f64()))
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
        &self.alphabet
    }

    fn available(&self) -> Option<Count> {
        let Origin::Batches(pools, None) = &self.origin else { return None };
        Some(pools.iter().map(Pool::available).sum::<u128>().into())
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
