//! The part of an automaton that is worth drawing.

mod selection;
mod traffic;

use std::fmt;

use foldhash::{HashMap, HashSet};
use pdfa_core::{Edge, Pdfa, StateId, SymbolId};

pub(crate) use selection::AS_A_RULE;
use selection::{Budget, Selection, Selector};
pub use traffic::Traffic;

/// The most multiplications spent on the hidden mass.
const PROPAGATION_WORK: usize = 50_000_000;

/// The edges at each of [`Outline::levels`], and how many more may be added to finish their paths.
const LEVEL_EDGES: [usize; 14] = [4, 12, 20, 27, 35, 44, 55, 70, 90, 115, 150, 190, 235, 290];
const FINISHING_EDGES: usize = 70;

/// The fewest uses at any level.
const RAREST_LEVEL: f64 = 2e-4;

/// A state, and the symbol that leaves it or `None` for stop.
pub(crate) type Step = (StateId, Option<SymbolId>);

/// How pictures and the page name a step.
pub(crate) fn step_key((state, symbol): Step) -> String {
    symbol.map_or_else(|| format!("{state}:end"), |symbol| format!("{state}:{symbol}"))
}

/// How much of an automaton a picture shows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Detail {
    /// An edge used less often than this per sequence is left out, unless it continues a path that
    /// is shown. The default is 0.005.
    pub min_uses: f64,
    /// The most edges. The default is 100.
    pub max_edges: usize,
}

impl Default for Detail {
    fn default() -> Self {
        Self { min_uses: 0.005, max_edges: 100 }
    }
}

/// The part of an automaton to draw: the busiest edges that are connected to the start. It displays
/// as a note of what is left out.
///
/// So that every path leads somewhere, each state also keeps its likeliest step, and each loop keeps
/// a way out. A path is dropped once its traffic is far below that of edges left out. The commonest
/// sequences are shown whole.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outline {
    /// The states shown, the start first.
    pub states: Vec<StateId>,
    /// Each edge shown, back-off applied, after its source and before its uses per sequence.
    pub edges: Vec<(StateId, Edge, f64)>,
    /// The states in which stopping is common enough to show.
    pub ends: Vec<StateId>,
    /// The probability that a sequence takes an edge, or stops in a way, that is not shown. It is
    /// exact to within 1e-12, or an upper bound if sequences stay in the picture for over ten
    /// thousand steps.
    pub hidden_mass: f64,
    /// The share of all steps, stops included, that are shown. It is as exact as the visits are.
    pub step_share: f64,
    state_count: usize,
}

impl Outline {
    /// The outline of `automaton`. The same arguments always give the same one.
    pub fn of(automaton: &Pdfa, detail: Detail) -> Self {
        let (traffic, Detail { min_uses, max_edges: most }) =
            (Traffic::simulate(automaton), detail);
        let budget = Budget { free: most / 2, enough: most, most };
        let selection = Selector::new(automaton, &traffic, min_uses).grow(min_uses, budget);
        Self::measure(automaton, &traffic.visits, selection)
    }

    /// Ever larger outlines, from a sketch to a few hundred edges. Each holds all of the one before.
    ///
    /// # Panics
    ///
    /// It may, if the traffic is of another automaton.
    pub fn levels(automaton: &Pdfa, traffic: &Traffic) -> Vec<Self> {
        let mut selector = Selector::new(automaton, traffic, RAREST_LEVEL);
        let (mut min_uses, mut selections) = (Detail::default().min_uses, Vec::<Selection>::new());
        for enough in LEVEL_EDGES {
            let budget = Budget { free: enough, enough, most: enough + FINISHING_EDGES };
            let selection = selector.grow(min_uses, budget);
            // One level has all the edges that are not rare, and none that is.
            let is_exhausted = selection.edges.len() < enough && min_uses > RAREST_LEVEL;
            selections.push(selection);
            if is_exhausted {
                min_uses = RAREST_LEVEL;
                selections.push(selector.grow(min_uses, budget));
            }
        }
        // Of those with the same edges, the last has the most ends.
        let alike = selections.chunk_by(|a, b| a.edges.len() == b.edges.len());
        alike
            .map(|alike| Self::measure(automaton, &traffic.visits, alike[alike.len() - 1].clone()))
            .collect()
    }

    /// The steps shown.
    pub(crate) fn steps(&self) -> impl Iterator<Item = Step> {
        let edges = self.edges.iter().map(|(source, edge, _)| (*source, Some(edge.symbol)));
        edges.chain(self.ends.iter().map(|&end| (end, None)))
    }

    /// This outline with those of `steps` that are possible. Each must leave a state that is shown,
    /// or that an earlier one enters.
    pub(crate) fn including(&self, automaton: &Pdfa, visits: &[f64], steps: &[Step]) -> Self {
        let Self { mut states, mut edges, mut ends, .. } = self.clone();
        let mut shown = HashSet::from_iter(self.steps());
        for &(state, symbol) in steps.iter().filter(|&&step| shown.insert(step)) {
            if let Some(edge) = symbol.and_then(|symbol| automaton.step(state, symbol)) {
                edges.push((state, edge, visits[state.index()] * edge.probability));
                states.extend((!states.contains(&edge.target)).then_some(edge.target));
            } else if symbol.is_none() && automaton.stop(state) > 0.0 {
                ends.push(state);
            }
        }
        Self::measure(automaton, visits, Selection { states, edges, ends })
    }

    fn measure(automaton: &Pdfa, visits: &[f64], selection: Selection) -> Self {
        let Selection { states, mut edges, ends } = selection;
        let place: HashMap<StateId, usize> = states.iter().copied().zip(0..).collect();
        edges.sort_by_key(|(source, edge, _)| (place[source], edge.symbol));

        let stopping = |state: StateId| visits[state.index()] * automaton.stop(state);
        let mut stops = vec![0.0; states.len()];
        ends.iter().for_each(|state| stops[place[state]] = automaton.stop(*state));
        let steps: Vec<_> = edges
            .iter()
            .map(|(from, edge, _)| (place[from], place[&edge.target], edge.probability))
            .collect();
        let outcomes =
            |&state| automaton.transitions(state).len() + usize::from(automaton.stop(state) > 0.0);
        let is_whole = states.iter().map(outcomes).sum::<usize>() == edges.len() + ends.len();
        let (hidden_mass, step_share) = if is_whole {
            (0.0, 1.0)
        } else {
            let uses = edges.iter().map(|edge| edge.2).chain(ends.iter().map(|&end| stopping(end)));
            let share = uses.sum::<f64>() / visits.iter().sum::<f64>();
            ((1.0 - stopping_mass(&stops, &steps)).max(f64::EPSILON), share.min(1.0 - f64::EPSILON))
        };
        Self { states, edges, ends, hidden_mass, step_share, state_count: automaton.state_count() }
    }
}

impl fmt::Display for Outline {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shown, all) = (self.states.len(), self.state_count);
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
