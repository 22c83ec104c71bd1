//! One pass of the data through a graph: how often each edge is taken.

use foldhash::HashMap;
use pdfa_core::{Edge, Row, StateId};
use petgraph::Direction;
use petgraph::graph::{DiGraph, EdgeIndex, EdgeReference, NodeIndex};
use petgraph::visit::{Dfs, EdgeFiltered, EdgeRef, Reversed};

use super::corpus::{Corpus, STOP, Token};
use super::table::Table;
use super::walk::{Step, walk};

/// The used part of a graph, with its counts. States and edges are numbered as they are met.
pub(super) struct TransitionCounts {
    /// A node holds its visits. Edge 0 stands for the start of a sequence, and enters state 0.
    graph: DiGraph<u32, Uses>,
    /// The edges by state and token, since a walk cannot afford to search a node's list at each
    /// step. The default is right for stop, and marks an unused edge.
    steps: Table<Step>,
    /// Next-token counts by state.
    pub(super) next: Table<u32>,
}

#[derive(Default)]
struct Uses {
    token: Token,
    count: u32,
    positions: u32,
}

#[derive(Clone, Copy)]
pub(super) struct UsedEdge {
    pub(super) index: u32,
    pub(super) source: u32,
    pub(super) token: Token,
    pub(super) target: u32,
    /// Its uses, with repeated sequences counted each time.
    pub(super) count: u32,
    /// Its uses by distinct sequences.
    pub(super) positions: u32,
}

/// A state of some graph, and which copy of it. Every sequence starts at `(0, 0)`.
pub(super) type Place = (u32, u32);

/// Numbers places and edges as a walk meets them.
struct Explorer<F> {
    next: F,
    graph: DiGraph<u32, Uses>,
    steps: Table<Step>,
    /// By state.
    places: Vec<Place>,
    states: HashMap<Place, u32>,
}

impl TransitionCounts {
    /// Counts `corpus` in the graph where a token leads to `next(place, token)`.
    pub(super) fn take(corpus: &Corpus, next: impl Fn(Place, Token) -> Place) -> Self {
        let mut explorer = Explorer::new(next, corpus.token_kinds());
        let (mut repeats, mut positions) = (Vec::new(), Vec::new());
        walk(
            &corpus.tokens,
            |state, token| explorer.step(state, token),
            |first, edges| {
                let last = edges.iter().fold(0, |last, &edge| edge.max(last));
                repeats.resize(repeats.len().max(last as usize + 1), 0);
                positions.resize(repeats.len(), 0);
                let weighted = edges.iter().zip(corpus.weights_from(first));
                weighted.for_each(|(&edge, weight)| repeats[edge as usize] += weight - 1);
                edges.iter().for_each(|&edge| positions[edge as usize] += 1);
            },
        );

        let Explorer { mut graph, steps, .. } = explorer;
        let mut next = Table::<u32>::new(graph.node_count(), corpus.token_kinds());
        for ((edge, repeats), positions) in graph.edge_indices().zip(repeats).zip(positions) {
            let count = positions + repeats;
            (graph[edge].count, graph[edge].positions) = (count, positions);
            let (source, target) = graph.edge_endpoints(edge).expect("the edge is in the graph");
            graph[target] += count;
            *next.get_mut(source.index() as u32, graph[edge].token) = count;
        }
        for (state, &visits) in (0..).zip(graph.node_weights()) {
            let symbols = next.row(state).filter(|cell| cell.0 != STOP);
            *next.get_mut(state, STOP) = visits - symbols.map(|cell| cell.1).sum::<u32>();
        }
        Self { graph, steps, next }
    }

    /// Counts `corpus` in copies of this graph, where an edge leads from a copy of its source to
    /// the copy `after(edge, copy)` of its target.
    pub(super) fn product(&self, corpus: &Corpus, after: impl Fn(UsedEdge, u32) -> u32) -> Self {
        Self::take(corpus, |(state, copy), token| {
            let edge = self.edge(self.step(state, token).edge);
            (edge.target, after(edge, copy))
        })
    }

    /// Reads the same corpus again, and visits its blocks as [`walk`] does.
    pub(super) fn walk(&self, corpus: &Corpus, visit: impl FnMut(usize, &[u32])) {
        walk(&corpus.tokens, |state, token| self.step(state, token), visit);
    }

    #[inline]
    pub(super) fn step(&self, state: u32, token: Token) -> Step {
        self.steps.get(state, token)
    }

    pub(super) fn states(&self) -> std::ops::Range<u32> {
        0..self.graph.node_count() as u32
    }

