//! All the guessing, as pure functions of a file's name, its first bytes and the options.
//!
//! Each question has a short list of candidates, and the same few kinds of evidence choose among
//! them: what a column is called, whether the real parser takes its values, and what comes again,
//! as symbols do and ids and headers do not. Where several candidates are left, the file is refused
//! and they are the advice. That need not be careful, since each is tried before it is offered. A
//! doubt that only the whole of the data can settle goes into the plan, as a refusal held ready.

mod cells;
mod containers;
mod head;
mod header;
mod layout;
mod log;
mod names;
mod plan;
mod table;
mod text;
mod times;

pub(super) use cells::words_or_chars;
pub(super) use containers::container;
#[cfg(any(feature = "arrow", feature = "excel"))]
pub(super) use head::HEAD_ROWS;
pub(super) use head::{Context, HEAD_BYTES, HEAD_LINES, Head};
#[cfg(feature = "excel")]
pub(super) use header::find_header;
pub(super) use layout::{Layout, layout};
#[cfg(feature = "arrow")]
pub(super) use plan::plan;
pub(super) use text::TextLayout;
