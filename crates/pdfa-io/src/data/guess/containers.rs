//! Binary formats, by the marks that they begin with.

use super::head::Head;
use crate::error::{Error, Result};
use crate::options::Format;

const READ: [(&[u8], Format); 4] = [
    (b"PAR1\x15", Format::Parquet),
    (b"ARROW1\0", Format::Arrow),
    (b"\xff\xff\xff\xff", Format::Arrow),
    (b"PK\x03\x04", Format::Xlsx),
];

const UNPACK: &str = "unpack it, or compress it with gzip or zstd";
const EXPORT: &str = "export the table as Parquet or CSV";

/// A mark or else the end of a name, what it shows, and what to do.
const NOT_READ: [(&[u8], &str, &str, &str); 15] = [
    (b"\xfd7zXZ\0", ".xz", "compressed with xz", UNPACK),
    (b"BZh91AY&SY", ".bz2", "compressed with bzip2", UNPACK),
    (b"\x04\x22\x4d\x18", ".lz4", "compressed with LZ4", UNPACK),
    (b"\xff\x06\0\0sNaPpY", ".snappy", "compressed with Snappy", UNPACK),
    (b"7z\xbc\xaf\x27\x1c", ".7z", "a 7-Zip archive", UNPACK),
    (b"Rar!\x1a\x07", ".rar", "a RAR archive", UNPACK),
    (b"\xd0\xcf\x11\xe0", "/", "an old or encrypted Excel workbook", "save it as a plain .xlsx"),
    (b"SQLite format 3\0", ".sqlite", "an SQLite database", EXPORT),
    (b"Obj\x01", ".avro", "an Avro file", EXPORT),
    (b"ORC\x11", ".orc", "an ORC file", EXPORT),
    (b"FEA1\0", "/", "a Feather file of version 1", EXPORT),
    (b"\x80\x05\x95", ".pkl", "a Python pickle", EXPORT),
    (b"finite stochastic language", ".slang", "a stochastic language of Ebi", "export its log"),
    (b"@CONVERTED_FROM_TEXT", "/", "SPMF data with names", "remove the lines that begin with @"),
    (b">", ".fasta", "FASTA", "put each record on one line, with no header"),
];

/// The binary format that the file is in, or `None` for text.
pub(in crate::data) fn container(name: &str, head: &Head<'_>) -> Result<Option<Format>> {
    if let Some(&(_, format)) = READ.iter().find(|format| head.starts_with(format.0)) {
        return Ok(Some(format));
    }
    // The digit in bzip2's mark is its block size.
    let is_bzip2 = matches!(head.bytes, [b'B', b'Z', b'h', _, b'1', b'A', b'Y', b'&', ..]);
    let name = if is_bzip2 { ".bz2" } else { name };
    // Other text may begin as FASTA does, but has no line of letters next.
    let is_letters =
        |line: &str| line.len() > 1 && line.bytes().all(|own| own.is_ascii_alphabetic());
    let has = |mark: &[u8]| {
        head.starts_with(mark)
            && (mark != b">" || head.filled(false).nth(1).is_some_and(is_letters))
    };
    match NOT_READ.iter().find(|format| has(format.0) || name.ends_with(format.1)) {
        Some((.., what, remedy)) => {
            Err(Error::invalid(format!("this is {what}, which is not read; {remedy}")))
        }
        None if head.bytes.is_empty() => Ok(None),
        // A damaged file must not be taken for text.
        None => Ok(match name.rsplit_once('.').map(|parts| parts.1) {
            Some("parquet") => Some(Format::Parquet),
            Some("arrow" | "arrows" | "feather") => Some(Format::Arrow),
            Some("xlsx" | "xlsm") => Some(Format::Xlsx),
            _ => None,
        }),
    }
}
