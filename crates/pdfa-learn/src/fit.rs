//! New probabilities for an existing structure.

use pdfa_core::{Alphabet, Edge, Pdfa, Row, RowId, StateId, SymbolId};

use crate::counter::StepCounter;
use crate::draft::Draft;
use crate::search::maximise;

/// The most visits that a state's old row can be worth. Data that the old automaton has already
/// seen would otherwise make it look perfect.
const MAX_OLD_WEIGHT: f64 = 1000.0;

/// What a symbol that the old model lacks starts with, in the rows that others back off to.
const NEWCOMER_PROBABILITY: f64 = 1e-6;

/// Re-estimates an automaton's probabilities from sequences given one at a time, in memory that
/// follows the automaton. States and targets stay as they are, and so does what is impossible.
///
/// Each row is its new counts smoothed by the old row, which is worth as many visits as predicts
/// the new data best, up to 1,000. A state that the new data never visits keeps its probabilities.
///
/// ```
/// use pdfa_core::{RandomTarget, Sampler, seeded_rng};
/// use pdfa_learn::fit::Fitter;
///
/// let mut rng = seeded_rng(1);
/// let model = RandomTarget::new(3, 2).generate(&mut rng);
/// let mut fitter = Fitter::new(&model);
/// for (symbols, count) in Sampler::new(&model).sample(1000, &mut rng)?.iter() {
///     fitter.add(symbols, count);
/// }
/// assert_eq!(fitter.finish(model.alphabet()).state_count(), 3);
/// # Ok::<(), pdfa_core::TooLong>(())
/// ```
pub struct Fitter<'a> {
    old: &'a Pdfa,
    counter: StepCounter<'a>,
    newcomer_target: Option<StateId>,
}

impl<'a> Fitter<'a> {
    /// Prepares to re-estimate `old`.
    ///
    /// If it allows every sequence over its alphabet, as a learned model does, then so will the
    /// result, and new symbols are welcome: they lead to the state that most edges enter.
    pub fn new(old: &'a Pdfa) -> Self {
        let complete = old.rows().all(|row| {
            let covered = row
                .backoff
                .map_or(row.edges.len() == old.alphabet().len(), |backoff| backoff.weight > 0.0);
            covered && row.stop > 0.0 && row.edges.iter().all(|edge| edge.probability > 0.0)
        });
        let newcomer_target = complete.then(|| most_entered(old));
        Self { old, counter: StepCounter::new(old, newcomer_target), newcomer_target }
    }

    /// Counts a sequence `count` times. Symbol ids are the old automaton's, with new symbols after
    /// them. Returns `false`, and counts nothing, if the structure does not allow the sequence.
    #[inline]
    pub fn add(&mut self, symbols: &[SymbolId], count: u64) -> bool {
        self.counter.add(symbols, count)
    }

    /// The re-estimated automaton. `alphabet` names the old symbols and then any new ones.
    ///
    /// # Panics
    ///
    /// If `alphabet` lacks a symbol that was counted.
    pub fn finish(self, alphabet: &Alphabet) -> Pdfa {
        let mut old = Draft(self.old.rows().map(|row| row.to_row()).collect());
        let mut alphabet = alphabet;
        if let Some(target) = self.newcomer_target {
            let newcomers = alphabet.symbols().skip(self.old.alphabet().len());
            for row in old.0.iter_mut().filter(|row| row.backoff.is_none()) {
                row.edges.extend(
                    newcomers.clone().map(|symbol| Edge::new(symbol, target, NEWCOMER_PROBABILITY)),
                );
            }
        } else {
            alphabet = self.old.alphabet();
        }
        let counts = self.counter.into_rows();
        let old_weight = best_old_weight(&old, &counts);
        let states = (counts.iter().enumerate())
            .map(|(state, counts)| smooth(&old, RowId::new(state), counts, old_weight));
        let mut new = Draft(states.chain(old.0[counts.len()..].iter().cloned()).collect());
        new.normalise();
        let shared = new.0.split_off(counts.len());
        Pdfa::with_shared_rows(alphabet.clone(), self.old.start(), new.0, shared)
            .expect("every step of the old automaton is still possible")
    }
}

fn most_entered(pdfa: &Pdfa) -> StateId {
    let mut entering = vec![0usize; pdfa.state_count()];
    pdfa.rows().flat_map(|row| row.edges).for_each(|edge| entering[edge.target.index()] += 1);
    pdfa.states().max_by_key(|state| entering[state.index()]).unwrap_or(pdfa.start())
}

/// The counts plus `weight` times the old row, not yet normalised.
fn smooth(old: &Draft, id: RowId, counts: &Row, weight: f64) -> Row {
    let mut row = old.0[id.index()].clone();
    row.stop = weight * row.stop + counts.stop;
    row.backoff.iter_mut().for_each(|backoff| backoff.weight *= weight);
    row.edges.iter_mut().for_each(|edge| edge.probability *= weight);
    let seen = counts.edges.iter().map(|edge| Edge {
        probability: weight * old_probability(old, id, edge) + edge.probability,
        ..*edge
    });
    row.edges.splice(0..0, seen);
    row.edges.sort_by_key(|edge| edge.symbol);
    row.edges.dedup_by_key(|edge| edge.symbol);
    row
}

fn old_probability(old: &Draft, id: RowId, edge: &Edge) -> f64 {
    old.step(id, edge.symbol).expect("a counted step is in the old automaton").probability
}

/// The weight of the old rows with the best leave-one-out likelihood.
fn best_old_weight(old: &Draft, counts: &[Row]) -> f64 {
    // Each outcome's count and old probability, and its row's total.
    let mut cells = Vec::new();
    for (state, row) in counts.iter().enumerate().step_by(counts.len().div_ceil(5000)) {
        let total = row.stop + row.edges.iter().map(|edge| edge.probability).sum::<f64>();
        cells.extend((row.stop > 0.0).then_some((row.stop, old.0[state].stop, total)));
        cells.extend(
            row.edges.iter().map(|edge| {
                (edge.probability, old_probability(old, RowId::new(state), edge), total)
            }),
        );
    }
    let weight = |&[log_weight]: &[f64; 1]| log_weight.exp().clamp(0.1, MAX_OLD_WEIGHT);
    let fit = |point: &[f64; 1]| {
        let weight = weight(point);
        let log_prob = |&(count, old, total): &(f64, f64, f64)| {
            count * ((count - 1.0 + weight * old) / (total - 1.0 + weight)).ln()
        };
        cells.iter().map(log_prob).sum()
    };
    weight(&maximise([2.0], 5, fit).0)
}
