//! The one solver: sparse substochastic systems, a strongly connected component at a time.

mod block;
mod components;
mod eliminate;
mod iterate;
#[cfg(feature = "lapack")]
mod lapack;
mod refine;
mod sparse;

use crate::Error;
use block::{Block, BlockSolver};
pub(crate) use sparse::Sparse;

/// A substochastic matrix `M`, prepared for solving `(I - Mᵀ) w = b` and `(I - M) x = b`.
///
/// Each row is given with its *leak*, the probability of leaving the system. A row's own loop is
/// whatever its leak and its other steps leave of one, so no small number is ever recovered by
/// subtraction and a loop of probability `1 - 1e-15` costs no accuracy.
///
/// ```
/// // Node 0 leads to node 1, which nearly always returns.
/// let mut builder = pdfa_linalg::SystemBuilder::new();
/// builder.push_row(0.0, [(1, 1.0)]);
/// builder.push_row(1e-15, [(0, 1.0 - 1e-15)]);
/// let visits = builder.finish()?.weights_from(0)?;
/// assert!((visits[1] / 1e15 - 1.0).abs() < 1e-12);
/// # Ok::<(), pdfa_linalg::Error>(())
/// ```
#[derive(Debug)]
pub struct System {
    /// The nodes by component, each component after those that it leads to.
    order: Vec<u32>,
    /// The steps between components: a row for each place in `order`, with nodes as columns.
    exits: Sparse,
    parts: Vec<Part>,
}

#[derive(Debug)]
enum Part {
    /// One node, with the probability of leaving it.
    Single(f64),
    Several(Box<BlockSolver>),
}

/// Collects the rows of a [`System`]. Nodes are numbered from 0 in the order of their rows.
#[derive(Clone, Debug, Default)]
pub struct SystemBuilder {
    /// Without loops.
    steps: Sparse,
    leaks: Vec<f64>,
    fault: Option<Error>,
}

/// Which of the two systems to solve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Side {
    /// `(I - Mᵀ) w = b`.
    Weights,
    /// `(I - M) x = b`.
    Values,
}

impl SystemBuilder {
    /// A builder with no rows.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the next node's row: its leak, and its steps as `(node, probability)`.
    ///
    /// Together they should sum to one. A step may lead to a node whose row comes later, and
    /// steps to the same node add up.
    pub fn push_row(&mut self, leak: f64, steps: impl IntoIterator<Item = (usize, f64)>) {
        let row = self.leaks.len();
        let mut bad = None;
        let mut check = |value: f64| {
            if !(value >= 0.0 && value.is_finite()) {
                bad = Some(Error::BadNumber { row, value });
            }
        };
        check(leak);
        self.push_unchecked(leak, steps.into_iter().inspect(|step| check(step.1)));
        self.fault = self.fault.take().or(bad);
    }

    /// Adds a row whose negative steps take back part of what others pass on, as back-off needs.
    pub(crate) fn push_signed_row(&mut self, steps: impl Iterator<Item = (usize, f64)> + Clone) {
        let leak = 1.0 - steps.clone().map(|step| step.1).sum::<f64>();
        self.push_unchecked(leak, steps);
    }

    fn push_unchecked(&mut self, leak: f64, steps: impl IntoIterator<Item = (usize, f64)>) {
        for (node, probability) in steps {
            if node != self.leaks.len() && probability != 0.0 {
                self.steps.push(node, probability);
            }
        }
        self.steps.end_row();
        self.leaks.push(leak);
    }

