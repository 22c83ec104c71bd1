//! Limits on the L1 distance, which is #P-hard to compute exactly.

use std::collections::BinaryHeap;

use super::{Comparison, l1_grid, rows};
use crate::graph::{Both, times};
use crate::ranked::Ranked;
use crate::{Effort, Error, Interval};

const DEFAULT_TREE_STEPS: usize = 100_000;
/// The tree keeps what it explores, so more effort than this goes to the grid alone.
const MOST_TREE_STEPS: usize = 10_000_000;
const DEFAULT_GRID_STEPS: usize = 200_000_000;
/// A relative width at which the limits are taken to have met.
const EXACT: f64 = 1e-10;

impl Comparison<'_> {
    /// Limits on the sum over all sequences of the difference in probability, from 0 to 2.
    pub fn l1(&self, effort: Effort) -> Result<Interval, Error> {
        let affinity = self.affinity()?;
        let steps = effort.steps(DEFAULT_TREE_STEPS).min(MOST_TREE_STEPS);
        let limits =
            self.l1_by_hellinger()?.intersect(self.l1_by_tree(&affinity.of_futures, steps));
        self.graph.cancel.check()?;
        if limits.width() <= EXACT * limits.upper {
            return Ok(Interval::exact(limits.lower.midpoint(limits.upper)));
        }
        // The grid follows no step with under ten times this flow.
        let visits =
            affinity.system.rough_weights_from(0, l1_grid::LEAST_FLOW / 10.0 * limits.width())?;
        let steps = effort.steps(DEFAULT_GRID_STEPS);
        let on_grid = l1_grid::limits(&self.graph, &visits, &affinity.of_futures, limits, steps);
        self.graph.cancel.check()?;
        Ok(limits.intersect(on_grid))
    }

    pub(super) fn l1_by_hellinger(&self) -> Result<Interval, Error> {
        Ok(below([1.0; 2], self.affinity()?.of_futures[0]))
    }

    /// Sums over the sequences themselves, always opening the prefix about which least is known.
    fn l1_by_tree(&self, hellinger: &[f64], mut steps: usize) -> Interval {
        let (mut settled, mut rounding) = (0.0, 0.0);
        let mut open = BinaryHeap::from([Ranked(f64::INFINITY, (0, [1.0; 2]))]);
        while steps > 0
            && !self.graph.cancel.is_cancelled()
            && let Some(widest) = open.peek()
            && widest.0 * open.len() as f64 > EXACT / 100.0 * settled
        {
            let (node, mass) = widest.1;
            open.pop();
            // Each step rounds the mass that takes it.
            rounding += f64::EPSILON * (mass[0] + mass[1]);
            let [a, b] = times(mass, self.graph.nodes[node].stop);
            settled += (a - b).abs();
            for step in self.graph.steps(node) {
                steps = steps.saturating_sub(1);
                let mass = times(mass, step.p);
                let limits = below(mass, step.target().map_or(1.0, |target| hellinger[target]));
                match step.target() {
                    Some(target) if limits.width() > 0.0 => {
                        open.push(Ranked(limits.width(), (target, mass)));
                    }
                    _ => settled += limits.upper,
                }
            }
        }
        let settled = Interval { lower: settled - rounding, upper: settled + rounding };
        open.iter().fold(settled, |sum, &Ranked(_, (node, mass))| {
            let Interval { lower, upper } = below(mass, hellinger[node]);
            Interval { lower: sum.lower + lower, upper: sum.upper + upper }
        })
    }
}

/// Limits on the sum of `|a P(s) - b Q(s)|`, given the squared Hellinger distance of `P` and `Q`.
pub(super) fn below(mass @ [a, b]: Both<f64>, hellinger: f64) -> Interval {
    if hellinger == 0.0 {
        return Interval::exact((a - b).abs());
    }
    let least = 2.0 * (rows::hellinger_term(mass) + rows::geometric_mean(mass) * hellinger);
    let upper = rows::geometric_mean([least, 2.0 * (a + b) - least]).min(a + b);
    Interval { lower: least.max((a - b).abs()).min(upper), upper }
}
