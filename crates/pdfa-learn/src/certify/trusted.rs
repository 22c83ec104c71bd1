//! The part of a model's graph that has been shown to be the source's, and the limit that follows.

use std::collections::BTreeMap;

use foldhash::HashMap;
use pdfa_core::{Edge, Pdfa, Row, Sample, StateId, SymbolId};
use pdfa_linalg::{Analysis, Error};

use super::same_state::{Openings, Suffixes};
use super::{Assumptions, total_count};

/// An edge is tried once this many sequences of the guide wait at it.
const FEWEST_WAITING: f64 = 2.0;
const MOST_NODES: usize = 1_000;

/// A node and a symbol.
type Way = (usize, SymbolId);

/// The trusted graph, with every sequence run as far into it as it goes.
pub(super) struct Trusted<'a> {
    model: &'a Pdfa,
    evidence: &'a Sample,
    nodes: Vec<Node<'a>>,
    places: HashMap<StateId, usize>,
    exits: BTreeMap<Way, Exit<'a>>,
}

/// What the data shows about an edge.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    /// The source has it too.
    Passed,
    /// The source may or may not have it.
    Failed,
    /// No source that meets the assumptions would give this data.
    Contradiction,
}

struct Node<'a> {
    state: StateId,
    /// Each trusted edge's target, and how often the evidence takes it.
    edges: BTreeMap<SymbolId, (usize, f64)>,
    visits: f64,
    stops: f64,
    /// What follows each sequence's first visit, and a bit for each sequence that has paid one.
    futures: Suffixes<'a>,
    visitors: Vec<u64>,
}

/// The sequences that wait at an edge that is not trusted.
#[derive(Default)]
struct Exit<'a> {
    waiting: Vec<Walker<'a>>,
    /// How many of them belong to the guide, and how many must before the edge is tried again.
    guides: f64,
    retry_at: f64,
}

#[derive(Clone, Copy)]
struct Walker<'a> {
    rest: &'a [SymbolId],
    count: u64,
    /// Its number in the evidence, or `None` if it belongs to the guide.
    index: Option<u32>,
}

impl<'a> Trusted<'a> {
    pub(super) fn new(model: &'a Pdfa, evidence: &'a Sample, guide: &'a Sample) -> Self {
        let (nodes, places, exits) = Default::default();
        let mut graph = Self { model, evidence, nodes, places, exits };
        let start = graph.add_node(model.start());
        for ((rest, count), index) in evidence.iter().zip(0..) {
            graph.advance(start, Walker { rest, count, index: Some(index) });
        }
        for (rest, count) in guide.iter() {
            graph.advance(start, Walker { rest, count, index: None });
        }
        graph
    }

    pub(super) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn node_of(&self, state: StateId) -> Option<usize> {
        self.places.get(&state).copied()
    }

    pub(super) fn allow_retries(&mut self) {
        self.exits.values_mut().for_each(|exit| exit.retry_at = 0.0);
    }

    pub(super) fn edge_count(&self) -> usize {
        self.nodes.iter().map(|node| node.edges.len()).sum()
    }

    pub(super) fn add_node(&mut self, state: StateId) -> usize {
        let (edges, futures) = Default::default();
        let visitors = vec![0; self.evidence.distinct_count().div_ceil(64)];
        self.places.insert(state, self.nodes.len());
        self.nodes.push(Node { state, edges, visits: 0.0, stops: 0.0, futures, visitors });
        self.nodes.len() - 1
    }

    /// The edge of the model at which most of the guide waits, and the state that it enters.
    pub(super) fn busiest_exit(&mut self) -> Option<(Way, StateId)> {
        let (way, exit, state) = (self.exits.iter_mut())
            .filter(|(_, exit)| exit.guides >= exit.retry_at.max(FEWEST_WAITING))
            .filter_map(|(&way, exit)| {
                let state = self.model.step(self.nodes[way.0].state, way.1)?.target;
                let fits = self.nodes.len() < MOST_NODES || self.places.contains_key(&state);
                fits.then_some((way, exit, state))
            })
            .max_by(|a, b| a.1.guides.total_cmp(&b.1.guides))?;
        exit.retry_at = 2.0 * exit.guides;
        Some((way, state))
    }

    pub(super) fn trust(&mut self, (node, symbol): Way, target: usize) {
        let waiting = self.exits.remove(&(node, symbol)).unwrap_or_default().waiting;
        let taken = waiting.iter().map(|walker| walker.evidence()).sum();
        self.nodes[node].edges.insert(symbol, (target, taken));
        waiting.into_iter().for_each(|walker| self.advance(target, walker));
    }

    fn advance(&mut self, mut place: usize, mut walker: Walker<'a>) {
        loop {
            let node = &mut self.nodes[place];
            node.visits += walker.evidence();
            if let Some(index) = walker.index {
                let (word, bit) = (&mut node.visitors[index as usize / 64], 1 << (index % 64));
                if *word & bit == 0 {
                    *word |= bit;
                    node.futures.push(walker.rest, walker.count);
                }
            }
            let Some(&symbol) = walker.rest.split_off_first() else {
                node.stops += walker.evidence();
                return;
            };
            let Some((target, taken)) = node.edges.get_mut(&symbol) else {
                let exit = self.exits.entry((place, symbol)).or_default();
                exit.guides += walker.count as f64 - walker.evidence();
                return exit.waiting.push(walker);
            };
            *taken += walker.evidence();
            place = *target;
        }
    }

