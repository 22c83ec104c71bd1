//! Putting one model to the test.
//!
//! Only [`Ledger`]'s shares of the risk bear on the proof. The rest of this file decides how many
//! sequences to draw next, which may depend on anything drawn before.

use pdfa_core::Pdfa;
use pdfa_linalg::Analysis;

use super::ledger::Ledger;
use super::refit::refit;
use super::trusted::Trusted;
use crate::certify::Assumptions;
use crate::certify::fit::{self, Cut};
use crate::pac::{PacError, Purpose};

/// Each round is this share of those before it, and the last fit keeps at least that share of the data.
const ROUND_SHARE: f64 = 1.0 / 14.0;
const FIT_SHARE: f64 = 0.1;
/// A model is given up after this many fits have failed, or this many times its forecast.
const MOST_FITS: u32 = 3;
const PATIENCE: f64 = 8.0;

/// What is to be proven, and the risk that all attempts together may take.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub(super) assumed: Assumptions,
    pub(super) epsilon: f64,
    pub(super) nats: f64,
}

pub(super) enum Ending {
    Proven,
    Contradicted,
    GaveUp,
    OutOfData,
}

/// The best that an attempt has shown.
pub(super) struct Proof {
    pub(super) automaton: Pdfa,
    pub(super) assumptions: Assumptions,
    pub(super) epsilon: f64,
    pub(super) is_contradicted: bool,
    pub(super) sequences_needed: f64,
}

pub(super) struct Attempt<'a> {
    model: &'a Pdfa,
    target: Target,
    graph: Trusted<'a>,
    /// The sequences that the model was learned from, and those walked since.
    training: f64,
    spent: f64,
    /// The mass that may leave the graph, and the sequences that should bring it down to that.
    allowance: f64,
    forecast: f64,
}

impl Target {
    /// Whether a model learned from `sequences` is likely to be right on enough of its edges.
    pub(super) fn is_ready(
        &self,
        model: &Pdfa,
        sequences: f64,
        states_before: Option<usize>,
    ) -> Result<bool, PacError> {
        let allowance = self.allowance(model)?;
        if sequences < 2.0 * (model.edge_count() + model.state_count()) as f64 / allowance {
            return Ok(false);
        }
        // While states are still being found, more training is cheap beside a long proof.
        let is_growing = states_before.is_none_or(|states| states < model.state_count());
        let graph = Trusted::new(model, self.assumed, self.nats)?;
        Ok(!is_growing || graph.forecast(allowance, self.may_eliminate(model)) < 32.0 * sequences)
    }

    fn may_eliminate(&self, model: &Pdfa) -> bool {
        model.state_count() >= self.assumed.states
    }

    /// The mass outside the graph that would use up most of epsilon.
    fn allowance(&self, model: &Pdfa) -> Result<f64, PacError> {
        Ok(match self.assumed.length {
            None => 0.45 * self.epsilon,
            // What follows leaving the graph counts with its whole surprise.
            Some(_) => 0.7 * self.epsilon / (Analysis::new(model).entropy()? + 1.0),
        })
    }
}

impl<'a> Attempt<'a> {
    pub(super) fn new(
        model: &'a Pdfa,
        training: f64,
        target: Target,
        ledger: &mut Ledger,
    ) -> Result<Self, PacError> {
        let graph = Trusted::new(model, target.assumed, ledger.next_graph(target.nats))?;
        let allowance = target.allowance(model)?;
        let forecast = graph.forecast(allowance, target.may_eliminate(model));
        Ok(Self { model, target, graph, training, spent: 0.0, allowance, forecast })
    }

