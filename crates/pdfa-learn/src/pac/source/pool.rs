//! Dealing out a sample at random.

use std::borrow::Cow;
use std::collections::BTreeSet;

use pdfa_core::counts::binomial;
use pdfa_core::{Sample, SeededRng, SymbolId};
use rand::Rng;
use rand::seq::SliceRandom;

/// A sequence that occurs at most this often gets a ticket for each occurrence.
const MOST_TICKETS: u64 = 8;

/// A sample from which sequences are taken at random and not put back.
///
/// The rare sequences are shuffled once, so that a small draw does not pass over them all.
pub(super) struct Pool<'a> {
    pub(super) sample: Cow<'a, Sample>,
    /// Indices of distinct sequences: the common ones, and each occurrence left of the others.
    common: Vec<usize>,
    tickets: Vec<u32>,
    /// The occurrences not yet taken of each common sequence, and last the number of tickets.
    left: Vec<u64>,
}

impl<'a> Pool<'a> {
    pub(super) fn new(sample: Cow<'a, Sample>, rng: &mut SeededRng) -> Self {
        let (mut common, mut tickets, mut left) = (Vec::new(), Vec::new(), Vec::new());
        for ((_, count), index) in sample.iter().zip(0u32..) {
            if count > MOST_TICKETS {
                common.push(index as usize);
                left.push(count);
            } else {
                tickets.extend((0..count).map(|_| index));
            }
        }
        tickets.shuffle(rng);
        left.push(tickets.len() as u64);
        Self { sample, common, tickets, left }
    }

    pub(super) fn available(&self) -> u128 {
        self.left.iter().map(|&count| u128::from(count)).sum()
    }

    /// Shows `visit` a uniformly random subset of `size` occurrences, of which there must be enough.
    pub(super) fn deal(
        &mut self,
        size: u128,
        rng: &mut SeededRng,
        mut visit: impl FnMut(&[SymbolId], u64, &mut SeededRng),
    ) {
        let before = self.left.clone();
        self.take(size, rng);
        for ((&index, before), left) in self.common.iter().zip(before).zip(&self.left) {
            if before > *left {
                visit(self.sample.get(index).0, before - left, rng);
            }
        }
        let mut taken = self.tickets.split_off(self.left[self.common.len()] as usize);
        // In the order of memory.
        taken.sort_unstable();
        for same in taken.chunk_by(|a, b| a == b) {
            visit(self.sample.get(same[0] as usize).0, same.len() as u64, rng);
        }
    }

    fn take(&mut self, mut wanted: u128, rng: &mut SeededRng) {
        // A coin for each occurrence takes most of a large subset at once. Whatever its size, what
        // it takes is uniform, so an attempt that takes too much can be thrown away.
        while wanted > self.left.len().max(64) as u128 {
            let share = 0.9 * wanted as f64 / self.available() as f64;
            let attempt: Vec<u64> = (self.left.iter())
                .map(|&left| binomial(left.into(), share, 1.0 - share, rng).as_u64())
                .collect();
            if let Some(rest) = wanted.checked_sub(attempt.iter().map(|&n| u128::from(n)).sum()) {
                wanted = rest;
                self.left.iter_mut().zip(attempt).for_each(|(left, taken)| *left -= taken);
            }
        }
        // Floyd's choice of distinct positions among the occurrences that are left.
        let available = self.available();
        let mut positions = BTreeSet::new();
        for last in available - wanted..available {
            if !positions.insert(rng.random_range(0..=last)) {
                positions.insert(last);
            }
        }
        let mut positions = positions.into_iter().peekable();
        let mut end = 0;
        for left in &mut self.left {
            end += u128::from(*left);
            while positions.next_if(|&position| position < end).is_some() {
                *left -= 1;
            }
        }
    }
}
