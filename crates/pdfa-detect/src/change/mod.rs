//! Whether groups of cases differ, and where a log's behaviour changed.
//!
//! One model of all the data turns each case into counts of steps. That model does not depend on
//! the cases' order or groups, so shuffling them gives exact p-values however well it fits.
//!
//! ```
//! use pdfa_core::{Alphabet, CancelToken};
//! use pdfa_detect::change::{Log, Study};
//!
//! let (mut log, alphabet) = (Log::default(), Alphabet::from_names(["ask", "yes", "no"]));
//! let [ask, yes, no] = ["ask", "yes", "no"].map(|name| alphabet.id(name).unwrap());
//! for case in 0..600 {
//!     let is_refused = case % if case < 400 { 10 } else { 2 } == 0;
//!     log.push(&[ask, if is_refused { no } else { yes }], &[]);
//! }
//! let study = Study::new(log, &alphabet, 0.01, 0, CancelToken::new())?;
//! assert!(matches!(&study.drift()?[..], [change] if change.position.abs_diff(400) < 10));
//! # Ok::<(), pdfa_detect::DetectError>(())
//! ```

mod compare;
mod context;
mod drift;
mod edges;
mod links;
mod ramp;
mod scan;
mod steps;
mod study;
mod transition;
mod watch;

pub use compare::Comparison;
pub use context::{Among, Difference};
pub use drift::Change;
pub use study::{Log, Study};
pub use watch::{Departure, StreamWatch, WatchedSteps};
