//! A command that runs on threads of its own, so that Python's is free to hear Ctrl-C.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pdfa_api::{CancelToken, Job, Level, Note, Progress};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::commands::{self, Answer, Request};
use crate::error::{exception, of_panic, worded};
use crate::model::{Counts, Model, Page};
use crate::source::Source;
use crate::table::Origins;
use crate::workers::Workers;

/// The events that may wait for Python. A watcher that is not read from then waits too.
const BACKLOG: usize = 256;

#[pyclass(frozen, module = "pdfa._native")]
pub(crate) struct Call {
    token: CancelToken,
    events: Mutex<Receiver<Event>>,
    workers: Mutex<Option<Workers>>,
}

enum Event {
    Note(Note),
    Progress(Progress),
    Row(Answer),
    Done(pdfa_api::Result<Answer>),
    Panic(String),
}

#[pymethods]
impl Call {
    /// Starts `command`. `options` is a JSON object.
    #[new]
    #[pyo3(signature = (command, options, models, sources, page=None, counts=None))]
    fn new(
        py: Python<'_>,
        command: String,
        options: &str,
        models: Vec<Model>,
        sources: Vec<Bound<'_, Source>>,
        page: Option<Page>,
        counts: Option<Counts>,
    ) -> PyResult<Self> {
        let (sender, events) = mpsc::sync_channel(BACKLOG);
        // Nobody listens once the call has been dropped, and by then it is cancelled.
        let send = Arc::new(move |event| _ = sender.send(event));
        let [notes, progress, rows] = [(); 3].map(|()| Arc::clone(&send));
        let job = (Job::new().on_note(move |note| notes(Event::Note(note))))
            .on_progress(move |stage| progress(Event::Progress(stage)));
        let token = job.token().clone();
        let table = sources.first().and_then(|source| source.get().table.clone());
        let request = Request {
            options: serde_json::from_str(options)
                .map_err(|error| pyo3::exceptions::PyValueError::new_err(error.to_string()))?,
            models: models.into_iter().map(|model| model.0).collect(),
            data: sources.iter().filter_map(|source| source.get().take()).collect(),
            origins: table.map(|table| Arc::new(Origins { table, rows: Mutex::default() })),
            page: page.map(|page| page.0),
            counts: counts.map(|counts| counts.0),
            job,
            send_row: Box::new(move |row| rows(Event::Row(row))),
        };
        let threads = request.options["threads"].as_u64().map_or(0, |count| count.min(1024));
        // Scoring takes time only for its data, so a little of it needs no way to be interrupted.
        let is_brief = command == "score" && sources.iter().all(|source| source.get().is_brief);
        let work = move || {
            send(match catch_unwind(AssertUnwindSafe(|| commands::run(&command, request))) {
                Ok(outcome) => Event::Done(outcome),
                Err(panic) => Event::Panic(
                    (panic.downcast_ref::<String>().cloned())
                        .or(panic.downcast_ref::<&str>().map(|text| (*text).to_owned()))
                        .unwrap_or_default(),
                ),
            });
        };
        let workers = (!is_brief).then(|| Workers::take(py, threads as usize)).transpose()?;
        match &workers {
            Some(workers) => workers.spawn(work),
            None => py.detach(work),
        }
        Ok(Self { token, events: Mutex::new(events), workers: Mutex::new(workers) })
    }

    /// The next event as its kind and value, waiting up to `seconds` with the GIL released.
    fn next<'py>(
        &self,
        py: Python<'py>,
        seconds: f64,
    ) -> PyResult<(&'static str, Bound<'py, PyAny>)> {
        let received = py.detach(|| match self.events.lock() {
            Ok(events) => events.recv_timeout(Duration::from_secs_f64(seconds)),
            Err(_) => Err(RecvTimeoutError::Disconnected),
        });
        if let Ok(Event::Done(_)) = received
            && let Some(workers) = self.workers.lock().ok().and_then(|mut own| own.take())
        {
            workers.release(py);
        }
        Ok(match received {
            Ok(Event::Note(Note { level, message, .. })) => {
                let kind = if level == Level::Warning { "warning" } else { "note" };
                (kind, worded(&message).into_bound_py_any(py)?)
            }
            Ok(Event::Progress(progress)) => {
                ("progress", progress.to_string().into_bound_py_any(py)?)
            }
            Ok(Event::Row(row)) => ("row", row(py)?),
            Ok(Event::Done(Ok(answer))) => ("done", answer(py)?),
            Ok(Event::Done(Err(error))) => return Err(exception(py, &error)),
            Ok(Event::Panic(message)) => return Err(of_panic(py, &message)),
            Err(RecvTimeoutError::Timeout) => ("waiting", py.None().into_bound(py)),
            Err(RecvTimeoutError::Disconnected) => return Err(of_panic(py, "the call has ended")),
        })
    }

    /// Stops the work, and waits up to `seconds` for it to end.
    fn cancel(&self, py: Python<'_>, seconds: f64) {
        self.token.cancel();
        let deadline = std::time::Instant::now() + Duration::from_secs_f64(seconds);
        py.detach(|| {
            let Ok(events) = self.events.lock() else { return };
            let left = || deadline.saturating_duration_since(std::time::Instant::now());
            while let Ok(Event::Note(_) | Event::Progress(_) | Event::Row(_)) =
                events.recv_timeout(left())
            {}
        });
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        self.token.cancel();
    }
}
