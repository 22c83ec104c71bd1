//! Builds a sample on another thread, while this one reads the next sequences.

use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

use pdfa_core::{SampleBuilder, SymbolId};

/// The symbols and stops that are handed over together. A longer sequence is not worth copying.
const BATCH: usize = 1 << 15;

/// A smaller builder costs less than waking another thread.
const SMALL_BYTES: usize = 1 << 18;

/// The batches that may wait for the other thread.
const QUEUE: usize = 2;

/// What a builder spends on a new sequence, beside its symbols.
const SEQUENCE_BYTES: usize = 40;

#[derive(Debug, Default)]
pub(super) struct BackgroundBuilder {
    /// Empty while the worker has it.
    builder: SampleBuilder,
    worker: Option<(SyncSender<Batch>, JoinHandle<SampleBuilder>)>,
    batch: Batch,
    is_batching: bool,
    most_memory: usize,
}

#[derive(Debug, Default)]
struct Batch {
    symbols: Vec<SymbolId>,
    /// Each sequence's length and count.
    sequences: Vec<(usize, u64)>,
}

impl BackgroundBuilder {
    #[inline]
    pub(super) fn push(&mut self, symbols: &[SymbolId], count: u64) {
        if !self.is_batching {
            self.builder.push(symbols, count);
            self.is_batching =
                self.builder.memory_usage() > SMALL_BYTES && rayon::current_num_threads() > 1;
        } else if symbols.len() > BATCH {
            self.gather().push(symbols, count);
        } else {
            self.batch.symbols.extend_from_slice(symbols);
            self.batch.sequences.push((symbols.len(), count));
            if self.batch.symbols.len() + self.batch.sequences.len() >= BATCH {
                self.hand_over();
            }
        }
        self.most_memory += size_of_val(symbols) + SEQUENCE_BYTES;
    }

    /// The bytes in use if every sequence since the last [`Self::settle`] was new.
    #[inline]
    pub(super) fn most_memory(&self) -> usize {
        self.most_memory
    }

    /// The builder, once all that was pushed is in it.
    pub(super) fn settle(&mut self) -> &mut SampleBuilder {
        self.most_memory = self.gather().memory_usage();
        &mut self.builder
    }

    fn gather(&mut self) -> &mut SampleBuilder {
        if let Some((queue, worker)) = self.worker.take() {
            drop(queue);
            self.builder = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
        self.batch.move_to(&mut self.builder);
        &mut self.builder
    }

    fn hand_over(&mut self) {
        let (queue, _) = self.worker.get_or_insert_with(|| {
            let mut builder = std::mem::take(&mut self.builder);
            let (queue, batches) = sync_channel::<Batch>(QUEUE);
            let build = move || {
                batches.into_iter().for_each(|mut batch| batch.move_to(&mut builder));
                builder
            };
            (queue, std::thread::spawn(build))
        });
        let next = Batch {
            symbols: Vec::with_capacity(self.batch.symbols.capacity()),
            sequences: Vec::with_capacity(self.batch.sequences.capacity()),
        };
        // Only a panic closes the queue, and `settle` passes that on.
        let _ = queue.send(std::mem::replace(&mut self.batch, next));
    }
}

impl Batch {
    fn move_to(&mut self, builder: &mut SampleBuilder) {
        let mut rest = &self.symbols[..];
        for (length, count) in self.sequences.drain(..) {
            let symbols;
            (symbols, rest) = rest.split_at(length);
            builder.push(symbols, count);
        }
        self.symbols.clear();
    }
}

#[cfg(test)]
mod tests {
    use pdfa_core::{Alphabet, seeded_rng};
    use rand::Rng;

    use super::*;

    #[test]
    fn builds_the_same_sample_as_a_plain_builder() {
        let mut rng = seeded_rng(1);
        let two_threads = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        let (mut plain, mut background) = (SampleBuilder::new(), BackgroundBuilder::default());
        two_threads.install(|| {
            for index in 0..60_000 {
                let length =
                    if index % 20_000 == 9999 { BATCH + 1 } else { rng.random_range(0..24) };
                let symbols: Vec<_> =
                    (0..length).map(|_| SymbolId::new(rng.random_range(0..2))).collect();
                plain.push(&symbols, index % 3);
                background.push(&symbols, index % 3);
            }
        });
        assert!(background.is_batching);
        let built = std::mem::take(background.settle());
        assert_eq!(built.finish(Alphabet::numbered(2)), plain.finish(Alphabet::numbered(2)));
    }
}
