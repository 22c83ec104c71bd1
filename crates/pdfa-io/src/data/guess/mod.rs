//! All the guessing, as pure functions of a file's name, its first bytes and the options.
//!
//! The rule is to read where the evidence is clear, and otherwise to refuse and propose options.
//! Proposals need not be careful, since each is tried before it is offered. A doubt that only the
//! whole of the data can settle goes into the plan, as a refusal held ready.

mod containers;
mod head;
mod header;
mod layout;
mod log;
mod marks;
mod plan;
mod table;
mod text;
mod times;

pub(super) use containers::container;
#[cfg(any(feature = "arrow", feature = "excel"))]
pub(super) use head::HEAD_ROWS;
pub(super) use head::{Context, HEAD_BYTES, HEAD_LINES, Head};
#[cfg(feature = "excel")]
pub(super) use header::find_header;
pub(super) use layout::{Layout, layout};
pub(super) use marks::{FURTHER_BYTES, words_or_chars};
#[cfg(feature = "arrow")]
pub(super) use plan::plan;
pub(super) use text::TextLayout;
