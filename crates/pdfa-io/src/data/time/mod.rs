//! Points in time, from text.

mod format;
mod parse;
mod stamps;

pub use format::parse_time;
pub(super) use format::{
    SERIAL_DATES, TimeFormat, epoch_unit, lone_time, rare_formats, unreadable,
};
pub(super) use parse::{Kind, Time, is_missing_time, iso, kind_of, parse, whole_seconds};
pub(super) use stamps::{DAY, Reading, Stamp, Stamps};
