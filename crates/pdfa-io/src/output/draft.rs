//! A temporary file that takes the place of another, or else leaves no trace.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::Path;

use tempfile::TempPath;

/// It has no name until it is complete, so the system removes it however the process ends.
pub(super) struct Draft {
    pub(super) file: File,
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
        Ok(Self { file: with_signals_held(|| tempfile::tempfile_in(folder))? })
    }

    pub(super) fn replace(self, target: &Path) -> io::Result<()> {
        if link(&self.file, target).is_ok() {
            return Ok(());
        }
        with_signals_held(|| Ok(self.name_beside(target)?.persist(target)?))
    }

    /// Gives it a temporary name and the permissions of `target`, so that only a rename is left.
    pub(super) fn name_beside(mut self, target: &Path) -> io::Result<TempPath> {
        let old = fs::metadata(target).ok();
        let settle = |file: &File| {
            let Some(old) = &old else { return Ok(()) };
            // Some file systems have no permissions to set.
            let _ = file.set_permissions(old.permissions());
            file.sync_data()
        };
        let (mut names, folder) = (tempfile::Builder::new(), folder_of(target));
        names.prefix(".pdfa");
        settle(&self.file)?;
        if let Ok(linked) = names.make_in(folder, |path| link(&self.file, path)) {
            return Ok(linked.into_temp_path());
        }
        let mut copy = names.make_in(folder, |path| File::create_new(path))?;
        // The old contents may be private, so the permissions come before the new ones.
        settle(copy.as_file())?;
        self.file.rewind()?;
        io::copy(&mut self.file, copy.as_file_mut())?;
        settle(copy.as_file())?;
        Ok(copy.into_temp_path())
    }
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."))
}

/// Names a file that never had a name, which tempfile does not offer. It fails if `name` is taken.
#[cfg(target_os = "linux")]
fn link(file: &File, name: &Path) -> io::Result<()> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, linkat};

    let descriptor = format!("/proc/self/fd/{}", file.as_raw_fd());
    Ok(linkat(CWD, descriptor, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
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
            // A file that has lost its name cannot be given another.
            let file = tempfile::NamedTempFile::new_in(folder.path()).unwrap().into_file();
            let mut draft = Draft { file };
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
