//! From scores to p-values and alarms.

use pdfa_core::Calibration;

/// What a detector makes of a sequence.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether the p-value is at most the detector's rate.
    pub anomaly: bool,
    /// A cautious estimate of the share of normal sequences that score at least as high.
    pub p_value: f64,
}

/// Ranks a score among those of a calibration.
#[derive(Clone, Debug)]
pub(crate) struct PValues {
    /// The calibration's scores, ascending.
    scores: Vec<f64>,
    /// Indexed by how many of `scores` lie below a sequence's.
    p_values: Vec<f64>,
    /// The rate asked for, or else the lowest that can be resolved.
    pub(crate) rate: f64,
    /// Every higher score is an alarm, and so is an infinite one.
    highest_normal: f64,
}

impl PValues {
    pub(crate) fn new(calibration: &Calibration, rate: f64) -> Self {
        let apart = |sequences: u64| sequences as f64 / calibration.overlap();
        let (total, mut as_high) = (apart(calibration.sequences()), apart(calibration.impossible));
        let mut p_values = vec![p_value(as_high, total)];
        for &(_, count) in calibration.scores.iter().rev() {
            as_high += apart(count);
            p_values.push(p_value(as_high, total));
        }
        p_values.reverse();
        let scores: Vec<f64> = calibration.scores.iter().map(|score| score.0).collect();
        Self { scores, p_values, rate, highest_normal: f64::MAX }.at(rate)
    }

    /// The same ranks at another rate.
    pub(crate) fn at(self, rate: f64) -> Self {
        let rate = rate.max(self.lowest());
        let Self { scores, p_values, .. } = self;
        // Where the rate in force is 1, the calibration says nothing, which is no cause for alarm.
        let highest_normal = match p_values.iter().position(|&p| p <= rate && p < 1.0) {
            Some(below) => below.checked_sub(1).map_or(f64::NEG_INFINITY, |last| scores[last]),
            None => f64::MAX,
        };
        Self { scores, p_values, rate, highest_normal }
    }

    /// The lowest rate that can be resolved.
    pub(crate) fn lowest(&self) -> f64 {
        self.p_values[self.scores.len()]
    }

    #[inline]
    pub(crate) fn is_alarm(&self, score: f64) -> bool {
        score > self.highest_normal
    }

    #[inline]
    pub(crate) fn verdict(&self, score: f64) -> Verdict {
        let below = self.scores.partition_point(|&normal| normal < score);
        Verdict { anomaly: self.is_alarm(score), p_value: self.p_values[below] }
    }
}

/// The conformal p-value of a score that `as_high` of `total` normal scores reach, plus a margin.
///
/// Without the margin the rate holds on average over calibration samples, so about half of them
/// would exceed it. The margin is two standard errors of the count, but at most a quarter of it.
fn p_value(as_high: f64, total: f64) -> f64 {
    let margin = (2.0 * as_high.sqrt()).min(as_high / 4.0);
    ((1.0 + as_high + margin) / (1.0 + total)).min(1.0)
}
