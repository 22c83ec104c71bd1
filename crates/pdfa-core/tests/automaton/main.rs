//! Automata, their validation, scoring and sampling.

mod backoff;
mod models;
mod prediction;
mod samples;
mod sampling;
mod scoring;
mod validation;
