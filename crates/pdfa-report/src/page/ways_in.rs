//! The busiest steps into states.

use std::collections::BTreeMap;

use pdfa_core::{Pdfa, Predictor, StateId, SymbolId};

/// How many of each state's likeliest steps are candidates.
const STEPS_FOLLOWED: usize = 50;
const MOST_WAYS: usize = 4;
const LEAST_SHARE: f64 = 0.01;

/// A step into a state.
pub(super) struct WayIn {
    pub(super) source: StateId,
    pub(super) symbol: SymbolId,
    /// The step's share of all visits to the state entered.
    pub(super) share: f64,
}

/// For each of `states`, the busiest steps into it from those states, busiest first.
pub(super) fn ways_in(
    automaton: &Pdfa,
    visits: &[f64],
    states: impl Iterator<Item = StateId>,
) -> BTreeMap<StateId, Vec<WayIn>> {
    let predictor = Predictor::new(automaton);
    let mut ways = BTreeMap::from_iter(states.map(|state| (state, Vec::new())));
    for source in Vec::from_iter(ways.keys().copied()) {
        let likeliest = predictor.top(source, STEPS_FOLLOWED);
        for edge in likeliest.iter().filter_map(|next| automaton.step(source, next.symbol?)) {
            let share = visits[source.index()] * edge.probability / visits[edge.target.index()];
            if let Some(ways) = ways.get_mut(&edge.target).filter(|_| share >= LEAST_SHARE) {
                ways.push(WayIn { source, symbol: edge.symbol, share: share.min(1.0) });
            }
        }
    }
    for ways in ways.values_mut() {
        ways.sort_by(|a, b| b.share.total_cmp(&a.share));
        ways.truncate(MOST_WAYS);
    }
    ways
}
