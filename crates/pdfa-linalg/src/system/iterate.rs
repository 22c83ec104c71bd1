//! A rough solver for large components: BiCGSTAB over Gauss-Seidel sweeps.
//!
//! Sweeps alone need about as many rounds as a walk has steps. The Krylov method removes the few
//! slow directions that cause this, so its cost follows how well the component mixes instead.

use std::borrow::Cow;

use pdfa_core::{CancelToken, SeededRng, seeded_rng};
use rand::Rng;

use super::block::{Block, Side};
use super::sparse::Sparse;

/// About the most by which one call can reduce its residual before rounding takes over.
pub(super) const REDUCTION: f64 = 1e-10;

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
        let mut residual = vec![0.0; right.len()];
        self.sweep(&mut residual, |node| right[node]);
        let scales: Vec<f64> = sizes.iter().map(|size| size.recip()).collect();
        let largest = magnitude(residual.iter().zip(&scales).map(|(entry, scale)| entry * scale));
        let mut solution = vec![0.0; right.len()];
        if largest <= tolerance {
            return Some(solution);
        }
        residual.iter_mut().for_each(|entry| *entry /= largest);
        let goal = (tolerance / largest).max(REDUCTION);
        while !self.reduce(&mut solution, &mut residual, &scales, goal)? {}
        tracing::trace!(size = right.len(), largest, self.iterations_left);
        solution.iter_mut().for_each(|entry| *entry *= largest);
        Some(solution)
    }

    /// Runs BiCGSTAB until the residual is down to `goal` (true) or it breaks down (false).
    ///
    /// Each entry counts times its scale. The preconditioned matrix times a vector is what one sweep
    /// takes away from it. Large vectors outgrow the cache, so each loop does all that it can.
    fn reduce(
        &mut self,
        solution: &mut [f64],
        residual: &mut [f64],
        scales: &[f64],
        goal: f64,
    ) -> Option<bool> {
        let size = residual.len();
        let (solution, scales) = (&mut solution[..size], &scales[..size]);
        let shadow: Vec<f32> = (0..size).map(|_| self.rng.random()).collect();
        let against_shadow = |i: usize, entry: f64| f64::from(shadow[i]) * (entry * scales[i]);
        let (mut direction, mut moved) = (residual.to_vec(), residual.to_vec());
        let mut smoothed = vec![0.0; size];
        let mut rho: f64 = (0..size).map(|i| against_shadow(i, residual[i])).sum();
        loop {
            self.iterations_left = self.iterations_left.checked_sub(1)?;
            self.cancel.check().ok()?;
            self.sweep(&mut moved, |_| 0.0);
            let mut along = 0.0;
            for i in 0..size {
                moved[i] = direction[i] - moved[i];
                along += against_shadow(i, moved[i]);
            }
            let alpha = rho / along;
            if !alpha.is_normal() {
                return Some(false);
            }
            let left = magnitude((0..size).map(|i| {
                solution[i] += alpha * direction[i];
                residual[i] -= alpha * moved[i];
                smoothed[i] = residual[i];
                residual[i] * scales[i]
            }));
            if left <= goal {
                return Some(true);
            }

            self.sweep(&mut smoothed, |_| 0.0);
            let (mut across, mut square) = (0.0, 0.0);
            for i in 0..size {
                smoothed[i] = residual[i] - smoothed[i];
                let scaled = smoothed[i] * scales[i];
                across += scaled * (residual[i] * scales[i]);
                square += scaled * scaled;
            }
            let omega = across / square;
            if !omega.is_normal() {
                return Some(false);
            }
            let previous = std::mem::take(&mut rho);
            let left = magnitude((0..size).map(|i| {
                solution[i] += omega * residual[i];
                residual[i] -= omega * smoothed[i];
                rho += against_shadow(i, residual[i]);
                residual[i] * scales[i]
            }));
            if left <= goal {
                return Some(true);
            }
            let beta = rho / previous * (alpha / omega);
            for i in 0..size {
                direction[i] = residual[i] + beta * (direction[i] - omega * moved[i]);
                moved[i] = direction[i];
            }
        }
    }

    /// Solves each equation in turn for its own unknown, in the direction that walks take.
    fn sweep(&self, vector: &mut [f64], right: impl Fn(usize) -> f64) {
        let last = vector.len() - 1;
        for step in 0..vector.len() {
            let node = if self.side == Side::Weights { step } else { last - step };
            vector[node] = (right(node) + self.terms.dot(node, vector)) / self.diagonal[node];
        }
    }
}

#[inline]
fn magnitude(entries: impl Iterator<Item = f64>) -> f64 {
    entries.fold(0.0, |largest, entry| if entry.abs() > largest { entry.abs() } else { largest })
}
