//! Chooses the edges of an outline. This is a heuristic.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use foldhash::HashSet;
use pdfa_core::{Edge, Pdfa, StateId, SymbolId};

/// A way is followed until its traffic is this share of that of the busiest edge not yet chosen.
const FADED: f64 = 0.08;

/// A step at least this probable is no real choice.
pub(crate) const AS_A_RULE: f64 = 0.85;

/// Numbers of edges at which the choice changes.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// From here on, loops that cannot be left get a way out before anything else is added.
    pub(super) free: usize,
    /// From here on, the first selection with no such loop is the result.
    pub(super) enough: usize,
    pub(super) most: usize,
}

pub(super) struct Selection {
    pub(super) states: Vec<StateId>,
    pub(super) edges: Vec<(StateId, Edge, f64)>,
    pub(super) ends: Vec<StateId>,
}

/// An edge's uses as bits, which are in the order of the uses; its source and symbol; its target.
type Candidate = (u64, Reverse<(StateId, SymbolId)>, StateId);

struct Selector<'a> {
    automaton: &'a Pdfa,
    visits: &'a [f64],
    min_uses: f64,
    chosen: Selection,
    seen: HashSet<StateId>,
    frontier: BTreeSet<Candidate>,
}

/// Adds the busiest edge from a chosen state, follows the likeliest steps from there, and repeats.
pub(super) fn select(automaton: &Pdfa, visits: &[f64], min_uses: f64, budget: Budget) -> Selection {
    let chosen = Selection { states: Vec::new(), edges: Vec::new(), ends: Vec::new() };
    let (seen, frontier) = Default::default();
    let mut selector = Selector { automaton, visits, min_uses, chosen, seen, frontier };
    let (mut next, mut whole, mut least) = (selector.enter(automaton.start()), [0; 3], f64::MAX);
    loop {
        let count = selector.chosen.edges.len();
        if next.is_none() && (count >= budget.free || selector.frontier.is_empty()) {
            next = selector.way_out();
        }
        if next.is_none() {
            whole = [count, selector.chosen.states.len(), selector.chosen.ends.len()];
            if count >= budget.enough {
                break;
            }
            let Some(&busiest) = selector.frontier.last() else { break };
            least = least.min(f64::from_bits(busiest.0));
            next = selector.take(busiest);
        }
        let Some((source, edge)) = next.filter(|_| count < budget.most) else { break };
        selector.chosen.edges.push((source, edge, selector.uses(source, edge.probability)));
        next = selector.enter(edge.target);
    }
    // An end takes little room, so it may be rarer than the edges.
    let rarest = min_uses.max(selector.waiting().min(least) / 3.0);
    let mut chosen = selector.chosen;
    // Half a way is worth showing only if it is most of the picture.
    if 2 * whole[0] > chosen.edges.len() {
        chosen.edges.truncate(whole[0]);
        chosen.states.truncate(whole[1]);
        chosen.ends.truncate(whole[2]);
    }
    let is_end = |state: &StateId| {
        let stop = automaton.stop(*state);
        stop > 0.0 && (visits[state.index()] * stop >= rarest || chosen.ends.contains(state))
    };
    chosen.ends = chosen.states.iter().copied().filter(is_end).collect();
    chosen
}

impl Selector<'_> {
    /// Adds a state if it is new, and returns the step with which its way goes on.
    fn enter(&mut self, state: StateId) -> Option<(StateId, Edge)> {
        if !self.seen.insert(state) {
            return None;
        }
        self.chosen.states.push(state);
        let edges = self.automaton.transitions(state);
        let likeliest = (edges.iter().rev().copied())
            .filter(|edge| edge.target != state && edge.probability > self.automaton.stop(state))
            .max_by(|a, b| a.probability.total_cmp(&b.probability));
        self.chosen.ends.extend(likeliest.is_none().then_some(state));
        let onward = likeliest.filter(|edge| {
            edge.probability >= AS_A_RULE
                || self.uses(state, edge.probability) >= FADED * self.waiting()
        });
        for edge in edges.into_iter().filter(|&edge| Some(edge) != onward) {
            let uses = self.uses(state, edge.probability);
            if uses >= self.min_uses {
                self.frontier.insert((uses.to_bits(), Reverse((state, edge.symbol)), edge.target));
            }
        }
        Some((state, onward?))
    }

    /// The busiest edge out of the states that lead nowhere. Busier stops in them become ends.
    fn way_out(&mut self) -> Option<(StateId, Edge)> {
        loop {
            let trapped = self.trapped();
            let stopping = |state: StateId| self.uses(state, self.automaton.stop(state));
            let stop =
                trapped.iter().copied().max_by(|&a, &b| stopping(a).total_cmp(&stopping(b)))?;
            let leaves = |&(_, Reverse((source, _)), target): &Candidate| {
                trapped.contains(&source) && !trapped.contains(&target)
            };
            match self.frontier.iter().rev().copied().find(leaves) {
                Some(exit) if f64::from_bits(exit.0) > stopping(stop) => return self.take(exit),
                _ => self.chosen.ends.push(stop),
            }
        }
    }

    /// The states from which chosen edges lead neither to an end nor to the edge of the picture.
    fn trapped(&self) -> BTreeSet<StateId> {
        let mut trapped: BTreeSet<StateId> = self.chosen.edges.iter().map(|edge| edge.0).collect();
        for end in &self.chosen.ends {
            trapped.remove(end);
        }
        loop {
            let before = trapped.len();
            for (source, edge, _) in self.chosen.edges.iter().rev() {
                if !trapped.contains(&edge.target) {
                    trapped.remove(source);
                }
            }
            if trapped.len() == before {
                return trapped;
            }
        }
    }

    fn take(&mut self, candidate: Candidate) -> Option<(StateId, Edge)> {
        let (_, Reverse((source, symbol)), _) = self.frontier.take(&candidate)?;
        Some((source, self.automaton.step(source, symbol)?))
    }

    fn uses(&self, state: StateId, probability: f64) -> f64 {
        self.visits[state.index()] * probability
    }

    /// The uses of the busiest edge not yet chosen.
    fn waiting(&self) -> f64 {
        self.frontier.last().map_or(0.0, |busiest| f64::from_bits(busiest.0))
    }
}
