//! How surprising a measure's value is, given its tally.

use std::ops::RangeInclusive;

use pdfa_core::{Measure, Scoring, Tally};

/// Away from a value seen, probability falls as this power of the distance. A power, unlike an
/// exponential, keeps one heavy-tailed count from drowning every other sign.
const TAIL_POWER: f64 = 3.0;
/// A value seen often without its neighbour is firmer than one seen seldom, by this power of its count.
const FIRMNESS: f64 = 0.5;
/// That power for a balance, which was picked for being steady and so looks firmer than it is.
/// Format version 1 has it for every measure.
const HALF_FIRMNESS: f64 = 0.25;
/// An unknown symbol has this many times the surprise of meeting one, which puts it among the new
/// values of other measures.
const UNKNOWN_WEIGHT: f64 = 2.5;
/// A symbol that k normal sequences had gets a kth of this added to its surprise, and at most half.
/// It bridges the gap to an unknown symbol, so that a stray fault in the normal data hides no others.
const NEARLY_UNKNOWN: f64 = 20.0;
/// How many values from the smallest on have their surprise worked out in advance.
const READY: i64 = 16;

/// The surprise of an unknown symbol. It is infinite if normal sequences brought no new ones.
pub(crate) fn unknown_surprise(scoring: Option<Scoring>) -> f64 {
    -UNKNOWN_WEIGHT * scoring.map_or(0.0, |scoring| scoring.novelty).ln()
}

/// Minus the log of the share of normal sequences whose value is as rare or rarer. A heuristic.
#[derive(Clone, Debug)]
pub(crate) struct Rarity {
    pub(crate) measure: Measure,
    /// The commonest value.
    pub(crate) mode: i64,
    /// Minus the log of the share of normal sequences whose value is not zero.
    pub(crate) scarcity: f64,
    /// Their number.
    pub(crate) holders: f64,
    firmness: f64,
    /// Ascending, and not empty.
    seen: Vec<Seen>,
    /// The surprise of a new value before its distance is counted.
    novel: f64,
    /// The mean distance from the mode of the values that differ from it.
    spread: f64,
    /// For the count of a symbol that is usually absent, the least surprise of any value but zero. Otherwise 0.
    floor: f64,
    smallest: i64,
    ready: Vec<f64>,
}

#[derive(Clone, Copy, Debug)]
struct Seen {
    value: i64,
    count: u64,
    surprise: f64,
    /// The least surprise of this value and the larger ones.
    least_onwards: f64,
}

impl Rarity {
    pub(crate) fn new(Tally { measure, values }: &Tally, scoring: Option<Scoring>) -> Self {
        let mut counts: Vec<u64> = values.iter().map(|value| value.1).collect();
        counts.sort_unstable();
        // A Chinese restaurant process shows k values in n draws if new ones weigh about k / ln n.
        let total: f64 = counts.iter().map(|&count| count as f64).sum();
        let mut weights = vec![counts.len() as f64 / (2.0 + total).ln()];
        for &count in &counts {
            weights.push(weights[weights.len() - 1] + count as f64);
        }
        let surprise_of = |count| {
            (weights[counts.len()] / weights[counts.partition_point(|&other| other <= count)]).ln()
        };
        let mode = values.iter().max_by_key(|value| value.1).map_or(0, |value| value.0);
        let (distance, others) = (values.iter().filter(|value| value.0 != mode))
            .map(|&(value, count)| (value.abs_diff(mode) as f64 * count as f64, count as f64))
            .fold((1.0, 1.0), |sum, term| (sum.0 + term.0, sum.1 + term.1));
        let nonzero = values.iter().filter(|value| value.0 != 0).map(|value| value.1 as f64);
        let holders = nonzero.sum::<f64>();
        let scarcity = (total / holders.max(1.0)).ln();
        let apart = holders / scoring.map_or(1.0, |scoring| scoring.overlap);
        // To have a rare symbol is never odder than to have an unknown one.
        let (floor, unknown) =
            (scarcity + NEARLY_UNKNOWN / apart.max(2.0), unknown_surprise(scoring));
        let relief = (scarcity - unknown).max(0.0);
        let is_rare = matches!(measure, Measure::Count(_) | Measure::Repeats(_)) && mode == 0;
        let surprise_of =
            |count| (surprise_of(count) - if is_rare { relief } else { 0.0 }).max(0.0);
        let is_count = matches!(measure, Measure::Count(_)) && mode == 0;
        let mut rarity = Self {
            scarcity,
            holders,
            firmness: match (scoring, measure) {
                (None, _) | (_, Measure::Balance(..)) => HALF_FIRMNESS,
                // A harmless change in the order of concurrent events makes or breaks a round.
                (_, Measure::Repeats(_)) => 0.0,
                _ => FIRMNESS,
            },
            floor: if is_count { floor.min(unknown) } else { 0.0 },
            measure: measure.clone(),
            mode,
            seen: values
                .iter()
                .map(|&(value, count)| Seen {
                    value,
                    count,
                    surprise: surprise_of(count),
                    least_onwards: 0.0,
                })
                .collect(),
            novel: surprise_of(0),
            spread: distance / others,
            smallest: values[0].0,
            ready: Vec::new(),
        };
        let mut least = f64::INFINITY;
        for seen in rarity.seen.iter_mut().rev() {
            least = least.min(seen.surprise);
            seen.least_onwards = least;
        }
        let ready =
            rarity.smallest..rarity.smallest.saturating_add(READY.min(values.len() as i64 * 4));
        rarity.ready = ready.map(|value| rarity.work_out(value)).collect();
        rarity
    }

    #[inline]
    pub(crate) fn surprise(&self, value: i64) -> f64 {
        let index = value.wrapping_sub(self.smallest) as usize;
        self.ready.get(index).copied().unwrap_or_else(|| self.work_out(value))
    }

    /// The least surprise that a sequence can end with, once its measure has reached `value`.
    #[inline]
    pub(crate) fn least_surprise_from(&self, value: i64) -> f64 {
        if matches!(self.measure, Measure::Balance(..)) {
            return 0.0;
        }
        match self.seen.get(self.seen.partition_point(|seen| seen.value < value)) {
            Some(seen) if value == 0 => seen.least_onwards,
            Some(seen) => seen.least_onwards.max(self.floor),
            None => self.surprise(value),
        }
    }

    /// The span of the less surprising values on the mode's side of `value`.
    pub(crate) fn usual_beside(&self, value: i64) -> RangeInclusive<i64> {
        let surprise = self.surprise(value);
        let usual = self.seen.iter().filter(|seen| {
            seen.surprise < surprise && seen.value.cmp(&value) == self.mode.cmp(&value)
        });
        let (low, high) = usual.fold((self.mode, self.mode), |(low, high), seen| {
            (low.min(seen.value), high.max(seen.value))
        });
        low..=high
    }

    fn work_out(&self, value: i64) -> f64 {
        let surprise = match self.seen.binary_search_by_key(&value, |seen| seen.value) {
            Ok(index) => self.seen[index].surprise,
            Err(index) => {
                let neighbours =
                    &self.seen[index.saturating_sub(1)..self.seen.len().min(index + 1)];
                let leap = |seen: &Seen| {
                    let distance = seen.value.abs_diff(value) as f64 / self.spread;
                    self.firmness * (seen.count as f64).ln() + TAIL_POWER * (1.0 + distance).ln()
                };
                self.novel + neighbours.iter().map(leap).fold(f64::INFINITY, f64::min)
            }
        };
        if value == 0 { surprise } else { surprise.max(self.floor) }
    }
}
