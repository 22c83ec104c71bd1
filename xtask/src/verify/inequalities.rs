//! The arithmetic of both proofs, on the constants that the learners use.

use anyhow::Result;
use pdfa_learn::certified::{CertifiedLearner, Request};
use pdfa_learn::pac::Algorithm::{self, ClarkThollard, PalmerGoldberg};
use pdfa_learn::pac::Constants::{self, Published, Revised};
use pdfa_learn::pac::{Bounds, Parameters};

use super::Claim;

/// A point of the grid, in the papers' letters.
struct Point {
    n: f64,
    a: f64,
    k: f64,
    l: f64,
    mu: f64,
    epsilon: f64,
    delta: f64,
    bounds: Bounds,
}

pub(super) fn claims() -> Result<Vec<Claim>> {
    let (published, revised) = (grid(ClarkThollard, Published)?, grid(ClarkThollard, Revised)?);
    let repaired = grid(PalmerGoldberg, Revised)?;
    let holds = |claim, source, points: &[Point], ratio: fn(&Point) -> f64| {
        Claim::holds(claim, source, points.iter().map(ratio))
    };
    Ok(vec![
        holds("gamma / estimate - 1 <= eps_4", "CT eq 19", &published, smoothing),
        holds("a multiset is bad w.p. < delta'/K, as printed", "CT eq 33", &published, |p| {
            let rare = 2.0 / p.mu * (-p.bounds.m0 * p.mu / 4.0).exp2();
            bad_multiset(p, rare, 1.0)
        }),
        holds(
            "the same, with eq 32 repaired and two sides",
            "CT eq 33",
            &published,
            repaired_eq_33,
        ),
        holds("ln(1/delta') <= N eps_6 / 4, as printed", "CT eq 34", &published, |p| {
            too_few_exits(p, "eps_6", 4.0)
        }),
        holds("ln(1/delta') <= N eps_6 / 8, repaired", "CT eq 34", &published, |p| {
            too_few_exits(p, "eps_6", 8.0)
        }),
        holds("2 K m0 / N <= eps_6", "CT Lemma 12", &published, |p| exit_bound(p) / p.get("eps_6")),
        holds("(L+1) eps_6 <= eps_3", "CT eq 20", &published, |p| {
            (p.l + 1.0) * p.get("eps_6") / p.get("eps_3")
        }),
        holds("D1 + D2 + D3 < epsilon", "CT section 5", &published, |p| {
            let others = p.n * (p.get("eps_3") + p.get("eps_2")) * -p.get("gamma_min").ln();
            ((p.l + 1.0) * p.get("eps_4").ln_1p() + others) / p.epsilon
        }),
        holds("eq 19 with eps_1 = gamma_min", "revised CT", &revised, smoothing),
        holds("repaired eq 33 with the smaller m0", "revised CT", &revised, repaired_eq_33),
        holds("ln(1/delta') <= N theta / 8", "revised CT", &revised, |p| {
            too_few_exits(p, "theta", 8.0)
        }),
        holds("2 K m0 / N <= theta", "revised CT", &revised, |p| exit_bound(p) / p.get("theta")),
        holds("(L+1) (ln(1+eps_4) + theta ln(A+1)) < epsilon", "revised CT", &revised, |p| {
            (p.l + 1.0) * (p.get("eps_4").ln_1p() + p.get("theta") * (p.a + 1.0).ln()) / p.epsilon
        }),
        holds("some multiset is bad w.p. <= delta/4", "revised PG", &repaired, |p| {
            let excess = p.mu / 4.0 * p.bounds.m0.sqrt() - 1.0;
            (p.k + 1.0) * (-2.0 * excess.max(0.0).powi(2)).exp() / (p.delta / 4.0)
        }),
        holds("2 K m0 / N <= epsilon/4", "revised PG", &repaired, |p| {
            exit_bound(p) / (p.epsilon / 4.0)
        }),
        holds("ln(4 (K+1) / delta) <= N epsilon / 32", "revised PG", &repaired, |p| {
            (4.0 * (p.k + 1.0) / p.delta).ln() / (p.bounds.round_size * p.epsilon / 32.0)
        }),
        holds("(16 D / epsilon^2) ln(8 D B / delta) <= N'", "revised PG", &repaired, |p| {
            let (size, outcomes) = (p.bounds.estimate_size.unwrap_or(f64::NAN), p.k + p.n);
            let doublings = (size * (8.0 * p.n / p.delta).powi(2)).log2().floor() + 1.0;
            16.0 * outcomes / p.epsilon.powi(2) * (8.0 * outcomes * doublings / p.delta).ln() / size
        }),
        holds("twice the hand-over <= 5 revised CT", "certified", &revised, |p| hand_over(p, true)),
        holds("twice the hand-over <= 5 revised PG", "certified", &repaired, |p| {
            hand_over(p, false)
        }),
    ])
}

