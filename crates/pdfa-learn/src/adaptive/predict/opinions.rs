//! What other models predict in a context. These are most of a tree's memory, so they have 16 bits.

use half::bf16;

use super::columns::{Columns, Outcome};
use super::committee::widen;

/// An outcome's mean probability under the compact models, its share after the same symbols
/// whatever the anchor's state, and its mean probability under the latent models.
pub(super) type Opinion = [f32; 3];

/// The opinions of one context.
#[derive(Clone, Copy)]
pub(super) struct Opinions<'a> {
    pub(super) by_column: &'a [[bf16; 3]],
    pub(super) columns: &'a Columns,
}

impl Opinions<'_> {
    #[inline]
    pub(super) fn of(self, outcome: Outcome) -> Opinion {
        self.part(self.columns.of(outcome), self.columns.share(outcome))
    }

    /// The opinion on a `share` of one column.
    #[inline]
    pub(super) fn part(self, column: usize, share: f32) -> Opinion {
        self.by_column[column].map(|probability| share * widen(probability))
    }

    /// The sums over all outcomes, which rounding has moved from one. A missing model has zero.
    pub(super) fn totals(self) -> Opinion {
        let add = |sums: Opinion, cell: &[bf16; 3]| [0, 1, 2].map(|at| sums[at] + widen(cell[at]));
        self.by_column.iter().fold(Opinion::default(), add)
    }
}
