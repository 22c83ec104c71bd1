//! The one builder. It takes events in any order, groups them into cases and orders each.

mod builder;
mod case_ids;
mod cases;
mod counters;
mod places;
mod rules;
mod timeline;

pub(super) use builder::{Builder, SKIPPED_EVENT, When, incomplete};
pub(super) use cases::{CaseReader, Cases};
pub(super) use places::Place;
pub(super) use rules::{CounterRule, Rules};
pub(super) use timeline::Timeline;
