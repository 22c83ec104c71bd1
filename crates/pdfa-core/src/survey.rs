//! The lengths of some sequences, and their steps that an automaton least expects.

use std::collections::BTreeMap;

use crate::{Scorer, Step, SymbolId};

/// Looks at sequences one at a time, in memory that follows what it keeps.
///
/// ```
/// use pdfa_core::{RandomTarget, Scorer, Survey, SymbolId, seeded_rng};
///
/// let model = RandomTarget::new(5, 3).generate(&mut seeded_rng(1));
/// let scorer = Scorer::new(&model);
/// let mut survey = Survey::new(&scorer, 10);
/// survey.add(&[SymbolId::new(99)], 1, || "a case with an unknown symbol");
/// assert_eq!(survey.surprises()[0].step.log_prob, f64::NEG_INFINITY);
/// ```
#[derive(Clone, Debug)]
pub struct Survey<'a, Name> {
    scorer: &'a Scorer<'a>,
    most: usize,
    lengths: BTreeMap<usize, u64>,
    surprises: Vec<Surprise<Name>>,
}

/// An improbable step, with the shortest sequence whose least probable step it is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surprise<Name> {
    /// What the caller calls that sequence.
    pub name: Name,
    /// Its symbols.
    pub symbols: Vec<SymbolId>,
    /// The number of symbols before the step.
    pub position: usize,
    /// The step.
    pub step: Step,
    /// The number of sequences whose least probable step it is.
    pub count: u64,
}

impl<'a, Name> Survey<'a, Name> {
    /// A survey that keeps the `most` surprising steps.
    pub fn new(scorer: &'a Scorer<'a>, most: usize) -> Self {
        Self { scorer, most, lengths: BTreeMap::new(), surprises: Vec::new() }
    }

    /// Adds `count` occurrences of a sequence. `name` is called if the sequence is kept.
    pub fn add(&mut self, symbols: &[SymbolId], count: u64, name: impl FnOnce() -> Name) {
        let total = self.lengths.entry(symbols.len()).or_default();
        *total = total.saturating_add(count);
        let (mut worst, mut steps) = (None::<(usize, Step)>, 0);
        self.scorer.for_each_step(symbols, |step| {
            if worst.is_none_or(|worst| step.log_prob < worst.1.log_prob) {
                worst = Some((steps, step));
            }
            steps += 1;
        });
        let Some((position, step)) = worst else { return };
        let example =
            |count| Surprise { name: name(), symbols: symbols.to_vec(), position, step, count };
        let known = self.scorer.automaton().alphabet().len();
        // An unknown symbol is the same surprise in every state.
        let is_unknown = step.symbol.is_some_and(|symbol| symbol.index() >= known);
        let same =
            |kept: &Step| kept.symbol == step.symbol && (is_unknown || kept.state == step.state);
        if let Some(kept) = self.surprises.iter_mut().find(|kept| same(&kept.step)) {
            kept.count = kept.count.saturating_add(count);
            if symbols.len() < kept.symbols.len() {
                *kept = example(kept.count);
            }
            return;
        }
        // A step that is once pushed out never returns, so the counts of those kept are whole.
        let place = self.surprises.partition_point(|kept| kept.step.log_prob <= step.log_prob);
        if place < self.most && step.log_prob < 0.0 {
            self.surprises.insert(place, example(count));
            self.surprises.truncate(self.most);
        }
    }

    /// The number of sequences of each length that occurs.
    pub fn lengths(&self) -> &BTreeMap<usize, u64> {
        &self.lengths
    }

    /// The least probable first.
    pub fn surprises(&self) -> &[Surprise<Name>] {
        &self.surprises
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Alphabet, Edge, Pdfa, Row, StateId};

    #[test]
    fn keeps_the_shortest_example_of_each_of_the_rarest_steps() {
        let (state, [a, b, c, unknown]) = (StateId::new(0), [0, 1, 2, 3].map(SymbolId::new));
        let edges = [(a, 0.5), (b, 0.15), (c, 0.05)].map(|(s, p)| Edge::new(s, state, p));
        let pdfa = Pdfa::new(Alphabet::numbered(3), state, [Row::new(0.3, edges.into())]).unwrap();
        let scorer = Scorer::new(&pdfa);
        let mut survey = Survey::new(&scorer, 2);
        let sequences: [&[_]; 6] = [&[b], &[a, b, c], &[a], &[a, unknown, c], &[a, c], &[b]];
        for (name, symbols) in sequences.into_iter().enumerate() {
            survey.add(symbols, 2, || name);
        }
        let found = survey.surprises().iter().map(|s| (s.name, s.position, s.step.symbol, s.count));
        assert_eq!(Vec::from_iter(found), [(3, 1, Some(unknown), 2), (4, 1, Some(c), 4)]);
        assert_eq!(*survey.lengths(), BTreeMap::from([(1, 6), (2, 2), (3, 4)]));
    }
}
