use pdfa_core::RowId;

use crate::models::{Model, SIZES, assert_close, random_model};

#[test]
fn backoff_agrees_with_rows_written_out_in_full() {
    for (seed, (states, symbols)) in (0..).zip(SIZES) {
        let Model { pdfa, dense } = random_model(states, symbols, seed);
        for (row, cells) in dense.iter().enumerate() {
            let row = RowId::new(row);
            let mut steps = Vec::new();
            let mut backed_off = 0.0;
            for (symbol, &(target, probability)) in pdfa.alphabet().symbols().zip(cells) {
                let step = pdfa.step(row, symbol);
                assert_eq!(step.map(|edge| edge.target), (probability > 0.0).then_some(target));
                assert_close(step.map_or(0.0, |edge| edge.probability), probability);
                steps.extend(step);
                if pdfa.row(row).edge(symbol).is_none() {
                    backed_off += probability;
                }
            }
            assert_eq!(pdfa.transitions(row), steps);
            assert!((pdfa.backoff_mass(row) - backed_off).abs() < 1e-12);
        }
    }
}
