//! Which cases had not ended when the log was cut, and what they were waiting for.

use std::collections::BTreeMap;

use pdfa_core::{Edge, Pdfa, RowId, Sample, StateId, SymbolId};

use super::log::Log;
use super::silences::{Awaited, awaited};
use super::waits::Waits;
use crate::draft::Draft;

/// Where more than this share of the silent cases seem to be open, all are left out.
const NEARLY_ALL: f64 = 0.9;

/// How the ends of a log's cases are shared out.
pub(super) struct OpenCases {
    /// By case, the chance that it is open.
    pub(super) chances: Vec<f64>,
    /// By case, the chance that it is waiting for a step. An open case that is not has stalled, or has
    /// no times, and tells nothing of what comes next.
    pub(super) waiting: Vec<f64>,
    /// In the order of their cases.
    awaited: Vec<Awaited>,
    pub(super) shares: OpenShares,
}

/// The share of a log's cases that are open, by where they stand in an automaton.
#[derive(Clone, Debug, Default)]
pub struct OpenShares {
    /// By the state at which cases are silent, and by their last symbol.
    states: BTreeMap<StateId, Silent>,
    lasts: BTreeMap<Option<SymbolId>, Silent>,
    ends_with: Vec<SymbolId>,
}

/// Some cases that go no further.
#[derive(Clone, Debug, Default)]
struct Silent {
    all: f64,
    open: f64,
    /// The open cases that are waiting for each symbol.
    waiting: BTreeMap<SymbolId, f64>,
    /// The last symbol of one of them.
    last: Option<SymbolId>,
}

impl OpenShares {
    /// `sample` without its open cases, where `pdfa` is the automaton that these were found with. The
    /// symbols that end a case settle it, if there are any. Otherwise each state loses its share.
    pub fn ended(&self, sample: &Sample, pdfa: &Pdfa) -> Sample {
        let renumbered = sample.renumbered(pdfa.alphabet());
        // By state, the part of a case that rounding has yet to leave out.
        let mut owed = vec![0.0; pdfa.state_count()];
        sample.with_counts(|index, count| {
            let symbols = renumbered.get(index).0;
            if !self.ends_with.is_empty() {
                return if is_open(symbols, &self.ends_with) { 0 } else { count };
            }
            let Some(state) = pdfa.walk(symbols) else { return count };
            let silent = self.states.get(&state).or(self.lasts.get(&symbols.last().copied()));
            let share = silent.map_or(0.0, |silent| silent.open / silent.all);
            let owed = &mut owed[state.index()];
            *owed += count as f64 * if share > NEARLY_ALL { 1.0 } else { share };
            let left_out = (owed.round() as u64).min(count);
            *owed -= left_out as f64;
            count - left_out
        })
    }
}

fn is_open(symbols: &[SymbolId], ends_with: &[SymbolId]) -> bool {
    symbols.last().is_none_or(|last| !ends_with.contains(last))
}

impl OpenCases {
    /// Also adds to the mass of each of `waits` the open cases that are expected to take that long.
    pub(super) fn estimate(
        log: &Log<'_>,
        pdfa: &Pdfa,
        waits: &mut Waits,
        ends_with: &[SymbolId],
    ) -> Self {
        let (waiting, awaited) = awaited(log, pdfa, waits, ends_with);
        let chances = match ends_with {
            [] => waiting.clone(),
            _ => log.cases().map(|case| f64::from(is_open(case.symbols, ends_with))).collect(),
        };
        let mut found = Self { chances, waiting, awaited, shares: OpenShares::default() };
        let mut shares = OpenShares { ends_with: ends_with.to_vec(), ..OpenShares::default() };
        for (index, case) in log.cases().enumerate() {
            let (state, last) =
                (case.state_before(case.symbols.len(), log.start), case.symbols.last().copied());
            for own in
                [shares.states.entry(state).or_default(), shares.lasts.entry(last).or_default()]
            {
                (own.all, own.open, own.last) =
                    (own.all + case.count, own.open + found.chances[index] * case.count, last);
                for step in found.awaited_by(index) {
                    *own.waiting.entry(step.symbol).or_default() += step.chance * case.count;
                }
            }
        }
        found.shares = shares;
        found
    }

    /// The steps that the case at `index` may be waiting for.
    pub(super) fn awaited_by(&self, index: usize) -> &[Awaited] {
        if self.waiting[index] == 0.0 {
            return &[];
        }
        let later = &self.awaited[self.awaited.partition_point(|own| own.case < index)..];
        &later[..later.partition_point(|own| own.case == index)]
    }

    /// The expected number of open cases.
    pub(super) fn count(&self) -> f64 {
        self.shares.states.values().map(|silent| silent.open).sum()
    }

    /// Moves the probability that `draft` has from taking open cases for ended, to their next steps.
    ///
    /// A learner pools the stops of rare states, so a state's share of open cases is pooled with that
    /// of all cases with its last symbol.
    pub(super) fn correct(&self, draft: &mut Draft, state_count: usize) {
        /// The ended cases that are counted where there seem to be none, so that a stop stays possible.
        const FEWEST_ENDS: f64 = 0.01;
        /// The silent cases that the pool is worth.
        const POOLED_CASES: f64 = 3.0;
        let mut entered_by = vec![None; state_count];
        draft
            .0
            .iter()
            .flat_map(|row| &row.edges)
            .for_each(|edge| entered_by[edge.target.index()] = Some(edge.symbol));
        let (nothing, mut corrected) = (Silent::default(), Vec::new());
        for (index, entered_by) in entered_by.into_iter().enumerate() {
            let own = self.shares.states.get(&StateId::new(index));
            let pool = self.shares.lasts.get(&own.map_or(entered_by, |own| own.last));
            let Some(pool) = pool.filter(|pool| pool.open > 0.0) else { continue };
            let (own, scale) = (own.unwrap_or(&nothing), POOLED_CASES.min(pool.all) / pool.all);
            let mut row = draft.0[index].clone();
            let per_case = row.stop / (own.all + scale * pool.all + FEWEST_ENDS);
            row.stop -= per_case * (own.open + scale * pool.open);
            let raised = pool.waiting.iter().filter_map(|(&symbol, pooled)| {
                let moved = per_case * (own.waiting.get(&symbol).unwrap_or(&0.0) + scale * pooled);
                let edge =
                    draft.step(RowId::new(index), symbol).filter(|edge| edge.probability > 0.0)?;
                // A new edge is stored only for a change that matters.
                let matters = moved > 1e-3 || draft.0[index].edges.contains(&edge);
                matters.then_some(Edge { probability: edge.probability + moved, ..edge })
            });
            row.edges.splice(0..0, raised);
            row.edges.sort_by_key(|edge| edge.symbol);
            row.edges.dedup_by_key(|edge| edge.symbol);
            corrected.push((index, row));
        }
        corrected.into_iter().for_each(|(index, row)| draft.0[index] = row);
        draft.normalise();
    }
}
