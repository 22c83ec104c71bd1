//! The anomaly score: the most surprising step, and the most surprising measure.

use pdfa_core::{Pdfa, Scorer, SymbolId, Tally};

use super::measures::Measurer;
use super::rarity::Rarity;

/// Scores sequences against one automaton and its tallies.
#[derive(Clone, Debug)]
pub(super) struct Examiner<'a> {
    pub(super) scorer: Scorer<'a>,
    rarities: Vec<Rarity>,
    pub(super) measurer: Measurer,
    /// The rarities to look at in every sequence, since zero is not their usual value.
    always: Vec<usize>,
    /// Indexed by symbol: the others, which matter only where that symbol occurs.
    when_present: Vec<Vec<usize>>,
}

/// What is odd about a sequence, in nats.
#[derive(Clone, Copy, Debug)]
pub(super) struct Evidence {
    /// The surprise of the least probable step. Infinite if the sequence is impossible.
    pub(super) step: f64,
    /// The surprise of the rarest measure.
    pub(super) measure: f64,
}

impl<'a> Examiner<'a> {
    pub(super) fn new(pdfa: &'a Pdfa, tallies: &[Tally]) -> Self {
        let symbols = pdfa.alphabet().len();
        let rarities: Vec<Rarity> = tallies.iter().map(Rarity::new).collect();
        let (mut always, mut when_present) = (Vec::new(), vec![Vec::new(); symbols]);
        for (index, rarity) in rarities.iter().enumerate() {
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
            always,
            when_present,
        }
    }

    #[inline]
    pub(super) fn examine(&mut self, symbols: &[SymbolId]) -> Evidence {
        let larger = |a: f64, b: f64| if b > a { b } else { a };
        let mut step = 0.0;
        self.scorer.for_each_step(symbols, |found| step = larger(step, -found.log_prob));
        let mut measure = 0.0;
        if step < f64::INFINITY {
            self.measurer.read(symbols);
            self.for_each_measure(|_, _, surprise| measure = larger(measure, surprise));
        }
        Evidence { step, measure }
    }

    /// Calls `visit` with each measure that can be unusual in the sequence last examined, its value
    /// and its surprise. A balance may come up more than once.
    #[inline]
    pub(super) fn for_each_measure<'s>(&'s self, mut visit: impl FnMut(&'s Rarity, i64, f64)) {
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
    /// Between the larger of the two and their sum, since one fault often shows in both.
    #[inline]
    pub(super) fn score(self) -> f64 {
        (self.step * self.step + self.measure * self.measure).sqrt()
    }
}
