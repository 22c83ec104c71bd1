//! A nondeterministic automaton with a few hidden states, fitted by expectation maximisation.
//!
//! Where the source has hidden states, this says in few numbers what a deterministic automaton
//! needs many states for, and so with less noise.

mod vector;

use multiversion::multiversion;
use pdfa_core::{CancelToken, Sample, SeededRng, SymbolId, seeded_rng};
use rand::Rng;
use rand::seq::SliceRandom;

use self::vector::{STATES, Vector, add_scaled, dot, likely, sum};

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
    probabilities: Events,
    /// By state: the probability of stop, then of each symbol.
    outcomes: Vec<f32>,
}

/// A probability or count for each thing that the automaton can do.
#[derive(Clone)]
struct Events {
    start: Vector,
    stop: Vector,
    /// By symbol, state left and state entered.
    moves: Vec<[Vector; STATES]>,
}

impl Latent {
    /// Training ends early if it is cancelled.
    pub(super) fn fit(sample: &Sample, seed: u64, cancel: &CancelToken) -> Self {
        let probabilities = train(sample, &mut seeded_rng(seed), cancel);
        let Events { stop, moves, .. } = &probabilities;
        let row = |state: usize| {
            std::iter::once(stop[state]).chain(moves.iter().map(move |moves| sum(&moves[state])))
        };
        Self { outcomes: (0..STATES).flat_map(row).collect(), probabilities }
    }

