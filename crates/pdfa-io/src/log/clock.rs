//! Turns the times of successive lines into seconds, filling in what they leave out.

use jiff::civil;

use super::stamp::{Date, Stamp};

const DAY: f64 = 86_400.0;
/// The year of a log that gives none. It has a 29 February.
const SOME_YEAR: u32 = 2000;

/// Of the readings that a time allows, takes the one that is nearest to the time before it.
#[derive(Debug, Default)]
pub(super) struct Clock {
    /// The last time, as written and as read.
    last: Option<(Stamp, f64)>,
}

impl Clock {
    /// Seconds since 1970, or `None` if there is no such date.
    #[inline]
    pub(super) fn read(&mut self, stamp: Stamp) -> Option<f64> {
        let midnight = match self.last {
            Some((last, time)) if last.date == stamp.date && stamp.date != Date::Absent => {
                ((time - last.seconds) / DAY).round() * DAY
            }
            _ => self.midnight(stamp)?,
        };
        Some(self.last.insert((stamp, midnight + stamp.seconds)).1)
    }

    fn midnight(&self, stamp: Stamp) -> Option<f64> {
        let Some((last, time)) = self.last else {
            return match stamp.date {
                Date::Whole(date) => midnight(date),
                Date::Unordered(parts) => readings(parts).into_iter().flatten().next(),
                Date::Yearless([month, day]) => midnight([SOME_YEAR, month, day]),
                Date::Absent => midnight([SOME_YEAR, 1, 1]),
            };
        };
        let before = ((time - last.seconds) / DAY).round() * DAY;
        let choices = match (stamp.date, last.date) {
            (Date::Whole(date), _) => return midnight(date),
            // The step from the last date is right even if that date was misread.
            (Date::Unordered(parts), Date::Unordered(earlier)) => {
                let (now, then) = (readings(parts), readings(earlier));
                std::array::from_fn(|order| Some(before + now[order]? - then[order]?))
            }
            (Date::Unordered(parts), _) => readings(parts),
            // The year is a leap year only if the log shows a 29 February.
            (Date::Yearless(now), Date::Yearless(then)) => {
                let year = if [now, then].contains(&[2, 29]) { SOME_YEAR } else { SOME_YEAR + 2 };
                let of = |year, [month, day]: [u32; 2]| midnight([year, month, day]);
                [year, year + 1, year - 1].map(|own| Some(before + of(own, now)? - of(year, then)?))
            }
            (Date::Yearless([month, day]), _) => {
                let year = (1970.0 + time / DAY / 365.2425) as u32;
                [year, year + 1, year.saturating_sub(1)].map(|year| midnight([year, month, day]))
            }
            (Date::Absent, _) => [0.0, DAY, -DAY].map(|step| Some(before + step)),
        };
        let distance = |midnight: &f64| (midnight + stamp.seconds - time).abs();
        choices.into_iter().flatten().min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

/// With the day first, the month first, and the year first.
fn readings([a, b, c]: [u32; 3]) -> [Option<f64>; 3] {
    let year = |year| if year < 100 { 2000 + year } else { year };
    [[year(c), b, a], [year(c), a, b], [year(a), b, c]].map(midnight)
}

fn midnight([year, month, day]: [u32; 3]) -> Option<f64> {
    let date =
        civil::Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?);
    Some(date.ok()?.duration_since(civil::date(1970, 1, 1)).as_secs_f64())
}
