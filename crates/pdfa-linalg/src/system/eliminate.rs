//! Gaussian elimination without subtraction, after Grassmann, Taksar and Heyman.
//!
//! Removing a node reroutes the walks through it. Its pivot is its leak plus its remaining steps,
//! never one minus its loop, so every result has a small relative error. Nodes that cause little
//! fill go first, on sparse rows; the rest form a dense matrix.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::{HashMap, HashSet};
use ndarray::{Array2, ArrayView1, ArrayViewMut1, Axis, s};
use pdfa_core::CancelToken;

use super::block::{Block, Side};
use super::sparse::Sparse;

/// The size at which the dense stage is always the faster one.
const SMALL: usize = 96;

/// How much an elimination may cost.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// The most changes to sparse rows.
    pub(super) updates: usize,
    /// The most nodes in the dense stage.
    pub(super) dense: usize,
}

#[derive(Debug, Default)]
pub(super) struct Elimination {
    /// The nodes of the sparse stage in order of removal, with their pivots.
    removed: Vec<(usize, f64)>,
    /// The steps into and out of each of those when it was removed.
    inward: Sparse,
    outward: Sparse,
    /// The nodes of the dense stage, which removes them from last to first.
    core: Vec<usize>,
    /// Row and column `k` hold the steps out of and into `core[k]`; the diagonal has the pivots.
    dense: Array2<f64>,
}

impl Elimination {
    /// The factors of `block`, or `None` if they cost more than `budget` or the work is cancelled.
    pub(super) fn new(block: &Block, budget: Budget, cancel: &CancelToken) -> Option<Self> {
        let mut factors = Self::default();
        let mut leaks = block.leaks.clone();
        let size = block.len();
        if size <= SMALL || (size <= budget.dense && block.steps.entry_count() * 32 > size * size) {
            factors.core = (0..size).collect();
            factors.factor_core(&leaks, cancel, |node| block.steps.row(node))?;
        } else if block.steps.entry_count() * 3 <= budget.updates {
            let mut rows = Rows::new(block);
            factors.remove_sparse(&mut rows, &mut leaks, budget, cancel)?;
            factors.factor_core(&leaks, cancel, |node| {
                rows.targets[node].iter().map(|(&to, &p)| (to, p))
            })?;
        } else {
            return None;
        }
        Some(factors)
    }

    /// Replaces the right-hand side by the solution.
    pub(super) fn solve(&self, side: Side, vector: &mut [f64]) {
        let (passed_on, gathered, dense) = match side {
            Side::Weights => (&self.outward, &self.inward, self.dense.view()),
            Side::Values => (&self.inward, &self.outward, self.dense.t()),
        };
        for (row, &(node, pivot)) in self.removed.iter().enumerate() {
            passed_on.spread(row, vector[node] / pivot, vector);
        }
        let mut core: Vec<f64> = self.core.iter().map(|&node| vector[node]).collect();
        for k in (0..core.len()).rev() {
            let share = core[k] / dense[[k, k]];
            ArrayViewMut1::from(&mut core[..k]).scaled_add(share, &dense.slice(s![k, ..k]));
        }
        for (k, &node) in self.core.iter().enumerate() {
            let returning = dense.slice(s![..k, k]).dot(&ArrayView1::from(&core[..k]));
            core[k] = (core[k] + returning) / dense[[k, k]];
            vector[node] = core[k];
        }
        for (row, &(node, pivot)) in self.removed.iter().enumerate().rev() {
            vector[node] = (vector[node] + gathered.dot(row, vector)) / pivot;
        }
    }

