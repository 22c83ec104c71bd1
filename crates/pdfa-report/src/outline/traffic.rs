//! Where an automaton's sequences go.

use pdfa_core::{Pdfa, Sampler, SymbolId, seeded_rng};

/// The steps simulated. They only rank what to draw.
const SIMULATED_STEPS: usize = 500_000;

const MOST_ROUTES: usize = 8;

/// How busy each state is, and the commonest whole sequences.
#[derive(Clone, Debug, PartialEq)]
pub struct Traffic {
    /// By state, its visits per sequence. Put exact figures here if they are known.
    pub visits: Vec<f64>,
    /// The likeliest sequences that came up, likeliest first, each after its probability.
    pub(super) routes: Vec<(f64, Vec<SymbolId>)>,
}

impl Traffic {
    /// Estimates the traffic by a seeded simulation.
    pub fn simulate(automaton: &Pdfa) -> Self {
        let sampler = Sampler::new(automaton).max_length(SIMULATED_STEPS);
        let (mut rng, mut symbols) = (seeded_rng(0), Vec::new());
        let mut traffic = Self { visits: vec![0.0; automaton.state_count()], routes: Vec::new() };
        let (mut steps, mut sequences) = (0, 0.0);
        while steps < SIMULATED_STEPS {
            // For visits, the start of a sequence that is too long serves as well as a whole one.
            let is_whole = sampler.draw(&mut rng, &mut symbols).is_ok();
            let (mut state, mut probability) = (automaton.start(), 1.0);
            traffic.visits[state.index()] += 1.0;
            for &symbol in &symbols {
                let Some(edge) = automaton.step(state, symbol) else { break };
                (state, probability) = (edge.target, probability * edge.probability);
                traffic.visits[state.index()] += 1.0;
            }
            if is_whole {
                traffic.offer_route(probability * automaton.stop(state), &symbols);
            }
            steps += symbols.len() + 1;
            sequences += 1.0;
        }
        traffic.visits.iter_mut().for_each(|count| *count /= sequences);
        traffic
    }

    fn offer_route(&mut self, probability: f64, symbols: &[SymbolId]) {
        let place = self.routes.partition_point(|route| route.0 >= probability);
        let is_known = |route: &(f64, Vec<_>)| route.0 == probability && route.1 == symbols;
        if place < MOST_ROUTES && !self.routes.iter().any(is_known) {
            self.routes.insert(place, (probability, symbols.to_vec()));
            self.routes.truncate(MOST_ROUTES);
        }
    }
}
