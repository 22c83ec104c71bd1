//! The certified learner, against exact distances from known targets.

use pdfa_core::{
    Alphabet, Edge, Pdfa, RandomTarget, Row, Sample, Sampler, StateId, SymbolId, seeded_rng,
};
use pdfa_learn::certified::{Certified, CertifiedLearner, Refutation, Request};
use pdfa_learn::pac::{
    Algorithm, Constants, Guarantee, PacError, Plan, Simulation, Strings, Supply, TargetFacts,
    check_length,
};
use pdfa_linalg::{Comparison, Effort};

fn target() -> Pdfa {
    RandomTarget { stop: 0.2, ..RandomTarget::new(4, 3) }.generate(&mut seeded_rng(2))
}

fn draw(target: &Pdfa, size: u64, seed: u64) -> Sample {
    Sampler::new(target).sample(size, &mut seeded_rng(seed)).unwrap()
}

fn truthful(target: &Pdfa, in_kl: bool) -> Request {
    let facts = TargetFacts::measure(target).unwrap();
    let (states, mu) = (Some(facts.states), Some(facts.mu.lower));
    Request { states, mu, length: in_kl.then_some(facts.length), ..Request::default() }
}

fn learn<'a>(request: Request, supply: impl Into<Supply<'a>>) -> Certified {
    CertifiedLearner::new(request).unwrap().learn(supply).unwrap()
}

fn error(target: &Pdfa, learned: &Certified) -> f64 {
    let comparison = Comparison::new(target, &learned.automaton).unwrap();
    match learned.assumptions.length {
        Some(_) => comparison.kl().unwrap(),
        None => comparison.l1(Effort::times(0.01)).unwrap().upper,
    }
}

#[test]
fn every_kind_of_supply_proves_epsilon_from_about_as_many_sequences() {
    let target = target();
    let (file, mut batches) = (draw(&target, 400_000, 1), 2..);
    for request in [truthful(&target, false), truthful(&target, true)] {
        let endless = || Ok::<_, PacError>(batches.next().map(|seed| draw(&target, 5000, seed)));
        let supplies: [Supply; 4] = [
            Simulation::new(&target, 1).into(),
            Strings::from_sample(&file, 1).into(),
            Strings::from_batches(endless, 1).into(),
            crate::generator(&target, 1).into(),
        ];
        let used = supplies.map(|supply| {
            let learned = learn(request, supply);
            assert!(learned.reached && learned.guarantee == Guarantee::Proven, "{learned:?}");
            assert!(error(&target, &learned) < learned.epsilon && learned.epsilon <= 0.1);
            learned.sequences.as_f64()
        });
        assert!(used.iter().all(|size| (0.3..3.0).contains(&(size / used[0]))), "{used:?}");
    }
}

#[test]
fn data_that_ends_first_gives_a_true_limit_and_a_useful_estimate() {
    let target = target();
    for in_kl in [false, true] {
        let request = Request { epsilon: 0.03, ..truthful(&target, in_kl) };
        let enough = learn(request, Simulation::new(&target, 1)).sequences.as_f64();
        for size in [1, 2, 30, 3000, 8000] {
            let learned = learn(request, Strings::from_sample(&draw(&target, size, size), 1));
            assert!(!learned.reached && learned.sequences == u128::from(size), "{learned:?}");
            assert!(size < 30 || error(&target, &learned) <= learned.epsilon);
            let ratio = learned.sequences_needed.unwrap() / enough;
            assert!(size < 3000 || (0.2..5.0).contains(&ratio), "{size}: {ratio}");
        }
    }
    let empty = draw(&target, 0, 0);
    let learner = CertifiedLearner::new(Request::default()).unwrap();
    assert!(matches!(learner.learn(Strings::from_sample(&empty, 1)), Err(PacError::Learn(_))));
}

