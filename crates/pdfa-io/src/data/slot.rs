//! How a format hands over its sequences.

use pdfa_core::SymbolId;

use super::summary::Notes;
use super::symbols::Symbols;
use crate::error::Result;

/// The sequences of one file.
pub(super) trait Source: Send {
    /// Puts the next sequence in `slot`, which is clear, or returns `false` at the end.
    fn read(&mut self, slot: &mut Slot, symbols: &mut Symbols, notes: &mut Notes) -> Result<bool>;

    /// Whether the next read may wait for a writer.
    fn may_block(&self) -> bool;
}

/// One sequence, in buffers that are used again for the next.
#[derive(Default)]
pub(super) struct Slot {
    /// Empty if the data gives none.
    pub(super) id: String,
    /// The file's position among those being read.
    pub(super) file: usize,
    pub(super) line: u64,
    pub(super) symbols: Vec<SymbolId>,
    /// Empty, or the line of each symbol.
    pub(super) event_lines: Vec<u64>,
    /// Empty, or the file of each symbol.
    pub(super) event_files: Vec<usize>,
    /// Empty, or the time of each symbol in seconds since 1970.
    pub(super) times: Vec<f64>,
    /// Whether the last time is enough, and the places are not wanted. Clearing leaves it.
    pub(super) is_brief: bool,
    pub(super) count: u64,
    pub(super) extent: Extent,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Extent {
    #[default]
    Sequence,
    /// A sequence that is never cut.
    Whole,
    /// A piece of a stream, which the next slot goes on with.
    Piece,
}

impl Slot {
    #[inline]
    pub(super) fn clear(&mut self, file: usize) {
        self.id.clear();
        self.symbols.clear();
        self.event_lines.clear();
        self.event_files.clear();
        self.times.clear();
        (self.file, self.count, self.extent) = (file, 1, Extent::Sequence);
    }

    /// Becomes the events of `whole` in `range`, with no id.
    #[inline]
    pub(super) fn copy_part(&mut self, whole: &Self, range: std::ops::Range<usize>) {
        self.clear(whole.file);
        self.symbols.extend_from_slice(&whole.symbols[range.clone()]);
        self.event_lines.extend_from_slice(whole.event_lines.get(range.clone()).unwrap_or(&[]));
        self.event_files.extend_from_slice(whole.event_files.get(range.clone()).unwrap_or(&[]));
        self.times.extend_from_slice(whole.times.get(range).unwrap_or(&[]));
        self.line = self.event_lines.first().copied().unwrap_or(whole.line);
        self.file = self.event_files.first().copied().unwrap_or(whole.file);
        self.count = whole.count;
    }

    /// Gives back the buffers' memory.
    pub(super) fn release(&mut self) {
        self.clear(self.file);
        // Shrinking, unlike freeing, does not teach glibc to keep later blocks of this size.
        self.symbols.shrink_to(1);
        self.event_lines.shrink_to(1);
        self.event_files.shrink_to(1);
        self.times.shrink_to(1);
    }
}
