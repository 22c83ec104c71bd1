//! The chance that a symbol is still to come.

use pdfa_core::{StateId, SymbolId};

use super::Analysis;
use crate::Error;

impl Analysis<'_> {
    /// From each state, the probability that `symbol` occurs before the sequence stops.
    ///
    /// It solves one system, in which a step on `symbol` ends the walk.
    pub fn reach_probabilities(&self, symbol: SymbolId) -> Result<Vec<f64>, Error> {
        let at_once = |node: usize| {
            self.pdfa.step(StateId::new(node), symbol).map_or(0.0, |edge| edge.probability)
        };
        let system = self
            .graph
            .system_without(symbol, |node| self.graph.nodes[node].stop[0] + at_once(node))?;
        let chances = self.of_states(system.values(&self.graph.per_pair(at_once))?);
        Ok(chances.into_iter().map(|chance| chance.min(1.0)).collect())
    }
}
