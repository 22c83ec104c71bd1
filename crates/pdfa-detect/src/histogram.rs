//! How many sequences have each value of a measure.

use std::collections::BTreeMap;
use std::ops::Range;

use pdfa_core::{Measure, Tally};

/// Nearly every value lies in this range, where a vector counts it faster than a map.
const SMALL: Range<i64> = -4..252;

#[derive(Clone, Default)]
pub(crate) struct Histogram {
    /// The counts from the start of [`SMALL`] up to the largest value seen in it.
    small: Vec<u64>,
    others: BTreeMap<i64, u64>,
}

impl Histogram {
    #[inline]
    pub(crate) fn add(&mut self, value: i64, sequences: u64) {
        let count = self.count_of(value);
        *count = count.saturating_add(sequences);
    }

    /// Takes out a part of the sequences that were added.
    pub(crate) fn remove(&mut self, part: &Self) {
        for (value, sequences) in part.iter() {
            let count = self.count_of(value);
            *count = count.saturating_sub(sequences);
        }
    }

    /// The tally of `total` sequences, of which those that were not added have the value zero.
    pub(crate) fn into_tally(mut self, measure: Measure, total: u64) -> Tally {
        self.add(0, self.iter().fold(total, |left, (_, count)| left.saturating_sub(count)));
        let mut values: Vec<_> = self.iter().collect();
        values.sort_unstable();
        Tally { measure, values }
    }

    #[inline]
    fn count_of(&mut self, value: i64) -> &mut u64 {
        if !SMALL.contains(&value) {
            return self.others.entry(value).or_default();
        }
        let index = (value - SMALL.start) as usize;
        if index >= self.small.len() {
            self.small.resize(index + 1, 0);
        }
        &mut self.small[index]
    }

    /// Each value seen and its count, in no order.
    fn iter(&self) -> impl Iterator<Item = (i64, u64)> {
        let others = self.others.iter().map(|(&value, &count)| (value, count));
        SMALL.zip(self.small.iter().copied()).chain(others).filter(|entry| entry.1 > 0)
    }
}
