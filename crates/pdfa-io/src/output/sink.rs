//! Where the bytes of an output go: straight out, or into a draft of the file.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::draft::{Draft, folder_of, with_signals_held};

pub(super) enum Sink {
    Direct(Box<dyn Write + Send>),
    /// The draft is made at the first write, so that none exists during long work before it.
    Replace {
        target: PathBuf,
        draft: Option<Draft>,
    },
}

impl Sink {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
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

    pub(super) fn commit(mut self) -> io::Result<()> {
        self.flush()?;
        match self {
            Self::Replace { target, draft: Some(draft) } => draft.replace(&target),
            _ => Ok(()),
        }
    }

    /// Commits two files so that, wherever this stops, an old one is never left with a new one.
    pub(super) fn commit_pair(self, companion: Self) -> io::Result<()> {
        let name = |mut sink: Self| {
            sink.flush()?;
            match sink {
                Self::Replace { target, draft: Some(draft) } => {
                    Ok((draft.name_beside(&target)?, target))
                }
                _ => Err(io::Error::other("both of a pair must be ordinary files")),
            }
        };
        with_signals_held(|| {
            let ((first, first_target), (second, second_target)) = (name(self)?, name(companion)?);
            if second_target.exists() {
                fs::remove_file(&second_target)?;
            }
            first.persist(first_target)?;
            Ok(second.persist(second_target)?)
        })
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

pub(super) fn is_stdout(path: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].iter().any(|name| path == Path::new(name))
}
