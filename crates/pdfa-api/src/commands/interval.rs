//! What searches are given and return.

use pdfa_linalg::Effort;
use serde::Serialize;

use crate::Result;
use crate::error::require;

/// Guaranteed limits on a value. They are equal when it is known exactly.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    /// The value is at least this.
    pub lower: f64,
    /// The value is at most this.
    pub upper: f64,
}

impl From<pdfa_linalg::Interval> for Interval {
    fn from(pdfa_linalg::Interval { lower, upper }: pdfa_linalg::Interval) -> Self {
        Self { lower, upper }
    }
}

pub(super) fn effort(factor: f64) -> Result<Effort> {
    require((0.0..=1e6).contains(&factor), "effort", factor, "from 0 to 1000000")?;
    Ok(Effort::times(factor))
}
