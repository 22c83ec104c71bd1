use pdfa_core::{Pdfa, Row, Sample, Scorer, SymbolId};
use pdfa_learn::fit::Fitter;
use pdfa_learn::stream::BoundedSample;

use crate::{GOALS, bits, draw, draw_mixture, kl, learn, target};

fn fit(old: &Pdfa, sample: &Sample) -> Pdfa {
    let mut fitter = Fitter::new(old);
    sample.iter().for_each(|(symbols, count)| assert!(fitter.add(symbols, count)));
    fitter.finish(sample.alphabet())
}

fn targets(pdfa: &Pdfa) -> Vec<Vec<(SymbolId, pdfa_core::StateId)>> {
    let row =
        |state| pdfa.transitions(state).iter().map(|edge| (edge.symbol, edge.target)).collect();
    pdfa.states().map(row).collect()
}

#[test]
fn new_probabilities_are_found_and_the_structure_is_kept() {
    let old = target(10, 6, 1);
    let even = old.rows().map(|row| {
        let mut edges = row.edges.to_vec();
        edges.iter_mut().for_each(|edge| edge.probability = 0.2);
        Row::new(0.2, edges)
    });
    let source = Pdfa::new(old.alphabet().clone(), old.start(), even).unwrap();
    let new = fit(&old, &draw(&source, 20_000, 1));
    assert_eq!(targets(&new), targets(&old));
    assert!(kl(&source, &old) > 1.0 && kl(&source, &new) < 0.003);
}

#[test]
fn learned_models_improve_with_more_data_and_keep_every_target() {
    let (more, test) = (draw_mixture(30_000, 2), draw_mixture(10_000, 3));
    for goal in GOALS {
        let old = learn(goal, &draw_mixture(600, 1));
        let new = fit(&old, &more);
        assert_eq!(targets(&new), targets(&old));
        assert!(bits(&new, &test) < bits(&old, &test));
    }
}

#[test]
fn a_good_model_is_not_spoiled_by_few_visits_to_each_state() {
    let source = target(2000, 6, 1);
    let new = fit(&source, &draw(&source, 10_000, 1));
    assert!(kl(&source, &new) < 0.01, "{}", kl(&source, &new));
}

#[test]
fn a_sequence_that_is_ruled_out_leaves_no_trace() {
    let old = target(5, 8, 2);
    let sample = draw(&old, 200, 1);
    let mut fitter = Fitter::new(&old);
    for (symbols, count) in sample.iter() {
        assert!(!fitter.add(&[symbols, &[SymbolId::new(8)]].concat(), 3));
        fitter.add(symbols, count);
    }
    assert!(fitter.finish(old.alphabet()) == fit(&old, &sample));
}

#[test]
fn a_learned_model_takes_in_new_symbols() {
    let old = learn(GOALS[0], &Sample::from_sequences(vec![["a", "b"]; 100]));
    let sample = Sample::from_sequences([vec!["a", "b"], vec!["a", "c"]]).with_counts(|_, _| 1000);
    let new = fit(&old, &sample);
    assert!(new.states().all(|state| new.transitions(state).len() == 3));
    let after_a = new.walk(&[SymbolId::new(0)]).unwrap();
    assert!(
        (Scorer::new(&new).step(after_a, SymbolId::new(2)).unwrap().1.exp() - 0.5).abs() < 0.02
    );
}

#[test]
fn a_bounded_sample_is_drawn_evenly_from_the_whole_stream() {
    let mut bounded = BoundedSample::new(100_000, 1);
    for number in 0..100_000 {
        bounded.push(&[number / 50_000, number % 1000, number / 1000].map(SymbolId::new), 1);
    }
    let share = bounded.share();
    let sample = bounded.finish(pdfa_core::Alphabet::numbered(1000));
    let expected = 50_000.0 * share;
    assert!(share < 0.05);
    for half in 0..2 {
        let kept = sample.iter().filter(|(symbols, _)| symbols[0].index() == half).count() as f64;
        assert!((kept - expected).abs() < 4.0 * expected.sqrt(), "{kept} of {expected}");
    }
}
