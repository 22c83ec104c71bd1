//! Reads live events on a thread of their own, so that time can pass while none comes.

use std::ops::{ControlFlow, Range};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pdfa_core::CancelToken;
use pdfa_io::{Arrival, Event, ReadOptions};

use crate::{Model, Result};

/// The reader waits once this many arrivals have not been taken.
const MOST_WAITING: usize = 4096;
/// A trickle is left to gather this long, since waking for each event costs more than judging it.
const GATHERING: Duration = Duration::from_millis(1);

/// What has arrived since it was last taken.
#[derive(Default)]
pub(super) struct Batch {
    pub(super) items: Vec<Item>,
    /// The texts of the items, end to end.
    pub(super) text: String,
    /// How the reading ended, once it has.
    pub(super) outcome: Option<Result<(), pdfa_io::Error>>,
}

/// An [`Arrival`], with ranges in [`Batch::text`] for its texts.
pub(super) enum Item {
    Event {
        case: Range<usize>,
        symbol: Range<usize>,
        text: Range<usize>,
        time: Option<f64>,
        line: u64,
        is_of_sequence: bool,
    },
    End(Range<usize>),
    File(std::path::PathBuf),
    BadLine(pdfa_io::Error),
}

/// Dropping it stops the reader, which may first have to get one more line from a pipe.
pub(super) struct Inbox(Arc<Shared>);

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    /// Signals both that the batch is no longer empty and that it is no longer full.
    changed: Condvar,
    stop: CancelToken,
}

#[derive(Default)]
struct State {
    batch: Batch,
    is_awaited: bool,
}

impl Inbox {
    pub(super) fn open(
        data: pdfa_io::Data,
        mut options: ReadOptions,
        model: Model,
    ) -> Result<Self> {
        let shared = Arc::new(Shared::default());
        options.cancel = shared.stop.clone();
        let reader = Arc::clone(&shared);
        std::thread::Builder::new().spawn(move || {
            let take = |arrival: Arrival<'_>| reader.put(|batch| batch.push(arrival));
            let outcome = pdfa_io::follow(data, &options, Some(&model), take);
            let _ = reader.put(|batch| batch.outcome = Some(outcome));
        })?;
        Ok(Self(shared))
    }

    /// Replaces `batch` with what has arrived, which is nothing if nothing does within `patience`.
    pub(super) fn take(&self, batch: &mut Batch, patience: Duration) {
        if (1..MOST_WAITING / 8).contains(&batch.items.len()) {
            std::thread::sleep(GATHERING);
        }
        batch.items.clear();
        batch.text.clear();
        let mut state = self.0.lock();
        if state.batch.items.is_empty() && state.batch.outcome.is_none() {
            state.is_awaited = true;
            state = self
                .0
                .changed
                .wait_timeout(state, patience)
                .unwrap_or_else(PoisonError::into_inner)
                .0;
        }
        std::mem::swap(batch, &mut state.batch);
        self.0.changed.notify_all();
    }
}

impl Drop for Inbox {
    fn drop(&mut self) {
        let _state = self.0.lock();
        self.0.stop.cancel();
        self.0.changed.notify_all();
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    fn put(&self, add: impl FnOnce(&mut Batch)) -> ControlFlow<()> {
        let is_full = |state: &mut State| {
            state.batch.items.len() >= MOST_WAITING && !self.stop.is_cancelled()
        };
        let mut state =
            self.changed.wait_while(self.lock(), is_full).unwrap_or_else(PoisonError::into_inner);
        add(&mut state.batch);
        if std::mem::take(&mut state.is_awaited) {
            self.changed.notify_all();
        }
        if self.stop.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Batch {
    #[inline]
    fn push(&mut self, arrival: Arrival<'_>) {
        let mut keep = |text: &str| {
            self.text.push_str(text);
            self.text.len() - text.len()..self.text.len()
        };
        let is_of_sequence = matches!(arrival, Arrival::Symbol(_));
        let mut of = |event: Event<'_>, text| Item::Event {
            case: keep(event.case),
            symbol: keep(event.symbol),
            text: keep(text),
            time: event.time,
            line: event.line,
            is_of_sequence,
        };
        self.items.push(match arrival {
            Arrival::Event(event, text) => of(event, text),
            Arrival::Symbol(event) => of(event, ""),
            Arrival::End(case) => Item::End(keep(case)),
            Arrival::File(path) => Item::File(path.to_owned()),
            Arrival::BadLine(error) => Item::BadLine(error),
        });
    }
}
