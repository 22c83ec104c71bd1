//! Cuts sequences into windows, and joins the pieces of a stream.

use std::fmt::{Display, Write};

use super::summary::Note;
use super::{Extent, Notes, Slot, Window};

const LEFT_OVER: Note = Note("symbol", "after the last full window left out");

const CUT: Note = Note("sequence", "cut into those windows");

const SHORT: Note = Note("sequence", "shorter than the window kept whole");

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
            slot.clear(held.file);
            slot.symbols.extend_from_slice(&held.symbols[range.clone()]);
            slot.event_lines.extend_from_slice(held.event_lines.get(range).unwrap_or_default());
            slot.line = slot.event_lines.first().copied().unwrap_or(held.line);
            slot.count = held.count;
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
