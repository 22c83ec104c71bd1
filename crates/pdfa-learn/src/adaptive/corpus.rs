//! The sample laid out for the search: one stream of small tokens.

use pdfa_core::{Sample, SymbolId};

use super::table::DENSE_WIDTH;
use crate::stream::Thinning;

/// Stop, or a symbol's rank by frequency from 1. Symbols past the last rank share it, and so
/// share their edges during the search.
pub(super) type Token = u16;

pub(super) const STOP: Token = 0;

/// Counts are thinned to total about this at most, which keeps them under 2^30.
const MAX_TOTAL: u64 = 1_000_000_000;

/// The search reads about this many tokens at most. More would slow it and change little.
const MAX_LENGTH: usize = 1 << 25;

pub(super) struct Corpus {
    /// Whether this is the whole sample, with its true counts and a token for every symbol.
    pub(super) is_exact: bool,
    /// Each distinct sequence and a stop. Those that occur once come last.
    pub(super) tokens: Vec<Token>,
    /// Where each sequence starts in `tokens`, then the end of the last.
    starts: Vec<u32>,
    /// The count of the sequence at each position, as far as those that occur once.
    weights: Vec<u32>,
    /// Indexed by symbol.
    ranks: Vec<Token>,
    /// Indexed by token: its occurrences, repeats included.
    pub(super) frequencies: Vec<u64>,
}

impl Corpus {
    pub(super) fn new(sample: &Sample, seed: u64) -> Self {
        let total = sample.symbol_count().saturating_add(sample.sequence_count());
        let length = sample.distinct_length() + sample.distinct_count();
        let share =
            (MAX_LENGTH as f64 / length as f64).min(MAX_TOTAL as f64 / total as f64).min(1.0);
        let counts = thinned_counts(sample, share, seed);
        let sequences = || {
            let sequences =
                sample.iter().map(|(symbols, _)| &symbols[..symbols.len().min(MAX_LENGTH)]);
            sequences.zip(counts.iter().copied())
        };

        let mut by_symbol = vec![0u64; sample.alphabet().len()];
        for (symbols, count) in sequences().filter(|&(_, count)| count > 0) {
            symbols.iter().for_each(|symbol| by_symbol[symbol.index()] += u64::from(count));
        }
        let mut order: Vec<usize> = (0..by_symbol.len()).collect();
        order.sort_by_key(|&symbol| std::cmp::Reverse(by_symbol[symbol]));
        let mut ranks = vec![STOP; order.len()];
        let mut frequencies = vec![0; order.len().min(Token::MAX.into()) + 1];
        frequencies[0] = counts.iter().copied().map(u64::from).sum();
        for (rank, symbol) in (1usize..).zip(order) {
            ranks[symbol] = Token::try_from(rank).unwrap_or(Token::MAX);
            frequencies[usize::from(ranks[symbol])] += by_symbol[symbol];
        }

        let mut corpus = Self {
            is_exact: share == 1.0 && ranks.len() <= Token::MAX.into(),
            tokens: Vec::with_capacity(length.min(2 * MAX_LENGTH)),
            starts: vec![0],
            weights: Vec::new(),
            ranks,
            frequencies,
        };
        for (symbols, count) in sequences().filter(|&(_, count)| count > 1) {
            corpus.push(symbols);
            corpus.weights.resize(corpus.tokens.len(), count);
        }
        sequences().filter(|&(_, count)| count == 1).for_each(|(symbols, _)| corpus.push(symbols));
        corpus
    }

    /// The number of different tokens, stop included.
    pub(super) fn token_kinds(&self) -> usize {
        self.frequencies.len()
    }

    /// Whether most cells of a table by tokens would be empty.
    pub(super) fn has_large_alphabet(&self) -> bool {
        self.token_kinds() > DENSE_WIDTH
    }

    /// Does two jobs at once, except over a large alphabet, where their memory would add up to much.
    pub(super) fn join<A: Send, B: Send>(
        &self,
        a: impl FnOnce() -> A + Send,
        b: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        if self.has_large_alphabet() { (a(), b()) } else { rayon::join(a, b) }
    }

    /// Whether sequences are so long that one wrong turn could spoil a great deal.
    pub(super) fn has_long_sequences(&self) -> bool {
        self.tokens.len() > 100 * self.starts().len()
    }

    pub(super) fn token(&self, symbol: SymbolId) -> Token {
        self.ranks[symbol.index()]
    }

    /// The count of the sequence that holds `position`.
    #[inline]
    pub(super) fn weight(&self, position: usize) -> u32 {
        self.weights.get(position).copied().unwrap_or(1)
    }

    /// Adds the weight of each position from `first` on to the entry of `sums` that `cells` names.
    pub(super) fn add_weights(&self, first: usize, cells: &[u32], sums: &mut [u32]) {
        let weights = self.weights.get(first..).unwrap_or_default();
        let (repeated, single) = cells.split_at(cells.len().min(weights.len()));
        repeated.iter().zip(weights).for_each(|(&cell, weight)| sums[cell as usize] += weight);
        single.iter().for_each(|&cell| sums[cell as usize] += 1);
    }

    /// Where each distinct sequence starts.
    pub(super) fn starts(&self) -> &[u32] {
        &self.starts[..self.starts.len() - 1]
    }

    fn push(&mut self, symbols: &[SymbolId]) {
        self.tokens.extend(symbols.iter().map(|symbol| self.ranks[symbol.index()]));
        self.tokens.push(STOP);
        self.starts
            .push(u32::try_from(self.tokens.len()).expect("the search has a bounded sample"));
    }
}

/// By distinct sequence: about `share` of its count, and zero once there is no more room.
fn thinned_counts(sample: &Sample, share: f64, seed: u64) -> Vec<u32> {
    let mut thinning = Thinning::new(share, seed);
    let mut room = 2 * MAX_LENGTH;
    let thin = |(index, (symbols, count)): (usize, (&[SymbolId], u64))| {
        // The first sequence always stays, so that there is one.
        let count = thinning.take(count).max((index == 0).into());
        let left = room.checked_sub(symbols.len().min(MAX_LENGTH) + 1).filter(|_| count > 0);
        room = left.unwrap_or(room);
        left.map_or(0, |_| count as u32)
    };
    sample.iter().enumerate().map(thin).collect()
}

/// The label of a token's edges in the hypothesis graph.
pub(super) fn label(token: Token) -> SymbolId {
    SymbolId::new(token.into())
}
