//! Limits on the L1 distance from a grid of likelihood ratios.
//!
//! With `P` and `Q` the futures of a pair of states, let `m(r)` be the sum of `min(r P(s), Q(s))`.
//! The distance is `2 - 2 m(1)` at the start, and `m` at one pair is a sum of `m` at the next ones
//! with `r` multiplied by the step's ratio. Each pair keeps two limits on `m` at each ratio of a
//! geometric grid. As `m` is concave and increasing, interpolating gives a lower limit. Any set of
//! sequences `E` gives the upper limit `r P(E) + Q(not E)`, and a step reuses the set chosen for the
//! nearest ratio. So both limits hold after every sweep, and their error is quadratic in the spacing.

use std::ops::Range;

use super::{l1, rows};
use crate::Interval;
use crate::graph::{Both, Graph};

/// The fewest and the most ratios on each side of 1.
const HALF_WIDTHS: Range<usize> = 12..4096;
/// The most pairs times ratios, and the most steps followed: under 200 MB for each.
const MOST_CELLS: usize = 8_000_000;
const MOST_MOVES: usize = 4_000_000;
/// The least flow of a step that is followed, as a share of the width of the known limits.
pub(super) const LEAST_FLOW: f64 = 1e-7;
/// Covers rounding, and rows that sum to one only within the model's tolerance, at each visit.
const SLACK: f64 = 2e-9;

/// A step that the grid follows.
struct Move {
    /// The target's place among the pairs kept.
    target: usize,
    p: Both<f64>,
}

/// A pair that the grid keeps.
struct Pair {
    node: usize,
    moves: Vec<Move>,
    /// The probabilities of the steps too rare to follow.
    skipped: Both<f64>,
}

/// At each ratio: the lower limit, `P(E)` and `Q(not E)`.
type Limits = [Vec<f64>; 3];

/// Narrows `known`. `visits` and `hellinger` are the weights and values of the affinity system.
pub(super) fn limits(
    graph: &Graph,
    visits: &[f64],
    hellinger: &[f64],
    known: Interval,
    steps: usize,
) -> Interval {
    let length: f64 = graph.pairs().map(|node| visits[node]).sum();
    // What the first limits leave unknown fades by a factor e in about one sequence's length.
    let expected_sweeps = (3.0 * length + 6.0) as usize;
    let per_sweep = steps / expected_sweeps;
    let affordable = (per_sweep / (2 * HALF_WIDTHS.start)).min(MOST_MOVES);
    let Some(pairs) = busiest(graph, visits, known.width(), affordable, steps / 20) else {
        return known;
    };
    let moves: usize = pairs.iter().map(|pair| pair.moves.len() + 3).sum();
    let half = (per_sweep / moves).min(MOST_CELLS / pairs.len()) / 2;
    let grid = Grid::new(half.clamp(HALF_WIDTHS.start, HALF_WIDTHS.end), hellinger[0]);

    let mut limits: Vec<Limits> =
        pairs.iter().map(|p| grid.first_limits(hellinger[p.node])).collect();
    let mut next = limits[0].clone();
    let mut found = Interval { lower: 0.0, upper: 2.0 };
    let mut earlier_width = f64::INFINITY;
    for sweep in 1..=steps / (moves * grid.ratios.len()) {
        for (place, pair) in pairs.iter().enumerate().rev() {
            if graph.cancel.is_cancelled() {
                return found;
            }
            grid.update(pair, graph.nodes[pair.node].stop, &limits, &mut next);
            next[0].iter_mut().zip(&limits[place][0]).for_each(|(new, old)| *new = new.max(*old));
            std::mem::swap(&mut limits[place], &mut next);
        }
        let [least, first, second] = limits[0].each_ref().map(|limit| limit[grid.half]);
        found.lower = found.lower.max(2.0 - 2.0 * (first + second) - SLACK * length);
        found.upper = found.upper.min(2.0 - 2.0 * least + SLACK * length);
        if sweep % expected_sweeps == 0 {
            if found.width() > 0.95 * earlier_width {
                break;
            }
            earlier_width = found.width();
        }
    }
    tracing::debug!(
        pairs = pairs.len(),
        moves,
        ratios = grid.ratios.len(),
        ?found,
        "swept the grid"
    );
    found
}

