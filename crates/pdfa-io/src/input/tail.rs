//! A file that is still being written.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::Duration;

use pdfa_core::CancelToken;

/// How long to wait before looking for more.
const POLL: Duration = Duration::from_millis(2);

/// How many of the last bytes are compared.
const KEPT: usize = 256;

/// Waits at the end of a file for more. It ends once the file has been rotated, by renaming or by
/// truncating it, or `cancel` is set.
pub(crate) struct Tail {
    file: File,
    path: PathBuf,
    position: u64,
    /// The bytes before `position`, which differ once the file is truncated, however it has grown.
    last: Vec<u8>,
    cancel: CancelToken,
}

impl Tail {
    pub(crate) fn open(path: &Path, cancel: CancelToken) -> io::Result<Self> {
        Ok(Self {
            file: File::open(path)?,
            path: path.to_owned(),
            position: 0,
            last: Vec::new(),
            cancel,
        })
    }

    fn is_renamed(&self) -> io::Result<bool> {
        let own = self.file.metadata()?;
        // The writer may keep to the old file for a while after the new one is made.
        let is_replaced = |named: Metadata| named.len() > 0 && identity(&named) != identity(&own);
        Ok(fs::metadata(&self.path).is_ok_and(is_replaced))
    }

    fn is_truncated(&mut self) -> io::Result<bool> {
        let mut found = Vec::with_capacity(self.last.len());
        self.file.seek(SeekFrom::Start(self.position - self.last.len() as u64))?;
        self.file.by_ref().take(self.last.len() as u64).read_to_end(&mut found)?;
        Ok(found != self.last)
    }
}

impl Read for Tail {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut is_rotated = false;
        loop {
            if self.is_truncated()? {
                return Ok(0);
            }
            // The old file is read once more after its rotation is seen, for its last lines.
            let count = self.file.read(out)?;
            self.position += count as u64;
            self.last.extend_from_slice(&out[count.saturating_sub(KEPT)..count]);
            self.last.drain(..self.last.len().saturating_sub(KEPT));
            if count > 0 || is_rotated || self.cancel.is_cancelled() {
                return Ok(count);
            }
            is_rotated = self.is_renamed()?;
            if !is_rotated {
                std::thread::sleep(POLL);
            }
        }
    }
}

#[cfg(unix)]
fn identity(metadata: &Metadata) -> impl PartialEq + use<> {
    use std::os::unix::fs::MetadataExt;
    (metadata.dev(), metadata.ino())
}

#[cfg(not(unix))]
fn identity(metadata: &Metadata) -> impl PartialEq + use<> {
    metadata.created().ok()
}
