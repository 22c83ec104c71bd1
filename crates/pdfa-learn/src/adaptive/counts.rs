//! How often each step of a finished graph was taken, and what that says about unseen steps.

use foldhash::HashMap;
use pdfa_core::{Edge, Row, StateId, SymbolId};

pub(super) struct Counts {
    /// By state, from the start: a row whose "probabilities" are counts, sorted by symbol.
    pub(super) rows: Vec<Row>,
    /// By symbol: the states that it enters, the usual one first. Rare edges weigh more than their
    /// counts, since they are more like the unseen ones.
    pub(super) entered: Vec<Vec<(StateId, f64)>>,
}

impl Counts {
    /// Any target past the last of `rows` is unknown.
    pub(super) fn new(mut rows: Vec<Row>, symbols: usize) -> Self {
        let (unknown, mut entered) = (StateId::new(rows.len()), vec![Vec::new(); symbols]);
        for edge in rows.iter_mut().flat_map(|row| &mut row.edges) {
            edge.target = edge.target.min(unknown);
            if edge.target != unknown {
                entered[edge.symbol.index()].push((edge.target, edge.probability.sqrt()));
            }
        }
        entered.iter_mut().for_each(pool);
        Self { rows, entered }
    }

    /// The target of an edge whose true one the data does not tell.
    pub(super) fn unknown(&self) -> StateId {
        StateId::new(self.rows.len())
    }

    /// The state that `symbol` usually enters.
    pub(super) fn usual_target(&self, symbol: SymbolId) -> StateId {
        self.entered[symbol.index()].first().map_or(StateId::new(0), |&(state, _)| state)
    }

    /// Where the unseen edges of `row` lead, if its rarest edges show that their source tells
    /// this better than their symbol does, as it would in a code of fixed length.
    pub(super) fn common_target(&self, row: &Row) -> Option<StateId> {
        let mut entering: HashMap<StateId, usize> = HashMap::default();
        row.edges.iter().for_each(|edge| *entering.entry(edge.target).or_default() += 1);
        let (target, edges) =
            entering.into_iter().max_by_key(|&(target, edges)| (edges, target))?;
        let unseen = self.entered.len() - row.edges.len();
        let vote = |edge: &Edge| {
            let (by_source, by_symbol) =
                (edge.target == target, edge.target == self.usual_target(edge.symbol));
            (f64::from(by_source) - f64::from(by_symbol)) / edge.probability
        };
        // Each such edge is stored, so enough of them must be expected to be used.
        let is_better = row.edges.iter().map(vote).sum::<f64>() * 16.0 > unseen as f64;
        (is_better && 4 * (edges - 1) > 3 * row.edges.len() && target != self.unknown())
            .then_some(target)
    }
}

pub(super) fn visits(row: &Row) -> f64 {
    row.stop + row.edges.iter().map(|edge| edge.probability).sum::<f64>()
}

/// Adds up the weights of each state, and puts the heaviest first.
pub(super) fn pool(weights: &mut Vec<(StateId, f64)>) {
    weights.sort_by_key(|&(state, _)| state);
    weights.dedup_by(|later, first| {
        first.1 += if later.0 == first.0 { later.1 } else { 0.0 };
        later.0 == first.0
    });
    weights.sort_by(|a, b| b.1.total_cmp(&a.1));
}
