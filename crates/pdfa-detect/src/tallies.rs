//! Tallies the measures of normal sequences.

use std::collections::HashMap;
use std::mem::discriminant;

use pdfa_core::{Measure, Sample, SymbolId, Tally};

use crate::balances::{self, Moments};
use crate::histogram::Histogram;
use crate::measures::Measurer;

/// A balance is kept if it leaves its usual value this many times less often than its symbol's count.
const STEADIER: u64 = 4;

/// The sums over a sample from which its tallies follow. Those of a fold's training data are these
/// less a pass over the tenth that is held out.
pub(crate) struct Totals {
    histograms: Histograms,
    moments: Moments,
}

#[derive(Clone)]
struct Histograms {
    lengths: Histogram,
    /// Indexed by symbol, over the sequences that have it.
    counts: Vec<Histogram>,
    repeats: Vec<Histogram>,
}

impl Totals {
    pub(crate) fn of(sample: &Sample) -> Self {
        let histograms = Histograms::of(sample);
        let counts = by_symbol(histograms.counts.clone(), Measure::Count, sample);
        Self { moments: Moments::of(sample, &most_varying(&counts)), histograms }
    }

    /// The totals of `rest`, which with `part` makes up the sample.
    pub(crate) fn without(&self, part: &Sample, rest: &Sample) -> Self {
        let mut histograms = self.histograms.clone();
        histograms.remove(&Histograms::of(part));
        let varying = most_varying(&by_symbol(histograms.counts.clone(), Measure::Count, rest));
        let moments = self.moments.without(part, &varying);
        Self { histograms, moments: moments.unwrap_or_else(|| Moments::of(rest, &varying)) }
    }

    /// A tally of each symbol's count, the length, each steady balance and each symbol's repeats.
    /// `sample` is the one that was totalled.
    pub(crate) fn tallies(&self, sample: &Sample) -> Vec<Tally> {
        if sample.is_empty() {
            return Vec::new();
        }
        let Histograms { lengths, counts, repeats } = self.histograms.clone();
        let counts = by_symbol(counts, Measure::Count, sample);
        let length = vec![lengths.into_tally(Measure::Length, sample.sequence_count())];
        let mut balances = tally_each(sample, balances::propose(&self.moments));
        balances.retain(|balance| {
            let explained = balance.measure.symbols().next().map(|symbol| &counts[symbol.index()]);
            explained.is_some_and(|count| exceptions(balance) < exceptions(count) / STEADIER)
        });
        let repeats = by_symbol(repeats, Measure::Repeats, sample);
        [counts, length, balances, repeats].into_iter().flatten().collect()
    }
}

impl Histograms {
    fn of(sample: &Sample) -> Self {
        let symbols = sample.alphabet().len();
        let mut lengths = Histogram::default();
        let [mut counts, mut repeats] = [(); 2].map(|()| vec![Histogram::default(); symbols]);
        let mut measurer = Measurer::new(symbols);
        for (sequence, weight) in sample.iter() {
            measurer.read(sequence);
            lengths.add(measurer.value(&Measure::Length), weight);
            for &symbol in measurer.present() {
                counts[symbol.index()].add(measurer.value(&Measure::Count(symbol)), weight);
                repeats[symbol.index()].add(measurer.value(&Measure::Repeats(symbol)), weight);
            }
        }
        Self { lengths, counts, repeats }
    }

    fn remove(&mut self, part: &Self) {
        self.lengths.remove(&part.lengths);
        let own = self.counts.iter_mut().chain(&mut self.repeats);
        own.zip(part.counts.iter().chain(&part.repeats)).for_each(|(own, part)| own.remove(part));
    }
}

fn by_symbol(
    histograms: Vec<Histogram>,
    measure: fn(SymbolId) -> Measure,
    sample: &Sample,
) -> Vec<Tally> {
    let total = sample.sequence_count();
    let entries = histograms.into_iter().zip(sample.alphabet().symbols());
    entries.map(|(histogram, symbol)| histogram.into_tally(measure(symbol), total)).collect()
}

