//! Learners for probabilistic deterministic finite automata, with their bounds and certificates.

pub mod adaptive;
pub mod certify;
pub mod detect;
pub mod pac;

pub mod baseline;
