//! Running a plan over many seeds, and measuring its errors.

use anyhow::Result;
use pdfa_core::Pdfa;
use pdfa_learn::pac::{Algorithm, Plan, Simulation};
use pdfa_linalg::{Comparison, Effort, Interval};
use rayon::prelude::*;

use super::targets::EPSILON;

/// Limits on each run's error: the exact divergence for Clark-Thollard, L1 for Palmer-Goldberg.
pub(super) struct Errors(Vec<Interval>);

impl Errors {
    pub(super) fn of(plan: &Plan, target: &Pdfa, seeds: u64) -> Result<Self> {
        let run = |seed| {
            let learned = plan.learn(&mut Simulation::new(target, seed))?.automaton;
            let comparison = Comparison::new(target, &learned)?;
            if plan.problem().algorithm() == Algorithm::ClarkThollard {
                return Ok(Interval::exact(comparison.kl()?));
            }
            // The Hellinger distance alone nearly always settles which side of epsilon it is.
            let rough = comparison.l1(Effort::times(0.0))?;
            Ok(if rough.contains(EPSILON) { comparison.l1(Effort::times(0.002))? } else { rough })
        };
        (0..seeds).into_par_iter().map(run).collect::<Result<_>>().map(Self)
    }

    /// The runs that are not shown to be within epsilon.
    pub(super) fn possible_failures(&self) -> u64 {
        (self.0.len() - self.0.iter().filter(|error| error.upper < EPSILON).count()) as u64
    }

    /// The runs that are shown to be outside it.
    pub(super) fn certain_failures(&self) -> u64 {
        self.0.iter().filter(|error| error.lower > EPSILON).count() as u64
    }

    pub(super) fn worst(&self) -> f64 {
        self.0.iter().map(|error| error.upper).fold(0.0, f64::max)
    }
}
