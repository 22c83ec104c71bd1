//! The graph and the moves that change it.

use std::ops::{Index, IndexMut};

use foldhash::HashMap;
use pdfa_core::{StateId, SymbolId};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

/// A place for an edge: a node and a symbol. It is a candidate while the edge is missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Candidate {
    /// The node that the edge leaves.
    pub source: StateId,
    /// The edge's label.
    pub symbol: SymbolId,
}

/// A graph with at most one edge per node and symbol, and a value of type `N` at each node.
///
/// Nodes are numbered in order of creation, and become the states of the learned automaton. Indexing
/// by a node that the graph does not have panics, and so does adding an edge to or from one.
///
/// ```
/// use pdfa_core::SymbolId;
/// use pdfa_graph::{Candidate, Hypothesis};
///
/// let (a, b) = (SymbolId::new(0), SymbolId::new(1));
/// let mut graph = Hypothesis::new("start");
/// let after_a = graph.promote(Candidate { source: graph.start(), symbol: a }, "after a");
/// graph.merge(Candidate { source: after_a, symbol: b }, graph.start());
/// assert_eq!(graph.trace(&[a, b, a]), Ok(after_a));
/// assert_eq!(graph.candidates(2).count(), 2);
/// ```
#[derive(Clone, Debug)]
pub struct Hypothesis<N> {
    graph: DiGraph<N, SymbolId>,
    /// The same edges by label, because petgraph finds one only by walking a node's list.
    targets: HashMap<Candidate, StateId>,
}

impl<N> Hypothesis<N> {
    /// A graph of the start node alone.
    pub fn new(start: N) -> Self {
        let mut graph = DiGraph::new();
        graph.add_node(start);
        Self { graph, targets: HashMap::default() }
    }

    /// The start node.
    pub fn start(&self) -> StateId {
        StateId::new(0)
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.graph.node_count()
    }

    /// The number of edges.
    pub fn edge_count(&self) -> usize {
        self.graph.edge_count()
    }

    /// Every node, in order of creation.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = StateId> + Clone + use<N> {
        (0..self.node_count()).map(StateId::new)
    }

    /// Where `symbol` leads from `source`, if that edge exists.
    #[inline]
    pub fn target(&self, source: StateId, symbol: SymbolId) -> Option<StateId> {
        self.targets.get(&Candidate { source, symbol }).copied()
    }

    /// The edges that leave `source`, in no stated order.
    pub fn edges(&self, source: StateId) -> impl Iterator<Item = (SymbolId, StateId)> {
        (self.graph.edges(node_index(source)))
            .map(|edge| (*edge.weight(), StateId::new(edge.target().index())))
    }

    /// The missing edges over an alphabet of `symbols` symbols, by node and then symbol.
    pub fn candidates(&self, symbols: usize) -> impl Iterator<Item = Candidate> {
        self.nodes()
            .flat_map(move |source| {
                (0..symbols).map(move |symbol| Candidate { source, symbol: SymbolId::new(symbol) })
            })
            .filter(|candidate| !self.targets.contains_key(candidate))
    }

    /// Follows a sequence from the start, to the node where it ends.
    ///
    /// # Errors
    ///
    /// If it meets a missing edge: that candidate, and the suffix after its symbol.
    pub fn trace<'a>(
        &self,
        symbols: &'a [SymbolId],
    ) -> Result<StateId, (Candidate, &'a [SymbolId])> {
        symbols.iter().enumerate().try_fold(self.start(), |source, (position, &symbol)| {
            self.target(source, symbol)
                .ok_or_else(|| (Candidate { source, symbol }, &symbols[position + 1..]))
        })
    }

    /// Adds the edge at `candidate`, leading to `target`.
    ///
    /// # Panics
    ///
    /// If the edge exists already.
    pub fn merge(&mut self, candidate: Candidate, target: StateId) {
        assert!(self.targets.insert(candidate, target).is_none(), "a candidate is a missing edge");
        self.graph.add_edge(node_index(candidate.source), node_index(target), candidate.symbol);
    }

    /// Adds the edge at `candidate`, leading to a new node, and returns that node.
    ///
    /// # Panics
    ///
    /// If the edge exists already.
    pub fn promote(&mut self, candidate: Candidate, value: N) -> StateId {
        let node = self.add_node(value);
        self.merge(candidate, node);
        node
    }

    /// Completes the graph as Clark and Thollard do: every missing edge leads to a new ground
    /// node, which loops on every symbol. Returns that node, or `None` if no edge was missing.
    pub fn add_ground(&mut self, symbols: usize, value: N) -> Option<StateId> {
        self.candidates(symbols).next()?;
        let ground = self.add_node(value);
        for candidate in self.candidates(symbols).collect::<Vec<_>>() {
            self.merge(candidate, ground);
        }
        Some(ground)
    }

    /// Adds a node that no edge enters yet.
    pub fn add_node(&mut self, value: N) -> StateId {
        StateId::new(self.graph.add_node(value).index())
    }
}

impl<N> Index<StateId> for Hypothesis<N> {
    type Output = N;

    #[inline]
    fn index(&self, node: StateId) -> &N {
        &self.graph[node_index(node)]
    }
}

impl<N> IndexMut<StateId> for Hypothesis<N> {
    #[inline]
    fn index_mut(&mut self, node: StateId) -> &mut N {
        &mut self.graph[node_index(node)]
    }
}

#[inline]
fn node_index(node: StateId) -> NodeIndex {
    NodeIndex::new(node.index())
}
