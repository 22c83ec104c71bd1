//! The commands, as a user runs them.

mod analysis;
mod common;
mod learn;
mod report;
mod use_models;
