//! Files that are written whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use flate2::write::GzEncoder;
use tempfile::TempPath;

use crate::Error;
use crate::error::Result;
use crate::input::plain_name;

/// Temporary files that have a name, and so would outlive the process.
static PENDING: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A file that replaces its path only on [`commit`](Self::commit).
///
/// Until then the path keeps its old contents, and dropping this leaves no trace. On Linux the data
/// waits in a file with no name, which even a kill cannot leave behind. Symbolic links are followed
/// and permissions are kept. `-`, devices and pipes are written directly. Writes are buffered,
/// and compressed if the name ends in `.gz` or `.zst`.
pub struct OutputFile {
    path: PathBuf,
    writer: BufWriter<Encoder>,
}

enum Encoder {
    Plain(Sink),
    Gzip(GzEncoder<Sink>),
    Zstd(zstd::Encoder<'static, Sink>),
}

enum Sink {
    Direct(Box<dyn Write + Send>),
    /// The draft is made at the first write, so that none exists during long work before it.
    Replace {
        target: PathBuf,
        draft: Option<Draft>,
    },
}

struct Draft {
    file: File,
    name: Option<TempPath>,
}

/// Removes the temporary files of unfinished outputs. Call it just before exiting on a signal.
///
/// It takes a lock, so call it from an ordinary thread, such as the one that `ctrlc` provides.
pub fn remove_pending_files() {
    for path in pending().drain(..) {
        let _ = fs::remove_file(path);
    }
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
    pub fn create_apart_from(
        path: impl AsRef<Path>,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self> {
        let output = Self::create(path)?;
        if let Some(target) = output.target()
            && inputs.into_iter().any(|input| is_same_file(target, input.as_ref()))
        {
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
        Some(plain_name(&self.path).rsplit_once('.')?.1.to_owned())
    }

    /// Whether committing would replace a file that is not empty.
    pub fn replaces_contents(&self) -> bool {
        self.target().is_some_and(|target| target.metadata().is_ok_and(|old| old.len() > 0))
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
    pub fn commit(mut self) -> Result<()> {
        let flushed = self.writer.flush();
        let (encoder, _) = self.writer.into_parts();
        flushed
            .and_then(|()| encoder.finish()?.commit())
            .map_err(|error| write_error(&self.path, error))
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

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        if is_stdout(path) {
            return Ok(Self::Direct(Box::new(io::stdout())));
        }
        if path.as_os_str().to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        match fs::metadata(path) {
            Ok(metadata) => {
                let file = OpenOptions::new().append(true).open(path)?;
                let descriptors = ["/dev/stderr", "/dev/fd", "/proc/self/fd"];
                if !metadata.is_file() || descriptors.iter().any(|name| path.starts_with(name)) {
                    return Ok(Self::Direct(Box::new(file)));
                }
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound && path != Path::new("") => {}
            Err(error) => return Err(error),
        }
        // A circle of links has failed above, so this ends.
        let mut target = path.to_owned();
        while let Ok(link) = fs::read_link(&target) {
            target = folder_of(&target).join(link);
        }
        Draft::create(folder_of(&target))?;
        Ok(Self::Replace { target, draft: None })
    }

    fn commit(mut self) -> io::Result<()> {
        self.flush()?;
        match self {
            Self::Replace { target, draft: Some(draft) } => draft.replace(&target),
            _ => Ok(()),
        }
    }

    fn stream(&mut self) -> io::Result<&mut dyn Write> {
        Ok(match self {
            Self::Direct(stream) => stream,
            Self::Replace { draft: Some(draft), .. } => &mut draft.file,
            Self::Replace { target, draft } => {
                &mut draft.insert(Draft::create(folder_of(target))?).file
            }
        })
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream()?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream()?.flush()
    }
}

impl Draft {
    fn create(folder: &Path) -> io::Result<Self> {
        if let Ok(file) = unnamed::create(folder) {
            return Ok(Self { file, name: None });
        }
        let (file, name) = with_temporary_name(folder, |path| File::create_new(path))?;
        Ok(Self { file, name: Some(name) })
    }

    fn replace(mut self, target: &Path) -> io::Result<()> {
        match fs::metadata(target) {
            Ok(old) => {
                // Some file systems have no permissions to set.
                let _ = self.file.set_permissions(old.permissions());
                self.file.sync_data()?;
            }
            Err(_) if self.name.is_none() && unnamed::link(&self.file, target).is_ok() => {
                return Ok(());
            }
            Err(_) => {}
        }
        if self.name.is_none() {
            let link = |path: &Path| unnamed::link(&self.file, path);
            self.name = Some(with_temporary_name(folder_of(target), link)?.1);
        }
        self.name.iter().try_for_each(|name| fs::rename(name, target))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if let Some(name) = self.name.take() {
            let mut pending = pending();
            pending.retain(|path| path != &*name);
            drop(name);
        }
    }
}

fn with_temporary_name<T>(
    folder: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<(T, TempPath)> {
    let mut pending = pending();
    let (made, name) = tempfile::Builder::new().prefix(".pdfa").make_in(folder, make)?.into_parts();
    pending.push(name.to_path_buf());
    Ok((made, name))
}

fn pending() -> MutexGuard<'static, Vec<PathBuf>> {
    PENDING.lock().unwrap_or_else(PoisonError::into_inner)
}

fn is_stdout(path: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].iter().any(|name| path == Path::new(name))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."))
}

fn is_same_file(output: &Path, input: &Path) -> bool {
    let input = if input == Path::new("-") { Path::new("/dev/stdin") } else { input };
    output
        .canonicalize()
        .is_ok_and(|output| input.canonicalize().is_ok_and(|input| input == output))
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{File, Path, io};

    /// The only way for an ordinary user to name such a file later.
    const DESCRIPTORS: &str = "/proc/self/fd";

    pub(super) fn create(folder: &Path) -> io::Result<File> {
        std::fs::metadata(DESCRIPTORS)?;
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        Ok(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666))?.into())
    }

    pub(super) fn link(file: &File, name: &Path) -> io::Result<()> {
        let descriptor = format!("{DESCRIPTORS}/{}", file.as_raw_fd());
        Ok(rustix::fs::linkat(CWD, descriptor, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::{File, Path, io};

    pub(super) fn create(_: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(super) fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
