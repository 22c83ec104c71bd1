//! A nondeterministic automaton with a few hidden states, fitted by expectation maximisation.
//!
//! Where the source has hidden states, this says in few numbers what a deterministic automaton
//! needs many states for, and so with less noise.

mod vector;

use multiversion::multiversion;
use pdfa_core::{CancelToken, Sample, SeededRng, SymbolId, seeded_rng};
use rand::Rng;
use rand::seq::SliceRandom;

use self::vector::{STATES, Vector, add_scaled, transpose};
use super::columns::{Columns, outcome};

/// Training reads this many steps at most, and the sample this many times.
const WORK: usize = 1_500_000;
const PASSES: usize = 20;

/// Training reads this much of a sequence at most.
const LONGEST: usize = 10_000;

/// The steps in the first batch. Each later one adds a hundredth of all that has been read.
const FIRST_BATCH: usize = 500;

/// A batch's say in the counts, until the last part of the work, whose batches are averaged.
const RATE: f32 = 0.7;
const AVERAGED_SHARE: f32 = 0.3;

/// The visits that are spread evenly over each state's moves.
const PRIOR_VISITS: f32 = 5.0;

/// A fitted automaton.
pub(super) struct Latent {
    start: Vector,
    /// By symbol, state left and state entered.
    moves: Vec<[Vector; STATES]>,
    /// By group of 64 columns and state: the probability of stop, then of each symbol.
    outcomes: Vec<[Vector; STATES]>,
}

/// A probability or count for each thing that the automaton can do.
#[derive(Clone)]
struct Events {
    start: Vector,
    stop: Vector,
    /// By symbol, state entered and state left.
    moves: Vec<[Vector; STATES]>,
}

impl Latent {
    /// Training ends early if it is cancelled.
    pub(super) fn fit(sample: &Sample, columns: &Columns, seed: u64, cancel: &CancelToken) -> Self {
        let (model, moves) = train(sample, columns, &mut seeded_rng(seed), cancel);
        let mut outcomes = vec![[Vector::ZERO; STATES]; columns.len().div_ceil(STATES)];
        for state in 0..STATES {
            let symbols = moves.iter().map(|moves| moves[state].sum());
            for (column, probability) in [model.stop[state]].into_iter().chain(symbols).enumerate()
            {
                outcomes[column / STATES][state][column % STATES] = probability;
            }
        }
        Self { start: model.start, moves, outcomes }
    }

