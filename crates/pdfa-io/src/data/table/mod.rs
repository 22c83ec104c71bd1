//! Tables of any format, with an event or a sequence a row.

mod event_rows;
mod plan;
mod rows;
mod sequence_rows;

pub(super) use event_rows::{EventRows, FirstOwners};
pub(super) use plan::{EventPlan, Field, Plan, SequencePlan, Shape};
pub(super) use rows::{Rows, Table, add_constants};
pub(super) use sequence_rows::{SORTED_LIST, SequenceRows, read_times};
