//! New probabilities for an existing structure.

use pdfa_core::{Alphabet, Edge, Pdfa, Row, RowId, StateId, SymbolId};
use pdfa_graph::maximise;

use crate::counter::StepCounter;
use crate::draft::Draft;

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
        let newcomer_target = newcomer_target(old);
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
        let old = self.old;
        self.into_counts(alphabet).refit(old)
    }

    /// What has been counted, to be merged with the counts of other data.
    pub fn into_counts(self, alphabet: &Alphabet) -> StepCounts {
        let known = self.old.alphabet();
        StepCounts {
            alphabet: if self.newcomer_target.is_some() { alphabet } else { known }.clone(),
            known: known.len(),
            rows: self.counter.into_rows(),
        }
    }
}

/// How often some sequences took each step of one automaton.
#[derive(Clone, Debug, PartialEq)]
pub struct StepCounts {
    /// The automaton's symbols, and then any new ones.
    pub alphabet: Alphabet,
    /// How many of those are the automaton's.
    pub known: usize,
    /// By state: a row whose "probabilities" are counts, with its edges sorted by symbol.
    pub rows: Vec<Row>,
}

impl StepCounts {
    /// Adds the counts of other sequences on the same automaton.
    ///
    /// New symbols are matched by name and sorted, so the order of merges makes no difference.
    ///
    /// # Panics
    ///
    /// If an edge's symbol is not in its alphabet.
    pub fn merge(&mut self, other: &Self) {
        let mut new: Vec<&str> = [&*self, other]
            .iter()
            .flat_map(|side| side.alphabet.names().skip(side.known))
            .collect();
        new.sort_unstable();
        let mut alphabet = Alphabet::from_names(self.alphabet.names().take(self.known).chain(new));
        let [own_ids, other_ids] = [&*self, other]
            .map(|side| Vec::from_iter(side.alphabet.names().map(|name| alphabet.intern(name))));
        for (row, added) in self.rows.iter_mut().zip(&other.rows) {
            row.stop += added.stop;
            row.edges.iter_mut().for_each(|edge| edge.symbol = own_ids[edge.symbol.index()]);
            let renamed = |edge: &Edge| Edge { symbol: other_ids[edge.symbol.index()], ..*edge };
            row.edges.extend(added.edges.iter().map(renamed));
            row.edges.sort_by_key(|edge| edge.symbol);
            row.edges.dedup_by(|later, kept| {
                let is_same = later.symbol == kept.symbol;
                kept.probability += if is_same { later.probability } else { 0.0 };
                is_same
            });
        }
        self.alphabet = alphabet;
    }

    /// Whether these could have been counted on `automaton`.
    pub fn belong_to(&self, automaton: &Pdfa) -> bool {
        let newcomer_target = newcomer_target(automaton);
        let is_count = |count: f64| count.is_finite() && count >= 0.0;
        let is_step = |state: StateId, edge: &Edge| {
            let target = match edge.symbol.index() < self.known {
                true => automaton.step(state, edge.symbol).map(|step| step.target),
                false => newcomer_target.filter(|_| edge.symbol.index() < self.alphabet.len()),
            };
            target == Some(edge.target) && is_count(edge.probability)
        };
        self.alphabet.names().take(self.known).eq(automaton.alphabet().names())
            && self.rows.len() == automaton.state_count()
            && automaton.states().zip(&self.rows).all(|(state, row)| {
                is_count(row.stop) && row.edges.iter().all(|edge| is_step(state, edge))
            })
    }

    /// `automaton` with its probabilities re-estimated, as [`Fitter`] describes.
    ///
    /// # Panics
    ///
    /// If these do not [belong to](Self::belong_to) it.
    pub fn refit(&self, automaton: &Pdfa) -> Pdfa {
        let mut old = Draft(automaton.rows().map(|row| row.to_row()).collect());
        let newcomers = self.alphabet.symbols().skip(self.known);
        if let Some(target) = (newcomers.len() > 0).then(|| most_entered(automaton)) {
            for row in old.0.iter_mut().filter(|row| row.backoff.is_none()) {
                row.edges.extend(
                    newcomers.clone().map(|symbol| Edge::new(symbol, target, NEWCOMER_PROBABILITY)),
                );
            }
        }
        let counts = &self.rows;
        let old_weight = best_old_weight(&old, counts);
        let states = (counts.iter().enumerate())
            .map(|(state, counts)| smooth(&old, RowId::new(state), counts, old_weight));
        let mut new = Draft(states.chain(old.0[counts.len()..].iter().cloned()).collect());
        new.normalise();
        let shared = new.0.split_off(counts.len());
        Pdfa::with_shared_rows(self.alphabet.clone(), automaton.start(), new.0, shared)
            .expect("every step of the old automaton is still possible")
    }
}

/// Where a new symbol leads, if the automaton allows every sequence over its alphabet.
fn newcomer_target(pdfa: &Pdfa) -> Option<StateId> {
    let complete = pdfa.rows().all(|row| {
        let covered = row
            .backoff
            .map_or(row.edges.len() == pdfa.alphabet().len(), |backoff| backoff.weight > 0.0);
        covered && row.stop > 0.0 && row.edges.iter().all(|edge| edge.probability > 0.0)
    });
    complete.then(|| most_entered(pdfa))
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
    weight(&maximise([2.0], 0.01, fit).0)
}
