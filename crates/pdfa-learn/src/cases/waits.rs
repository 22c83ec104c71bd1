//! The waits between each pair of symbols, and how slow the slowest step of a normal case is.

use std::ops::Range;

use foldhash::HashMap;
use pdfa_core::{Spread, SymbolId, Wait};

use super::log::Log;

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
    /// Which half of the cases it is from.
    half: bool,
}

pub(super) struct Pair {
    pub(super) after: SymbolId,
    pub(super) symbol: SymbolId,
    pub(super) steps: Range<usize>,
}

impl Waits {
    pub(super) fn of(log: &Log<'_>) -> Self {
        let mut by_pair: HashMap<(SymbolId, SymbolId), Vec<Step>> = HashMap::default();
        for (index, case) in log.cases().enumerate() {
            for (symbols, times) in case.symbols.windows(2).zip(case.times.windows(2)) {
                let step = Step {
                    seconds: times[1] - times[0],
                    count: case.count,
                    mass: case.count,
                    half: index % 2 == 1,
                };
                by_pair.entry((symbols[0], symbols[1])).or_default().push(step);
            }
        }
        let mut by_pair = Vec::from_iter(by_pair);
        by_pair.sort_unstable_by_key(|pair| pair.0);
        let mut waits = Self { steps: Vec::new(), pairs: Vec::new() };
        for ((after, symbol), mut steps) in by_pair {
            // The bits of a float that is not negative sort as it does.
            steps.sort_unstable_by_key(|step| step.seconds.to_bits());
            waits.pairs.push(Pair {
                after,
                symbol,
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

    /// The summary of each pair, from one half of the cases or from all.
    pub(super) fn summaries(&self, cases: f64, half: Option<bool>) -> Vec<Wait> {
        let summary = |pair: &Pair| {
            let steps = self.steps[pair.steps.clone()]
                .iter()
                .filter(|step| half.is_none_or(|half| step.half == half));
            let sum = |term: fn(&Step) -> f64| steps.clone().map(term).sum::<f64>();
            let (mass, mut passed, mut rising) = (sum(|step| step.mass), 0.0, steps.clone());
            let mut seconds = None;
            let [low, median, high, far] = [0.1, 0.5, 0.9, 0.98].map(|share| {
                while passed < share * mass
                    && let Some(step) = rising.next()
                {
                    (passed, seconds) = (passed + step.mass, Some(step.seconds));
                }
                seconds
            });
            let (per_case, count) =
                (sum(|step| step.mass * step.seconds) / cases, sum(|step| step.count));
            let spread = Spread { low: low?, median: median?, high: high? };
            Some(Wait {
                after: pair.after,
                symbol: pair.symbol,
                spread,
                far: far?,
                per_case,
                count,
            })
        };
        self.pairs.iter().filter_map(summary).collect()
    }

    /// Falling scores of the cases' slowest steps, each with the share of cases that may pass it.
    ///
    /// Each case is scored by the waits of the other half, as a new case is by waits that lack it.
    pub(super) fn slowness(&self, log: &Log<'_>) -> Vec<(f64, f64)> {
        let others = [true, false].map(|half| self.summaries(1.0, Some(half)));
        let timed = log.cases().enumerate().filter(|(_, case)| !case.times.is_empty());
        let score = |waits: &[Wait], symbols, times| {
            Wait::slowest(waits, symbols, times).map_or(0.0, |slowest| slowest.2.max(0.0))
        };
        let mut scores: Vec<f64> = timed
            .map(|(index, case)| score(&others[index % 2], case.symbols, case.times))
            .collect();
        scores.sort_unstable_by(|a, b| b.total_cmp(a));
        // A case that passes the score of rank r has at most r - 1 above it.
        let ranks = std::iter::successors(Some(1), |rank| Some(rank + 1 + rank / 8))
            .take_while(|&rank| rank <= scores.len());
        ranks.map(|rank| (scores[rank - 1], rank as f64 / (scores.len() + 1) as f64)).collect()
    }
}
