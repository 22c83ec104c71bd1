//! Sharpening a model's probabilities with the steps that its tests have counted.

use pdfa_core::{Backoff, Edge, Pdfa, Row, RowId};

use super::trusted::Trusted;

/// `model`, learned from `sequences`, with each node's row averaged with the steps counted there.
/// States and targets stay as they are, and so does what is impossible.
pub(super) fn refit(model: &Pdfa, sequences: f64, graph: &Trusted) -> Pdfa {
    let mut rows: Vec<Row> = model.rows().map(|row| row.to_row()).collect();
    // A row that backs off to a state's row must go on seeing the old one.
    let mut copies = vec![None; model.state_count()];
    let mut next = 0;
    while let Some(row) = rows.get(next) {
        if let Some(backoff) = row.backoff.filter(|backoff| backoff.row.index() < copies.len()) {
            let row = *copies[backoff.row.index()].get_or_insert_with(|| {
                rows.push(model.row(backoff.row).to_row());
                RowId::new(rows.len() - 1)
            });
            rows[next].backoff = Some(Backoff { row, ..backoff });
        }
        next += 1;
    }
    for (state, weight, steps) in graph.rows() {
        let (row, prior) = (&mut rows[state.index()], (weight * sequences).max(1.0));
        let counted: Vec<(Edge, f64)> = (model.alphabet().symbols().zip(steps))
            .filter(|&(_, &count)| count > 0.0)
            .filter_map(|(symbol, &count)| Some((model.step(state, symbol)?, count)))
            .collect();
        let stops = if row.stop > 0.0 { steps[steps.len() - 1] } else { 0.0 };
        let total = prior + stops + counted.iter().map(|entry| entry.1).sum::<f64>();
        let mixed = |edge: Edge, count: f64| Edge {
            probability: (prior * edge.probability + count) / total,
            ..edge
        };
        row.edges.retain(|edge| steps[edge.symbol.index()] == 0.0 || edge.probability == 0.0);
        row.edges.iter_mut().for_each(|edge| *edge = mixed(*edge, 0.0));
        row.edges.extend(counted.into_iter().map(|(edge, count)| mixed(edge, count)));
        row.stop = (prior * row.stop + stops) / total;
        row.backoff.iter_mut().for_each(|backoff| backoff.weight *= prior / total);
    }
    let shared = rows.split_off(model.state_count());
    Pdfa::with_shared_rows(model.alphabet().clone(), model.start(), rows, shared)
        .expect("each row is a mean of two distributions over the same steps")
}
