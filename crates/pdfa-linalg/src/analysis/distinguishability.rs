//! The distinguishability mu: how far apart the two most alike states are.

use pdfa_core::{StateId, SymbolId};

use super::Analysis;
use super::equivalence::Equivalents;
use crate::{Effort, Interval, largest_gap};

const DEFAULT_STEPS: usize = 8_000_000;

/// The least L-infinity distance between the futures of two reachable states that are not equivalent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Distinguishability {
    /// The distance. It is 1 if all reachable states are equivalent.
    pub mu: Interval,
    /// The two states that attain the upper limit, if there are two.
    pub states: Option<[StateId; 2]>,
    /// The sequence on which those two were found to differ most.
    pub witness: Vec<SymbolId>,
}

/// A state with two numbers, each of which differs between two states by at most their distance.
struct Marked {
    state: StateId,
    best: f64,
    stop: f64,
}

impl Analysis<'_> {
    /// The distinguishability mu, with the states and the sequence that attain it.
    pub fn distinguishability(&self, effort: Effort) -> Distinguishability {
        let mark = |state| Marked {
            state,
            best: self.best_probability(state),
            stop: self.pdfa.stop(state),
        };
        let mut states: Vec<Marked> = self.reachable().map(mark).collect();
        states.sort_by(|a, b| a.best.total_cmp(&b.best));

        let mut found =
            Distinguishability { mu: Interval::exact(1.0), states: None, witness: Vec::new() };
        let mut equivalents = Equivalents::new(self.pdfa);
        let mut steps = effort.steps(DEFAULT_STEPS);
        // Each state meets its next neighbour in that order, then the one after, and so on until
        // they are too far apart to matter or an equivalent neighbour takes over.
        let mut active: Vec<usize> = (0..states.len()).collect();
        let mut offset = 0;
        while !active.is_empty() {
            offset += 1;
            active.retain(|&place| {
                let (this, Some(other)) = (&states[place], states.get(place + offset)) else {
                    return false;
                };
                let enough = if found.states.is_some() { found.mu.upper } else { f64::INFINITY };
                let apart = other.best - this.best;
                if apart >= enough || steps == 0 || self.is_cancelled() {
                    found.mu.lower = found.mu.lower.min(apart);
                    return false;
                }
                steps -= 1;
                if (other.stop - this.stop).abs() >= enough {
                    return true;
                }
                let pair = [this.state.min(other.state), this.state.max(other.state)];
                // One hard pair may not use up what all the others need.
                let mut share = steps / 4;
                steps -= share;
                let is_near = apart <= 1e-9 * other.best && (other.stop - this.stop).abs() <= 1e-9;
                let equivalent =
                    if is_near { equivalents.test(pair, &mut share) } else { Some(false) };
                match equivalent {
                    Some(true) => {}
                    Some(false) => {
                        found.include(
                            pair,
                            largest_gap::search([self; 2], pair, enough, &mut share),
                        );
                    }
                    None => (found.mu.lower, share) = (0.0, 0),
                }
                steps += share;
                equivalent != Some(true)
            });
        }
        found
    }
}

impl Distinguishability {
    fn include(&mut self, states: [StateId; 2], found: largest_gap::LargestGap) {
        self.mu.lower = self.mu.lower.min(found.gap.lower);
        if self.states.is_none() || found.gap.upper < self.mu.upper {
            self.mu.upper = found.gap.upper.min(1.0);
            (self.states, self.witness) = (Some(states), found.witness);
        }
    }
}
