//! Certificates against known distances, and the recognition of training data.

use pdfa_core::{
    Cases, Edge, Fingerprint, Pdfa, RandomTarget, Row, Sample, SampleBuilder, Sampler, StateId,
    seeded_rng,
};
use pdfa_learn::adaptive::Learner;
use pdfa_learn::certify::{Certifier, CertifyError, WitnessKind, check_fresh, check_fresh_cases};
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
        assert_eq!((refuted.assumptions_used(), refuted.structure.unwrap().upper), (None, None));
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
    assert!(matches!(plain().certify(&model, &draw(&model, 0, 0)), Err(CertifyError::NoSequences)));
    assert!([0.0, 1.0, f64::NAN].iter().all(|&delta| Certifier::new(delta).is_err()));
    assert!(plain().assuming(0, 0.1).is_err() && plain().assuming(1, f64::NAN).is_err());
}

#[test]
fn training_data_is_recognised_whole_or_in_part() {
    for stop in [0.3, 0.03] {
        let source = source(5, 4, stop, 9);
        let training = draw(&source, 5000, 1);
        let mark = Fingerprint::of(&training);
        let found = check_fresh(&mark, &training);
        assert!(matches!(found, Err(CertifyError::TrainingData { sequences: 5000 })));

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
        assert!(check_fresh(&mark, &draw(&source, sizes[1], 2 * seed + 1)).is_ok(), "{seed}");
    }
    let constant = Sample::from_sequences([["a"]; 50]);
    assert!(check_fresh(&Fingerprint::of(&constant), &constant).is_ok());
}

/// A dozen variants, each far too common to occur only once.
fn variants(size: u64, seed: u64) -> Vec<[String; 1]> {
    let mut rng = seeded_rng(seed);
    (0..size).map(|_| [rand::Rng::random_range(&mut rng, 0..12).to_string()]).collect()
}

#[test]
fn counts_that_match_too_well_are_not_fresh() {
    for size in [600, 100_000] {
        let training = variants(size, 0);
        let mark = Fingerprint::of(&Sample::from_sequences(&training));
        let found = check_fresh(&mark, &Sample::from_sequences(&training[1..]));
        assert!(matches!(found, Err(CertifyError::MatchesTooWell)), "{size}");
    }
    for seed in 0..400 {
        let sizes = [[600, 600], [5, 3000], [3000, 20], [30, 30]][seed as usize % 4];
        let [old, new] = [0, 1]
            .map(|side| Sample::from_sequences(variants(sizes[side], 2 * seed + side as u64)));
        assert!(check_fresh(&Fingerprint::of(&old), &new).is_ok(), "{seed}");
    }
}

#[test]
fn ids_give_cases_away_only_with_the_same_sequences() {
    let cases = |sequences: &[[String; 1]], most| {
        let (sample, mut cases) = (Sample::from_sequences(sequences), Cases::default());
        for (id, [name]) in sequences.iter().enumerate() {
            let symbols = [sample.alphabet().id(name).unwrap()];
            cases.push(&id.to_string(), &symbols, sample.alphabet(), most);
        }
        (sample, cases)
    };
    let training = variants(600, 0);
    let (sample, stored) = cases(&training, Cases::STORED);
    let mark = Fingerprint { cases: stored, ..Fingerprint::of(&sample) };
    let check = |sequences: &[[String; 1]]| {
        let (data, ids) = cases(sequences, usize::MAX);
        check_fresh_cases(&mark, &data, &ids)
    };
    assert!(matches!(check(&training[..120]), Err(CertifyError::RepeatsCases { .. })));
    assert!((1..100).all(|seed| check(&variants(600, seed)).is_ok()));
}

#[test]
fn a_length_limits_the_divergence_unless_the_data_refutes_it() {
    let source = source(4, 3, 0.2, 2);
    let analysis = Analysis::new(&source);
    let (mu, length) =
        (analysis.distinguishability(Effort::DEFAULT).mu.lower, analysis.length_bound().unwrap());
    let (model, data) =
        (Learner::new().learn(&draw(&source, 2000, 1)).unwrap(), draw(&source, 200_000, 2));
    let kl = |model: &Pdfa, length| {
        let certifier = plain().assuming(4, mu).unwrap().assuming_length(length).unwrap();
        certifier.certify(model, &data).unwrap().structure.unwrap().kl
    };
    let (truth, limit) =
        (Comparison::new(&source, &model).unwrap().kl().unwrap(), kl(&model, length).unwrap());
    assert!(truth < limit && limit < 0.1, "{truth} {limit}");
    assert_eq!(kl(&model, length / 2.0), None);
    // An edge too rare to be seen could have any probability in the source.
    let sparse =
        RandomTarget { out_degree: 2, ..RandomTarget::new(4, 3) }.generate(&mut seeded_rng(1));
    let certifier = plain().assuming(9, 0.01).unwrap().assuming_length(99.0).unwrap();
    let found = certifier.certify(&sparse, &draw(&sparse, 5000, 1)).unwrap();
    assert_eq!(found.structure.unwrap().kl, Some(f64::INFINITY));
}

#[test]
fn the_models_own_parameters_give_a_conditional_limit_and_change_nothing_else() {
    let source = source(5, 4, 0.05, 2);
    let data = draw(&source, 30_000, 2);
    let found = plain().conditional().certify(&source, &data).unwrap();
    assert_eq!(found.l1, plain().certify(&source, &data).unwrap().l1);
    let conditional = found.conditional.unwrap();
    assert!(
        conditional.assumptions.states == 5 && conditional.upper.unwrap() < 0.2,
        "{conditional:?}"
    );
}
