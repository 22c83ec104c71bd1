//! From scores to p-values and alarms.

use pdfa_core::{Calibration, Pdfa, Predictor, SymbolId};

use crate::evidence::Examiner;
use crate::{DetectError, Finding, explain};

/// Flags sequences that are unlike the normal ones. Build one and reuse it.
///
/// A symbol id past the end of the automaton's alphabet is unknown, and always an anomaly.
#[derive(Clone, Debug)]
pub struct Detector<'a> {
    examiner: Examiner<'a>,
    predictor: Predictor<'a>,
    step_weight: f64,
    /// The calibration's scores, ascending.
    scores: Vec<f64>,
    /// Indexed by how many of `scores` lie below a sequence's.
    p_values: Vec<f64>,
    rate: f64,
    /// The surprise of a step that the calibration sequences would be expected to take once.
    unheard_of: f64,
}

/// What a [`Detector`] makes of a sequence.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether the p-value is at most the detector's rate.
    pub anomaly: bool,
    /// A cautious estimate of the share of normal sequences that score at least as high.
    pub p_value: f64,
}

impl<'a> Detector<'a> {
    /// The false-alarm rate to use when there is no reason for another.
    pub const DEFAULT_RATE: f64 = 0.001;

    /// A detector that flags at most the share `rate` of normal sequences.
    ///
    /// If the calibration cannot resolve so low a rate, the lowest that it can is used instead:
    /// compare [`Self::rate`] with what was asked. A rate of 1 means that the calibration
    /// resolves none, and only impossible sequences are then flagged.
    ///
    /// # Errors
    ///
    /// If `rate` is not between 0 and 1, or the calibration does not fit the automaton.
    pub fn new(pdfa: &'a Pdfa, calibration: &Calibration, rate: f64) -> Result<Self, DetectError> {
        if !(rate > 0.0 && rate < 1.0) {
            return Err(DetectError::BadRate(rate));
        }
        calibration.check(pdfa.alphabet())?;
        let total = calibration.sequences() as f64;
        let mut as_high = calibration.impossible as f64;
        let finest = p_value(as_high, total);
        let mut p_values = vec![finest];
        for &(_, count) in calibration.scores.iter().rev() {
            as_high += count as f64;
            p_values.push(p_value(as_high, total));
        }
        p_values.reverse();
        Ok(Self {
            examiner: Examiner::new(pdfa, &calibration.tallies),
            predictor: Predictor::new(pdfa),
            scores: calibration.scores.iter().map(|score| score.0).collect(),
            p_values,
            step_weight: calibration.step_weight,
            rate: rate.max(finest),
            unheard_of: total.ln(),
        })
    }

    /// The false-alarm rate in force.
    pub fn rate(&self) -> f64 {
        self.rate
    }

    /// Judges one sequence, without allocating.
    #[inline]
    pub fn judge(&mut self, symbols: &[SymbolId]) -> Verdict {
        let score = self.examiner.examine(symbols).score(self.step_weight);
        let below = self.scores.partition_point(|&normal| normal < score);
        let p_value = self.p_values[below];
        // Where the rate in force is 1, the calibration says nothing, which is no cause for alarm.
        let anomaly = p_value <= self.rate && (p_value < 1.0 || score == f64::INFINITY);
        Verdict { anomaly, p_value }
    }

    /// Names what is oddest about a sequence.
    pub fn explain(&mut self, symbols: &[SymbolId]) -> Finding {
        explain::explain(&mut self.examiner, &self.predictor, self.unheard_of, symbols)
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
