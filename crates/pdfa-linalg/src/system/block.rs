//! One strongly connected component, and the choice of method for it.

use std::sync::OnceLock;

use super::eliminate::{Budget, Elimination};
use super::iterate::Iteration;
use super::{Side, Sparse, refine};
use crate::Error;

/// A few milliseconds of elimination, which is tried first.
const CHEAP: Budget = Budget { updates: 300_000, dense: 256 };
/// Then so many iterations, and so much elimination if they fail. The two suit opposite cases: a
/// component that mixes slowly has narrow cuts, and so causes little fill.
const LADDER: [(usize, Budget); 2] = [
    (300, Budget { updates: 10_000_000, dense: 1_500 }),
    (5_000, Budget { updates: 60_000_000, dense: 6_000 }),
];

/// A component, with its nodes numbered from 0.
#[derive(Debug)]
pub(super) struct Block {
    /// Without loops.
    pub(super) steps: Sparse,
    /// The probability of leaving the component from each node.
    pub(super) leaks: Vec<f64>,
    /// The probability of leaving each node: the diagonal of `I - M`.
    pub(super) diagonal: Vec<f64>,
    /// Whether some step is negative.
    pub(super) is_signed: bool,
}

#[derive(Debug)]
pub(super) struct BlockSolver {
    block: Block,
    /// Set at once if elimination is cheap, and otherwise only after iteration fails.
    elimination: OnceLock<Elimination>,
    #[cfg(feature = "lapack")]
    lu: Option<super::lapack::Lu>,
}

impl Block {
    pub(super) fn new(steps: Sparse, leaks: Vec<f64>) -> Self {
        let moving = |node| steps.row(node).map(|step| step.1).sum::<f64>();
        let diagonal = leaks.iter().enumerate().map(|(node, leak)| leak + moving(node)).collect();
        let is_signed = (0..steps.len()).any(|node| steps.row(node).any(|step| step.1 < 0.0));
        Self { steps, leaks, diagonal, is_signed }
    }

    pub(super) fn len(&self) -> usize {
        self.leaks.len()
    }
}

impl BlockSolver {
    pub(super) fn new(block: Block) -> Self {
        let elimination =
            Elimination::new(&block, CHEAP).map_or_else(OnceLock::new, OnceLock::from);
        Self {
            #[cfg(feature = "lapack")]
            lu: elimination.get().is_none().then(|| super::lapack::Lu::new(&block)).flatten(),
            block,
            elimination,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.block.len()
    }

    /// Replaces the right-hand side by the solution.
    pub(super) fn solve(&self, side: Side, vector: &mut [f64]) -> Result<(), Error> {
        for (iterations, budget) in LADDER {
            if self.elimination.get().is_some() {
                break;
            }
            if let Some(solution) = self.approximate(side, vector, iterations) {
                vector.copy_from_slice(&solution);
                return Ok(());
            }
            tracing::debug!(size = self.len(), iterations, "iteration failed its check");
            if let Some(elimination) = Elimination::new(&self.block, budget) {
                self.elimination.get_or_init(|| elimination);
            }
        }
        self.elimination
            .get()
            .ok_or(Error::NoConvergence { size: self.len() })?
            .solve(side, vector);
        Ok(())
    }

    /// A solution by a method that subtracts, if it passes the check.
    fn approximate(&self, side: Side, right: &[f64], iterations: usize) -> Option<Vec<f64>> {
        #[cfg(feature = "lapack")]
        if let Some(solution) = self.lu.as_ref().and_then(|lu| lu.solve(&self.block, side, right)) {
            return Some(solution);
        }
        let mut iteration = Iteration::new(&self.block, side, iterations);
        refine::solve(&self.block, side, right, |right, sizes, tolerance| {
            iteration.solve(right, sizes, tolerance)
        })
    }
}
