//! Telling which cuts of a log belong to one change.
//!
//! One change can show as several cuts. It may come in by degrees. And even a sudden one catches
//! some cases under way, which take their first steps by the old rules and their last by the new.

use std::ops::Range;

use pdfa_core::Cancelled;

use super::ramp::Series;
use super::steps::Steps;
use super::study::Study;

/// Rates differ by as much as passes this many variances of their noise.
const NOISE: f64 = 4.0;
/// Cases between two others' behaviours are at most this much further from one than the other is.
const BETWEEN: f64 = 1.5;
/// Without times, the cases that a change catches are taken to be at most this share of the steady
/// stretch on either side.
const BRIEF: f64 = 0.5;
/// A cut under this share of a change's size does not end the steady stretch beside it.
const MINOR: f64 = 0.1;
/// Two cuts are suspiciously close within this share of the steady stretch on either side.
const CLOSE: f64 = 0.1;
/// The most cuts that one sudden change is taken to cause.
const MOST_CUTS: usize = 16;
/// Two changes go the same way if the cosine between them is above this.
const SAME_DIRECTION: f64 = 0.3;
/// The squared standard deviations by which one shape must fit better than another.
const CLEARLY: f64 = 12.0;

/// One change.
pub(super) struct Transition {
    pub(super) position: usize,
    /// Empty, at `position`, for a sudden one.
    pub(super) during: Range<usize>,
    /// The indices of its cuts.
    pub(super) cuts: Range<usize>,
}

/// A log that is cut into stretches. Cut `i` ends stretch `i - 1` and begins stretch `i`.
struct Stretches<'a> {
    study: &'a Study,
    steps: &'a Steps,
    cuts: &'a [usize],
    /// By stretch and cell, the root of how often a case takes it, which evens out the noise.
    roots: Vec<Vec<f64>>,
    /// By cut, the distance between its two stretches.
    sizes: Vec<f64>,
}

/// The changes at `cuts`, whose first and last are the ends of the cases to look at.
pub(super) fn transitions(
    study: &Study,
    steps: &Steps,
    cuts: &[usize],
) -> Result<Vec<Transition>, Cancelled> {
    let roots = |ends: &[usize]| {
        let mut counts = vec![0.0; steps.cells.len()];
        let taken = (ends[0]..ends[1]).flat_map(|case| steps.case(case));
        taken.for_each(|&cell| counts[cell as usize] += 1.0);
        let cases = (ends[1] - ends[0]) as f64;
        counts
            .iter()
            .zip(&steps.dispersion)
            .map(|(count, own)| (count / cases / own).sqrt())
            .collect()
    };
    let roots = cuts.windows(2).map(roots).collect();
    let mut log = Stretches { study, steps, cuts, roots, sizes: Vec::new() };
    log.sizes = (0..cuts.len() - 1).map(|cut| log.distance(cut.saturating_sub(1), cut)).collect();
    let (mut passages, mut first) = (Vec::new(), 1);
    while first + 1 < cuts.len() {
        study.cancel.check()?;
        let end = (first + 2..cuts.len().min(first + MOST_CUTS + 1))
            .rfind(|&end| log.is_passage(first..end));
        passages.push(first..end.unwrap_or(first + 1));
        first = end.unwrap_or(first + 1);
    }
    let mut found = Vec::<Transition>::new();
    for run in passages.chunk_by(|a, b| log.go_the_same_way(a, b)) {
        study.cancel.check()?;
        let start = found.last().map_or(0, |before| before.during.end);
        match log.gradual(run, start) {
            Some(gradual) => found.push(gradual),
            None => found.extend(run.iter().map(|passage| log.sudden(passage.clone()))),
        }
    }
    Ok(found)
}

