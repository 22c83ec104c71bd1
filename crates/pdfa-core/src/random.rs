//! Seeded randomness, and random automata to test and measure against.

use rand::{Rng, SeedableRng};

use crate::{Alphabet, Edge, Pdfa, Row, StateId, SymbolId};

/// The generator behind every seed. Its stream is the same on every platform and release.
pub type SeededRng = rand_xoshiro::Xoshiro256PlusPlus;

/// The generator for `seed`.
pub fn seeded_rng(seed: u64) -> SeededRng {
    SeededRng::seed_from_u64(seed)
}

/// A recipe for random sparse automata in which every state is reachable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RandomTarget {
    /// The number of states, at least 1.
    pub states: usize,
    /// The number of symbols, at least 1.
    pub symbols: usize,
    /// The edges of each state, at least 1 and capped at `symbols`. The default is 4.
    pub out_degree: usize,
    /// The mean stop probability, above 0 and at most 0.5. The default is 0.1.
    pub stop: f64,
}

impl RandomTarget {
    /// The default recipe at this size.
    pub fn new(states: usize, symbols: usize) -> Self {
        Self { states, symbols, out_degree: 4, stop: 0.1 }
    }

    /// Draws an automaton over the symbols `0`, `1`, ... Edge probabilities are uniform on the simplex.
    ///
    /// # Panics
    ///
    /// If a field is outside its range.
    pub fn generate(&self, rng: &mut impl Rng) -> Pdfa {
        let mut rows: Vec<Row> = (0..self.states).map(|_| self.row(rng)).collect();
        // Each state takes over one unclaimed edge of an earlier state.
        let mut unclaimed = Vec::new();
        for state in 0..self.states {
            if state > 0 {
                let (source, edge): (usize, usize) =
                    unclaimed.swap_remove(rng.random_range(0..unclaimed.len()));
                rows[source].edges[edge].target = StateId::new(state);
            }
            unclaimed.extend((0..rows[state].edges.len()).map(|edge| (state, edge)));
        }
        Pdfa::new(Alphabet::numbered(self.symbols), StateId::new(0), rows)
            .expect("a recipe within its ranges gives a valid automaton")
    }

    fn row(&self, rng: &mut impl Rng) -> Row {
        let stop = self.stop * rng.random_range(0.1..1.9);
        let symbols =
            rand::seq::index::sample(rng, self.symbols, self.out_degree.min(self.symbols));
        let mut edges: Vec<Edge> = (symbols.iter())
            .map(|symbol| {
                let target = StateId::new(rng.random_range(0..self.states));
                Edge::new(SymbolId::new(symbol), target, rng.sample(rand_distr::Exp1))
            })
            .collect();
        let total: f64 = edges.iter().map(|edge| edge.probability).sum();
        edges.iter_mut().for_each(|edge| edge.probability *= (1.0 - stop) / total);
        Row::new(stop, edges)
    }
}
