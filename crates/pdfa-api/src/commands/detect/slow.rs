//! Steps that are far too slow, found within the same false-alarm rate as faults of order.

use pdfa_core::{SlowStep, Timing};
use pdfa_detect::{Detector, Verdict};
use pdfa_io::Record;

use super::results::{Alarm, AlarmGroup, DetectRow};
use crate::text::{duration, readable};
use crate::{Job, Model};

/// The share of the rate that waits get: usually, and at most where few cases can resolve no less.
const SHARES: [f64; 2] = [0.2, 0.5];

pub(super) struct SlowSteps<'a> {
    timing: &'a Timing,
    rate: f64,
    share: f64,
}

impl<'a> SlowSteps<'a> {
    /// `None` unless the model has times, from enough cases for both tests to resolve their share.
    pub(super) fn of(model: &'a Model, rate: f64, job: &Job) -> Option<Self> {
        let (timing, calibration) = model.timing.as_ref().zip(model.calibration.as_ref())?;
        let share = (timing.slowness().first()?.1 / rate).max(SHARES[0]);
        let rest = (1.0 - share) * rate;
        let resolves_rest = || {
            Detector::new(&model.automaton, calibration, rest).is_ok_and(|own| own.rate() <= rest)
        };
        if share <= SHARES[1] && resolves_rest() {
            return Some(Self { timing, rate, share });
        }
        job.note(format_args!(
            "slow steps are not looked for, since the model's cases are too few to share a false-alarm rate of {}",
            readable(rate)
        ));
        None
    }

    /// Makes `verdict` cover the record's times too. Returns the step, if that is the cause of an alarm.
    #[inline]
    pub(super) fn join(&self, verdict: &mut Verdict, record: Record<'_>) -> Option<SlowStep> {
        /// Dividing by a share may round a p-value to just over the rate that gave the share.
        const ROUNDING: f64 = 1.0 + 1e-12;
        if record.times.is_empty() {
            return None;
        }
        let step = self.timing.slowest(record.symbols, record.times);
        let (of_order, of_waits) = (
            verdict.p_value / (1.0 - self.share),
            step.map_or(1.0, |step| step.p_value / self.share),
        );
        let is_alarm = |p_value: f64| p_value <= self.rate * ROUNDING;
        verdict.p_value = of_order.min(of_waits).min(1.0);
        verdict.anomaly = is_alarm(verdict.p_value);
        // A fault of order comes first, since it may be what made the step slow.
        step.filter(|_| is_alarm(of_waits) && !is_alarm(of_order))
    }
}

/// The alarm for `step`, as a group of its own.
pub(super) fn alarm(record: Record<'_>, step: SlowStep) -> AlarmGroup {
    let [after, symbol] =
        [step.position - 1, step.position].map(|at| record.alphabet.name(record.symbols[at]));
    let first = Alarm {
        id: record.id.into(),
        file: record.event_path(step.position).to_string_lossy().into_owned(),
        line: record.event_lines.get(step.position).copied().unwrap_or(record.line),
        position: step.position + 1,
        found: format!("{symbol} after {}", duration(step.seconds)),
        expected: format!("{symbol} after about {}", duration(step.usual)),
        text: record.event_text(step.position).map(str::to_owned),
    };
    AlarmGroup { cause: format!("slow step from {after} to {symbol}"), count: record.count, first }
}

pub(super) fn row(AlarmGroup { cause, first, .. }: AlarmGroup, verdict: Verdict) -> DetectRow {
    DetectRow {
        id: first.id,
        anomaly: verdict.anomaly,
        p_value: verdict.p_value,
        position: Some(first.position),
        found: Some(first.found),
        expected: Some(first.expected),
        cause: Some(cause),
        line: Some(first.line),
        file: first.text.is_some().then_some(first.file),
        text: first.text,
    }
}
