//! The upper limits for a source that is a PDFA, from one finite sample.
//!
//! Part of the model's graph is *trusted*: shown, an edge at a time, to be part of the source's.
//! The same sample then measures the fit on that part.

use pdfa_core::{CancelToken, Pdfa, Sample, seeded_rng};

use super::fit::{self, Cut};
use super::trusted::{GUIDE, Outcome, Outlook, Trusted};
use super::{Assumptions, total_count};
use crate::pac::{LongSuffixes, PacError, Purpose, Route, Strings, Supply, check_length};

/// A failed test costs every later one, so the surest edges go first: those with so many standard
/// deviations to spare, and at last all that are left.
const PASSES: [Option<f64>; 7] = [Some(3.5), Some(2.5), Some(1.5), Some(0.5), None, None, None];
/// Failures in a row after which the edges left are too rare to pass.
const PATIENCE: usize = 40;

/// What the data shows about a source that meets the assumptions.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Structure {
    /// What was assumed.
    pub assumptions: Assumptions,
    /// The upper limit on the L1 distance, or `None` if the data contradicts the states or mu.
    pub upper: Option<f64>,
    /// The upper limit on the source's divergence from the model, in nats, if a length was assumed
    /// and nothing is contradicted. It is infinite if the model rules out any step.
    pub kl: Option<f64>,
    /// The evidence against the length, if the data refutes it.
    pub long_suffixes: Option<LongSuffixes>,
    /// The states of the model that were each matched with one state of the source.
    pub trusted_states: usize,
    /// The edges among them that the source was shown to have too.
    pub trusted_edges: usize,
    /// The probability that a sequence of the model takes any other edge. The limit is at least twice this.
    pub untrusted_mass: f64,
}

/// The limits are wrong with a chance of at most `exp(-nats)` if the assumptions hold. The data
/// has the model's ids.
pub(super) fn check(
    model: &Pdfa,
    data: &Sample,
    assumptions: Assumptions,
    nats: f64,
    seed: u64,
    cancel: &CancelToken,
) -> Result<Structure, PacError> {
    let (evidence, guide) = data.split(GUIDE, &mut seeded_rng(seed));
    let mut graph = Trusted::new(model, &evidence, &guide);
    // The limit on the divergence has a risk of its own, which does not depend on the tests.
    let each = nats + assumptions.length.map_or(0.0, |_| 2f64.ln());
    let mut budget = Budget::new(each);
    let mut is_contradicted = false;
    for spare in PASSES {
        // A larger graph brings each node more data and more nodes to eliminate, so edges that
        // failed get another try.
        let (edges_before, mut failures) = (graph.edge_count(), 0);
        if spare.is_none() {
            graph.allow_retries();
        }
        let outlook = |nats| spare.map(|spare| Outlook { mu: assumptions.mu, nats, spare });
        while let Some((edge, state)) = graph.busiest_exit(outlook(budget.after(true))) {
            cancel.check()?;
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
        if spare.is_none() && graph.edge_count() == edges_before {
            break;
        }
    }
    let (states, ways) = graph.into_route();
    let purpose = assumptions.length.map_or(Purpose::Steps, |_| Purpose::Surprise);
    let route = Route { model, states: &states, ways: &ways, purpose };
    let tally =
        Supply::from(Strings::from_sample(&evidence, seed)).walk(route, total_count(data))?;
    let cut = Cut::new(route)?;
    let long_suffixes = assumptions.length.and_then(|length| check_length(data, length).err());
    let length = assumptions.length.filter(|_| !is_contradicted && long_suffixes.is_none());
    Ok(Structure {
        assumptions,
        upper: (!is_contradicted).then(|| cut.l1(&tally, budget.nats)),
        kl: length.map(|length| fit::kl(route, &tally, length, each)),
        long_suffixes,
        trusted_states: states.len(),
        trusted_edges: cut.edges,
        untrusted_mass: cut.untrusted_mass,
    })
}

/// The share of the risk that is left after tests with these outcomes.
pub(crate) fn history_share(passed: impl Iterator<Item = bool>) -> f64 {
    let mut budget = Budget::new(0.0);
    passed.for_each(|passed| budget.record(passed));
    (-budget.nats).exp()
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