    /// Tests edges, and measures the fit whenever that should prove epsilon. Unless it `gives_up`
    /// on a model that seems wrong, it goes on for as long as there is data.
    pub(super) fn run(
        mut self,
        gives_up: bool,
        ledger: &mut Ledger,
    ) -> Result<(Ending, Proof), PacError> {
        let mut best =
            (self.model.clone(), self.target.assumed.length.map_or(2.0, |_| f64::INFINITY));
        let longest = PATIENCE * self.graph.forecast(self.allowance, false);
        let (mut fits, mut next_fit) = (0, 0.0);
        let ending = loop {
            let model = refit(self.model, self.training, &self.graph);
            let cut = Cut::new(self.graph.route(&model, Purpose::Steps))?;
            let (left, nats) = (ledger.left()?, ledger.fit_nats(self.target.nats));
            let (mass, known) = (cut.untrusted_mass, self.training + self.spent);
            let expect = |size: f64, mass: f64| self.expected_limit(&model, &cut, size, mass, nats);
            let in_hand = ledger.supply.in_hand()?.0;
            let round =
                (self.spent.max(self.training / 4.0) * ROUND_SHARE).min(in_hand / 2.0).ceil();

            // A small fit is as cheap as another round. A larger one pays once the graph is done.
            let largest = if mass < self.allowance / 2.0 { known } else { known / 4.0 };
            let enough = (0..20).rev().map(|step| (largest * 0.8f64.powi(step)).ceil());
            let enough = enough
                .take_while(|&size| size < left / 2.0 && self.spent >= next_fit)
                .find(|&size| expect(size, mass) < 0.97 * self.target.epsilon);
            let later = mass * self.spent / (self.spent + round);
            let is_last = left - round <= FIT_SHARE * (self.spent + left).min(f64::MAX)
                || (left < self.spent && expect(left - round, later) >= expect(left, mass));
            let size = enough.or(is_last.then_some(left));
            let is_slow =
                self.spent > longest && expect(known, 0.0) < self.target.epsilon / PATIENCE;

            if let Some(size) = size {
                let epsilon = self.fit(&model, &cut, size, ledger)?;
                tracing::debug!(size, epsilon, "measured the fit");
                (fits, next_fit) = (fits + 1, 1.5 * self.spent);
                if epsilon <= best.1 {
                    best = (model, epsilon);
                }
                if epsilon <= self.target.epsilon {
                    break Ending::Proven;
                } else if enough.is_none() {
                    break Ending::OutOfData;
                }
            } else {
                let drawn = self.graph.explore(&mut ledger.supply, round)?;
                self.spent += drawn;
                ledger.drawn += drawn;
                tracing::debug!(self.spent, mass, "tested edges");
            }
            let is_wrong = fits >= MOST_FITS || self.graph.lost_mass() > self.allowance / 2.0;
            if self.graph.is_contradicted() {
                break Ending::Contradicted;
            } else if gives_up && (is_wrong || is_slow) && left > PATIENCE * known {
                break Ending::GaveUp;
            }
        };
        let proof = Proof {
            sequences_needed: self.sequences_needed(&best.0, ledger)?,
            automaton: best.0,
            assumptions: self.target.assumed,
            epsilon: best.1,
            is_contradicted: self.graph.is_contradicted_at_last()?,
        };
        Ok((ending, proof))
    }

    /// The limit that `size` fresh sequences prove.
    fn fit(
        &mut self,
        model: &Pdfa,
        cut: &Cut,
        size: f64,
        ledger: &mut Ledger,
    ) -> Result<f64, PacError> {
        let length = self.target.assumed.length;
        let nats = ledger.next_fit(self.target.nats);
        let route = self.graph.route(model, length.map_or(Purpose::Steps, |_| Purpose::Surprise));
        let tally = ledger.supply.walk(route, size)?;
        let limit =
            length.map_or_else(|| cut.l1(&tally, nats), |l| fit::kl(route, &tally, l, nats));
        self.graph.count(&tally);
        self.spent += tally.sequences;
        ledger.drawn += tally.sequences;
        Ok(limit)
    }

    /// The limit that a fit on `size` sequences should give if the model's graph is right.
    fn expected_limit(&self, model: &Pdfa, cut: &Cut, size: f64, mass: f64, nats: f64) -> f64 {
        // Each free probability adds half a nat of noise, and as much again for its own error.
        let noise = (cut.edges + 2) as f64 * 0.55 * (1.0 + size / (self.training + self.spent));
        let Some(length) = self.target.assumed.length else {
            return fit::l1_limit(noise, size, mass, nats);
        };
        let surprise = 0.7 * self.target.epsilon / self.allowance;
        fit::kl_limit(noise + size * mass * surprise, size, length, fit::most_surprise(model), nats)
    }

    /// A rough estimate of what the tests and the fit would take, and more than they have had.
    fn sequences_needed(&self, model: &Pdfa, ledger: &Ledger) -> Result<f64, PacError> {
        let mut cut = Cut::new(self.graph.route(model, Purpose::Steps))?;
        cut.edges = model.edge_count();
        let nats = ledger.fit_nats(self.target.nats);
        // The model would be learned from as many, so its own error is not in question.
        let richer = |size: f64| {
            self.expected_limit(model, &cut, size.min(self.training), 0.0, nats)
                * (self.training / size)
                    .min(1.0)
                    .powf(self.target.assumed.length.map_or(0.5, |_| 1.0))
        };
        let mut sizes = (0..200).map(|step| 2f64.powi(step));
        let fit = sizes.find(|&size| richer(size) < 0.7 * self.target.epsilon).unwrap_or(0.0);
        Ok((self.forecast + fit).max(2.0 * self.spent))
    }
}
