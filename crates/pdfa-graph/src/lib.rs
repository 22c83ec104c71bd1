//! The hypothesis graph that every PDFA learner grows.
//!
//! A [`Hypothesis`] is a deterministic graph with a value at each node. Each missing edge is a
//! [`Candidate`], which a learner either merges into a node or promotes to a new one, by comparing
//! the suffixes that follow it with those of the nodes. [`multiset`] has the comparison that the
//! PAC learners use.

mod hypothesis;
pub mod multiset;

pub use hypothesis::{Candidate, Hypothesis};
