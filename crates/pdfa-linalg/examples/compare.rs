//! Analyses a random automaton and compares it with another: `cargo run --example compare`.

use pdfa_core::{RandomTarget, seeded_rng};
use pdfa_linalg::{Analysis, Comparison, Effort, Error};

fn main() -> Result<(), Error> {
    let recipe = RandomTarget { stop: 0.3, ..RandomTarget::new(5, 3) };
    let [first, second] = [1, 2].map(|seed| recipe.generate(&mut seeded_rng(seed)));

    let analysis = Analysis::new(&first);
    println!("expected length {:.4}", analysis.expected_length()?);
    println!("entropy {:.4} nats", analysis.entropy()?);
    println!("mu {:?}", analysis.distinguishability(Effort::DEFAULT).mu);

    let comparison = Comparison::new(&first, &second)?;
    println!("KL {:.4} nats", comparison.kl()?);
    println!("L1 {:?}", comparison.l1(Effort::DEFAULT)?);
    for place in comparison.differences(3)?.places {
        let prefix: Vec<&str> =
            place.prefix.iter().map(|&s| comparison.alphabet().name(s)).collect();
        println!("{:.0}% of KL arises after {prefix:?}", 100.0 * place.share);
    }
    Ok(())
}