    #[inline]
    pub(super) fn visits(&self, state: u32) -> u32 {
        self.graph[NodeIndex::from(state)]
    }

    pub(super) fn stops(&self, state: u32) -> u32 {
        self.next.get(state, STOP)
    }

    #[inline]
    pub(super) fn edge(&self, index: u32) -> UsedEdge {
        let edge = &self.graph.raw_edges()[index as usize];
        let Uses { token, count, positions } = edge.weight;
        let [source, target] = [edge.source(), edge.target()].map(|node| node.index() as u32);
        UsedEdge { index, source, token, target, count, positions }
    }

    /// Every edge, from the one that stands for the start.
    pub(super) fn edges(&self) -> impl ExactSizeIterator<Item = UsedEdge> + Clone {
        (0..self.graph.edge_count() as u32).map(|index| self.edge(index))
    }

    /// The edges that enter or leave `state`.
    pub(super) fn adjacent(&self, state: u32, side: Direction) -> impl Iterator<Item = UsedEdge> {
        let edges = self.graph.edges_directed(state.into(), side);
        edges.map(|edge| self.edge(edge.id().index() as u32))
    }

    /// By state: whether it reaches one of `goals` over edges that are `open`.
    pub(super) fn leading_to(&self, goals: &[u32], open: impl Fn(u32) -> bool) -> Vec<bool> {
        let is_open = |edge: EdgeReference<'_, Uses>| open(edge.id().index() as u32);
        let filtered = EdgeFiltered(&self.graph, is_open);
        let mut search = Dfs::empty(Reversed(&filtered));
        search.stack.extend(goals.iter().copied().map(NodeIndex::from));
        while search.next(Reversed(&filtered)).is_some() {}
        self.states().map(|state| search.discovered.contains(state as usize)).collect()
    }

    /// By token: the state that it usually enters, if each edge enters `target(edge)`. Rare edges
    /// weigh more than their counts, since they are more like the unseen ones.
    pub(super) fn usual_targets(&self, kinds: usize, target: impl Fn(UsedEdge) -> u32) -> Vec<u32> {
        let mut entered = Table::<u32>::new(self.states().len(), kinds);
        let mut best = vec![(0, 0); kinds];
        for edge in self.edges() {
            let count = entered.get_mut(target(edge), edge.token);
            *count += edge.count.isqrt();
            let best = &mut best[usize::from(edge.token)];
            *best = (*best).max((*count, target(edge)));
        }
        best.into_iter().map(|(_, state)| state).collect()
    }

    /// The rows of a [`Found`](super::Found).
    pub(super) fn rows(&self, corpus: &Corpus) -> Vec<Row> {
        let mut order = Vec::from_iter(self.states());
        order[1..].sort_by_key(|&state| std::cmp::Reverse(self.visits(state)));
        let mut renumbered = vec![StateId::default(); order.len()];
        (0..).zip(&order).for_each(|(new, &old)| renumbered[old as usize] = StateId::new(new));
        let row = |&state: &u32| {
            let edges = self.adjacent(state, Direction::Outgoing).filter(|edge| edge.index > 0);
            let mut edges = Vec::from_iter(edges.map(|edge| {
                let target = renumbered[edge.target as usize];
                Edge::new(corpus.symbol(edge.token), target, edge.count.into())
            }));
            edges.sort_unstable_by_key(|edge| edge.symbol);
            Row::new(self.stops(state).into(), edges)
        };
        order.iter().map(row).collect()
    }
}

impl<F: Fn(Place, Token) -> Place> Explorer<F> {
    fn new(next: F, kinds: usize) -> Self {
        let mut graph = DiGraph::new();
        let start = graph.add_node(0);
        graph.add_edge(start, start, Uses::default());
        let states = HashMap::from_iter([((0, 0), 0)]);
        Self { next, graph, steps: Table::new(1, kinds), places: vec![(0, 0)], states }
    }

    #[inline(always)]
    fn step(&mut self, state: u32, token: Token) -> Step {
        let step = self.steps.get(state, token);
        if (step.edge == 0) == (token == STOP) { step } else { self.meet(state, token) }
    }

    #[cold]
    fn meet(&mut self, source: u32, token: Token) -> Step {
        let place = (self.next)(self.places[source as usize], token);
        let target = *self.states.entry(place).or_insert_with(|| {
            self.places.push(place);
            self.graph.add_node(0);
            self.steps.add_row()
        });
        let uses = Uses { token, ..Uses::default() };
        let edge: EdgeIndex = self.graph.add_edge(source.into(), target.into(), uses);
        let step = Step { edge: edge.index() as u32, target };
        *self.steps.get_mut(source, token) = step;
        step
    }
}
