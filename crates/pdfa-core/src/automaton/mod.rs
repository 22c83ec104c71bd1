//! The automaton: sparse rows that back off to other rows.

mod error;
mod validate;

pub use error::ModelError;

use crate::{Alphabet, RowId, StateId, SymbolId};

/// A probabilistic deterministic finite automaton whose invariants have been checked.
///
/// Every row sums to one, has at most one edge per symbol, and every state can reach a stop, so
/// the automaton defines a probability distribution over finite sequences.
///
/// A row stores its stop probability and its own edges. For any other symbol it may *back off*:
/// it takes the edge that another row has for that symbol, target included, with the probability
/// multiplied by a weight. That other row is a state's, or a *shared row* that exists only to be
/// backed off to. Stopping never backs off, and nor does a row with an edge on every symbol.
#[derive(Clone, Debug, PartialEq)]
pub struct Pdfa {
    alphabet: Alphabet,
    start: StateId,
    state_count: usize,
    /// Indexed by `RowId`: the states' rows, then the shared ones.
    rows: Vec<StoredRow>,
    /// Each row's own edges in turn, sorted by symbol within a row.
    edges: Vec<Edge>,
}

#[derive(Clone, Debug, PartialEq)]
struct StoredRow {
    stop: f64,
    edges: std::ops::Range<usize>,
    backoff: Option<Backoff>,
}

/// A step that emits a symbol.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    /// The symbol emitted.
    pub symbol: SymbolId,
    /// The state entered.
    pub target: StateId,
    /// The probability of this step.
    pub probability: f64,
}

/// Where a row finds the symbols for which it has no edge of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Backoff {
    /// The row that supplies them.
    pub row: RowId,
    /// The factor on that row's probabilities.
    pub weight: f64,
}

/// An unchecked row, from which [`Pdfa::new`] builds a state.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    /// The probability of stopping.
    pub stop: f64,
    /// The row's own edges, in any order. One of probability zero rules its symbol out.
    pub edges: Vec<Edge>,
    /// The source of the other symbols. Without one they are impossible.
    pub backoff: Option<Backoff>,
}

/// A row as a [`Pdfa`] stores it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RowView<'a> {
    /// The probability of stopping.
    pub stop: f64,
    /// The row's own edges, sorted by symbol.
    pub edges: &'a [Edge],
    /// The source of the other symbols.
    pub backoff: Option<Backoff>,
}

impl Pdfa {
    /// How far a row's sum may be from one.
    pub const SUM_TOLERANCE: f64 = 1e-9;

    /// The most back-off steps that may follow each other.
    pub const MAX_BACKOFF_DEPTH: usize = 64;

    /// An automaton with a state for each of `states`, and no shared rows.
    ///
    /// # Errors
    ///
    /// If an id is out of range, a row repeats a symbol or does not sum to one, back-off goes in
    /// a circle, or some state can never stop.
    pub fn new(
        alphabet: Alphabet,
        start: StateId,
        states: impl IntoIterator<Item = Row>,
    ) -> Result<Self, ModelError> {
        Self::with_shared_rows(alphabet, start, states, [])
    }

    /// An automaton that also has `shared` rows, whose ids follow those of the states.
    ///
    /// # Errors
    ///
    /// As for [`Self::new`].
    pub fn with_shared_rows(
        alphabet: Alphabet,
        start: StateId,
        states: impl IntoIterator<Item = Row>,
        shared: impl IntoIterator<Item = Row>,
    ) -> Result<Self, ModelError> {
        let mut pdfa =
            Self { alphabet, start, state_count: 0, rows: Vec::new(), edges: Vec::new() };
        states.into_iter().for_each(|row| pdfa.push(row));
        pdfa.state_count = pdfa.rows.len();
        shared.into_iter().for_each(|row| pdfa.push(row));
        validate::check(&pdfa)?;
        // Back-off from a full row is never taken, but searches that follow it would try every symbol.
        let symbols = pdfa.alphabet.len();
        pdfa.rows
            .iter_mut()
            .filter(|row| row.edges.len() == symbols)
            .for_each(|row| row.backoff = None);
        Ok(pdfa)
    }

    /// The symbols.
    #[inline]
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// The state in which every sequence begins.
    #[inline]
    pub fn start(&self) -> StateId {
        self.start
    }

    /// The number of states.
    #[inline]
    pub fn state_count(&self) -> usize {
        self.state_count
    }

    /// The number of rows: states and shared rows.
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// The number of edges that states hold themselves, leaving out those reached by back-off.
    pub fn edge_count(&self) -> usize {
        self.rows[self.state_count - 1].edges.end
    }

    /// Every state, in order.
    pub fn states(&self) -> impl ExactSizeIterator<Item = StateId> + Clone + use<> {
        (0..self.state_count).map(StateId::new)
    }

