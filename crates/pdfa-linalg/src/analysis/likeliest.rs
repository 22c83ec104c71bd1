//! The most probable sequences and prefixes.

use std::collections::BinaryHeap;

use foldhash::HashMap;
use pdfa_core::{StateId, SymbolId};

use super::Analysis;
use crate::ranked::{Prefix, Ranked, Trail};

/// Some symbols and their probability.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Likely {
    /// The symbols.
    pub symbols: Vec<SymbolId>,
    /// The natural log of their probability.
    pub log_prob: f64,
}

impl Analysis<'_> {
    /// The `count` most probable ways to finish from `state`, stop included, likeliest first.
    ///
    /// There are fewer if fewer are possible. The first call passes over the whole automaton.
    pub fn likeliest_suffixes(&self, state: StateId, count: usize) -> Vec<Likely> {
        let (suffixes, mut trail, mut found) = (self.suffixes(), Trail::default(), Vec::new());
        // An entry stands for the sequences below a prefix, or with no state for the prefix alone.
        // The best of them is known, so each entry taken gives one result, and the ways to depart
        // from that result become entries.
        let mut queue: BinaryHeap<Ranked<(Option<StateId>, f64, Prefix)>> = BinaryHeap::new();
        queue.push(Ranked(-suffixes.costs[state.index()], (Some(state), 0.0, None)));
        let mut rows = HashMap::default();
        while found.len() < count && !self.is_cancelled() {
            let Some(Ranked(log_prob, (state, mut so_far, mut prefix))) = queue.pop() else {
                break;
            };
            let wanted = count - found.len();
            if let Some(mut state) = state {
                for taken in suffixes.symbols(state.index()).map(Some).chain([None]) {
                    let stop = self.pdfa.stop(state);
                    if taken.is_some() && stop > 0.0 {
                        queue.push(Ranked(so_far + stop.ln(), (None, 0.0, prefix)));
                    }
                    let parent = trail.keep(prefix);
                    let row = rows.entry(state).or_insert_with(|| self.best_steps(state, wanted));
                    for &(rank, symbol, target, step) in row.iter().filter(|s| Some(s.1) != taken) {
                        let entry = (Some(target), so_far + step, Some((parent, symbol)));
                        queue.push(Ranked(so_far + rank, entry));
                    }
                    if let Some(edge) = taken.and_then(|symbol| self.pdfa.step(state, symbol)) {
                        (state, prefix) = (edge.target, Some((parent, edge.symbol)));
                        so_far += edge.probability.ln();
                    }
                }
            }
            found.push(Likely { symbols: trail.spell(prefix), log_prob: log_prob + 0.0 });
            if queue.len() / 4 > wanted {
                let mut entries = queue.into_vec();
                entries.select_nth_unstable_by(wanted, |a, b| b.cmp(a));
                entries.truncate(wanted);
                queue = entries.into();
            }
        }
        found
    }

    /// A most probable prefix that leads from the start to `state`, if any does.
    pub fn likeliest_prefix(&self, state: StateId) -> Option<Likely> {
        let (prefixes, node) = (self.prefixes(), state.index());
        let log_prob = 0.0 - prefixes.costs[node];
        prefixes.reaches(node).then(|| Likely { symbols: prefixes.prefix(node), log_prob })
    }

    /// The probability of the likeliest way to finish from `state`.
    #[inline]
    pub(crate) fn best_probability(&self, state: StateId) -> f64 {
        let all = || self.suffixes().costs.iter().map(|cost| (-cost).exp()).collect();
        self.best.get_or_init(all)[state.index()]
    }

    /// The probability of finishing with `symbols` from `state`.
    pub(crate) fn probability(&self, state: StateId, symbols: &[SymbolId]) -> f64 {
        let walked = symbols.iter().try_fold((state, 1.0), |(state, mass), &symbol| {
            self.pdfa.step(state, symbol).map(|edge| (edge.target, mass * edge.probability))
        });
        walked.map_or(0.0, |(state, mass)| mass * self.pdfa.stop(state))
    }

    /// The `count` steps that begin the likeliest ways to finish: the log probability of that way,
    /// then the step's symbol, target and log probability.
    fn best_steps(&self, state: StateId, count: usize) -> Vec<(f64, SymbolId, StateId, f64)> {
        let mut steps: Vec<_> = (self.pdfa.transitions(state).into_iter())
            .map(|edge| {
                let step = edge.probability.ln();
                (step - self.suffixes().costs[edge.target.index()], edge.symbol, edge.target, step)
            })
            .collect();
        if count < steps.len() {
            steps.select_nth_unstable_by(count, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            steps.truncate(count);
            steps.shrink_to_fit();
        }
        steps
    }
}