    /// Adds to `sums` the probability of each outcome, before each of `symbols` and after the last.
    pub(super) fn add_predictions(&self, symbols: &[SymbolId], sums: &mut [f32]) {
        add_predictions(self, symbols, sums);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn add_predictions(model: &Latent, symbols: &[SymbolId], sums: &mut [f32]) {
    let width = model.probabilities.moves.len() + 1;
    let mut belief = model.probabilities.start;
    for (position, sums) in sums.chunks_mut(width).enumerate() {
        for state in likely(&belief) {
            add_scaled(sums, belief[state], &model.outcomes[state * width..]);
        }
        if let Some(&symbol) = symbols.get(position) {
            belief = model.probabilities.advance(&belief, symbol).0;
        }
    }
}

/// Updates the model after every batch, which gets much further in a few passes than plain EM.
#[multiversion(targets("x86_64+avx2"))]
fn train(sample: &Sample, rng: &mut SeededRng, cancel: &CancelToken) -> Events {
    // A common sequence comes in several pieces, so that no batch is swamped by it.
    let mut pieces = Vec::new();
    for (symbols, count) in sample.iter() {
        let copies = count.isqrt().min(100);
        pieces.extend((0..copies).map(|_| (symbols, count as f32 / copies as f32)));
    }
    let steps_in = |symbols: &[SymbolId]| symbols.len().min(LONGEST) + 1;
    let steps: usize = pieces.iter().map(|piece| steps_in(piece.0)).sum();
    let (work, sequences) = (WORK.min(PASSES * steps), sample.sequence_count() as f32);

    let mut counts = Events::random(sample.alphabet().len(), rng);
    counts.vectors_mut().flatten().for_each(|count| *count *= steps as f32 / STATES as f32);
    let (mut model, mut batch) = (counts.normalised(), counts.clone());
    let (mut beliefs, mut unread, mut done) = (Vec::new(), 0, 0);
    while done < work && !cancel.is_cancelled() {
        let size = (FIRST_BATCH + done / 100).min(steps);
        let (end, mut weight) = (done + size, 0.0);
        batch.vectors_mut().for_each(|vector| vector.fill(0.0));
        while done < end {
            if unread == 0 {
                pieces.shuffle(rng);
                unread = pieces.len();
            }
            unread -= 1;
            let (symbols, count) = pieces[unread];
            model.expect(symbols, count, &mut beliefs, &mut batch);
            (done, weight) = (done + steps_in(symbols), weight + count);
        }
        let averaged =
            (done as f32 - (1.0 - AVERAGED_SHARE) * work as f32).clamp(0.0, 2.0 * steps as f32);
        let rate = 1.0 / (1.0 / RATE + averaged / size as f32);
        let scale = rate * sequences / weight;
        for ((counts, batch), model) in
            counts.vectors_mut().zip(batch.vectors_mut()).zip(model.vectors_mut())
        {
            for state in 0..STATES {
                // The floor keeps numbers out of the range where arithmetic is slow.
                counts[state] =
                    ((1.0 - rate) * counts[state] + scale * batch[state] * model[state]).max(1e-9);
            }
        }
        model = counts.normalised();
    }
    model
}

impl Events {
    /// Probabilities in which each symbol leans towards some states.
    fn random(symbols: usize, rng: &mut SeededRng) -> Self {
        let mut noise = |spread: f32| -> Vector {
            std::array::from_fn(|_| {
                (spread * rng.sample::<f32, _>(rand_distr::StandardNormal)).exp()
            })
        };
        let moves = |_| {
            let entered = noise(0.5);
            std::array::from_fn(|_| {
                let own = noise(1.0);
                std::array::from_fn(|state| entered[state] * own[state])
            })
        };
        let moves = (0..symbols).map(moves).collect();
        let events = Self { start: noise(1.0), stop: [0.0; STATES], moves }.normalised();
        Self { stop: noise(1.0).map(|stop| 0.1 * stop), ..events }
    }

    /// The belief about the state after `symbol`, and one over the symbol's probability.
    #[inline(always)]
    fn advance(&self, belief: &Vector, symbol: SymbolId) -> (Vector, f32) {
        let (moves, mut next) = (&self.moves[symbol.index()], [0.0; STATES]);
        for state in likely(belief) {
            add_scaled(&mut next, belief[state], &moves[state]);
        }
        let scale = 1.0 / sum(&next);
        next.iter_mut().for_each(|share| *share *= scale);
        (next, scale)
    }

    /// Adds a sequence's expected counts to `sums`, each divided by its event's probability.
    #[inline(always)]
    fn expect(
        &self,
        symbols: &[SymbolId],
        count: f32,
        beliefs: &mut Vec<(Vector, f32)>,
        sums: &mut Self,
    ) {
        let read = &symbols[..symbols.len().min(LONGEST)];
        let mut belief = self.start;
        for &symbol in read {
            let (next, scale) = self.advance(&belief, symbol);
            beliefs.push((belief, scale));
            belief = next;
        }
        // By state: how well it explains the rest of the sequence.
        let mut rest = [count; STATES];
        if read.len() == symbols.len() {
            let scale = count / dot(&belief, &self.stop);
            add_scaled(&mut sums.stop, scale, &belief);
            rest = self.stop.map(|stop| stop * scale);
        }
        for (symbol, (belief, scale)) in read.iter().zip(&*beliefs).rev() {
            let mut after = std::mem::replace(&mut rest, [0.0; STATES]);
            after.iter_mut().for_each(|after| *after *= scale);
            let (moves, sums) = (&self.moves[symbol.index()], &mut sums.moves[symbol.index()]);
            for state in likely(belief) {
                add_scaled(&mut sums[state], belief[state], &after);
                rest[state] = dot(&moves[state], &after);
            }
        }
        beliefs.clear();
        add_scaled(&mut sums.start, 1.0, &rest);
    }

    /// The probabilities that these counts give.
    #[inline(always)]
    fn normalised(&self) -> Self {
        let prior = PRIOR_VISITS / ((self.moves.len() + 1) * STATES) as f32;
        let mut model = self.clone();
        for vector in model.vectors_mut() {
            vector.iter_mut().for_each(|count| *count += prior);
        }
        let starts = sum(&model.start);
        model.start.iter_mut().for_each(|count| *count /= starts);
        for (state, stop) in model.stop.iter_mut().enumerate() {
            let scale =
                1.0 / model.moves.iter().fold(*stop, |total, moves| total + sum(&moves[state]));
            *stop *= scale;
            for moves in &mut model.moves {
                moves[state].iter_mut().for_each(|count| *count *= scale);
            }
        }
        model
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
    fn predictions_sum_to_one_and_come_near_those_of_the_source() {
        let mut rng = seeded_rng(1);
        let source = RandomTarget::new(4, 5).generate(&mut rng);
        let [train, test] =
            [3000, 500].map(|size| Sampler::new(&source).sample(size, &mut rng).unwrap());
        let (model, scorer, mut excess) =
            (Latent::fit(&train, 1, &CancelToken::new()), Scorer::new(&source), 0.0);
        for (symbols, count) in test.iter() {
            let mut predictions = vec![0.0; 6 * (symbols.len() + 1)];
            model.add_predictions(symbols, &mut predictions);
            let outcomes = symbols.iter().map(|symbol| symbol.index() + 1).chain([0]);
            excess += count as f64 * scorer.log_prob(symbols);
            for (row, outcome) in predictions.chunks(6).zip(outcomes) {
                assert!((row.iter().sum::<f32>() - 1.0).abs() < 0.01);
                excess -= count as f64 * f64::from(row[outcome].ln());
            }
        }
        let per_step = excess / (test.symbol_count() + test.sequence_count()) as f64;
        assert!(per_step.abs() < 0.02, "{per_step}");
    }
}
