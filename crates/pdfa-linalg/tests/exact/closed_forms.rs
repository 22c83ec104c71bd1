//! Loops near one and long sequences, where enumeration cannot follow.

use pdfa_core::{Pdfa, StateId, seeded_rng};
use pdfa_linalg::{Analysis, Comparison, Effort, Error};

use crate::assert_close;
use crate::models::{automaton, row};

/// The family of Clark and Thollard's Appendix A: with probability `rare` the start enters a cycle
/// of `k` states, which it leaves with probability `rare` on each turn.
fn appendix_a(k: usize, rare: f64) -> Pdfa {
    let start = row(0.0, &[(0, k + 1, 1.0 - rare), (1, 1, rare)]);
    let cycle = (1..k).map(|state| row(0.0, &[(state % 2, state + 1, 1.0)]));
    let last = row(0.0, &[(0, 1, 1.0 - rare), (1, k + 1, rare)]);
    automaton(2, std::iter::once(start).chain(cycle).chain([last, row(1.0, &[])]))
}

#[test]
fn loops_near_one_keep_their_accuracy() {
    for (k, x) in [4, 300, 5000].into_iter().flat_map(|k| [(k, 1e-12), (k, 1e-15), (k, 1e-18)]) {
        let (pdfa, steps) = (appendix_a(k, x), k as f64);
        let analysis = Analysis::new(&pdfa);
        analysis.weights().unwrap().iter().for_each(|&weight| assert_close(weight, 1.0));
        assert_close(analysis.expected_length().unwrap(), 1.0 + steps);
        assert_close(analysis.length_bound().unwrap(), steps / x);
        assert_close(analysis.length_variances().unwrap()[1], (steps / x).powi(2) * (1.0 - x));
        assert_close(analysis.length_variance().unwrap(), steps * steps * (2.0 / x - 2.0));
        assert_close(analysis.visit_probability(StateId::new(2)).unwrap(), x);
        let mu = analysis.distinguishability(Effort::times(0.01)).mu;
        assert!(mu.contains(x) && (k > 4 || mu.width() <= 1e-9 * x), "{mu:?}");
        // The choice between `x` and its complement is made twice on average.
        assert_close(analysis.entropy().unwrap(), 2.0 * x * (1.0 - x.ln()));

        let (other, y) = (appendix_a(k, 3.0 * x), 3.0 * x);
        let comparison = Comparison::new(&pdfa, &other).unwrap();
        assert_close(comparison.kl().unwrap(), 2.0 * (x * (x / y).ln() - x + y));
        let overlap = 2.0 * x * y / (x + y);
        assert_close(comparison.hellinger().unwrap().powi(2), (x + y) / 2.0 - overlap);
        assert_close(comparison.l2().unwrap(), y - x);
        // The second exceeds the first on the first ln(9) / (y - x) turns.
        let l1 = 2.0 * (y * (1.0 - 9f64.powf(-1.5)) - x * (1.0 - 9f64.powf(-0.5)));
        assert!(comparison.l1(Effort::times(0.01)).unwrap().contains(l1));
    }
}

fn geometric(stop: f64) -> Pdfa {
    automaton(1, [row(stop, &[(0, 0, 1.0 - stop)])])
}

#[test]
fn geometric_lengths() {
    for x in [1e-6, 1e-12, 1e-15] {
        let (first, second, y) = (geometric(x), geometric(2.0 * x), 2.0 * x);
        let comparison = Comparison::new(&first, &second).unwrap();
        let square = x / (2.0 - x) + y / (2.0 - y) - 2.0 * x * y / (x + y - x * y);
        assert_close(comparison.l2().unwrap().powi(2), square);
        let kl = 0.5f64.ln() + (1.0 - x) / x * ((-x).ln_1p() - (-y).ln_1p());
        assert_close(comparison.kl().unwrap(), kl);
        assert!(comparison.linf(Effort::times(0.01)).unwrap().gap.contains(x));
        assert_eq!(comparison.l1_estimate(Effort::DEFAULT, &mut seeded_rng(0)), Ok(None));
    }
}

/// Two coins tossed a geometric number of times differ only through the counts of each side.
#[test]
fn l1_of_two_coins_narrows_with_effort() {
    for (heads, stop) in [(0.501, 0.1), (0.55, 0.05), (0.9, 0.1), (0.999, 0.3)] {
        let go = 1.0 - stop;
        let coin = |p: f64| automaton(2, [row(stop, &[(0, 0, go * p), (1, 0, go * (1.0 - p))])]);
        let (mut counts, mut l1) = (vec![[1.0, 1.0]], 0.0);
        for _ in 0..800 {
            l1 += stop * counts.iter().map(|[a, b]| f64::abs(a - b)).sum::<f64>();
            let mut next = vec![[0.0; 2]; counts.len() + 1];
            for (k, masses) in counts.iter().enumerate() {
                for (side, p) in [0.5, heads].into_iter().enumerate() {
                    next[k + 1][side] += go * p * masses[side];
                    next[k][side] += go * (1.0 - p) * masses[side];
                }
            }
            counts = next;
        }
        let (first, second) = (coin(0.5), coin(heads));
        let comparison = Comparison::new(&first, &second).unwrap();
        let found = [0.0, 1e-4, 0.05].map(|effort| comparison.l1(Effort::times(effort)).unwrap());
        assert!(found.iter().all(|limits| limits.contains(l1)), "{found:?} against {l1}");
        assert!(found.is_sorted_by(|a, b| a.width() > b.width()), "{found:?}");
        assert!(found[2].width() < 0.002 * l1, "{found:?}");
        let estimate = comparison.l1_estimate(Effort::times(0.2), &mut seeded_rng(1));
        let estimate = estimate.unwrap().unwrap();
        assert!((estimate.value - l1).abs() < 4.0 * estimate.standard_error);
    }
}

#[test]
fn a_length_past_the_largest_float_is_an_error() {
    assert_eq!(Analysis::new(&geometric(1e-320)).expected_length(), Err(Error::Overflow));
}

#[test]
fn too_many_pairs_is_an_error() {
    let (first, second) = (appendix_a(100, 0.5), appendix_a(98, 0.5));
    let error = Comparison::with_memory_limit(&first, &second, 10_000).unwrap_err();
    assert!(matches!(error, Error::TooManyPairs { limit: 10_000, .. }));
}
