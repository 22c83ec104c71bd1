//! Finding the points at which a log's behaviour changed.

use std::ops::Range;

use pdfa_core::{SeededRng, seeded_rng};

use super::context::Difference;
use super::scan::Scan;
use super::steps::Steps;
use super::study::Study;
use crate::DetectError;

/// Cases may be cut off within this share of either end of a log.
const EDGE_SHARE: f64 = 0.2;
/// Two changes go the same way if the cosine between them is above this.
const SAME_DIRECTION: f64 = 0.6;
/// The ends of a gradual change are sought at this many points.
const RAMP_POINTS: usize = 100;
/// The squared standard deviations by which a ramp must fit better than one step.
const RAMP_EVIDENCE: f64 = 12.0;

/// A change of behaviour. Cases are counted from 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// The first case after it, or the middle of a gradual change.
    pub position: usize,
    /// The cases during a gradual change. For a sudden one this is empty, at `position`.
    pub during: Range<usize>,
    /// For some change between its neighbours, which were themselves chosen from the data.
    pub p_value: f64,
    /// How the cases before it and after it differ, as far as those neighbours.
    pub differences: Vec<Difference>,
}

impl Study {
    /// The changes in the order of the log. Only steps decide where they are, not waits.
    ///
    /// # Errors
    ///
    /// If it is cancelled.
    pub fn drift(&self) -> Result<Vec<Change>, DetectError> {
        let (cases, mut rng) = (self.log.len(), seeded_rng(self.seed));
        let mut cuts = vec![(0, 0.0), (cases, 0.0)];
        let mut stretches = Vec::from_iter(Some(0..cases));
        while let Some(stretch) = stretches.pop() {
            if let Some(cut) = self.find_cut(stretch.clone(), &mut rng)? {
                stretches.extend([stretch.start..cut.0, cut.0..stretch.end]);
                cuts.push(cut);
            }
        }
        cuts.sort_by_key(|cut| cut.0);
        // An early cut was placed among changes that had not been found yet.
        let mut index = 1;
        while index + 1 < cuts.len() {
            let around = cuts[index - 1].0..cuts[index + 1].0;
            let scan = self.scan(around.clone());
            let tested = match cuts.len() {
                3 => Some(cuts[index].1),
                _ => scan.test(self.false_alarm, &mut rng, &self.cancel)?.map(|found| found.0),
            };
            if let Some(p_value) = tested {
                cuts[index] = (around.start + scan.best_cut(0, around.len()).1, p_value);
                index += 1;
            } else {
                cuts.remove(index);
            }
        }
        let mut changes = self.join_gradual(&cuts);
        for index in 0..changes.len() {
            let start = index.checked_sub(1).map_or(0, |before| changes[before].position);
            let end = changes.get(index + 1).map_or(cases, |after| after.position);
            let sides = [start..changes[index].position, changes[index].position..end];
            changes[index].differences = self.compare_ranges(&sides, true)?.differences;
        }
        let edge = (EDGE_SHARE * cases as f64) as usize;
        while changes.pop_if(|last| last.position >= cases - edge && last.stops_early()).is_some() {
        }
        let is_cut_off = |change: &&Change| change.position <= edge && change.begins_otherwise();
        changes.drain(..changes.iter().take_while(is_cut_off).count());
        Ok(changes)
    }

    fn scan(&self, cases: Range<usize>) -> Scan {
        Scan::new(Steps::of(self, cases, false))
    }

    /// The clearer end of the interval that stands out most, with the p-value, if any does.
    fn find_cut(
        &self,
        stretch: Range<usize>,
        rng: &mut SeededRng,
    ) -> Result<Option<(usize, f64)>, DetectError> {
        let scan = self.scan(stretch.clone());
        Ok(scan.test(self.false_alarm, rng, &self.cancel)?.map(|(p_value, [start, end])| {
            let [early, late] = [scan.best_cut(0, end), scan.best_cut(start, stretch.len())];
            (stretch.start + if early.0 > late.0 { early.1 } else { late.1 }, p_value)
        }))
    }

