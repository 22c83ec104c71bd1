//! Finding the points at which a log's behaviour changed.

use std::ops::Range;

use pdfa_core::{Cancelled, SeededRng, seeded_rng};

use super::context::Difference;
use super::edges::Edges;
use super::links::Link;
use super::scan::{Scan, Test};
use super::steps::{Aspect, Cell, Steps, medians};
use super::study::Study;
use super::transition::{Transition, transitions};
use crate::DetectError;

/// A stretch gets its share of the rate, but no less than this, since time grows as the inverse.
const LEAST_SHARE: f64 = 0.1;
/// The share of the rate that waits get, if there are any.
const WAITS_SHARE: f64 = 0.25;
/// Neighbouring cases wait alike, through a night or in a queue. So for waits the log is shuffled in
/// only so many runs of cases, and a change must outlast a few of those.
const RUNS: usize = 64;

/// A change of behaviour. Cases are counted from 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// The first case after it, or the case that best divides a gradual change.
    pub position: usize,
    /// The cases during a gradual change. For a sudden one this is empty, at `position`.
    pub during: Range<usize>,
    /// For some change between its neighbours, which were themselves chosen from the data.
    pub p_value: f64,
    /// How the cases before `position` and from it on differ, as far as the positions of those
    /// neighbours or the ends of the log.
    pub differences: Vec<Difference>,
}

/// The search for changes in one aspect of a log.
struct Search<'a> {
    study: &'a Study,
    rate: f64,
    /// The fewest cases that are shuffled together.
    run: usize,
    rng: SeededRng,
}

impl Study {
    /// The changes in the order of the log.
    ///
    /// # Errors
    ///
    /// If it is cancelled.
    pub fn drift(&self) -> Result<Vec<Change>, DetectError> {
        let (cases, edges, links) = (self.log.len(), Edges::of(self), Link::over_time(self)?);
        let search = |share: f64, run| Search {
            study: self,
            rate: share * self.false_alarm,
            run,
            rng: seeded_rng(self.seed),
        };
        let waits_share = if edges.has_times() { WAITS_SHARE } else { 0.0 };
        let steps = Steps::new((0..cases).map(|case| edges.cells(case, &links)), &self.cancel)?;
        let all_steps = || Steps::of(self, 0..cases, false, &links, |_| usize::MAX);
        let of_steps = search(1.0 - waits_share, 1).changes(&steps, all_steps, &edges)?;
        drop(steps);
        let mut changes = Vec::from_iter(of_steps.into_iter().map(|own| (own, Aspect::Steps)));
        if edges.has_times() {
            let medians = medians((0..cases).flat_map(|case| edges.waits(case)));
            let cell = |(pair, wait)| Cell::Wait(pair, wait > medians[&pair]);
            let waits =
                Steps::new((0..cases).map(|case| edges.waits(case).map(cell)), &self.cancel)?;
            let run = (cases / RUNS).max(1);
            let mut of_waits =
                search(waits_share, run).changes(&waits, || Ok(waits.part(0..cases)), &edges)?;
            // A change of steps often changes the waits too.
            let is_apart = |own: &Change, other: &Change| {
                own.during.start > other.during.end + run
                    || other.during.start > own.during.end + run
            };
            of_waits.retain(|own| changes.iter().all(|other| is_apart(own, &other.0)));
            changes.extend(of_waits.into_iter().map(|own| (own, Aspect::Waits)));
            changes.sort_by_key(|own| own.0.position);
        }
        for index in 0..changes.len() {
            let start = index.checked_sub(1).map_or(0, |before| changes[before].0.position);
            let end = changes.get(index + 1).map_or(cases, |after| after.0.position);
            let (change, aspect) = &mut changes[index];
            let sides = [start..change.position, change.position..end];
            let sure_steps = |case| edges.sure_steps(case);
            change.differences =
                self.compare_ranges(&sides, &links, sure_steps, Some(*aspect))?.differences;
        }
        Ok(changes.into_iter().map(|own| own.0).collect())
    }
}

