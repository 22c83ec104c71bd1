//! The Euclidean distance.

use super::Comparison;
use crate::Error;
use crate::graph::{Both, Graph, Step};
use crate::system::System;

impl Comparison<'_> {
    /// The root of the sum over all sequences of the squared difference in probability.
    ///
    /// Where the automata are very close, its relative error is about 1e-16 divided by their
    /// relative difference.
    pub fn l2(&self) -> Result<f64, Error> {
        let [first, second] = self.automata().map(|pdfa| {
            let graph = Graph::of(pdfa);
            products(&graph)?.values(&graph.per_pair(|node| graph.nodes[node].stop[0].powi(2)))
        });
        let (norms, graph) = ([first?, second?], &self.graph);
        // Subtracting inner products would cancel to second order. Instead, for futures P and Q,
        // |aP - bQ|² = ab |P - Q|² + (a - b)(a |P|² - b |Q|²).
        let entered = graph.entered();
        let norms_after = |step: &Step| {
            let states = entered(step);
            [0, 1].map(|side| states[side].map_or(0.0, |to| norms[side][to.index()]))
        };
        let tails = graph.tails(
            |step| {
                let ([a, b], [p, q]) = (step.p, norms_after(step));
                [a * a * p, b * b * q, (a - b) * (a * p - b * q)]
            },
            |[p, q, sum], [u, v]| [u * u * p, v * v * q, u * v * sum + (u - v) * (u * p - v * q)],
        );
        let rewards = graph.per_pair(|node| {
            let term = |[a, b]: Both<f64>, [p, q]: Both<f64>| {
                let difference = if a.min(b) > 0.75 {
                    graph.complement(node, 1, b) - graph.complement(node, 0, a)
                } else {
                    a - b
                };
                difference
                    * if a < b {
                        difference * q + a * (p - q)
                    } else {
                        difference * p + b * (p - q)
                    }
            };
            let own = graph.own(node).iter().map(|step| term(step.p, norms_after(step)));
            term(graph.nodes[node].stop, [1.0; 2]) + own.sum::<f64>() + tails.at(node)[2]
        });
        drop((entered, tails));
        Ok(products(graph)?.values(&rewards)?[0].max(0.0).sqrt())
    }
}

/// The system in which a step counts the product of its two probabilities.
fn products(graph: &Graph) -> Result<System, Error> {
    let leak = |node: usize| {
        let parting = graph.outcomes(node).map(|[a, b]| a * graph.complement(node, 1, b));
        graph.nodes[node].stop[0] * graph.nodes[node].stop[1] + parting.sum::<f64>()
    };
    graph.system(|[a, b]| a * b, leak)
}
