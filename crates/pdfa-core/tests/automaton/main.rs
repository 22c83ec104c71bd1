//! Automata, their validation, scoring and sampling.

mod backoff;
mod models;
mod samples;
mod sampling;
mod scoring;
mod validation;
