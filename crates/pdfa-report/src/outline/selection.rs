//! Chooses the edges of an outline. This is a heuristic.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use foldhash::HashSet;
use pdfa_core::{Edge, Pdfa, StateId, SymbolId};

use super::traffic::Traffic;

/// A path is dropped once its traffic falls to this share of the busiest unchosen edge's.
const FADED: f64 = 0.08;

/// A whole sequence is added once its probability is this share of that traffic.
const COMMON: f64 = 0.25;

/// This many of the commonest are added even where the picture has enough edges.
const FIRST_ROUTES: usize = 2;

/// The most edges spent on a rare sequence, only so that the picture has an end.
const EDGES_TO_AN_END: usize = 30;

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

#[derive(Clone, Default)]
pub(super) struct Selection {
    pub(super) states: Vec<StateId>,
    pub(super) edges: Vec<(StateId, Edge, f64)>,
    pub(super) ends: Vec<StateId>,
}

/// An edge's uses as bits, which are in the order of the uses; its source and symbol; its target.
type Candidate = (u64, Reverse<(StateId, SymbolId)>, StateId);

/// Adds the busiest edge from a chosen state, follows the likeliest steps from there, and repeats.
///
/// It only ever adds, so each selection holds all of the one before.
pub(super) struct Selector<'a> {
    automaton: &'a Pdfa,
    traffic: &'a Traffic,
    /// The fewest uses of an edge that begins a way: now, and in any later selection.
    min_uses: f64,
    floor: f64,
    chosen: Selection,
    seen: HashSet<StateId>,
    taken: HashSet<(StateId, SymbolId)>,
    frontier: BTreeSet<Candidate>,
    /// The step with which the current way goes on.
    next: Option<(StateId, Edge)>,
    /// The routes not yet added.
    routes: &'a [(f64, Vec<SymbolId>)],
    /// The numbers of edges, states and ends when a way was last finished.
    whole: [usize; 3],
    /// The fewest uses of an edge that began a way.
    least: f64,
    /// The fewest uses at which an end is shown.
    rarest_end: f64,
}

impl<'a> Selector<'a> {
    /// A selector whose `min_uses` will never be under `floor`.
    pub(super) fn new(automaton: &'a Pdfa, traffic: &'a Traffic, floor: f64) -> Self {
        let mut selector = Self {
            automaton,
            traffic,
            min_uses: floor,
            floor,
            chosen: Selection::default(),
            seen: HashSet::default(),
            taken: HashSet::default(),
            frontier: BTreeSet::new(),
            next: None,
            routes: &traffic.routes,
            whole: [0; 3],
            least: f64::MAX,
            rarest_end: f64::MAX,
        };
        selector.next = selector.enter(automaton.start());
        selector
    }

    /// Goes on until the budget is spent, or no edge is used `min_uses` times a sequence.
    pub(super) fn grow(&mut self, min_uses: f64, budget: Budget) -> Selection {
        self.min_uses = min_uses;
        loop {
            self.add_routes(budget);
            let count = self.chosen.edges.len();
            if self.next.is_none() && (count >= budget.free || self.busiest().is_none()) {
                self.next = self.way_out();
            }
            if self.next.is_none() {
                self.whole = [count, self.chosen.states.len(), self.chosen.ends.len()];
                let Some(busiest) = self.busiest().filter(|_| count < budget.enough) else { break };
                self.least = self.least.min(f64::from_bits(busiest.0));
                self.next = self.step(busiest);
            }
            let Some((source, edge)) = self.next.filter(|_| count < budget.most) else { break };
            self.next = self.add(source, edge);
        }
        // An end takes little room, so it may be rarer than the edges.
        let rarest = min_uses.max(self.waiting().min(self.least) / 3.0);
        self.rarest_end = self.rarest_end.min(rarest);
        self.selection()
    }

