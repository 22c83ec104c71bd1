//! What the second automaton predicts in the states of the first.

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
        let pairs = &self.weights[self.weights.partition_point(|joint| joint.states[0] < state)..];
        let (mut sum, mut total) = (0.0, 0.0);
        for joint in pairs.iter().take_while(|joint| joint.states[0] == state) {
            sum += joint.weight * probability(second, joint.states[1]);
            total += joint.weight;
        }
        (total > 0.0).then(|| [probability(first, state), sum / total])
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
    }
}
