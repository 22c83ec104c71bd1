//! The upper limit for a source that is a PDFA.
//!
//! Part of the model's graph is *trusted*: shown, an edge at a time, to be part of the source's.
//! There the source is at most as likely as the best fit of the rows to the data, which limits its
//! Hellinger distance from the model. What leaves the trusted part counts as wholly wrong.

use pdfa_core::{Pdfa, Sample, SeededRng};
use pdfa_linalg::Error;

use super::Assumptions;
use super::trusted::{Outcome, Trusted};

/// The share of the data that decides which edge to try next, and is used for nothing else.
const GUIDE: f64 = 0.1;
/// Failures in a row after which the edges left are too rare to pass.
const PATIENCE: usize = 40;
const ROUNDS: usize = 3;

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
        graph.allow_retries();
        while let Some((edge, state)) = graph.busiest_exit() {
            let Some(target) = graph.node_of(state) else {
                // The first way into a node defines which state of the source it stands for.
                let target = graph.add_node(state);
                graph.trust(edge, target);
                continue;
            };
            if failures == PATIENCE {
                continue;
            }
            let outcome = graph.test(edge, target, assumptions, budget.after(true));
            let passed = outcome == Outcome::Passed;
            is_contradicted |= outcome == Outcome::Contradiction;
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
        trusted_states: graph.node_count(),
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