impl Stretches<'_> {
    /// Whether the cases between these cuts are just those that one change caught under way.
    fn is_passage(&self, run: Range<usize>) -> bool {
        let (before, after) = (run.start - 1, run.end - 1);
        let caught = self.cuts[run.start]..self.cuts[after];
        let is_between = |inner| {
            self.distance(before, inner).max(self.distance(inner, after))
                <= BETWEEN * self.distance(before, after)
        };
        let overlap = self.study.log.ran_together(caught.clone());
        // Nothing is steady for longer than the log.
        let is_brief = |steady: usize| caught.len() as f64 <= BRIEF * steady as f64;
        if !overlap.unwrap_or(is_brief(self.study.log.len() / 2))
            || !(run.start..after).all(is_between)
        {
            return false;
        }
        if overlap.is_some() {
            return true;
        }
        let size = self.distance(before, after);
        let is_major = |&cut: &usize| self.sizes[cut] >= MINOR * size;
        let [from, to] = [
            (1..run.start).rfind(is_major).unwrap_or(0),
            (run.end..self.cuts.len() - 1).find(is_major).unwrap_or(self.cuts.len() - 1),
        ];
        let steady = (caught.start - self.cuts[from]).min(self.cuts[to] - caught.end);
        // Cases differ in length, so a change that catches many has blurred cuts. It takes less to
        // show that, the less likely so many changes are to fall so close by chance.
        let closeness = (caught.len() as f64 / steady as f64 / CLOSE).ln().min(0.0);
        let needed = 2.0 * closeness - CLEARLY / 2.0 * (run.len() - 2) as f64;
        is_brief(steady) && run.clone().any(|cut| self.blur(cut, caught.len()) > needed)
    }

    /// The evidence that a cut is spread over a fair part of so many cases, and not sharp.
    fn blur(&self, cut: usize, cases: usize) -> f64 {
        let start = self.cuts[cut - 1].max(self.cuts[cut].saturating_sub(2 * cases));
        let end = self.cuts[cut + 1].min(self.cuts[cut] + 2 * cases);
        let (series, at) = (self.series(start..end, cut - 1, cut), self.cuts[cut] - start);
        let widths = [1, 2, 4, 8].map(|parts| cases.div_ceil(parts));
        let ramps = widths.into_iter().flat_map(|width| {
            (1..8).map(move |eighths| {
                (at + width * eighths / 8).saturating_sub(width)..at + width * eighths / 8
            })
        });
        series.best_ramp(ramps, &[at]).map_or(0.0, |best| best.0)
    }

    fn go_the_same_way(&self, a: &Range<usize>, b: &Range<usize>) -> bool {
        let [a, b] = [a, b].map(|run| self.shift(run.start - 1, run.end - 1));
        dot(&a, &b) > SAME_DIRECTION * (dot(&a, &a) * dot(&b, &b)).sqrt()
    }

    /// One change for a `run` of passages, if a ramp or a smooth curve after `start` explains them as well.
    fn gradual(&self, run: &[Range<usize>], start: usize) -> Option<Transition> {
        /// The ends of the ramp are sought at this many points.
        const POINTS: usize = 100;
        let cuts = run[0].start..run[run.len() - 1].end;
        let cases = start.max(self.cuts[cuts.start - 1])..self.cuts[cuts.end];
        let series = self.series(cases.clone(), cuts.start - 1, cuts.end - 1);
        let jumps = Vec::from_iter(self.cuts[cuts.clone()].iter().map(|cut| cut - cases.start));
        let point = |index: usize| index * cases.len() / POINTS;
        let ramps = (0..=POINTS).flat_map(|to| (0..to).map(move |from| point(from)..point(to)));
        let (evidence, ramp) = series.best_ramp(ramps, &jumps)?;
        // Each further jump was placed to fit, and kept only because it did. And a flight of many
        // jumps that all go one way is rarer than a ramp.
        let needed = CLEARLY * if jumps.len() > 1 { 3.5 - 2.0 * jumps.len() as f64 } else { 1.0 };
        let position = cases.start + ramp.start.midpoint(ramp.end);
        // A curve that is no straight ramp still shows as blur at each of its cuts.
        let blurs = || {
            Vec::from_iter(
                cuts.clone().map(|cut| self.blur(cut, jumps[jumps.len() - 1] - jumps[0])),
            )
        };
        let is_curve = |blurs: Vec<f64>| {
            blurs.iter().sum::<f64>() > 0.0 && blurs.iter().all(|&own| own > -CLEARLY)
        };
        if evidence <= needed && (jumps.len() == 1 || !is_curve(blurs())) {
            return None;
        }
        let (first, last) = (ramp.start.min(jumps[0]), ramp.end.max(jumps[jumps.len() - 1]));
        let during = cases.start + first..cases.start + last;
        Some(Transition { position, during, cuts })
    }

    /// The change at some cuts, placed at the largest.
    fn sudden(&self, cuts: Range<usize>) -> Transition {
        let largest = cuts
            .clone()
            .max_by(|a, b| self.sizes[*a].total_cmp(&self.sizes[*b]))
            .unwrap_or(cuts.start);
        let during = self.cuts[cuts.start]..self.cuts[cuts.end - 1] + usize::from(cuts.len() > 1);
        Transition { position: self.cuts[largest], during, cuts }
    }

    /// How far each of `cases` goes the way from one stretch to another.
    fn series(&self, cases: Range<usize>, from: usize, to: usize) -> Series {
        let mut weights = self.shift(from, to);
        for (cell, weight) in weights.iter_mut().enumerate().filter(|own| *own.1 != 0.0) {
            *weight /=
                (self.roots[from][cell] + self.roots[to][cell]) * self.steps.dispersion[cell];
        }
        let score = |case| self.steps.case(case).iter().map(|&cell| weights[cell as usize]).sum();
        Series::new(cases.map(score).collect())
    }

    /// By cell, how its root moves from one stretch to another, beyond what noise would give.
    fn shift(&self, from: usize, to: usize) -> Vec<f64> {
        let variance = 0.25 / self.len(from) as f64 + 0.25 / self.len(to) as f64;
        let beyond =
            |shift: f64| (shift * shift - NOISE * variance).max(0.0).sqrt().copysign(shift);
        self.roots[from].iter().zip(&self.roots[to]).map(|(from, to)| beyond(to - from)).collect()
    }

    fn distance(&self, from: usize, to: usize) -> f64 {
        let shift = self.shift(from, to);
        dot(&shift, &shift)
    }

    fn len(&self, stretch: usize) -> usize {
        self.cuts[stretch + 1] - self.cuts[stretch]
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
