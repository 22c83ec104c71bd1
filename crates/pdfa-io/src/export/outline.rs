//! The part of an automaton that is worth drawing.

use std::collections::BinaryHeap;
use std::fmt;

use pdfa_core::{Edge, Pdfa, Sampler, StateId, seeded_rng};

/// The steps simulated to see which states are busy. This only ranks edges.
const SIMULATED_STEPS: usize = 500_000;

/// The most multiplications spent on the hidden mass.
const PROPAGATION_WORK: usize = 100_000_000;

/// How much of an automaton a picture shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detail {
    /// An edge used less often than this per sequence is left out. The default is 0.005.
    pub min_uses: f64,
    /// The most edges. The default is 100.
    pub max_edges: usize,
}

impl Default for Detail {
    fn default() -> Self {
        Self { min_uses: 0.005, max_edges: 100 }
    }
}

/// The busiest edges that hang together with the start. It displays as a note of what is left out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outline {
    /// The states shown, the start first.
    pub states: Vec<StateId>,
    /// Each edge shown, back-off applied, after its source and before its estimated uses per sequence.
    pub edges: Vec<(StateId, Edge, f64)>,
    /// The probability that a sequence takes an edge not shown. It is exact to within 1e-12, or an
    /// upper bound if sequences stay in the picture for over a hundred thousand steps.
    pub hidden_mass: f64,
    visits: Vec<f64>,
    min_uses: f64,
}

impl Outline {
    /// The outline of `automaton`. The same arguments always give the same one.
    pub fn of(automaton: &Pdfa, detail: Detail) -> Self {
        let visits = visits(automaton);
        let mut position = vec![None; automaton.state_count()];
        let (mut states, mut edges) = (Vec::new(), Vec::new());
        // The bits of numbers that are not negative are in the order of those numbers.
        let mut frontier = BinaryHeap::new();
        let mut entered = automaton.start();
        loop {
            if position[entered.index()].is_none() {
                position[entered.index()] = Some(states.len());
                states.push(entered);
                for edge in automaton.transitions(entered) {
                    let uses = visits[entered.index()] * edge.probability;
                    if uses >= detail.min_uses {
                        frontier.push((uses.to_bits(), std::cmp::Reverse((entered, edge.symbol))));
                    }
                }
            }
            let next = frontier.pop().filter(|_| edges.len() < detail.max_edges);
            let Some((uses, std::cmp::Reverse((source, symbol)))) = next else { break };
            let Some(edge) = automaton.step(source, symbol) else { continue };
            edges.push((source, edge, f64::from_bits(uses)));
            entered = edge.target;
        }
        edges.sort_by_key(|(source, edge, _)| (position[source.index()], edge.symbol));
        let place = |state: StateId| position[state.index()].unwrap_or_default();
        let steps: Vec<_> = edges
            .iter()
            .map(|(from, edge, _)| (place(*from), place(edge.target), edge.probability))
            .collect();
        let is_whole =
            states.iter().map(|&state| automaton.transitions(state).len()).sum::<usize>()
                == edges.len();
        let stops: Vec<f64> = states.iter().map(|&state| automaton.stop(state)).collect();
        let hidden_mass =
            if is_whole { 0.0 } else { (1.0 - stopping_mass(&stops, &steps)).max(f64::EPSILON) };
        Self { states, edges, hidden_mass, visits, min_uses: detail.min_uses }
    }

    /// Whether stopping in `state` is as common as an edge must be to be shown.
    pub fn stops_often(&self, automaton: &Pdfa, state: StateId) -> bool {
        let stop = automaton.stop(state);
        stop > 0.0 && (stop >= 0.5 || self.visits[state.index()] * stop >= self.min_uses)
    }
}

impl fmt::Display for Outline {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shown, all) = (self.states.len(), self.visits.len());
        write!(formatter, "{shown} of {all} states shown; ")?;
        match 100.0 * self.hidden_mass {
            0.0 => write!(formatter, "no probability mass is hidden"),
            ..0.01 => {
                write!(formatter, "rare edges left out hide under 0.01% of the probability mass")
            }
            percent => {
                write!(formatter, "rare edges left out hide {percent:.2}% of the probability mass")
            }
        }
    }
}

/// By state, its visits per sequence, from a seeded simulation.
fn visits(automaton: &Pdfa) -> Vec<f64> {
    let sampler = Sampler::new(automaton).max_length(SIMULATED_STEPS);
    let (mut rng, mut symbols) = (seeded_rng(0), Vec::new());
    let mut visits = vec![0.0; automaton.state_count()];
    let (mut steps, mut sequences) = (0, 0.0);
    while steps < SIMULATED_STEPS {
        // The start of a sequence that is too long serves as well as a whole one.
        let _ = sampler.draw(&mut rng, &mut symbols);
        let path = symbols.iter().scan(automaton.start(), |state, &symbol| {
            *state = automaton.step(*state, symbol)?.target;
            Some(*state)
        });
        path.chain([automaton.start()]).for_each(|state| visits[state.index()] += 1.0);
        steps += symbols.len() + 1;
        sequences += 1.0;
    }
    visits.iter().map(|count| count / sequences).collect()
}

/// The probability of stopping after only `steps`, each a source, target and probability.
fn stopping_mass(stops: &[f64], steps: &[(usize, usize, f64)]) -> f64 {
    let (mut mass, mut next) = (vec![0.0; stops.len()], vec![0.0; stops.len()]);
    mass[0] = 1.0;
    let mut stopped = 0.0;
    for _ in 0..=PROPAGATION_WORK / (steps.len() + stops.len()) {
        stopped += mass.iter().zip(stops).map(|(mass, stop)| mass * stop).sum::<f64>();
        next.fill(0.0);
        steps.iter().for_each(|&(from, to, probability)| next[to] += mass[from] * probability);
        std::mem::swap(&mut mass, &mut next);
        if mass.iter().sum::<f64>() < 1e-13 {
            break;
        }
    }
    stopped
}
