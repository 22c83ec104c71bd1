use pdfa_core::{Evaluation, Next, Predictor, Sample};

use crate::models::{SIZES, assert_close, geometric, random_model};

#[test]
fn the_top_steps_are_those_of_the_whole_row_sorted() {
    for (seed, (states, symbols)) in (0..).zip(SIZES) {
        let pdfa = random_model(states, symbols, seed).pdfa;
        let predictor = Predictor::new(&pdfa);
        for state in pdfa.states() {
            let mut all = vec![Next { symbol: None, probability: pdfa.stop(state) }];
            all.extend(
                pdfa.transitions(state)
                    .iter()
                    .map(|edge| Next { symbol: Some(edge.symbol), probability: edge.probability }),
            );
            all.sort_by(|a, b| b.probability.total_cmp(&a.probability));
            for count in [0, 1, 5, usize::MAX] {
                assert_eq!(predictor.top(state, count), all[..count.min(all.len())]);
            }
        }
    }
}

#[test]
fn an_evaluation_matches_names_and_sets_impossible_sequences_aside() {
    let sample = Sample::from_sequences([vec!["new", "0"], vec!["0"; 3], vec!["0"; 3], vec![]]);
    let evaluation = Evaluation::of(&geometric(0.25), &sample);
    assert_eq!((evaluation.sequences, evaluation.impossible, evaluation.steps), (4, 1, 9));
    assert_close(evaluation.bits_per_symbol(), (3.0 * 2.0 - 6.0 * 0.75f64.log2()) / 9.0);
    assert_close(evaluation.accuracy(), 6.0 / 9.0);
}
