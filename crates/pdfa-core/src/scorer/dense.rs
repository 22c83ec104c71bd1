//! A cell for every state and symbol: one load a step.

use super::Walk;
use crate::{Pdfa, StateId, SymbolId};

/// A table of up to this many cells (4 MB) is built whatever the number of edges.
const SMALL: usize = 1 << 18;
/// A larger one is built if it has at most this many cells for each stored edge or row.
const CELLS_PER_ENTRY: usize = 6;

#[derive(Clone, Debug)]
pub(super) struct DenseTable {
    symbols: usize,
    /// For each state: a cell per symbol, one for any unknown symbol, and one for stop.
    cells: Vec<Cell>,
}

#[derive(Clone, Copy, Debug)]
struct Cell {
    log_prob: f64,
    next: u32,
    /// The state that this cell belongs to.
    state: StateId,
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
        let mut cells = Vec::with_capacity(size);
        for state in pdfa.states() {
            let first = cells.len();
            cells.resize(first + width, Cell { log_prob: f64::NEG_INFINITY, next: 0, state });
            for edge in pdfa.transitions(state) {
                let next = (edge.target.index() * width) as u32;
                cells[first + edge.symbol.index()] =
                    Cell { log_prob: edge.probability.ln(), next, state };
            }
            cells[first + width - 1].log_prob = pdfa.stop(state).ln();
        }
        Some(Self { symbols, cells })
    }
}

impl Walk for DenseTable {
    #[inline]
    fn cursor(&self, state: StateId) -> u32 {
        (state.index() * (self.symbols + 2)) as u32
    }

    #[inline]
    fn state(&self, cursor: u32) -> StateId {
        self.cells[cursor as usize].state
    }

    #[inline]
    fn advance(&self, cursor: u32, symbol: SymbolId) -> (u32, f64) {
        let cell = &self.cells[cursor as usize + symbol.index().min(self.symbols)];
        (cell.next, cell.log_prob)
    }

    #[inline]
    fn log_stop(&self, cursor: u32) -> f64 {
        self.cells[cursor as usize + self.symbols + 1].log_prob
    }
}
