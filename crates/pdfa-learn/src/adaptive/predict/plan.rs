//! How much cross-validation a sample can afford.

use pdfa_core::Sample;
use pdfa_graph::search::{Origin, Search};

use super::columns::Columns;
use crate::adaptive::compact::Compact;

/// The sample is cut into at least this many parts, and at most this many are held out in turn.
/// Twice as many save under 0.1% of the bits.
pub(super) const FOLDS: usize = 4;

/// The work allowed for cross-validation, in the units of [`Plan::new`]: a few seconds.
const BUDGET: usize = 20_000_000;

/// How the members of a fold are found, and whether leniently. The first is its anchor, and the
/// second is found another way so that it makes other mistakes.
const MEMBERS: [(Origin, bool); 2] = [(Origin::Grown, false), (Origin::LastSymbol, true)];

/// How much is done, which follows from the data alone so that the result is repeatable.
pub(super) struct Plan {
    pub(super) folds: usize,
    /// The compact models learned for each fold.
    pub(super) members: Vec<Search>,
    pub(super) columns: Columns,
}

impl Plan {
    pub(super) fn new(sample: &Sample, leader: &Compact, max_states: usize) -> Self {
        // Rough costs, in units of one token's share of a compact run on a simple source.
        let tokens = sample.distinct_length() + sample.distinct_count();
        let member_cost = tokens + 200 * leader.model.edge_count();
        let fold_cost = 10 * tokens;
        let folds = (BUDGET / (fold_cost + MEMBERS.len() * member_cost)).clamp(1, FOLDS);
        let members = ((BUDGET / folds).saturating_sub(fold_cost) / member_cost).max(1);
        let search = |&(origin, is_lenient)| Search { origin, is_lenient, max_states };
        let members = MEMBERS.iter().take(members).map(search).collect();
        Self { folds, members, columns: Columns::new(sample) }
    }
}
