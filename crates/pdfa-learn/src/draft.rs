//! Rows that are still being weighed, and may back off to each other.

use pdfa_core::{Edge, Row, RowId, SymbolId};

/// Indexed by `RowId`. Each row's edges are sorted by symbol.
#[derive(Default)]
pub(crate) struct Draft(pub(crate) Vec<Row>);

impl Draft {
    /// The step on `symbol` with back-off applied.
    pub(crate) fn step(&self, from: RowId, symbol: SymbolId) -> Option<Edge> {
        self.step_from(&self.0[from.index()], symbol)
    }

    /// The same from a row that need not be one of these.
    pub(crate) fn step_from<'a>(&'a self, mut row: &'a Row, symbol: SymbolId) -> Option<Edge> {
        let mut scale = 1.0;
        loop {
            if let Ok(position) = row.edges.binary_search_by_key(&symbol, |edge| edge.symbol) {
                let edge = row.edges[position];
                return Some(Edge { probability: scale * edge.probability, ..edge });
            }
            let backoff = row.backoff?;
            (row, scale) = (&self.0[backoff.row.index()], scale * backoff.weight);
        }
    }

    /// Every step with back-off applied, in an alphabet that the last row of the chain covers.
    pub(crate) fn transitions(&self, from: RowId) -> Vec<Edge> {
        let row = &self.0[from.index()];
        let Some(backoff) = row.backoff else { return row.edges.clone() };
        let mut edges = self.transitions(backoff.row);
        edges.iter_mut().for_each(|edge| edge.probability *= backoff.weight);
        row.edges.iter().for_each(|&edge| edges[edge.symbol.index()] = edge);
        edges
    }

    /// What the row at `lower` leaves for the symbols that `edges` lack.
    pub(crate) fn remainder(&self, lower: RowId, edges: &[Edge]) -> f64 {
        let shadowed = edges.iter().filter_map(|edge| self.step(lower, edge.symbol));
        (1.0 - self.0[lower.index()].stop - shadowed.map(|edge| edge.probability).sum::<f64>())
            .max(0.0)
    }

    /// Scales every row to sum to one, each after the row that it backs off to.
    pub(crate) fn normalise(&mut self) {
        let lower = |row: &RowId| self.0[row.index()].backoff.map(|backoff| backoff.row);
        let mut order: Vec<RowId> = (0..self.0.len()).map(RowId::new).collect();
        order.sort_by_cached_key(|&row| std::iter::successors(Some(row), lower).count());
        for id in order {
            let row = &self.0[id.index()];
            let remainder =
                row.backoff.map_or(0.0, |backoff| self.remainder(backoff.row, &row.edges));
            normalise_row(&mut self.0[id.index()], remainder);
        }
    }
}

/// Scales a row to sum to one, given the [`Draft::remainder`] of the row that it backs off to.
pub(crate) fn normalise_row(row: &mut Row, remainder: f64) {
    let own: f64 = row.edges.iter().map(|edge| edge.probability).sum();
    let sum = row.stop + own + row.backoff.map_or(0.0, |backoff| backoff.weight * remainder);
    row.stop /= sum;
    row.edges.iter_mut().for_each(|edge| edge.probability /= sum);
    row.backoff.iter_mut().for_each(|backoff| backoff.weight /= sum);
}
