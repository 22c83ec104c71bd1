//! Files that are written whole or not at all.

mod draft;
mod sink;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::write::GzEncoder;

pub use draft::with_signals_held;

use crate::error::Result;
use crate::input::{Input, extension};
use crate::{Error, Limits};
use sink::{Sink, is_stdout};

/// A file that replaces its path only on [`commit`](Self::commit).
///
/// Until then the path keeps its old contents, and dropping this leaves no trace. The data
/// waits in a file with no name, which even a kill cannot leave behind. Symbolic links are followed
/// and permissions are kept. `-`, devices and pipes are written directly. Writes are buffered,
/// and compressed if the name ends in `.gz` or `.zst`.
///
/// ```
/// use std::io::Write;
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("scores.csv");
/// let mut output = pdfa_io::OutputFile::create(&path)?;
/// writeln!(output, "id,log_prob")?;
/// assert!(!path.exists());
/// output.commit()?;
/// assert_eq!(std::fs::read_to_string(&path)?, "id,log_prob\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct OutputFile {
    path: PathBuf,
    writer: BufWriter<Encoder>,
}

enum Encoder {
    Plain(Sink),
    Gzip(GzEncoder<Sink>),
    Zstd(zstd::Encoder<'static, Sink>),
}

impl OutputFile {
    /// Prepares to write `path`.
    ///
    /// # Errors
    ///
    /// If it cannot be written, which is worth knowing before long work begins.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref().to_owned();
        let encoder = Encoder::open(&path).map_err(|error| write_error(&path, error))?;
        Ok(Self { path, writer: BufWriter::with_capacity(1 << 16, encoder) })
    }

    /// Like [`Self::create`], but also refuses a path that is one of `inputs` under any name.
    ///
    /// # Errors
    ///
    /// If it cannot be written, or is one of them.
    pub fn create_apart_from(
        path: impl AsRef<Path>,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self> {
        let output = Self::create(path)?;
        if inputs.into_iter().any(|input| output.replaces(input.as_ref())) {
            let message = "the output would overwrite an input; give it another name";
            return Err(Error::invalid(message).in_file(&output.path));
        }
        Ok(output)
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether this writes to standard output.
    pub fn is_stdout(&self) -> bool {
        is_stdout(&self.path)
    }

    /// The name's extension in lower case, before any `.gz` or `.zst`.
    pub fn extension(&self) -> Option<String> {
        extension(&self.path)
    }

    /// Whether committing would replace `file`, under any name.
    pub fn replaces(&self, file: &Path) -> bool {
        self.target().is_some_and(|target| is_same_file(target, file))
    }

    /// The first `length` bytes or more of what committing would replace, decompressed, unless that
    /// is nothing or an empty file. What cannot be read gives no bytes.
    pub fn replaced_start(&self, length: usize) -> Option<Vec<u8>> {
        let target = self.target().filter(|path| path.metadata().is_ok_and(|old| old.len() > 0))?;
        let read = || -> Result<Vec<u8>> {
            // A link may lead to a file that is called `-`.
            let mut input = Input::open(&Path::new(".").join(target), None, Limits::default())?;
            while input.buffered().len() < length && input.fill()? {}
            Ok(input.buffered().to_vec())
        };
        Some(read().unwrap_or_default())
    }

    /// The file that a commit replaces, or `None` if writes go straight out.
    fn target(&self) -> Option<&Path> {
        match self.writer.get_ref().sink() {
            Sink::Replace { target, .. } => Some(target),
            Sink::Direct(_) => None,
        }
    }

    /// Another file with the same name and a different extension.
    pub(crate) fn beside(&self, extension: &str) -> Result<Self> {
        if self.target().is_none() {
            let message =
                format!("this format needs a .{extension} file beside it; name a file to write");
            return Err(Error::invalid(message));
        }
        Self::create_apart_from(self.path.with_extension(extension), [&self.path])
    }

    /// Puts what was written in place.
    ///
    /// # Errors
    ///
    /// If the data cannot be stored. The old contents are then intact.
    pub fn commit(self) -> Result<()> {
        let path = self.path.clone();
        self.finish()?.commit().map_err(|error| write_error(&path, error))
    }

    /// Commits this and `companion`. A failure may leave this one alone, but never a mixed pair.
    pub(crate) fn commit_with(self, companion: Self) -> Result<()> {
        let path = self.path.clone();
        self.finish()?.commit_pair(companion.finish()?).map_err(|error| write_error(&path, error))
    }

    /// Writes all of `bytes`, and commits.
    ///
    /// # Errors
    ///
    /// As for [`Self::commit`].
    pub fn commit_all(mut self, bytes: &[u8]) -> Result<()> {
        self.write_all(bytes).map_err(|error| write_error(&self.path, error))?;
        self.commit()
    }

    fn finish(mut self) -> Result<Sink> {
        let flushed = self.writer.flush();
        let (encoder, _) = self.writer.into_parts();
        flushed.and_then(|()| encoder.finish()).map_err(|error| write_error(&self.path, error))
    }
}

impl Write for OutputFile {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

pub(crate) fn write_error(path: &Path, error: io::Error) -> Error {
    let remedy = match error.kind() {
        io::ErrorKind::NotFound => "create its folder first",
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "free some space",
        _ => "choose another path",
    };
    let path = if path == Path::new("-") { Path::new("standard output") } else { path };
    Error::io(format_args!("cannot write it; {remedy}"), error).in_file(path)
}

impl Encoder {
    fn open(path: &Path) -> io::Result<Self> {
        let sink = Sink::open(path)?;
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match &*extension {
            "gz" => Ok(Self::Gzip(GzEncoder::new(sink, Default::default()))),
            "zst" | "zstd" => zstd::Encoder::new(sink, 0).map(Self::Zstd),
            "bz2" | "xz" | "lz4" | "zip" | "7z" | "tgz" => {
                Err(io::Error::other("only .gz and .zst are compressed"))
            }
            _ => Ok(Self::Plain(sink)),
        }
    }

    fn sink(&self) -> &Sink {
        match self {
            Self::Plain(sink) => sink,
            Self::Gzip(encoder) => encoder.get_ref(),
            Self::Zstd(encoder) => encoder.get_ref(),
        }
    }

    fn stream(&mut self) -> &mut dyn Write {
        match self {
            Self::Plain(sink) => sink,
            Self::Gzip(encoder) => encoder,
            Self::Zstd(encoder) => encoder,
        }
    }

    fn finish(self) -> io::Result<Sink> {
        match self {
            Self::Plain(sink) => Ok(sink),
            Self::Gzip(encoder) => encoder.finish(),
            Self::Zstd(encoder) => encoder.finish(),
        }
    }
}

impl Write for Encoder {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream().flush()
    }
}

fn is_same_file(output: &Path, input: &Path) -> bool {
    let input = if input == Path::new("-") { Path::new("/dev/stdin") } else { input };
    output
        .canonicalize()
        .is_ok_and(|output| input.canonicalize().is_ok_and(|input| input == output))
}
