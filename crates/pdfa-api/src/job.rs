//! A caller's line to running work: notes and progress come out, and cancelling goes in.

use std::fmt::{self, Display};
use std::sync::{Arc, Mutex, PoisonError};

use pdfa_core::CancelToken;
use pdfa_core::message::Message;
use pdfa_io::{Record, Summary};
use serde::{Serialize, Serializer};

use crate::Result;

/// Receives the notes and progress of the calls that it is passed to, and can cancel them.
///
/// Clones share their notes and their token.
///
/// ```
/// use pdfa_api::{Data, ErrorKind, Job, LearnOptions, learn};
///
/// let job = Job::new().on_progress(|progress| eprintln!("{progress}"));
/// let token = job.token().clone();
/// std::thread::spawn(move || token.cancel()).join().unwrap();
///
/// let outcome = learn(Data::path("../../fixtures/orders.csv"), &LearnOptions::default(), &job);
/// assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled);
/// ```
#[derive(Clone, Default)]
pub struct Job {
    token: CancelToken,
    notes: Arc<Mutex<Vec<Note>>>,
    on_note: Option<Listener<Note>>,
    on_progress: Option<Listener<Progress>>,
    on_sequence: Option<SequenceListener>,
    last_read: Arc<Mutex<Option<Summary>>>,
}

type Listener<T> = Arc<dyn Fn(T) + Send + Sync>;
type SequenceListener = Arc<dyn Fn(Record<'_>) + Send + Sync>;

/// Something that a person should know about a result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Note {
    /// How much it matters.
    pub level: Level,
    /// The text.
    #[serde(serialize_with = "as_text")]
    pub message: Message,
}

/// How much a [`Note`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// An account of what was done, such as what was read.
    Info,
    /// The result is not quite what was asked for, or could mislead.
    Warning,
}

/// How far a call has come. It displays as a short phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Progress {
    /// What it is doing, such as `reading` or `learning`.
    pub stage: &'static str,
    /// The sequences that this stage has passed, if it counts any.
    pub sequences: Option<u64>,
}

impl Job {
    /// A job that keeps its notes for [`Self::take_notes`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Passes each note to `listener` as it is made, instead of keeping it.
    #[must_use]
    pub fn on_note(self, listener: impl Fn(Note) + Send + Sync + 'static) -> Self {
        Self { on_note: Some(Arc::new(listener)), ..self }
    }

    /// Calls `listener` at the start of each stage, and now and then within one.
    #[must_use]
    pub fn on_progress(self, listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { on_progress: Some(Arc::new(listener)), ..self }
    }

    /// Lends `listener` each sequence as it is read, by which a row's id can be traced to its source.
    #[must_use]
    pub fn on_sequence(self, listener: impl Fn(Record<'_>) + Send + Sync + 'static) -> Self {
        Self { on_sequence: Some(Arc::new(listener)), ..self }
    }

    /// The account of the data that a call read last.
    pub fn last_read(&self) -> Option<Summary> {
        self.last_read.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Cancelling this token makes the job's calls fail with
    /// [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled). They then write no file.
    pub fn token(&self) -> &CancelToken {
        &self.token
    }

    /// The notes made since this was last called, oldest first.
    pub fn take_notes(&self) -> Vec<Note> {
        std::mem::take(&mut self.notes.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn note(&self, text: impl Display) {
        self.tell(Note { level: Level::Info, message: Message::new(text) });
    }

    pub(crate) fn warn(&self, text: impl Display) {
        self.tell(Note { level: Level::Warning, message: Message::new(text) });
    }

    /// Begins a stage, unless the job is cancelled.
    pub(crate) fn stage(&self, stage: &'static str) -> Result<()> {
        self.report(Progress { stage, sequences: None });
        Ok(self.token.check()?)
    }

    pub(crate) fn report(&self, progress: Progress) {
        if let Some(listener) = &self.on_progress {
            listener(progress);
        }
    }

    #[inline]
    pub(crate) fn meet(&self, record: Record<'_>) {
        if let Some(listener) = &self.on_sequence {
            listener(record);
        }
    }

    pub(crate) fn finish_reading(&self, summary: Summary) {
        *self.last_read.lock().unwrap_or_else(PoisonError::into_inner) = Some(summary);
    }

    fn tell(&self, note: Note) {
        match &self.on_note {
            Some(listener) => listener(note),
            None => self.notes.lock().unwrap_or_else(PoisonError::into_inner).push(note),
        }
    }
}

impl fmt::Debug for Job {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Job").field("token", &self.token).finish_non_exhaustive()
    }
}

impl Display for Progress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.stage)?;
        self.sequences.map_or(Ok(()), |sequences| write!(formatter, ": {sequences} sequences"))
    }
}

fn as_text<S: Serializer>(message: &Message, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(message)
}
