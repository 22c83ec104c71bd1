//! The part of a model's graph that has been shown to be the source's, from one sample.

use std::collections::BTreeMap;

use foldhash::HashMap;
use pdfa_core::{Pdfa, Sample, StateId, SymbolId};
use pdfa_linalg::Analysis;

use super::Assumptions;
use super::openings::Openings;
use super::same_state::Suffixes;
use crate::pac::{self, Route};

/// The share of the data that decides which edge to try next, and is used for nothing else.
pub(super) const GUIDE: f64 = 0.1;
/// An edge is tried once this many sequences of the guide wait at it.
const FEWEST_WAITING: f64 = 2.0;

/// A node and a symbol.
type Way = (usize, SymbolId);

/// The trusted graph, with every sequence run as far into it as it goes.
pub(super) struct Trusted<'a> {
    model: &'a Pdfa,
    analysis: Analysis<'a>,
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
    /// The model's probability of its likeliest suffix.
    likeliest: f64,
    /// Each trusted edge's target.
    edges: BTreeMap<SymbolId, usize>,
    /// The visits of the guide.
    guides: f64,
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
        let mut graph =
            Self { model, analysis: Analysis::new(model), evidence, nodes, places, exits };
        let start = graph.add_node(model.start());
        for ((rest, count), index) in evidence.iter().zip(0..) {
            graph.advance(start, Walker { rest, count, index: Some(index) });
        }
        for (rest, count) in guide.iter() {
            graph.advance(start, Walker { rest, count, index: None });
        }
        graph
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
        let best = self.analysis.likeliest_suffixes(state, 1).pop();
        let likeliest = best.map_or(0.5, |best| libm::exp(best.log_prob));
        self.nodes.push(Node { state, likeliest, edges, guides: 0.0, futures, visitors });
        self.nodes.len() - 1
    }

    /// The edge of the model at which most of the guide waits, and the state that it enters. With
    /// an `outlook`, only edges that need no test or should pass one are considered.
    pub(super) fn busiest_exit(&mut self, outlook: Option<Outlook>) -> Option<(Way, StateId)> {
        let (way, exit, state) = (self.exits.iter_mut())
            .filter(|(_, exit)| exit.guides >= exit.retry_at.max(FEWEST_WAITING))
            .filter_map(|(&way, exit)| {
                let state = self.model.step(self.nodes[way.0].state, way.1)?.target;
                let is_wanted = match self.places.get(&state) {
                    Some(&node) => outlook.is_none_or(|own| own.is_good(exit, &self.nodes[node])),
                    None => self.nodes.len() < Route::most_nodes(self.model),
                };
                is_wanted.then_some((way, exit, state))
            })
            .max_by(|a, b| a.1.guides.total_cmp(&b.1.guides))?;
        exit.retry_at = 2.0 * exit.guides;
        Some((way, state))
    }

    pub(super) fn trust(&mut self, (node, symbol): Way, target: usize) {
        let waiting = self.exits.remove(&(node, symbol)).unwrap_or_default().waiting;
        self.nodes[node].edges.insert(symbol, target);
        waiting.into_iter().for_each(|walker| self.advance(target, walker));
    }

    fn advance(&mut self, mut place: usize, mut walker: Walker<'a>) {
        loop {
            let node = &mut self.nodes[place];
            node.guides += walker.guides();
            if let Some(index) = walker.index {
                let (word, bit) = (&mut node.visitors[index as usize / 64], 1 << (index % 64));
                if *word & bit == 0 {
                    *word |= bit;
                    node.futures.push(walker.rest, walker.count);
                }
            }
            let Some(&symbol) = walker.rest.split_off_first() else { return };
            let Some(target) = node.edges.get(&symbol) else {
                let exit = self.exits.entry((place, symbol)).or_default();
                exit.guides += walker.guides();
                return exit.waiting.push(walker);
            };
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

    /// Each node's state, and the graph as the cells of a [`Route`].
    pub(super) fn into_route(self) -> (Vec<StateId>, Vec<pac::Way>) {
        let width = Route::width(self.model);
        let mut ways = vec![pac::Way::Out; self.nodes.len() * width];
        for (row, node) in ways.chunks_mut(width).zip(&self.nodes) {
            for (symbol, &target) in &node.edges {
                row[symbol.index()] = pac::Way::Inside(target as u32);
            }
        }
        (self.nodes.iter().map(|node| node.state).collect(), ways)
    }
}

/// What a test of closeness is expected to be like, from the model and the guide alone.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    pub(super) mu: f64,
    pub(super) nats: f64,
    /// The standard deviations of noise that an edge must have to spare.
    pub(super) spare: f64,
}

impl Outlook {
    fn is_good(self, exit: &Exit, target: &Node) -> bool {
        let p = target.likeliest.max(self.mu / 2.0).min(1.0 - self.mu / 2.0);
        let [own, theirs] = [exit.guides, target.guides]
            .map(|guides| p * (1.0 - p) / (guides * (1.0 - GUIDE) / GUIDE));
        let margins = (2.0 * (self.nats + 4f64.ln())).sqrt() * (own.sqrt() + theirs.sqrt());
        margins + self.spare * (own + theirs).sqrt() < self.mu
    }
}

impl Walker<'_> {
    /// Its count, if it belongs to the guide.
    fn guides(self) -> f64 {
        if self.index.is_none() { self.count as f64 } else { 0.0 }
    }
}
