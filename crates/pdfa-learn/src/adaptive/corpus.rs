//! The sample laid out for the search: one stream of small tokens.

use pdfa_core::{Sample, SymbolId};

/// Stop, or a symbol's rank by frequency from 1. Symbols past the last rank share it, and so
/// share their edges during the search.
pub(super) type Token = u16;

pub(super) const STOP: Token = 0;

/// Counts are scaled to stay under this, so that sums of two fit 32 bits.
const MAX_TOTAL: u64 = 1 << 30;

pub(super) struct Corpus {
    /// Each distinct sequence and a stop. Those that occur once come first.
    pub(super) tokens: Vec<Token>,
    /// Where each sequence starts in `tokens`, then the end of the last.
    starts: Vec<u32>,
    /// The count of the sequence at each position from `first_repeated` on.
    weights: Vec<u32>,
    first_repeated: usize,
    /// Indexed by symbol.
    ranks: Vec<Token>,
    /// Indexed by token: its occurrences, repeats included.
    pub(super) frequencies: Vec<u64>,
}

impl Corpus {
    pub(super) fn new(sample: &Sample) -> Self {
        let total = sample.symbol_count().saturating_add(sample.sequence_count());
        let divisor = total.div_ceil(MAX_TOTAL);
        let sequences = || sample.iter().map(|(symbols, count)| (symbols, count.div_ceil(divisor)));

        let mut by_symbol = vec![0u64; sample.alphabet().len()];
        for (symbols, count) in sequences() {
            symbols.iter().for_each(|symbol| by_symbol[symbol.index()] += count);
        }
        let mut order: Vec<usize> = (0..by_symbol.len()).collect();
        order.sort_by_key(|&symbol| std::cmp::Reverse(by_symbol[symbol]));
        let mut ranks = vec![STOP; order.len()];
        let mut frequencies = vec![0; order.len().min(Token::MAX.into()) + 1];
        frequencies[0] = sequences().map(|(_, count)| count).sum();
        for (rank, symbol) in (1usize..).zip(order) {
            ranks[symbol] = Token::try_from(rank).unwrap_or(Token::MAX);
            frequencies[usize::from(ranks[symbol])] += by_symbol[symbol];
        }

        let mut corpus = Self {
            tokens: Vec::with_capacity(sample.distinct_length() + sample.distinct_count()),
            starts: vec![0],
            weights: Vec::new(),
            first_repeated: 0,
            ranks,
            frequencies,
        };
        sequences().filter(|&(_, count)| count == 1).for_each(|(symbols, _)| corpus.push(symbols));
        corpus.first_repeated = corpus.tokens.len();
        for (symbols, count) in sequences().filter(|&(_, count)| count > 1) {
            corpus.push(symbols);
            corpus.weights.resize(corpus.tokens.len() - corpus.first_repeated, count as u32);
        }
        corpus
    }

    /// The number of different tokens, stop included.
    pub(super) fn token_kinds(&self) -> usize {
        self.frequencies.len()
    }

    pub(super) fn token(&self, symbol: SymbolId) -> Token {
        self.ranks[symbol.index()]
    }

    /// The count of the sequence that holds `position`.
    #[inline]
    pub(super) fn weight(&self, position: usize) -> u32 {
        self.weights.get(position.wrapping_sub(self.first_repeated)).copied().unwrap_or(1)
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

/// The label of a token's edges in the hypothesis graph.
pub(super) fn label(token: Token) -> SymbolId {
    SymbolId::new(token.into())
}