/// Adds the sequences of `earlier` tallies to `tallies`, which are over the same symbols and
/// perhaps more. Only the balances of `tallies` are kept.
pub(crate) fn add_earlier(tallies: &mut [Tally], earlier: &[Tally]) {
    let key = |measure: &Measure| (discriminant(measure), measure.symbols().next());
    let known: HashMap<_, _> = earlier.iter().map(|tally| (key(&tally.measure), tally)).collect();
    let lengths = known.get(&key(&Measure::Length)).map_or(&[][..], |tally| &tally.values);
    let absent = [(0, lengths.iter().fold(0, |sum: u64, value| sum.saturating_add(value.1)))];
    for tally in tallies {
        let more = match known.get(&key(&tally.measure)) {
            Some(earlier) if earlier.measure == tally.measure => &earlier.values[..],
            _ if matches!(tally.measure, Measure::Balance(..)) => continue,
            _ => &absent,
        };
        let mut sum = Histogram::default();
        tally.values.iter().chain(more).for_each(|&(value, count)| sum.add(value, count));
        *tally = sum.into_tally(tally.measure.clone(), 0);
    }
}

/// The share of `sample` that has a symbol which at most `lone` of the tallied sequences have.
pub(crate) fn novelty(tallies: &[Tally], sample: &Sample, lone: f64) -> f64 {
    let mut is_lone = vec![false; sample.alphabet().len()];
    for Tally { measure, values } in tallies {
        if let Measure::Count(symbol) = measure {
            let holders = values.iter().filter(|value| value.0 != 0).map(|value| value.1 as f64);
            is_lone[symbol.index()] = holders.sum::<f64>() <= lone;
        }
    }
    if !is_lone.contains(&true) {
        return 0.0;
    }
    let novel = sample.iter().filter(|(symbols, _)| symbols.iter().any(|id| is_lone[id.index()]));
    (novel.fold(0.0, |sum, (_, count)| sum + count as f64) / sample.sequence_count() as f64)
        .min(1.0)
}

/// The symbols among which balances are sought: those whose counts vary most often, in that order.
fn most_varying(counts: &[Tally]) -> Vec<SymbolId> {
    let mut varying: Vec<_> = counts.iter().map(exceptions).enumerate().collect();
    varying.retain(|entry| entry.1 >= STEADIER);
    varying.sort_by_key(|entry| std::cmp::Reverse(entry.1));
    varying.iter().take(balances::MOST_SYMBOLS).map(|entry| SymbolId::new(entry.0)).collect()
}

fn tally_each(sample: &Sample, measures: Vec<Measure>) -> Vec<Tally> {
    if measures.is_empty() {
        return Vec::new();
    }
    let mut histograms = vec![Histogram::default(); measures.len()];
    let mut measurer = Measurer::new(sample.alphabet().len());
    for (sequence, weight) in sample.iter() {
        measurer.read(sequence);
        for (histogram, measure) in histograms.iter_mut().zip(&measures) {
            histogram.add(measurer.value(measure), weight);
        }
    }
    let (entries, total) = (histograms.into_iter().zip(measures), sample.sequence_count());
    entries.map(|(histogram, measure)| histogram.into_tally(measure, total)).collect()
}

/// The sequences that do not have the commonest value.
fn exceptions(tally: &Tally) -> u64 {
    let counts = || tally.values.iter().map(|value| value.1);
    counts().fold(0, u64::saturating_add) - counts().max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use pdfa_core::seeded_rng;
    use rand::Rng;

    use super::*;

    /// With 300 pairs of symbols, the part changes which of them vary most.
    #[test]
    fn taking_a_part_out_gives_the_tallies_of_the_rest() {
        let mut rng = seeded_rng(1);
        for pairs in [3, 300] {
            let sample = Sample::from_sequences((0..3000).map(|_| {
                let (pair, rounds) = (rng.random_range(0..pairs), rng.random_range(0..300));
                [2 * pair, 2 * pair + 1].repeat(rounds).into_iter().map(|id: u32| id.to_string())
            }));
            let (rest, part) = sample.split(0.1, &mut rng);
            let expected = Totals::of(&rest).tallies(&rest);
            assert!(expected.iter().any(|tally| matches!(tally.measure, Measure::Balance(..))));
            assert_eq!(Totals::of(&sample).without(&part, &rest).tallies(&rest), expected);
        }
    }
}
