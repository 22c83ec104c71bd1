//! The hypothesis graph that every PDFA learner grows.
//!
//! A [`Hypothesis`] is a deterministic graph with a value at each node. Each missing edge is a
//! [`Candidate`], which a learner either merges into a node or promotes to a new one, by comparing
//! the suffixes that follow it with those of the nodes. [`multiset`] has the comparison that the
//! PAC learners use, and [`search`] finds the graph of the default learner.

mod hypothesis;
mod maximise;
pub mod multiset;
pub mod search;

pub use hypothesis::{Candidate, Hypothesis};
#[doc(hidden)]
pub use maximise::maximise;
