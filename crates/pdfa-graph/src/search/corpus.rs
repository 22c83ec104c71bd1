//! The sample laid out for the search: one stream of small tokens.

use pdfa_core::{Sample, SymbolId};

use super::table::DENSE_WIDTH;

/// Stop, or a symbol's rank by frequency from 1. Symbols past the last rank share it, and so
/// share their edges during the search.
pub(super) type Token = u16;

pub(super) const STOP: Token = 0;

/// A sample in the form that the search reads.
pub struct Corpus {
    /// Each distinct sequence and a stop. Those that occur once come last.
    pub(super) tokens: Vec<Token>,
    /// Where each sequence starts in `tokens`, then the end of the last.
    starts: Vec<u32>,
    /// The count of the sequence at each position, as far as those that occur once.
    weights: Vec<u32>,
    /// Indexed by token: its symbol, or one of those that share it.
    symbols: Vec<SymbolId>,
    /// Indexed by token: its occurrences, repeats included.
    pub(super) frequencies: Vec<u64>,
}

impl Corpus {
    /// The most symbols of one sequence that are read.
    pub const MAX_LENGTH: usize = 1 << 25;

    /// The most symbols that are told apart. Rarer ones are taken for one of them.
    pub const MAX_SYMBOLS: usize = Token::MAX as usize;

    /// The sequences of `sample`, with `counts` in place of its own.
    ///
    /// # Panics
    ///
    /// If that leaves no sequence, or 2^32 symbols and stops.
    pub fn new(sample: &Sample, counts: &[u32]) -> Self {
        let sequences = || {
            let sequences =
                sample.iter().map(|(symbols, _)| &symbols[..symbols.len().min(Self::MAX_LENGTH)]);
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
        let mut symbols = vec![SymbolId::default(); frequencies.len()];
        for (rank, symbol) in (1usize..).zip(order) {
            ranks[symbol] = Token::try_from(rank).unwrap_or(Token::MAX);
            frequencies[usize::from(ranks[symbol])] += by_symbol[symbol];
            symbols[usize::from(ranks[symbol])] = SymbolId::new(symbol);
        }

        let mut corpus = Self {
            tokens: Vec::with_capacity(
                sequences()
                    .filter(|&(_, count)| count > 0)
                    .map(|(symbols, _)| symbols.len() + 1)
                    .sum(),
            ),
            starts: vec![0],
            weights: Vec::new(),
            symbols,
            frequencies,
        };
        assert!((1..=u32::MAX.into()).contains(&corpus.total()), "a corpus has a bounded sample");
        for (symbols, count) in sequences().filter(|&(_, count)| count > 1) {
            corpus.push(symbols, &ranks);
            corpus.weights.resize(corpus.tokens.len(), count);
        }
        sequences()
            .filter(|&(_, count)| count == 1)
            .for_each(|(symbols, _)| corpus.push(symbols, &ranks));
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

    /// Each distinct sequence with its stop, and its count.
    pub(super) fn sequences(&self) -> impl Iterator<Item = (&[Token], u32)> + Clone {
        let bounds = self.starts.windows(2).map(|pair| (pair[0] as usize, pair[1] as usize));
        bounds.map(|(start, end)| (&self.tokens[start..end], self.weight(start)))
    }

    /// The number of tokens, repeats included.
    pub(super) fn total(&self) -> u64 {
        self.frequencies.iter().sum()
    }

    pub(super) fn symbol(&self, token: Token) -> SymbolId {
        self.symbols[usize::from(token)]
    }

    /// The count of the sequence that holds `position`.
    #[inline]
    pub(super) fn weight(&self, position: usize) -> u32 {
        self.weights.get(position).copied().unwrap_or(1)
    }

    /// The weights of the positions from `first`, as far as they are over 1.
    pub(super) fn weights_from(&self, first: usize) -> &[u32] {
        self.weights.get(first..).unwrap_or_default()
    }

    /// Adds the weight of each position from `first` on to the entry of `sums` that `cells` names.
    pub(super) fn add_weights(&self, first: usize, cells: &[u32], sums: &mut [u32]) {
        let weights = self.weights_from(first);
        let (repeated, single) = cells.split_at(cells.len().min(weights.len()));
        repeated.iter().zip(weights).for_each(|(&cell, weight)| sums[cell as usize] += weight);
        single.iter().for_each(|&cell| sums[cell as usize] += 1);
    }

    /// Where each distinct sequence starts.
    pub(super) fn starts(&self) -> &[u32] {
        &self.starts[..self.starts.len() - 1]
    }

    fn push(&mut self, symbols: &[SymbolId], ranks: &[Token]) {
        self.tokens.extend(symbols.iter().map(|symbol| ranks[symbol.index()]));
        self.tokens.push(STOP);
        self.starts.push(self.tokens.len() as u32);
    }
}
