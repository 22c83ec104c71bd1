//! A file or pipe as decompressed UTF-8, by lines or by bytes, with look-ahead.

mod buffer;
mod compressed;
mod encoding;
mod fence;
mod open;
mod tail;

pub(crate) use buffer::{BYTE_ORDER_MARK, Bytes, Input};
pub use encoding::Encoding;
pub(crate) use encoding::{not_utf8, text};
pub(crate) use fence::refuse_fence;
pub use open::extension;
pub(crate) use open::{is_rereadable, open_bytes, plain_name, unopened};
pub(crate) use tail::Tail;
