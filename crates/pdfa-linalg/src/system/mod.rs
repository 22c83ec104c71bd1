//! The one solver: sparse substochastic systems, a strongly connected component at a time.

mod block;
mod components;
mod eliminate;
mod iterate;
#[cfg(feature = "lapack")]
mod lapack;
mod refine;
mod solver;
mod sparse;
#[cfg(test)]
mod tests;

use std::sync::{Arc, OnceLock};

use pdfa_core::CancelToken;

use crate::Error;
use block::{Block, Side};
use components::Components;
use solver::BlockSolver;
use sparse::Sparse;

/// A substochastic matrix `M`, prepared for solving `(I - Mᵀ) w = b` and `(I - M) x = b`.
///
/// Each row is given with its *leak*, the probability of leaving the system. A row's own loop is
/// whatever its leak and its other steps leave of one, so no small number is ever recovered by
/// subtraction and a loop of probability `1 - 1e-15` costs no accuracy.
#[derive(Debug)]
pub(crate) struct System {
    components: Arc<Components>,
    /// The steps between components: a row for each place in their order, with nodes as columns.
    exits: Sparse,
    /// One for each component.
    parts: Vec<Part>,
}

/// What systems whose steps differ only in probability have in common. The first of them finds it.
#[derive(Debug, Default)]
pub(crate) struct Shape(OnceLock<Arc<Components>>);

#[derive(Debug)]
enum Part {
    /// One node, with the probability of leaving it.
    Single(f64),
    Several(Box<BlockSolver>),
}

/// Collects the rows of a [`System`]. Nodes are numbered from 0 in the order of their rows.
#[derive(Clone, Debug, Default)]
pub(crate) struct SystemBuilder {
    /// Without loops.
    steps: Sparse,
    leaks: Vec<f64>,
    cancel: CancelToken,
}

impl SystemBuilder {
    /// A builder of a system whose solves fail once `cancel` is cancelled.
    pub(crate) fn new(cancel: &CancelToken) -> Self {
        Self { cancel: cancel.clone(), ..Self::default() }
    }

    /// Adds the next node's row: its leak, and its steps as `(node, probability)`.
    ///
    /// Together they should sum to one. A step may lead to a node whose row comes later, and
    /// steps to the same node add up.
    pub(crate) fn push_row(&mut self, leak: f64, steps: impl IntoIterator<Item = (usize, f64)>) {
        let row = self.leaks.len();
        let moves = steps.into_iter().filter(|step| step.0 != row);
        moves.for_each(|(node, probability)| self.steps.push(node, probability));
        self.steps.end_row();
        self.leaks.push(leak);
    }

    /// Adds a row whose negative steps take back part of what others pass on, as back-off needs.
    pub(crate) fn push_signed_row(&mut self, steps: impl Iterator<Item = (usize, f64)> + Clone) {
        self.push_row(1.0 - steps.clone().map(|step| step.1).sum::<f64>(), steps);
    }

    /// Factors the components for which that is affordable. It fails if one is never left, which
    /// in an automaton means that its ways out have underflowed.
    pub(crate) fn finish(self, shape: &Shape) -> Result<System, Error> {
        let Self { mut steps, leaks, cancel } = self;
        let components = Arc::clone(shape.0.get_or_init(|| Arc::new(components::find(&steps))));
        let Components { order, ends } = &*components;
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &node)| places[node as usize] = place as u32);
        steps.renumber_columns(&places);

        let mut exits = Sparse::default();
        let mut parts = Vec::with_capacity(ends.len());
        let mut start = 0;
        for &end in ends {
            cancel.check()?;
            let entries = order[start..end].iter().map(|&node| steps.columns(node as usize).len());
            let mut inside = match end - start {
                1 => Sparse::default(),
                size => Sparse::with_capacity(size, entries.sum()),
            };
            let mut ways_out = Vec::with_capacity(end - start);
            for &node in &order[start..end] {
                let mut way_out = leaks[node as usize];
                for (place, probability) in steps.row(node as usize) {
                    if let Some(local) = place.checked_sub(start) {
                        inside.push(local, probability);
                    } else {
                        exits.push(order[place] as usize, probability);
                        way_out += probability;
                    }
                }
                inside.end_row();
                exits.end_row();
                ways_out.push(way_out);
            }
            if ways_out.iter().all(|&way_out| way_out == 0.0) {
                return Err(Error::Overflow);
            }
            parts.push(match ways_out[..] {
                [way_out] => Part::Single(way_out),
                _ => {
                    Part::Several(Box::new(BlockSolver::new(Block::new(inside, ways_out), &cancel)))
                }
            });
            start = end;
        }
        Ok(System { components, exits, parts })
    }
}

impl System {
    /// The expected number of visits to each node by a walk that begins at `start`.
    pub(crate) fn weights_from(&self, start: usize) -> Result<Vec<f64>, Error> {
        self.rough_weights_from(start, 0.0)
    }

    /// The same, for choosing what to work on: each equation may be off by `tolerance`, unchecked.
    pub(crate) fn rough_weights_from(
        &self,
        start: usize,
        tolerance: f64,
    ) -> Result<Vec<f64>, Error> {
        let mut source = vec![0.0; self.components.order.len()];
        source[start] = 1.0;
        self.weights(source, tolerance)
    }

    /// Solves `(I - Mᵀ) w = b`: the visits to each node when `weights[i]` walks begin at `i`.
    ///
    /// With no `tolerance` and no negative entry, each result has a relative error below 1e-9. It
    /// fails if a result overflows, or a component defeats both elimination and iteration.
    fn weights(&self, mut weights: Vec<f64>, tolerance: f64) -> Result<Vec<f64>, Error> {
        let order = &self.components.order;
        let mut local = Vec::new();
        let mut end = order.len();
        for part in self.parts.iter().rev() {
            let places = end - part.len()..end;
            local.clear();
            local.extend(places.clone().map(|place| weights[order[place] as usize]));
            part.solve(Side::Weights, &mut local, tolerance)?;
            for (place, &weight) in places.zip(&local) {
                weights[order[place] as usize] = weight;
                self.exits.spread(place, weight, &mut weights);
            }
            end -= part.len();
        }
        Ok(weights)
    }

    /// Solves `(I - M) x = reward`: what a walk from each node earns, at `reward[i]` a visit to `i`.
    ///
    /// The accuracy and errors are those of [`Self::weights`].
    pub(crate) fn values(&self, reward: &[f64]) -> Result<Vec<f64>, Error> {
        let order = &self.components.order;
        let mut values = reward.to_vec();
        let mut local = Vec::new();
        let mut start = 0;
        for part in &self.parts {
            let places = start..start + part.len();
            let earned = |place| values[order[place] as usize] + self.exits.dot(place, &values);
            local.clear();
            local.extend(places.clone().map(earned));
            part.solve(Side::Values, &mut local, 0.0)?;
            for (place, &value) in places.zip(&local) {
                values[order[place] as usize] = value;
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
    fn solve(&self, side: Side, vector: &mut [f64], tolerance: f64) -> Result<(), Error> {
        match self {
            _ if vector.iter().all(|&entry| entry == 0.0) => {}
            Self::Single(way_out) => vector[0] /= way_out,
            Self::Several(solver) => solver.solve(side, vector, tolerance)?,
        }
        if vector.iter().all(|entry| entry.is_finite()) { Ok(()) } else { Err(Error::Overflow) }
    }
}
