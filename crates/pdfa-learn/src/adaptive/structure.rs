//! The result of the search: a graph, and a rule for the edges that it lacks.

use pdfa_core::StateId;
use pdfa_graph::Hypothesis;

#[derive(Clone)]
pub(super) struct Structure {
    /// Its edges are labelled with tokens.
    pub(super) graph: Hypothesis<()>,
    /// By token: where it leads from a node that has no edge for it.
    pub(super) fallback: Vec<StateId>,
    /// A node for sequences that are lost, which they never leave. All missing edges lead to it.
    pub(super) ground: Option<StateId>,
}

impl Structure {
    /// One node, to which every token leads.
    pub(super) fn single(kinds: usize) -> Self {
        Self::new(Hypothesis::new(()), kinds, false)
    }

    /// The start, and a node for each token.
    pub(super) fn by_last_token(kinds: usize) -> Self {
        let mut graph = Hypothesis::new(());
        let fallback = (0..kinds).map(|_| graph.add_node(())).collect();
        Self { graph, fallback, ground: None }
    }

    /// Missing edges lead to a new ground node if `grounded`, and otherwise to the start.
    pub(super) fn new(mut graph: Hypothesis<()>, kinds: usize, grounded: bool) -> Self {
        let ground = grounded.then(|| graph.add_node(()));
        Self { fallback: vec![ground.unwrap_or(graph.start()); kinds], graph, ground }
    }
}
