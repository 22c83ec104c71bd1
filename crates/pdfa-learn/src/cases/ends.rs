//! Makes an automaton stop only after the symbols that are known to end a case.

use pdfa_core::{Pdfa, Row, RowId, StateId, SymbolId};

use super::log::Log;
use crate::draft::Draft;

/// The odds of a stop where no case ends, so that every sequence stays as possible as it was.
const LEAST_STOP: f64 = 1e-6;

/// The states that `pdfa` has once [`CaseSample::refine`](super::CaseSample::refine) has split those
/// that are entered both by one of `ends_with` and otherwise.
pub fn states_with_ends(pdfa: &Pdfa, ends_with: &[SymbolId]) -> usize {
    pdfa.state_count() + mixed_states(pdfa, ends_with).len()
}

/// An automaton in which each state is entered only by symbols that end a case, or only by others.
pub(super) struct Separated {
    pub(super) pdfa: Pdfa,
    /// Both halves of each state that was split.
    halves: Vec<usize>,
    /// By state, whether a case may end there.
    may_end: Vec<bool>,
}

impl Separated {
    /// It has the distribution of `pdfa`, whose states keep their ids.
    pub(super) fn of(pdfa: &Pdfa, ends_with: &[SymbolId]) -> Self {
        let (mixed, count) = (mixed_states(pdfa, ends_with), pdfa.state_count());
        let mut rows = Vec::from_iter(pdfa.rows().map(|row| row.to_row()));
        let mut may_end = vec![false; count + mixed.len()];
        for Row { edges, backoff, .. } in &mut rows {
            for edge in edges.iter_mut().filter(|edge| ends_with.contains(&edge.symbol)) {
                if let Ok(copy) = mixed.binary_search(&edge.target.index()) {
                    edge.target = StateId::new(count + copy);
                }
                may_end[edge.target.index()] = true;
            }
            if let Some(backoff) = backoff.as_mut().filter(|backoff| backoff.row.index() >= count) {
                backoff.row = RowId::new(backoff.row.index() + mixed.len());
            }
        }
        let shared = rows.split_off(count);
        mixed.iter().for_each(|&state| rows.push(rows[state].clone()));
        let pdfa = Pdfa::with_shared_rows(pdfa.alphabet().clone(), pdfa.start(), rows, shared)
            .expect("a copy of a state changes no probability");
        let halves = mixed.into_iter().chain(count..pdfa.state_count()).collect();
        Self { pdfa, halves, may_end }
    }

    /// Gives each half of a split state the share of its own visits that go no further.
    pub(super) fn share_stops(&self, log: &Log<'_>, draft: &mut Draft) {
        let (visits, mut silent) = (log.visits(), vec![0.0; self.may_end.len()]);
        for case in log.cases() {
            silent[case.state_before(case.symbols.len(), log.start).index()] += case.count;
        }
        for &state in &self.halves {
            let row = &mut draft.0[state];
            // What the learner found for both halves is worth one visit.
            let stop = (silent[state] + row.stop) / (visits[state] + 1.0);
            set_odds(row, stop / (1.0 - stop));
        }
        draft.normalise();
    }

    /// Takes what is left of the stop from each state where no case ends.
    pub(super) fn forbid_other_stops(&self, draft: &mut Draft) {
        for (row, _) in draft.0.iter_mut().zip(&self.may_end).filter(|own| !own.1) {
            set_odds(row, LEAST_STOP.min(row.stop));
        }
        draft.normalise();
    }
}

/// Sets the odds of the stop in a row that sums to one, and can go on.
fn set_odds(row: &mut Row, odds: f64) {
    if row.stop < 1.0 && odds.is_finite() {
        row.stop = odds * (1.0 - row.stop);
    }
}

/// The rising positions of the states that are entered both by one of `ends_with` and otherwise.
fn mixed_states(pdfa: &Pdfa, ends_with: &[SymbolId]) -> Vec<usize> {
    let mut ways = vec![[false; 2]; pdfa.state_count()];
    ways[pdfa.start().index()][0] = true;
    for edge in pdfa.rows().flat_map(|row| row.to_row().edges) {
        ways[edge.target.index()][usize::from(ends_with.contains(&edge.symbol))] = true;
    }
    (0..ways.len()).filter(|&state| ways[state] == [true; 2]).collect()
}
