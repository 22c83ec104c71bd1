//! Judges whole sequences.

use pdfa_core::{Calibration, Pdfa, SymbolId};

use crate::error::{DetectError, check_rate};
use crate::evidence::Weights;
use crate::examiner::{Examiner, Extent};
use crate::explain::explain;
use crate::finding::Finding;
use crate::p_values::{PValues, Verdict};

/// Flags sequences that are unlike the normal ones. Build one and reuse it.
///
/// A symbol id past the end of the automaton's alphabet is unknown. It weighs the more, the fewer
/// normal sequences brought a new symbol, and is always an anomaly if none did.
#[derive(Clone, Debug)]
pub struct Detector<'a> {
    pub(crate) examiner: Examiner<'a>,
    pub(crate) weights: Weights,
    pub(crate) p_values: PValues,
    /// The surprise of a step that the calibration sequences would be expected to take once.
    pub(crate) unheard_of: f64,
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
        check_rate(rate)?;
        calibration.check(pdfa.alphabet())?;
        Ok(Self {
            examiner: Examiner::new(pdfa, &calibration.tallies, calibration.scoring),
            weights: Weights { step: calibration.step_weight, scoring: calibration.scoring },
            p_values: PValues::new(calibration, rate),
            unheard_of: (calibration.sequences() as f64).ln(),
        })
    }

    /// The false-alarm rate in force.
    pub fn rate(&self) -> f64 {
        self.p_values.rate
    }

    /// Judges one sequence.
    #[inline]
    pub fn judge(&mut self, symbols: &[SymbolId]) -> Verdict {
        self.judge_as(symbols, Extent::Whole)
    }

    /// Names what is oddest about a sequence.
    pub fn explain(&mut self, symbols: &[SymbolId]) -> Finding {
        self.explain_as(symbols, Extent::Whole)
    }

    #[inline]
    pub(crate) fn judge_as(&mut self, symbols: &[SymbolId], extent: Extent) -> Verdict {
        self.p_values.verdict(self.weights.score(&self.examiner.examine(symbols, extent)))
    }

    pub(crate) fn explain_as(&mut self, symbols: &[SymbolId], extent: Extent) -> Finding {
        explain(&mut self.examiner, &self.weights, self.unheard_of, symbols, extent)
    }
}
