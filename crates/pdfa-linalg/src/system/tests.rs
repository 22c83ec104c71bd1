//! Systems too large to eliminate cheaply, with solutions known by construction.

use pdfa_core::seeded_rng;
use rand::Rng;
use rand::seq::SliceRandom;

use super::{Shape, SystemBuilder};
use crate::Error;

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-9 * expected, "found {found:e}, expected {expected:e}");
}

/// A mixture of permutations with one leak visits every node equally from an even source.
/// Holding a walk at node `i` multiplies its visits by `holds[i]`.
#[test]
fn large_components_keep_a_small_relative_error() {
    let cases =
        [(3000, 3, 0.2), (3000, 2, 1e-4), (3000, 3, 1e-11), (500, 60, 1e-7), (400, 4, 1e-17)];
    for (size, degree, leak) in cases {
        let mut rng = seeded_rng(size as u64);
        let mut permutations = vec![(0..size).collect::<Vec<usize>>(); degree];
        permutations.iter_mut().for_each(|permutation| permutation.shuffle(&mut rng));
        let holds: Vec<f64> = (0..size).map(|_| 10f64.powf(rng.random_range(0.0..8.0))).collect();
        let mut builder = SystemBuilder::default();
        for (node, hold) in holds.iter().enumerate() {
            let each = (1.0 - leak) / degree as f64 / hold;
            builder.push_row(leak / hold, permutations.iter().map(|to| (to[node], each)));
        }
        let system = builder.finish(&Shape::default()).unwrap();
        let weights = system.weights(vec![1.0; size], 0.0).unwrap();
        weights.iter().zip(&holds).for_each(|(&weight, hold)| assert_close(weight, hold / leak));
        let rewards: Vec<f64> = holds.iter().map(|hold| 1.0 / hold).collect();
        system.values(&rewards).unwrap().iter().for_each(|&value| assert_close(value, 1.0 / leak));
        // Whatever enters leaks out.
        let weights = system.weights_from(7).unwrap();
        assert_close(weights.iter().zip(&holds).map(|(w, hold)| w * leak / hold).sum(), 1.0);
    }
}

/// Layers in a ring, entered at the first: the visits fall by the same factor at each layer.
#[test]
fn weights_that_span_many_orders_of_magnitude() {
    for (layers, width, onward) in [(200, 100, 0.1), (1000, 30, 0.9999)] {
        let mut rng = seeded_rng(5);
        let mut builder = SystemBuilder::default();
        for node in 0..layers * width {
            let next = (node / width + 1) % layers * width;
            let steps = [0; 4].map(|_| (next + rng.random_range(0..width), onward / 4.0));
            builder.push_row(1.0 - onward, steps);
        }
        let weights = builder.finish(&Shape::default()).unwrap().weights_from(0).unwrap();
        for (layer, weights) in weights.chunks(width).enumerate() {
            let expected = f64::powi(onward, layer as i32) / (1.0 - onward.powi(layers as i32));
            assert_close(weights.iter().sum(), expected);
        }
    }
}

/// A fair walk on a line mixes as slowly as anything; from `i` it takes `(i + 1)(n - i)` steps.
#[test]
fn gamblers_ruin() {
    for size in [50, 120_000] {
        let mut builder = SystemBuilder::default();
        for node in 0..size {
            let sides = [usize::checked_sub(node, 1), Some(node + 1).filter(|&next| next < size)];
            let leak = if sides.contains(&None) { 0.5 } else { 0.0 };
            builder.push_row(leak, sides.into_iter().flatten().map(|side| (side, 0.5)));
        }
        let steps = builder.finish(&Shape::default()).unwrap().values(&vec![1.0; size]).unwrap();
        (0..size).for_each(|node| assert_close(steps[node], ((node + 1) * (size - node)) as f64));
    }
}

#[test]
fn a_class_that_is_never_left_is_an_error() {
    for rows in [&[(0.5, 1, 0.5), (0.0, 2, 1.0), (0.0, 1, 1.0)][..], &[(0.0, 0, 1.0)]] {
        let mut builder = SystemBuilder::default();
        rows.iter().for_each(|&(leak, to, p)| builder.push_row(leak, [(to, p)]));
        assert_eq!(builder.finish(&Shape::default()).unwrap_err(), Error::Overflow);
    }
}

/// Two nodes that pass a walk back and forth, inside a component that otherwise mixes fast. Their
/// equations hold to the last digit even if their weights are wholly wrong.
#[test]
fn a_trap_inside_a_large_component() {
    for (size, rare) in [(2000, 1e-9), (2000, 1e-13), (600, 1e-19)] {
        let mut rng = seeded_rng(2);
        let mut builder = SystemBuilder::default();
        for node in 0..size {
            let steps = [0; 4].map(|_| (rng.random_range(0..size), 0.2));
            builder.push_row(0.2, steps.into_iter().chain((node == 0).then_some((size, rare))));
        }
        builder.push_row(0.0, [(size + 1, 1.0)]);
        builder.push_row(0.0, [(size, 1.0 - rare), (0, rare)]);
        let weights = builder.finish(&Shape::default()).unwrap().weights_from(0).unwrap();
        assert_close(weights[size + 1], weights[0]);
    }
}

#[test]
fn rough_weights_are_as_close_as_asked() {
    let (size, leak, mut rng) = (20_000, 0.1, seeded_rng(3));
    let mut builder = SystemBuilder::default();
    for _ in 0..size {
        builder.push_row(leak, [0; 3].map(|_| (rng.random_range(0..size), 0.3)));
    }
    let system = builder.finish(&Shape::default()).unwrap();
    let exact = system.weights_from(0).unwrap();
    for tolerance in [1e-6, 1e-9, 1e-14] {
        let rough = system.rough_weights_from(0, tolerance).unwrap();
        assert!(rough.iter().zip(&exact).all(|(a, b)| (a - b).abs() <= 10.0 * tolerance / leak));
    }
}
