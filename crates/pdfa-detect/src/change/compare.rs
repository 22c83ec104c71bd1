//! The permutation test between groups.

use std::ops::Range;

use pdfa_core::seeded_rng;
use rand::seq::SliceRandom;

use super::context::{self, Difference};
use super::edges::uncut_steps;
use super::links::Link;
use super::steps::{Aspect, Bundle, Information, MOST_BUNDLES, Steps, reaches};
use super::study::Study;
use crate::DetectError;

/// The most places that are described.
const MOST_DIFFERENCES: usize = 20;

/// How some groups differ.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// For any difference at all.
    pub p_value: f64,
    /// The places whose corrected p-value is within the rate, largest effect first.
    pub differences: Vec<Difference>,
}

impl Study {
    /// Compares groups of cases, which follow each other in the log and have these `sizes`.
    ///
    /// # Errors
    ///
    /// If it is cancelled.
    ///
    /// # Panics
    ///
    /// If a group is empty, or the sizes do not sum to the log's.
    pub fn compare(&self, sizes: &[usize]) -> Result<Comparison, DetectError> {
        let mut end = 0;
        let next = |&size: &usize| {
            end += size;
            end - size..end
        };
        let groups: Vec<_> = sizes.iter().map(next).collect();
        assert!(end == self.log.len() && !sizes.contains(&0), "the groups make up the log");
        let (links, most_steps) = (Link::between(self, &groups)?, uncut_steps(self, &groups));
        self.compare_ranges(&groups, &links, |case| most_steps[case], None)
    }

    /// Compares ranges that follow each other. If they are the two sides of a change, what `changed`
    /// comes first, and at least the clearest of that is described.
    pub(super) fn compare_ranges(
        &self,
        groups: &[Range<usize>],
        links: &[Link],
        most_steps: impl Fn(usize) -> usize,
        changed: Option<Aspect>,
    ) -> Result<Comparison, DetectError> {
        let all = groups[0].start..groups[groups.len() - 1].end;
        let (steps, mut rng) =
            (Steps::of(self, all.clone(), true, links, most_steps)?, seeded_rng(self.seed));
        let smallest = groups.iter().map(Range::len).min().unwrap_or(0);
        let size = (all.len() / MOST_BUNDLES).min(smallest / 64).max(1);
        let (mut bundles, mut sizes) = (Vec::new(), Vec::new());
        // The largest group goes last, where it is counted as what the others leave.
        let mut order: Vec<usize> = (0..groups.len()).collect();
        order.sort_by_key(|&group| groups[group].len());
        for &group in &order {
            let mut cases: Vec<_> = groups[group].clone().map(|case| case - all.start).collect();
            cases.shuffle(&mut rng);
            sizes.push(cases.len() / size);
            bundles.extend(steps.bundles(&cases, size));
        }
        let mut bundles: Vec<&Bundle> = bundles.iter().collect();
        let totals = add_up(&bundles, steps.cells.len());
        sizes.pop();
        let moved = sizes.iter().sum();
        let counts = count(&bundles, &sizes, &totals);
        let observed = ratios(&steps, &counts);

        // Many small differences show in the sum, and one large one in the maximum.
        let excess = |ratio: &f64| (ratio - groups.len() as f64).max(0.0);
        let summarise =
            |all: &[f64]| [all.iter().map(excess).sum(), all.iter().copied().fold(0.0, f64::max)];
        let mut shuffled: Vec<[f64; 2]> = Vec::new();
        for _ in 1..(10.0 / self.false_alarm).max(1000.0) as usize {
            self.cancel.check()?;
            let dealt = bundles.partial_shuffle(&mut rng, moved).0;
            shuffled.push(summarise(&ratios(&steps, &count(dealt, &sizes, &totals))));
        }
        // Doubled, since there are two statistics.
        let p_value = |statistic: usize, value: f64| {
            let reached = shuffled.iter().filter(|own| reaches(own[statistic], value)).count();
            (2.0 * (reached + 1) as f64 / (shuffled.len() + 1) as f64).min(1.0)
        };
        let [sum, largest] = summarise(&observed);
        let row_of = steps.row_indices();
        // The steps of a case that would have to move for two groups to agree.
        let effect = |cell: usize| {
            let visits =
                |own: &[u32]| f64::from(own[steps.rows[row_of[cell]].clone()].iter().sum::<u32>());
            let shares = counts.iter().map(|own| f64::from(own[cell]) / visits(own));
            let spread = shares.clone().fold(0.0, f64::max) - shares.fold(1.0, f64::min);
            spread * visits(&steps.totals) / all.len() as f64
        };
        let has_changed = |cell: usize| changed == Some(steps.cells[cell].aspect());
        let of_change = (0..observed.len()).filter(|&cell| has_changed(cell));
        let clearest = of_change.map(|cell| observed[cell]).fold(0.0, f64::max);
        let mut found: Vec<_> = (observed.iter().enumerate())
            .map(|(cell, &ratio)| (cell, p_value(1, ratio), effect(cell)))
            .filter(|&(cell, p, _)| {
                p <= self.false_alarm || (has_changed(cell) && reaches(observed[cell], clearest))
            })
            .collect();
        found.sort_by(|a, b| has_changed(b.0).cmp(&has_changed(a.0)).then(b.2.total_cmp(&a.2)));
        found.truncate(2 * MOST_DIFFERENCES);
        let mut differences = context::describe(self, &steps, links, groups, &found)?;
        differences.truncate(MOST_DIFFERENCES);
        Ok(Comparison { p_value: p_value(0, sum).min(p_value(1, largest)), differences })
    }
}

fn add_up(bundles: &[&Bundle], cells: usize) -> Vec<u32> {
    let mut counts = vec![0; cells];
    bundles.iter().copied().flatten().for_each(|&(cell, count)| counts[cell as usize] += count);
    counts
}

/// The counts of groups of so many bundles, and then of all the others.
fn count(mut bundles: &[&Bundle], sizes: &[usize], totals: &[u32]) -> Vec<Vec<u32>> {
    let (mut groups, mut rest) = (Vec::new(), totals.to_vec());
    for &size in sizes {
        let own = add_up(&bundles[..size], totals.len());
        rest.iter_mut().zip(&own).for_each(|(rest, own)| *rest -= own);
        groups.push(own);
        bundles = &bundles[size..];
    }
    groups.push(rest);
    groups
}

/// By cell: the evidence that the groups take it at different rates.
fn ratios(steps: &Steps, groups: &[Vec<u32>]) -> Vec<f64> {
    let (information, mut ratios) = (Information::new(), Vec::with_capacity(steps.cells.len()));
    for row in &steps.rows {
        let visits: Vec<u32> = groups.iter().map(|own| own[row.clone()].iter().sum()).collect();
        ratios.extend(row.clone().map(|cell| {
            let sides = groups.iter().zip(&visits).map(|(own, &visits)| [own[cell], visits]);
            information.ratio(sides) / steps.dispersion[cell]
        }));
    }
    ratios
}
