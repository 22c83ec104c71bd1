//! Iterative refinement: turns a rough solver into an accurate one, or finds that it cannot.
//!
//! A small residual alone proves nothing, because a long walk magnifies it. But the inverse of
//! `I - M` has no negative entry, so one more solve, for a positive right-hand side, limits that
//! magnification for every entry.

use super::block::{Block, Side};

const ROUNDS: usize = 24;
/// The most that any entry may be off, relative to its size.
const ERROR: f64 = 1e-10;
/// The magnification to aim for until it has been measured.
const GUESS: f64 = 1e3;
/// Entries below this are too near underflow to have a relative error.
const TINY: f64 = 1e-280;
/// Negative steps can cancel an entry down to noise, so small entries then count as this large
/// against the largest.
const SIGNED_FLOOR: f64 = 1e-4;

/// Solves for `right`, or returns `None` if the error cannot be shown to be small.
///
/// `rough(right, sizes, tolerance)` solves until each equation is off by at most `tolerance` times
/// the size of its unknown, or as nearly as it can, or gives up.
pub(super) fn solve(
    block: &Block,
    side: Side,
    right: &[f64],
    mut rough: impl FnMut(&[f64], &[f64], f64) -> Option<Vec<f64>>,
) -> Option<Vec<f64>> {
    let ones = vec![1.0; block.len()];
    let mut solution = rough(right, &ones, 1e-9 * largest_ratio(right, &ones))?;
    let mut magnification = None;
    for _ in 0..ROUNDS {
        let (lacking, mut terms) = residual(block, side, right, &solution);
        if block.is_signed {
            let floor = SIGNED_FLOOR * largest_ratio(&terms, &ones);
            terms.iter_mut().for_each(|terms| *terms = terms.max(floor));
        }
        let sizes: Vec<f64> = terms.iter().zip(&block.diagonal).map(|(t, d)| t / d).collect();
        let correction = rough(&lacking, &sizes, ERROR / 8.0 / magnification.unwrap_or(GUESS))?;
        solution.iter_mut().zip(&correction).for_each(|(entry, change)| *entry += change);
        let left = largest_ratio(&residual(block, side, &lacking, &correction).0, &terms);
        if !(left <= ERROR && largest_ratio(&correction, &sizes) < 0.1) {
            magnification = None;
            continue;
        }
        if magnification.is_none() {
            let limits = rough(&terms, &sizes, 0.1)?;
            let off = largest_ratio(&residual(block, side, &terms, &limits).0, &terms);
            magnification =
                Some((off < 0.9).then(|| largest_ratio(&limits, &sizes) / (1.0 - off))?);
        }
        if magnification.is_some_and(|factor| factor * left <= ERROR) {
            return Some(solution);
        }
    }
    None
}

/// The largest magnitude of an entry over its size; NaN if any is.
fn largest_ratio(entries: &[f64], sizes: &[f64]) -> f64 {
    let ratios = entries.iter().zip(sizes).map(|(entry, size)| (entry / size).abs());
    ratios.max_by(f64::total_cmp).unwrap_or(0.0)
}

/// What each equation lacks, and the total magnitude of its terms.
///
/// Each rounding here amounts to changing one step or leak in its last digit, to which the
/// solution is insensitive. Rounding the diagonal would be magnified by the length of a walk.
fn residual(block: &Block, side: Side, right: &[f64], solution: &[f64]) -> (Vec<f64>, Vec<f64>) {
    let parts = |sum: Sum| (sum.total + sum.lost, sum.terms);
    if side == Side::Values {
        let equation = |(node, &here): (usize, &f64)| {
            let mut sum = Sum::new(right[node]);
            sum.add(-here * block.leaks[node]);
            for (target, probability) in block.steps.row(node) {
                sum.add(probability * (solution[target] - here));
                sum.terms += (probability * solution[target]).abs();
            }
            parts(sum)
        };
        return solution.iter().enumerate().map(equation).unzip();
    }
    let mut sums: Vec<Sum> = right.iter().map(|&entry| Sum::new(entry)).collect();
    for (node, &here) in solution.iter().enumerate() {
        sums[node].add(-here * block.leaks[node]);
        for (target, probability) in block.steps.row(node) {
            sums[node].add(-here * probability);
            sums[target].add(here * probability);
        }
    }
    sums.into_iter().map(parts).unzip()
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
