//! Opens a path, and puts the layers of an input together.

use std::fs::File;
use std::io;
use std::path::Path;

use super::buffer::{Bytes, Input};
use super::compressed::decompressed;
use super::encoding::{Encoding, decoded};
use super::fence::unfenced;
use crate::error::{Error, Result};
use crate::limits::Limits;

impl Input {
    /// The text of a file, or of standard input for `-`.
    pub(crate) fn open(path: &Path, encoding: Option<Encoding>, limits: Limits) -> Result<Self> {
        let file = Some(path).filter(|path| is_rereadable(path));
        Self::unpack(open_bytes(path)?, file, limits)?.into_text(encoding)
    }

    /// The bytes of `source` without their compression. With no `file` behind it, it is a pipe.
    pub(crate) fn unpack(source: Bytes, file: Option<&Path>, limits: Limits) -> Result<Self> {
        decompressed(Self::new(source, limits).piped(file.is_none()), file.map(Path::to_owned))
    }

    pub(crate) fn into_text(self, encoding: Option<Encoding>) -> Result<Self> {
        unfenced(decoded(self, encoding))
    }
}

pub(crate) fn open_bytes(path: &Path) -> Result<Bytes> {
    if path == Path::new("-") {
        Ok(Box::new(io::stdin()))
    } else if path.is_dir() {
        Err(Error::invalid("this is a folder; name a file"))
    } else {
        Ok(Box::new(File::open(path).map_err(unopened)?))
    }
}

/// Whether `path` can be read more than once, unlike standard input or a pipe.
pub(crate) fn is_rereadable(path: &Path) -> bool {
    path != Path::new("-") && path.is_file()
}

pub(crate) fn unopened(error: io::Error) -> Error {
    Error::io("cannot open it; check the path", error)
}

/// The file's name in lower case, without the extension of its compression.
pub(crate) fn plain_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let bare = [".gz", ".zst", ".zstd"].iter().find_map(|suffix| name.strip_suffix(suffix));
    bare.unwrap_or(&name).to_owned()
}

/// The extension of a file's name in lower case, past that of any compression.
pub fn extension(path: &Path) -> Option<String> {
    Some(plain_name(path).rsplit_once('.')?.1.to_owned())
}
