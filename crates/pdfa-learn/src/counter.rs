//! Counts the steps that sequences take through an automaton.

use foldhash::HashMap;
use pdfa_core::{Edge, Pdfa, Row, StateId, SymbolId};

/// The cells that are laid out in advance: so many for each edge, from 4 MB up to 64 MB.
const CELLS_PER_EDGE: usize = 8;
const FEWEST_CELLS: usize = 1 << 18;
const MOST_CELLS: usize = 1 << 22;

pub(crate) struct StepCounter<'a> {
    pdfa: &'a Pdfa,
    /// Where a symbol outside the automaton's alphabet leads, if it may occur.
    newcomer_target: Option<StateId>,
    stops: Vec<u64>,
    /// The first `width` symbols have a count and target for every state. A count of zero means
    /// that the target has not been looked up.
    width: usize,
    dense: Vec<[u64; 2]>,
    sparse: HashMap<(StateId, SymbolId), [u64; 2]>,
}

impl<'a> StepCounter<'a> {
    pub(crate) fn new(pdfa: &'a Pdfa, newcomer_target: Option<StateId>) -> Self {
        let cells = (CELLS_PER_EDGE * pdfa.edge_count()).clamp(FEWEST_CELLS, MOST_CELLS);
        let width = pdfa.alphabet().len().min(cells / pdfa.state_count());
        Self {
            pdfa,
            newcomer_target,
            stops: vec![0; pdfa.state_count()],
            width,
            dense: vec![[0; 2]; pdfa.state_count() * width],
            sparse: HashMap::default(),
        }
    }

    /// Counts a sequence `count` times, unless it takes a step that the automaton does not have.
    #[inline]
    pub(crate) fn add(&mut self, symbols: &[SymbolId], count: u64) -> bool {
        match self.walk(symbols, count) {
            Some(state) if self.pdfa.stop(state) > 0.0 => {
                self.stops[state.index()] += count;
                true
            }
            _ => {
                // The same walk again takes the counts back.
                self.walk(symbols, count.wrapping_neg());
                false
            }
        }
    }

    /// By state: a row whose "probabilities" are counts, with its edges sorted by symbol.
    pub(crate) fn into_rows(self) -> Vec<Row> {
        let mut rows: Vec<Row> =
            self.stops.iter().map(|&stops| Row::new(stops as f64, Vec::new())).collect();
        let place =
            |index: usize| (StateId::new(index / self.width), SymbolId::new(index % self.width));
        let dense = self.dense.iter().enumerate().filter(|(_, cell)| cell[0] > 0);
        let mut sparse: Vec<_> = self.sparse.into_iter().filter(|(_, cell)| cell[0] > 0).collect();
        sparse.sort_unstable();
        for ((state, symbol), [count, target]) in
            dense.map(|(index, &cell)| (place(index), cell)).chain(sparse)
        {
            rows[state.index()].edges.push(Edge::new(
                symbol,
                StateId::new(target as usize),
                count as f64,
            ));
        }
        rows
    }

    #[inline]
    fn walk(&mut self, symbols: &[SymbolId], count: u64) -> Option<StateId> {
        let mut state = self.pdfa.start().index();
        for &symbol in symbols {
            let [taken, target] = if symbol.index() < self.width {
                &mut self.dense[state * self.width + symbol.index()]
            } else {
                self.sparse.entry((StateId::new(state), symbol)).or_default()
            };
            if *taken == 0 {
                let found = if symbol.index() < self.pdfa.alphabet().len() {
                    self.pdfa.step(StateId::new(state), symbol).map(|edge| edge.target)
                } else {
                    self.newcomer_target
                };
                *target = found?.index() as u64;
            }
            *taken = taken.wrapping_add(count);
            state = *target as usize;
        }
        Some(StateId::new(state))
    }
}
