//! Gzip and zstd, held to a limit on how far they expand.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Bytes, CHUNK, Input};
use crate::error::Result;
use crate::{Error, Limit, Limits};

/// Real logs compress up to about 50-fold, so a file below this ratio may be of any size.
const PLAUSIBLE_RATIO: u64 = 200;

/// What `input` expands to, or itself if it is not compressed. `file` can give its bytes again.
pub(super) fn decompressed(mut input: Input, file: Option<PathBuf>) -> Result<Input> {
    if input.starts_with(b"PK\x03\x04")? {
        return Err(Error::invalid(
            "this is a zip archive or a workbook; unpack it, or save the sheet as CSV",
        ));
    }
    let is_gzip = input.starts_with(b"\x1f\x8b")?;
    // Parallel compressors begin with a skippable frame.
    if !is_gzip && !input.starts_with(b"\x28\xb5\x2f\xfd")? && !input.starts_with(b"P*M\x18")? {
        return Ok(input);
    }
    let (limits, compressed) = (input.limits, Arc::new(AtomicU64::new(0)));
    let source = BufReader::with_capacity(CHUNK, Metered(input, Arc::clone(&compressed)));
    let decoder: Bytes = if is_gzip {
        Box::new(flate2::bufread::MultiGzDecoder::new(source))
    } else {
        Box::new(zstd::Decoder::with_buffer(source).map_err(damaged)?)
    };
    Ok(Input::new(Box::new(Expansion { decoder, compressed, expanded: 0, limits, file }), limits))
}

/// Counts the compressed bytes that a decoder takes.
struct Metered(Input, Arc<AtomicU64>);

impl Read for Metered {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(out)?;
        self.1.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

/// Holds a decoder to [`Limit::Decompressed`].
struct Expansion {
    decoder: Bytes,
    compressed: Arc<AtomicU64>,
    expanded: u64,
    limits: Limits,
    /// The compressed file, until it has been measured.
    file: Option<PathBuf>,
}

impl Read for Expansion {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(out).map_err(|error| io::Error::other(damaged(error)))?;
        self.expanded += count as u64;
        if self.expanded / PLAUSIBLE_RATIO > self.compressed.load(Ordering::Relaxed) {
            self.limits.check(Limit::Decompressed, self.expanded).map_err(io::Error::other)?;
            // Decompressing is far quicker than parsing and keeps nothing, so look ahead that way.
            if let Some(path) = self.file.take_if(|_| self.expanded > 4 << 20) {
                let scout =
                    decompressed(Input::new(Box::new(File::open(path)?), self.limits), None);
                let most = self.limits.get(Limit::Decompressed).saturating_add(1);
                let mut scout = scout.map_err(io::Error::other)?.take(most);
                io::copy(&mut scout, &mut io::sink())?;
            }
        }
        Ok(count)
    }
}

fn damaged(error: io::Error) -> Error {
    Error::io("the compressed data is damaged or cut short; get a fresh copy", error)
}
