//! The one score that every step of the search has to raise.

use super::corpus::{Corpus, Token};
use super::counts::TransitionCounts;
use super::prior::Prior;
use super::target_prior::description_length;
use super::tuning::{COPIES_KEPT, LENIENCY, NAMING, ROWS_TO_FIT, STATE_PENALTY};

/// The scores of a graph's rows, less a penalty for each state and for naming the edges' targets.
pub(super) struct Score {
    pub(super) prior: Prior,
    pub(super) state_penalty: f64,
    naming: f64,
}

pub(super) fn state_penalty(corpus: &Corpus) -> f64 {
    STATE_PENALTY * (corpus.total() as f64).ln()
}

impl Score {
    /// A score whose prior suits the rows of `counts`.
    pub(super) fn fitted(corpus: &Corpus, counts: &TransitionCounts, is_lenient: bool) -> Self {
        let states = counts.states().step_by(counts.states().len().div_ceil(ROWS_TO_FIT));
        let rows: Vec<Vec<_>> = states.map(|state| counts.next.row(state).collect()).collect();
        let (leniency, share) = if is_lenient { (1.0, 1.0 - LENIENCY) } else { (LENIENCY, 1.0) };
        Self {
            prior: Prior::fitted(&corpus.frequencies, &rows, leniency),
            naming: share * NAMING,
            state_penalty: share * state_penalty(corpus),
        }
    }

    pub(super) fn of(&self, counts: &TransitionCounts) -> f64 {
        let row = |state| {
            let cells = counts.next.row(state).map(|(token, count)| self.prior.cell(token, count));
            cells.sum::<f64>() - self.prior.total(counts.visits(state), || counts.stops(state))
        };
        let naming = description_length(counts, self.prior.token_kinds());
        counts.states().map(|state| row(state) - self.state_penalty).sum::<f64>()
            - self.naming * naming
    }

    /// The score of the row of a graph with one state.
    pub(super) fn of_one_state(&self, corpus: &Corpus) -> f64 {
        let frequencies = corpus.frequencies.iter().map(|&frequency| frequency as u32);
        self.prior.row(&Vec::from_iter((0..=Token::MAX).zip(frequencies)))
    }

    /// Whether a graph with this `score` might be fitting noise: it gains less over one state than
    /// it takes to name its targets.
    pub(super) fn is_doubtful(
        &self,
        corpus: &Corpus,
        counts: &TransitionCounts,
        score: f64,
    ) -> bool {
        score - self.of_one_state(corpus) < description_length(counts, corpus.token_kinds())
            && counts.states().len() > 1
    }

    /// What a product is charged for a copy of `state`, which would cost the penalty and about a
    /// nat for each parameter that the prior leaves free, if it stayed.
    pub(super) fn copy_cost(&self, counts: &TransitionCounts, state: u32) -> f64 {
        let (parameters, visits) =
            (counts.next.row(state).count() - 1, f64::from(counts.visits(state)));
        let freedom = visits / (visits + self.prior.concentration());
        COPIES_KEPT * (self.state_penalty + freedom * parameters as f64)
    }
}
