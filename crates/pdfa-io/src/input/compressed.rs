//! Gzip and zstd, held to a limit on how far they expand.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use flate2::bufread::GzDecoder;

use super::buffer::{Bytes, CHUNK, Input};
use crate::error::{Error, Result};
use crate::limits::{Limit, Limits, PLAUSIBLE_RATIO};

/// The largest window that `zstd --long` writes.
const LONGEST_WINDOW_LOG: u32 = if usize::BITS < 64 { 30 } else { 31 };

/// What `input` expands to, or itself if it is not compressed. `file` can give its bytes again.
pub(super) fn decompressed(mut input: Input, file: Option<PathBuf>) -> Result<Input> {
    let is_gzip = input.starts_with(b"\x1f\x8b")?;
    let mut is_zstd = input.starts_with(b"\x28\xb5\x2f\xfd")?;
    // A skippable frame has one of sixteen marks.
    if let Some(&first @ 0x50..=0x5f) = input.buffered().first() {
        is_zstd = input.starts_with(&[first, 0x2a, 0x4d, 0x18])?;
    }
    if !is_gzip && !is_zstd {
        return Ok(input);
    }
    let (limits, is_pipe) = (input.limits(), input.is_pipe());
    let compressed = Arc::new(AtomicU64::new(0));
    let source = BufReader::with_capacity(CHUNK, Metered(input, Arc::clone(&compressed)));
    let decoder: Bytes = if is_gzip {
        Box::new(Members(Some(GzDecoder::new(source))))
    } else {
        let mut decoder = zstd::Decoder::with_buffer(source).map_err(damaged)?;
        decoder.window_log_max(LONGEST_WINDOW_LOG).map_err(damaged)?;
        Box::new(decoder)
    };
    let expansion = Expansion { decoder, compressed, expanded: 0, limits, file };
    let mut input = Input::new(Box::new(expansion), limits).piped(is_pipe);
    input.is_unpacked = true;
    Ok(input)
}

/// The members of a gzip file, which tapes and block devices pad with zeros.
struct Members(Option<GzDecoder<BufReader<Metered>>>);

impl Read for Members {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(out)?;
            if count > 0 || out.is_empty() {
                return Ok(count);
            }
            let rest = member.get_mut();
            while let zeros @ 1.. = rest.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                rest.consume(zeros);
            }
            let has_more = !rest.fill_buf()?.is_empty();
            let done = self.0.take().filter(|_| has_more);
            self.0 = done.map(|done| GzDecoder::new(done.into_inner()));
        }
        Ok(0)
    }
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