    fn selection(&self) -> Selection {
        let mut chosen = self.chosen.clone();
        // Half a way is worth showing only if it is most of the picture.
        if 2 * self.whole[0] > chosen.edges.len() {
            chosen.edges.truncate(self.whole[0]);
            chosen.states.truncate(self.whole[1]);
            chosen.ends.truncate(self.whole[2]);
        }
        let is_end = |&state: &StateId| {
            let stop = self.automaton.stop(state);
            stop > 0.0
                && (self.uses(state, stop) >= self.rarest_end || chosen.ends.contains(&state))
        };
        chosen.ends = chosen.states.iter().copied().filter(is_end).collect();
        chosen
    }

    /// Adds the whole sequences that are by now common enough, as far as the budget allows.
    ///
    /// Where states seldom meet again, the busiest edges alone would lead on and on and never end.
    fn add_routes(&mut self, budget: Budget) {
        while let [(probability, symbols), later @ ..] = self.routes {
            let onward = self.next.map_or(0.0, |(from, edge)| self.uses(from, edge.probability));
            let has_room = self.chosen.edges.len() < budget.enough
                || self.traffic.routes.len() - self.routes.len() < FIRST_ROUTES;
            let is_common =
                has_room && *probability >= self.min_uses.max(COMMON * self.waiting().max(onward));
            let has_end = self.chosen.ends.iter().any(|&end| self.automaton.stop(end) > 0.0);
            let is_whole = || self.next.is_none() && self.trapped().is_empty();
            if !is_common && (has_end || !is_whole()) {
                return;
            }
            let (mut state, mut steps) = (self.automaton.start(), Vec::new());
            for &symbol in symbols {
                let edge = self.automaton.step(state, symbol).expect("the automaton emitted it");
                steps.push((std::mem::replace(&mut state, edge.target), edge));
            }
            let keys = steps.iter().map(|(source, edge)| (*source, edge.symbol));
            let new = HashSet::from_iter(keys.filter(|key| !self.taken.contains(key))).len();
            // Most of the budget is kept for finishing a way that is begun.
            if self.chosen.edges.len() + new > budget.most / 4 && !is_whole() {
                return;
            }
            self.routes = later;
            if self.chosen.edges.len() + new <= budget.most && (is_common || new <= EDGES_TO_AN_END)
            {
                for (source, edge) in steps {
                    self.add(source, edge);
                }
                self.chosen.ends.push(state);
            }
        }
    }

    /// Adds an edge if it is new, and returns the step with which its way goes on.
    fn add(&mut self, source: StateId, edge: Edge) -> Option<(StateId, Edge)> {
        if self.taken.insert((source, edge.symbol)) {
            self.frontier.remove(&self.candidate(source, edge));
            self.chosen.edges.push((source, edge, self.uses(source, edge.probability)));
        }
        self.enter(edge.target)
    }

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
        for edge in edges {
            if self.uses(state, edge.probability) >= self.floor {
                self.frontier.insert(self.candidate(state, edge));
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
            let exit = self.candidates().find(leaves);
            match exit {
                Some(exit) if f64::from_bits(exit.0) > stopping(stop) => return self.step(exit),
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

    fn candidate(&self, source: StateId, edge: Edge) -> Candidate {
        (self.uses(source, edge.probability).to_bits(), Reverse((source, edge.symbol)), edge.target)
    }

    fn step(&self, (_, Reverse((source, symbol)), _): Candidate) -> Option<(StateId, Edge)> {
        Some((source, self.automaton.step(source, symbol)?))
    }

    fn uses(&self, state: StateId, probability: f64) -> f64 {
        self.traffic.visits[state.index()] * probability
    }

    /// The edges that may begin a way, busiest first.
    fn candidates(&self) -> impl Iterator<Item = Candidate> {
        let all = self.frontier.iter().rev().copied();
        all.take_while(|candidate| f64::from_bits(candidate.0) >= self.min_uses)
    }

    fn busiest(&self) -> Option<Candidate> {
        self.candidates().next()
    }

    /// The uses of the busiest edge not yet chosen.
    fn waiting(&self) -> f64 {
        self.busiest().map_or(0.0, |busiest| f64::from_bits(busiest.0))
    }
}
