//! Puts overlapping windows back together.

use pdfa_core::{Alphabet, Sample, SampleBuilder, SymbolId, Windowing};
use pdfa_io::{Id, Record, Window};

/// The sequences that a reader cut into windows, as far as the windows cover them.
pub(in crate::commands) struct Streams {
    window: Window,
    whole: SampleBuilder,
    current: Vec<SymbolId>,
    /// How often `current` occurred.
    count: u64,
}

impl Streams {
    pub(in crate::commands) fn new(window: Window) -> Self {
        Self { window, whole: SampleBuilder::new(), current: Vec::new(), count: 0 }
    }

    pub(in crate::commands) fn windowing(&self) -> Windowing {
        Windowing { size: self.window.size, stride: self.window.stride }
    }

    /// Takes the reader's next window, or a sequence too short to have one.
    pub(in crate::commands) fn push(&mut self, record: Record<'_>) {
        let (size, stride) = (self.window.size.get(), self.window.stride.get());
        let is_later = matches!(record.id, Id::Name(id) if !id.ends_with(":1"));
        if is_later && record.symbols.len() == size && stride <= size {
            self.current.extend_from_slice(&record.symbols[size - stride..]);
        } else {
            self.whole.push(&self.current, self.count);
            record.symbols.clone_into(&mut self.current);
            self.count = record.count;
        }
    }

    pub(in crate::commands) fn memory_usage(&self) -> usize {
        self.whole.memory_usage() + size_of_val(&*self.current)
    }

    pub(in crate::commands) fn finish(mut self, alphabet: &Alphabet) -> Sample {
        self.whole.push(&self.current, self.count);
        self.whole.finish(alphabet.clone())
    }
}
