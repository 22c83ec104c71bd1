//! Why nothing can be detected.

/// Why nothing can be detected.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum DetectError {
    /// The calibration sample is empty.
    #[error("there are no sequences to calibrate on")]
    NoSequences,
    /// The false-alarm rate is out of range.
    #[error("the false-alarm rate is {0}; it must be above 0 and below 1")]
    BadRate(f64),
    /// The calibration is not well formed, or belongs to another automaton.
    #[error(transparent)]
    BadCalibration(#[from] pdfa_core::CalibrationError),
    /// There are too few sequences to judge each by the others.
    #[error("it takes at least 2 sequences to judge each by the others, and there are {0}")]
    TooFewToCompare(u64),
    /// The work was cancelled.
    #[error(transparent)]
    Cancelled(#[from] pdfa_core::Cancelled),
    /// The learner failed.
    #[error(transparent)]
    Learn(#[from] pdfa_learn::adaptive::LearnError),
}

pub(crate) fn check_rate(rate: f64) -> Result<(), DetectError> {
    if rate > 0.0 && rate < 1.0 { Ok(()) } else { Err(DetectError::BadRate(rate)) }
}
