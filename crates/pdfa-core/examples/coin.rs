//! Builds a two-state automaton by hand, draws from it and scores the draws.

use pdfa_core::{Alphabet, Edge, Pdfa, Row, Sampler, Scorer, StateId, seeded_rng};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut alphabet = Alphabet::new();
    let (heads, tails) = (alphabet.intern("heads"), alphabet.intern("tails"));
    let (fair, lucky) = (StateId::new(0), StateId::new(1));
    let rows = [
        Row::new(0.2, vec![Edge::new(heads, lucky, 0.4), Edge::new(tails, fair, 0.4)]),
        Row::new(0.1, vec![Edge::new(heads, lucky, 0.7), Edge::new(tails, fair, 0.2)]),
    ];
    let coin = Pdfa::new(alphabet, fair, rows)?;

    let scorer = Scorer::new(&coin);
    for (symbols, count) in Sampler::new(&coin).sample(10, &mut seeded_rng(1))?.iter() {
        let names: Vec<_> = symbols.iter().map(|&symbol| coin.alphabet().name(symbol)).collect();
        println!("{count} x p = {:.6} {names:?}", scorer.log_prob(symbols).exp());
    }
    Ok(())
}
