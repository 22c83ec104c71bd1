//! Reads the corpus through a graph, a block at a time.
//!
//! Each step waits for the load before it, so several sequences are read side by side. What is
//! done with the edges is left to loops of its own, in which nothing waits.

use super::corpus::{STOP, Token};

/// The positions in a block. Its edges stay in the fastest cache.
pub(super) const BLOCK: usize = 4096;

const LANES: usize = 4;

/// How far a lane's start may move to reach the start of a sequence.
const REACH: usize = BLOCK / LANES / 2;

/// An edge and the state that it enters. The default, edge 0 into state 0, begins every sequence.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Step {
    pub(super) edge: u32,
    pub(super) target: u32,
}

/// Calls `visit` with each block's first position and the edge that leads to each of its positions.
///
/// `step(state, token)` must give the default for a stop.
#[inline]
pub(super) fn walk(
    tokens: &[Token],
    mut step: impl FnMut(u32, Token) -> Step,
    mut visit: impl FnMut(usize, &[u32]),
) {
    let mut edges = [0; BLOCK];
    let mut carried = Step::default();
    for (first, block) in (0..).step_by(BLOCK).zip(tokens.chunks(BLOCK)) {
        let bounds = lane_bounds(block);
        let mut at = [Step::default(); LANES];
        at[0] = carried;
        let together = bounds.windows(2).map(|pair| pair[1] - pair[0]).min().unwrap_or(0);
        for offset in 0..together {
            for (at, start) in at.iter_mut().zip(bounds) {
                edges[(start + offset) % BLOCK] = at.edge;
                *at = step(at.target, block[start + offset]);
            }
        }
        for (mut at, lane) in
            at.into_iter().zip(bounds.windows(2)).filter(|(_, lane)| lane[0] < lane[1])
        {
            for position in lane[0] + together..lane[1] {
                edges[position] = at.edge;
                at = step(at.target, block[position]);
            }
            carried = at;
        }
        visit(first, &edges[..block.len()]);
    }
}

/// Where each lane starts, then the block's end. A lane with no sequence to start at is empty.
fn lane_bounds(block: &[Token]) -> [usize; LANES + 1] {
    let mut bounds = [0; LANES + 1];
    bounds[LANES] = block.len();
    for lane in (1..LANES).rev() {
        let even = lane * block.len() / LANES;
        let stop =
            block[even..bounds[lane + 1]].iter().take(REACH).position(|&token| token == STOP);
        bounds[lane] = stop.map_or(bounds[lane + 1], |offset| even + offset + 1);
    }
    bounds
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;

    #[test]
    fn agrees_with_a_plain_walk_at_any_length_of_sequence() {
        let step = |state: u32, token: Token| match token {
            STOP => Step::default(),
            _ => {
                Step { edge: state * 3 + u32::from(token), target: (state + u32::from(token)) % 7 }
            }
        };
        let mut rng = pdfa_core::seeded_rng(1);
        for (length, stop) in
            [(1, 1.0), (5, 0.5), (9000, 0.9), (9000, 0.1), (40_000, 0.002), (9000, 0.0)]
        {
            let tokens: Vec<Token> = (0..length)
                .map(|_| if rng.random_bool(stop) { STOP } else { rng.random_range(1..3) })
                .collect();
            let plain = tokens.iter().scan(Step::default(), |at, &token| {
                Some(std::mem::replace(at, step(at.target, token)).edge)
            });
            let mut found: Vec<u32> = Vec::new();
            walk(&tokens, step, |first, edges| {
                assert_eq!(first, found.len());
                found.extend(edges);
            });
            assert_eq!(found, Vec::<u32>::from_iter(plain), "{length} tokens, stop {stop}");
        }
    }
}
