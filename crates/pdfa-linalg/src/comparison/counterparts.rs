//! What the second automaton predicts in the states of the first.

use foldhash::HashMap;
use pdfa_core::{Pdfa, StateId, SymbolId};

use super::{Comparison, JointWeight};
use crate::Error;

/// The second automaton's rows, averaged over each state of the first by [`JointWeight`].
#[derive(Clone, Debug)]
pub struct Counterparts<'a> {
    automata: [&'a Pdfa; 2],
    /// Sorted by the first automaton's state.
    weights: Vec<JointWeight>,
}

impl Comparison<'_> {
    /// Prepares to set the second automaton's probabilities beside each step of the first.
    pub fn counterparts(&self) -> Result<Counterparts<'_>, Error> {
        let mut weights = self.joint_weights()?;
        weights.sort_by_key(|joint| joint.states);
        Ok(Counterparts { automata: self.automata(), weights })
    }
}

impl Counterparts<'_> {
    /// The probability of `symbol`, or with `None` of stopping, in a `state` of the first automaton,
    /// and the mean probability that the second gives it there.
    ///
    /// There is none if the second automaton rules out every way to that state.
    pub fn probabilities(&self, state: StateId, symbol: Option<SymbolId>) -> Option<[f64; 2]> {
        let probability = |pdfa: &Pdfa, state: StateId| match symbol {
            Some(symbol) => pdfa.step(state, symbol).map_or(0.0, |edge| edge.probability),
            None => pdfa.stop(state),
        };
        let [first, second] = self.automata;
        let (mut sum, mut total) = (0.0, 0.0);
        for joint in self.pairs(state) {
            sum += joint.weight * probability(second, joint.states[1]);
            total += joint.weight;
        }
        (total > 0.0).then(|| [probability(first, state), sum / total])
    }

    /// [`Self::probabilities`] for everything that either automaton may do next, in order of symbol.
    pub fn next_symbols(&self, state: StateId) -> Vec<(Option<SymbolId>, [f64; 2])> {
        let total: f64 = self.pairs(state).map(|joint| joint.weight).sum();
        if total <= 0.0 {
            return Vec::new();
        }
        let mut next = HashMap::<_, [f64; 2]>::default();
        let others = self.pairs(state).map(|joint| (1, joint.states[1], joint.weight / total));
        for (side, state, share) in others.chain([(0, state, 1.0)]) {
            next.entry(None).or_default()[side] += share * self.automata[side].stop(state);
            for edge in self.automata[side].transitions(state) {
                next.entry(Some(edge.symbol)).or_default()[side] += share * edge.probability;
            }
        }
        let mut next = Vec::from_iter(next.into_iter().filter(|entry| entry.1 != [0.0; 2]));
        next.sort_unstable_by_key(|entry| entry.0);
        next
    }

    fn pairs(&self, state: StateId) -> impl Iterator<Item = &JointWeight> {
        let first = self.weights.partition_point(|joint| joint.states[0] < state);
        self.weights[first..].iter().take_while(move |joint| joint.states[0] == state)
    }
}

#[cfg(test)]
mod tests {
    use pdfa_core::{Alphabet, Edge, Row};

    use super::*;

    #[test]
    fn rows_are_averaged_by_how_often_the_states_coincide() {
        let (heads, [first, later]) = (SymbolId::new(0), [0, 1].map(StateId::new));
        let toss = |target, p: f64| Row::new(1.0 - p, vec![Edge::new(heads, target, p)]);
        let steady = Pdfa::new(Alphabet::numbered(1), first, [toss(first, 0.75)]).unwrap();
        let tiring =
            Pdfa::new(Alphabet::numbered(1), first, [toss(later, 0.9), toss(later, 0.1)]).unwrap();
        let comparison = Comparison::new(&steady, &tiring).unwrap();
        // Of the steady coin's four tosses, one is the first.
        let [own, other] =
            comparison.counterparts().unwrap().probabilities(first, Some(heads)).unwrap();
        assert_eq!(own, 0.75);
        assert!((other - (0.9 + 3.0 * 0.1) / 4.0).abs() < 1e-12);
        let [(None, stop), (Some(_), toss)] =
            comparison.counterparts().unwrap().next_symbols(first)[..]
        else {
            panic!("a coin stops or is tossed")
        };
        assert_eq!([stop[0], toss[0]], [0.25, 0.75]);
        assert!((stop[1] - 0.7).abs() < 1e-12 && (toss[1] - 0.3).abs() < 1e-12);
    }
}
