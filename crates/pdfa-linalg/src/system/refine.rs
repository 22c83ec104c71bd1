//! Iterative refinement: turns a rough solver into an accurate one, or finds that it cannot.

use super::Side;
use super::block::Block;

const ROUNDS: usize = 16;
/// The most that the last correction may change any entry, relative to its size.
const CHANGE: f64 = 1e-10;
/// The most that any equation may be off before that correction, relative to its terms.
const RESIDUAL: f64 = 1e-11;
/// Entries below this are too near underflow to have a relative error.
const TINY: f64 = 1e-280;
/// Negative steps can cancel an entry down to noise, so small entries then count as this large
/// against the largest.
const SIGNED_FLOOR: f64 = 1e-4;

/// Solves for `right`, where `rough(residual, sizes)` solves to a few digits or gives up.
///
/// `sizes` holds the magnitude of each entry of the solution, as far as it is known. The result is
/// accepted only when every equation holds and a further correction changes no entry.
pub(super) fn solve(
    block: &Block,
    side: Side,
    right: &[f64],
    mut rough: impl FnMut(&[f64], &[f64]) -> Option<Vec<f64>>,
) -> Option<Vec<f64>> {
    let mut solution = rough(right, &vec![1.0; block.len()])?;
    for _ in 0..ROUNDS {
        let (residual, mut sizes) = residual(block, side, right, &solution);
        if block.is_signed {
            let floor = SIGNED_FLOOR * sizes.iter().fold(0.0, |largest, size| size.max(largest));
            sizes.iter_mut().for_each(|size| *size = size.max(floor));
        }
        let holds = residual.iter().zip(&sizes).all(|(off, terms)| off.abs() <= RESIDUAL * terms);
        sizes.iter_mut().zip(&block.diagonal).for_each(|(size, diagonal)| *size /= diagonal);
        let correction = rough(&residual, &sizes)?;
        solution.iter_mut().zip(&correction).for_each(|(entry, change)| *entry += change);
        if holds && correction.iter().zip(&sizes).all(|(step, size)| step.abs() <= CHANGE * size) {
            return Some(solution);
        }
    }
    None
}

/// What each equation lacks, and the total magnitude of its terms.
///
/// Each rounding here amounts to changing one step or leak in its last digit, to which the
/// solution is insensitive. Rounding the diagonal would be magnified by the length of a walk.
fn residual(block: &Block, side: Side, right: &[f64], solution: &[f64]) -> (Vec<f64>, Vec<f64>) {
    let mut sums: Vec<Sum> = right.iter().map(|&entry| Sum::new(entry)).collect();
    for (node, &here) in solution.iter().enumerate() {
        sums[node].add(-here * block.leaks[node]);
        for (target, probability) in block.steps.row(node) {
            match side {
                Side::Weights => {
                    sums[node].add(-here * probability);
                    sums[target].add(here * probability);
                }
                Side::Values => {
                    sums[node].add(probability * (solution[target] - here));
                    sums[node].terms += (probability * solution[target]).abs();
                }
            }
        }
    }
    sums.into_iter().map(|sum| (sum.total + sum.lost, sum.terms)).unzip()
}

/// A sum that keeps what rounding takes from it.
struct Sum {
    total: f64,
    lost: f64,
    terms: f64,
}

impl Sum {
    fn new(first: f64) -> Self {
        Self { total: first, lost: 0.0, terms: first.abs() + TINY }
    }

    #[inline]
    fn add(&mut self, term: f64) {
        let total = self.total + term;
        let taken = total - self.total;
        self.lost += (self.total - (total - taken)) + (term - taken);
        self.total = total;
        self.terms += term.abs();
    }
}
