//! Probabilities of sequences, in log space.

mod dense;
mod sparse;

use dense::DenseTable;
use sparse::SparseTable;

use crate::{Pdfa, StateId, SymbolId};

/// Gives the natural log of the probability of sequences. Build one and reuse it.
///
/// A symbol id past the end of the automaton's alphabet makes a sequence impossible.
#[derive(Clone, Debug)]
pub struct Scorer<'a> {
    pdfa: &'a Pdfa,
    table: Table,
}

#[derive(Clone, Debug)]
enum Table {
    Dense(DenseTable),
    Sparse(SparseTable),
}

/// One step of a sequence through an automaton.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The state that the step leaves.
    pub state: StateId,
    /// The symbol, or `None` for stop.
    pub symbol: Option<SymbolId>,
    /// The step's log probability; `-inf` if it is impossible.
    pub log_prob: f64,
}

/// A layout of log probabilities. A cursor is where a state's entries begin, so that a step
/// finds the next entries with no further look-up.
trait Walk {
    fn cursor(&self, state: StateId) -> u32;
    fn state(&self, cursor: u32) -> StateId;
    /// The next cursor and the log probability. After `-inf` the cursor is that of any state.
    fn advance(&self, cursor: u32, symbol: SymbolId) -> (u32, f64);
    fn log_stop(&self, cursor: u32) -> f64;
}

/// Runs `$body` on whichever table there is, so that the choice stays out of inner loops.
macro_rules! with_table {
    ($scorer:expr, $table:ident => $body:expr) => {
        match &$scorer.table {
            Table::Dense($table) => $body,
            Table::Sparse($table) => $body,
        }
    };
}

impl<'a> Scorer<'a> {
    /// Prepares to score under `pdfa`, in time and memory that follow its edges.
    pub fn new(pdfa: &'a Pdfa) -> Self {
        let table = match DenseTable::new(pdfa) {
            Some(table) => Table::Dense(table),
            None => Table::Sparse(SparseTable::new(pdfa)),
        };
        Self { pdfa, table }
    }

    /// The automaton that scores.
    pub fn automaton(&self) -> &'a Pdfa {
        self.pdfa
    }

    /// The log probability of the whole sequence, stop included; `-inf` if it is impossible.
    #[inline]
    pub fn log_prob(&self, symbols: &[SymbolId]) -> f64 {
        with_table!(self, table => {
            let mut cursor = table.cursor(self.pdfa.start());
            let mut total = 0.0;
            for &symbol in symbols {
                let (next, log_prob) = table.advance(cursor, symbol);
                total += log_prob;
                cursor = next;
            }
            total + table.log_stop(cursor)
        })
    }

    /// Calls `visit` with each step in turn. The last is the stop, or the first impossible step.
    #[inline]
    pub fn for_each_step(&self, symbols: &[SymbolId], mut visit: impl FnMut(Step)) {
        with_table!(self, table => {
            let mut cursor = table.cursor(self.pdfa.start());
            for &symbol in symbols {
                let (next, log_prob) = table.advance(cursor, symbol);
                visit(Step { state: table.state(cursor), symbol: Some(symbol), log_prob });
                if log_prob == f64::NEG_INFINITY {
                    return;
                }
                cursor = next;
            }
            visit(Step { state: table.state(cursor), symbol: None, log_prob: table.log_stop(cursor) });
        })
    }

    /// The state entered on `symbol` and the step's log probability, or `None` if it is impossible.
    #[inline]
    pub fn step(&self, state: StateId, symbol: SymbolId) -> Option<(StateId, f64)> {
        with_table!(self, table => {
            let (next, log_prob) = table.advance(table.cursor(state), symbol);
            (log_prob > f64::NEG_INFINITY).then(|| (table.state(next), log_prob))
        })
    }

    /// The log probability of stopping in `state`.
    #[inline]
    pub fn log_stop(&self, state: StateId) -> f64 {
        with_table!(self, table => table.log_stop(table.cursor(state)))
    }
}
