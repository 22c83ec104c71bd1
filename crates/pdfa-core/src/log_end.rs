//! When a log was cut. All times are seconds.

/// A pause that no log has.
const TEN_YEARS: f64 = 10.0 * 365.0 * 86_400.0;

/// The gap that sets strays apart, in spans of the other cases: at least, and for each share of all.
const STRAY_GAP: (f64, f64) = (0.1, 100.0);

/// The end of a log, judged from the time of each case's last event.
///
/// Two kinds of case do not move it. A *placeholder*, such as the year 9999, is no time at all. A
/// *stray* is one of a few cases long after the rest. It may be a slip or a slow case, so its times
/// count, but it does not show that the others have been silent for so long.
///
/// ```
/// let mut last_times = Vec::from_iter((0..=100).map(f64::from));
/// last_times.extend([5000.0, 2.5e11]);
/// let end = pdfa_core::LogEnd::of(last_times);
/// assert_eq!((end.time(), end.silence(90.0), end.silence(5000.0)), (100.0, 10.0, 0.0));
/// assert!(end.is_placeholder(2.5e11) && !end.is_placeholder(5000.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LogEnd {
    time: f64,
    /// The same with the strays.
    latest: f64,
}

impl LogEnd {
    /// A log with no times never ends.
    pub fn of(mut last_times: Vec<f64>) -> Self {
        last_times.sort_unstable_by(f64::total_cmp);
        let Some(latest) = latest_real(&last_times) else {
            return Self { time: f64::INFINITY, latest: f64::INFINITY };
        };
        let times = &last_times[..last_times.partition_point(|&time| time <= latest)];
        let count = times.len();
        let is_followed_by_strays = |&at: &usize| {
            let (span, later) = (times[at] - times[0], (count - 1 - at) as f64 / count as f64);
            span > 0.0 && times[at + 1] - times[at] > span * (STRAY_GAP.0 + STRAY_GAP.1 * later)
        };
        let most_strays = count.isqrt().min(count / 2);
        let last = (count.saturating_sub(most_strays + 1)..count.saturating_sub(1))
            .find(is_followed_by_strays);
        Self { time: last.map_or(latest, |last| times[last]), latest }
    }

    /// The latest time of a case that is neither a stray nor a placeholder.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// For how long a case whose last event came at `last` had been silent when the log was cut.
    #[inline]
    pub fn silence(&self, last: f64) -> f64 {
        (if last <= self.time { self.time } else { self.latest } - last).max(0.0)
    }

    /// Whether `time` is too far past the log to be one.
    #[inline]
    pub fn is_placeholder(&self, time: f64) -> bool {
        time > self.latest
    }
}

/// The latest of the `rising` times that is no placeholder. Many cases may share a placeholder, so
/// each value counts once.
fn latest_real(rising: &[f64]) -> Option<f64> {
    let mut values = rising.to_vec();
    values.dedup();
    let is_followed_by_placeholders = |&at: &usize| {
        values[at + 1] - values[at] > TEN_YEARS.max(2.0 * (values[at] - values[at / 4]))
    };
    let last = values.len().checked_sub(1)?;
    Some(values[(last / 2..last).find(is_followed_by_placeholders).unwrap_or(last)])
}
