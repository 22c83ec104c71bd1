//! The threads that calls run on.

use std::sync::{Mutex, PoisonError};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// That of a main thread, on which the binary runs its commands.
const STACK_BYTES: usize = 8 << 20;

/// The workers of the call that finished last. It is locked only under the GIL, so never at a fork.
static IDLE: Mutex<Option<Workers>> = Mutex::new(None);

/// A pool that one call has to itself, since a call may block its thread for good.
pub(crate) struct Workers {
    pool: ThreadPool,
    /// As asked for, with 0 for one on each core.
    threads: usize,
    process: u32,
}

impl Workers {
    /// Reuses the idle workers if it can, since starting threads takes longer than a short call.
    pub(crate) fn take(_: Python<'_>, threads: usize) -> PyResult<Self> {
        let process = std::process::id();
        match IDLE.lock().unwrap_or_else(PoisonError::into_inner).take() {
            // A forked child inherits the pool without its threads, so it cannot even stop them.
            Some(idle) if idle.process != process => std::mem::forget(idle),
            Some(idle) if idle.threads == threads => return Ok(idle),
            _ => {}
        }
        let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
        let pool = pool.map_err(|error| PyOSError::new_err(error.to_string()))?;
        Ok(Self { pool, threads, process })
    }

    pub(crate) fn spawn(&self, work: impl FnOnce() + Send + 'static) {
        self.pool.spawn(work);
    }

    /// Leaves them for the next call.
    pub(crate) fn release(self, _: Python<'_>) {
        *IDLE.lock().unwrap_or_else(PoisonError::into_inner) = Some(self);
    }
}
