//! Copies of states that differ from them a little.
//!
//! On real data the edges into a state seldom have quite the same future, though few differ enough
//! to justify a state of their own. An offshoot gives one edge a row that leans on the state's, by
//! as much as all edges together show to be right. A source with true states seldom gets any.

use pdfa_core::{Backoff, Edge, Pdfa, Row, StateId, SymbolId};

use crate::search::maximise;

/// The log odds by which the edges must show that they differ at all.
const LEAST_EVIDENCE: f64 = 3.0;

/// An edge, with the counts of what comes next as a row.
pub(super) struct Entrance {
    pub(super) source: StateId,
    pub(super) symbol: SymbolId,
    pub(super) target: StateId,
    pub(super) counts: Row,
    /// For each outcome seen: its count, and its probability by the target's other visits.
    pub(super) cells: Vec<(f64, f64)>,
    /// Those other visits' share of all. The smaller it is, the more of a difference is their own noise.
    pub(super) others: f64,
}

/// Adds at most `room` offshoots, each expected to gain `least_gain` nats on as much data again.
pub(super) fn add(model: Pdfa, entrances: &[Entrance], least_gain: f64, room: usize) -> Pdfa {
    let evidence = |&[log_weight]: &[f64; 1]| {
        entrances.iter().map(|entrance| entrance.evidence(log_weight.exp())).sum()
    };
    let ([log_weight], evidence) = maximise([5.0], 2, evidence);

    if evidence < LEAST_EVIDENCE {
        return model;
    }
    let weight = log_weight.exp();
    let mut chosen: Vec<_> =
        entrances.iter().map(|entrance| (entrance.expected_gain(weight), entrance)).collect();
    chosen.retain(|&(gain, _)| gain > least_gain);
    chosen.sort_by(|a, b| b.0.total_cmp(&a.0));
    chosen.truncate(room);

    let states = model.state_count();
    let mut rows: Vec<Row> = model.rows().map(|row| row.to_row()).collect();
    for backoff in rows.iter_mut().filter_map(|row| row.backoff.as_mut()) {
        backoff.row = pdfa_core::RowId::new(backoff.row.index() + chosen.len());
    }
    let shared = rows.split_off(states);
    for (offshoot, (_, entrance)) in (states..).zip(&chosen) {
        let edges = rows[entrance.source.index()].edges.iter_mut();
        edges
            .filter(|edge| edge.symbol == entrance.symbol)
            .for_each(|edge| edge.target = StateId::new(offshoot));
    }
    let offshoots: Vec<Row> = chosen
        .iter()
        .map(|(_, entrance)| entrance.row(&rows[entrance.target.index()], weight))
        .collect();
    Pdfa::with_shared_rows(
        model.alphabet().clone(),
        model.start(),
        rows.into_iter().chain(offshoots),
        shared,
    )
    .expect("an offshoot's row is an average of two rows")
}

impl Entrance {
    fn total(&self) -> f64 {
        self.cells.iter().map(|&(count, _)| count).sum()
    }

    /// The log odds of a row of its own, drawn about the target's with this weight, against the target's.
    fn evidence(&self, weight: f64) -> f64 {
        let rising = |from: f64, count: f64| {
            libm::lgamma(from + count) - libm::lgamma(from) - count * from.ln()
        };
        // Shrinking each deviation by this factor takes the other visits' noise out of its variance.
        let shrunk = |count: f64, expected: f64| self.others.sqrt() * (count - expected) + expected;
        let total = self.total();
        let cells = self
            .cells
            .iter()
            .map(|&(count, expected)| rising(weight * expected, shrunk(count, total * expected)));
        let seen: f64 = self.cells.iter().map(|&(_, expected)| expected).sum();
        let unseen = (1.0 - seen).max(1e-9);
        cells.sum::<f64>() + rising(weight * unseen, shrunk(0.0, total * unseen))
            - rising(weight, total)
    }

    /// The visits times the divergence of the offshoot's row from the target's.
    fn expected_gain(&self, weight: f64) -> f64 {
        let total = self.total();
        let (mut divergence, mut unseen) = (0.0, 1.0);
        for &(count, expected) in &self.cells {
            let probability = (count + weight * expected) / (total + weight);
            divergence += probability * (probability / expected).ln();
            unseen -= expected;
        }
        let lean = weight / (total + weight);
        total * (divergence + unseen * lean * lean.ln())
    }

    fn row(&self, parent: &Row, weight: f64) -> Row {
        let total = self.total() + weight;
        let edge = |counted: &Edge| {
            let position = parent.edges.binary_search_by_key(&counted.symbol, |edge| edge.symbol);
            let edge = parent.edges
                [position.expect("a state has an edge for all that follows its entrances")];
            Edge { probability: (counted.probability + weight * edge.probability) / total, ..edge }
        };
        Row {
            stop: (self.counts.stop + weight * parent.stop) / total,
            edges: self.counts.edges.iter().map(edge).collect(),
            backoff: Some(Backoff { row: self.target.into(), weight: weight / total }),
        }
    }
}
