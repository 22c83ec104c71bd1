//! What the learners return.

use pdfa_core::{Pdfa, RandomTarget, Sample, Sampler, StateId, SymbolId, seeded_rng};
use pdfa_learn::pac::Algorithm::{self, ClarkThollard, PalmerGoldberg};
use pdfa_learn::pac::{
    Constants, Ending, Guarantee, PacError, Parameters, Plan, Problem, Simulation, Strings,
    TargetFacts,
};
use pdfa_linalg::Comparison;

use crate::{automaton, generator, sizes, three_states};

fn parameters(target: &Pdfa) -> Parameters {
    TargetFacts::measure(target).unwrap().parameters(0.1, 0.05)
}

fn problem(target: &Pdfa, algorithm: Algorithm) -> Problem {
    parameters(target).check(algorithm).unwrap()
}

fn kl(target: &Pdfa, learned: &Pdfa) -> f64 {
    Comparison::new(target, learned).unwrap().kl().unwrap()
}

#[test]
fn every_plan_recovers_random_targets_at_its_own_sizes() {
    for seed in 0..10 {
        let target = RandomTarget::new(6, 3).generate(&mut seeded_rng(seed));
        for algorithm in [ClarkThollard, PalmerGoldberg] {
            for constants in [Constants::Published, Constants::Revised] {
                let plan = Plan::new(&problem(&target, algorithm), constants).unwrap();
                let learned = plan.learn(&mut Simulation::new(&target, seed)).unwrap();
                assert_eq!(learned.guarantee, algorithm.guarantee(constants));
                assert!(learned.sequences <= plan.required_sequences());
                assert!(kl(&target, &learned.automaton) < 0.01, "{algorithm:?} at seed {seed}");
            }
        }
    }
}

#[test]
fn smoothing_and_the_ground_node_follow_equation_9() {
    let target = automaton(&[(0.25, &[(0, 0, 0.75)])]);
    let plan = Plan::new(&problem(&target, ClarkThollard), Constants::Published).unwrap();
    let learned = plan.learn(&mut Simulation::new(&target, 1)).unwrap().automaton;
    let gamma_min = 0.1 / (4.0 * (3.0 + 1.0) * 3.0);
    let (start, ground) = (StateId::new(0), StateId::new(1));
    assert!((learned.stop(start) - (0.25 * (1.0 - 3.0 * gamma_min) + gamma_min)).abs() < 1e-9);
    let unseen = learned.step(start, SymbolId::new(1)).unwrap();
    assert_eq!(unseen.target, ground);
    assert!((unseen.probability / gamma_min - 1.0).abs() < 1e-9);
    assert!(
        learned.row(ground).edges.iter().all(|e| e.target == ground && e.probability == 1.0 / 3.0)
    );
}

#[test]
fn palmer_goldberg_learns_a_loop_of_a_billion_steps() {
    let target = automaton(&[(0.5, &[(0, 1, 0.5)]), (1e-9, &[(1, 1, 1.0 - 1e-9)])]);
    let plan = Plan::new(&problem(&target, PalmerGoldberg), Constants::Revised).unwrap();
    let learned = plan.learn(&mut Simulation::new(&target, 1)).unwrap().automaton;
    assert!((learned.stop(StateId::new(1)) / 1e-9 - 1.0).abs() < 0.02);
}

#[test]
fn explicit_strings_are_learned_from_but_carry_no_guarantee_at_chosen_sizes() {
    let target = three_states();
    let sample = Sampler::new(&target).sample(100_000, &mut seeded_rng(1)).unwrap();
    for algorithm in [ClarkThollard, PalmerGoldberg] {
        let plan = Plan::with_sizes(&problem(&target, algorithm), sizes(500, 10_000)).unwrap();
        for mut source in [Strings::from_sample(&sample, 1), generator(&target, 2)] {
            let learned = plan.learn(&mut source).unwrap();
            assert_eq!((learned.guarantee, learned.ending), (Guarantee::None, Ending::Settled));
            assert_eq!(learned.automaton.state_count(), 3);
            assert!(kl(&target, &learned.automaton) < 0.01);
        }
    }
}

#[test]
fn a_small_sample_is_refused_or_runs_out() {
    let target = three_states();
    let sample = Sampler::new(&target).sample(2000, &mut seeded_rng(1)).unwrap();
    let problem = problem(&target, ClarkThollard);
    let run =
        |plan: Result<Plan, PacError>| plan.unwrap().learn(&mut Strings::from_sample(&sample, 1));
    assert!(matches!(
        run(Plan::new(&problem, Constants::Revised)),
        Err(PacError::TooFewSequences { .. })
    ));
    assert_eq!(run(Plan::with_sizes(&problem, sizes(10, 1000))).unwrap().ending, Ending::OutOfData);
}

#[test]
fn the_bound_on_states_is_enforced_and_ends_the_guarantee() {
    let target = three_states();
    let wrong = Parameters { states: 2, ..parameters(&target) };
    let plan = Plan::new(&wrong.check(PalmerGoldberg).unwrap(), Constants::Revised).unwrap();
    let learned = plan.learn(&mut Simulation::new(&target, 1)).unwrap();
    assert_eq!((learned.automaton.state_count(), learned.guarantee), (2, Guarantee::None));
    assert!(learned.forced_merges > 0);
}

#[test]
fn a_node_whose_strings_all_leave_the_graph_still_stops() {
    let sample = Sample::from_sequences((0..90).map(|last| ["a".to_owned(), last.to_string()]));
    let parameters = Parameters { symbols: 91, ..parameters(&three_states()) };
    let plan = Plan::with_sizes(&parameters.check(PalmerGoldberg).unwrap(), sizes(10, 20)).unwrap();
    let plan = plan.with_threshold(0.01).unwrap();
    let learned = plan.learn(&mut Strings::from_sample(&sample, 1)).unwrap().automaton;
    assert_eq!((learned.state_count(), learned.stop(learned.start())), (2, 1.0));
}

#[test]
fn a_target_is_measured_in_its_smallest_form() {
    // The first two states are equivalent, and the third is out of reach.
    let target =
        automaton(&[(0.5, &[(0, 1, 0.5)]), (0.5, &[(0, 0, 0.5)]), (0.01, &[(0, 2, 0.99)])]);
    let facts = TargetFacts::measure(&target).unwrap();
    let own = facts.parameters(0.1, 0.05);
    assert_eq!((own.states, own.mu), (1, 1.0));
    assert!((own.length.unwrap() - 1.0).abs() < 1e-9);

    let facts = TargetFacts::measure(&three_states()).unwrap();
    let own = facts.parameters(0.1, 0.05);
    assert!(facts.violations(&own).is_empty());
    let wrong = Parameters { states: 2, symbols: 1, mu: 0.31, length: Some(1.0), ..own };
    assert_eq!(facts.violations(&wrong).len(), 4);
}
