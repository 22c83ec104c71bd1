//! Putting probabilities on a finished graph.

use pdfa_core::counts::Count;
use pdfa_core::{Alphabet, Edge, Pdfa, Row, StateId};
use pdfa_graph::multiset::Multiset;

use super::{Graph, NodeCounts};

/// Clark and Thollard's completion and equation 9: the first symbols of each node's own multiset,
/// smoothed. The ground node has no multiset, and its row is uniform.
pub(super) fn smoothed(
    mut graph: Graph,
    mut multisets: Vec<Multiset>,
    alphabet: &Alphabet,
    gamma_min: f64,
) -> Pdfa {
    graph.add_ground(alphabet.len(), ());
    let outcomes = alphabet.len() as f64 + 1.0;
    let rows = graph.nodes().map(|node| {
        let first = multisets.get_mut(node.index()).map(Multiset::first_symbols);
        let floor = if first.is_some() { gamma_min } else { 1.0 / outcomes };
        let edges = alphabet.symbols().map(|symbol| {
            Edge::new(symbol, graph.target(node, symbol).expect("the graph is complete"), floor)
        });
        let mut row = Row::new(floor, edges.collect());
        if let Some(first) = first {
            let kept = 1.0 - outcomes * gamma_min;
            row.stop += kept * first.stop;
            for (symbol, share) in first.symbols {
                row.edges[symbol.index()].probability += kept * share;
            }
        }
        row
    });
    finish(rows.collect(), alphabet)
}

/// Palmer and Goldberg's probability phase: each step's share of all the visits to its node.
/// Visits that left the graph are not counted, which rescales the row.
pub(super) fn from_visits(graph: &Graph, visits: &[NodeCounts], alphabet: &Alphabet) -> Pdfa {
    let rows = graph.nodes().zip(visits).map(|(node, counts)| {
        let total = counts.stops + counts.steps.values().sum::<Count>();
        let share = |count: Count| count.as_f64() / total.as_f64().max(1.0);
        let edges = (counts.steps.iter().filter(|&(_, &count)| count != 0)).filter_map(
            |(&symbol, &count)| Some(Edge::new(symbol, graph.target(node, symbol)?, share(count))),
        );
        Row::new(share(counts.stops), edges.collect())
    });
    finish(rows.collect(), alphabet)
}

/// Makes each node that cannot reach a stop, as when all its strings left the graph, stop at once.
fn finish(mut rows: Vec<Row>, alphabet: &Alphabet) -> Pdfa {
    let mut sources = vec![Vec::new(); rows.len()];
    for (node, row) in rows.iter().enumerate() {
        let taken = row.edges.iter().filter(|edge| edge.probability > 0.0);
        taken.for_each(|edge| sources[edge.target.index()].push(node));
    }
    let mut stops = vec![false; rows.len()];
    let mut pending: Vec<usize> = (0..rows.len()).filter(|&node| rows[node].stop > 0.0).collect();
    while let Some(node) = pending.pop() {
        stops[node] = true;
        pending.append(&mut sources[node]);
    }
    for (row, _) in rows.iter_mut().zip(stops).filter(|&(_, stops)| !stops) {
        *row = Row::new(1.0, Vec::new());
    }
    Pdfa::new(alphabet.clone(), StateId::new(0), rows).expect("shares sum to one and reach a stop")
}