impl Point {
    /// A missing constant is NaN, which fails its claim.
    fn get(&self, name: &str) -> f64 {
        self.bounds.constant(name).unwrap_or(f64::NAN)
    }
}

fn grid(algorithm: Algorithm, constants: Constants) -> Result<Vec<Point>> {
    let mut points = Vec::new();
    for states in [1, 2, 10, 100, 1000] {
        for (symbols, l) in pairs([1, 2, 5, 26], [1.0, 2.0, 30.0, 1000.0]) {
            for (mu, epsilon) in pairs([1e-6, 1e-3, 0.1, 1.0], [1e-3, 0.01, 0.1, 0.5, 1.0]) {
                for delta in [1e-6, 0.05, 0.5, 0.9] {
                    let parameters =
                        Parameters { states, symbols, mu, epsilon, delta, length: Some(l) };
                    let bounds = parameters.check(algorithm)?.bounds(constants)?;
                    let (n, a) = (states as f64, symbols as f64);
                    points.push(Point { n, a, k: n * a, l, mu, epsilon, delta, bounds });
                }
            }
        }
    }
    Ok(points)
}

pub(super) fn pairs<A: Copy, B: Copy, const N: usize, const M: usize>(
    first: [A; N],
    second: [B; M],
) -> impl Iterator<Item = (A, B)> {
    first.into_iter().flat_map(move |a| second.map(|b| (a, b)))
}

/// The worst case has the frequency `eps_1` too low.
fn smoothing(p: &Point) -> f64 {
    let (gamma_min, epsilon_1) = (p.get("gamma_min"), p.get("eps_1"));
    let ratio = |gamma: f64| {
        let estimate = (gamma - epsilon_1).max(0.0) * (1.0 - (p.a + 1.0) * gamma_min) + gamma_min;
        (gamma / estimate - 1.0) / p.get("eps_4")
    };
    [epsilon_1, gamma_min, gamma_min + epsilon_1, 0.5]
        .map(ratio)
        .into_iter()
        .fold(ratio(1.0), f64::max)
}

fn repaired_eq_33(p: &Point) -> f64 {
    bad_multiset(p, super::tails::rare_strings(p.bounds.m0, p.mu), 2.0)
}

fn bad_multiset(p: &Point, rare_strings: f64, sides: f64) -> f64 {
    let m0 = p.bounds.m0;
    let frequent_strings = 16.0 / p.mu * (-m0 * p.mu * p.mu / 8.0).exp();
    let symbols = sides * (p.a + 1.0) * (-2.0 * m0 * p.get("eps_1").powi(2)).exp();
    (frequent_strings + rare_strings + symbols) / (p.get("delta_prime") / p.k)
}

fn too_few_exits(p: &Point, exit: &str, divisor: f64) -> f64 {
    -p.get("delta_prime").ln() / (p.bounds.round_size * p.get(exit) / divisor)
}

/// Twice the share of a round that can leave the graph when no candidate is large.
fn exit_bound(p: &Point) -> f64 {
    2.0 * p.k * p.bounds.m0 / p.bounds.round_size
}

/// The most that the certified learner can draw, over five times the paper's learner's size.
fn hand_over(p: &Point, in_kl: bool) -> f64 {
    let (states, mu, length) = (Some(p.n as usize), Some(p.mu), in_kl.then_some(p.l));
    let request = Request { states, mu, length, symbols: None, epsilon: p.epsilon, delta: p.delta };
    let plan = CertifiedLearner::new(request).ok().and_then(|own| own.hand_over(p.a as usize));
    plan.map_or(f64::NAN, |plan| plan.required_sequences().as_f64()) * 2.0
        / (5.0 * p.bounds.total_size)
}
