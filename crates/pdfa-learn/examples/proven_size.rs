//! Runs both PAC learners at their proven sizes: `cargo run -p pdfa-learn --example proven_size`.

use pdfa_core::{RandomTarget, seeded_rng};
use pdfa_learn::pac::{Algorithm, Plan, Simulation, TargetFacts};
use pdfa_linalg::{Comparison, Effort};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let target = RandomTarget::new(8, 4).generate(&mut seeded_rng(1));
    let parameters = TargetFacts::measure(&target)?.parameters(0.1, 0.05);
    for algorithm in [Algorithm::ClarkThollard, Algorithm::PalmerGoldberg] {
        let plan = Plan::new(&parameters.check(algorithm)?, algorithm.default_constants())?;
        let learned = plan.learn(&mut Simulation::new(&target, 1))?;
        let comparison = Comparison::new(&target, &learned.automaton)?;
        println!(
            "{algorithm:?}: {} states from {} sequences, KL {:.1e}, L1 at most {:.1e}",
            learned.automaton.state_count(),
            learned.sequences,
            comparison.kl()?,
            comparison.l1(Effort::DEFAULT)?.upper,
        );
    }
    Ok(())
}