impl Search<'_> {
    /// The changes in the `fair` steps, which leave out what the log's `edges` distort, if `all` steps
    /// show any. They have no differences yet.
    fn changes(
        mut self,
        fair: &Steps,
        all: impl FnOnce() -> Result<Steps, Cancelled>,
        edges: &Edges<'_>,
    ) -> Result<Vec<Change>, Cancelled> {
        let mut cuts = self.cuts(fair)?;
        let p_values = self.confirm(fair, &mut cuts)?;
        if cuts.len() == 2 {
            return Ok(Vec::new());
        }
        // What is left out depends on a case's place, so only a test of all steps is exact.
        let (steps, cases) = (all()?, self.study.log.len());
        if self.test(&Scan::new(steps.part(0..cases)), Test::Intervals, cases)?.is_none() {
            return Ok(Vec::new());
        }
        // Cases that are cut off would bend the shape of the change next to them.
        let ([early, late], end) = (edges.cut_off(), cuts.len() - 1);
        (cuts[0], cuts[end]) =
            ((2 * early).min(cuts[1] / 2), cases - (2 * late).min((cases - cuts[end - 1]) / 2));
        let change = |Transition { position, during, cuts }| Change {
            position,
            during,
            p_value: p_values[cuts].iter().copied().fold(1.0, f64::min),
            differences: Vec::new(),
        };
        Ok(transitions(self.study, &steps, &cuts)?.into_iter().map(change).collect())
    }

    /// The places where the log may change, in order and with its two ends.
    fn cuts(&mut self, steps: &Steps) -> Result<Vec<usize>, Cancelled> {
        let mut cuts = vec![0, self.study.log.len()];
        let mut stretches = Vec::from_iter(Some(0..self.study.log.len()));
        while let Some(stretch) = stretches.pop() {
            let scan = Scan::new(steps.part(stretch.clone()));
            let Some((_, [start, end])) = self.test(&scan, Test::Search, stretch.len())? else {
                continue;
            };
            // The clearer end of the interval that stands out most.
            let [early, late] = [scan.best_cut(0, end), scan.best_cut(start, stretch.len())];
            let cut = stretch.start + if early.0 > late.0 { early.1 } else { late.1 };
            stretches.extend([stretch.start..cut, cut..stretch.end]);
            cuts.push(cut);
        }
        cuts.sort_unstable();
        Ok(cuts)
    }

    /// Places and tests each cut between its neighbours, since an early one was placed among changes
    /// that had not been found yet. Drops those that fail, and returns the others' p-values.
    fn confirm(&mut self, steps: &Steps, cuts: &mut Vec<usize>) -> Result<Vec<f64>, Cancelled> {
        for index in 1..cuts.len() - 1 {
            self.study.cancel.check()?;
            let (start, end) = (cuts[index - 1], cuts[index + 1]);
            cuts[index] = start + Scan::new(steps.part(start..end)).best_cut(0, end - start).1;
        }
        let mut p_values = vec![1.0];
        while let Some(&[start, _, end]) = cuts.get(p_values.len() - 1..p_values.len() + 2) {
            let (scan, index) = (Scan::new(steps.part(start..end)), p_values.len());
            if let Some((p_value, _)) = self.test(&scan, Test::Cuts, end - start)? {
                cuts[index] = start + scan.best_cut(0, end - start).1;
                p_values.push(p_value);
            } else {
                cuts.remove(index);
                // The cut before it was placed and tested as far as this one.
                p_values.truncate((index - 1).max(1));
            }
        }
        Ok(p_values)
    }

    /// Tests a stretch of so many `cases`. The stretches share the rate out, so that a log with
    /// changes gets few false ones.
    fn test(
        &mut self,
        scan: &Scan,
        test: Test,
        cases: usize,
    ) -> Result<Option<(f64, [usize; 2])>, Cancelled> {
        let share = (cases as f64 / self.study.log.len() as f64).max(LEAST_SHARE);
        scan.test(test, self.rate * share, self.run, &mut self.rng, &self.study.cancel)
    }
}
