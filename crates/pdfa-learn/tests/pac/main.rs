//! The PAC learners, their bounds and their sources.

mod bounds;
mod certified;
mod learners;
mod sources;

use pdfa_core::counts::Count;
use pdfa_core::{Alphabet, Edge, Pdfa, Row, Sampler, StateId, SymbolId, seeded_rng};
use pdfa_learn::pac::{Sizes, Strings};

/// A stop probability, and each edge's symbol, target and probability.
type State<'a> = (f64, &'a [(usize, usize, f64)]);

/// An automaton over two symbols.
fn automaton(rows: &[State]) -> Pdfa {
    let edge = |&(symbol, target, probability): &(usize, usize, f64)| {
        Edge::new(SymbolId::new(symbol), StateId::new(target), probability)
    };
    let rows = rows.iter().map(|(stop, edges)| Row::new(*stop, edges.iter().map(edge).collect()));
    Pdfa::new(Alphabet::numbered(2), StateId::new(0), rows).unwrap()
}

fn three_states() -> Pdfa {
    automaton(&[
        (0.1, &[(0, 1, 0.5), (1, 2, 0.4)]),
        (0.4, &[(0, 1, 0.2), (1, 2, 0.4)]),
        (0.7, &[(0, 0, 0.2), (1, 1, 0.1)]),
    ])
}

fn generator(target: &Pdfa, seed: u64) -> Strings<'_> {
    let (sampler, mut rng) = (Sampler::new(target), seeded_rng(seed));
    Strings::from_generator(target.alphabet().clone(), move |symbols| {
        sampler.draw(&mut rng, symbols)
    })
}

fn sizes(m0: u128, round_size: u128) -> Sizes {
    Sizes { m0: Count::new(m0), round_size: Count::new(round_size), estimate_size: None }
}
