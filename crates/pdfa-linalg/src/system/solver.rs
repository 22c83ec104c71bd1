//! The choice of method for one component.

use std::sync::OnceLock;

use pdfa_core::CancelToken;

use super::block::{Block, Side};
use super::eliminate::{Budget, Elimination};
use super::iterate::{Iteration, REDUCTION};
use super::refine;
use crate::Error;

/// A few milliseconds of elimination, which is tried first.
const CHEAP: Budget = Budget { updates: 300_000, dense: 256 };
/// Then so many iterations, and so much elimination if they fail. The two suit opposite cases: a
/// component that mixes slowly has narrow cuts, and so causes little fill.
const LADDER: [(usize, Budget); 2] = [
    (300, Budget { updates: 10_000_000, dense: 1_500 }),
    (5_000, Budget { updates: 60_000_000, dense: 6_000 }),
];

#[derive(Debug)]
pub(super) struct BlockSolver {
    block: Block,
    cancel: CancelToken,
    /// Set at once if elimination is cheap, and otherwise only after iteration fails.
    elimination: OnceLock<Elimination>,
    #[cfg(feature = "lapack")]
    lu: Option<super::lapack::Lu>,
}

impl BlockSolver {
    pub(super) fn new(block: Block, cancel: &CancelToken) -> Self {
        let elimination =
            Elimination::new(&block, CHEAP, cancel).map_or_else(OnceLock::new, OnceLock::from);
        Self {
            #[cfg(feature = "lapack")]
            lu: elimination.get().is_none().then(|| super::lapack::Lu::new(&block)).flatten(),
            block,
            cancel: cancel.clone(),
            elimination,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.block.len()
    }

    /// Replaces the right-hand side by the solution, or by one whose equations hold to `tolerance`.
    pub(super) fn solve(
        &self,
        side: Side,
        vector: &mut [f64],
        tolerance: f64,
    ) -> Result<(), Error> {
        for (iterations, budget) in LADDER {
            if self.elimination.get().is_some() {
                break;
            }
            if let Some(solution) = self.approximate(side, vector, tolerance, iterations) {
                vector.copy_from_slice(&solution);
                return Ok(());
            }
            self.cancel.check()?;
            tracing::debug!(size = self.len(), iterations, "iteration failed its check");
            if let Some(elimination) = Elimination::new(&self.block, budget, &self.cancel) {
                self.elimination.get_or_init(|| elimination);
            }
        }
        self.cancel.check()?;
        self.elimination
            .get()
            .ok_or(Error::NoConvergence { size: self.len() })?
            .solve(side, vector);
        Ok(())
    }

    /// A solution by a method that subtracts, if it passes the check.
    fn approximate(
        &self,
        side: Side,
        right: &[f64],
        tolerance: f64,
        iterations: usize,
    ) -> Option<Vec<f64>> {
        #[cfg(feature = "lapack")]
        if let Some(solution) = self.lu.as_ref().and_then(|lu| lu.solve(&self.block, side, right)) {
            return Some(solution);
        }
        let mut iteration = Iteration::new(&self.block, side, iterations, &self.cancel);
        if tolerance >= REDUCTION {
            return iteration.solve(right, &vec![1.0; self.len()], tolerance);
        }
        refine::solve(&self.block, side, right, |right, sizes, tolerance| {
            iteration.solve(right, sizes, tolerance)
        })
    }
}
