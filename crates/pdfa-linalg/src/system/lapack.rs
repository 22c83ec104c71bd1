//! LU factors from LAPACK, for large dense components.

use ndarray::{Array1, Array2, OwnedRepr};
use ndarray_linalg::{FactorizeInto, LUFactorized, Solve};

use super::block::{Block, Side};
use super::refine;

#[expect(unsafe_code, reason = "the block is empty and only names the library to link")]
#[link(name = "openblas")]
unsafe extern "C" {}

/// The most nodes: 128 MB.
const LARGEST: usize = 4_000;
/// A component is dense if it has at least one in this many of the possible steps.
const DENSITY: usize = 16;

/// OpenBLAS's parallel LU overruns the 2 MB that a thread has by default, and silently so.
const STACK: usize = 64 << 20;

pub(super) struct Lu(LUFactorized<OwnedRepr<f64>>);

impl Lu {
    /// The factors of `I - M`, if the block is dense and does not round to a singular one.
    pub(super) fn new(block: &Block) -> Option<Self> {
        let size = block.len();
        if size > LARGEST || block.steps.entry_count() * DENSITY < size * size {
            return None;
        }
        let mut matrix = Array2::from_diag(&Array1::from(block.diagonal.clone()));
        for node in 0..size {
            block.steps.row(node).for_each(|(target, p)| matrix[[node, target]] -= p);
        }
        let thread = std::thread::Builder::new().stack_size(STACK);
        thread.spawn(|| matrix.factorize_into().ok().map(Self)).ok()?.join().ok()?
    }

    /// The solution, if it passes the check. LU alone loses digits on loops near one.
    pub(super) fn solve(&self, block: &Block, side: Side, right: &[f64]) -> Option<Vec<f64>> {
        refine::solve(block, side, right, |residual, _, _| {
            let residual = Array1::from(residual.to_vec());
            let solved = match side {
                Side::Weights => self.0.solve_t_into(residual),
                Side::Values => self.0.solve_into(residual),
            };
            Some(solved.ok()?.to_vec())
        })
    }
}

impl std::fmt::Debug for Lu {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Lu").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::super::eliminate::{Budget, Elimination};
    use super::super::iterate::Iteration;
    use super::super::sparse::Sparse;
    use super::*;

    #[test]
    fn agrees_with_both_methods_of_the_default_build() {
        let (size, mut rng) = (400, pdfa_core::seeded_rng(1));
        for leak in [0.1, 1e-4, 1e-10] {
            let mut steps = Sparse::default();
            for node in 0..size {
                for _ in 0..50 {
                    steps.push(
                        (node + rng.random_range(1..size)) % size,
                        rng.random::<f64>() / 60.0,
                    );
                }
                steps.end_row();
            }
            let block = Block::new(steps, (0..size).map(|_| leak * rng.random::<f64>()).collect());
            let right: Vec<f64> = (0..size).map(|_| rng.random()).collect();
            let elimination =
                Elimination::new(&block, Budget { updates: 0, dense: size }, &Default::default())
                    .unwrap();
            for side in [Side::Weights, Side::Values] {
                let by_lu = Lu::new(&block).unwrap().solve(&block, side, &right).unwrap();
                let mut eliminated = right.clone();
                elimination.solve(side, &mut eliminated);
                let cancel = pdfa_core::CancelToken::new();
                let mut iteration = Iteration::new(&block, side, 300, &cancel);
                let iterated =
                    refine::solve(&block, side, &right, |r, s, t| iteration.solve(r, s, t));
                for other in [eliminated, iterated.unwrap()] {
                    assert!(by_lu.iter().zip(other).all(|(a, b)| (a / b - 1.0).abs() < 1e-9));
                }
            }
        }
    }
}
