//! Gauss-Seidel sweeps, which take most of the time of a large solve.

use super::Side;
use super::block::Block;

/// A component's equations, each solved for its own unknown, in the direction that walks take.
///
/// The terms are one flat list. Rows are short and of all lengths, so a loop for each would
/// mispredict its end, and stall the reads of the rows after it.
pub(super) struct Sweep(Vec<Term>);

#[derive(Clone, Copy, Default)]
struct Term {
    equation: u32,
    unknown: u32,
    /// The step's probability over the equation's diagonal.
    factor: f64,
}

impl Sweep {
    pub(super) fn new(block: &Block, side: Side) -> Self {
        let term = |equation: usize, unknown: usize, probability: f64| Term {
            equation: equation as u32,
            unknown: unknown as u32,
            factor: probability / block.diagonal[equation],
        };
        let mut terms = vec![Term::default(); block.steps.entry_count()];
        let mut cursors = first_terms(block, side);
        for node in 0..block.len() {
            for (target, probability) in block.steps.row(node) {
                let (equation, unknown) = match side {
                    Side::Weights => (target, node),
                    Side::Values => (node, target),
                };
                terms[cursors[equation] as usize] = term(equation, unknown, probability);
                cursors[equation] += 1;
            }
        }
        if side == Side::Values {
            terms.reverse();
        }
        Self(terms)
    }

    /// One sweep from zero. `vector` holds the right-hand side over the diagonal, then the result.
    pub(super) fn start(&self, vector: &mut [f64]) {
        let right = vector.to_vec();
        vector.fill(0.0);
        for terms in self.0.chunk_by(|a, b| a.equation == b.equation) {
            let sum: f64 = terms.iter().map(|t| t.factor * vector[t.unknown as usize]).sum();
            vector[terms[0].equation as usize] = right[terms[0].equation as usize] + sum;
        }
    }

    /// One sweep with a right-hand side of zero.
    pub(super) fn advance(&self, vector: &mut [f64]) {
        let (mut sum, mut previous) = (0f64, u32::MAX);
        for &Term { equation, unknown, factor } in &self.0 {
            // A product and not a branch clears the sum. No equation reads its own partial sums,
            // since a block has no loops.
            sum = sum * f64::from(equation == previous) + factor * vector[unknown as usize];
            (vector[equation as usize], previous) = (sum, equation);
        }
    }
}

/// Where each equation's terms begin. In a component, each has at least one.
fn first_terms(block: &Block, side: Side) -> Vec<u32> {
    let mut counts = vec![0; block.len()];
    for node in 0..block.len() {
        let targets = block.steps.columns(node);
        match side {
            Side::Weights => targets.iter().for_each(|&target| counts[target as usize] += 1),
            Side::Values => counts[node] = targets.len() as u32,
        }
    }
    let mut total = 0;
    for count in &mut counts {
        total += std::mem::replace(count, total);
    }
    counts
}
