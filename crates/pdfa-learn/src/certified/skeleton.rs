//! What is settled about a certificate from the model alone, before any data is seen.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use pdfa_core::{Pdfa, StateId};
use pdfa_linalg::{Analysis, Error};

use crate::pac::{Route, Way};

/// The model's likeliest states, and a tree that says which state of the source each stands for.
pub(super) struct Skeleton {
    /// Indexed by node: its state, its expected visits, and the probability of its likeliest suffix.
    pub(super) states: Vec<StateId>,
    pub(super) weights: Vec<f64>,
    pub(super) likeliest: Vec<f64>,
    /// By cell: the tree's edges are inside, and the other edges between nodes are pending.
    pub(super) ways: Vec<Way>,
    /// By cell: the node that a pending edge enters, and how often the model takes it.
    pub(super) edges: Vec<(u32, f32)>,
    /// The cells of the pending edges, in the order in which they should pass.
    pub(super) queue: Vec<usize>,
}

impl Skeleton {
    /// The tree holds each state's likeliest prefix, so that as many sequences as can get there.
    pub(super) fn of(model: &Pdfa) -> Result<Self, Error> {
        let (analysis, width) = (Analysis::new(model), Route::width(model));
        let visits = analysis.weights()?;
        let most = Route::most_nodes(model);
        let mut nodes = vec![None; model.state_count()];
        let (mut states, mut ways) = (Vec::new(), Vec::new());
        // The bits of a float that is not negative are in the order of its values.
        let mut frontier = BinaryHeap::from([(1f64.to_bits(), None::<usize>, model.start())]);
        while let Some((reach, cell, state)) = frontier.pop().filter(|_| states.len() < most) {
            if nodes[state.index()].is_some() {
                continue;
            }
            let node = states.len();
            nodes[state.index()] = Some(node as u32);
            states.push(state);
            ways.resize(ways.len() + width, Way::Out);
            cell.into_iter().for_each(|cell| ways[cell] = Way::Inside(node as u32));
            let edges = model.transitions(state).into_iter();
            frontier.extend(edges.filter(|edge| nodes[edge.target.index()].is_none()).map(
                |edge| {
                    let reach = f64::from_bits(reach) * edge.probability;
                    (reach.to_bits(), Some(node * width + edge.symbol.index()), edge.target)
                },
            ));
        }
        let mut edges = vec![(0, 0.0); ways.len()];
        for (node, &state) in states.iter().enumerate() {
            for edge in model.transitions(state) {
                let cell = node * width + edge.symbol.index();
                if let (Way::Out, Some(target)) = (ways[cell], nodes[edge.target.index()]) {
                    ways[cell] = Way::Pending;
                    edges[cell] = (target, (visits[state.index()] * edge.probability) as f32);
                }
            }
        }
        let likeliest = |&state: &StateId| {
            analysis.likeliest_suffixes(state, 1).pop().map_or(0.5, |best| libm::exp(best.log_prob))
        };
        let likeliest: Vec<f64> = states.iter().map(likeliest).collect();
        let weights: Vec<f64> = states.iter().map(|state| visits[state.index()]).collect();
        // An edge needs suffixes in proportion to the variance of its likeliest one.
        let pace = |cell: usize| {
            let (target, taken) = edges[cell];
            let p = likeliest[target as usize].clamp(0.01, 0.99);
            f64::from(taken) / (p * (1.0 - p))
        };
        let mut queue: Vec<_> =
            (0..ways.len()).filter(|&cell| ways[cell] == Way::Pending).collect();
        queue.sort_by_cached_key(|&cell| Reverse(pace(cell).to_bits()));
        Ok(Self { states, weights, likeliest, ways, edges, queue })
    }
}
