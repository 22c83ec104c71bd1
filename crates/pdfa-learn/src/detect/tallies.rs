//! Tallies the measures of normal sequences.

use std::collections::BTreeMap;

use pdfa_core::{Measure, Sample, Tally};

use super::balances;
use super::measures::Measurer;

/// A balance is kept if it leaves its usual value this many times less often than its symbol's count.
const STEADIER: u64 = 4;

/// Nearly every value lies in this range, where a vector counts it faster than a map.
const SMALL: std::ops::Range<i64> = -4..252;

/// A tally of the length, of each symbol's count and repeats, and of each steady balance.
pub(super) fn tally(sample: &Sample) -> Vec<Tally> {
    if sample.is_empty() {
        return Vec::new();
    }
    let symbols = || sample.alphabet().symbols();
    let counts = tally_each(sample, symbols().map(Measure::Count).collect());
    let exceptions_of: Vec<u64> = counts.iter().map(exceptions).collect();
    let mut varying: Vec<_> =
        symbols().filter(|symbol| exceptions_of[symbol.index()] >= STEADIER).collect();
    varying.sort_by_key(|symbol| std::cmp::Reverse(exceptions_of[symbol.index()]));

    let others = [Measure::Length].into_iter().chain(balances::propose(sample, &varying));
    let mut tallies = tally_each(sample, others.chain(symbols().map(Measure::Repeats)).collect());
    tallies.retain(|tally| match tally.measure {
        Measure::Balance(symbol, _) => exceptions(tally) < exceptions_of[symbol.index()] / STEADIER,
        _ => true,
    });
    [counts, tallies].concat()
}

fn tally_each(sample: &Sample, measures: Vec<Measure>) -> Vec<Tally> {
    // A measure of one symbol is zero without it, which is counted at the end.
    let mut always = Vec::new();
    let mut when_present = vec![None; sample.alphabet().len()];
    for (index, measure) in measures.iter().enumerate() {
        match measure {
            Measure::Count(symbol) | Measure::Repeats(symbol) => {
                when_present[symbol.index()] = Some(index)
            }
            Measure::Length | Measure::Balance(..) => always.push(index),
        }
    }
    let mut histograms = vec![Histogram::default(); measures.len()];
    let mut measurer = Measurer::new(sample.alphabet().len());
    for (sequence, weight) in sample.iter() {
        measurer.read(sequence);
        let present = measurer.present().iter().filter_map(|symbol| when_present[symbol.index()]);
        for index in present.chain(always.iter().copied()) {
            histograms[index].add(measurer.value(&measures[index]), weight);
        }
    }
    let total = sample.sequence_count();
    let finish = |(measure, mut histogram): (Measure, Histogram)| {
        let absent = histogram.iter().fold(total, |left, (_, count)| left.saturating_sub(count));
        histogram.add(0, absent);
        let mut values: Vec<_> = histogram.iter().collect();
        values.sort_unstable();
        Tally { measure, values }
    };
    measures.into_iter().zip(histograms).map(finish).collect()
}

/// The sequences that do not have the commonest value.
fn exceptions(tally: &Tally) -> u64 {
    let counts = || tally.values.iter().map(|value| value.1);
    counts().fold(0, u64::saturating_add) - counts().max().unwrap_or(0)
}

#[derive(Clone, Default)]
struct Histogram {
    /// The counts from the start of [`SMALL`] up to the largest value seen in it.
    small: Vec<u64>,
    others: BTreeMap<i64, u64>,
}

impl Histogram {
    #[inline]
    fn add(&mut self, value: i64, weight: u64) {
        let count = if SMALL.contains(&value) {
            let index = (value - SMALL.start) as usize;
            if index >= self.small.len() {
                self.small.resize(index + 1, 0);
            }
            &mut self.small[index]
        } else {
            self.others.entry(value).or_default()
        };
        *count = count.saturating_add(weight);
    }

    /// Each value seen and its count, in no order.
    fn iter(&self) -> impl Iterator<Item = (i64, u64)> {
        let others = self.others.iter().map(|(&value, &count)| (value, count));
        SMALL.zip(self.small.iter().copied()).chain(others).filter(|entry| entry.1 > 0)
    }
}
