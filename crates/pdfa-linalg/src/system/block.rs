//! One strongly connected component, and the choice of method for it.

use std::sync::OnceLock;

use super::eliminate::{Effort, Elimination};
use super::iterate::Iteration;
use super::{Side, Sparse, refine};
use crate::Error;

/// A few milliseconds of elimination, which is tried first.
const CHEAP: Effort = Effort { updates: 300_000, dense: 256 };
/// Up to a minute of it, for a component on which iteration has failed.
const LAST_RESORT: Effort = Effort { updates: 60_000_000, dense: 6_000 };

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
    elimination: OnceLock<Option<Elimination>>,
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
        let elimination = match Elimination::new(&block, CHEAP) {
            Some(elimination) => OnceLock::from(Some(elimination)),
            None => OnceLock::new(),
        };
        Self { block, elimination }
    }

    pub(super) fn len(&self) -> usize {
        self.block.len()
    }

    /// Replaces the right-hand side by the solution.
    pub(super) fn solve(&self, side: Side, vector: &mut [f64]) -> Result<(), Error> {
        if !matches!(self.elimination.get(), Some(Some(_)))
            && let Some(solution) = self.approximate(side, vector)
        {
            vector.copy_from_slice(&solution);
            return Ok(());
        }
        let elimination = self.elimination.get_or_init(|| {
            tracing::debug!(size = self.len(), "iteration failed its check; eliminating instead");
            Elimination::new(&self.block, LAST_RESORT)
        });
        elimination.as_ref().ok_or(Error::NoConvergence { size: self.len() })?.solve(side, vector);
        Ok(())
    }

    /// A solution by a method that subtracts, if it passes the check.
    fn approximate(&self, side: Side, right: &[f64]) -> Option<Vec<f64>> {
        let mut iteration = Iteration::new(&self.block, side);
        refine::solve(&self.block, side, right, |residual, scale| iteration.solve(residual, scale))
    }
}