    /// Removes the node of least fill until the rest are better served by the dense stage.
    fn remove_sparse(
        &mut self,
        rows: &mut Rows,
        leaks: &mut [f64],
        budget: Budget,
        cancel: &CancelToken,
    ) -> Option<()> {
        let mut queue: BinaryHeap<_> =
            (0..leaks.len()).map(|node| Reverse((rows.fill(node), node))).collect();
        let mut updates = 0;
        while let Some(&Reverse((queued, node))) = queue.peek() {
            let (fill, left) = (rows.fill(node), queue.len());
            if fill > queued {
                queue.pop();
                queue.push(Reverse((fill, node)));
                continue;
            }
            // A sparse update costs about a hundred dense ones.
            if left <= budget.dense && (left <= SMALL || fill * 100 > left * left) {
                break;
            }
            if updates + fill * left.saturating_sub(budget.dense).max(1) > budget.updates {
                break;
            }
            cancel.check().ok()?;
            queue.pop();
            updates += fill;
            self.remove(node, rows, leaks);
        }
        self.core = queue.into_iter().map(|entry| entry.0.1).collect();
        (self.core.len() <= budget.dense).then_some(())
    }

    fn remove(&mut self, node: usize, rows: &mut Rows, leaks: &mut [f64]) {
        // Sorted, so that rounding does not depend on the hasher's seed.
        let mut targets = Vec::from_iter(std::mem::take(&mut rows.targets[node]));
        let mut sources = Vec::from_iter(std::mem::take(&mut rows.sources[node]));
        targets.sort_unstable_by_key(|step| step.0);
        sources.sort_unstable();
        let pivot = leaks[node] + targets.iter().map(|step| step.1).sum::<f64>();
        for &(target, probability) in &targets {
            rows.sources[target].remove(&node);
            self.outward.push(target, probability);
        }
        for source in sources {
            let entering = rows.targets[source].remove(&node).unwrap_or_default();
            self.inward.push(source, entering);
            leaks[source] += entering * (leaks[node] / pivot);
            for &(target, probability) in targets.iter().filter(|step| step.0 != source) {
                rows.add(source, target, entering * (probability / pivot));
            }
        }
        self.inward.end_row();
        self.outward.end_row();
        self.removed.push((node, pivot));
    }

    fn factor_core<Steps>(
        &mut self,
        leaks: &[f64],
        cancel: &CancelToken,
        steps: impl Fn(usize) -> Steps,
    ) -> Option<()>
    where
        Steps: Iterator<Item = (usize, f64)>,
    {
        let size = self.core.len();
        let mut places = vec![0; leaks.len()];
        self.core.iter().enumerate().for_each(|(place, &node)| places[node] = place);
        self.dense = Array2::zeros((size, size));
        for (place, &node) in self.core.iter().enumerate() {
            steps(node).for_each(|(target, p)| self.dense[[place, places[target]]] += p);
        }
        let mut leaks: Vec<f64> = self.core.iter().map(|&node| leaks[node]).collect();
        for k in (0..size).rev() {
            cancel.check().ok()?;
            let (mut earlier, mut rest) = self.dense.view_mut().split_at(Axis(0), k);
            let pivot = leaks[k] + rest.slice(s![0, ..k]).sum();
            rest[[0, k]] = pivot;
            let onward = rest.slice(s![0, ..k]).mapv(|probability| probability / pivot);
            for (source, row) in earlier.outer_iter_mut().enumerate() {
                let entering = row[k];
                if entering != 0.0 {
                    row.split_at(Axis(0), k).0.scaled_add(entering, &onward);
                    leaks[source] += entering * (leaks[k] / pivot);
                }
            }
        }
        Some(())
    }
}

/// The steps among the nodes not yet removed, from both ends.
struct Rows {
    targets: Vec<HashMap<usize, f64>>,
    sources: Vec<HashSet<usize>>,
}

impl Rows {
    fn new(block: &Block) -> Self {
        let mut rows = Self {
            targets: vec![HashMap::default(); block.len()],
            sources: vec![HashSet::default(); block.len()],
        };
        for node in 0..block.len() {
            block.steps.row(node).for_each(|(target, p)| rows.add(node, target, p));
        }
        rows
    }

    fn add(&mut self, source: usize, target: usize, probability: f64) {
        *self.targets[source].entry(target).or_insert_with(|| {
            self.sources[target].insert(source);
            0.0
        }) += probability;
    }

    /// The updates that removing `node` takes.
    fn fill(&self, node: usize) -> usize {
        self.targets[node].len() * self.sources[node].len()
    }
}
