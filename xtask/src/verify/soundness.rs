//! Certificates for a source that is a PDFA, on cases that each leave one part of the proof no slack.
//!
//! The assumptions are true in every case. So a trial fails if a limit is below the truth, if a
//! false edge is trusted, or if the assumptions are said to be contradicted.

use anyhow::Result;
use pdfa_core::{Pdfa, Sampler, seeded_rng};
use pdfa_learn::adaptive::Learner;
use pdfa_learn::certified::parts;
use pdfa_learn::certify::Certifier;
use pdfa_learn::pac::{Simulation, TargetFacts};
use pdfa_linalg::{Comparison, Effort};
use rayon::prelude::*;
use statrs::distribution::{Binomial, Discrete};

use super::claim::mismatch;
use super::coverage::{DELTA, PAGE};
use super::inequalities::pairs;
use super::table::median;
use super::targets::automaton;
use super::{Claim, Scale};

struct Case {
    name: &'static str,
    source: Pdfa,
    model: Pdfa,
    size: u64,
    /// How many more states are allowed than the source has.
    spare_states: usize,
    /// The model's edges that the source has too.
    true_edges: usize,
    in_kl: bool,
}

pub(super) fn claims(scale: Scale) -> Result<Vec<Claim>> {
    let mut claims = arithmetic()?;
    for case in cases()? {
        claims.push(case.run(scale.pick(100, 1000))?);
        if !case.in_kl {
            claims.push(case.grow(scale.pick(100, 1000))?);
        }
    }
    Ok(claims)
}

fn cases() -> Result<Vec<Case>> {
    let case = |name, source, model, size| Case {
        name,
        source,
        model,
        size,
        spare_states: 0,
        true_edges: usize::MAX,
        in_kl: false,
    };
    let long = automaton(&[
        (0.01, &[(0, 1, 0.5), (1, 2, 0.49)]),
        (0.15, &[(0, 2, 0.6), (1, 0, 0.25)]),
        (0.02, &[(0, 0, 0.3), (1, 1, 0.68)]),
    ])?;
    let learned = Learner::new().learn(&Sampler::new(&long).sample(3000, &mut seeded_rng(5))?)?;
    let choice = |p: f64| automaton(&[(0.0, &[(0, 1, p), (1, 1, 1.0 - p)]), (1.0, &[])]);

    // After `b` the source's stop is exactly mu likelier. The model's merged row fits perfectly.
    let fork = [(0, 1, 0.5), (1, 2, 0.5)];
    let apart =
        automaton(&[(0.0, &fork), (0.45, &[(2, 3, 0.55)]), (0.55, &[(2, 3, 0.45)]), (1.0, &[])])?;
    let merged =
        automaton(&[(0.0, &[(0, 1, 0.5), (1, 1, 0.5)]), (0.5, &[(2, 2, 0.5)]), (1.0, &[])])?;
    // The same, but the first symbols agree and the suffixes that differ are not the likeliest.
    let hidden = automaton(&[
        (0.0, &fork),
        (0.6, &[(3, 3, 0.4)]),
        (0.6, &[(3, 4, 0.4)]),
        (0.375, &[(2, 5, 0.625)]),
        (0.625, &[(2, 5, 0.375)]),
        (1.0, &[]),
    ])?;
    let hidden_merged = automaton(&[
        (0.0, &[(0, 1, 0.5), (1, 1, 0.5)]),
        (0.6, &[(3, 2, 0.4)]),
        (0.5, &[(2, 3, 0.5)]),
        (1.0, &[]),
    ])?;

    // These models allow every step. The first is right until a long loop, which it gets all wrong.
    let looping = |enters: f64, turns: f64| {
        automaton(&[
            (0.5, &[(0, 0, 0.5 - enters), (1, 1, enters)]),
            (1.0 / turns, &[(1, 1, 1.0 - 1.0 / turns)]),
        ])
    };
    let unaware = |enters: f64| automaton(&[(0.5, &[(0, 0, 0.5 - enters), (1, 0, enters)])]);
    let coin = |heads: f64| automaton(&[(0.5, &[(0, 0, heads), (1, 0, 0.5 - heads)])]);
    Ok(vec![
        case("a learned model", long.clone(), learned.clone(), 3000),
        Case { spare_states: 96, ..case("n far too large", long.clone(), learned.clone(), 5000) },
        case("two sequences", choice(0.45)?, choice(0.55)?, 2000),
        Case { true_edges: 2, ..case("two states exactly mu apart", apart, merged, 20_000) },
        Case { true_edges: 3, ..case("the same, a symbol deeper", hidden, hidden_merged, 20_000) },
        Case {
            true_edges: 1,
            ..case("all wrong past an edge", looping(0.1, 10.0)?, unaware(0.1)?, 5000)
        },
        Case { in_kl: true, ..case("a learned model", long, learned, 10_000) },
        Case { in_kl: true, ..case("a biased coin", coin(0.2)?, coin(0.3)?, 20_000) },
        Case {
            in_kl: true,
            ..case("all wrong past an edge", looping(0.1, 10.0)?, unaware(0.1)?, 5000)
        },
        Case {
            in_kl: true,
            ..case("a long loop, often unseen", looping(1e-4, 1e3)?, unaware(1e-4)?, 4000)
        },
    ])
}

