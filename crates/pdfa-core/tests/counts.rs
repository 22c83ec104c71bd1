//! Drawn counts against exact masses, moments and conservation laws.

use pdfa_core::counts::{
    Chain, ChainError, ChainStep, Count, MAX_COUNT, binomial, ceiling, multinomial,
};
use pdfa_core::{RandomTarget, seeded_rng};
use statrs::distribution::{
    Binomial, ChiSquared, ContinuousCDF, Discrete, NegativeBinomial, Poisson,
};

const DRAWS: usize = 100_000;

/// Pearson's test of `draw` against `mass`, with the thin tails pooled.
fn assert_follows(label: &str, mass: impl Fn(u64) -> f64, mut draw: impl FnMut() -> Count) {
    let mut seen = std::collections::BTreeMap::<u64, f64>::new();
    (0..DRAWS).for_each(|_| *seen.entry(draw().as_u64()).or_default() += 1.0);
    let mut cells: Vec<(f64, f64)> = (*seen.keys().next().unwrap()..=*seen.keys().last().unwrap())
        .map(|value| (seen.get(&value).copied().unwrap_or(0.0), mass(value) * DRAWS as f64))
        .filter(|cell| cell.1 >= 20.0)
        .collect();
    let all = (DRAWS as f64, DRAWS as f64);
    let rest = cells.iter().fold(all, |rest, cell| (rest.0 - cell.0, rest.1 - cell.1));
    cells.push((rest.0, rest.1.max(1.0)));
    let statistic: f64 = cells.iter().map(|(seen, due)| (seen - due).powi(2) / due).sum();
    let p_value = ChiSquared::new(cells.len() as f64 - 1.0).unwrap().sf(statistic);
    assert!(p_value > 1e-4, "{label}: chi-square {statistic} in {} cells", cells.len());
}

#[test]
fn binomials_have_the_exact_masses() {
    let mut rng = seeded_rng(1);
    for (n, p) in
        [(1, 0.3), (7, 0.5), (79, 0.5), (81, 0.5), (130, 0.69), (5000, 0.0081), (90_000, 0.3)]
    {
        let exact = Binomial::new(p, n).unwrap();
        let draw = || binomial(n.into(), p, 1.0 - p, &mut rng);
        assert_follows(&format!("{n} at {p}"), |k| exact.pmf(k), draw);
    }
}

#[test]
fn rare_successes_among_very_many_trials_are_poisson() {
    let mut rng = seeded_rng(2);
    for bits in [50, 100, 150, 255] {
        for mean in [0.5, 39.0, 41.3, 700.7] {
            let exact = Poisson::new(mean).unwrap();
            let draw = || binomial(Count::ONE << bits, mean, 2f64.powi(bits), &mut rng);
            assert_follows(&format!("2^{bits} with mean {mean}"), |k| exact.pmf(k), draw);
        }
    }
}

#[test]
fn wide_binomials_have_the_right_mean_variance_and_last_bit() {
    let mut rng = seeded_rng(3);
    let draws = DRAWS as f64;
    for bits in [50, 100, 150, 230] {
        // Probabilities that are powers of two make the exact mean a shift.
        for halvings in [1, 2, 20, bits - 20, bits - 6, bits - 1] {
            let p = 0.5f64.powi(halvings);
            let mean = Count::ONE << (bits - halvings);
            let deviation = (mean.as_f64() * (1.0 - p)).sqrt();
            let (mut sum, mut squares, mut odd) = (0.0, 0.0, 0.0);
            for _ in 0..DRAWS {
                let count = binomial(Count::ONE << bits, p, 1.0 - p, &mut rng);
                let score = count.wrapping_sub(mean).as_i256().as_f64() / deviation;
                sum += score;
                squares += score * score;
                odd += (count & 1).as_f64();
            }
            let label = format!("2^{bits} trials at 2^-{halvings}");
            assert!(sum.abs() < 4.5 * draws.sqrt(), "{label}: mean");
            assert!((squares - draws).abs() < 4.5 * (2.5 * draws).sqrt(), "{label}: variance");
            assert!((odd / draws - 0.5).abs() < 0.02, "{label}: last bit");
        }
    }
}

