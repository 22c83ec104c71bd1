//! Finding the points at which a log's behaviour changed.

use std::ops::Range;

use pdfa_core::{Cancelled, SeededRng, seeded_rng};

use super::context::Difference;
use super::edges::Edges;
use super::scan::{Scan, Test};
use super::steps::Steps;
use super::study::Study;
use super::transition::{Transition, transitions};
use crate::DetectError;

/// A stretch gets its share of the rate, but no less than this, since time grows as the inverse.
const LEAST_SHARE: f64 = 0.1;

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

impl Study {
    /// The changes in the order of the log. Only steps decide where they are, not waits.
    ///
    /// # Errors
    ///
    /// If it is cancelled.
    pub fn drift(&self) -> Result<Vec<Change>, DetectError> {
        let (cases, mut rng) = (self.log.len(), seeded_rng(self.seed));
        let edges = Edges::of(self);
        let steps = Steps::new((0..cases).map(|case| edges.cells(case)), &self.cancel)?;
        let mut cuts = self.search(&steps, &mut rng)?;
        let p_values = self.confirm(&steps, &mut cuts, &mut rng)?;
        if cuts.len() == 2 {
            return Ok(Vec::new());
        }
        // What is left out depends on a case's place, so only a test of all steps is exact.
        let steps = Steps::of(self, 0..cases, false, |_| usize::MAX)?;
        if Scan::new(steps.part(0..cases))
            .test(Test::Intervals, self.false_alarm, &mut rng, &self.cancel)?
            .is_none()
        {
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
        let mut changes = Vec::from_iter(transitions(self, &steps, &cuts)?.into_iter().map(change));
        for index in 0..changes.len() {
            let start = index.checked_sub(1).map_or(0, |before| changes[before].position);
            let end = changes.get(index + 1).map_or(cases, |after| after.position);
            let sides = [start..changes[index].position, changes[index].position..end];
            changes[index].differences = self.compare_ranges(&sides, Some(&edges))?.differences;
        }
        Ok(changes)
    }

    /// The places where the log may change, in order and with its two ends.
    fn search(&self, steps: &Steps, rng: &mut SeededRng) -> Result<Vec<usize>, Cancelled> {
        let mut cuts = vec![0, self.log.len()];
        let mut stretches = Vec::from_iter(Some(0..self.log.len()));
        while let Some(stretch) = stretches.pop() {
            let (scan, rate) =
                (Scan::new(steps.part(stretch.clone())), self.rate_for(stretch.len()));
            let Some((_, [start, end])) = scan.test(Test::Search, rate, rng, &self.cancel)? else {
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
    fn confirm(
        &self,
        steps: &Steps,
        cuts: &mut Vec<usize>,
        rng: &mut SeededRng,
    ) -> Result<Vec<f64>, Cancelled> {
        for index in 1..cuts.len() - 1 {
            self.cancel.check()?;
            let (start, end) = (cuts[index - 1], cuts[index + 1]);
            cuts[index] = start + Scan::new(steps.part(start..end)).best_cut(0, end - start).1;
        }
        let mut p_values = vec![1.0];
        while let Some(&[start, _, end]) = cuts.get(p_values.len() - 1..p_values.len() + 2) {
            let (scan, index) = (Scan::new(steps.part(start..end)), p_values.len());
            let rate = self.rate_for(end - start);
            if let Some((p_value, _)) = scan.test(Test::Cuts, rate, rng, &self.cancel)? {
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

    /// The stretches share the rate out, so that a log with changes gets few false ones.
    fn rate_for(&self, cases: usize) -> f64 {
        self.false_alarm * (cases as f64 / self.log.len() as f64).max(LEAST_SHARE)
    }
}
