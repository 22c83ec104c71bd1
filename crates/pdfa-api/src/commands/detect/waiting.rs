//! Alarms that stand only if their case has ended, which the end of the log will tell.

use pdfa_core::LogEnd;
use pdfa_detect::IfOpen;

use super::results::DetectRow;
use crate::Id;

/// Rows that wait behind such an alarm, to keep their order.
#[derive(Default)]
pub(super) struct Queue {
    /// Each one's id and p-value.
    rows: Vec<(Id, f64)>,
    /// The alarms among them, by position.
    alarms: Vec<(usize, DetectRow, Option<IfOpen>)>,
}

/// When a log was cut, and the cases that were excused for it.
#[derive(Default)]
pub(super) struct Cut {
    last_times: Vec<f64>,
    end: Option<LogEnd>,
    pub(super) excused: u64,
}

impl Queue {
    /// Gives `row` back if it need not wait.
    #[inline]
    pub(super) fn offer(&mut self, row: DetectRow, if_open: Option<IfOpen>) -> Option<DetectRow> {
        if self.rows.is_empty() && if_open.is_none() {
            return Some(row);
        }
        self.rows.push((row.id.clone(), row.p_value));
        self.alarms.extend(row.anomaly.then_some((self.rows.len() - 1, row, if_open)));
        None
    }

    /// The rows. `excuses` says whether the case of an alarm may still be open.
    pub(super) fn finish(
        self,
        mut excuses: impl FnMut(IfOpen) -> bool,
    ) -> impl Iterator<Item = DetectRow> {
        let mut alarms = self.alarms.into_iter().peekable();
        self.rows.into_iter().enumerate().map(move |(index, (id, p_value))| {
            match alarms.next_if(|alarm| alarm.0 == index) {
                Some((_, _, Some(if_open))) if excuses(if_open) => {
                    DetectRow::normal(id, if_open.p_value)
                }
                Some((_, row, _)) => row,
                None => DetectRow::normal(id, p_value),
            }
        })
    }
}

impl Cut {
    #[inline]
    pub(super) fn see(&mut self, times: &[f64]) {
        self.last_times.extend(times.last());
    }

    /// Whether a case may still be open, once all have been seen.
    pub(super) fn may_be_open(&mut self, if_open: IfOpen) -> bool {
        let end = *self.end.get_or_insert_with(|| LogEnd::of(std::mem::take(&mut self.last_times)));
        end.silence(if_open.last) <= if_open.silence
    }

    /// The same, and it counts the case if so.
    pub(super) fn excuses(&mut self, if_open: IfOpen) -> bool {
        let may_be_open = self.may_be_open(if_open);
        self.excused += u64::from(may_be_open);
        may_be_open
    }
}
