//! How well an automaton predicts a sample.

use crate::{Pdfa, Predictor, Sample, Scorer};

/// Totals over a sample. Stop counts as a step.
///
/// Impossible sequences are counted, and left out of every other figure.
///
/// ```
/// use pdfa_core::{Evaluation, RandomTarget, Sampler, seeded_rng};
///
/// let mut rng = seeded_rng(1);
/// let model = RandomTarget::new(5, 3).generate(&mut rng);
/// let evaluation = Evaluation::of(&model, &Sampler::new(&model).sample(1000, &mut rng)?);
/// assert!(evaluation.bits_per_symbol() < 2.0, "better than guessing among three symbols and stop");
/// # Ok::<(), pdfa_core::TooLong>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Evaluation {
    /// All sequences, repeats included.
    pub sequences: u64,
    /// Those of probability zero.
    pub impossible: u64,
    /// The steps of the others.
    pub steps: u64,
    /// The steps that were the automaton's first guess, as [`Predictor::top`] ranks them.
    pub guessed: u64,
    /// The sum of the steps' log probabilities.
    pub log_prob: f64,
}

impl Evaluation {
    /// Evaluates `pdfa` on `sample`, matching symbols by name.
    pub fn of(pdfa: &Pdfa, sample: &Sample) -> Self {
        let (scorer, predictor) = (Scorer::new(pdfa), Predictor::new(pdfa));
        let mut guesses = vec![None; pdfa.state_count()];
        let mut total = Self { sequences: sample.sequence_count(), ..Self::default() };
        for (symbols, count) in sample.renumbered(pdfa.alphabet()).iter() {
            let (mut log_prob, mut guessed) = (0.0, 0);
            scorer.for_each_step(symbols, |step| {
                let guess = guesses[step.state.index()]
                    .get_or_insert_with(|| predictor.top(step.state, 1)[0].symbol);
                guessed += u64::from(*guess == step.symbol);
                log_prob += step.log_prob;
            });
            let add = |sum: u64, each: u64| sum.saturating_add(each.saturating_mul(count));
            if log_prob == f64::NEG_INFINITY {
                total.impossible = add(total.impossible, 1);
            } else {
                total.steps = add(total.steps, symbols.len() as u64 + 1);
                total.guessed = add(total.guessed, guessed);
                total.log_prob += log_prob * count as f64;
            }
        }
        total
    }

    /// The mean surprise of a step, in bits. Infinite if no sequence is possible.
    pub fn bits_per_symbol(&self) -> f64 {
        match self.steps {
            0 => f64::INFINITY,
            steps => (0.0 - self.log_prob) / std::f64::consts::LN_2 / steps as f64,
        }
    }

    /// The number of equally likely choices that would be as surprising.
    pub fn perplexity(&self) -> f64 {
        self.bits_per_symbol().exp2()
    }

    /// The share of steps that were the automaton's first guess.
    pub fn accuracy(&self) -> f64 {
        self.guessed as f64 / self.steps.max(1) as f64
    }
}
