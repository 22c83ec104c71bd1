//! Where two automata disagree.

use pdfa_core::{StateId, SymbolId};

use super::{Comparison, rows};
use crate::Error;

/// A divergence, split among the pairs of states at which it arises.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Differences {
    /// The divergence that is split.
    pub divergence: Divergence,
    /// Its value.
    pub total: f64,
    /// The number of pairs that add to it, listed or not.
    pub count: usize,
    /// Those that add most, largest share first.
    pub places: Vec<Difference>,
}

/// A measure of difference that is a sum over pairs of states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Divergence {
    /// Kullback-Leibler, with the first automaton generating. It is used whenever it is finite.
    Kl,
    /// The squared Hellinger distance.
    SquaredHellinger,
}

/// A pair of states whose next-symbol rows differ.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The state of the first automaton, and that of the second.
    pub states: [StateId; 2],
    /// This pair's share of the divergence. The shares of all pairs sum to one.
    pub share: f64,
    /// The expected visits by one sequence of the first automaton.
    pub weight: f64,
    /// The prefix leading here that the first automaton finds likeliest.
    pub prefix: Vec<SymbolId>,
    /// Everything that either automaton may do next, largest share first.
    pub next: Vec<NextSymbol>,
}

/// One entry of two next-symbol rows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NextSymbol {
    /// The symbol, or `None` for stopping.
    pub symbol: Option<SymbolId>,
    /// Its probability in the first automaton, and in the second.
    pub probabilities: [f64; 2],
    /// Its share of the difference between the two rows.
    pub share: f64,
}

impl Divergence {
    /// `kl` or `squared_hellinger`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Kl => "kl",
            Self::SquaredHellinger => "squared_hellinger",
        }
    }
}

impl Comparison<'_> {
    /// The `count` pairs of states that add most to the divergence between the automata.
    pub fn differences(&self, count: usize) -> Result<Differences, Error> {
        let weights = self.weights()?;
        let (divergence, visits, of_rows) = if self.ruling_out().is_empty() {
            (Divergence::Kl, weights.to_vec(), rows::kl(&self.graph))
        } else {
            let affinity = self.affinity()?;
            let visits = affinity.system.weights_from(0)?;
            (Divergence::SquaredHellinger, visits, affinity.of_rows.clone())
        };
        let parts = self.reachable().map(|node| (visits[node] * of_rows[node], node));
        let mut parts: Vec<(f64, usize)> = parts.filter(|part| part.0 > 0.0).collect();
        parts.sort_by(|a, b| b.0.total_cmp(&a.0));
        let total = parts.iter().fold(0.0, |sum, part| sum + part.0);
        let describe = |&(part, node): &(f64, usize)| Difference {
            states: self.graph.nodes[node].states(),
            share: part / total,
            weight: weights[node],
            prefix: self.prefixes().prefix(node),
            next: self.next_symbols(node, divergence),
        };
        let places = parts.iter().take(count).map(describe).collect();
        Ok(Differences { divergence, total, count: parts.len(), places })
    }

    fn next_symbols(&self, node: usize, divergence: Divergence) -> Vec<NextSymbol> {
        let term = match divergence {
            Divergence::Kl => rows::kl_term,
            Divergence::SquaredHellinger => rows::hellinger_term,
        };
        let steps = self.graph.steps(node).map(|step| (Some(step.symbol), step.p));
        let mut next: Vec<NextSymbol> = (steps.chain([(None, self.graph.nodes[node].stop)]))
            .filter(|(_, probabilities)| *probabilities != [0.0; 2])
            .map(|(symbol, p)| NextSymbol { symbol, probabilities: p, share: term(p) })
            .collect();
        let total = next.iter().map(|entry| entry.share).sum::<f64>().max(f64::MIN_POSITIVE);
        next.iter_mut().for_each(|entry| entry.share /= total);
        next.sort_by(|a, b| b.share.total_cmp(&a.share).then(a.symbol.cmp(&b.symbol)));
        next
    }
}
