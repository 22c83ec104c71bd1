//! The automata that the learners are run on.

use anyhow::Result;
use pdfa_core::{Alphabet, Edge, Pdfa, RandomTarget, Row, StateId, SymbolId, seeded_rng};
use pdfa_learn::pac::{Algorithm, Parameters, Problem, TargetFacts};

pub(super) const EPSILON: f64 = 0.1;
pub(super) const DELTA: f64 = 0.05;

/// An automaton, and the parameters that a learner is told.
pub(super) struct Target {
    pub(super) name: &'static str,
    pub(super) automaton: Pdfa,
    pub(super) parameters: Parameters,
}

/// A stop probability, and each edge's symbol, target and probability.
type State<'a> = (f64, &'a [(usize, usize, f64)]);

impl Target {
    /// The parameters are the tightest that the automaton meets.
    pub(super) fn new(name: &'static str, automaton: Pdfa) -> Result<Self> {
        let parameters = TargetFacts::measure(&automaton)?.parameters(EPSILON, DELTA);
        Ok(Self { name, automaton, parameters })
    }

    pub(super) fn problem(&self, algorithm: Algorithm) -> Result<Problem> {
        Ok(self.parameters.check(algorithm)?)
    }
}

pub(super) fn all() -> Result<Vec<Target>> {
    let random =
        |states, symbols, seed| RandomTarget::new(states, symbols).generate(&mut seeded_rng(seed));
    let targets = [
        ("three states, cyclic", three_states()?),
        ("a state entered w.p. 1e-4", rare_state(1e-4)?),
        (
            "mu = 0.001",
            automaton(&[
                (0.3, &[(0, 1, 0.4), (1, 0, 0.3)]),
                (0.301, &[(0, 0, 0.4), (1, 1, 0.299)]),
            ])?,
        ),
        (
            "mu = 0.03",
            automaton(&[(0.3, &[(0, 1, 0.4), (1, 0, 0.3)]), (0.33, &[(0, 0, 0.4), (1, 1, 0.27)])])?,
        ),
        ("a loop of 10^4 steps", long_loop(1e4)?),
        ("one state", automaton(&[(0.2, &[(0, 0, 0.5), (1, 0, 0.3)])])?),
        (
            "parity",
            automaton(&[(0.3, &[(0, 0, 0.3), (1, 1, 0.4)]), (0.0, &[(0, 1, 0.5), (1, 0, 0.5)])])?,
        ),
        (
            "acyclic",
            automaton(&[
                (0.0, &[(0, 1, 0.6), (1, 2, 0.4)]),
                (0.1, &[(1, 2, 0.2), (2, 3, 0.7)]),
                (0.3, &[(0, 3, 0.7)]),
                (1.0, &[]),
            ])?,
        ),
        ("Reber's grammar", reber()?),
        (
            "states alike for three steps",
            automaton(&[
                (0.2, &[(0, 1, 0.8)]),
                (0.2, &[(0, 2, 0.8)]),
                (0.2, &[(0, 3, 0.8)]),
                (0.2, &[(0, 4, 0.8)]),
                (0.4, &[(1, 0, 0.6)]),
            ])?,
        ),
        ("a state entered w.p. 1e-40", rare_state(1e-40)?),
        ("a rare cycle of 900 steps", appendix_a(&[0, 0, 1], 1.0 / 300.0)?),
        (
            "loops of 200 and 800 steps",
            automaton(&[
                (0.0, &[(0, 1, 0.5), (1, 2, 0.5)]),
                (0.005, &[(0, 1, 0.995)]),
                (0.00125, &[(0, 2, 0.99875)]),
            ])?,
        ),
        ("a rare loop of 10^3 steps", appendix_a(&[0], 1e-3)?),
        ("random, 6 states x 3", random(6, 3, 1)),
        ("random, 10 states x 2", random(10, 2, 2)),
        ("random, 12 states x 8", random(12, 8, 3)),
    ];
    targets.into_iter().map(|(name, automaton)| Target::new(name, automaton)).collect()
}

pub(super) fn automaton(states: &[State]) -> Result<Pdfa> {
    let edge = |&(symbol, target, probability): &(usize, usize, f64)| {
        Edge::new(SymbolId::new(symbol), StateId::new(target), probability)
    };
    let symbols =
        states.iter().flat_map(|state| state.1).map(|edge| edge.0 + 1).fold(2, usize::max);
    let rows = states.iter().map(|(stop, edges)| Row::new(*stop, edges.iter().map(edge).collect()));
    Ok(Pdfa::new(Alphabet::numbered(symbols), StateId::new(0), rows)?)
}

pub(super) fn three_states() -> Result<Pdfa> {
    automaton(&[
        (0.1, &[(0, 1, 0.8), (1, 2, 0.1)]),
        (0.4, &[(0, 1, 0.1), (1, 2, 0.5)]),
        (0.7, &[(0, 0, 0.25), (1, 1, 0.05)]),
    ])
}

pub(super) fn rare_state(chance: f64) -> Result<Pdfa> {
    automaton(&[(0.5, &[(0, 0, 0.5 - chance), (1, 1, chance)]), (0.1, &[(0, 0, 0.2), (1, 1, 0.7)])])
}

/// Half of the strings enter a loop that is taken about `length` times.
pub(super) fn long_loop(length: f64) -> Result<Pdfa> {
    automaton(&[(0.5, &[(0, 1, 0.5)]), (1.0 / length, &[(1, 1, 1.0 - 1.0 / length)])])
}

fn reber() -> Result<Pdfa> {
    let [t, p, s, x, v] = [0, 1, 2, 3, 4];
    automaton(&[
        (0.0, &[(t, 1, 0.5), (p, 2, 0.5)]),
        (0.0, &[(s, 1, 0.6), (x, 3, 0.4)]),
        (0.0, &[(t, 2, 0.7), (v, 4, 0.3)]),
        (0.0, &[(x, 2, 0.5), (s, 5, 0.5)]),
        (0.0, &[(p, 3, 0.5), (v, 5, 0.5)]),
        (1.0, &[]),
    ])
}

/// Clark and Thollard's family: `a`, or with probability `rare` a `b` and then `block` again and
/// again, stopping with probability `rare` before each.
pub(super) fn appendix_a(block: &[usize], rare: f64) -> Result<Pdfa> {
    let cycle: Vec<_> = (block.iter().enumerate())
        .map(|(place, &symbol)| {
            let stop = if place == 0 { rare } else { 0.0 };
            (stop, [(symbol, 2 + (place + 1) % block.len(), 1.0 - stop)])
        })
        .collect();
    let start = [(0, 1, 1.0 - rare), (1, 2, rare)];
    let mut states: Vec<State> = vec![(0.0, &start), (1.0, &[])];
    states.extend(cycle.iter().map(|(stop, edges)| (*stop, &edges[..])));
    automaton(&states)
}
