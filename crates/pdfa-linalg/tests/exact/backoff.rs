//! Automata large enough to keep their back-off, against the same ones written out.

use pdfa_core::{Backoff, Pdfa, Row, RowId, StateId};
use pdfa_linalg::{Analysis, Comparison, Effort};

use crate::assert_close;
use crate::models::{automaton, backing_off, probability, row, written_out};

#[test]
fn one_automaton() {
    for (states, symbols, stop) in [(1500, 200, 0.2), (150, 2000, 1e-3)] {
        let pdfa = backing_off(states, symbols, stop, 1, 0.0);
        let plain = written_out(&pdfa);
        let (found, expected) = (Analysis::new(&pdfa), Analysis::new(&plain));
        let vectors = |analysis: &Analysis| {
            let (weights, lengths) =
                (analysis.weights().unwrap(), analysis.expected_lengths().unwrap());
            let deep = analysis.weights_by_depth().nth(5).unwrap();
            let reach = analysis.reach_probabilities(pdfa_core::SymbolId::new(3)).unwrap();
            [weights, lengths, &analysis.length_variances().unwrap(), &deep, &reach].concat()
        };
        for (found, expected) in vectors(&found).into_iter().zip(vectors(&expected)) {
            assert!((found - expected).abs() <= 1e-9 * expected + 1e-15, "{found} {expected}");
        }
        assert_close(found.entropy().unwrap(), expected.entropy().unwrap());
        assert_close(found.length_variance().unwrap(), expected.length_variances().unwrap()[0]);
        assert_close(found.length_bound().unwrap(), expected.length_bound().unwrap());
        for state in pdfa.states() {
            let prefix = |a: &Analysis| a.likeliest_prefix(state).map_or(0.0, |p| p.log_prob.exp());
            assert_close(prefix(&found), prefix(&expected));
            let best = |analysis: &Analysis| analysis.likeliest_suffixes(state, 2)[1].log_prob;
            assert_close(best(&found), best(&expected));
        }
        let mu = |analysis: &Analysis| analysis.distinguishability(Effort::DEFAULT).mu;
        assert!(mu(&found).lower <= mu(&expected).upper * (1.0 + 1e-9));
        assert!(mu(&expected).lower <= mu(&found).upper * (1.0 + 1e-9));
        assert!(Comparison::new(&found.minimized(), &plain).unwrap().is_equivalent());
    }
}

#[test]
fn two_automata() {
    let cases = [
        (backing_off(700, 500, 0.2, 1, 0.0), backing_off(700, 500, 0.2, 1, 0.3)),
        (backing_off(40, 900, 0.2, 2, 0.0), backing_off(50, 900, 0.3, 3, 0.0)),
        (backing_off(40, 900, 0.2, 2, 0.0), backing_off(50, 890, 0.3, 3, 0.0)),
        (written_out(&backing_off(30, 800, 0.2, 4, 0.0)), backing_off(50, 900, 0.3, 5, 0.0)),
    ];
    for (first, second) in &cases {
        let plain = [first, second].map(written_out);
        let found = Comparison::new(first, second).unwrap();
        let expected = Comparison::new(&plain[0], &plain[1]).unwrap();
        assert_eq!(found.pair_count(), expected.pair_count());
        let figures = |comparison: &Comparison| {
            let length = comparison.impossible_sequence().map_or(0, |symbols| symbols.len());
            let top = comparison.differences(1).unwrap().places[0].share;
            let [kl, hellinger, l2] = [comparison.kl(), comparison.hellinger(), comparison.l2()];
            [kl.unwrap(), hellinger.unwrap(), l2.unwrap(), length as f64, top]
        };
        figures(&found).into_iter().zip(figures(&expected)).for_each(|(a, b)| assert_close(a, b));
        let [a, b] = [&found, &expected].map(|both| both.l1(Effort::times(0.1)).unwrap());
        assert!(a.lower <= b.upper && b.lower <= a.upper, "{a:?} {b:?}");
        if let Some(symbols) = found.impossible_sequence() {
            assert_eq!(probability(second, second.start(), &symbols), 0.0);
        }
    }
}

/// A ring whose states all shadow the one edge to a last state, where `stop` is the chance to stop.
fn with_hidden_state(stop: f64) -> Pdfa {
    let (ring, symbols) = (600, 600);
    let each = 1.0 / symbols as f64;
    let states = (0..ring).map(|state| Row {
        backoff: Some(Backoff { row: RowId::new(ring + 1), weight: 0.5 }),
        ..row(0.25, &[(0, (state + 1) % ring, 0.25 + 0.5 * each)])
    });
    let hidden = row(stop, &[(1, 0, 1.0 - stop)]);
    let edges: Vec<_> =
        (0..symbols).map(|s| (s, if s == 0 { ring } else { s % ring }, each)).collect();
    let alphabet = automaton(symbols, [row(1.0, &[])]).alphabet().clone();
    Pdfa::with_shared_rows(alphabet, StateId::new(0), states.chain([hidden]), [row(0.0, &edges)])
        .unwrap()
}

#[test]
fn a_state_behind_a_shadowed_edge_does_not_count() {
    let (first, second) = (with_hidden_state(0.01), with_hidden_state(0.0));
    let analysis = Analysis::new(&first);
    assert_eq!(analysis.weights().unwrap()[600], 0.0);
    assert_close(analysis.length_bound().unwrap(), 3.0);
    assert_eq!(analysis.minimized().state_count(), 1);
    let comparison = Comparison::new(&first, &second).unwrap();
    assert!(comparison.is_equivalent());
    assert_eq!((comparison.kl().unwrap(), comparison.pair_count()), (0.0, 600));
    assert_eq!(comparison.hellinger().unwrap(), 0.0);
    assert_eq!(comparison.l2().unwrap(), 0.0);
}

/// Rows of unequal depth meet on symbols that no prefix takes, which lead to all the other pairs.
#[test]
fn pairs_that_no_prefix_reaches_are_not_explored() {
    let pdfa = backing_off(1500, 200, 0.2, 1, 0.0);
    let plain = written_out(&pdfa);
    let comparison = Comparison::with_memory_limit(&pdfa, &plain, 200 << 20).unwrap();
    assert!(comparison.pair_count() <= 1500 && comparison.kl().unwrap() < 1e-14);
}
