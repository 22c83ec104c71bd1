//! Judges whole sequences.

use pdfa_core::{Calibration, Pdfa, SlowStep, Slowness, StateId, SymbolId};

use crate::error::{DetectError, check_rate};
use crate::evidence::Weights;
use crate::examiner::{Examiner, Extent};
use crate::explain::explain;
use crate::finding::Finding;
use crate::opening::Opening;
use crate::p_values::{PValues, Verdict};

/// The share of the rate that waits get: at least, and if the order of events can spare it.
const WAITS_SHARE: (f64, f64) = (0.05, 0.2);

/// Flags sequences that are unlike the normal ones. Build one and reuse it.
///
/// A symbol id past the end of the automaton's alphabet is unknown. It weighs the more, the fewer
/// normal sequences brought a new symbol, and is always an anomaly if none did.
#[derive(Clone, Debug)]
pub struct Detector<'a> {
    pub(crate) examiner: Examiner<'a>,
    pub(crate) weights: Weights,
    p_values: PValues,
    pub(crate) timed: Option<Timed<'a>>,
    /// The surprise of a step that the calibration sequences would be expected to take once.
    pub(crate) unheard_of: f64,
}

/// How the rate is shared out for a case with times.
#[derive(Clone, Debug)]
pub(crate) struct Timed<'a> {
    pub(crate) slowness: &'a Slowness,
    /// For the order of events, at its share of the rate.
    p_values: PValues,
    rate: f64,
    waits_share: f64,
    /// A more surprising wait is an alarm.
    pub(crate) most_surprise: f64,
}

/// What a detector makes of a case in a log.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judged {
    /// Whether it is an alarm.
    pub verdict: Verdict,
    /// What an alarm is about.
    pub finding: Option<Finding>,
    /// Set if it is an alarm only for ending where it does, and may not have ended.
    pub if_open: Option<IfOpen>,
}

/// When a case is open and no alarm.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct IfOpen {
    /// The time of its last event.
    pub last: f64,
    /// It is overdue once it has been silent for longer than this.
    pub silence: f64,
    /// Until then, the most that the p-value of the whole case can be.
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
        check_rate(rate)?;
        calibration.check(pdfa.alphabet())?;
        Ok(Self {
            examiner: Examiner::new(pdfa, &calibration.tallies, calibration.scoring),
            weights: Weights { step: calibration.step_weight, scoring: calibration.scoring },
            p_values: PValues::new(calibration, rate),
            timed: None,
            unheard_of: (calibration.sequences() as f64).ln(),
        })
    }

    /// Also flags cases with a step that is far too slow, within the same rate. If the order of
    /// events needs all of that, the rate in force rises by a twentieth.
    #[must_use]
    pub fn with_times(self, slowness: &'a Slowness) -> Self {
        let ((least, most), lowest) = (WAITS_SHARE, self.p_values.lowest());
        let rate = self.p_values.rate.max(lowest / (1.0 - least));
        if slowness.ranks.is_empty() || rate >= 1.0 {
            return self;
        }
        let waits_share = (1.0 - lowest / rate).clamp(least, most);
        let p_values = self.p_values.clone().at((1.0 - waits_share) * rate);
        let most_surprise = slowness.most_surprise(waits_share * rate);
        Self { timed: Some(Timed { slowness, p_values, rate, waits_share, most_surprise }), ..self }
    }

    /// The false-alarm rate in force.
    pub fn rate(&self) -> f64 {
        self.timed.as_ref().map_or(self.p_values.rate, |timed| timed.rate)
    }

    /// Judges a case whose `times` are in seconds, or empty, and explains an alarm.
    #[inline]
    pub fn judge_case(&mut self, symbols: &[SymbolId], times: &[f64]) -> Judged {
        self.judge_from(None, symbols, times)
    }

    /// What tells which cases of a log may have begun before it did.
    pub fn opening(&self) -> Opening {
        Opening::new(self.timed.as_ref().map(|timed| timed.slowness))
    }

    /// As [`Self::judge_case`] for a case that lacks its start, unless it does not look like one.
    /// Its p-value is the most that the whole case's can be.
    pub fn judge_rest(&mut self, symbols: &[SymbolId], times: &[f64]) -> Option<Judged> {
        let from = self.examiner.midway(symbols.iter().copied())?;
        Some(self.judge_from(Some(from), symbols, times))
    }

    #[inline]
    fn judge_from(&mut self, from: Option<StateId>, symbols: &[SymbolId], times: &[f64]) -> Judged {
        let [ended, open] = [true, false].map(|has_end| Extent { from, has_end });
        let Some((&Timed { slowness, rate, .. }, last)) = self.timed.as_ref().zip(times.last())
        else {
            return self.assess(symbols, ended, false, None);
        };
        let slowest = slowness.slowest(symbols, times);
        let whole = self.assess(symbols, ended, true, slowest);
        let pdfa = self.examiner.automaton();
        let silence = whole.verdict.anomaly.then(|| slowness.longest_silence(pdfa, symbols, rate));
        let Some(silence) = silence.flatten() else { return whole };
        let so_far = self.assess(symbols, open, true, slowest);
        let if_open = Some(IfOpen { last: *last, silence, p_value: so_far.verdict.p_value });
        if so_far.verdict.anomaly { so_far } else { Judged { if_open, ..whole } }
    }

    /// Judges one sequence.
    #[inline]
    pub fn judge(&mut self, symbols: &[SymbolId]) -> Verdict {
        let score = self.score(symbols, Extent::WHOLE);
        self.p_values.verdict(score)
    }

    /// Names what is oddest about a sequence.
    pub fn explain(&mut self, symbols: &[SymbolId]) -> Finding {
        self.explain_as(symbols, Extent::WHOLE)
    }

    /// Judges the order of some events and, if they have times, their `slowest` step.
    #[inline]
    pub(crate) fn assess(
        &mut self,
        symbols: &[SymbolId],
        extent: Extent,
        has_times: bool,
        slowest: Option<(usize, SlowStep)>,
    ) -> Judged {
        let score = self.score(symbols, extent);
        let mut verdict = self.order(has_times).verdict(score);
        // A fault of order comes first, since it may be what made a step slow.
        let mut finding = verdict.anomaly.then(|| self.explain_as(symbols, extent));
        if let Some(timed) = self.timed.as_ref().filter(|_| has_times) {
            let surprise = slowest.map_or(0.0, |slowest| slowest.1.surprise);
            let slow = slowest.filter(|_| surprise > timed.most_surprise);
            finding = finding.or(slow.map(|(index, step)| Finding::slow(index, step)));
            let p_value = (verdict.p_value / (1.0 - timed.waits_share))
                .min(timed.slowness.p_value(surprise) / timed.waits_share);
            // Dividing by a share can round an alarm's p-value to just over the rate.
            let most = if finding.is_some() { timed.rate } else { 1.0 };
            verdict = Verdict { anomaly: finding.is_some(), p_value: p_value.min(most) };
        }
        Judged { verdict, finding, if_open: None }
    }

    /// The test of the order of events.
    #[inline]
    pub(crate) fn order(&self, has_times: bool) -> &PValues {
        self.timed.as_ref().filter(|_| has_times).map_or(&self.p_values, |timed| &timed.p_values)
    }

    #[inline]
    pub(crate) fn score(&mut self, symbols: &[SymbolId], extent: Extent) -> f64 {
        self.weights.score(&self.examiner.examine(symbols, extent))
    }

    fn explain_as(&mut self, symbols: &[SymbolId], extent: Extent) -> Finding {
        explain(&mut self.examiner, &self.weights, self.unheard_of, symbols, extent)
    }
}
