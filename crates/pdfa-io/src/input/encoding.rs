//! From bytes to text.

use super::buffer::Input;
use crate::error::{Error, Result};
use crate::remedy::Refusal;

/// A text encoding, parsed from a label of the WHATWG Encoding Standard such as `latin1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl std::str::FromStr for Encoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Self> {
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).map(Self).ok_or_else(
            || Error::invalid("unknown encoding; try utf-16le, latin1, windows-1252 or shift_jis"),
        )
    }
}

/// `bytes` as text, or an error that names the remedy.
#[inline]
pub(crate) fn text(bytes: &[u8]) -> Result<&str> {
    match str::from_utf8(bytes) {
        Ok(text) if !bytes.contains(&0) => Ok(text),
        Ok(_) => Err(has_nul(bytes)),
        Err(_) => Err(not_utf8()),
    }
}

/// Any bytes can be read as UTF-16, so that is proposed only where zeros are as common as it makes them.
#[cold]
fn has_nul(bytes: &[u8]) -> Error {
    let error = Error::invalid("the text has a NUL character; remove it");
    let is_wide = 3 * memchr::memchr_iter(0, bytes).count() >= bytes.len();
    if is_wide { error.advise("if it is UTF-16", &[("encoding", "utf-16le")]) } else { error }
}

pub(crate) fn not_utf8() -> Error {
    Refusal::new("this is not UTF-8 text; save it so, or name its encoding")
        .advise("if it is Western European", &[("encoding", "windows-1252")])
        .into()
}

/// Bytes that are not UTF-8 pass through, so that [`text`] can name their line.
pub(super) fn decoded(input: Input, encoding: Option<Encoding>) -> Input {
    input.through(|input| {
        encoding_rs_io::DecodeReaderBytesBuilder::new()
            .encoding(encoding.map(|name| name.0).filter(|&name| name != encoding_rs::UTF_8))
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(input)
    })
}
