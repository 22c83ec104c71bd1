//! The upper limit for a source that is a PDFA.
//!
//! Part of the model's graph is *trusted*: shown, an edge at a time, to be part of the source's.
//! There the source is at most as likely as the best fit of the rows to the data, which limits its
//! Hellinger distance from the model. What leaves the trusted part counts as wholly wrong.

use std::collections::BTreeMap;

use foldhash::HashMap;
use pdfa_core::{Pdfa, Sample, SeededRng, StateId, SymbolId};
use pdfa_linalg::{Error, SystemBuilder};

use super::same_state::{Openings, Suffixes};
use super::{Assumptions, size_of_sample};

/// The share of the data that decides which edge to try next, and is used for nothing else.
const GUIDE: f64 = 0.1;
/// An edge is tried once this many of those sequences wait at it.
const FEWEST_WAITING: f64 = 2.0;
/// Failures in a row after which the edges left are too rare to pass.
const PATIENCE: usize = 40;
const ROUNDS: usize = 3;
const MOST_NODES: usize = 1_000;

/// What the data shows about a source that meets the assumptions.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Structure {
    /// What was assumed.
    pub assumptions: Assumptions,
    /// The upper limit on the L1 distance, or `None` if the data contradicts the assumptions.
    pub upper: Option<f64>,
    /// The states of the model that were each matched with one state of the source.
    pub trusted_states: usize,
    /// The edges among them that the source was shown to have too.
    pub trusted_edges: usize,
    /// The probability that a sequence of the model takes any other edge. The limit is at least twice this.
    pub untrusted_mass: f64,
}

/// The limit is wrong with a chance of at most `exp(-nats)` if the assumptions hold.
pub(super) fn check(
    model: &Pdfa,
    data: &Sample,
    assumptions: Assumptions,
    nats: f64,
    rng: &mut SeededRng,
) -> Result<Structure, Error> {
    let (evidence, guide) = data.split(GUIDE, rng);
    let mut graph = Trusted::new(model, &evidence, &guide);
    let mut budget = Budget::new(nats);
    let mut is_contradicted = false;
    // A larger graph brings each node more data and more nodes to eliminate, so edges that failed
    // get another try.
    for _ in 0..ROUNDS {
        let (edges_before, mut failures) = (graph.edge_count(), 0);
        graph.exits.values_mut().for_each(|exit| exit.retry_at = 0.0);
        while let Some((edge, state)) = graph.busiest_exit() {
            let Some(&target) = graph.places.get(&state) else {
                // The first way into a node defines which state of the source it stands for.
                let target = graph.add_node(state);
                graph.trust(edge, target);
                continue;
            };
            if failures == PATIENCE {
                continue;
            }
            let verdict = graph.test(edge, target, assumptions, budget.after(true));
            let passed = verdict == Some(true);
            is_contradicted |= verdict.is_none();
            budget.record(passed);
            failures = if passed { 0 } else { failures + 1 };
            if passed {
                graph.trust(edge, target);
            }
        }
        if graph.edge_count() == edges_before {
            break;
        }
    }
    let (upper, untrusted_mass) = graph.upper_limit(budget.nats)?;
    Ok(Structure {
        assumptions,
        upper: Some(upper).filter(|_| !is_contradicted),
        trusted_states: graph.nodes.len(),
        trusted_edges: graph.edge_count(),
        untrusted_mass,
    })
}

/// The risk left after the tests so far. All tests reuse one sample, so each splits the risk between
/// its two outcomes; by betting that outcomes come in runs, little is lost.
struct Budget {
    nats: f64,
    /// How often each outcome has followed each, plus a prior. Passing is index 1.
    follows: [[f64; 2]; 2],
    last_passed: bool,
}

impl Budget {
    fn new(nats: f64) -> Self {
        Self { nats, follows: [[1.0, 1.0], [1.0, 4.0]], last_passed: true }
    }

    fn after(&self, passed: bool) -> f64 {
        let odds = self.follows[usize::from(self.last_passed)];
        self.nats - (odds[usize::from(passed)] / (odds[0] + odds[1])).ln()
    }

    fn record(&mut self, passed: bool) {
        self.nats = self.after(passed);
        self.follows[usize::from(self.last_passed)][usize::from(passed)] += 1.0;
        self.last_passed = passed;
    }
}

/// A node and a symbol.
type Way = (usize, SymbolId);

/// The trusted graph, with every sequence run as far into it as it goes.
struct Trusted<'a> {
    model: &'a Pdfa,
    evidence: &'a Sample,
    nodes: Vec<Node<'a>>,
    places: HashMap<StateId, usize>,
    exits: BTreeMap<Way, Exit<'a>>,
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
    fn new(model: &'a Pdfa, evidence: &'a Sample, guide: &'a Sample) -> Self {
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

    fn edge_count(&self) -> usize {
        self.nodes.iter().map(|node| node.edges.len()).sum()
    }

    fn add_node(&mut self, state: StateId) -> usize {
        let (edges, futures) = Default::default();
        let visitors = vec![0; self.evidence.distinct_count().div_ceil(64)];
        self.places.insert(state, self.nodes.len());
        self.nodes.push(Node { state, edges, visits: 0.0, stops: 0.0, futures, visitors });
        self.nodes.len() - 1
    }

    /// The edge of the model at which most of the guide waits, and the state that it enters.
    fn busiest_exit(&mut self) -> Option<(Way, StateId)> {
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

    fn trust(&mut self, (node, symbol): Way, target: usize) {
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

    /// Whether the edge is shown to enter the source's state of `target`, or `None` if the data
    /// contradicts the assumptions. A wrong edge passes with a chance of at most `exp(-nats)`.
    fn test(&mut self, way: Way, target: usize, assumed: Assumptions, nats: f64) -> Option<bool> {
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
                return None;
            }
            if others + 1 == assumed.states {
                return Some(true);
            }
        }
        let is_near = arriving.is_within(&mut self.nodes[target].futures, assumed.mu, nats);
        (!(is_near && is_distinct)).then_some(is_near)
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
    fn upper_limit(&self, nats: f64) -> Result<(f64, f64), Error> {
        let mut builder = SystemBuilder::new();
        // Each row's counts and probabilities. The last entry stands for every way of leaving.
        let mut rows: Vec<Vec<(f64, f64)>> = Vec::new();
        for node in &self.nodes {
            let (mut row, mut steps, mut leaving) = (Vec::new(), Vec::new(), 0.0);
            for edge in self.model.transitions(node.state) {
                if let Some(&(target, taken)) = node.edges.get(&edge.symbol) {
                    steps.push((target, edge.probability));
                    row.push((taken, edge.probability));
                } else {
                    leaving += edge.probability;
                }
            }
            let stop = self.model.stop(node.state);
            row.extend((stop > 0.0).then_some((node.stops, stop)));
            row.push((node.visits - row.iter().map(|entry| entry.0).sum::<f64>(), leaving));
            builder.push_row(stop + leaving, steps);
            rows.push(row);
        }
        let weights = builder.finish()?.weights_from(0)?;
        let untrusted: f64 =
            rows.iter().zip(&weights).map(|(row, w)| w * row[row.len() - 1].1).sum();

        // Leaving gets a little more probability, so that the data is never impossible. That moves
        // at most `1 / size` of the model's mass.
        let size = size_of_sample(self.evidence).max(2.0);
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