    /// Finds the components and factors those for which that is affordable.
    ///
    /// # Errors
    ///
    /// If a number is negative or not finite, a step leads to a node that has no row, or some
    /// class of nodes is never left.
    pub fn finish(self) -> Result<System, Error> {
        let Self { steps, leaks, fault } = self;
        fault.map_or(Ok(()), Err)?;
        let nodes = leaks.len();
        let mut targets = (0..nodes).flat_map(|row| steps.columns(row));
        if let Some(&node) = targets.find(|&&node| node as usize >= nodes) {
            return Err(Error::OutOfRange { node: node as usize, nodes });
        }
        let components::Components { order, ends } = components::find(&steps);
        let mut places = vec![0; nodes];
        order.iter().enumerate().for_each(|(place, &node)| places[node as usize] = place as u32);

        let mut exits = Sparse::default();
        let mut parts = Vec::with_capacity(ends.len());
        let mut start = 0;
        for end in ends {
            let mut inside = Sparse::default();
            let mut ways_out = Vec::with_capacity(end - start);
            for &node in &order[start..end] {
                let mut way_out = leaks[node as usize];
                for (target, probability) in steps.row(node as usize) {
                    if let Some(local) = (places[target] as usize).checked_sub(start) {
                        inside.push(local, probability);
                    } else {
                        exits.push(target, probability);
                        way_out += probability;
                    }
                }
                inside.end_row();
                exits.end_row();
                ways_out.push(way_out);
            }
            if ways_out.iter().all(|&way_out| way_out == 0.0) {
                return Err(Error::NeverStops { node: order[start] as usize, size: end - start });
            }
            parts.push(match ways_out[..] {
                [way_out] => Part::Single(way_out),
                _ => Part::Several(Box::new(BlockSolver::new(Block::new(inside, ways_out)))),
            });
            start = end;
        }
        Ok(System { order, exits, parts })
    }
}

impl System {
    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.order.len()
    }

    /// The expected number of visits to each node by a walk that begins at `start`.
    ///
    /// # Errors
    ///
    /// As for [`Self::weights`].
    ///
    /// # Panics
    ///
    /// If `start` is not a node.
    pub fn weights_from(&self, start: usize) -> Result<Vec<f64>, Error> {
        let mut source = vec![0.0; self.node_count()];
        source[start] = 1.0;
        self.weights(&source)
    }

    /// Solves `(I - Mᵀ) w = source`: the visits to each node when `source[i]` walks begin at `i`.
    ///
    /// If `source` has no negative entry, each result has a relative error below 1e-9.
    ///
    /// # Errors
    ///
    /// If a result overflows, or a component defeats both elimination and iteration.
    ///
    /// # Panics
    ///
    /// If `source` does not have an entry for each node.
    pub fn weights(&self, source: &[f64]) -> Result<Vec<f64>, Error> {
        assert_eq!(source.len(), self.node_count(), "a source has an entry for each node");
        let mut weights = source.to_vec();
        let mut local = Vec::new();
        let mut end = self.node_count();
        for part in self.parts.iter().rev() {
            let places = end - part.len()..end;
            local.clear();
            local.extend(places.clone().map(|place| weights[self.order[place] as usize]));
            part.solve(Side::Weights, &mut local)?;
            for (place, &weight) in places.zip(&local) {
                weights[self.order[place] as usize] = weight;
                self.exits.spread(place, weight, &mut weights);
            }
            end -= part.len();
        }
        Ok(weights)
    }

    /// Solves `(I - M) x = reward`: what a walk from each node earns, at `reward[i]` a visit to `i`.
    ///
    /// The accuracy, errors and panics are those of [`Self::weights`].
    pub fn values(&self, reward: &[f64]) -> Result<Vec<f64>, Error> {
        assert_eq!(reward.len(), self.node_count(), "a reward has an entry for each node");
        let mut values = reward.to_vec();
        let mut local = Vec::new();
        let mut start = 0;
        for part in &self.parts {
            let places = start..start + part.len();
            let earned =
                |place| values[self.order[place] as usize] + self.exits.dot(place, &values);
            local.clear();
            local.extend(places.clone().map(earned));
            part.solve(Side::Values, &mut local)?;
            for (place, &value) in places.zip(&local) {
                values[self.order[place] as usize] = value;
            }
            start += part.len();
        }
        Ok(values)
    }
}

impl Part {
    fn len(&self) -> usize {
        match self {
            Self::Single(_) => 1,
            Self::Several(solver) => solver.len(),
        }
    }

    /// Replaces the right-hand side by the solution.
    fn solve(&self, side: Side, vector: &mut [f64]) -> Result<(), Error> {
        match self {
            _ if vector.iter().all(|&entry| entry == 0.0) => {}
            Self::Single(way_out) => vector[0] /= way_out,
            Self::Several(solver) => solver.solve(side, vector)?,
        }
        if vector.iter().all(|entry| entry.is_finite()) { Ok(()) } else { Err(Error::Overflow) }
    }
}
