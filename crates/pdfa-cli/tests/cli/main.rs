//! The commands, as a user runs them.

mod analysis;
mod changes;
mod common;
mod detection;
mod existing_files;
mod learn;
mod released;
mod report;
#[cfg(target_os = "linux")]
mod terminal;
mod use_models;
