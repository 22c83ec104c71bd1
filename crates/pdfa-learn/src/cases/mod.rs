//! What the times of an event log add to an automaton learned from its symbols.
//!
//! All of it is heuristic estimation, with no proven bound. The states and edges stay as they are,
//! but that a state is split if a case is said to end after only some of the ways into it.
//!
//! ```
//! use pdfa_core::{Sample, Situation};
//! use pdfa_learn::adaptive::Learner;
//! use pdfa_learn::cases::{CaseSample, RefineOptions};
//!
//! let sample = Sample::from_sequences(vec![["open", "close"]; 100]);
//! let (pdfa, symbols) = (Learner::new().learn(&sample)?, sample.get(0).0);
//! let mut cases = CaseSample::new(false);
//! (0..100).for_each(|day| cases.push(symbols, &[86_400.0 * f64::from(day), 86_400.0 * f64::from(day) + 60.0], 1));
//!
//! let timing = cases.refine(&pdfa, sample.alphabet(), &RefineOptions::default()).timing.unwrap();
//! let opened = Situation::new(&symbols[..1], &[], pdfa.walk(&symbols[..1]).unwrap());
//! assert_eq!(timing.remaining(&pdfa, &opened).median, 60.0);
//! # Ok::<(), pdfa_learn::adaptive::LearnError>(())
//! ```

mod ends;
mod far_tail;
mod log;
mod open;
mod recency;
mod refine;
mod remaining;
mod sample;
mod silences;
mod slowness;
mod waits;

pub use ends::states_with_ends;
pub use open::OpenShares;
pub use refine::{RefineOptions, Refined};
pub use sample::CaseSample;
pub use slowness::robust_slowness;
