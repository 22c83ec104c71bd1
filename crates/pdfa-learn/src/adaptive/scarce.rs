//! How to search a very small sample.
//!
//! The usual search wants ten visits and strong evidence for a state, so it finds none in a few
//! sequences, even if they are all alike. There, cross-validation is cheap and can tell.

use pdfa_core::{Sample, Scorer};

use super::compact::{Origin, Recipe, member};
use super::refine::Appetite;

/// A sample is very small with at most this many sequences, and this many steps.
const SEQUENCES: u64 = 40;
const STEPS: u64 = 2000;

const FOLDS: u64 = 10;

/// The held-out nats that an eager search must gain.
const LEAST_GAIN: f64 = 2.0;

const RECIPES: [Recipe; 3] = [
    Recipe::DEFAULT,
    Recipe { origin: Origin::Split, appetite: Appetite::HEARTY },
    Recipe { origin: Origin::Sprouted, appetite: Appetite::HEARTY },
];

/// The default recipe, unless the sample is very small and an eager one predicts it better.
pub(super) fn recipe(sample: &Sample, max_states: usize, seed: u64) -> Recipe {
    let sequences = sample.sequence_count();
    if !(2..=SEQUENCES).contains(&sequences) || sample.symbol_count() + sequences > STEPS {
        return Recipe::DEFAULT;
    }
    let mut scores = [LEAST_GAIN, 0.0, 0.0];
    for fold in 0..FOLDS.min(sequences) {
        // The occurrences of the sequences are dealt to the folds in turn.
        let mut dealt = 0;
        let deal = |(_, count)| {
            dealt += count;
            (dealt - count..dealt).filter(|occurrence: &u64| occurrence % FOLDS == fold).count()
                as u64
        };
        let held_out: Vec<u64> = sample.iter().map(deal).collect();
        let train = sample.with_counts(|index, count| count - held_out[index]);
        for (score, recipe) in scores.iter_mut().zip(RECIPES) {
            let model = member(&train, max_states, recipe, seed).0.model;
            let (scorer, test) = (Scorer::new(&model), sample.iter().zip(&held_out));
            *score += test
                .map(|((symbols, _), &count)| count as f64 * scorer.log_prob(symbols))
                .sum::<f64>();
        }
    }
    let best = scores.into_iter().zip(RECIPES).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(Recipe::DEFAULT, |(_, recipe)| recipe)
}
