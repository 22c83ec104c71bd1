use pdfa_core::{
    Alphabet, CancelToken, Cancelled, Pdfa, Sample, SampleBuilder, SymbolId, seeded_rng,
};
use pdfa_learn::adaptive::{LearnError, Learner};
use rand::Rng;

use crate::{GOALS, draw_mixture};

fn assert_allows_everything(model: &Pdfa) {
    for state in model.states() {
        let steps = model.transitions(state);
        let sum = model.stop(state) + steps.iter().map(|edge| edge.probability).sum::<f64>();
        assert!(model.stop(state) > 0.0 && steps.len() == model.alphabet().len());
        assert!((sum - 1.0).abs() < 1e-10, "{sum}");
    }
}

#[test]
fn any_small_sample_gives_a_model_that_allows_everything_within_the_limit() {
    let mut rng = seeded_rng(1);
    for _ in 0..80 {
        let symbols = [0, 1, 2, 3, 10, 70, 300][rng.random_range(0..7)];
        let used = rng.random_range(symbols.min(1)..=symbols);
        let longest = if used == 0 { 0 } else { [0, 1, 5, 20, 120][rng.random_range(0..5)] };
        let mut builder = SampleBuilder::new();
        for _ in 0..[1, 2, 10, 40][rng.random_range(0..4)] {
            let sequence: Vec<_> = (0..rng.random_range(0..=longest))
                .map(|_| SymbolId::new(rng.random_range(0..used)))
                .collect();
            builder.push(&sequence, [1, 1, 1, 7, 1000, 1 << 45][rng.random_range(0..6)]);
        }
        let sample = builder.finish(Alphabet::numbered(symbols));
        let limit = [1, 2, 5, 50, usize::MAX][rng.random_range(0..5)];
        for goal in GOALS {
            let model = Learner::new().goal(goal).max_states(limit).learn(&sample).unwrap();
            assert!(model.state_count() <= limit);
            assert_eq!(model.alphabet(), sample.alphabet());
            assert_allows_everything(&model);
        }
    }
}

#[test]
fn the_model_does_not_depend_on_the_number_of_threads() {
    let sample = draw_mixture(3000, 1);
    for goal in GOALS {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| Learner::new().goal(goal).learn(&sample).unwrap())
        });
        assert!(one == three);
        assert_allows_everything(&one);
    }
}

#[test]
fn more_symbols_than_the_search_tells_apart_are_all_counted() {
    let names: Vec<String> = (0..70_000).map(|number| number.to_string()).collect();
    let model = Learner::new().learn(&Sample::from_sequences(names.chunks(1))).unwrap();
    assert_eq!(model.row(model.start()).edges.len(), names.len());
}

#[test]
fn a_cancelled_learner_gives_no_model() {
    let cancel = CancelToken::new();
    cancel.cancel();
    for goal in GOALS {
        let learned = Learner::new().goal(goal).cancel(cancel.clone()).learn(&draw_mixture(100, 1));
        assert_eq!(learned, Err(LearnError::Cancelled(Cancelled)));
    }
}

#[test]
fn nothing_to_learn_from_and_no_room_are_errors() {
    let empty = SampleBuilder::new().finish(Alphabet::numbered(2));
    assert_eq!(Learner::new().learn(&empty), Err(LearnError::NoSequences));
    let sample = Sample::from_sequences([["a"]]);
    assert_eq!(Learner::new().max_states(0).learn(&sample), Err(LearnError::NoStates));
}
