//! The waits between each pair of symbols.

use std::ops::Range;

use foldhash::HashMap;
use pdfa_core::{Spread, SymbolId, Wait, usual_waits};

/// Every wait of a log, sorted within each pair of symbols.
pub(super) struct Waits {
    pub(super) steps: Vec<Step>,
    /// Sorted by their symbols.
    pub(super) pairs: Vec<Pair>,
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) seconds: f64,
    pub(super) count: f64,
    /// The count, and the shares of open cases that are expected to wait just as long.
    pub(super) mass: f64,
    /// When it began.
    from: f64,
    /// Its case's position.
    pub(super) case: u32,
}

pub(super) struct Pair {
    pub(super) after: SymbolId,
    pub(super) symbol: SymbolId,
    pub(super) steps: Range<usize>,
    /// When they ended, if they did so together though they began apart, as a batch job's do.
    pub(super) batch: Option<f64>,
}

type ByPair = HashMap<(SymbolId, SymbolId), Vec<Step>>;

impl Waits {
    /// Each case has its symbols, their times and its count.
    pub(super) fn of<'a>(cases: impl Iterator<Item = (&'a [SymbolId], &'a [f64], f64)>) -> Self {
        let mut by_pair = ByPair::default();
        for (case, (symbols, times, count)) in (0..).zip(cases) {
            for (symbols, times) in symbols.windows(2).zip(times.windows(2)) {
                let seconds = (times[1] - times[0]).max(0.0);
                let step = Step { seconds, count, mass: count, from: times[0], case };
                by_pair.entry((symbols[0], symbols[1])).or_default().push(step);
            }
        }
        Self::sorted(by_pair)
    }

    /// These waits and `others`.
    pub(super) fn with(self, others: &Self) -> Self {
        if others.steps.is_empty() {
            return self;
        }
        let mut by_pair = ByPair::default();
        for waits in [&self, others] {
            for Pair { after, symbol, steps, .. } in &waits.pairs {
                by_pair.entry((*after, *symbol)).or_default().extend(&waits.steps[steps.clone()]);
            }
        }
        Self::sorted(by_pair)
    }

    /// Takes out the handful of each pair's waits that lie far beyond the others.
    pub(super) fn take_unusual(&mut self) -> Self {
        let mut unusual = ByPair::default();
        let mut kept = 0;
        for pair in &mut self.pairs {
            let Range { start, end } = pair.steps;
            let usual = usual_waits(&self.steps[start..end], |step| step.seconds);
            if start + usual < end {
                unusual.insert((pair.after, pair.symbol), self.steps[start + usual..end].to_vec());
            }
            self.steps.copy_within(start..start + usual, kept);
            (pair.steps, kept) = (kept..kept + usual, kept + usual);
        }
        self.steps.truncate(kept);
        Self::sorted(unusual)
    }

    fn sorted(by_pair: ByPair) -> Self {
        let mut by_pair = Vec::from_iter(by_pair);
        by_pair.sort_unstable_by_key(|pair| pair.0);
        let mut waits = Self { steps: Vec::new(), pairs: Vec::new() };
        for ((after, symbol), mut steps) in by_pair {
            // The bits of a float that is not negative sort as it does.
            steps.sort_unstable_by_key(|step| step.seconds.to_bits());
            waits.pairs.push(Pair {
                after,
                symbol,
                batch: batch(&steps),
                steps: waits.steps.len()..waits.steps.len() + steps.len(),
            });
            waits.steps.append(&mut steps);
        }
        waits
    }

    /// The positions of the pairs that begin with `after`.
    pub(super) fn following(&self, after: SymbolId) -> Range<usize> {
        self.pairs.partition_point(|pair| pair.after < after)
            ..self.pairs.partition_point(|pair| pair.after <= after)
    }

    /// For each pair, the sum of `term` over its steps.
    pub(super) fn sums(&self, term: fn(&Step) -> f64) -> Vec<f64> {
        let sum = |pair: &Pair| self.steps[pair.steps.clone()].iter().map(term).sum();
        self.pairs.iter().map(sum).collect()
    }

    /// The summary of each pair, in a log of so many `cases`.
    pub(super) fn summaries(&self, cases: f64) -> Vec<Wait> {
        let summary = |&Pair { after, symbol, ref steps, .. }: &Pair| {
            let steps = &self.steps[steps.clone()];
            let sum = |term: fn(&Step) -> f64| steps.iter().map(term).sum::<f64>();
            let (mass, mut passed, mut rising) = (sum(|step| step.mass), 0.0, steps.iter());
            let mut seconds = 0.0;
            let [low, median, high] = [0.1, 0.5, 0.9].map(|share| {
                while passed < share * mass
                    && let Some(step) = rising.next()
                {
                    (passed, seconds) = (passed + step.mass, step.seconds);
                }
                seconds
            });
            let (per_case, count) =
                (sum(|step| step.mass * step.seconds) / cases, sum(|step| step.count));
            Wait { after, symbol, spread: Spread { low, median, high }, per_case, count }
        };
        self.pairs.iter().map(summary).collect()
    }
}

/// Waits that do not depend on the calendar spread their ends at least as widely as their starts.
fn batch(steps: &[Step]) -> Option<f64> {
    const NARROWER: f64 = 10.0;
    let moments = |time: fn(&Step) -> f64| {
        let mean = steps.iter().map(time).sum::<f64>() / steps.len() as f64;
        (mean, steps.iter().map(|step| (time(step) - mean).powi(2)).sum::<f64>())
    };
    let (end, squares) = moments(|step| step.from + step.seconds);
    (NARROWER * squares < moments(|step| step.from).1).then_some(end)
}
