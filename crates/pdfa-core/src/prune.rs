//! Drops back-off that can never be taken.

use crate::{Pdfa, Row, RowView};

impl Pdfa {
    /// The same automaton, in which a row that has an edge on every symbol does not back off.
    ///
    /// Analyses that follow back-off would search such a row's fallback in vain, once for every
    /// state that leads to it.
    pub fn without_idle_backoff(&self) -> Self {
        let pruned = |row: RowView| {
            let backoff = row.backoff.filter(|_| row.edges.len() < self.alphabet().len());
            Row { backoff, ..row.to_row() }
        };
        let states = self.rows().take(self.state_count()).map(pruned);
        let shared = self.rows().skip(self.state_count()).map(pruned);
        Self::with_shared_rows(self.alphabet().clone(), self.start(), states, shared)
            .expect("back-off that is never taken carries no probability")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Alphabet, Backoff, Edge, RowId, StateId, SymbolId};

    #[test]
    fn only_a_full_row_loses_its_back_off_and_no_step_changes() {
        let edge = |symbol, p| Edge::new(SymbolId::new(symbol), StateId::new(symbol), p);
        let row = |stop, edges, row| Row {
            stop,
            edges,
            backoff: Some(Backoff { row: RowId::new(row), weight: 0.5 }),
        };
        let full = vec![edge(0, 0.25), edge(1, 0.5)];
        let states = [row(0.25, full.clone(), 2), row(0.25, vec![edge(0, 0.5)], 0)];
        let shared = [Row::new(0.25, full)];
        let pdfa =
            Pdfa::with_shared_rows(Alphabet::numbered(2), StateId::new(0), states, shared).unwrap();
        let pruned = pdfa.without_idle_backoff();
        assert!(pruned.rows().map(|row| row.backoff.is_some()).eq([false, true, false]));
        assert!(pdfa.states().all(|state| pruned.transitions(state) == pdfa.transitions(state)));
    }
}
