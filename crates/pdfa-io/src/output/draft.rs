//! A temporary file that takes the place of another, or else leaves no trace.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

/// Temporary files that have a name, and so would outlive the process.
static PENDING: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub(super) struct Draft {
    pub(super) file: File,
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

impl Draft {
    pub(super) fn create(folder: &Path) -> io::Result<Self> {
        if let Ok(file) = unnamed::create(folder) {
            return Ok(Self { file, name: None });
        }
        let (file, name) = with_temporary_name(folder, |path| File::create_new(path))?;
        Ok(Self { file, name: Some(name) })
    }

    pub(super) fn replace(mut self, target: &Path) -> io::Result<()> {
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

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."))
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
