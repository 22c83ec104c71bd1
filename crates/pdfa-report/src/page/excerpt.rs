//! As much of an automaton as an interactive page can carry.

use std::collections::BTreeMap;

use pdfa_core::{Pdfa, Predictor, Row, RowId, StateId, SymbolId};

const MOST_STATES: usize = 3000;
const MOST_EDGES: usize = 60_000;

/// The most edges of one row, where the whole automaton does not fit.
const LONGEST_ROW: usize = 200;

/// How many of each state's likeliest steps are candidates for an [`Entrance`].
const STEPS_FOLLOWED: usize = 50;
const MOST_ENTRANCES: usize = 4;

/// The rows of an automaton's busiest states, and those that they back off to.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Excerpt {
    /// The rows held.
    pub(super) rows: BTreeMap<RowId, ExcerptRow>,
}

/// A row of an [`Excerpt`].
#[derive(Clone, Debug, PartialEq)]
pub(super) struct ExcerptRow {
    /// The row, with its likeliest edge first.
    pub(super) row: Row,
    /// Whether it lost its rarest edges, so that nothing follows from an edge being absent.
    pub(super) is_cut: bool,
    /// The busiest steps into this state from those held, busiest first.
    pub(super) entrances: Vec<Entrance>,
}

/// A way into a state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Entrance {
    /// The state left.
    pub(super) source: StateId,
    /// The symbol of the step.
    pub(super) symbol: SymbolId,
    /// The step's share of all visits to the state entered.
    pub(super) share: f64,
}

impl Excerpt {
    /// Holds the `required` states, and others in order of `visits` up to 3,000 states or 60,000 edges.
    ///
    /// # Panics
    ///
    /// If `visits` lacks an entry for some state.
    pub(super) fn of(automaton: &Pdfa, visits: &[f64], required: &[StateId]) -> Self {
        let fits = automaton.rows().map(|row| row.edges.len()).sum::<usize>() <= MOST_EDGES;
        let longest = if fits { usize::MAX } else { LONGEST_ROW };
        let mut busiest: Vec<StateId> = automaton.states().collect();
        busiest.sort_by(|a, b| visits[b.index()].total_cmp(&visits[a.index()]));

        let (mut rows, mut edges) = (BTreeMap::new(), 0);
        for (index, &state) in required.iter().chain(&busiest).enumerate() {
            if index >= required.len() && (rows.len() >= MOST_STATES || edges > MOST_EDGES) {
                break;
            }
            let mut next = Some(RowId::from(state));
            while let Some(id) = next.filter(|id| !rows.contains_key(id)) {
                let mut row = automaton.row(id).to_row();
                let is_cut = row.edges.len() > longest;
                row.edges.sort_by(|a, b| b.probability.total_cmp(&a.probability));
                row.edges.truncate(longest);
                edges += row.edges.len();
                next = row.backoff.map(|backoff| backoff.row);
                rows.insert(id, ExcerptRow { row, is_cut, entrances: Vec::new() });
            }
        }
        let mut excerpt = Self { rows };
        excerpt.find_entrances(automaton, visits);
        excerpt
    }

    fn find_entrances(&mut self, automaton: &Pdfa, visits: &[f64]) {
        let predictor = Predictor::new(automaton);
        let states = self.rows.keys().map(|row| row.index()).filter(|&row| row < visits.len());
        for source in Vec::from_iter(states.map(StateId::new)) {
            let likeliest = predictor.top(source, STEPS_FOLLOWED);
            for edge in likeliest.iter().filter_map(|next| automaton.step(source, next.symbol?)) {
                let share = visits[source.index()] * edge.probability / visits[edge.target.index()];
                if let Some(target) =
                    self.rows.get_mut(&edge.target.into()).filter(|_| share >= 0.01)
                {
                    let share = share.min(1.0);
                    target.entrances.push(Entrance { source, symbol: edge.symbol, share });
                }
            }
        }
        for row in self.rows.values_mut() {
            row.entrances.sort_by(|a, b| b.share.total_cmp(&a.share));
            row.entrances.truncate(MOST_ENTRANCES);
        }
    }
}

#[cfg(test)]
mod tests {
    use pdfa_core::{RandomTarget, seeded_rng};

    use super::*;

    #[test]
    fn an_excerpt_holds_the_required_and_the_busiest_states() {
        let automaton = RandomTarget::new(5000, 2).generate(&mut seeded_rng(1));
        let visits = Vec::from_iter((0..5000).map(f64::from));
        let excerpt = Excerpt::of(&automaton, &visits, &[StateId::new(7)]);
        let held = excerpt.rows.keys().map(|row| row.index());
        assert!(held.eq([7].into_iter().chain(2001..5000)));
    }
}
