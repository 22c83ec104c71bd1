//! Suffixes that point into a sample.

use std::sync::Arc;

use pdfa_core::Sample;
use pdfa_core::counts::Count;

use super::{Below, Prefix};

#[derive(Clone, Debug)]
pub(super) struct Suffixes {
    sample: Arc<Sample>,
    /// The index of a distinct sequence, and the number of its symbols already read.
    places: Vec<(usize, usize)>,
}

impl Suffixes {
    pub(super) fn new(sample: &Arc<Sample>, places: Vec<(usize, usize)>) -> Self {
        Self { sample: Arc::clone(sample), places }
    }

    pub(super) fn size(&self) -> Count {
        self.places.iter().map(|&(index, _)| Count::from(self.sample.get(index).1)).sum()
    }

    /// The number of empty suffixes, and the others grouped by their first symbol.
    pub(super) fn split(&self) -> (f64, Vec<Prefix>) {
        let mut stop = 0.0;
        let mut moved = Vec::with_capacity(self.places.len());
        for &(index, read) in &self.places {
            let (symbols, count) = self.sample.get(index);
            match symbols.get(read) {
                Some(&symbol) => moved.push((symbol, (index, read + 1))),
                None => stop += count as f64,
            }
        }
        moved.sort_unstable_by_key(|&(symbol, _)| symbol);
        let children = moved.chunk_by(|left, right| left.0 == right.0).map(|group| {
            let rest = Self::new(&self.sample, group.iter().map(|&(_, place)| place).collect());
            Prefix { symbol: group[0].0, count: rest.size().as_f64(), below: Below::Explicit(rest) }
        });
        (stop, children.collect())
    }
}
