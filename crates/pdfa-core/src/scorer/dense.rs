//! A cell for every state and symbol, so that a step is one look-up.

use super::Walk;
use crate::{Pdfa, StateId, SymbolId};

/// A table of up to this many cells (3 MB) is built whatever the number of edges.
const SMALL: usize = 1 << 18;
/// A larger one is built if it has at most this many cells for each stored edge or row.
const CELLS_PER_ENTRY: usize = 6;

/// Each state has a cell per symbol, one for any unknown symbol, and one for stop.
#[derive(Clone, Debug)]
pub(super) struct DenseTable {
    symbols: usize,
    /// By cell: the target's cursor. The cell for stop holds its own state's id instead.
    ///
    /// A step waits only for this, so it is kept apart from the probabilities and more of it stays
    /// in the cache.
    next: Vec<u32>,
    log_probs: Vec<f64>,
}

impl DenseTable {
    /// The table, unless it would be out of proportion to the automaton.
    pub(super) fn new(pdfa: &Pdfa) -> Option<Self> {
        let symbols = pdfa.alphabet().len();
        let width = symbols + 2;
        let size = u32::try_from(pdfa.state_count().checked_mul(width)?).ok()? as usize;
        if size > SMALL.max(CELLS_PER_ENTRY * (pdfa.edge_count() + pdfa.row_count())) {
            return None;
        }
        let (mut next, mut log_probs) = (vec![0; size], vec![f64::NEG_INFINITY; size]);
        let rows = next.chunks_mut(width).zip(log_probs.chunks_mut(width));
        for (state, (next, log_probs)) in pdfa.states().zip(rows) {
            for edge in pdfa.transitions(state) {
                next[edge.symbol.index()] = (edge.target.index() * width) as u32;
                log_probs[edge.symbol.index()] = edge.probability.ln();
            }
            (next[width - 1], log_probs[width - 1]) = (state.index() as u32, pdfa.stop(state).ln());
        }
        Some(Self { symbols, next, log_probs })
    }

    #[inline]
    fn stop_cell(&self, cursor: u32) -> usize {
        cursor as usize + self.symbols + 1
    }
}

impl Walk for DenseTable {
    #[inline]
    fn cursor(&self, state: StateId) -> u32 {
        (state.index() * (self.symbols + 2)) as u32
    }

    #[inline]
    fn state(&self, cursor: u32) -> StateId {
        StateId::new(self.next[self.stop_cell(cursor)] as usize)
    }

    #[inline]
    fn advance(&self, cursor: u32, symbol: SymbolId) -> (u32, f64) {
        let cell = cursor as usize + symbol.index().min(self.symbols);
        (self.next[cell], self.log_probs[cell])
    }

    #[inline]
    fn log_stop(&self, cursor: u32) -> f64 {
        self.log_probs[self.stop_cell(cursor)]
    }
}
