//! Certificates against known distances, and the recognition of training data.

use pdfa_core::{
    Edge, Fingerprint, Pdfa, RandomTarget, Row, Sample, SampleBuilder, Sampler, StateId, seeded_rng,
};
use pdfa_learn::adaptive::Learner;
use pdfa_learn::certify::{Certifier, CertifyError, WitnessKind, check_fresh};
use pdfa_linalg::{Analysis, Comparison, Effort, Interval};

fn source(states: usize, symbols: usize, stop: f64, seed: u64) -> Pdfa {
    RandomTarget { stop, ..RandomTarget::new(states, symbols) }.generate(&mut seeded_rng(seed))
}

fn draw(source: &Pdfa, size: u64, seed: u64) -> Sample {
    Sampler::new(source).sample(size, &mut seeded_rng(seed)).unwrap()
}

fn distance(source: &Pdfa, model: &Pdfa) -> Interval {
    Comparison::new(source, model).unwrap().l1(Effort::times(0.02)).unwrap()
}

fn plain() -> Certifier {
    Certifier::new(0.05).unwrap()
}

#[test]
fn a_good_model_of_short_sequences_gets_a_small_upper_end() {
    let source = source(4, 2, 0.4, 1);
    assert!(Analysis::new(&source).expected_length().unwrap() < 2.0);
    let model = Learner::new().learn(&draw(&source, 100_000, 1)).unwrap();
    let found = plain().certify(&model, &draw(&source, 100_000, 2)).unwrap();
    assert!(distance(&source, &model).upper < found.l1.upper && found.l1.upper < 0.15, "{found:?}");
    assert_eq!((found.l1.lower, found.witness), (0.0, None));
}

#[test]
fn a_wrong_model_gets_half_its_distance_whether_or_not_sequences_repeat() {
    for (symbols, stop, is_rival) in [(2, 0.45, None), (4, 0.03, Some(true))] {
        let (source, model) = (source(4, symbols, stop, 3), source(4, symbols, stop, 4));
        let found = plain().certify(&model, &draw(&source, 10_000, 5)).unwrap();
        let truth = distance(&source, &model);
        assert!(truth.upper / 2.0 < found.l1.lower && found.l1.lower < truth.lower, "{found:?}");
        let witness = found.witness.unwrap();
        assert!(is_rival.is_none_or(|_| witness.kind == WitnessKind::Rival));
        assert!(witness.examples[0].in_data > witness.examples[0].in_model);
    }
}

#[test]
fn assumptions_help_when_few_sequences_repeat() {
    let source = source(5, 4, 0.02, 6);
    let mu = Analysis::new(&source).distinguishability(Effort::DEFAULT).mu.lower;
    let model = Learner::new().learn(&draw(&source, 10_000, 1)).unwrap();
    let data = draw(&source, 20_000, 2);
    assert!(!plain().certify(&model, &data).unwrap().is_useful());

    let found = plain().assuming(5, mu).unwrap().certify(&model, &data).unwrap();
    assert!(distance(&source, &model).upper < found.l1.upper && found.l1.upper < 0.25, "{found:?}");
    assert!(found.assumptions_used().is_some());

    for (states, mu) in [(1, mu), (2, mu)] {
        let refuted = plain().assuming(states, mu).unwrap().certify(&model, &data).unwrap();
        assert_eq!((refuted.structure.unwrap().upper, refuted.assumptions_used()), (None, None));
    }
}

/// A model with one edge led astray, for each edge in turn.
#[test]
fn a_wrong_edge_is_never_trusted() {
    let source = source(4, 2, 0.15, 7);
    let mu = Analysis::new(&source).distinguishability(Effort::DEFAULT).mu.lower;
    let data = draw(&source, 20_000, 8);
    for (state, edge) in (0..4).flat_map(|state| [(state, 0), (state, 1)]) {
        let mut rows: Vec<Row> = source.rows().map(|row| row.to_row()).collect();
        let Edge { target, .. } = &mut rows[state].edges[edge];
        *target = StateId::new((target.index() + 1) % 4);
        let model = Pdfa::new(source.alphabet().clone(), source.start(), rows).unwrap();
        let found = plain().assuming(4, mu).unwrap().certify(&model, &data).unwrap();
        assert!(found.structure.unwrap().upper.unwrap() > distance(&source, &model).upper);
    }
}

#[test]
fn symbols_are_matched_by_name() {
    let repeat = |sequences: &[&[&'static str]]| {
        Sample::from_sequences(sequences.iter().cycle().take(6000).map(|symbols| symbols.iter()))
    };
    let model = Learner::new().learn(&repeat(&[&["a"], &["b", "b"]])).unwrap();
    assert!(plain().certify(&model, &repeat(&[&["b", "b"], &["a"]])).unwrap().l1.upper < 0.05);

    let certifier = plain().assuming(9, 0.3).unwrap();
    let found = certifier.certify(&model, &repeat(&[&["new"], &["b", "b"], &["a"]])).unwrap();
    assert!(found.l1.contains(2.0 / 3.0) && found.l1.width() < 0.15, "{found:?}");
    assert_eq!(found.alphabet.name(found.witness.unwrap().examples[0].symbols[0]), "new");
}

#[test]
fn little_data_gives_the_whole_range_and_none_an_error() {
    let model = source(3, 2, 0.2, 1);
    for seed in 0..30 {
        let certifier = plain().assuming(3, 0.1).unwrap().seed(seed);
        let found = certifier.certify(&model, &draw(&model, 1, seed)).unwrap();
        assert_eq!(found.l1, Interval { lower: 0.0, upper: 2.0 });
    }
    assert_eq!(plain().certify(&model, &draw(&model, 0, 0)), Err(CertifyError::NoSequences));
    assert!([0.0, 1.0, f64::NAN].iter().all(|&delta| Certifier::new(delta).is_err()));
    assert!(plain().assuming(0, 0.1).is_err() && plain().assuming(1, f64::NAN).is_err());
}

#[test]
fn training_data_is_recognised_whole_or_in_part() {
    for stop in [0.3, 0.03] {
        let source = source(5, 4, stop, 9);
        let training = draw(&source, 5000, 1);
        let mark = Fingerprint::of(&training);
        assert_eq!(
            check_fresh(&mark, &training),
            Err(CertifyError::TrainingData { sequences: 5000 })
        );

        let mut more = SampleBuilder::new();
        let fresh = draw(&source, 1500, 2);
        training.iter().chain(fresh.iter()).for_each(|(symbols, count)| more.push(symbols, count));
        let part = training.split(0.6, &mut seeded_rng(3)).1;
        for data in [more.finish(source.alphabet().clone()), part] {
            assert!(matches!(
                check_fresh(&mark, &data),
                Err(CertifyError::OverlapsTraining { .. })
            ));
        }
    }
}

#[test]
fn fresh_data_is_accepted() {
    for seed in 0..300 {
        let source = source(3, 2 + seed as usize % 3, [0.5, 0.3, 0.1][seed as usize / 100], seed);
        let sizes =
            [[3, 3000], [300, 300], [2000, 100], [100, 2000], [1000, 1000]][seed as usize % 5];
        let mark = Fingerprint::of(&draw(&source, sizes[0], 2 * seed));
        assert_eq!(check_fresh(&mark, &draw(&source, sizes[1], 2 * seed + 1)), Ok(()), "{seed}");
    }
    let constant = Sample::from_sequences([["a"]; 50]);
    assert_eq!(check_fresh(&Fingerprint::of(&constant), &constant), Ok(()));
}
