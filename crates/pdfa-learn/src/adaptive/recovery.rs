//! Where a sequence goes after a step whose target the data does not tell.
//!
//! It keeps a belief over the states, which each later symbol sharpens, and settles on one when
//! little is lost by that. Beliefs that are met often enough become states of their own.

use std::collections::VecDeque;

use foldhash::HashMap;
use pdfa_core::{Backoff, Edge, Row, RowId, StateId, SymbolId};

use super::counts::{Counts, pool, visits};
use crate::draft::{Draft, normalise_row};

/// The nats that a belief must be expected to gain, on as much data again, to become a state.
const LEAST_GAIN: f64 = 4.0;

/// The edges that may be mixed for each wrong guess that is at stake, which bounds the work.
const CELLS_PER_GUESS: f64 = 500.0;

/// The probability of each state that is possible, the likeliest first.
type Belief = Vec<(StateId, f64)>;

struct Recovery<'a> {
    /// The estimated rows, in which the row after the states' is the overall one.
    draft: &'a Draft,
    counts: &'a Counts,
    room: usize,
    /// The rows of the states added. The first is for knowing nothing, if `is_grounded`.
    added: Vec<Row>,
    is_grounded: bool,
    /// The nats lost by knowing nothing for the rest of a sequence.
    lost_cost: f64,
    /// Added states whose edges have no targets yet, with their beliefs and expected visits.
    unwired: VecDeque<(usize, Belief, f64)>,
}

/// Gives every edge of `draft` that leads to `counts.unknown()` a target, and returns at most `room`
/// new states for that.
pub(super) fn add(draft: &mut Draft, counts: &Counts, room: usize) -> Vec<Row> {
    // Edges taken once show how often an unseen one will be, as in Good and Turing's estimate.
    let mut traffic = vec![0.0; counts.entered.len()];
    for (counted, row) in counts.rows.iter().zip(&draft.0) {
        let has_unseen = row.edges.len() < traffic.len();
        for edge in &counted.edges {
            if (has_unseen && edge.probability == 1.0) || edge.target == counts.unknown() {
                traffic[edge.symbol.index()] += edge.probability;
            }
        }
    }
    // An unseen edge is also taken to enter a state that is new to its symbol as often as a seen
    // one has. Where that is most of the time, the symbol says nothing and the belief starts afresh.
    let (mut pairs, mut edges) = (0, 0);
    counts.entered.iter().for_each(|entered| pairs += entered.len() - entered.len().min(1));
    counts.rows.iter().for_each(|row| edges += row.edges.len());
    let total: f64 = traffic.iter().sum();
    let is_grounded = 2 * pairs > edges && total > 0.0 && room > 0;
    let (added, unwired) = Default::default();
    let mut recovery =
        Recovery { draft, counts, room, added, is_grounded, lost_cost: 0.0, unwired };
    let entries: Vec<StateId> = if is_grounded {
        let anywhere = belief((0..counts.rows.len()).map(|state| (StateId::new(state), 1.0)));
        let row = recovery.mixture(&anywhere);
        let states = counts.rows.iter().zip(&draft.0);
        let losses = states.map(|(counted, own)| visits(counted) * recovery.divergence(own, &row));
        let sequences: f64 = counts.rows.iter().map(|row| row.stop).sum();
        recovery.lost_cost = losses.sum::<f64>() / sequences.max(1.0) / 2.0;
        vec![recovery.add_state(row, anywhere, total); traffic.len()]
    } else {
        let beliefs = counts.entered.iter().map(|entered| belief(entered.iter().copied()));
        beliefs.zip(traffic).map(|(belief, visits)| recovery.target(belief, visits)).collect()
    };
    while let Some((index, belief, visits)) = recovery.unwired.pop_front() {
        recovery.wire(index, &belief, visits, &entries);
    }

    let added = recovery.added;
    for edge in draft.0.iter_mut().flat_map(|row| &mut row.edges) {
        if edge.target == counts.unknown() {
            edge.target = entries[edge.symbol.index()];
        }
    }
    added
}

