//! Moves that divide a state's incoming edges between it and a copy.
//!
//! A copy keeps the state's outgoing edges, so only the next token is affected and the gain is exact.

use rayon::prelude::*;

use crate::search::corpus::STOP;
use crate::search::counts::{TransitionCounts, UsedEdge};
use crate::search::following::Following;
use crate::search::prior::Prior;
use crate::search::score::Score;

/// Some of the edges into a state, which would do better with a copy of it.
pub(super) struct Split {
    pub(super) edges: Vec<u32>,
    pub(super) gain: f64,
}

/// Two rows of next-token counts, dense, and zero between uses.
struct Sides<'a> {
    prior: &'a Prior,
    graph: &'a TransitionCounts,
    following: &'a Following,
    counts: [Vec<u32>; 2],
    totals: [u32; 2],
    edges: [u32; 2],
    /// By an edge's own token: how many such edges each side has.
    entering: [Vec<u32>; 2],
}

/// Every split that gains more than the penalty once edges have these `targets`, the best first.
pub(super) fn find(
    graph: &TransitionCounts,
    following: &Following,
    targets: &[u32],
    &Score { ref prior, state_penalty, .. }: &Score,
) -> Vec<Split> {
    let mut entering = vec![Vec::new(); graph.states().len()];
    (0..).zip(targets).for_each(|(edge, &target)| entering[target as usize].push(edge));
    let zeros = || [0, 1].map(|_| vec![0; prior.token_kinds()]);
    let sides = || Sides {
        prior,
        graph,
        following,
        counts: zeros(),
        totals: [0; 2],
        edges: [0; 2],
        entering: zeros(),
    };
    let mut splits: Vec<Split> = entering
        .into_par_iter()
        .with_min_len(16)
        .map_init(sides, |sides, edges| {
            let mut found: Vec<Split> = Vec::new();
            let mut groups = vec![(edges, None::<f64>)];
            while let Some((edges, gain)) = groups.pop() {
                match sides.bisect(&edges).filter(|(_, gain)| *gain > state_penalty) {
                    Some(([kept, moved], further)) => {
                        groups.push((kept, gain));
                        groups.push((moved, Some(gain.map_or(further, |gain| gain.min(further)))));
                    }
                    None => found.extend(gain.map(|gain| Split { edges, gain })),
                }
            }
            found
        })
        .flatten()
        .collect();
    splits.sort_by(|a, b| b.gain.total_cmp(&a.gain));
    splits
}

impl Sides<'_> {
    /// Divides `edges` in two, starting from the one least like the rest, and gives the gain.
    /// The edge that stands for the start stays in the first part.
    fn bisect(&mut self, edges: &[u32]) -> Option<([Vec<u32>; 2], f64)> {
        if edges.len() < 2 {
            return None;
        }
        let graph = self.graph;
        let edge = |index: usize| graph.edge(edges[index]);
        let mut side = vec![0; edges.len()];
        (0..edges.len()).for_each(|index| self.add(edge(index), 0));
        let (mut gain, seed) = (0..edges.len())
            .map(|index| (self.crossing_gain(edge(index), 0), index))
            .max_by(|a, b| a.0.total_cmp(&b.0))?;
        let cross = |sides: &mut Self, index: usize, side: &mut [usize]| {
            sides.remove(edge(index), side[index]);
            side[index] ^= 1;
            sides.add(edge(index), side[index]);
        };
        cross(self, seed, &mut side);
        for _ in 0..2 {
            let before = gain;
            for index in 0..edges.len() {
                let step = self.crossing_gain(edge(index), side[index]);
                if step > 0.0 && self.totals[side[index]] > edge(index).count {
                    cross(self, index, &mut side);
                    gain += step;
                }
            }
            if gain < before + 1.0 {
                break;
            }
        }
        let first =
            if edges[0] == 0 { side[0] } else { usize::from(self.totals[1] > self.totals[0]) };
        let mut parts = [Vec::new(), Vec::new()];
        for (index, &side) in side.iter().enumerate() {
            self.remove(edge(index), side);
            parts[side ^ first].push(edges[index]);
        }
        Some((parts, gain))
    }

    /// The change in score, the prior on targets included, if `edge` leaves side `from`.
    fn crossing_gain(&self, edge: UsedEdge, from: usize) -> f64 {
        let (prior, to) = (self.prior, from ^ 1);
        let stops =
            || self.following.after(edge).find(|cell| cell.0 == STOP).map_or(0, |cell| cell.1);
        let held = |side: usize| self.counts[side][usize::from(STOP)];
        let mut gain = prior.total(self.totals[from], || held(from))
            - prior.total(self.totals[from] - edge.count, || held(from) - stops())
            + prior.total(self.totals[to], || held(to))
            - prior.total(self.totals[to] + edge.count, || held(to) + stops());
        for (token, count) in self.following.after(edge) {
            let (left, joined) =
                (self.counts[from][usize::from(token)], self.counts[to][usize::from(token)]);
            gain += prior.cell(token, left - count) - prior.cell(token, left)
                + prior.cell(token, joined + count)
                - prior.cell(token, joined);
        }
        // An edge is expected to join those on its token, and failing that the larger side.
        // Otherwise, among many tokens, some division would fit the noise.
        let all = (self.edges[0] + self.edges[1]) as f32;
        let pull = |side: usize, itself: u32| {
            let alike = self.entering[side][usize::from(edge.token)] - itself;
            alike as f32 + ((self.edges[side] - itself) as f32 + 0.5) / all
        };
        gain + f64::from((pull(to, 0) / pull(from, 1)).ln())
    }

    fn add(&mut self, edge: UsedEdge, side: usize) {
        for (token, count) in self.following.after(edge) {
            self.counts[side][usize::from(token)] += count;
        }
        self.totals[side] += edge.count;
        self.edges[side] += 1;
        self.entering[side][usize::from(edge.token)] += 1;
    }

    fn remove(&mut self, edge: UsedEdge, side: usize) {
        for (token, count) in self.following.after(edge) {
            self.counts[side][usize::from(token)] -= count;
        }
        self.totals[side] -= edge.count;
        self.edges[side] -= 1;
        self.entering[side][usize::from(edge.token)] -= 1;
    }
}
