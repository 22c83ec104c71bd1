use pdfa_core::{
    Alphabet, Edge, Pdfa, RandomTarget, Row, Sample, SampleBuilder, Sampler, Scorer, StateId,
    SymbolId, seeded_rng,
};
use pdfa_learn::adaptive::{Goal, Learner};

use crate::{GOALS, bits, draw, draw_mixture, kl, learn, target};

/// The expected KL of maximum likelihood on the true structure.
fn floor(source: &Pdfa, size: u64) -> f64 {
    source.edge_count() as f64 / (2.0 * size as f64)
}

#[test]
fn sparse_targets_are_recovered_near_the_statistical_floor() {
    let cases = [(8, 2), (8, 20), (20, 3), (30, 5), (30, 60), (60, 10), (40, 200)];
    let mut log_ratios = 0.0;
    for (seed, (states, symbols)) in (0..).zip(cases) {
        let source = target(states, symbols, seed);
        let model = learn(Goal::Compact, &draw(&source, 30_000, seed));
        assert!(
            model.state_count().abs_diff(states) <= 2 + states / 5,
            "{states} states gave {}",
            model.state_count()
        );
        log_ratios += (kl(&source, &model) / floor(&source, 30_000)).ln();
    }
    assert!((log_ratios / cases.len() as f64).exp() < 2.0);
}

#[test]
fn true_states_get_few_others() {
    for seed in 0..12 {
        let source = target(8, 20, seed);
        let states = learn(Goal::Compact, &draw(&source, 3000, seed)).state_count();
        assert!(
            states <= 10,
            "seed {seed} gave {states} states: more than those and a short recovery"
        );
    }
}

#[test]
fn noise_gets_one_state() {
    for symbols in [2, 10, 40, 3000] {
        let source = RandomTarget { out_degree: symbols, ..RandomTarget::new(1, symbols) }
            .generate(&mut seeded_rng(1));
        assert_eq!(learn(Goal::Compact, &draw(&source, 5000, 2)).state_count(), 1, "{symbols}");
    }
}

#[test]
fn states_that_differ_only_in_rare_symbols_are_told_apart() {
    let source = RandomTarget { out_degree: 300, ..RandomTarget::new(15, 3000) }
        .generate(&mut seeded_rng(1));
    let model = learn(Goal::Compact, &draw(&source, 15_000, 2));
    let test = draw(&source, 2000, 3);
    assert!(bits(&model, &test) < bits(&source, &test) + 0.4);
}

#[test]
fn one_long_sequence_is_enough() {
    let source =
        RandomTarget { stop: 1e-12, ..RandomTarget::new(20, 6) }.generate(&mut seeded_rng(4));
    let stream = |length, seed| {
        let mut symbols = Vec::new();
        Sampler::new(&source)
            .max_length(length)
            .draw(&mut seeded_rng(seed), &mut symbols)
            .unwrap_err();
        let mut builder = SampleBuilder::new();
        builder.push(&symbols, 1);
        builder.finish(source.alphabet().clone())
    };
    let (model, test) = (learn(Goal::Compact, &stream(1_000_000, 1)), stream(100_000, 2));
    assert!(bits(&model, &test) < bits(&source, &test) + 0.005);
}

#[test]
fn the_predict_goal_beats_the_compact_one_where_no_automaton_is_exact() {
    let test = draw_mixture(20_000, 99);
    let gains = [1, 2, 3, 4].map(|seed| {
        let [compact, predict] =
            GOALS.map(|goal| bits(&learn(goal, &draw_mixture(500, seed)), &test));
        compact - predict
    });
    assert!(gains.iter().sum::<f64>() / 4.0 > 0.003, "{gains:?}");
}

#[test]
fn the_predict_goal_loses_nothing_where_one_is() {
    let source = target(12, 5, 3);
    let [compact, predict] = GOALS.map(|goal| kl(&source, &learn(goal, &draw(&source, 3000, 1))));
    assert!(predict < 1.2 * compact, "{predict} against {compact}");
}

