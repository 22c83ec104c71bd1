//! How often certificates that assume nothing cover the true distance.

use anyhow::Result;
use pdfa_core::{
    Alphabet, Edge, Pdfa, RandomTarget, Row, Sample, SampleBuilder, Sampler, Scorer, SeededRng,
    StateId, SymbolId, seeded_rng,
};
use pdfa_learn::adaptive::Learner;
use pdfa_learn::certify::Certifier;
use pdfa_linalg::{Comparison, Effort, Interval};
use rand::Rng;
use rayon::prelude::*;

use super::table::median;
use super::targets::automaton;
use super::{Claim, Scale};

pub(super) const DELTA: f64 = 0.1;
pub(super) const PAGE: &str = "certificates.md";

/// One trial's certificate, and the true distance.
type Trial = [Interval; 2];

pub(super) fn claims(scale: Scale) -> Result<Vec<Claim>> {
    let runs = scale.pick(80, 1000);
    let mut claims = without_assumptions(runs)?;
    claims.push(on_training_data(runs)?);
    Ok(claims)
}

fn without_assumptions(runs: u64) -> Result<Vec<Claim>> {
    let plain = &Certifier::new(DELTA)?;
    let recipe = RandomTarget { stop: 0.4, ..RandomTarget::new(4, 2) };
    let [source, other] = [1, 2].map(|seed| recipe.generate(&mut seeded_rng(seed)));
    let learned = Learner::new().learn(&Sampler::new(&source).sample(5000, &mut seeded_rng(3))?)?;
    // With two equally likely sequences, Hoeffding's margin has the least to spare. Some trials
    // do miss, so this case always gets enough runs to tell a rate.
    let choice = |p: f64| automaton(&[(0.0, &[(0, 1, p), (1, 1, 1.0 - p)]), (1.0, &[])]);
    let fair_coin = automaton(&[(0.05, &[(0, 0, 0.475), (1, 0, 0.475)])])?;

    let nested = |n: usize| [0, 1].map(|symbol| vec![SymbolId::new(symbol); n]).concat();
    let draw_nested =
        |rng: &mut SeededRng| nested((0..).take_while(|_| rng.random_bool(0.6)).count());
    let regular = Learner::new().learn(&collect(2000, &mut seeded_rng(4), draw_nested))?;
    let scorer = Scorer::new(&regular);
    let excess = |n: usize| 0.4 * 0.6f64.powi(n as i32) - scorer.log_prob(&nested(n)).exp();
    let from_nested = (0..100).map(|n| 2.0 * excess(n).max(0.0)).sum();

    let draw_mixed = |rng: &mut SeededRng| {
        let heads = if rng.random() { 0.8 } else { 0.2 };
        let toss = || rng.random_bool(0.95).then(|| SymbolId::new(rng.random_bool(heads).into()));
        std::iter::from_fn(toss).collect()
    };
    let exact = Interval::exact;
    Ok(vec![
        against("any source: a learned model", plain, &source, &learned, 10_000, runs)?,
        against("any source: a wrong model", plain, &source, &other, 10_000, runs)?,
        against("any source: two sequences", plain, &choice(0.5)?, &choice(0.7)?, 1000, 1000)?,
        covers("any source: aⁿbⁿ, which is no PDFA", runs, |rng| {
            Ok([plain.certify(&regular, &collect(5000, rng, draw_nested))?.l1, exact(from_nested)])
        })?,
        {
            let truth = exact(mixture_distance());
            covers("any source: a mixture of two coins, which is no PDFA", runs, |rng| {
                Ok([plain.certify(&fair_coin, &collect(1000, rng, draw_mixed))?.l1, truth])
            })?
        },
    ])
}

/// A model that memorises some data looks perfect on it, so the check must fail here.
fn on_training_data(runs: u64) -> Result<Claim> {
    let (symbols, certifier) = (500, Certifier::new(DELTA)?);
    let trials = run(runs, |rng| {
        let data = Sample::from_sequences(
            (0..symbols).map(|_| [rng.random_range(0..symbols).to_string()]),
        );
        let share = |count| count as f64 / f64::from(symbols);
        let edges =
            data.iter().map(|(one, count)| Edge::new(one[0], StateId::new(1), share(count)));
        let rows = [Row::new(0.0, edges.collect()), Row::new(1.0, Vec::new())];
        let model = Pdfa::new(data.alphabet().clone(), StateId::new(0), rows)?;
        let truth = data.iter().map(|(_, count)| 2.0 * share(count - 1)).sum();
        Ok([certifier.certify(&model, &data)?.l1, Interval::exact(truth)])
    })?;
    let claim = describe("a certificate from the model's own training data", &trials);
    Ok(Claim::often_fails(&claim, PAGE, misses(&trials), runs, DELTA))
}

/// Certifies `model` on samples of `size` sequences from `source`.
fn against(
    name: &str,
    certifier: &Certifier,
    source: &Pdfa,
    model: &Pdfa,
    size: u64,
    runs: u64,
) -> Result<Claim> {
    let truth = Comparison::new(source, model)?.l1(Effort::times(0.05))?;
    let sampler = Sampler::new(source);
    covers(name, runs, |rng| Ok([certifier.certify(model, &sampler.sample(size, rng)?)?.l1, truth]))
}

fn covers(
    name: &str,
    runs: u64,
    trial: impl Fn(&mut SeededRng) -> Result<Trial> + Sync,
) -> Result<Claim> {
    let trials = run(runs, trial)?;
    let claim = describe(&format!("certificate, {name}"), &trials);
    Ok(Claim::rarely_fails(&claim, PAGE, misses(&trials), runs, DELTA))
}

fn run(runs: u64, trial: impl Fn(&mut SeededRng) -> Result<Trial> + Sync) -> Result<Vec<Trial>> {
    (0..runs).into_par_iter().map(|seed| trial(&mut seeded_rng(1000 + seed))).collect()
}

fn misses(trials: &[Trial]) -> u64 {
    let missed =
        |[found, truth]: &&Trial| !(found.contains(truth.lower) && found.contains(truth.upper));
    trials.iter().filter(missed).count() as u64
}

fn describe(name: &str, trials: &[Trial]) -> String {
    let median = |figure: fn(&Trial) -> f64| median(trials.iter().map(figure));
    let (lower, upper) = (median(|trial| trial[0].lower), median(|trial| trial[0].upper));
    let (truth, missed) = (median(|trial| trial[1].upper), misses(trials));
    format!("{name} (true {truth:.3}, typically {lower:.3} to {upper:.3}, {missed} missed)")
}

fn collect(
    size: usize,
    rng: &mut SeededRng,
    draw: impl Fn(&mut SeededRng) -> Vec<SymbolId>,
) -> Sample {
    let mut builder = SampleBuilder::new();
    (0..size).for_each(|_| builder.push(&draw(rng), 1));
    builder.finish(Alphabet::numbered(2))
}

/// The distance between the mixture and the fair coin, which depends only on counts of heads.
fn mixture_distance() -> f64 {
    use statrs::distribution::{Binomial, Discrete};
    let at_length = |length: u64| {
        let [low, high, fair] =
            [0.2, 0.8, 0.5].map(|p| Binomial::new(p, length).expect("p is in range"));
        let gaps = (0..=length).map(|k| (low.pmf(k).midpoint(high.pmf(k)) - fair.pmf(k)).abs());
        0.05 * 0.95f64.powi(length as i32) * gaps.sum::<f64>()
    };
    (0..400).map(at_length).sum()
}
