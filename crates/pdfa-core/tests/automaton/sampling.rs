use std::collections::BTreeMap;

use pdfa_core::{Sampler, Scorer, StateId, TooLong, seeded_rng};
use statrs::distribution::{ChiSquared, ContinuousCDF};

use crate::models::{Model, SIZES, geometric, random_model};

/// Pearson's test on cells of (observed, expected). The small cells are pooled with all that is
/// missing from `total`.
fn assert_fits(cells: impl Iterator<Item = (f64, f64)>, total: f64) {
    let mut cells: Vec<_> = cells.filter(|cell| cell.1 >= 10.0).collect();
    let rest = cells.iter().fold((total, total), |rest, cell| (rest.0 - cell.0, rest.1 - cell.1));
    cells.push((rest.0, rest.1.max(1e-3)));
    let statistic = cells.iter().map(|(seen, mean)| (seen - mean).powi(2) / mean).sum();
    let p_value = ChiSquared::new(cells.len() as f64 - 1.0).unwrap().sf(statistic);
    assert!(p_value > 1e-4, "chi-square {statistic} on {} cells", cells.len());
}

#[test]
fn whole_sequences_follow_their_probabilities() {
    let pdfa = random_model(3, 4, 5).pdfa;
    let sample = Sampler::new(&pdfa).sample(100_000, &mut seeded_rng(1)).unwrap();
    let scorer = Scorer::new(&pdfa);
    let expected = |symbols| 1e5 * scorer.log_prob(symbols).exp();
    assert_fits(sample.iter().map(|(symbols, count)| (count as f64, expected(symbols))), 1e5);
}

#[test]
fn steps_follow_their_rows_whether_flattened_or_drawn_by_rejection() {
    let mut rng = seeded_rng(2);
    for (seed, (states, symbols)) in (0..).zip(SIZES) {
        let Model { pdfa, dense } = random_model(states, symbols, seed);
        let sampler = Sampler::new(&pdfa);
        let mut seen = BTreeMap::<StateId, Vec<f64>>::new();
        let mut sequence = Vec::new();
        for _ in 0..50_000 {
            sampler.draw(&mut rng, &mut sequence).unwrap();
            let mut state = pdfa.start();
            for symbol in sequence.iter().map(|symbol| symbol.index()).chain([symbols]) {
                seen.entry(state).or_insert_with(|| vec![0.0; symbols + 1])[symbol] += 1.0;
                if let Some(&(target, probability)) = dense[state.index()].get(symbol) {
                    assert!(probability > 0.0, "a symbol that is ruled out was drawn");
                    state = target;
                }
            }
        }
        let cells = seen.iter().flat_map(|(&state, counts)| {
            let visits: f64 = counts.iter().sum();
            let row = dense[state.index()].iter().map(|cell| cell.1).chain([pdfa.stop(state)]);
            counts.iter().zip(row).map(move |(&count, probability)| (count, visits * probability))
        });
        assert_fits(cells, seen.values().flatten().sum());
    }
}

#[test]
fn a_seed_fixes_the_sample() {
    let pdfa = random_model(12, 30, 0).pdfa;
    let draw = |seed| Sampler::new(&pdfa).sample(50, &mut seeded_rng(seed)).unwrap();
    assert_eq!(draw(1), draw(1));
    assert_ne!(draw(1), draw(2));
}

#[test]
fn long_draws_succeed_up_to_the_limit() {
    let pdfa = geometric(1e-6);
    let sample = Sampler::new(&pdfa).sample(10, &mut seeded_rng(3)).unwrap();
    assert!(sample.iter().any(|(symbols, _)| symbols.len() > 1_000_000));
    let limited = Sampler::new(&pdfa).max_length(100).sample(10, &mut seeded_rng(3));
    assert_eq!(limited, Err(TooLong { limit: 100 }));
}
