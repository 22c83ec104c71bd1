//! The part of an automaton that is worth drawing.

use std::collections::BinaryHeap;
use std::fmt;

use foldhash::{HashMap, HashSet};
use pdfa_core::{Edge, Pdfa, Sampler, StateId, seeded_rng};

/// The steps simulated to see which states are busy. This only ranks edges.
const SIMULATED_STEPS: usize = 500_000;

/// The most multiplications spent on the hidden mass.
const PROPAGATION_WORK: usize = 50_000_000;

/// The most edges at each of [`Outline::levels`], and the fewest uses at any.
const LEVEL_EDGES: [usize; 14] = [12, 18, 25, 32, 40, 50, 62, 76, 95, 120, 155, 200, 260, 340];
const RAREST_LEVEL: f64 = 2e-4;

/// A way is followed until its traffic is this share of that of the busiest edge not yet chosen.
const FADED: f64 = 0.08;

/// How much of an automaton a picture shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detail {
    /// An edge used less often than this per sequence is left out, unless it carries on a way that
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

/// The busiest edges that hang together with the start. It displays as a note of what is left out.
///
/// Each state also keeps its likeliest step, so that a way once begun leads somewhere, unless its
/// traffic fades to a small share of what is left out.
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
        Self::with_visits(automaton, &Self::simulate_visits(automaton), detail)
    }

    /// Like [`Self::of`], where the visits that a sequence pays to each state are known.
    pub fn with_visits(automaton: &Pdfa, visits: &[f64], detail: Detail) -> Self {
        let Selection { states, mut edges, rarest } = select(automaton, visits, detail);
        let place: HashMap<StateId, usize> = states.iter().copied().zip(0..).collect();
        edges.sort_by_key(|(source, edge, _)| (place[source], edge.symbol));

        let stopping = |state: StateId| visits[state.index()] * automaton.stop(state);
        // Loops can be far busier than any stop, and a picture should still have an end.
        let main_stop = states.iter().map(|&state| stopping(state)).fold(0.1, f64::max);
        let is_end = |&state: &StateId| {
            automaton.stop(state) > 0.0
                && (stopping(state) >= rarest.min(main_stop) || way_on(automaton, state).is_none())
        };
        let ends: Vec<StateId> = states.iter().copied().filter(is_end).collect();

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

    /// Ever larger outlines, from a sketch to a few hundred edges.
    pub fn levels(automaton: &Pdfa, visits: &[f64]) -> Vec<Self> {
        let by_size = LEVEL_EDGES.map(|max_edges| Detail { min_uses: RAREST_LEVEL, max_edges });
        let usual = Detail { max_edges: LEVEL_EDGES[LEVEL_EDGES.len() - 1], ..Detail::default() };
        let details = by_size.into_iter().chain([usual]);
        let mut levels =
            Vec::from_iter(details.map(|detail| Self::with_visits(automaton, visits, detail)));
        levels.sort_by_key(|level| (level.edges.len(), std::cmp::Reverse(level.ends.len())));
        levels.dedup_by_key(|level| level.edges.len());
        levels
    }

    /// By state, its visits per sequence, from a seeded simulation.
    pub fn simulate_visits(automaton: &Pdfa) -> Vec<f64> {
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
}

struct Selection {
    states: Vec<StateId>,
    edges: Vec<(StateId, Edge, f64)>,
    /// The fewest uses for which a stop is shown.
    rarest: f64,
}

/// Adds the busiest edge from a chosen state, follows the likeliest steps from there, and repeats.
fn select(automaton: &Pdfa, visits: &[f64], detail: Detail) -> Selection {
    let (mut states, mut edges, mut seen) = (Vec::new(), Vec::new(), HashSet::default());
    // The bits of numbers that are not negative are in the order of those numbers.
    let mut frontier = BinaryHeap::new();
    let (mut entered, mut whole, mut least) = (automaton.start(), (0, 0), f64::INFINITY);
    loop {
        let mut next = None;
        if seen.insert(entered) {
            states.push(entered);
            let waiting = frontier.peek().map_or(0.0, |&(uses, _)| f64::from_bits(uses));
            let is_busy =
                |edge: &Edge| visits[entered.index()] * edge.probability >= FADED * waiting;
            next = way_on(automaton, entered).filter(is_busy).map(|edge| (entered, edge));
            for edge in automaton.transitions(entered) {
                let uses = visits[entered.index()] * edge.probability;
                if uses >= detail.min_uses && next != Some((entered, edge)) {
                    frontier.push((uses.to_bits(), std::cmp::Reverse((entered, edge.symbol))));
                }
            }
        }
        if next.is_none() {
            whole = (states.len(), edges.len());
        }
        if edges.len() == detail.max_edges {
            // Half a way is worth showing only if it is most of the picture.
            if 2 * whole.1 > edges.len() {
                states.truncate(whole.0);
                edges.truncate(whole.1);
            }
            // An end takes little room, so it may be rarer than the edges.
            let next_best = frontier.peek().map_or(0.0, |top| f64::from_bits(top.0));
            let rarest = detail.min_uses.max(next_best.min(least) / 3.0);
            return Selection { states, edges, rarest };
        }
        let next = next.or_else(|| {
            let (uses, std::cmp::Reverse((source, symbol))) = frontier.pop()?;
            least = least.min(f64::from_bits(uses));
            Some((source, automaton.step(source, symbol)?))
        });
        let Some((source, edge)) = next else {
            return Selection { states, edges, rarest: detail.min_uses };
        };
        edges.push((source, edge, visits[source.index()] * edge.probability));
        entered = edge.target;
    }
}

/// The likeliest step to another state, unless stopping is as likely.
fn way_on(automaton: &Pdfa, state: StateId) -> Option<Edge> {
    (automaton.transitions(state).into_iter().rev())
        .filter(|edge| edge.target != state && edge.probability > automaton.stop(state))
        .max_by(|a, b| a.probability.total_cmp(&b.probability))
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
