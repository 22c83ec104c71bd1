//! Random back-off automata, each with its rows written out in full by separate arithmetic.

use pdfa_core::{Alphabet, Backoff, Edge, Pdfa, Row, RowId, StateId, SymbolId, seeded_rng};
use rand::Rng;

/// States and symbols. The last is large enough for hashed scoring and sampling by rejection.
pub(crate) const SIZES: [(usize, usize); 4] = [(1, 1), (3, 4), (12, 30), (700, 400)];

pub(crate) struct Model {
    pub(crate) pdfa: Pdfa,
    /// By row and symbol: the target and the probability.
    pub(crate) dense: Vec<Vec<(StateId, f64)>>,
}

/// Each state backs off to a later row, and the last row is a shared one with every symbol.
pub(crate) fn random_model(states: usize, symbols: usize, seed: u64) -> Model {
    let mut rng = seeded_rng(seed);
    let mut rows = vec![Row::default(); states + 1];
    let mut dense = vec![vec![(StateId::new(0), 0.0); symbols]; states + 1];
    for id in (0..=states).rev() {
        let own = if id == states { symbols } else { rng.random_range(0..=symbols.min(9)) };
        let mut row = Row::new(rng.random_range(0.3..1.0), Vec::new());
        for symbol in rand::seq::index::sample(&mut rng, symbols, own) {
            let ruled_out = id < states && rng.random_bool(0.1);
            let weight = if ruled_out { 0.0 } else { rng.random_range(0.1..1.0) };
            let target = StateId::new(rng.random_range(0..states));
            row.edges.push(Edge::new(SymbolId::new(symbol), target, weight));
        }
        if id < states {
            let (later, weight) = (rng.random_range(id + 1..=states), rng.random_range(0.1..9.0));
            row.backoff = Some(Backoff { row: RowId::new(later), weight });
            dense[id] = dense[later].iter().map(|&(target, p)| (target, p * weight)).collect();
        }
        for edge in &row.edges {
            dense[id][edge.symbol.index()] = (edge.target, edge.probability);
        }
        let total = row.stop + dense[id].iter().map(|cell| cell.1).sum::<f64>();
        row.stop /= total;
        row.edges.iter_mut().for_each(|edge| edge.probability /= total);
        row.backoff.iter_mut().for_each(|backoff| backoff.weight /= total);
        dense[id].iter_mut().for_each(|cell| cell.1 /= total);
        rows[id] = row;
    }
    let shared = rows.pop();
    let pdfa = Pdfa::with_shared_rows(Alphabet::numbered(symbols), StateId::new(0), rows, shared);
    Model { pdfa: pdfa.unwrap(), dense }
}

pub(crate) fn edge(symbol: usize, target: usize, probability: f64) -> Edge {
    Edge::new(SymbolId::new(symbol), StateId::new(target), probability)
}

/// One state that repeats one symbol.
pub(crate) fn geometric(stop: f64) -> Pdfa {
    let row = Row::new(stop, vec![edge(0, 0, 1.0 - stop)]);
    Pdfa::new(Alphabet::numbered(1), StateId::new(0), [row]).unwrap()
}

#[track_caller]
pub(crate) fn assert_close(found: f64, expected: f64) {
    let close = found == expected || (found - expected).abs() <= 1e-10 * expected.abs().min(1e9);
    assert!(close, "found {found}, expected {expected}");
}
