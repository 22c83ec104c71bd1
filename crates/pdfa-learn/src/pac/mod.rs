//! The PAC learners of Clark and Thollard and of Palmer and Goldberg, at their proven sample sizes.
//!
//! [`Parameters`] are checked into a [`Problem`], which has [`Bounds`] and a [`Plan`]. The plan
//! learns from any [`Source`]: [`Strings`] from a sample or a generator, or a [`Simulation`] that
//! draws counts from a known target and so reaches sizes that no file could hold.
//!
//! ```
//! use pdfa_core::{RandomTarget, seeded_rng};
//! use pdfa_learn::pac::{Algorithm, Constants, Guarantee, Plan, Simulation, TargetFacts};
//!
//! let target = RandomTarget::new(4, 3).generate(&mut seeded_rng(1));
//! let parameters = TargetFacts::measure(&target)?.parameters(0.1, 0.05);
//! let problem = parameters.check(Algorithm::ClarkThollard)?;
//! let plan = Plan::new(&problem, Constants::Published)?;
//!
//! let learned = plan.learn(&mut Simulation::new(&target, 7))?;
//! assert_eq!(learned.guarantee, Guarantee::Proven);
//! assert!(learned.sequences > 10u128.pow(25));
//! # Ok::<(), pdfa_learn::pac::PacError>(())
//! ```

mod bounds;
mod error;
mod estimate;
mod length;
mod parameters;
mod plan;
pub(crate) mod range;
mod source;
mod structure;
mod target;

pub use bounds::Bounds;
pub use error::PacError;
pub use length::{LongSuffixes, check_length};
pub use parameters::{Algorithm, Constants, Parameters, Problem};
pub(crate) use plan::with_unseen;
pub use plan::{Guarantee, Learned, Plan, Sizes};
pub use range::OutOfRange;
pub use source::{Graph, NodeCounts, Simulation, Source, Strings, Supply};
pub(crate) use source::{Purpose, Route, Tally, Way};
pub use structure::Ending;
pub use target::{TargetFacts, Violation};
