//! Learns a model from draws of a random automaton, and measures how close it came.

use pdfa_core::{Evaluation, RandomTarget, Sampler, seeded_rng};
use pdfa_learn::adaptive::Learner;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut rng = seeded_rng(1);
    let source = RandomTarget::new(30, 8).generate(&mut rng);
    let (train, test) = Sampler::new(&source).sample(50_000, &mut rng)?.split(0.2, &mut rng);

    let model = Learner::new().learn(&train)?;
    for (name, pdfa) in [("source", &source), ("model", &model)] {
        let bits = Evaluation::of(pdfa, &test).bits_per_symbol();
        println!(
            "{name}: {} states, {bits:.4} bits per symbol on held-out data",
            pdfa.state_count()
        );
    }
    Ok(())
}
