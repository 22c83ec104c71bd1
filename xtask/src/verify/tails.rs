//! The tail bounds of Clark and Thollard's section 6, against exact binomial tails.

use anyhow::Result;
use statrs::distribution::{Binomial, Discrete};

use super::Claim;
use super::inequalities::pairs;

pub(super) fn claims() -> Result<Vec<Claim>> {
    // One string of probability 0.04, which is in the class k = 3 when mu is 0.4.
    let (m, mu) = (1000, 0.4);
    let (one_string, quarter) = (mass(m, 0.04, 100..=m)?, m as f64 * mu / 4.0);

    let mut rare = Vec::new();
    for (m, mu) in pairs([100, 400, 1000, 4000], [0.125, 0.25, 0.5, 1.0]) {
        for p in [1.0, 0.8, 0.5, 0.1, 0.01].map(|share| share * mu / 8.0) {
            let each = mass(m, p, (m as f64 * (p + mu / 4.0)).ceil() as u64..=m)?;
            rare.push(each / p / rare_strings(m as f64, mu));
        }
    }
    let halved = |divisor: f64| -> Result<Vec<f64>> {
        pairs([100, 1000, 10_000], [0.001, 0.01, 0.1, 0.25])
            .map(|(n, p)| {
                let mean = n as f64 * p;
                Ok(mass(n, p, 0..=(mean / 2.0) as u64)? / (-mean / divisor).exp())
            })
            .collect()
    };
    Ok(vec![
        Claim::refuted(
            "a rare string reaches mu/4 w.p. < 2^(-k m mu/4)",
            "CT eq 29",
            [one_string / (-3.0 * quarter).exp2()],
        ),
        Claim::refuted(
            "any does w.p. < (2/mu) 2^(-m mu/4)",
            "CT eq 32",
            [one_string / (2.0 / mu * (-quarter).exp2())],
        ),
        Claim::holds("any is mu/4 too high w.p. <= (8/mu) e^(-0.16 m mu)", "eq 32 repaired", rare),
        Claim::refuted("exits fall to half w.p. < e^(-N p/4)", "CT section 6.2", halved(4.0)?),
        Claim::holds("exits fall to half w.p. <= e^(-N p/8)", "6.2 repaired", halved(8.0)?),
    ])
}

/// The repaired bound on the chance that any string rarer than mu/8 is mu/4 too frequent.
pub(super) fn rare_strings(size: f64, mu: f64) -> f64 {
    8.0 / mu * (-0.16 * size * mu).exp()
}

/// Summed term by term, which keeps a far tail accurate.
fn mass(trials: u64, p: f64, counts: std::ops::RangeInclusive<u64>) -> Result<f64> {
    let law = Binomial::new(p, trials)?;
    Ok(counts.map(|count| law.ln_pmf(count).exp()).sum())
}
