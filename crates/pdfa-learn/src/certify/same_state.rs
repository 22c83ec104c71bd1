//! Tests that two multisets of suffixes come from the same state of the source.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use pdfa_core::SymbolId;

use super::openings::Openings;
use super::rate::Rate;

/// What followed some point in each of some independent sequences.
#[derive(Default)]
pub(super) struct Suffixes<'a> {
    entries: Vec<(&'a [SymbolId], u64)>,
    size: f64,
    /// Counts by first symbol, with `None` for the empty suffix, of the first `tallied` entries.
    openings: BTreeMap<Option<SymbolId>, f64>,
    tallied: usize,
}

impl<'a> Suffixes<'a> {
    pub(super) fn push(&mut self, suffix: &'a [SymbolId], count: u64) {
        self.entries.push((suffix, count));
        self.size += count as f64;
    }

    /// Whether the data shows the two distributions to be closer than `mu` on every sequence.
    ///
    /// If they are not, then some fixed sequence shows it, and one limit on each side must fail for
    /// this to pass. So it errs with a chance of at most `exp(-nats)`, however many sequences there are.
    pub(super) fn is_within(&mut self, other: &mut Self, mu: f64, nats: f64) -> bool {
        let (nats, sizes) = (nats + 2f64.ln(), [self.size, other.size]);
        let is_close = |counts: [u64; 2]| {
            let [a, b] = [0, 1].map(|side| Rate { hits: counts[side] as f64, trials: sizes[side] });
            a.upper(nats) - b.lower(nats) < mu && b.upper(nats) - a.lower(nats) < mu
        };
        is_close([0, 0]) && count_pairs(self.sorted(), other.sorted()).into_iter().all(is_close)
    }

    /// Limits that each fail with a chance of `exp(-nats)`, for the first `symbols` symbols and the stop.
    pub(super) fn openings(&mut self, symbols: usize, nats: f64) -> Openings {
        self.tally();
        let known = (self.openings.iter())
            .filter(|(first, _)| first.is_none_or(|symbol| symbol.index() < symbols))
            .map(|(first, &hits)| (first.map_or(0, |symbol| symbol.index() + 1), hits));
        Openings::new(known, self.size, nats)
    }

    fn tally(&mut self) {
        for (suffix, count) in &self.entries[self.tallied..] {
            *self.openings.entry(suffix.first().copied()).or_default() += *count as f64;
        }
        self.tallied = self.entries.len();
    }

    fn sorted(&mut self) -> &[(&'a [SymbolId], u64)] {
        self.tally();
        // The stable sort has only to merge in what was added since the last call.
        self.entries.sort_by_key(|entry| entry.0);
        self.entries.dedup_by(|later, kept| {
            let is_same = later.0 == kept.0;
            kept.1 = kept.1.saturating_add(if is_same { later.1 } else { 0 });
            is_same
        });
        self.tallied = self.entries.len();
        &self.entries
    }
}

/// Each different pair of counts that a sequence has in two sorted lists.
fn count_pairs(
    mut first: &[(&[SymbolId], u64)],
    mut second: &[(&[SymbolId], u64)],
) -> BTreeSet<[u64; 2]> {
    let mut pairs = BTreeSet::new();
    loop {
        let order = match (first.first(), second.first()) {
            (Some(a), Some(b)) => a.0.cmp(b.0),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (None, None) => return pairs,
        };
        let a = order.is_le().then(|| first.split_off_first()).flatten();
        let b = order.is_ge().then(|| second.split_off_first()).flatten();
        pairs.insert([a, b].map(|entry| entry.map_or(0, |entry| entry.1)));
    }
}