/// The pairs and steps that carry nearly all the flow, within `affordable` steps, start first.
/// It gives up after looking at `looks` steps.
fn busiest(
    graph: &Graph,
    visits: &[f64],
    width: f64,
    affordable: usize,
    mut looks: usize,
) -> Option<Vec<Pair>> {
    let mut least_flow = LEAST_FLOW * width;
    // Skipping a step costs at most its flow, and a step carries at most the flow of its pair.
    'coarser: while affordable > 0 && least_flow < 0.01 * width {
        let mut places = foldhash::HashMap::from_iter([(0, 0)]);
        let mut nodes = vec![0];
        let (mut pairs, mut moves, mut lost) = (Vec::new(), 0, 0.0);
        while let Some(&node) = nodes.get(pairs.len()) {
            graph.cancel.check().ok()?;
            let mut pair = Pair { node, moves: Vec::new(), skipped: [0.0; 2] };
            for step in graph.steps(node) {
                looks = looks.checked_sub(1)?;
                let Some(target) = step.target() else { continue };
                let flow = visits[node] * rows::geometric_mean(step.p);
                if flow < least_flow {
                    pair.skipped = [0, 1].map(|side| pair.skipped[side] + step.p[side]);
                    lost += flow;
                    continue;
                }
                let target = *places.entry(target).or_insert_with(|| {
                    nodes.push(target);
                    nodes.len() - 1
                });
                pair.moves.push(Move { target, p: step.p });
            }
            moves += pair.moves.len() + 3;
            pairs.push(pair);
            if moves > affordable || pairs.len() * 2 * HALF_WIDTHS.start > MOST_CELLS {
                least_flow *= 8.0;
                continue 'coarser;
            }
        }
        return (lost < width).then_some(pairs);
    }
    None
}

struct Grid {
    /// The place of the ratio 1.
    half: usize,
    /// The log of the factor between neighbours.
    spacing: f64,
    ratios: Vec<f64>,
}

impl Grid {
    fn new(half: usize, hellinger: f64) -> Self {
        // The deviation that the log ratio of a whole sequence would have if it were normal.
        let deviation = (-8.0 * (-hellinger).ln_1p()).sqrt();
        let reach = (deviation * (half as f64).ln()).min(2.0 * (half as f64).ln());
        let spacing = reach / half as f64;
        let ratios = (0..=2 * half).map(|k| ((k as f64 - half as f64) * spacing).exp()).collect();
        Self { half, spacing, ratios }
    }

    fn first_limits(&self, hellinger: f64) -> Limits {
        let each = |limit: &dyn Fn(f64) -> f64| self.ratios.iter().map(|&r| limit(r)).collect();
        [
            each(&|ratio| (ratio + 1.0 - l1::below([ratio, 1.0], hellinger).upper) / 2.0),
            each(&|ratio| f64::from(ratio < 1.0)),
            each(&|ratio| f64::from(ratio >= 1.0)),
        ]
    }

    fn update(&self, pair: &Pair, stop: Both<f64>, limits: &[Limits], next: &mut Limits) {
        let [least, first, second] = next;
        for (k, ratio) in self.ratios.iter().enumerate() {
            least[k] = (ratio * stop[0]).min(stop[1]);
            let lighter = |[a, b]: Both<f64>| if ratio * a < b { [a, 0.0] } else { [0.0, b] };
            let (stopping, skipped) = (lighter(stop), lighter(pair.skipped));
            (first[k], second[k]) = (stopping[0] + skipped[0], stopping[1] + skipped[1]);
        }
        for &Move { target, p: [a, b] } in &pair.moves {
            let [their_least, their_first, their_second] = &limits[target];
            let shift = ((a.ln() - b.ln()) / self.spacing).clamp(-1e9, 1e9);
            // Off the grid, all of the target's sequences go to the lighter side.
            let (inside, from) = self.overlap(shift.round(), 0);
            add_scaled(&mut first[inside.clone()], a, &their_first[from..]);
            add_scaled(&mut second[inside.clone()], b, &their_second[from..]);
            first[..inside.start].iter_mut().for_each(|sum| *sum += a);
            second[inside.end..].iter_mut().for_each(|sum| *sum += b);

            let (inside, from) = self.overlap(shift.floor(), 1);
            let upper_share =
                ((shift - shift.floor()) * self.spacing).exp_m1() / self.spacing.exp_m1();
            add_scaled(&mut least[inside.clone()], b * (1.0 - upper_share), &their_least[from..]);
            add_scaled(&mut least[inside.clone()], b * upper_share, &their_least[from + 1..]);
            add_scaled(
                &mut least[..inside.start],
                a * their_least[0] / self.ratios[0],
                &self.ratios,
            );
            least[inside.end..].iter_mut().for_each(|sum| *sum += b * their_least[2 * self.half]);
        }
    }

    /// The places `k` for which `k + shift` and the `extra` after it are on the grid, and the
    /// first such `k + shift`.
    fn overlap(&self, shift: f64, extra: usize) -> (Range<usize>, usize) {
        let size = self.ratios.len() as f64;
        let start = (-shift).clamp(0.0, size);
        let end = (size - extra as f64 - shift).clamp(start, size);
        (start as usize..end as usize, if start < end { (start + shift) as usize } else { 0 })
    }
}

#[inline]
fn add_scaled(sums: &mut [f64], scale: f64, terms: &[f64]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += scale * term);
}
