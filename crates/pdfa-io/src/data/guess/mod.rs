//! All the guessing, as pure functions of a file's name, its first bytes and the options.
//!
//! The rule is to read where the evidence is clear, and otherwise to refuse and propose options.
//! A doubt that only the whole of the data can settle goes into the plan, as a refusal held ready.

mod columns;
mod containers;
mod context;
mod counts;
mod head;
mod header;
mod ids;
mod layout;
mod lists;
mod log;
mod names;
mod proposals;
mod sequences;
mod times;
mod values;
mod word_list;

#[cfg(feature = "arrow")]
pub(super) use columns::plan;
pub(super) use containers::container;
pub(super) use context::Context;
#[cfg(any(feature = "arrow", feature = "excel"))]
pub(super) use head::HEAD_ROWS;
pub(super) use head::{HEAD_BYTES, HEAD_LINES, Head};
#[cfg(feature = "excel")]
pub(super) use header::has_header;
pub(super) use layout::{Layout, TextLayout, layout};
pub(super) use word_list::WordList;
