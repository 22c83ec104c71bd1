//! Anomaly detection from normal sequences alone, at a chosen false-alarm rate.
//!
//! A sequence's score combines its most surprising step with its rarest [`Measure`](pdfa_core::Measure),
//! such as how often a loop was taken, and with how unlikely its steps are throughout. The score is
//! a heuristic. Its rank among the scores of normal
//! sequences that the automaton did not train on gives a conformal p-value:
//!
//! - After [`calibrate`] it is **proven valid**: if the calibration sequences and a new one are
//!   exchangeable, and independent of the automaton and of any calibration reused, the new one is
//!   flagged with probability at most [`Detector::rate`].
//! - After [`learn`] it is **approximate**, since the scores come from automata that each saw nine
//!   tenths of the data, and not from the final one.
//!
//! [`learn_windows`] is for one long stream, [`outliers()`] for a log that is not known to be clean,
//! and [`Sessions`] for interleaved events as they happen.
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
mod calendar;
mod calibration;
pub mod change;
mod detector;
mod error;
mod evidence;
mod examiner;
mod exceptions;
mod explain;
mod finding;
mod folds;
mod groups;
mod histogram;
mod measures;
mod opening;
mod outliers;
mod p_values;
mod rarity;
mod sessions;
mod tallies;
mod windows;

pub use calibration::{calibrate, calibrate_windows, learn, learn_windows, refit};
pub use detector::{Detector, IfOpen, Judged};
pub use error::DetectError;
pub use finding::{Cause, Expectation, Finding};
pub use groups::{Group, Groups};
pub use opening::{Opening, began_before_the_log};
pub use outliers::{Outlier, Outliers, TimedCase, outliers, outliers_with_times};
pub use p_values::Verdict;
pub use sessions::{Event, Report, Sessions, StartOrder};
