//! A clock that stands still in the hours of the week when a log has no events.

use std::ops::Range;

const HOUR: f64 = 3600.0;
const WEEK_HOURS: usize = 7 * 24;

/// The hours of Saturday and Sunday, in weeks that begin as 1970 did.
const WEEKEND: [Range<usize>; 2] = [48..72, 72..96];

/// An hour with this share of the mean number of events is fully one of work.
const BUSY: f64 = 0.25;

pub(crate) struct Calendar {
    /// The working seconds of a week before each of its hours, and in all.
    before: [f64; WEEK_HOURS + 1],
}

impl Calendar {
    /// That of events at these `times`, in seconds.
    pub(crate) fn of(times: impl Iterator<Item = f64>) -> Self {
        let (mut counts, mut span) = ([0.0_f64; WEEK_HOURS], [f64::INFINITY, f64::NEG_INFINITY]);
        for time in times {
            counts[Self::split(time).1] += 1.0;
            span = [span[0].min(time), span[1].max(time)];
        }
        let mean = counts.iter().sum::<f64>() / WEEK_HOURS as f64;
        // An hour of work may be empty by chance, and one week shows no habit but an empty weekend.
        let weeks = (span[1] - span[0]) / (HOUR * WEEK_HOURS as f64);
        let mut doubts = [(2.0 - weeks).min(1.0); WEEK_HOURS];
        for day in WEEKEND.into_iter().filter(|day| counts[day.clone()].iter().sum::<f64>() == 0.0)
        {
            doubts[day].fill(0.0);
        }
        let mut before = [0.0; WEEK_HOURS + 1];
        for (hour, count) in counts.into_iter().enumerate() {
            let least = (-mean).exp().max(doubts[hour]);
            before[hour + 1] = before[hour] + HOUR * (count / (BUSY * mean)).min(1.0).max(least);
        }
        Self { before }
    }

    /// The working seconds from 1970 to `time`, which is just that where every hour is one of work.
    pub(crate) fn working_time(&self, time: f64) -> f64 {
        let (weeks, hour, part) = Self::split(time);
        let (from, to) = (self.before[hour], self.before[hour + 1]);
        weeks * self.before[WEEK_HOURS] + from + part * (to - from)
    }

    /// Whole weeks, the hour of the week, and the part of that hour.
    fn split(time: f64) -> (f64, usize, f64) {
        let hours = (time / HOUR).floor();
        let week = WEEK_HOURS as f64;
        (hours.div_euclid(week), hours.rem_euclid(week) as usize % WEEK_HOURS, time / HOUR - hours)
    }
}
