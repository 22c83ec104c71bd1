//! Learners for probabilistic deterministic finite automata, with their bounds and certificates.
//!
//! [`adaptive::Learner`] is the one to start with: it takes a sample of any size and needs no
//! parameters. [`certified`] draws data until it has proven its error, and [`pac`] has the two
//! papers' learners.
//!
//! ```
//! use pdfa_core::{RandomTarget, Sampler, seeded_rng};
//! use pdfa_learn::adaptive::Learner;
//!
//! let mut rng = seeded_rng(1);
//! let source = RandomTarget::new(6, 4).generate(&mut rng);
//! let sample = Sampler::new(&source).sample(20_000, &mut rng)?;
//!
//! let model = Learner::new().learn(&sample)?;
//! assert_eq!(model.state_count(), 6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod adaptive;
pub mod baseline;
pub mod cases;
pub mod certified;
pub mod certify;
mod counter;
mod draft;
pub mod fit;
pub mod pac;
pub mod stream;
#[doc(hidden)]
pub mod waves;
