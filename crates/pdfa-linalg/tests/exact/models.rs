//! Automata to test on.

use pdfa_core::{Alphabet, Backoff, Edge, Pdfa, Row, RowId, SeededRng, StateId, SymbolId};
use rand::Rng;

/// A row from its stop probability and its `(symbol, target, probability)`.
pub(crate) fn row(stop: f64, edges: &[(usize, usize, f64)]) -> Row {
    let edge = |&(symbol, to, p)| Edge::new(SymbolId::new(symbol), StateId::new(to), p);
    Row::new(stop, edges.iter().map(edge).collect())
}

pub(crate) fn automaton(symbols: usize, rows: impl IntoIterator<Item = Row>) -> Pdfa {
    Pdfa::new(Alphabet::numbered(symbols), StateId::new(0), rows).unwrap()
}

/// A few states over two or three symbols that either have no cycle or stop quickly.
pub(crate) fn small(names: &[&str], is_cyclic: bool, is_full: bool, rng: &mut SeededRng) -> Pdfa {
    let states = rng.random_range(1..7);
    let rows: Vec<Row> = (0..states)
        .map(|state| {
            let targets = if is_cyclic { 0..states } else { state + 1..states };
            let mut edges = Vec::new();
            for symbol in 0..names.len() {
                if !targets.is_empty() && (is_full || rng.random_bool(0.7)) {
                    let weight = rng.random_range(0.1..1.0) * if is_cyclic { 0.015 } else { 1.0 };
                    edges.push((symbol, rng.random_range(targets.clone()), weight));
                }
            }
            let never_stops = !is_cyclic && !edges.is_empty() && rng.random_bool(0.3);
            let stop = if never_stops { 0.0 } else { rng.random_range(0.7..1.0) };
            let total = stop + edges.iter().map(|edge| edge.2).sum::<f64>();
            edges.iter_mut().for_each(|edge| edge.2 /= total);
            row(stop / total, &edges)
        })
        .collect();
    Pdfa::new(Alphabet::from_names(names), StateId::new(0), rows).unwrap()
}

/// State 0 has every symbol, and each other state backs off to an earlier one.
///
/// The same `shape` gives the same edges; `noise` changes their probabilities.
pub(crate) fn backing_off(
    states: usize,
    symbols: usize,
    stop: f64,
    shape: u64,
    noise: f64,
) -> Pdfa {
    let (mut rng, mut jitter) = (pdfa_core::seeded_rng(shape), pdfa_core::seeded_rng(99));
    let mut rows: Vec<Row> = Vec::new();
    for state in 0..states {
        let mut weight = |rng: &mut SeededRng| {
            rng.random_range(0.1..1.0) * (1.0 + noise * jitter.random::<f64>())
        };
        let stop = stop * weight(&mut rng);
        let own = if state == 0 { symbols } else { rng.random_range(1..5) };
        let mut edges = Vec::new();
        // Low symbols are popular, so that rows shadow their ancestors' own edges.
        for symbol in rand::seq::index::sample(&mut rng, own.max(12), own) {
            let popularity = 1.0 / (1 + symbol) as f64;
            edges.push((symbol, rng.random_range(0..states), weight(&mut rng) * popularity));
        }
        let inherited = if state == 0 { 0.0 } else { 0.6 * weight(&mut rng) / (1.0 + noise) };
        let total: f64 = edges.iter().map(|edge| edge.2).sum();
        edges.iter_mut().for_each(|edge| edge.2 *= (1.0 - stop) * (1.0 - inherited) / total);
        let mut new = row(stop, &edges);
        if state > 0 {
            let parent = rng.random_range(0..state.div_ceil(8));
            let shadowed: f64 = new.edges.iter().map(|e| lookup(&rows, parent, e.symbol)).sum();
            let weight = (1.0 - stop) * inherited / (1.0 - rows[parent].stop - shadowed);
            new.backoff = Some(Backoff { row: RowId::new(parent), weight });
        }
        rows.push(new);
    }
    automaton(symbols, rows)
}

fn lookup(rows: &[Row], at: usize, symbol: SymbolId) -> f64 {
    match (rows[at].edges.iter().find(|edge| edge.symbol == symbol), rows[at].backoff) {
        (Some(edge), _) => edge.probability,
        (None, Some(backoff)) => backoff.weight * lookup(rows, backoff.row.index(), symbol),
        (None, None) => 0.0,
    }
}

/// The same distribution with no back-off.
pub(crate) fn written_out(pdfa: &Pdfa) -> Pdfa {
    let rows = pdfa.states().map(|state| Row::new(pdfa.stop(state), pdfa.transitions(state)));
    Pdfa::new(pdfa.alphabet().clone(), pdfa.start(), rows).unwrap()
}

/// Each way to finish from `state` with a prefix no rarer than 1e-17, and its probability.
pub(crate) fn enumerate(pdfa: &Pdfa, state: StateId) -> Vec<(Vec<SymbolId>, f64)> {
    let mut found = Vec::new();
    let mut pending = vec![(Vec::new(), state, 1.0)];
    while let Some((prefix, state, mass)) = pending.pop() {
        for edge in pdfa.transitions(state).iter().filter(|edge| mass * edge.probability > 1e-17) {
            let longer = [&prefix[..], &[edge.symbol]].concat();
            pending.push((longer, edge.target, mass * edge.probability));
        }
        found.extend((pdfa.stop(state) > 0.0).then(|| (prefix, mass * pdfa.stop(state))));
    }
    found
}

pub(crate) fn probability(pdfa: &Pdfa, from: StateId, symbols: &[SymbolId]) -> f64 {
    let walked = symbols.iter().try_fold((from, 1.0), |(state, mass), &symbol| {
        pdfa.step(state, symbol).map(|edge| (edge.target, mass * edge.probability))
    });
    walked.map_or(0.0, |(state, mass)| mass * pdfa.stop(state))
}
