//! Exact weights, entropy and distances of probabilistic deterministic finite automata.

mod error;
mod system;

pub use error::Error;
pub use system::{System, SystemBuilder};
