//! Everything about one automaton.

mod distinguishability;
mod equivalence;
mod likeliest;
mod minimize;
mod prefix_search;
mod reach;

use std::sync::OnceLock;

use pdfa_core::{CancelToken, Pdfa, StateId};

use crate::Error;
use crate::graph::{Cost, Graph, Routes, Step};
use crate::lazy::Lazy;
use crate::system::System;
pub use distinguishability::Distinguishability;
pub(crate) use equivalence::is_close;
pub use likeliest::Likely;

/// The exact properties of one automaton. Each is computed when first asked for.
///
/// A slice of results is indexed by state. Lengths do not count the stop, and logarithms are natural.
///
/// ```
/// use pdfa_core::{RandomTarget, seeded_rng};
/// use pdfa_linalg::Analysis;
///
/// let model = RandomTarget::new(20, 5).generate(&mut seeded_rng(1));
/// let analysis = Analysis::new(&model);
/// // A sequence visits one state more than it has symbols.
/// let visits: f64 = analysis.weights()?.iter().sum();
/// assert!((visits - analysis.expected_length()? - 1.0).abs() < 1e-9);
/// # Ok::<(), pdfa_linalg::Error>(())
/// ```
///
/// # Errors
///
/// A method that solves a linear system fails if a result overflows, or if the automaton has a
/// class of many thousands of states that also mixes very slowly.
///
/// # Panics
///
/// A method that takes a state panics if the automaton does not have it.
#[derive(Debug)]
pub struct Analysis<'a> {
    pdfa: &'a Pdfa,
    graph: Graph,
    system: Lazy<System>,
    weights: Lazy<Vec<f64>>,
    lengths: Lazy<Vec<f64>>,
    prefixes: OnceLock<Routes>,
    suffixes: OnceLock<Routes>,
    best: OnceLock<Vec<f64>>,
}

impl<'a> Analysis<'a> {
    /// Prepares to analyse `pdfa`, in time that follows its stored edges.
    pub fn new(pdfa: &'a Pdfa) -> Self {
        Self {
            pdfa,
            graph: Graph::of(pdfa),
            system: Lazy::new(),
            weights: Lazy::new(),
            lengths: Lazy::new(),
            prefixes: OnceLock::new(),
            suffixes: OnceLock::new(),
            best: OnceLock::new(),
        }
    }

    /// Once `token` is cancelled, what can fail does so, and a search returns what it has found.
    #[must_use]
    pub fn cancel(mut self, token: CancelToken) -> Self {
        self.graph.cancel = token;
        self
    }

    #[inline]
    pub(crate) fn is_cancelled(&self) -> bool {
        self.graph.cancel.is_cancelled()
    }

