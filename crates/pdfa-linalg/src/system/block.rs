//! One strongly connected component.

use super::sparse::Sparse;

/// Which of the two systems to solve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    /// `(I - Mᵀ) w = b`.
    Weights,
    /// `(I - M) x = b`.
    Values,
}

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