    /// Adds to `sums` the probability of each column, before each of `symbols` and after the last.
    pub(super) fn add_predictions(
        &self,
        symbols: &[SymbolId],
        columns: &Columns,
        sums: &mut [f32],
    ) {
        add_predictions(self, symbols, columns, sums);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn add_predictions(model: &Latent, symbols: &[SymbolId], columns: &Columns, sums: &mut [f32]) {
    let mut belief = model.start;
    for (position, sums) in sums.chunks_mut(columns.len()).enumerate() {
        let likely = belief.likely();
        for (sums, outcomes) in sums.chunks_mut(STATES).zip(&model.outcomes) {
            add_scaled(sums, 1.0, &*belief.combine(likely.clone(), outcomes));
        }
        if let Some(&symbol) = symbols.get(position) {
            let next = belief.combine(likely, &model.moves[place(columns, symbol)]);
            belief = next.scaled(1.0 / next.sum());
        }
    }
}

/// Where the moves on `symbol` are kept.
#[inline(always)]
fn place(columns: &Columns, symbol: SymbolId) -> usize {
    columns.of(outcome(symbol)) - 1
}

/// Updates the model after every batch, which gets much further in a few passes than plain EM.
/// Its moves are also returned by the state left.
#[multiversion(targets("x86_64+avx2"))]
fn train(
    sample: &Sample,
    columns: &Columns,
    rng: &mut SeededRng,
    cancel: &CancelToken,
) -> (Events, Vec<[Vector; STATES]>) {
    // A common sequence comes in several pieces, so that no batch is swamped by it.
    let mut pieces = Vec::new();
    for (symbols, count) in sample.iter() {
        let copies = count.isqrt().min(100);
        pieces.extend((0..copies).map(|_| (symbols, count as f32 / copies as f32)));
    }
    let steps_in = |symbols: &[SymbolId]| symbols.len().min(LONGEST) + 1;
    let steps: usize = pieces.iter().map(|piece| steps_in(piece.0)).sum();
    let (work, sequences) = (WORK.min(PASSES * steps), sample.sequence_count() as f32);

    let mut counts = Events::random(columns.len() - 1, rng);
    counts.vectors_mut().for_each(|counts| *counts = counts.scaled(steps as f32 / STATES as f32));
    let (mut model, mut batch, mut onward) = (counts.clone(), counts.clone(), counts.moves.clone());
    let (mut beliefs, mut unread, mut done) = (Vec::new(), 0, 0);
    loop {
        model.estimate(&counts);
        for (moves, onward) in model.moves.iter().zip(&mut onward) {
            transpose(moves, onward);
        }
        if done >= work || cancel.is_cancelled() {
            return (model, onward);
        }
        let size = (FIRST_BATCH + done / 100).min(steps);
        let (end, mut weight) = (done + size, 0.0);
        batch.vectors_mut().for_each(|vector| *vector = Vector::ZERO);
        while done < end {
            if unread == 0 {
                pieces.shuffle(rng);
                unread = pieces.len();
            }
            unread -= 1;
            let (symbols, count) = pieces[unread];
            model.expect(&onward, symbols, count, columns, &mut beliefs, &mut batch);
            (done, weight) = (done + steps_in(symbols), weight + count);
        }
        let averaged =
            (done as f32 - (1.0 - AVERAGED_SHARE) * work as f32).clamp(0.0, 2.0 * steps as f32);
        let rate = 1.0 / (1.0 / RATE + averaged / size as f32);
        let scale = rate * sequences / weight;
        for ((counts, batch), model) in
            counts.vectors_mut().zip(batch.vectors_mut()).zip(model.vectors_mut())
        {
            // The floor keeps numbers out of the range where arithmetic is slow.
            *counts = Vector::from_fn(|state| {
                ((1.0 - rate) * counts[state] + scale * batch[state] * model[state]).max(1e-9)
            });
        }
    }
}

impl Events {
    /// Probabilities in which each symbol leans towards some states.
    fn random(symbols: usize, rng: &mut SeededRng) -> Self {
        let mut noise = |spread: f32| {
            Vector::from_fn(|_| (spread * rng.sample::<f32, _>(rand_distr::StandardNormal)).exp())
        };
        let moves = (0..symbols).map(|_| noise(0.5).map(|entered| noise(1.0).scaled(entered)));
        let counts = Self { moves: moves.collect(), start: noise(1.0), stop: Vector::ZERO };
        let mut model = counts.clone();
        model.estimate(&counts);
        Self { stop: noise(1.0).scaled(0.1), ..model }
    }

    /// Adds a sequence's expected counts to `sums`, each divided by its event's probability.
    #[inline(always)]
    fn expect(
        &self,
        onward: &[[Vector; STATES]],
        symbols: &[SymbolId],
        count: f32,
        columns: &Columns,
        beliefs: &mut Vec<(Vector, f32)>,
        sums: &mut Self,
    ) {
        let read = &symbols[..symbols.len().min(LONGEST)];
        let mut belief = self.start;
        for &symbol in read {
            let next = belief.combine(belief.likely(), &onward[place(columns, symbol)]);
            let scale = 1.0 / next.sum();
            beliefs.push((belief, scale));
            belief = next.scaled(scale);
        }
        // By state: how well it explains the rest of the sequence.
        let mut rest = Vector([1.0; STATES]);
        if read.len() == symbols.len() {
            let scale = 1.0 / belief.times(&self.stop).sum();
            add_scaled(&mut *sums.stop, count * scale, &*belief);
            rest = self.stop.scaled(scale);
        }
        let mut later = &belief;
        for (&symbol, (belief, scale)) in read.iter().zip(&*beliefs).rev() {
            // With hindsight few states are likely. Leaving out the others loses some of the total.
            let hindsight = later.times(&rest);
            let total = 1.0 / hindsight.sum();
            let (entered, after) = (hindsight.scaled(total).likely(), rest.scaled(scale * total));
            let symbol = place(columns, symbol);
            for state in entered.clone() {
                add_scaled(&mut *sums.moves[symbol][state], count * after[state], &**belief);
            }
            (rest, later) = (after.combine(entered, &self.moves[symbol]), belief);
        }
        beliefs.clear();
        add_scaled(&mut *sums.start, count, &*rest);
    }

    /// Becomes the probabilities that `counts` give.
    #[inline(always)]
    fn estimate(&mut self, counts: &Self) {
        let prior = PRIOR_VISITS / ((self.moves.len() + 1) * STATES) as f32;
        let smoothed = |counts: &Vector| Vector::from_fn(|state| counts[state] + prior);
        self.start = smoothed(&counts.start).scaled(1.0 / smoothed(&counts.start).sum());
        let mut visits = smoothed(&counts.stop);
        for counts in counts.moves.as_flattened() {
            visits = Vector::from_fn(|state| visits[state] + (counts[state] + prior));
        }
        let scales = Vector::from_fn(|state| 1.0 / visits[state]);
        self.stop = smoothed(&counts.stop).times(&scales);
        for (moves, counts) in
            self.moves.as_flattened_mut().iter_mut().zip(counts.moves.as_flattened())
        {
            *moves = smoothed(counts).times(&scales);
        }
    }

    fn vectors_mut(&mut self) -> impl Iterator<Item = &mut Vector> {
        [&mut self.start, &mut self.stop].into_iter().chain(self.moves.as_flattened_mut())
    }
}

#[cfg(test)]
mod tests {
    use pdfa_core::{RandomTarget, Sampler, Scorer};

    use super::*;

    #[test]
    fn predictions_nearly_sum_to_one_and_come_near_those_of_the_source() {
        let mut rng = seeded_rng(1);
        let source = RandomTarget::new(4, 5).generate(&mut rng);
        let [train, test] =
            [3000, 500].map(|size| Sampler::new(&source).sample(size, &mut rng).unwrap());
        let columns = Columns::new(&train);
        let (model, scorer, mut excess) =
            (Latent::fit(&train, &columns, 1, &CancelToken::new()), Scorer::new(&source), 0.0);
        for (symbols, count) in test.iter() {
            let mut predictions = vec![0.0; 6 * (symbols.len() + 1)];
            model.add_predictions(symbols, &columns, &mut predictions);
            let outcomes = symbols.iter().map(|symbol| symbol.index() + 1).chain([0]);
            excess += count as f64 * scorer.log_prob(symbols);
            for (row, outcome) in predictions.chunks(6).zip(outcomes) {
                // States of negligible belief are left out.
                let total = row.iter().sum::<f32>();
                assert!((0.99..1.001).contains(&total));
                excess -= count as f64 * f64::from((row[outcome] / total).ln());
            }
        }
        let per_step = excess / (test.symbol_count() + test.sequence_count()) as f64;
        assert!(per_step.abs() < 0.02, "{per_step}");
    }
}
