//! A rough solver for large components: BiCGSTAB over Gauss-Seidel sweeps.
//!
//! Sweeps alone need about as many rounds as a walk has steps. The Krylov method removes the few
//! slow directions that cause this, so its cost follows how well the component mixes instead.

use std::borrow::Cow;

use ndarray::{Array1, ArrayView1, Zip};
use pdfa_core::{CancelToken, SeededRng, seeded_rng};
use rand::Rng;

use super::block::{Block, Side};
use super::sparse::Sparse;

/// About the most by which one call can reduce its residual before rounding takes over.
const REDUCTION: f64 = 1e-10;

pub(super) struct Iteration<'a> {
    /// Row `i` holds the terms of equation `i`.
    terms: Cow<'a, Sparse>,
    diagonal: &'a [f64],
    side: Side,
    iterations_left: usize,
    cancel: &'a CancelToken,
    rng: SeededRng,
}

impl<'a> Iteration<'a> {
    /// All calls together may take `iterations`, of two sweeps each.
    pub(super) fn new(
        block: &'a Block,
        side: Side,
        iterations: usize,
        cancel: &'a CancelToken,
    ) -> Self {
        let terms = match side {
            Side::Weights => Cow::Owned(block.steps.transposed()),
            Side::Values => Cow::Borrowed(&block.steps),
        };
        let diagonal = &block.diagonal;
        Self { terms, diagonal, side, iterations_left: iterations, cancel, rng: seeded_rng(0) }
    }

    /// Solves for `right` until no equation is off by more than `tolerance` times its entry of `sizes`.
    pub(super) fn solve(
        &mut self,
        right: &[f64],
        sizes: &[f64],
        tolerance: f64,
    ) -> Option<Vec<f64>> {
        let mut swept = vec![0.0; right.len()];
        self.sweep(&mut swept, |node| right[node]);
        let sizes = ArrayView1::from(sizes);
        let mut residual = Array1::from(swept) / sizes;
        let largest = magnitude(&residual);
        let mut solution = Array1::zeros(right.len());
        if largest <= tolerance {
            return Some(solution.to_vec());
        }
        residual /= largest;
        let goal = (tolerance / largest).max(REDUCTION);
        while !self.reduce(&mut solution, &mut residual, sizes, goal)? {}
        tracing::trace!(size = right.len(), largest, self.iterations_left);
        Some((solution * largest * sizes).to_vec())
    }

    /// Runs BiCGSTAB until the residual is down to `goal` (true) or it breaks down (false).
    fn reduce(
        &mut self,
        solution: &mut Array1<f64>,
        residual: &mut Array1<f64>,
        sizes: ArrayView1<f64>,
        goal: f64,
    ) -> Option<bool> {
        let size = residual.len();
        let shadow = Array1::from_shape_simple_fn(size, || self.rng.random::<f64>());
        let mut direction = residual.clone();
        let (mut moved, mut smoothed) = (vec![0.0; size], vec![0.0; size]);
        let mut rho = shadow.dot(residual);
        loop {
            self.iterations_left = self.iterations_left.checked_sub(1)?;
            self.cancel.check().ok()?;
            let moved = self.apply(&direction, sizes, &mut moved);
            let alpha = rho / shadow.dot(&moved);
            if !alpha.is_normal() {
                return Some(false);
            }
            solution.scaled_add(alpha, &direction);
            residual.scaled_add(-alpha, &moved);
            if magnitude(residual) <= goal {
                return Some(true);
            }
            let smoothed = self.apply(residual, sizes, &mut smoothed);
            let omega = smoothed.dot(residual) / smoothed.dot(&smoothed);
            if !omega.is_normal() {
                return Some(false);
            }
            solution.scaled_add(omega, residual);
            residual.scaled_add(-omega, &smoothed);
            if magnitude(residual) <= goal {
                return Some(true);
            }
            let previous = std::mem::replace(&mut rho, shadow.dot(residual));
            let beta = rho / previous * (alpha / omega);
            Zip::from(&mut direction).and(&*residual).and(moved).for_each(|direction, r, v| {
                *direction = r + beta * (*direction - omega * v);
            });
        }
    }

    /// The preconditioned matrix times `vector`: what one sweep takes away from it.
    fn apply<'b>(
        &self,
        vector: &Array1<f64>,
        sizes: ArrayView1<f64>,
        result: &'b mut [f64],
    ) -> ArrayView1<'b, f64> {
        Zip::from(&mut *result).and(vector).and(sizes).for_each(|out, x, size| *out = x * size);
        self.sweep(result, |_| 0.0);
        Zip::from(&mut *result).and(vector).and(sizes).for_each(|out, x, size| {
            *out = x - *out / size;
        });
        ArrayView1::from(&*result)
    }

    /// Solves each equation in turn for its own unknown, in the direction that walks take.
    fn sweep(&self, vector: &mut [f64], right: impl Fn(usize) -> f64) {
        let nodes = 0..vector.len();
        let update = |node: usize| {
            vector[node] = (right(node) + self.terms.dot(node, vector)) / self.diagonal[node];
        };
        match self.side {
            Side::Weights => nodes.for_each(update),
            Side::Values => nodes.rev().for_each(update),
        }
    }
}

fn magnitude(vector: &Array1<f64>) -> f64 {
    vector.fold(0.0, |largest, entry| if entry.abs() > largest { entry.abs() } else { largest })
}
