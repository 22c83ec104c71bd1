//! Cuts sequences at pauses and into windows, and joins the pieces of a stream.

use std::fmt::{Display, Write};

use super::slot::{Extent, Slot};
use super::summary::{Note, Notes};
use crate::options::Window;

const LEFT_OVER: Note = Note("symbol", "after the last full window left out");

const CUT: Note = Note("sequence", "cut into those windows");

const SHORT: Note = Note("sequence", "shorter than the window kept whole");

const PAUSED: Note = Note("case", "cut at pauses");

/// Holds a case while its stretches between pauses are given out.
#[derive(Default)]
pub(super) struct Stretches {
    case: Slot,
    /// Where the next stretch begins.
    next: usize,
    given: usize,
}

impl Stretches {
    /// Takes the case if it has a pause of over `gap` seconds, leaving `slot` with spare buffers.
    pub(super) fn feed(&mut self, slot: &mut Slot, gap: f64, notes: &mut Notes) -> bool {
        let has_pause = stretch_length(&slot.times, gap) < slot.times.len();
        if has_pause {
            std::mem::swap(&mut self.case, slot);
            (self.next, self.given) = (0, 0);
            notes.add(PAUSED, 1);
        }
        has_pause
    }

    pub(super) fn is_ready(&self) -> bool {
        self.next < self.case.times.len()
    }

    /// Puts the next stretch in `slot`. There must be one.
    pub(super) fn take(&mut self, gap: f64, slot: &mut Slot) {
        let end = self.next + stretch_length(&self.case.times[self.next..], gap);
        slot.copy_part(&self.case, self.next..end);
        (self.next, self.given) = (end, self.given + 1);
        if !self.case.id.is_empty() {
            let _ = write!(slot.id, "{}#{}", self.case.id, self.given);
        }
    }
}

fn stretch_length(times: &[f64], gap: f64) -> usize {
    /// Times are rounded to under a microsecond, which must not lengthen a pause of just `gap`.
    const ROUNDING: f64 = 5e-7;
    let is_pause = |pair: &[f64]| pair[1] - pair[0] > gap + ROUNDING;
    times.windows(2).position(is_pause).map_or(times.len(), |last| last + 1)
}

/// Holds what has been read of one sequence and not yet given out.
#[derive(Default)]
pub(super) struct Cutter {
    held: Slot,
    /// How many symbols of the sequence came before those held.
    dropped: usize,
    /// Where in the sequence the next window begins.
    next: usize,
    /// Where in the sequence the last window ended.
    covered: usize,
    progress: Progress,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Progress {
    #[default]
    Idle,
    /// More pieces may come.
    Open,
    Complete,
}

impl Cutter {
    /// Takes a sequence or a piece of one, leaving `slot` with spare buffers.
    pub(super) fn feed(&mut self, slot: &mut Slot) {
        if self.progress != Progress::Open {
            std::mem::swap(&mut self.held, slot);
            (self.dropped, self.next, self.covered) = (0, 0, 0);
            let is_piece = self.held.extent == Extent::Piece;
            self.progress = if is_piece { Progress::Open } else { Progress::Complete };
            return;
        }
        let used = (self.next - self.dropped).min(self.held.symbols.len());
        self.dropped += used;
        self.held.symbols.drain(..used);
        self.held.event_lines.drain(..used);
        self.held.symbols.append(&mut slot.symbols);
        self.held.event_lines.append(&mut slot.event_lines);
    }

    /// Marks the end of a file, and so of its stream.
    pub(super) fn end_stream(&mut self) {
        if self.progress == Progress::Open {
            self.progress = Progress::Complete;
        }
    }

    /// Whether a window is ready without more input.
    pub(super) fn is_ready(&self, window: Option<Window>) -> bool {
        self.progress != Progress::Idle
            && window
                .is_some_and(|window| self.next.saturating_add(window.size.get()) <= self.end())
    }

    /// Whether pieces of a stream are still to come.
    pub(super) fn is_open(&self) -> bool {
        self.progress == Progress::Open
    }

    /// Puts the next window in `slot`, or returns `false` if that takes more input. `number`
    /// stands in for the id of a sequence that has none.
    #[inline]
    pub(super) fn take(
        &mut self,
        window: Option<Window>,
        number: u64,
        slot: &mut Slot,
        notes: &mut Notes,
    ) -> bool {
        if let Some(window) = window.filter(|_| self.is_ready(window)) {
            let first = self.next - self.dropped;
            let range = first..first + window.size.get();
            let held = &self.held;
            slot.copy_part(held, range);
            let id: &dyn Display = if held.id.is_empty() { &number } else { &held.id };
            let _ = write!(slot.id, "{id}:{}", self.next + 1);
            if self.covered == 0 {
                notes.add(CUT, 1);
            }
            self.covered = self.next + window.size.get();
            self.next = self.next.saturating_add(window.stride.get());
            return true;
        }
        if self.progress != Progress::Complete {
            return false;
        }
        self.progress = Progress::Idle;
        if self.covered > 0 {
            notes.add(LEFT_OVER, (self.end() - self.covered) as u64);
            return false;
        }
        notes.add(SHORT, u64::from(window.is_some()));
        std::mem::swap(&mut self.held, slot);
        true
    }

    fn end(&self) -> usize {
        self.dropped + self.held.symbols.len()
    }
}