#[test]
fn a_multinomial_keeps_its_total_and_its_smallest_weight() {
    let total = (Count::ONE << 150u32) + 1;
    let counts = multinomial(total, &[0.0, 1.0, 1e-30, 0.0], &mut seeded_rng(4));
    assert_eq!(counts.iter().sum::<Count>(), total);
    assert_eq!((counts[0], counts[3]), (Count::ZERO, Count::ZERO));
    assert!((counts[2].as_f64() / total.as_f64() / 1e-30 - 1.0).abs() < 1e-6);
}

#[test]
fn ceilings_are_exact_or_refused() {
    assert_eq!(ceiling(2.5), Some(Count::new(3)));
    assert_eq!(ceiling(3.0 * 2f64.powi(140)), Some(Count::new(3) << 140));
    assert_eq!([f64::NAN, -1.0, 1e70].map(ceiling), [None; 3]);
}

fn cycle(leave: f64) -> Chain {
    let step = |target, probability| ChainStep { target, probability };
    Chain::new(vec![vec![step(Some(1), 1.0)], vec![step(Some(0), 1.0 - leave), step(None, leave)]])
}

#[test]
fn turns_of_a_cycle_are_negative_binomial() {
    let mut rng = seeded_rng(5);
    let (chain, exact) = (cycle(0.1), NegativeBinomial::new(3.0, 0.1).unwrap());
    let draw = || chain.walk(Count::new(3), &mut rng).unwrap()[1][0];
    assert_follows("three walkers", |k| exact.pmf(k), draw);
}

#[test]
fn turns_of_a_cycle_keep_their_noise_at_every_size() {
    let (mut rng, draws) = (seeded_rng(8), 4000.0);
    for bits in [40u32, 49, 50, 100, 106, 120, 160, 220] {
        // Odds that are whole numbers make the exact mean one too.
        for (leave, odds) in [(0.5, 1u128), (0.125, 7)] {
            let walkers = Count::ONE << bits;
            let deviation = (walkers.as_f64() * odds as f64 / leave).sqrt();
            let mut turns = || cycle(leave).walk(walkers, &mut rng).unwrap()[1][0];
            // Rounding the probabilities may move the mean, so the noise is seen in pairs of draws.
            let pairs = (0..draws as usize).map(|_| turns().wrapping_sub(turns()).as_i256());
            let squares: f64 = pairs.map(|gap| (gap.as_f64() / deviation).powi(2) / 2.0).sum();
            assert!((squares / draws - 1.0).abs() < 0.1, "2^{bits} walkers: {}", squares / draws);
            assert!((turns().as_f64() / (walkers * odds).as_f64() - 1.0).abs() < 1e-5);
        }
    }
}

#[test]
fn a_count_past_the_limit_is_an_error() {
    assert_eq!(cycle(1e-9).walk(MAX_COUNT, &mut seeded_rng(6)), Err(ChainError::TooManySteps));
}

#[test]
fn walkers_are_conserved_and_follow_each_row() {
    let mut rng = seeded_rng(7);
    // Elimination alone, sweeps alone, and sweeps that hand over to elimination.
    for (states, stop) in [(8, 0.1), (8, 1e-12), (150, 0.2), (70, 1e-6)] {
        let target = RandomTarget { stop, ..RandomTarget::new(states, 5) }.generate(&mut rng);
        let rows: Vec<Vec<ChainStep>> = (target.rows())
            .map(|row| {
                let steps =
                    row.edges.iter().map(|edge| (Some(edge.target.index()), edge.probability));
                (steps.chain([(None, row.stop)]))
                    .map(|(target, probability)| ChainStep { target, probability })
                    .collect()
            })
            .collect();
        let walkers = Count::ONE << 140;
        let counts = Chain::new(rows.clone()).walk(walkers, &mut rng).unwrap();
        let mut entered = vec![Count::ZERO; states + 1];
        entered[0] = walkers;
        for (step, count) in rows.iter().flatten().zip(counts.iter().flatten()) {
            entered[step.target.unwrap_or(states)] += count;
        }
        assert_eq!(entered[states], walkers);
        for ((row, counts), visits) in rows.iter().zip(&counts).zip(entered) {
            assert_eq!(counts.iter().sum::<Count>(), visits);
            for (step, count) in row.iter().zip(counts) {
                assert!((count.as_f64() / visits.as_f64() / step.probability - 1.0).abs() < 1e-9);
            }
        }
    }
}
