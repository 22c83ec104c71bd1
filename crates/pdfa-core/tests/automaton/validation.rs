use pdfa_core::{Alphabet, Backoff, ModelError, Pdfa, Row, RowId, StateId};

use crate::models::edge;

fn build(rows: Vec<Row>) -> Result<Pdfa, ModelError> {
    Pdfa::new(Alphabet::from_names(["a", "b"]), StateId::new(0), rows)
}

fn backing_off(row: Row, to: usize, weight: f64) -> Row {
    Row { backoff: Some(Backoff { row: RowId::new(to), weight }), ..row }
}

#[test]
fn each_broken_invariant_is_named() {
    let ends = || Row::new(1.0, vec![]);
    let half = |edges| Row::new(0.5, edges);
    let cases = [
        (vec![], "the start state is 0, but there are 0 states"),
        (vec![half(vec![edge(2, 0, 0.5)])], "refers to symbol 2"),
        (vec![half(vec![edge(0, 1, 0.5)])], "refers to state 1"),
        (vec![backing_off(ends(), 1, 0.0)], "refers to row 1"),
        (vec![half(vec![edge(1, 0, 0.25), edge(1, 0, 0.25)])], "two edges on \"b\""),
        (vec![Row::new(f64::NAN, vec![])], "NaN"),
        (vec![Row::new(1.5, vec![edge(0, 0, -0.5)])], "-0.5"),
        (vec![backing_off(ends(), 1, f64::INFINITY), ends()], "inf"),
        (vec![half(vec![edge(0, 0, 0.25)])], "sum to 0.75"),
        (vec![backing_off(half(vec![]), 1, 0.5), half(vec![edge(0, 0, 0.5)])], "sum to 0.75"),
        (vec![backing_off(ends(), 1, 1.0), backing_off(ends(), 0, 1.0)], "goes in a circle"),
        (
            vec![half(vec![edge(0, 1, 0.5)]), Row::new(0.0, vec![edge(0, 1, 1.0)])],
            "state 1 can never",
        ),
        (vec![Row::new(0.0, vec![edge(0, 0, 1.0), edge(1, 1, 0.0)]), ends()], "state 0 can never"),
    ];
    for (rows, expected) in cases {
        let message = build(rows).unwrap_err().to_string();
        assert!(message.contains(expected), "{message:?} lacks {expected:?}");
    }
}

#[test]
fn a_stop_may_be_reached_through_backoff_alone() {
    let looping = backing_off(Row::new(0.0, vec![edge(0, 0, 0.5)]), 1, 1.0);
    assert!(build(vec![looping, Row::new(0.5, vec![edge(1, 1, 0.5)])]).is_ok());
}

#[test]
fn a_chain_of_many_states_is_checked_without_recursion() {
    let steps = (1..300_000).map(|next| Row::new(0.0, vec![edge(0, next, 1.0)]));
    let pdfa = build(steps.chain([Row::new(1.0, vec![])]).collect()).unwrap();
    assert_eq!((pdfa.state_count(), pdfa.edge_count()), (300_000, 299_999));
}
