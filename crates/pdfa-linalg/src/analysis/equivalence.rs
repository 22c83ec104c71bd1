//! States that give every sequence the same probability.

use foldhash::HashSet;
use pdfa_core::{Pdfa, StateId};
use petgraph::unionfind::UnionFind;

use crate::graph::Both;

/// Whether two probabilities differ by no more than different ways of computing one would.
pub(crate) fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-12 * a.max(b)
}

/// Classes of states of one automaton that have been shown to be equivalent.
pub(super) struct Equivalents<'a> {
    pdfa: &'a Pdfa,
    classes: UnionFind<usize>,
}

impl<'a> Equivalents<'a> {
    pub(super) fn new(pdfa: &'a Pdfa) -> Self {
        Self { pdfa, classes: UnionFind::new(pdfa.state_count()) }
    }

    /// Whether every pair that `states` lead to has equal rows; `None` if `steps` run out first.
    pub(super) fn test(&mut self, states: Both<StateId>, steps: &mut usize) -> Option<bool> {
        let mut assumed = HashSet::default();
        let mut pending = vec![states];
        while let Some(states) = pending.pop() {
            let classes = states.map(|state| self.classes.find_mut(state.index()));
            if classes[0] == classes[1] || !assumed.insert(classes) {
                continue;
            }
            let [first, second] = states.map(|state| self.pdfa.transitions(state));
            *steps = steps.checked_sub(first.len() + 8)?;
            let mut edges = first.iter().zip(&second);
            if first.len() != second.len()
                || !is_close(self.pdfa.stop(states[0]), self.pdfa.stop(states[1]))
                || !edges
                    .all(|(a, b)| a.symbol == b.symbol && is_close(a.probability, b.probability))
            {
                return Some(false);
            }
            pending.extend(first.iter().zip(&second).map(|(a, b)| [a.target, b.target]));
        }
        for [first, second] in assumed {
            self.classes.union(first, second);
        }
        Some(true)
    }
}