    /// The automaton analysed.
    pub fn automaton(&self) -> &'a Pdfa {
        self.pdfa
    }

    /// Whether some prefix of positive probability leads to `state`.
    pub fn is_reachable(&self, state: StateId) -> bool {
        self.prefixes().reaches(state.index())
    }

    /// W(q): the expected number of visits that one sequence pays to each state.
    pub fn weights(&self) -> Result<&[f64], Error> {
        let compute = || {
            let visits = self.system()?.weights_from(self.pdfa.start().index())?;
            let mut weights = self.of_states(visits);
            if self.graph.has_relays() {
                let unreachable = self.pdfa.states().filter(|&state| !self.is_reachable(state));
                unreachable.for_each(|state| weights[state.index()] = 0.0);
            }
            Ok(weights)
        };
        Ok(self.weights.get(compute)?)
    }

    /// W_d(q) for d = 0, 1, ... without end: the probability of being in each state after d symbols.
    pub fn weights_by_depth(&self) -> impl Iterator<Item = Vec<f64>> {
        let mut start = vec![0.0; self.pdfa.state_count()];
        start[self.pdfa.start().index()] = 1.0;
        let step = self.graph.stepper();
        std::iter::successors(Some(start), move |now| Some(self.of_states(step(now))))
    }

    /// The probability that a sequence has length 0, 1, ... without end.
    pub fn length_distribution(&self) -> impl Iterator<Item = f64> {
        let stopping = |(state, weight): (StateId, f64)| weight * self.pdfa.stop(state);
        self.weights_by_depth().map(move |now| self.pdfa.states().zip(now).map(stopping).sum())
    }

    /// The probability that a sequence visits `state` at all. Each call solves one system.
    pub fn visit_probability(&self, state: StateId) -> Result<f64, Error> {
        if !self.is_reachable(state) {
            return Ok(0.0);
        }
        let visits = self.expected_total(|node| f64::from(node == state.index()))?;
        Ok((visits[self.pdfa.start().index()] / visits[state.index()]).min(1.0))
    }

    /// The expected length of a sequence.
    pub fn expected_length(&self) -> Result<f64, Error> {
        Ok(self.expected_lengths()?[self.pdfa.start().index()])
    }

    /// The expected length of the rest of a sequence, from each state.
    pub fn expected_lengths(&self) -> Result<&[f64], Error> {
        let going_on = |node: usize| self.graph.complement(node, 0, self.graph.nodes[node].stop[0]);
        Ok(self.lengths.get(|| self.expected_total(going_on))?)
    }

    /// L: the largest expected length from any reachable state.
    pub fn length_bound(&self) -> Result<f64, Error> {
        let lengths = self.expected_lengths()?;
        Ok(self.reachable().map(|state| lengths[state.index()]).fold(0.0, f64::max))
    }

    /// The variance of the length of a sequence.
    pub fn length_variance(&self) -> Result<f64, Error> {
        self.total_from_start(self.variance_of_a_visit()?)
    }

    /// The variance of the length of the rest of a sequence, from each state.
    pub fn length_variances(&self) -> Result<Vec<f64>, Error> {
        self.expected_total(self.variance_of_a_visit()?)
    }

    /// The entropy of a whole sequence, in nats.
    pub fn entropy(&self) -> Result<f64, Error> {
        let information = |p: f64| if p > 0.0 { -p * p.ln() } else { 0.0 };
        let tails = self.graph.tails(
            |step| [step.p[0], information(step.p[0])],
            |[mass, sum], [weight, _]| [weight * mass, weight * sum + information(weight) * mass],
        );
        let of_row = |node: usize| {
            let term = |[p, _]: [f64; 2]| match p {
                0.75.. => -p * (-self.graph.complement(node, 0, p)).ln_1p(),
                _ => information(p),
            };
            (self.graph.outcomes(node).map(term).sum::<f64>() + tails.at(node)[1]).max(0.0)
        };
        self.total_from_start(of_row)
    }

    /// The likeliest way from each state to a stop.
    pub(crate) fn suffixes(&self) -> &Routes {
        self.suffixes.get_or_init(|| self.graph.routes_to_stop(Cost::Surprise))
    }

    fn prefixes(&self) -> &Routes {
        let start = self.pdfa.start().index();
        self.prefixes.get_or_init(|| self.graph.routes_from(start, Cost::Surprise))
    }

    fn reachable(&self) -> impl Iterator<Item = StateId> {
        self.pdfa.states().filter(|&state| self.is_reachable(state))
    }

    fn system(&self) -> Result<&System, Error> {
        self.system.get(|| self.graph.system(|p| p[0], |node| self.graph.nodes[node].stop[0]))
    }

    /// The variance of what the next symbol does to the expected length. Those of all visits add up.
    fn variance_of_a_visit(&self) -> Result<impl Fn(usize) -> f64, Error> {
        let lengths = self.expected_lengths()?;
        let after = |step: &Step| step.target().map_or(0.0, |target| 1.0 + lengths[target]);
        let tails = self.graph.tails(
            |step| [0, 1, 2].map(|power| step.p[0] * after(step).powi(power)),
            |sums, [weight, _]| sums.map(|sum| weight * sum),
        );
        Ok(move |node: usize| {
            let (mean, [mass, first, second]) = (lengths[node], tails.at(node));
            let own = self.graph.own(node).iter().map(|s| s.p[0] * (after(s) - mean).powi(2));
            let inherited = (second - 2.0 * mean * first + mean * mean * mass).max(0.0);
            self.graph.nodes[node].stop[0] * mean * mean + own.sum::<f64>() + inherited
        })
    }

    /// The expected sum of `reward` over the states that a sequence visits.
    fn total_from_start(&self, reward: impl Fn(usize) -> f64) -> Result<f64, Error> {
        let visited = self.weights()?.iter().enumerate().filter(|entry| *entry.1 > 0.0);
        let total: f64 = visited.map(|(node, weight)| weight * reward(node)).sum();
        if total.is_finite() { Ok(total) } else { Err(Error::Overflow) }
    }

    /// From each state, the expected sum of `reward` over the states visited.
    fn expected_total(&self, reward: impl Fn(usize) -> f64) -> Result<Vec<f64>, Error> {
        Ok(self.of_states(self.system()?.values(&self.graph.per_pair(reward))?))
    }

    /// Drops the relays, and any rounding below zero.
    fn of_states(&self, mut values: Vec<f64>) -> Vec<f64> {
        values.truncate(self.pdfa.state_count());
        values.iter_mut().for_each(|value| *value = value.max(0.0));
        values
    }
}
