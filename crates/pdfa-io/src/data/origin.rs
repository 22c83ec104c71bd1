//! Where data comes from.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

#[cfg(feature = "arrow")]
use super::formats::arrow::InMemory;
use super::formats::memory::{Counted, EventLog, Grouped, Held};
use crate::input::Bytes;

/// How much of a pipe is kept, for advice to be tried on.
const KEPT_BYTES: usize = 1 << 20;

/// Data for a [`Reader`](crate::Reader): files, a stream, or values that a program already has.
pub struct Data {
    /// What results and errors call each input.
    pub(super) paths: Vec<PathBuf>,
    pub(super) origin: Origin,
}

pub(super) enum Origin {
    Files,
    Stream(Bytes),
    Events(Box<EventLog>),
    Grouped(Grouped),
    Held(Arc<Held>),
    Streamed(Box<dyn Iterator<Item = Counted> + Send>),
    #[cfg(feature = "arrow")]
    Batches(InMemory),
    /// One that could be read only once, and has been.
    Spent,
}

impl std::fmt::Debug for Data {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Data").field(&self.paths).finish()
    }
}

impl Data {
    /// Files and folders of part files. `-` is standard input.
    pub fn files(paths: &[impl AsRef<Path>]) -> Self {
        Self {
            paths: paths.iter().map(|path| path.as_ref().to_owned()).collect(),
            origin: Origin::Files,
        }
    }

    /// The bytes of a file in any format, which are read once. The `name` bears on the format.
    pub fn stream(name: impl Into<PathBuf>, bytes: impl Read + Send + 'static) -> Self {
        Self { paths: vec![name.into()], origin: Origin::Stream(Box::new(bytes)) }
    }

    /// Events in any order.
    pub fn events(log: EventLog) -> Self {
        Self { paths: vec!["events".into()], origin: Origin::Events(Box::new(log)) }
    }

    /// Sequences of symbol names, which are held at four bytes a symbol and can be read again.
    pub fn sequences(
        sequences: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<str>>>,
    ) -> Self {
        Self { paths: vec!["sequences".into()], origin: Origin::Held(Held::new(sequences).into()) }
    }

    /// Sequences with any id and how often each occurred, which are taken as needed and read once.
    pub fn counted(
        sequences: impl Iterator<Item = (Option<String>, Vec<String>, u64)> + Send + 'static,
    ) -> Self {
        Self { paths: vec!["sequences".into()], origin: Origin::Streamed(Box::new(sequences)) }
    }

    /// A table in Arrow record batches, with an event or a sequence a row. Its arrays are not copied.
    ///
    /// # Errors
    ///
    /// If `batches` fails.
    #[cfg(feature = "arrow")]
    pub fn batches(
        batches: impl arrow_array::RecordBatchReader,
    ) -> Result<Self, crate::error::Error> {
        Ok(Self {
            paths: vec!["table".into()],
            origin: Origin::Batches(InMemory::collect(batches)?),
        })
    }
}

/// The first bytes that a pipe has given.
#[derive(Clone, Default)]
pub(super) struct Recording(Arc<Mutex<Recorded>>);

#[derive(Default)]
struct Recorded {
    bytes: Vec<u8>,
    is_all: bool,
}

struct Recorder<R>(R, Recording);

impl Recording {
    /// `source`, with what it gives recorded here.
    pub(super) fn of<R: Read>(&self, source: R) -> impl Read + use<R> {
        Recorder(source, self.clone())
    }

    /// The whole lines so far, or everything if the pipe has ended.
    pub(super) fn replay(&self) -> Vec<u8> {
        let Ok(recorded) = self.0.lock() else { return Vec::new() };
        let bytes = &recorded.bytes;
        let last = memchr::memrchr2(b'\n', b'\r', bytes).filter(|_| !recorded.is_all);
        // In UTF-16 a zero is the rest of the line break.
        bytes[..last
            .map_or(bytes.len(), |last| last + 1 + usize::from(bytes.get(last + 1) == Some(&0)))]
            .to_vec()
    }
}

impl<R: Read> Read for Recorder<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(out)?;
        if let Ok(mut recorded) = self.1.0.lock()
            && recorded.bytes.len() < KEPT_BYTES
        {
            recorded.bytes.extend_from_slice(&out[..count]);
            recorded.is_all = count == 0;
        }
        Ok(count)
    }
}
