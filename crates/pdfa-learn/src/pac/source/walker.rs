//! The tally of sequences that are written out.

use std::collections::BTreeMap;

use pdfa_core::counts::binomial;
use pdfa_core::{SeededRng, StateId, SymbolId};
use pdfa_graph::multiset::Collector;
use rand::Rng;

use super::route::{Purpose, Route, Tally, Way};

pub(super) struct Walker<'a> {
    route: Route<'a>,
    tally: Tally,
    exits: BTreeMap<usize, Collector>,
    tapped: BTreeMap<usize, Collector>,
}

impl<'a> Walker<'a> {
    pub(super) fn new(route: Route<'a>) -> Self {
        let tally = Tally { steps: vec![0.0; route.ways.len()], ..Tally::default() };
        Self { route, tally, exits: BTreeMap::new(), tapped: BTreeMap::new() }
    }

    pub(super) fn add(&mut self, mut rest: &[SymbolId], mut count: u64, rng: &mut SeededRng) {
        let mut node = 0;
        loop {
            let tapped = match (self.route.tap(node), count) {
                (0.0, _) => 0,
                (tap, 1) => u64::from(rng.random::<f64>() < tap),
                (tap, _) => binomial(count.into(), tap, 1.0 - tap, rng).as_u64(),
            };
            if tapped > 0 {
                self.tapped.entry(node).or_default().push(rest, tapped);
                count -= tapped;
                if count == 0 {
                    return;
                }
            }
            let symbol = rest.split_off_first().copied();
            let cell = self.route.cell(node, symbol.map(SymbolId::index));
            self.tally.steps[cell] += count as f64;
            match (self.route.ways[cell], self.route.purpose, symbol) {
                (Way::Inside(target), ..) => node = target as usize,
                (Way::Pending, Purpose::Suffixes { .. }, _) => {
                    return self.exits.entry(cell).or_default().push(rest, count);
                }
                (_, Purpose::Surprise, Some(symbol)) => {
                    let step = self.route.model.step(self.route.states[node], symbol);
                    let surprise = step.and_then(|step| self.surprise(step.target, rest));
                    self.tally.surprise += count as f64 * surprise.unwrap_or(f64::INFINITY);
                    return;
                }
                _ => return,
            }
        }
    }

    pub(super) fn finish(self, sequences: f64) -> Tally {
        let [exits, tapped] = [self.exits, self.tapped]
            .map(|kept| kept.into_iter().map(|(place, kept)| (place, kept.finish())).collect());
        Tally { sequences, exits, tapped, ..self.tally }
    }

    fn surprise(&self, mut state: StateId, suffix: &[SymbolId]) -> Option<f64> {
        let mut log_prob = 0.0;
        for &symbol in suffix {
            let step = self.route.model.step(state, symbol)?;
            (state, log_prob) = (step.target, log_prob + libm::log(step.probability));
        }
        Some(-log_prob - libm::log(self.route.model.stop(state)))
    }
}
