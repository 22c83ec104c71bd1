//! Probabilities of sequences, in log space.

use crate::{Pdfa, StateId, SymbolId};

/// The most cells for which a full table is built: 16 MB.
const TABLE_LIMIT: usize = 1 << 20;

/// Gives the natural log of the probability of sequences. Build one and reuse it.
///
/// A symbol id past the end of the automaton's alphabet makes a sequence impossible.
#[derive(Clone, Debug)]
pub struct Scorer<'a> {
    pdfa: &'a Pdfa,
    /// A cell per state and symbol, then one for stop. Empty if that would be too large.
    table: Vec<Cell>,
}

#[derive(Clone, Copy, Debug)]
struct Cell {
    log_prob: f64,
    /// Where the target's cells begin, which keeps a multiplication out of the walk.
    offset: u32,
    target: StateId,
}

impl<'a> Scorer<'a> {
    /// Prepares to score under `pdfa`.
    pub fn new(pdfa: &'a Pdfa) -> Self {
        let width = pdfa.alphabet().len() + 1;
        let mut table = Vec::new();
        if pdfa.state_count().saturating_mul(width) <= TABLE_LIMIT {
            let cell = |probability: f64, target: StateId| Cell {
                log_prob: probability.ln(),
                offset: (target.index() * width) as u32,
                target,
            };
            table.resize(pdfa.state_count() * width, cell(0.0, pdfa.start()));
            for (state, cells) in pdfa.states().zip(table.chunks_mut(width)) {
                for edge in pdfa.transitions(state) {
                    cells[edge.symbol.index()] = cell(edge.probability, edge.target);
                }
                cells[width - 1] = cell(pdfa.stop(state), state);
            }
        }
        Self { pdfa, table }
    }

    /// The automaton that scores.
    pub fn automaton(&self) -> &'a Pdfa {
        self.pdfa
    }

    /// The log probability of the whole sequence, stop included; `-inf` if it is impossible.
    #[inline]
    pub fn log_prob(&self, symbols: &[SymbolId]) -> f64 {
        if self.table.is_empty() {
            return self.log_prob_without_table(symbols);
        }
        let stop = self.pdfa.alphabet().len();
        let mut offset = self.pdfa.start().index() * (stop + 1);
        let mut total = 0.0;
        for symbol in symbols {
            if symbol.index() >= stop {
                return f64::NEG_INFINITY;
            }
            let cell = &self.table[offset + symbol.index()];
            total += cell.log_prob;
            offset = cell.offset as usize;
        }
        total + self.table[offset + stop].log_prob
    }

    /// The state entered on `symbol` and the step's log probability, or `None` if it is impossible.
    #[inline]
    pub fn step(&self, state: StateId, symbol: SymbolId) -> Option<(StateId, f64)> {
        let symbols = self.pdfa.alphabet().len();
        if self.table.is_empty() || symbol.index() >= symbols {
            let edge = self.pdfa.step(state, symbol)?;
            return Some((edge.target, edge.probability.ln()));
        }
        let cell = &self.table[state.index() * (symbols + 1) + symbol.index()];
        (cell.log_prob > f64::NEG_INFINITY).then_some((cell.target, cell.log_prob))
    }

    /// The log probability of stopping in `state`.
    #[inline]
    pub fn log_stop(&self, state: StateId) -> f64 {
        self.pdfa.stop(state).ln()
    }

    fn log_prob_without_table(&self, symbols: &[SymbolId]) -> f64 {
        let walked =
            symbols.iter().try_fold((self.pdfa.start(), 0.0), |(state, total), &symbol| {
                let (target, log_prob) = self.step(state, symbol)?;
                Some((target, total + log_prob))
            });
        walked.map_or(f64::NEG_INFINITY, |(state, total)| total + self.log_stop(state))
    }
}
