//! Deals a sample into folds, and describes normal sequences by all but one of them.

use pdfa_core::{Evaluation, Pdfa, Sample, Scoring, Tally};

use crate::examiner::Examiner;
use crate::tallies::novelty;
use crate::windows::Cutting;

pub(crate) const FOLDS: u64 = 10;
/// A step adds at most this much more than the mean to sustained oddness, so that it takes many.
const CAP_ABOVE_MEAN: f64 = 2.0;

/// How many occurrences of each distinct sequence are in `fold`, when they are dealt in turn.
pub(crate) fn held_counts(sample: &Sample, fold: u64) -> Vec<u64> {
    let mut place = fold;
    let held = sample.iter().map(|(_, count)| {
        place = place % FOLDS + count % FOLDS;
        count / FOLDS + place / FOLDS
    });
    held.collect()
}

/// The sample without the `held` occurrences, and then those.
pub(crate) fn split(sample: &Sample, held: &[u64]) -> (Sample, Sample) {
    (
        sample.with_counts(|index, count| count - held[index]),
        sample.with_counts(|index, _| held[index]),
    )
}

/// An automaton with what it takes to examine sequences by it.
pub(crate) struct Normal {
    pub(crate) pdfa: Pdfa,
    pub(crate) tallies: Vec<Tally>,
    /// Only the settings that gather evidence, and none yet that weigh it.
    pub(crate) scoring: Scoring,
}

impl Normal {
    /// `tallies` are those of `sample`, which `cutting` gave.
    pub(crate) fn new(pdfa: Pdfa, tallies: Vec<Tally>, sample: &Sample, cutting: Cutting) -> Self {
        let scoring = Scoring {
            // A symbol that occurs once is in `overlap` windows, give or take one.
            novelty: novelty(&tallies, sample, 1.5 * cutting.overlap),
            ..settings(&pdfa, sample, cutting)
        };
        Self { pdfa, tallies, scoring }
    }

    pub(crate) fn examiner(&self) -> Examiner<'_> {
        Examiner::new(&self.pdfa, &self.tallies, Some(self.scoring)).knowing_only_the_tallied()
    }
}

/// The settings for an automaton that `sample` follows, where no new symbols are expected.
pub(crate) fn settings(pdfa: &Pdfa, sample: &Sample, cutting: Cutting) -> Scoring {
    let mean = Evaluation::of(pdfa, sample).bits_per_symbol() * std::f64::consts::LN_2;
    Scoring {
        step_cap: if mean.is_finite() { mean.max(0.0) } else { 0.0 } + CAP_ABOVE_MEAN,
        windowing: cutting.windowing,
        overlap: cutting.overlap,
        ..Scoring::default()
    }
}
