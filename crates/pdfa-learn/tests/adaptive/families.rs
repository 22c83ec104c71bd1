//! Sources whose structure is plain, and lies further away than the next few symbols.

use pdfa_core::{Alphabet, Family, Pdfa, Sample, SampleBuilder, Scorer, SymbolId, seeded_rng};
use pdfa_learn::adaptive::Goal;
use rand::Rng;

use crate::{GOALS, bits, draw, kl, learn};

/// The KL over (edges + stops) / (2 x sequences). Knowing the structure gives under 1 on average.
fn error_ratio(source: &Pdfa, goal: Goal, size: u64, seed: u64) -> f64 {
    let stops = source.states().filter(|&state| source.stop(state) > 0.0).count();
    let floor = (source.edge_count() + stops) as f64 / (2.0 * size as f64);
    kl(source, &learn(goal, &draw(source, size, seed))) / floor
}

fn probability(model: &Pdfa, line: &str) -> f64 {
    let symbols = line.split_whitespace().map(|name| model.alphabet().id(name).unwrap());
    Scorer::new(model).log_prob(&Vec::from_iter(symbols)).exp()
}

fn numbered(symbols: usize, sequences: impl Iterator<Item = Vec<usize>>, copies: u64) -> Sample {
    let mut builder = SampleBuilder::new();
    for sequence in sequences {
        builder.push(&Vec::from_iter(sequence.into_iter().map(SymbolId::new)), copies);
    }
    builder.finish(Alphabet::numbered(symbols))
}

#[test]
fn each_family_is_learned_and_more_data_does_not_hurt() {
    for (seed, family) in (100..).zip(Family::ALL) {
        let source = family.generate(&mut seeded_rng(seed));
        let ratios = [4000, 20_000].map(|size| error_ratio(&source, Goal::Compact, size, seed));
        assert!(ratios[0] < 8.0 && ratios[1] < 5.0, "{family:?}: {ratios:?}");
    }
}

/// The counter is hidden by refining, faint in a short excerpt, and reset by an unlikely token.
#[test]
fn a_rare_lockout_is_found_in_a_small_sample() {
    for seed in [2, 4, 11] {
        let source = Family::Lockout.generate(&mut seeded_rng(seed));
        assert!(error_ratio(&source, Goal::Compact, 1500, seed) < 3.0, "{seed}");
    }
}

#[test]
fn the_predictor_keeps_what_the_compact_model_finds() {
    for family in [Family::VariedMemory, Family::Modulo] {
        let source = family.generate(&mut seeded_rng(0));
        let [compact, predict] = GOALS.map(|goal| error_ratio(&source, goal, 1000, 1));
        assert!(compact < 3.0 && predict < compact + 0.5, "{family:?}: {predict}, {compact}");
    }
}

#[test]
fn a_choice_is_remembered_across_any_number_of_steps() {
    for steps in [5, 6, 7, 40, 400] {
        let middle: String = (0..steps).map(|step| format!(" s{step}")).collect();
        let lines = [format!("card{middle} charge"), format!("invoice{middle} bill")];
        let sample = Sample::from_sequences(lines.iter().map(|line| line.split(' ')));
        let model = learn(Goal::Compact, &sample.with_counts(|_, _| 100_000));
        assert!(probability(&model, &lines[0]) > 0.499, "{steps}");
    }
}

#[test]
fn copies_of_one_sequence_are_learned_at_any_length() {
    let mut rng = seeded_rng(1);
    for (length, symbols) in [(50, 30), (99, 30), (101, 30), (500, 2), (300, 1), (3000, 3000)] {
        let sequence = (0..length).map(|_| rng.random_range(0..symbols)).collect();
        let sample = numbered(symbols, std::iter::once(sequence), 1000);
        let log_prob = Scorer::new(&learn(Goal::Compact, &sample)).log_prob(sample.get(0).0);
        assert!(log_prob > -0.02, "{length} of {symbols}: {log_prob}");
    }
}

#[test]
fn lengths_that_never_occur_are_unlikely_over_a_large_alphabet() {
    let mut rng = seeded_rng(1);
    let line = |_| (0..rng.random_range(2..=12)).map(|_| rng.random_range(0..1000)).collect();
    let sample = numbered(1000, (0..6000).map(line), 1);
    for goal in GOALS {
        let model = learn(goal, &sample);
        assert!(model.stop(model.start()) < 1e-3, "{goal:?}: {}", model.stop(model.start()));
    }
}

#[test]
fn a_symbol_unseen_at_some_place_in_a_code_leads_to_the_next_place() {
    let mut rng = seeded_rng(1);
    let mut codes = |count| {
        numbered(36, (0..count).map(|_| (0..6).map(|_| rng.random_range(0..36)).collect()), 1)
    };
    let model = learn(Goal::Compact, &codes(80));
    let per_code = 7.0 * bits(&model, &codes(1000));
    assert!(per_code < 6.0 * 36f64.log2() + 1.5, "{per_code}");
}

#[test]
fn the_model_recovers_after_an_unseen_step() {
    for family in [Family::Procedure, Family::Stack, Family::Retries, Family::Lockout] {
        let source = family.generate(&mut seeded_rng(1));
        let model = learn(Goal::Compact, &draw(&source, 2000, 1));
        let (mut rng, test) = (seeded_rng(2), draw(&source, 300, 2));
        // One symbol, at random, comes before each sequence. The end should be in sight again.
        let mut stop_at_end = |(symbols, count): (&[SymbolId], u64)| {
            let stray = SymbolId::new(rng.random_range(0..source.alphabet().len()));
            let state = model.walk(&[&[stray], symbols].concat()).unwrap();
            count as f64 * model.stop(state) / source.stop(source.walk(symbols).unwrap())
        };
        let found = test.iter().map(&mut stop_at_end).sum::<f64>() / 300.0;
        assert!(found > 0.5, "{family:?}: {found}");
    }
}

#[test]
fn one_more_sequence_never_makes_the_model_much_worse() {
    let sizes = [5, 10, 20, 30, 39, 40, 41, 42, 60, 100, 200];
    let mut totals = sizes.map(|_| 0.0);
    for seed in 0..6 {
        let mut rng = seeded_rng(seed);
        let variant = |_| Vec::from_iter((0..10).map(|_| rng.random_range(0..12)));
        let variants = Vec::from_iter((0..6).map(variant));
        let drawn = Vec::from_iter((0..200).map(|_| variants[rng.random_range(0..6)].clone()));
        let test = numbered(12, variants.into_iter(), 1);
        for (total, size) in totals.iter_mut().zip(sizes) {
            let sample = numbered(12, drawn[..size].iter().cloned(), 1);
            *total += bits(&learn(Goal::Compact, &sample), &test) / 6.0;
        }
    }
    assert!(totals.is_sorted_by(|before, after| *after < before + 0.03), "{totals:?}");
    assert!(totals[sizes.len() - 1] < 0.25, "{totals:?}");
}
