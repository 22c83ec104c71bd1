use pdfa_core::{Scorer, SymbolId, seeded_rng};
use rand::Rng;

use crate::models::{Model, SIZES, assert_close, geometric, random_model};

#[test]
fn scores_agree_with_rows_written_out_in_full() {
    let mut rng = seeded_rng(1);
    for (seed, (states, symbols)) in (0..).zip(SIZES) {
        let Model { pdfa, dense } = random_model(states, symbols, seed);
        let scorer = Scorer::new(&pdfa);
        for length in (0..2000).map(|trial| trial % 12) {
            let sequence: Vec<_> =
                (0..length).map(|_| SymbolId::new(rng.random_range(0..symbols))).collect();
            let (mut state, mut expected, mut path) = (pdfa.start(), 0.0, Vec::new());
            for &symbol in &sequence {
                let (target, probability) = dense[state.index()][symbol.index()];
                let step = scorer.step(state, symbol);
                assert_eq!(step.map(|step| step.0), (probability > 0.0).then_some(target));
                path.push(state);
                expected += probability.ln();
                state = target;
            }
            path.push(state);
            expected += pdfa.stop(state).ln();
            assert_close(scorer.log_prob(&sequence), expected);
            assert_close(scorer.log_stop(state), pdfa.stop(state).ln());

            let mut steps = Vec::new();
            scorer.for_each_step(&sequence, |step| steps.push(step));
            assert_close(steps.iter().map(|step| step.log_prob).sum(), expected);
            assert!(steps.iter().zip(path).all(|(step, state)| step.state == state));
        }
    }
}

#[test]
fn an_unknown_symbol_is_impossible_and_ends_the_steps() {
    for (states, symbols) in SIZES {
        let pdfa = random_model(states, symbols, 0).pdfa;
        let scorer = Scorer::new(&pdfa);
        for unknown in [symbols, symbols + 1, u32::MAX as usize - 1].map(SymbolId::new) {
            let sequence = [unknown, SymbolId::new(0)];
            assert_eq!(scorer.log_prob(&sequence), f64::NEG_INFINITY);
            assert_eq!(scorer.step(pdfa.start(), unknown), None);
            let mut steps = Vec::new();
            scorer.for_each_step(&sequence, |step| steps.push((step.symbol, step.log_prob)));
            assert_eq!(steps, [(Some(unknown), f64::NEG_INFINITY)]);
        }
    }
}

#[test]
fn a_million_symbols_have_their_closed_form_score() {
    let log_prob = Scorer::new(&geometric(0.75)).log_prob(&vec![SymbolId::new(0); 1_000_000]);
    assert_close(log_prob, 1e6 * 0.25f64.ln() + 0.75f64.ln());
}
