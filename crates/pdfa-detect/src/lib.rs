//! Anomaly detection from normal sequences alone, at a chosen false-alarm rate.
//!
//! A sequence's score combines its most surprising step with its rarest [`Measure`](pdfa_core::Measure),
//! such as how often a loop was taken. The score is a heuristic. Its rank among the scores of
//! normal sequences that the automaton did not train on gives a conformal p-value:
//!
//! - After [`calibrate`] it is **proven valid**: if the calibration sequences and a new one are
//!   exchangeable, and independent of the automaton and of any calibration reused, the new one is
//!   flagged with probability at most [`Detector::rate`].
//! - After [`learn`] it is **approximate**, since the scores come from automata that each saw nine
//!   tenths of the data, and not from the final one.
//!
//! ```
//! use pdfa_core::Sample;
//! use pdfa_learn::adaptive::Learner;
//! use pdfa_detect::Detector;
//!
//! let normal = Sample::from_sequences(vec![["open", "write", "close"]; 2000]);
//! let (model, calibration) = pdfa_detect::learn(&normal, &Learner::new())?;
//! let mut detector = Detector::new(&model, &calibration, 0.001)?;
//!
//! let cut_short = ["open", "write"].map(|name| model.alphabet().id(name).unwrap());
//! assert!(detector.judge(&cut_short).anomaly);
//! let finding = detector.explain(&cut_short);
//! assert_eq!(finding.position, 3);
//! assert_eq!(finding.expected(model.alphabet()).to_string(), "close");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod balances;
mod calibration;
mod detector;
mod evidence;
mod explain;
mod finding;
mod groups;
mod histogram;
mod measures;
mod rarity;
mod tallies;

pub use calibration::{calibrate, learn};
pub use detector::{Detector, Verdict};
pub use finding::{Cause, Expectation, Finding};
pub use groups::{Group, Groups};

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
}
