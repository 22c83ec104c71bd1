//! The arithmetic of the proofs, for verification. It is no part of the interface.

use pdfa_core::Pdfa;

use super::ledger::{HAND_OVER_SHARE, LAST_RESORT_SHARE, fit_share, graph_share};
use super::{ladder, trusted};
use crate::certify::{Assumptions, fit, history_share};
use crate::pac::{PacError, Purpose, Simulation, Supply};

/// The total share of delta that a run of so many turns spends.
pub fn risk_of_run(turns: u32) -> f64 {
    HAND_OVER_SHARE
        + LAST_RESORT_SHARE
        + (1..=turns).map(|turn| graph_share(turn) + fit_share(turn)).sum::<f64>()
}

/// The total share of its risk that a graph spends if every pending edge is false.
pub fn risk_of_graph(nodes: usize, pending: usize, symbols: usize) -> f64 {
    let [first, opening] = trusted::shares(nodes, pending, symbols + 2);
    let ranks: f64 = (1..=pending).map(|rank| trusted::rank_share(rank as f64)).sum();
    let rungs: f64 = (0..1000).map(ladder::rung_share).sum();
    first * ranks * rungs + opening * ((nodes + pending) * (symbols + 1)) as f64
}

/// The evidence at which an edge passes, for a risk of `exp(-nats)`.
pub fn threshold(nats: f64) -> f64 {
    ladder::threshold(nats)
}

/// The limit on L1 from a gain in log likelihood, if nothing leaves the graph.
pub fn l1_limit(gain: f64, size: f64, nats: f64) -> f64 {
    fit::l1_limit(gain, size, 0.0, nats)
}

/// The limit on the divergence from a gain in log likelihood.
pub fn kl_limit(gain: f64, size: f64, length: f64, surprise: f64, nats: f64) -> f64 {
    fit::kl_limit(gain, size, length, surprise, nats)
}

/// Grows the graph of `model` on about `size` sequences of `source`, at a risk of `exp(-nats)`.
/// Returns its edges, or `None` if the assumptions seemed contradicted.
pub fn trusted_edges(
    source: Simulation,
    model: &Pdfa,
    (states, mu): (usize, f64),
    size: f64,
    nats: f64,
) -> Result<Option<usize>, PacError> {
    let mut graph = trusted::Trusted::new(model, Assumptions { states, mu, length: None }, nats)?;
    let (mut supply, mut spent) = (Supply::from(source), 0.0);
    while spent < size {
        spent += graph.explore(&mut supply, spent / 5.0 + 10.0)?;
    }
    let edges = fit::Cut::new(graph.route(model, Purpose::Steps))?.edges;
    Ok((!graph.is_contradicted_at_last()?).then_some(edges))
}

/// The total share of its risk that a certificate gives to all histories of so many tests.
pub fn risk_of_histories(tests: u32) -> f64 {
    (0..1u32 << tests)
        .map(|outcomes| history_share((0..tests).map(|test| outcomes >> test & 1 == 1)))
        .sum()
}
