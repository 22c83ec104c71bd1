//! The Kullback-Leibler divergence, and what makes it infinite.

use pdfa_core::SymbolId;

use super::{Comparison, rows};
use crate::Error;
use crate::graph::{Cost, Graph};

impl Comparison<'_> {
    /// The Kullback-Leibler divergence in nats, with the first automaton generating.
    ///
    /// It is infinite exactly when there is an [`Self::impossible_sequence`].
    pub fn kl(&self) -> Result<f64, Error> {
        if !self.ruling_out().is_empty() {
            return Ok(f64::INFINITY);
        }
        // The divergences of the pairs' futures are of like size, so they take fewer rounds of
        // refinement than the pairs' weights would.
        Ok(self.system()?.values(&rows::kl(&self.graph))?[0].max(0.0))
    }

    /// A shortest sequence that the first automaton can produce and the second cannot.
    pub fn impossible_sequence(&self) -> Option<Vec<SymbolId>> {
        let mut nodes = Some(self.ruling_out()).filter(|nodes| !nodes.is_empty())?;
        let prefixes = self.graph.routes_from(0, Cost::Length);
        let suffixes = Graph::of(self.first).routes_to_stop(Cost::Length);
        nodes.sort_by(|&a, &b| prefixes.costs[a].total_cmp(&prefixes.costs[b]));
        let mut best = (f64::INFINITY, 0, None);
        for node in nodes {
            let (pair, so_far) = (&self.graph.nodes[node], prefixes.costs[node]);
            if so_far >= best.0 {
                break;
            }
            if rows::is_ruled_out(pair.stop) {
                best = (so_far, node, None);
            }
            for step in self.graph.steps(node).filter(|step| rows::is_ruled_out(step.p)) {
                let edge = self.first.step(pair.states()[0], step.symbol)?;
                let length = so_far + 1.0 + suffixes.costs[edge.target.index()];
                if length < best.0 {
                    best = (length, node, Some(edge));
                }
            }
        }
        let mut symbols = prefixes.prefix(best.1);
        if let Some(edge) = best.2 {
            symbols.push(edge.symbol);
            symbols.extend(suffixes.symbols(edge.target.index()));
        }
        Some(symbols)
    }

    /// The reachable pairs at which the second automaton rules out something that the first does.
    pub(super) fn ruling_out(&self) -> Vec<usize> {
        let counts = rows::ruled_out(&self.graph);
        self.reachable().filter(|&node| counts[node] > 0.0).collect()
    }
}
