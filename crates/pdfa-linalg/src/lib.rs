//! Exact weights, entropy and distances of probabilistic deterministic finite automata.
//!
//! [`Analysis`] answers questions about one automaton and [`Comparison`] about two. What cannot
//! always be computed exactly comes as an [`Interval`] that narrows with [`Effort`].
//!
//! ```
//! use pdfa_core::{Alphabet, Edge, Pdfa, Row, StateId, SymbolId};
//! use pdfa_linalg::{Analysis, Comparison, Effort};
//!
//! // A coin that is tossed until it lands tails.
//! let coin = |heads: f64| {
//!     let toss = StateId::new(0);
//!     let row = Row::new(1.0 - heads, vec![Edge::new(SymbolId::new(0), toss, heads)]);
//!     Pdfa::new(Alphabet::from_names(["heads"]), toss, [row])
//! };
//! let (fair, bent) = (coin(0.5)?, coin(0.75)?);
//! assert_eq!(Analysis::new(&bent).expected_length()?, 3.0);
//!
//! let comparison = Comparison::new(&fair, &bent)?;
//! assert!((comparison.kl()? - (4.0f64 / 3.0).ln()).abs() < 1e-15);
//! assert!(comparison.l1(Effort::DEFAULT)?.contains(0.625));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod comparison;
mod error;
mod graph;
mod interval;
mod largest_gap;
mod lazy;
mod ranked;
mod system;

pub use analysis::{Analysis, Distinguishability, Likely};
pub use comparison::{
    Comparison, Counterparts, Difference, Differences, Divergence, Estimate, JointWeight,
    NextSymbol,
};
pub use error::Error;
pub use interval::{Effort, Interval};
pub use largest_gap::LargestGap;