    /// The changes at `cuts`, which begin and end with the log's own ends. Neighbours that go the
    /// same way become one if a steady ramp explains them as well.
    fn join_gradual(&self, cuts: &[(usize, f64)]) -> Vec<Change> {
        if cuts.len() < 3 {
            return Vec::new();
        }
        let steps = Steps::of(self, 0..self.log.len(), false);
        let rates: Vec<_> =
            cuts.windows(2).map(|pair| rates(&steps, pair[0].0..pair[1].0)).collect();
        let shift = |from: usize, to: usize| -> Vec<f64> {
            rates[to].iter().zip(&rates[from]).map(|(after, before)| after - before).collect()
        };
        let is_same_way = |&a: &usize, &b: &usize| {
            let (a, b) = (shift(a - 1, a), shift(b - 1, b));
            dot(&a, &b) > SAME_DIRECTION * (dot(&a, &a) * dot(&b, &b)).sqrt()
        };
        let change = |position, during, p_value| Change {
            position,
            during,
            p_value,
            differences: Vec::new(),
        };
        let (inner, mut changes) = (Vec::from_iter(1..cuts.len() - 1), Vec::<Change>::new());
        for run in inner.chunk_by(is_same_way) {
            let (first, last) = (run[0], run[run.len() - 1]);
            let start = changes.last().map_or(0, |before| before.during.end).max(cuts[first - 1].0);
            let direction = shift(first - 1, last);
            let weight = |&cell: &u32| direction[cell as usize] * scale(&steps, cell as usize);
            let scores =
                (start..cuts[last + 1].0).map(|case| steps.case(case).iter().map(weight).sum());
            let own = &cuts[first..=last];
            let jumps: Vec<_> = own.iter().map(|cut| cut.0 - start).collect();
            match ramp(&Vec::from_iter(scores), &jumps) {
                Some(ramp) => {
                    let during = start + ramp.start..start + ramp.end;
                    let p_value = own.iter().map(|cut| cut.1).fold(1.0, f64::min);
                    changes.push(change(during.start.midpoint(during.end), during, p_value));
                }
                None => {
                    changes.extend(own.iter().map(|&(cut, p_value)| change(cut, cut..cut, p_value)))
                }
            }
        }
        changes
    }
}

impl Change {
    fn steps(&self) -> impl Iterator<Item = &Difference> {
        self.differences.iter().filter(|found| found.waits.is_empty())
    }

    /// Whether all that changed is at places where cases now stop more often.
    fn stops_early(&self) -> bool {
        let rises = |seen: &[[u64; 2]]| seen[1][0] * seen[0][1] > seen[0][0] * seen[1][1];
        let is_stop = |found: &Difference| found.symbol.is_none() && rises(&found.seen);
        self.steps()
            .all(|found| self.steps().any(|stop| stop.state == found.state && is_stop(stop)))
    }

    /// Whether the largest difference is in how cases begin.
    fn begins_otherwise(&self) -> bool {
        self.steps().next().is_some_and(|found| found.context.is_empty())
    }
}

/// What gives every cell about the same noise.
fn scale(steps: &Steps, cell: usize) -> f64 {
    (f64::from(steps.totals[cell]) * steps.dispersion[cell]).sqrt().recip()
}

/// How often a case takes each cell, to scale.
fn rates(steps: &Steps, cases: Range<usize>) -> Vec<f64> {
    let mut rates = vec![0.0; steps.cells.len()];
    cases.clone().flat_map(|case| steps.case(case)).for_each(|&cell| rates[cell as usize] += 1.0);
    (0..rates.len()).map(|cell| rates[cell] * scale(steps, cell) / cases.len() as f64).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The range over which `scores` climb steadily, if least squares prefers that to `jumps`.
fn ramp(scores: &[f64], jumps: &[usize]) -> Option<Range<usize>> {
    let (count, mean) = (scores.len(), scores.iter().sum::<f64>() / scores.len() as f64);
    // The sums of the scores before each case, and of each times its index.
    let mut before = vec![[0.0; 2]];
    for (case, score) in scores.iter().map(|score| score - mean).enumerate() {
        before.push([before[case][0] + score, before[case][1] + score * case as f64]);
    }
    let ends: Vec<usize> = [0].into_iter().chain(jumps.iter().copied()).chain([count]).collect();
    let level = |pair: &[usize]| {
        (before[pair[1]][0] - before[pair[0]][0]).powi(2) / (pair[1] - pair[0]).max(1) as f64
    };
    let by_jumps: f64 = ends.windows(2).map(level).sum();
    let by_ramp = |&(from, to): &(usize, usize)| {
        let (width, after) = ((to - from) as f64, (count - to) as f64);
        let [sum, moment] = [0, 1].map(|power| before[to][power] - before[from][power]);
        let product = (moment + (0.5 - from as f64) * sum) / width - before[to][0];
        let squares = width / 3.0 - 1.0 / (12.0 * width) + after;
        product.powi(2) / (squares - (width / 2.0 + after).powi(2) / count as f64)
    };
    let point = |index: usize| index * count / RAMP_POINTS;
    let ramps = (0..=RAMP_POINTS).flat_map(|to| (0..to).map(move |from| (point(from), point(to))));
    let ramps = ramps.filter(|&(from, to)| from + 1 < to);
    let (explained, best) =
        ramps.map(|ramp| (by_ramp(&ramp), ramp)).max_by(|a, b| a.0.total_cmp(&b.0))?;
    let total: f64 = scores.iter().map(|score| (score - mean).powi(2)).sum();
    let variance = (total - explained.max(by_jumps)) / count as f64;
    // Each further jump was placed to fit, which is worth about as much as the ramp's own freedom.
    let needed = RAMP_EVIDENCE * (2.0 - jumps.len() as f64)
        - if jumps.len() > 1 { RAMP_EVIDENCE / 2.0 } else { 0.0 };
    (explained - by_jumps > needed * variance + 1e-9 * total).then_some(best.0..best.1)
}