    /// Every row, in order of [`RowId`].
    pub fn rows(&self) -> impl ExactSizeIterator<Item = RowView<'_>> {
        (0..self.rows.len()).map(|index| self.row(RowId::new(index)))
    }

    /// One stored row. Use [`Self::transitions`] to have back-off applied.
    #[inline]
    pub fn row(&self, row: impl Into<RowId>) -> RowView<'_> {
        let StoredRow { stop, edges, backoff } = &self.rows[row.into().index()];
        RowView { stop: *stop, edges: &self.edges[edges.clone()], backoff: *backoff }
    }

    /// The probability of stopping in `state`.
    #[inline]
    pub fn stop(&self, state: StateId) -> f64 {
        self.rows[state.index()].stop
    }

    /// The step on `symbol` with back-off applied, or `None` if it has probability zero.
    #[inline]
    pub fn step(&self, from: impl Into<RowId>, symbol: SymbolId) -> Option<Edge> {
        let mut row = self.row(from);
        let mut scale = 1.0;
        loop {
            if let Some(edge) = row.edge(symbol) {
                return Some(edge.scaled(scale)).filter(|edge| edge.probability > 0.0);
            }
            let backoff = row.backoff?;
            scale *= backoff.weight;
            row = self.row(backoff.row);
        }
    }

    /// The state that `prefix` leads to, or `None` if it has probability zero.
    pub fn walk(&self, prefix: &[SymbolId]) -> Option<StateId> {
        prefix.iter().try_fold(self.start, |state, &symbol| Some(self.step(state, symbol)?.target))
    }

    /// Every step of positive probability with back-off applied, sorted by symbol.
    ///
    /// For a row that backs off, this can be as long as the alphabet.
    pub fn transitions(&self, from: impl Into<RowId>) -> Vec<Edge> {
        let mut row = self.row(from);
        let mut found = row.edges.to_vec();
        let mut scale = 1.0;
        while let Some(backoff) = row.backoff {
            scale *= backoff.weight;
            row = self.row(backoff.row);
            found = fill_gaps(&found, row.edges, scale);
        }
        found.retain(|edge| edge.probability > 0.0);
        found
    }

    /// The total probability of the symbols that a row reaches by back-off.
    ///
    /// The absolute error is near 1e-16. Sum [`Self::transitions`] for a small relative error.
    pub fn backoff_mass(&self, from: impl Into<RowId>) -> f64 {
        let from = from.into();
        let row = self.row(from);
        let Some(backoff) = row.backoff else { return 0.0 };
        // A large weight would magnify the rounding of the subtraction below.
        if backoff.weight > 16.0 {
            let steps = self.transitions(from).into_iter();
            return steps
                .filter(|edge| row.edge(edge.symbol).is_none())
                .map(|edge| edge.probability)
                .sum();
        }
        let shadowed: f64 = row
            .edges
            .iter()
            .filter_map(|edge| self.step(backoff.row, edge.symbol))
            .map(|edge| edge.probability)
            .sum();
        backoff.weight * (1.0 - self.row(backoff.row).stop - shadowed).max(0.0)
    }

    fn push(&mut self, mut row: Row) {
        row.edges.sort_unstable_by_key(|edge| edge.symbol);
        let first = self.edges.len();
        self.edges.append(&mut row.edges);
        let edges = first..self.edges.len();
        self.rows.push(StoredRow { stop: row.stop, edges, backoff: row.backoff });
    }
}

impl Edge {
    /// An edge that emits `symbol` and enters `target`.
    #[inline]
    pub fn new(symbol: SymbolId, target: StateId, probability: f64) -> Self {
        Self { symbol, target, probability }
    }

    #[inline]
    fn scaled(self, scale: f64) -> Self {
        Self { probability: scale * self.probability, ..self }
    }
}

impl Row {
    /// A row that does not back off.
    pub fn new(stop: f64, edges: Vec<Edge>) -> Self {
        Self { stop, edges, backoff: None }
    }
}

impl RowView<'_> {
    /// The row's own edge on `symbol`.
    #[inline]
    pub fn edge(&self, symbol: SymbolId) -> Option<Edge> {
        let position = self.edges.binary_search_by_key(&symbol, |edge| edge.symbol).ok()?;
        Some(self.edges[position])
    }

    /// A copy that can be edited and built into another automaton.
    pub fn to_row(&self) -> Row {
        Row { stop: self.stop, edges: self.edges.to_vec(), backoff: self.backoff }
    }
}

/// Merges two sorted rows, taking from `fallback` only the symbols that `own` lacks.
fn fill_gaps(own: &[Edge], fallback: &[Edge], scale: f64) -> Vec<Edge> {
    let mut merged = Vec::with_capacity(own.len().max(fallback.len()));
    let mut own = own.iter().copied().peekable();
    for edge in fallback {
        while let Some(earlier) = own.next_if(|own| own.symbol < edge.symbol) {
            merged.push(earlier);
        }
        merged.push(own.next_if(|own| own.symbol == edge.symbol).unwrap_or(edge.scaled(scale)));
    }
    merged.extend(own);
    merged
}