#[test]
fn a_higher_limit_on_states_gives_a_better_model() {
    let source = target(16, 6, 5);
    let sample = draw(&source, 10_000, 1);
    let error = |limit| {
        let model = Learner::new().max_states(limit).learn(&sample).unwrap();
        assert!(model.state_count() <= limit);
        kl(&source, &model)
    };
    let errors = [1, 2, 4, 8, 12, 15, 16].map(error);
    assert!(errors.is_sorted_by(|a, b| a > b), "{errors:?}");
    assert!(errors[6] < 0.02);
}

#[test]
fn one_state_has_the_symbol_frequencies() {
    let sample = Sample::from_sequences(vec![["a", "a", "b"]; 10_000]);
    let model = Learner::new().max_states(1).learn(&sample).unwrap();
    let row: Vec<f64> =
        model.transitions(model.start()).iter().map(|edge| edge.probability).collect();
    assert!((row[0] - 0.5).abs() < 1e-3 && (row[1] - 0.25).abs() < 1e-3, "{row:?}");
}

#[test]
fn counts_past_32_bits_are_used_exactly() {
    let sample = Sample::from_sequences([vec!["a"], vec!["b", "a"], vec!["c"]]);
    let counts = [3 << 50, 1 << 50, 1 << 10];
    let model = learn(Goal::Compact, &sample.with_counts(|index, _| counts[index]));
    let total = counts.iter().sum::<u64>() as f64;
    let first = model.transitions(model.start());
    for (edge, count) in first.iter().zip(counts) {
        assert!((edge.probability * total / count as f64 - 1.0).abs() < 0.01, "{first:?}");
    }
}

#[test]
fn a_rare_branch_survives_beside_huge_counts() {
    let sample = Sample::from_sequences([["a", "m", "p"], ["b", "m", "q"]]);
    for common in [1 << 20, 1 << 30, 1 << 40] {
        let model = learn(Goal::Compact, &sample.with_counts(|index, _| [common, 5][index]));
        let expected = Scorer::new(&model).log_prob(sample.get(1).0).exp() * common as f64;
        assert!((2.5..7.5).contains(&expected), "{expected} for 5 beside {common}");
    }
}

#[test]
fn a_limited_predictor_is_no_worse_than_the_compact_model_of_that_size() {
    let source = target(8, 4, 2);
    let sample = draw(&source, 2000, 1);
    for limit in [2, 5, 8, 12, 20] {
        let learner = Learner::new().max_states(limit);
        let [compact, predict] =
            GOALS.map(|goal| kl(&source, &learner.clone().goal(goal).learn(&sample).unwrap()));
        assert!(predict < 1.2 * compact, "{predict} against {compact} within {limit} states");
    }
}

#[test]
fn a_few_like_sequences_are_enough_to_learn_them() {
    for (line, copies) in [("a b c", 3), ("open check close", 5), ("a b a c a b d e a b", 9)] {
        let sample = Sample::from_sequences(vec![line.split(' '); copies]);
        let model = learn(Goal::Compact, &sample);
        let probability = Scorer::new(&model).log_prob(sample.get(0).0).exp();
        assert!(probability > 0.7, "{copies} of {line}: {probability}");
    }
}

#[test]
fn noise_with_equally_likely_symbols_gets_one_state() {
    let only = StateId::new(0);
    let edges = (0..20).map(|symbol| Edge::new(SymbolId::new(symbol), only, 0.95 / 20.0));
    let row = Row::new(0.05, edges.collect());
    let source = Pdfa::new(Alphabet::numbered(20), only, [row]).unwrap();
    for seed in 0..6 {
        assert_eq!(
            learn(Goal::Compact, &draw(&source, 10_000, seed)).state_count(),
            1,
            "seed {seed}"
        );
    }
}
