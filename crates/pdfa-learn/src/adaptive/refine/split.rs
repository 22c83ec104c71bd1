//! Moves that divide a state's incoming edges between it and a copy.
//!
//! A copy keeps the state's outgoing edges, so only the next token is affected and the gain is exact.

use rayon::prelude::*;

use crate::adaptive::census::{Census, UsedEdge};
use crate::adaptive::following::Following;
use crate::adaptive::prior::Prior;

/// If even the oddest edge gains less than this by leaving, the rest are not tried.
const HOPELESS: f64 = -3.0;

/// The most times that every edge is offered the other side.
const SWEEPS: usize = 3;

/// Some of the edges into `state`, which would do better with a copy of it.
pub(super) struct Split {
    pub(super) state: u32,
    pub(super) edges: Vec<u32>,
    pub(super) gain: f64,
}

/// Two rows of next-token counts, dense, and zero between uses.
struct Sides<'a> {
    prior: &'a Prior,
    census: &'a Census,
    following: &'a Following,
    counts: [Vec<u32>; 2],
    totals: [u32; 2],
    /// By an edge's own token: how many such edges each side has.
    entrances: [Vec<u32>; 2],
}

/// Every split that gains more than `state_cost` once edges have these `targets`, the best first.
pub(super) fn find(
    census: &Census,
    following: &Following,
    targets: &[u32],
    prior: &Prior,
    state_cost: f64,
) -> Vec<Split> {
    let mut entering = census.entering(targets.iter().copied());
    if let Some(ground) = census.ground {
        entering[ground as usize].clear();
    }
    let zeros = || [0, 1].map(|_| vec![0; prior.token_kinds()]);
    let sides =
        || Sides { prior, census, following, counts: zeros(), totals: [0; 2], entrances: zeros() };
    let mut splits: Vec<Split> = (entering.into_par_iter().enumerate())
        .with_min_len(16)
        .map_init(sides, |sides, (state, edges)| {
            let mut found: Vec<Split> = Vec::new();
            let mut groups = vec![(edges, None::<f64>)];
            while let Some((edges, gain)) = groups.pop() {
                match sides.bisect(&edges).filter(|(_, gain)| *gain > state_cost) {
                    Some(([kept, moved], further)) => {
                        groups.push((kept, gain));
                        groups.push((moved, Some(gain.map_or(further, |gain| gain.min(further)))));
                    }
                    None => {
                        found.extend(gain.map(|gain| Split { state: state as u32, edges, gain }))
                    }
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
        let census = self.census;
        let edge = |index: usize| &census.edges[edges[index] as usize];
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
        for _ in 0..if gain > HOPELESS { SWEEPS } else { 0 } {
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
        let mut tokens = [0.0; 2];
        for (index, &side) in side.iter().enumerate() {
            self.remove(edge(index), side);
            tokens[side] += f64::from(self.entrances[side][usize::from(edge(index).token)] == 0);
            parts[side ^ first].push(edges[index]);
        }
        // Among many tokens, some division fits the noise. This is the log of the number of them.
        let [kept, moved, all] =
            [tokens[0], tokens[1], tokens[0] + tokens[1]].map(|count| libm::lgamma(count + 1.0));
        Some((parts, gain - (all - kept - moved)))
    }

    /// The change in score, the prior on targets included, if `edge` leaves side `from`.
    fn crossing_gain(&self, edge: &UsedEdge, from: usize) -> f64 {
        let (prior, to) = (self.prior, from ^ 1);
        let mut gain = prior.total(self.totals[from]) - prior.total(self.totals[from] - edge.count)
            + prior.total(self.totals[to])
            - prior.total(self.totals[to] + edge.count);
        for (token, count) in self.following.after(edge) {
            let (left, joined) =
                (self.counts[from][usize::from(token)], self.counts[to][usize::from(token)]);
            gain += prior.cell(token, left - count) - prior.cell(token, left)
                + prior.cell(token, joined + count)
                - prior.cell(token, joined);
        }
        let alike = |side: usize| self.entrances[side][usize::from(edge.token)] as f32;

        gain + f64::from(((alike(to) + 0.5) / (alike(from) - 1.0 + 0.5)).ln())
    }

    fn add(&mut self, edge: &UsedEdge, side: usize) {
        for (token, count) in self.following.after(edge) {
            self.counts[side][usize::from(token)] += count;
        }
        self.totals[side] += edge.count;
        self.entrances[side][usize::from(edge.token)] += 1;
    }

    fn remove(&mut self, edge: &UsedEdge, side: usize) {
        for (token, count) in self.following.after(edge) {
            self.counts[side][usize::from(token)] -= count;
        }
        self.totals[side] -= edge.count;
        self.entrances[side][usize::from(edge.token)] -= 1;
    }
}