#[test]
fn sequences_too_long_to_write_out_are_handed_over_within_twice_the_papers_size() {
    let edge = |target, p| vec![Edge::new(SymbolId::new(0), StateId::new(target), p)];
    let rows = [Row::new(0.5, edge(1, 0.5)), Row::new(1e-12, edge(1, 1.0 - 1e-12))];
    let target = Pdfa::new(Alphabet::numbered(1), StateId::new(0), rows).unwrap();
    let request = Request { states: Some(2), mu: Some(0.4), ..Request::default() };
    let learned = learn(request, Simulation::new(&target, 1));
    assert_eq!(learned.handed_over, Some(Algorithm::PalmerGoldberg));
    assert!(learned.reached && error(&target, &learned) < 0.1);
    let plan = CertifiedLearner::new(request).unwrap().hand_over(1).unwrap();
    assert!(learned.sequences <= 2 * plan.required_sequences());
}

#[test]
fn parameters_left_out_make_the_guarantee_conditional() {
    let target = target();
    let learned = learn(Request::default(), Strings::from_sample(&draw(&target, 100_000, 1), 1));
    assert!(learned.reached && learned.guarantee == Guarantee::Conditional, "{learned:?}");
}

#[test]
fn assumptions_that_the_data_refutes_void_the_guarantee() {
    let target = target();
    let (data, request) = (draw(&target, 100_000, 1), truthful(&target, false));
    let refutation = |request| {
        let learned = learn(request, Strings::from_sample(&data, 1));
        assert!(learned.guarantee == Guarantee::None && !learned.reached, "{learned:?}");
        learned.refutation.unwrap()
    };
    assert_eq!(refutation(Request { states: Some(2), ..request }), Refutation::StatesOrMu);
    let far_apart = Request { states: Some(9), mu: Some(0.9), ..request };
    assert_eq!(refutation(far_apart), Refutation::StatesOrMu);
    assert!(matches!(refutation(Request { length: Some(1.0), ..request }), Refutation::Length(_)));

    let parameters = TargetFacts::measure(&target).unwrap().parameters(0.1, 0.05);
    let problem =
        pdfa_learn::pac::Parameters { mu: 0.9, ..parameters }.check(Algorithm::PalmerGoldberg);
    let plan = Plan::new(&problem.unwrap(), Constants::Revised).unwrap();
    assert_eq!(plan.learn(&mut Simulation::new(&target, 1)).unwrap().guarantee, Guarantee::None);
}

#[test]
fn a_length_is_refuted_from_any_state_and_only_if_it_is_false() {
    // The mean length is under 1, but not after the rare symbol.
    let rare = std::iter::repeat_n([vec!["rare"], vec!["a"; 40]].concat(), 20);
    let data = Sample::from_sequences(rare.chain(vec![vec![]; 2000]));
    assert!(check_length(&data, 5.0).is_err() && check_length(&data, 40.0).is_ok());
    for seed in 0..200 {
        // One state attains the bound, and has the heaviest tail that it allows.
        let target = RandomTarget::new(1, 2).generate(&mut seeded_rng(seed));
        let length = TargetFacts::measure(&target).unwrap().length;
        assert!(check_length(&draw(&target, 1 + seed, seed), length).is_ok());
    }
}

#[test]
fn a_bound_on_the_symbols_leaves_room_for_those_not_seen() {
    let target = target();
    let (data, request) = (draw(&target, 300_000, 1), truthful(&target, true));
    let learned = learn(Request { symbols: Some(5), ..request }, Strings::from_sample(&data, 1));
    assert!(learned.reached && learned.automaton.alphabet().len() == 5);
    let learner = CertifiedLearner::new(Request { symbols: Some(2), ..request }).unwrap();
    let refused = learner.learn(Strings::from_sample(&data, 1));
    assert!(matches!(refused, Err(PacError::TooManySymbols { found: 3, allowed: 2 })));
}

#[test]
fn symbols_of_the_sequences_kept_for_proof_stay_out_of_the_model() {
    let data = Sample::from_sequences((0..2000).map(|number| [number.to_string()]));
    let request = Request { states: Some(2), mu: Some(0.5), ..Request::default() };
    let learned = learn(request, Strings::from_sample(&data, 1));
    assert!(
        learned.automaton.alphabet().len() < 1500 && learned.epsilon > 1.99,
        "{}",
        learned.epsilon
    );
}
