//! A temporary file that takes the place of another, or else leaves no trace.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::Path;

/// It has no name until it is complete, so the system removes it however the process ends.
pub(super) struct Draft {
    pub(super) file: File,
    /// Whether it can be given a name. If not, it is copied to a file that has one.
    can_be_linked: bool,
}

/// Runs `work` on this thread while SIGHUP, SIGINT, SIGQUIT and SIGTERM wait, on Unix.
///
/// An [`OutputFile`](crate::OutputFile) does so while its temporary file has a name. Any other
/// thread could still take the signal and end the process, unless it was started in `work`.
pub fn with_signals_held<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(unix)]
    {
        use nix::sys::signal::{SigSet, SigmaskHow, Signal::*};

        let signals = SigSet::from_iter([SIGHUP, SIGINT, SIGQUIT, SIGTERM]);
        let before = signals.thread_swap_mask(SigmaskHow::SIG_BLOCK);
        let result = work();
        // Either call fails only for an unknown `SigmaskHow`.
        let _ = before.and_then(|mask| mask.thread_set_mask());
        result
    }
    #[cfg(not(unix))]
    work()
}

impl Draft {
    pub(super) fn create(folder: &Path) -> io::Result<Self> {
        match unnamed::create(folder) {
            Ok(file) => Ok(Self { file, can_be_linked: true }),
            Err(_) => Self::portable(folder),
        }
    }

    fn portable(folder: &Path) -> io::Result<Self> {
        let file = with_signals_held(|| tempfile::tempfile_in(folder))?;
        Ok(Self { file, can_be_linked: false })
    }

    pub(super) fn replace(mut self, target: &Path) -> io::Result<()> {
        let old = fs::metadata(target).ok();
        let settle = |file: &File| {
            let Some(old) = &old else { return Ok(()) };
            // Some file systems have no permissions to set.
            let _ = file.set_permissions(old.permissions());
            file.sync_data()
        };
        let (mut names, folder) = (tempfile::Builder::new(), folder_of(target));
        names.prefix(".pdfa");
        if !self.can_be_linked {
            self.file.rewind()?;
            return with_signals_held(|| {
                let mut copy = names.make_in(folder, |path| File::create_new(path))?;
                // The old contents may be private, so the permissions come before the new ones.
                settle(copy.as_file())?;
                io::copy(&mut self.file, copy.as_file_mut())?;
                settle(copy.as_file())?;
                Ok(copy.into_temp_path().persist(target)?)
            });
        }
        settle(&self.file)?;
        if old.is_none() && unnamed::link(&self.file, target).is_ok() {
            return Ok(());
        }
        with_signals_held(|| {
            Ok(names.make_in(folder, |path| unnamed::link(&self.file, path))?.persist(target)?)
        })
    }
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

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_draft_that_cannot_be_linked_is_copied() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("x");
        for contents in ["the first", "second"] {
            let mut draft = Draft::portable(folder.path()).unwrap();
            draft.file.write_all(contents.as_bytes()).unwrap();
            draft.replace(&target).unwrap();
            assert_eq!(fs::read_to_string(&target).unwrap(), contents);
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        }
    }

    #[cfg(unix)]
    #[test]
    fn signals_are_held_during_the_work_and_by_its_threads() {
        use nix::sys::signal::{SigSet, Signal};

        let is_held = || SigSet::thread_get_mask().unwrap().contains(Signal::SIGTERM);
        let (during, thread) = with_signals_held(|| (is_held(), std::thread::spawn(is_held)));
        assert!(during && thread.join().unwrap() && !is_held());
    }
}
