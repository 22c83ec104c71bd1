//! How much cross-validation a sample can afford.

use pdfa_core::Sample;
use pdfa_graph::search::{Origin, Search};

use crate::adaptive::compact::Compact;

/// The sample is cut into this many parts, of which as many are held out in turn as time allows.
pub(super) const FOLDS: usize = 8;

/// A committee's rows are dense, which is affordable up to this many symbols.
pub(super) const COMMITTEE_SYMBOLS: usize = 200;

/// Latent models' predictions are kept for each position and outcome, up to this many.
const LATENT_CELLS: usize = 1 << 24;

/// The most models in the final committee, and in that of a fold.
const COMMITTEE: usize = 16;
const FOLD_MEMBERS: usize = 4;

/// The work allowed for cross-validation, in the units of [`Plan::new`]: a few seconds.
const BUDGET: usize = 45_000_000;

/// How much is done, which follows from the data alone so that the result is repeatable.
#[derive(Debug)]
pub(super) struct Plan {
    pub(super) folds: usize,
    /// The compact models learned for each fold.
    pub(super) members: usize,
    /// The most models whose predictions are averaged.
    pub(super) committee: usize,
    /// Whether splitting alone does as well as growing, which marks a source without crisp states.
    /// Members are then found in both ways, and with more states.
    pub(super) varied: bool,
    /// Whether each fold also fits a latent model.
    pub(super) has_latent: bool,
}

impl Plan {
    pub(super) fn new(sample: &Sample, leader: &Compact, varied: bool) -> Self {
        // Rough costs, in units of one token's share of a compact run on a simple source.
        let tokens = sample.distinct_length() + sample.distinct_count();
        let member_cost = tokens + 200 * leader.model.edge_count();
        let fold_cost = 10 * tokens;
        let folds = (BUDGET / (fold_cost + 3 * member_cost)).clamp(1, FOLDS);
        let members =
            ((BUDGET / folds).saturating_sub(fold_cost) / member_cost).clamp(1, FOLD_MEMBERS);
        if sample.alphabet().len() > COMMITTEE_SYMBOLS {
            return Self { folds, members: 1, committee: 0, varied, has_latent: false };
        }
        Self {
            folds,
            members,
            committee: COMMITTEE,
            varied,
            has_latent: tokens * (sample.alphabet().len() + 1) <= LATENT_CELLS,
        }
    }

    /// How a fold's member at `index` is found. The first is the anchor.
    pub(super) fn search(&self, index: usize, max_states: usize) -> Search {
        let origin = if self.varied && index % 2 == 1 { Origin::LastSymbol } else { Origin::Grown };
        Search { origin, is_lenient: index > 0 && self.varied, max_states }
    }
}