impl Recovery<'_> {
    /// The state that stands for a belief which is expected to have this many visits.
    fn target(&mut self, belief: Belief, visits: f64) -> StateId {
        let Some(&(likeliest, probability)) = belief.first() else { return StateId::new(0) };
        let doubt = visits * (1.0 - probability);
        // Mixing long rows is slow, and is done only where enough guesses are at stake.
        let cells: usize =
            belief.iter().map(|&(state, _)| self.draft.0[state.index()].edges.len()).sum();
        let at_stake = if self.is_grounded { doubt + 1.0 } else { doubt.floor() };
        if belief.len() == 1 || cells as f64 > CELLS_PER_GUESS * at_stake {
            return likeliest;
        }
        let row = self.mixture(&belief);
        let mut best = (self.divergence(&row, &self.draft.0[likeliest.index()]), likeliest);
        if self.is_grounded {
            // Here a wrong guess leads to another, and starting afresh may never find the way.
            let guessing = (best.0 / probability.sqrt(), likeliest);
            let afresh =
                (self.divergence(&row, &self.added[0]) + self.lost_cost, self.counts.unknown());
            best = if afresh.0 < guessing.0 { afresh } else { guessing };
        }
        if visits * best.0 > LEAST_GAIN && self.added.len() < self.room {
            return self.add_state(row, belief, visits);
        }
        best.1
    }

    fn add_state(&mut self, row: Row, belief: Belief, visits: f64) -> StateId {
        self.unwired.push_back((self.added.len(), belief, visits));
        self.added.push(row);
        StateId::new(self.counts.rows.len() + self.added.len() - 1)
    }

    /// Updates the belief by each symbol of the added row at `index`.
    fn wire(&mut self, index: usize, present: &Belief, visits: f64, entries: &[StateId]) {
        let mut after: HashMap<SymbolId, Vec<(StateId, f64)>> = HashMap::default();
        for &(state, weight) in present {
            let edges = self.draft.0[state.index()].edges.iter();
            for edge in edges.filter(|edge| edge.target != self.counts.unknown()) {
                after
                    .entry(edge.symbol)
                    .or_default()
                    .push((edge.target, weight * edge.probability));
            }
        }
        for position in 0..self.added[index].edges.len() {
            let Edge { symbol, probability, .. } = self.added[index].edges[position];
            self.added[index].edges[position].target = match after.remove(&symbol) {
                Some(weights) => self.target(belief(weights), visits * probability),
                None => entries[symbol.index()],
            };
        }
    }

    /// The mean of the states' rows. Symbols for which none has an edge follow the overall row.
    fn mixture(&self, belief: &Belief) -> Row {
        let overall = RowId::new(self.counts.rows.len());
        let (mut stop, mut unseen, mut own) = (0.0, 0.0, Vec::new());
        for &(state, weight) in belief {
            let row = &self.draft.0[state.index()];
            stop += weight * row.stop;
            unseen += weight
                * (1.0 - row.stop - row.edges.iter().map(|edge| edge.probability).sum::<f64>());
            own.extend(
                row.edges
                    .iter()
                    .map(|edge| Edge { probability: weight * edge.probability, ..*edge }),
            );
        }
        let weight = unseen.max(f64::EPSILON);
        own.sort_by_key(|edge| edge.symbol);
        let pooled = |edges: &[Edge]| {
            let shared = self.draft.0[overall.index()].edges[edges[0].symbol.index()].probability;
            let probability =
                weight * shared + edges.iter().map(|edge| edge.probability).sum::<f64>();
            Edge { probability, ..edges[0] }
        };
        let edges: Vec<Edge> = own.chunk_by(|a, b| a.symbol == b.symbol).map(pooled).collect();
        let remainder = self.draft.remainder(overall, &edges);
        let mut row = Row { stop, edges, backoff: Some(Backoff { row: overall, weight }) };
        normalise_row(&mut row, remainder);
        row
    }

    /// The nats a step that are lost by using `other` where `row` is right.
    fn divergence(&self, row: &Row, other: &Row) -> f64 {
        let term = |edge: &Edge| {
            let found =
                self.draft.step_from(other, edge.symbol).expect("a row allows every symbol");
            edge.probability * (edge.probability / found.probability).ln()
        };
        row.stop * (row.stop / other.stop).ln() + row.edges.iter().map(term).sum::<f64>()
    }
}

fn belief(weights: impl IntoIterator<Item = (StateId, f64)>) -> Belief {
    let mut belief = Vec::from_iter(weights);
    pool(&mut belief);
    let total: f64 = belief.iter().map(|&(_, weight)| weight).sum();
    belief.iter_mut().for_each(|(_, weight)| *weight /= total);
    belief
}
