//! Cuts streams into what is learned from and what is scored.

use std::borrow::Cow;

use pdfa_core::{Sample, SampleBuilder, SeededRng, SymbolId, Windowing, seeded_rng};
use rand::Rng;

/// More windows than this over one symbol add work and say little that is new.
const MOST_OVERLAP: f64 = 10.0;
/// Windows overlap less where they would hold more symbols than this in all.
const MOST_SYMBOLS: f64 = 2e7;

/// How the sequences of a sample become those that a detector judges.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cutting {
    /// `None` leaves them whole.
    pub(crate) windowing: Option<Windowing>,
    /// How many of the windows that are scored hold one symbol.
    pub(crate) overlap: f64,
}

impl Cutting {
    pub(crate) fn new(windowing: Option<Windowing>, streams: &Sample) -> Self {
        let most = (MOST_SYMBOLS / streams.distinct_length() as f64).min(MOST_OVERLAP);
        let overlap = windowing.map_or(1.0, |windowing| full_overlap(windowing).min(most).max(1.0));
        Self { windowing, overlap }
    }

    /// Cuts long streams into about `count` stretches in all, none shorter than a window.
    pub(crate) fn stretches<'s>(&self, streams: &'s Sample, count: u64) -> Cow<'s, Sample> {
        let total = streams.symbol_count();
        self.cut(streams, |windowing, stream, _, emit| {
            let least = ((total / count) as usize).max(windowing.size.get());
            // Each stretch starts where a window does.
            let least = least.next_multiple_of(windowing.stride.get().min(least));
            let mut rest = stream;
            while rest.len() / 2 >= least {
                emit(rest.split_off(..least).unwrap_or_default());
            }
            emit(rest);
        })
    }

    /// Pieces to learn from, which hold each symbol once and are as long as a window on average.
    ///
    /// They are cut at random, so the start state stands for any place in the stream and the learner
    /// finds no length to count up to.
    pub(crate) fn pieces<'s>(&self, streams: &'s Sample) -> Cow<'s, Sample> {
        self.cut(streams, |windowing, stream, rng, emit| {
            let chance = 1.0 / (windowing.size.get() + 1) as f64;
            stream.chunk_by(|_, _| !rng.random_bool(chance)).for_each(&mut *emit);
            if stream.is_empty() {
                emit(stream);
            }
        })
    }

    /// The windows to score: a random share of them all. A short stream is one window.
    pub(crate) fn windows<'s>(&self, streams: &'s Sample) -> Cow<'s, Sample> {
        self.cut(streams, |windowing, stream, rng, emit| {
            let share = (self.overlap / full_overlap(windowing)).min(1.0);
            let size = windowing.size.get();
            if stream.len() < size {
                return emit(stream);
            }
            // One window from each run of equally many, so that every symbol is in about as many.
            let count = (stream.len() - size) / windowing.stride.get() + 1;
            let runs = (count as f64 * share).ceil() as usize;
            for run in 0..runs {
                let number = rng.random_range(run * count / runs..(run + 1) * count / runs);
                emit(&stream[number * windowing.stride.get()..][..size]);
            }
        })
    }

    fn cut<'s>(
        &self,
        streams: &'s Sample,
        cut: impl Fn(Windowing, &[SymbolId], &mut SeededRng, &mut dyn FnMut(&[SymbolId])),
    ) -> Cow<'s, Sample> {
        let Some(windowing) = self.windowing else { return Cow::Borrowed(streams) };
        let mut builder = SampleBuilder::new();
        for (stream, count) in streams.iter() {
            // A stream is cut the same way in every sample that holds it.
            let mix =
                |seed: u64, id: &SymbolId| seed.wrapping_mul(31).wrapping_add(id.index() as u64);
            let mut rng = seeded_rng(stream.iter().fold(1, mix));
            cut(windowing, stream, &mut rng, &mut |part| builder.push(part, count));
        }
        Cow::Owned(builder.finish(streams.alphabet().clone()))
    }
}

fn full_overlap(windowing: Windowing) -> f64 {
    windowing.size.get() as f64 / windowing.stride.get() as f64
}
