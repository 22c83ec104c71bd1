//! Bytes that Python hands over as they come.

use std::io::{self, Cursor, Read};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, SyncSender};

use pyo3::prelude::*;

/// The pieces that may wait to be read. The writer then waits too.
const BACKLOG: usize = 1024;

/// The writing end of a stream.
#[pyclass(frozen, module = "pdfa._native")]
pub(crate) struct Feed(Mutex<Option<SyncSender<Vec<u8>>>>);

/// The reading end.
struct Fed {
    pieces: Receiver<Vec<u8>>,
    current: Cursor<Vec<u8>>,
}

pub(crate) fn stream() -> (Feed, impl Read + Send) {
    let (sender, pieces) = mpsc::sync_channel(BACKLOG);
    (Feed(Mutex::new(Some(sender))), Fed { pieces, current: Cursor::default() })
}

#[pymethods]
impl Feed {
    /// Returns whether the stream is still open at both ends.
    fn write(&self, py: Python<'_>, contents: Vec<u8>) -> bool {
        let sender = self.0.lock().ok().and_then(|sender| sender.clone());
        sender.is_some_and(|sender| py.detach(move || sender.send(contents)).is_ok())
    }

    fn close(&self) {
        if let Ok(mut sender) = self.0.lock() {
            *sender = None;
        }
    }
}

impl Read for Fed {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.current.position() == self.current.get_ref().len() as u64 {
            let Ok(piece) = self.pieces.recv() else { return Ok(0) };
            self.current = Cursor::new(piece);
        }
        self.current.read(out)
    }
}
