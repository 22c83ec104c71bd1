//! A row of the claim table, and the ways to judge one.

use serde::Serialize;
use statrs::distribution::{Beta, ContinuousCDF};

/// The room for rounding in an inequality that is attained.
const TOLERANCE: f64 = 1e-9;

/// The chance that a Clopper-Pearson limit is on the wrong side of the true rate.
const LIMIT_RISK: f64 = 0.01;

/// A statement, and how it fared.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Claim {
    pub(crate) claim: String,
    /// The equation, lemma or page that states it.
    pub(crate) source: String,
    pub(crate) cases: u64,
    /// The worst left side over right side. The statement holds where this is at most 1.
    pub(crate) worst_margin: f64,
    pub(crate) verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    /// A true statement held in every case.
    Holds,
    /// A false statement or a broken learner failed, as it must.
    Refuted,
    /// The check did not come out as it must.
    Failed,
}

impl Claim {
    /// A true inequality. Each ratio is one case's left side over its right side.
    pub(crate) fn holds(claim: &str, source: &str, ratios: impl IntoIterator<Item = f64>) -> Self {
        let (cases, worst) = worst(ratios);
        let passed = cases > 0 && worst <= 1.0 + TOLERANCE;
        Self::new(claim, source, cases, worst, passed.then_some(Verdict::Holds))
    }

    /// A false inequality, which some case must break.
    pub(crate) fn refuted(
        claim: &str,
        source: &str,
        ratios: impl IntoIterator<Item = f64>,
    ) -> Self {
        let (cases, worst) = worst(ratios);
        Self::new(
            claim,
            source,
            cases,
            worst,
            (worst > 1.0 + TOLERANCE).then_some(Verdict::Refuted),
        )
    }

    /// A failure rate whose upper confidence limit must be below `delta`.
    pub(crate) fn rarely_fails(
        claim: &str,
        source: &str,
        failures: u64,
        runs: u64,
        delta: f64,
    ) -> Self {
        let margin = upper_limit(failures, runs) / delta;
        Self::new(claim, source, runs, margin, (margin < 1.0).then_some(Verdict::Holds))
    }

    /// A control: a failure rate whose lower confidence limit must be above `delta`.
    pub(crate) fn often_fails(
        claim: &str,
        source: &str,
        failures: u64,
        runs: u64,
        delta: f64,
    ) -> Self {
        let margin = (1.0 - upper_limit(runs - failures, runs)) / delta;
        Self::new(claim, source, runs, margin, (margin > 1.0).then_some(Verdict::Refuted))
    }

    fn new(claim: &str, source: &str, cases: u64, margin: f64, passed: Option<Verdict>) -> Self {
        Self {
            claim: claim.to_owned(),
            source: source.to_owned(),
            cases,
            worst_margin: margin,
            verdict: passed.unwrap_or(Verdict::Failed),
        }
    }
}

/// The margin of an identity: the relative difference, over 1e-9.
pub(super) fn mismatch(left: f64, right: f64) -> f64 {
    (left - right).abs() / right.abs().max(1e-6) / 1e-9
}

/// The one-sided 99% Clopper-Pearson limit on a rate.
fn upper_limit(failures: u64, runs: u64) -> f64 {
    Beta::new(failures as f64 + 1.0, (runs - failures) as f64)
        .map_or(1.0, |beta| beta.inverse_cdf(1.0 - LIMIT_RISK))
}

/// The number of ratios and the largest. One NaN makes it NaN, which fails every comparison.
fn worst(ratios: impl IntoIterator<Item = f64>) -> (u64, f64) {
    ratios.into_iter().fold((0, f64::NEG_INFINITY), |(cases, worst), ratio| {
        (cases + 1, if ratio > worst || ratio.is_nan() { ratio } else { worst })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_check_fails_on_a_breach_a_nan_or_no_cases() {
        for ratios in [&[0.5, 1.001][..], &[f64::NAN, 0.5], &[]] {
            assert_eq!(Claim::holds("", "", ratios.iter().copied()).verdict, Verdict::Failed);
        }
        assert_eq!(Claim::holds("", "", [0.5, 1.0]).verdict, Verdict::Holds);
        assert_eq!(Claim::refuted("", "", [0.5, 1.0]).verdict, Verdict::Failed);
        assert_eq!(Claim::rarely_fails("", "", 8, 200, 0.05).verdict, Verdict::Failed);
        assert_eq!(Claim::often_fails("", "", 12, 200, 0.05).verdict, Verdict::Failed);
    }

    #[test]
    fn the_limit_with_no_failures_has_its_closed_form() {
        assert!((upper_limit(0, 200) - (1.0 - LIMIT_RISK.powf(1.0 / 200.0))).abs() < 1e-12);
    }
}
