//! Upper limits on a model's error, from fresh sequences walked through a sound graph.
//!
//! On such a graph the source makes the data no likelier than the rows' own frequencies do. So the
//! frequencies' gain over the model limits the source's, and with it the distance.

use pdfa_core::{Edge, Pdfa, Row, RowId, StateId};
use pdfa_linalg::{Analysis, Error};

use crate::pac::{Route, Tally, Way};

/// A model, cut off where it leaves a graph.
pub(crate) struct Cut {
    /// For each node: its outcomes inside the graph, by cell, with their probabilities.
    inside: Vec<Vec<(usize, f64)>>,
    /// For each node: the probability of all its other outcomes together.
    leaving: Vec<f64>,
    /// The expected visits to the graph.
    visits: f64,
    /// The probability that a sequence leaves the graph.
    pub(crate) untrusted_mass: f64,
    /// The edges of the graph.
    pub(crate) edges: usize,
}

impl Cut {
    pub(crate) fn new(route: Route) -> Result<Self, Error> {
        let (mut inside, mut leaving, mut rows) = (Vec::new(), Vec::new(), Vec::new());
        for (node, &state) in route.states.iter().enumerate() {
            let (mut outcomes, mut steps, mut others) = (Vec::new(), Vec::new(), 0.0);
            for edge in route.model.transitions(state) {
                let cell = route.cell(node, Some(edge.symbol.index()));
                if let Way::Inside(target) = route.ways[cell] {
                    steps.push(Edge { target: StateId::new(target as usize), ..edge });
                    outcomes.push((cell, edge.probability));
                } else {
                    others += edge.probability;
                }
            }
            let stop = route.model.stop(state);
            outcomes.extend((stop > 0.0).then_some((route.cell(node, None), stop)));
            // With back-off written out, a row may be further from one than a model is allowed.
            let total = others + outcomes.iter().map(|outcome| outcome.1).sum::<f64>();
            steps.iter_mut().for_each(|edge| edge.probability /= total);
            rows.push(Row::new((stop + others) / total, steps));
            inside.push(outcomes);
            leaving.push(others);
        }
        let cut = Pdfa::new(route.model.alphabet().clone(), StateId::new(0), rows)
            .expect("every way to a stop of the model either stays in the graph or leaves it");
        let analysis = Analysis::new(&cut);
        let weights = analysis.weights()?;
        let untrusted: f64 = leaving.iter().zip(weights).map(|(p, weight)| p * weight).sum();
        let (visits, edges) = (weights.iter().sum(), cut.edge_count());
        Ok(Self { inside, leaving, visits, untrusted_mass: untrusted.min(1.0), edges })
    }

    /// The limit on the L1 distance, which is wrong with a chance of at most `exp(-nats)`.
    pub(crate) fn l1(&self, tally: &Tally, nats: f64) -> f64 {
        if tally.sequences < 2.0 {
            return 2.0;
        }
        // Leaving gets a little more probability, so that the data is never impossible. That moves
        // at most one sequence's share of the model's mass.
        let extra = 1.0 / (tally.sequences * self.visits);
        let rows = tally.steps.chunks(tally.steps.len() / self.inside.len());
        let mut gain = 0.0;
        for ((outcomes, leaving), row) in self.inside.iter().zip(&self.leaving).zip(rows) {
            let (visits, mut left) = (row.iter().sum(), row.to_vec());
            for &(cell, p) in outcomes {
                gain += log_gain(
                    std::mem::take(&mut left[cell % row.len()]),
                    visits,
                    (1.0 - extra) * p,
                );
            }
            gain += log_gain(left.iter().sum(), visits, (1.0 - extra) * leaving + extra);
        }
        l1_limit(gain, tally.sequences, self.untrusted_mass, nats).min(2.0)
    }
}

/// The limit on L1 from a gain in log likelihood on `size` sequences. It may pass 2.
pub(crate) fn l1_limit(gain: f64, size: f64, untrusted_mass: f64, nats: f64) -> f64 {
    (2.0 * widen(gain / size, nats / size)).sqrt() + 2.0 / size + 2.0 * untrusted_mass
}

/// The limit on the divergence of the source from `route`'s model, which is wrong with a chance
/// of at most `exp(-nats)`. The tally must include the surprise.
pub(crate) fn kl(route: Route, tally: &Tally, length: f64, nats: f64) -> f64 {
    let mut gain = tally.surprise;
    let symbols = route.model.alphabet().symbols();
    for (row, &state) in tally.steps.chunks(Route::width(route.model)).zip(route.states) {
        let steps = symbols.clone().map(|symbol| route.model.step(state, symbol));
        let known = steps.map(|step| step.map_or(0.0, |step| step.probability));
        let (visits, probabilities) =
            (row.iter().sum(), known.chain([0.0, route.model.stop(state)]));
        gain += row.iter().zip(probabilities).map(|(&n, p)| log_gain(n, visits, p)).sum::<f64>();
    }
    kl_limit(gain, tally.sequences, length, most_surprise(route.model), nats)
}

/// The limit on the divergence from a gain on `size` sequences, for a model of which no step has
/// more than `surprise`.
pub(crate) fn kl_limit(gain: f64, size: f64, length: f64, surprise: f64, nats: f64) -> f64 {
    if size < 1.0 {
        return f64::INFINITY;
    }
    let each = (nats + 2f64.ln()) / size;
    widen(widen(gain / size, (surprise + 1.0) * each), (length + 1.0) * surprise * each)
}

/// At least minus the log of the least probability of a step. Infinite if some step may have none.
pub(crate) fn most_surprise(model: &Pdfa) -> f64 {
    let least_own: Vec<f64> = (model.rows())
        .map(|row| row.edges.iter().map(|edge| edge.probability).fold(1.0, f64::min))
        .collect();
    let least = |state: StateId| {
        let (mut id, mut scale, mut least) = (RowId::from(state), 1.0, model.stop(state));
        loop {
            least = least.min(scale * least_own[id.index()]);
            match model.row(id).backoff {
                Some(backoff) => (id, scale) = (backoff.row, scale * backoff.weight),
                None if model.row(id).edges.len() == model.alphabet().len() => return least,
                None => return 0.0,
            }
        }
    };
    -libm::log(model.states().map(least).fold(1.0, f64::min))
}

/// The largest `x` with `x - 2 sqrt(x margin) <= seen`, for `seen` raised to zero.
fn widen(seen: f64, margin: f64) -> f64 {
    (margin.sqrt() + (margin + seen.max(0.0)).sqrt()).powi(2)
}

/// What an outcome's own frequency gains over the probability `p`.
fn log_gain(count: f64, visits: f64, p: f64) -> f64 {
    if count > 0.0 { count * libm::log(count / visits / p) } else { 0.0 }
}