    /// Tests whether the edge enters the source's state of `target`. A wrong edge passes with a
    /// chance of at most `exp(-nats)`.
    pub(super) fn test(
        &mut self,
        way: Way,
        target: usize,
        assumed: Assumptions,
        nats: f64,
    ) -> Outcome {
        let mut arriving = Suffixes::default();
        for walker in self.exits[&way].waiting.iter().filter(|walker| walker.index.is_some()) {
            arriving.push(walker.rest, walker.count);
        }
        // Half of the risk goes to each of two arguments. The first needs two limits on each
        // opening of each multiset.
        let (nats, symbols) = (nats + 2f64.ln(), self.model.alphabet().len());
        let each = nats + (2.0 * (symbols + 1) as f64 * (self.nodes.len() + 1) as f64).ln();
        let own = arriving.openings(symbols, each);
        let theirs = self.nodes[target].futures.openings(symbols, each);
        let is_distinct = own.differ(&theirs);
        if self.nodes.len() >= assumed.states {
            let others = self.count_others([own, theirs], target, each);
            if others + 1 + usize::from(is_distinct) > assumed.states {
                return Outcome::Contradiction;
            }
            if others + 1 == assumed.states {
                return Outcome::Passed;
            }
        }
        let is_near = arriving.is_within(&mut self.nodes[target].futures, assumed.mu, nats);
        match (is_near, is_distinct) {
            (true, true) => Outcome::Contradiction,
            (true, false) => Outcome::Passed,
            (false, _) => Outcome::Failed,
        }
    }

    /// The size of a set of nodes that differ from each other and from both of `pair`.
    fn count_others(&mut self, pair: [Openings; 2], target: usize, nats: f64) -> usize {
        let mut distinct = Vec::from(pair);
        for (_, node) in self.nodes.iter_mut().enumerate().filter(|entry| entry.0 != target) {
            let openings = node.futures.openings(self.model.alphabet().len(), nats);
            if distinct.iter().all(|other| other.differ(&openings)) {
                distinct.push(openings);
            }
        }
        distinct.len() - 2
    }

    /// The limit on the distance, and the model's probability of leaving the graph.
    pub(super) fn upper_limit(&self, nats: f64) -> Result<(f64, f64), Error> {
        // The model, made to stop where it leaves the graph.
        let mut cut_off = Vec::new();
        // Each row's counts and probabilities. The last entry stands for every way of leaving.
        let mut rows: Vec<Vec<(f64, f64)>> = Vec::new();
        for node in &self.nodes {
            let (mut row, mut steps, mut leaving) = (Vec::new(), Vec::new(), 0.0);
            for edge in self.model.transitions(node.state) {
                if let Some(&(target, taken)) = node.edges.get(&edge.symbol) {
                    steps.push(Edge { target: StateId::new(target), ..edge });
                    row.push((taken, edge.probability));
                } else {
                    leaving += edge.probability;
                }
            }
            let stop = self.model.stop(node.state);
            row.extend((stop > 0.0).then_some((node.stops, stop)));
            row.push((node.visits - row.iter().map(|entry| entry.0).sum::<f64>(), leaving));
            // With back-off written out, a row may be further from one than a model is allowed.
            let total: f64 = row.iter().map(|entry| entry.1).sum();
            steps.iter_mut().for_each(|edge| edge.probability /= total);
            cut_off.push(Row::new((stop + leaving) / total, steps));
            rows.push(row);
        }
        let cut_off = Pdfa::new(self.model.alphabet().clone(), StateId::new(0), cut_off)
            .expect("every way to a stop of the model either stays in the graph or leaves it");
        let analysis = Analysis::new(&cut_off);
        let weights = analysis.weights()?;
        let untrusted: f64 =
            rows.iter().zip(weights).map(|(row, w)| w * row[row.len() - 1].1).sum();

        // Leaving gets a little more probability, so that the data is never impossible. That moves
        // at most `1 / size` of the model's mass.
        let size = total_count(self.evidence).max(2.0);
        let extra = 1.0 / (size * weights.iter().sum::<f64>());
        let mut gain = 0.0;
        for (row, node) in rows.iter().zip(&self.nodes) {
            for (place, &(count, p)) in row.iter().enumerate().filter(|entry| entry.1.0 > 0.0) {
                let p = (1.0 - extra) * p + if place + 1 == row.len() { extra } else { 0.0 };
                gain += count * ((count / node.visits).ln() - p.ln());
            }
        }
        let inside = (-(-(gain.max(0.0) + 2.0 * nats) / size).exp_m1()).sqrt();
        Ok(((2.0 * (inside + 1.0 / size + untrusted)).min(2.0), untrusted.min(1.0)))
    }
}

impl Walker<'_> {
    /// Its count, unless it belongs to the guide.
    fn evidence(self) -> f64 {
        if self.index.is_some() { self.count as f64 } else { 0.0 }
    }
}