impl Case {
    /// The certified learner's own tests, on ten times as many sequences.
    fn grow(&self, runs: u64) -> Result<Claim> {
        let facts = TargetFacts::measure(&self.source)?;
        let assumed = (facts.states + self.spare_states, facts.mu.lower);
        let trial = |seed| {
            let (source, size) = (Simulation::new(&self.source, seed), 10.0 * self.size as f64);
            parts::trusted_edges(source, &self.model, assumed, size, -DELTA.ln())
        };
        let edges: Vec<_> = (0..runs).into_par_iter().map(trial).collect::<Result<_, _>>()?;
        let failed = edges.iter().filter(|edges| edges.is_none_or(|n| n > self.true_edges)).count();
        let claim = format!("rounds trust no false edge: {} ({failed} failed)", self.name);
        Ok(Claim::rarely_fails(&claim, "certified", failed as u64, runs, DELTA))
    }

    fn run(&self, runs: u64) -> Result<Claim> {
        let facts = TargetFacts::measure(&self.source)?;
        let certifier =
            Certifier::new(DELTA)?.assuming(facts.states + self.spare_states, facts.mu.lower)?;
        let comparison = Comparison::new(&self.source, &self.model)?;
        let (measure, truth, certifier) = match self.in_kl {
            true => ("KL", comparison.kl()?, certifier.assuming_length(facts.length)?),
            false => ("L1", comparison.l1(Effort::times(0.05))?.upper, certifier),
        };
        let sampler = Sampler::new(&self.source);
        let trial = |seed| -> Result<Option<f64>> {
            let data = sampler.sample(self.size, &mut seeded_rng(1000 + seed))?;
            let found = certifier.clone().seed(seed).certify_structure(&self.model, &data)?;
            let found = found.filter(|found| found.trusted_edges <= self.true_edges);
            Ok(found.and_then(|found| if self.in_kl { found.kl } else { found.upper }))
        };
        let limits: Vec<_> = (0..runs).into_par_iter().map(trial).collect::<Result<_>>()?;
        let failed =
            limits.iter().filter(|limit| !limit.is_some_and(|limit| limit >= truth)).count();
        let typical = median(limits.iter().map(|limit| limit.unwrap_or(0.0)));
        let claim = format!(
            "{measure} certificate, PDFA source: {} (true {truth:.3}, typically {typical:.3}, {failed} failed)",
            self.name
        );
        Ok(Claim::rarely_fails(&claim, PAGE, failed as u64, runs, DELTA))
    }
}

/// The shares of the risk, and each limit against the tail bounds that it is meant to invert.
fn arithmetic() -> Result<Vec<Claim>> {
    let graphs = pairs([1, 5, 1000], [0, 1, 7, 5000]).map(|(n, k)| parts::risk_of_graph(n, k, 5));
    let two_exponents = [0.1, 3.0, 15.0, 100.0].map(|nats: f64| {
        let t = parts::threshold(nats);
        (1.0 + t) * (nats - t).exp()
    });
    let mut exact = Vec::new();
    for ((p, q), size) in pairs([(0.5, 0.55), (0.5, 0.7), (0.05, 0.2), (0.9, 0.3)], [10, 300, 5000])
    {
        let (law, m) = (Binomial::new(p, size)?, size as f64);
        let gain = |n: f64, q: f64| if n > 0.0 { n * (n / m / q).ln() } else { 0.0 };
        let misses = |&k: &u64| {
            let gain = gain(k as f64, q) + gain(m - k as f64, 1.0 - q);
            parts::l1_limit(gain, m, 3.0) < 2.0 * f64::abs(p - q)
        };
        exact.push((0..=size).filter(misses).map(|k| law.pmf(k)).sum::<f64>() * 3f64.exp());
    }
    let inverses = pairs([1.0, 500.0], [(1.0, 2.0), (30.0, 20.0)]).map(|(gain, (length, c))| {
        let (size, nats) = (1e5, 4.0);
        let falls_to =
            |mean: f64, scale: f64| mean - 2.0 * (mean * scale * (nats + 2f64.ln()) / size).sqrt();
        let visited = falls_to(parts::kl_limit(gain, size, length, c, nats), (length + 1.0) * c);
        mismatch(falls_to(visited, c + 1.0), gain / size)
    });
    Ok(vec![
        Claim::holds(
            "all histories of tests share the risk",
            PAGE,
            [1, 5, 12].map(parts::risk_of_histories),
        ),
        Claim::holds("a graph's tests spend at most its risk", "certified", graphs),
        Claim::holds("an edge's threshold t has (1 + t) e^-t <= eta", "certified", two_exponents),
        Claim::holds("a coin's exact chance that the L1 limit is too low <= eta", PAGE, exact),
        Claim::holds("the KL limit inverts both of its tail bounds", PAGE, inverses),
        Claim::holds(
            "all rounds and the hand-over spend at most delta",
            "certified",
            [1, 9, 400].map(parts::risk_of_run),
        ),
    ])
}
