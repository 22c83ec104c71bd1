//! Each format, as the rows of a table or as sequences.

#[cfg(feature = "arrow")]
pub(super) mod arrow;
#[cfg(feature = "arrow")]
mod arrow_cells;
pub(super) mod counted;
pub(super) mod csv;
#[cfg(feature = "excel")]
pub(super) mod excel;
#[cfg(any(feature = "arrow", feature = "excel"))]
mod guard;
pub(super) mod jsonl;
pub(super) mod log;
pub(super) mod memory;
#[cfg(feature = "parquet")]
pub(super) mod parquet;
pub(super) mod text;
pub(super) mod xes;

pub use memory::{Event, EventLog};
