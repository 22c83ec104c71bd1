//! The anomaly score: the most surprising step, and the most surprising measure.

use pdfa_core::{Measure, Pdfa, Scorer, Step, SymbolId, Tally};

use crate::measures::Measurer;
use crate::rarity::Rarity;

/// The share of normal sequences that lie past the edge of what is usual.
const UNUSUAL: f64 = 0.01;

/// Scores sequences against one automaton and its tallies.
#[derive(Clone, Debug)]
pub(crate) struct Examiner<'a> {
    pub(crate) scorer: Scorer<'a>,
    rarities: Vec<Rarity>,
    pub(crate) measurer: Measurer,
    /// Indexed by symbol: the part of a step's surprise that its symbol's count already has.
    scarcities: Vec<f64>,
    /// The rarities to look at in every sequence, since zero is not their usual value.
    always: Vec<usize>,
    /// Indexed by symbol: the others, which matter only where that symbol occurs.
    when_present: Vec<Vec<usize>>,
}

/// What is odd about a sequence, in nats.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Evidence {
    /// That of the most surprising step. Infinite if the sequence is impossible.
    step: f64,
    /// The surprise of the rarest measure.
    pub(crate) measure: f64,
}

impl<'a> Examiner<'a> {
    pub(crate) fn new(pdfa: &'a Pdfa, tallies: &[Tally]) -> Self {
        let symbols = pdfa.alphabet().len();
        let rarities: Vec<Rarity> = tallies.iter().map(Rarity::new).collect();
        let (mut always, mut when_present) = (Vec::new(), vec![Vec::new(); symbols]);
        let mut scarcities = vec![0.0; symbols];
        for (index, rarity) in rarities.iter().enumerate() {
            if let Measure::Count(symbol) = rarity.measure {
                scarcities[symbol.index()] = rarity.scarcity;
            }
            if rarity.mode != 0 || rarity.measure.symbols().next().is_none() {
                always.push(index);
            } else {
                rarity
                    .measure
                    .symbols()
                    .for_each(|symbol| when_present[symbol.index()].push(index));
            }
        }
        Self {
            scorer: Scorer::new(pdfa),
            rarities,
            measurer: Measurer::new(symbols),
            scarcities,
            always,
            when_present,
        }
    }

    #[inline]
    pub(crate) fn examine(&mut self, symbols: &[SymbolId]) -> Evidence {
        let larger = |a: f64, b: f64| if b > a { b } else { a };
        let mut step = 0.0;
        self.scorer.for_each_step(symbols, |found| step = larger(step, self.surprise(found)));
        let mut measure = 0.0;
        if step < f64::INFINITY {
            self.measurer.read(symbols);
            self.for_each_measure(|_, _, surprise| measure = larger(measure, surprise));
        }
        Evidence { step, measure }
    }

    /// How surprising a step is, beyond the rarity of its symbol.
    #[inline]
    fn surprise(&self, step: Step) -> f64 {
        let scarcity = step.symbol.and_then(|symbol| self.scarcities.get(symbol.index()));
        -step.log_prob - scarcity.unwrap_or(&0.0)
    }

    /// Calls `visit` with each measure that can be unusual in the sequence last examined, its value
    /// and its surprise. A balance may come up more than once.
    #[inline]
    pub(crate) fn for_each_measure<'s>(&'s self, mut visit: impl FnMut(&'s Rarity, i64, f64)) {
        let mut weigh = |indices: &[usize]| {
            for rarity in indices.iter().map(|&index| &self.rarities[index]) {
                let value = self.measurer.value(&rarity.measure);
                visit(rarity, value, rarity.surprise(value));
            }
        };
        weigh(&self.always);
        self.measurer.present().iter().for_each(|symbol| weigh(&self.when_present[symbol.index()]));
    }
}

impl Evidence {
    pub(crate) const IMPOSSIBLE: Self = Self { step: f64::INFINITY, measure: 0.0 };

    /// Between the larger of the two and their sum, since one fault often shows in both.
    #[inline]
    pub(crate) fn score(self, step_weight: f64) -> f64 {
        ((step_weight * self.step).powi(2) + self.measure.powi(2)).sqrt()
    }
}

/// The weight that puts steps and measures on a par at the edge of what is usual. Where events
/// often come in a new order, steps then count for less.
pub(crate) fn step_weight(normal: impl Iterator<Item = (Evidence, u64)>) -> f64 {
    let mut normal: Vec<_> = normal.filter(|(evidence, _)| evidence.step.is_finite()).collect();
    let total: f64 = normal.iter().map(|&(_, count)| count as f64).sum();
    let mut edge = |part: fn(&Evidence) -> f64| {
        normal.sort_unstable_by(|a, b| part(&b.0).total_cmp(&part(&a.0)));
        let mut above = 0.0;
        let past_the_unusual = |&&(_, count): &&(Evidence, u64)| {
            above += count as f64;
            above > UNUSUAL * total
        };
        1.0 + normal.iter().find(past_the_unusual).map_or(0.0, |entry| part(&entry.0))
    };
    edge(|evidence| evidence.measure) / edge(|evidence| evidence.step)
}
