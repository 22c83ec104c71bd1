//! The lemmas about weights and distances, on random automata and on counterexamples.

use anyhow::{Context, Result};
use pdfa_core::counts::Count;
use pdfa_core::{Edge, Pdfa, RandomTarget, Row, StateId, SymbolId, seeded_rng};
use pdfa_learn::pac::Algorithm::{ClarkThollard, PalmerGoldberg};
use pdfa_learn::pac::Constants::Published;
use pdfa_learn::pac::{Plan, Simulation, Sizes};
use pdfa_linalg::{Analysis, Comparison};
use rand::Rng;
use rayon::prelude::*;

use super::claim::mismatch;
use super::targets::{Target, automaton};
use super::{Claim, Scale};

/// The length at which a target is cut off so that its strings can be listed.
const DEPTH: usize = 5;

type Check = fn(&Case) -> Result<f64>;

const CHECKS: [(&str, &str, Check); 9] = [
    ("sum of W(q) = expected length + 1", "CT eq 12", total_weight),
    ("W(q) <= (L+1) P(q)", "CT Lemma 6", weight_and_probability),
    ("sum of d W_d <= L (L+1)", "CT eq 13", depth_times_weight),
    ("sum of W(q,h) over h = W(q)", "CT eq 15", joint_weights),
    ("KL by joint weights = KL by listing strings", "CT eq 16", carrasco),
    ("ground weight <= (L+1) P_exit", "Lemma 13 repaired", ground_weight),
    ("KL <= (L+1) (ln(1+eps_4) + P_exit ln(A+1))", "revised CT", revised_divergence),
    ("dropping edges and rescaling costs L1 <= 2 P_exit", "revised PG", rescaling),
    ("N' W(u) in the estimate is a whole count", "revised PG", fitted_weights),
];

/// A random target, and what Clark-Thollard learns of it when edges below a tenth are ignored.
struct Case {
    target: Target,
    learned: Pdfa,
    seed: u64,
}

pub(super) fn claims(scale: Scale) -> Result<Vec<Claim>> {
    let cases: Vec<Case> =
        (0..scale.pick(300, 1500)).into_par_iter().map(Case::new).collect::<Result<_>>()?;
    let ratios = |check: Check| cases.par_iter().map(check).collect::<Result<Vec<_>>>();
    let mut claims = Vec::new();
    for (claim, source, check) in CHECKS {
        claims.push(Claim::holds(claim, source, ratios(check).context(claim)?));
    }
    claims.push(Claim::refuted(
        "W_d(q) - W_d(q,h) <= eps_3 d W_d(q) / (L (L+1))",
        "CT Lemma 13",
        [lemma_13()?],
    ));
    Ok(claims)
}

impl Case {
    fn new(seed: u64) -> Result<Self> {
        let mut rng = seeded_rng(seed);
        let size = RandomTarget::new(rng.random_range(1..=6), rng.random_range(1..=3));
        let recipe = RandomTarget { stop: rng.random_range(0.05..0.5), ..size };
        let target = Target::new("", recipe.generate(&mut rng))?;
        let m0 = Count::ONE << 80;
        let sizes = Sizes { m0, round_size: m0 * 10, estimate_size: None };
        let plan = Plan::with_sizes(&target.problem(ClarkThollard)?, sizes)?;
        let learned = plan.learn(&mut Simulation::new(&target.automaton, seed))?.automaton;
        Ok(Self { target, learned, seed })
    }

    fn length(&self) -> f64 {
        self.target.parameters.length.unwrap_or(f64::NAN)
    }

    /// Only the ground node has a uniform row.
    fn is_ground(&self, node: StateId) -> bool {
        self.learned.stop(node) == 1.0 / (self.learned.alphabet().len() as f64 + 1.0)
    }

    /// The chance of entering the ground node, and the expected visits to it.
    fn exit_and_ground_weight(&self) -> Result<(f64, f64)> {
        let (mut exit, mut ground) = (0.0, 0.0);
        for joint in Comparison::new(&self.target.automaton, &self.learned)?.joint_weights()? {
            let [state, node] = joint.states;
            if self.is_ground(node) {
                ground += joint.weight;
                continue;
            }
            for edge in self.target.automaton.transitions(state) {
                let next = self.learned.step(node, edge.symbol).context("the graph is complete")?;
                exit += f64::from(self.is_ground(next.target)) * joint.weight * edge.probability;
            }
        }
        Ok((exit, ground))
    }
}

/// W_d for each d, until it no longer matters.
fn survival(target: &Pdfa) -> Vec<f64> {
    let analysis = Analysis::new(target);
    let totals = analysis.weights_by_depth().map(|weights| weights.iter().sum());
    totals.take_while(|&total: &f64| total > 1e-18).collect()
}

fn total_weight(case: &Case) -> Result<f64> {
    let target = &case.target.automaton;
    Ok(mismatch(Analysis::new(target).weights()?.iter().sum(), survival(target).iter().sum()))
}

fn weight_and_probability(case: &Case) -> Result<f64> {
    let analysis = Analysis::new(&case.target.automaton);
    let mut worst: f64 = 0.0;
    for (state, weight) in case.target.automaton.states().zip(analysis.weights()?) {
        worst = worst.max(weight / ((case.length() + 1.0) * analysis.visit_probability(state)?));
    }
    Ok(worst)
}

fn depth_times_weight(case: &Case) -> Result<f64> {
    let by_depth = survival(&case.target.automaton).into_iter().enumerate();
    let sum: f64 = by_depth.map(|(depth, weight)| depth as f64 * weight).sum();
    Ok(sum / (case.length() * (case.length() + 1.0)))
}

fn joint_weights(case: &Case) -> Result<f64> {
    let target = &case.target.automaton;
    let mut sums = vec![0.0; target.state_count()];
    for joint in Comparison::new(target, &case.learned)?.joint_weights()? {
        sums[joint.states[0].index()] += joint.weight;
    }
    let analysis = Analysis::new(target);
    Ok(sums
        .into_iter()
        .zip(analysis.weights()?)
        .map(|(sum, &w)| mismatch(sum, w))
        .fold(0.0, f64::max))
}

fn carrasco(case: &Case) -> Result<f64> {
    let target = cut_off(&case.target.automaton)?;
    let listed = strings(&target, &case.learned).into_iter().map(|[p, q]| p * (p / q).ln());
    Ok(mismatch(Comparison::new(&target, &case.learned)?.kl()?, listed.sum()))
}

fn ground_weight(case: &Case) -> Result<f64> {
    let (exit, ground) = case.exit_and_ground_weight()?;
    Ok(if ground == 0.0 { 0.0 } else { ground / ((case.length() + 1.0) * exit) })
}

fn revised_divergence(case: &Case) -> Result<f64> {
    let bounds = case.target.problem(ClarkThollard)?.bounds(Published)?;
    let smoothing = bounds.constant("eps_4").context("eps_4")?.ln_1p();
    let ground =
        case.exit_and_ground_weight()?.0 * (case.learned.alphabet().len() as f64 + 1.0).ln();
    let kl = Comparison::new(&case.target.automaton, &case.learned)?.kl()?;
    Ok(kl / ((case.length() + 1.0) * (smoothing + ground)))
}

fn rescaling(case: &Case) -> Result<f64> {
    let target = cut_off(&case.target.automaton)?;
    let rows = target.rows().map(|row| {
        let mut edges = row.edges.to_vec();
        edges.retain(|edge| edge.probability > 0.2);
        let total = row.stop + edges.iter().map(|edge| edge.probability).sum::<f64>();
        edges.iter_mut().for_each(|edge| edge.probability /= total);
        Row::new(row.stop / total, edges)
    });
    let listed = strings(&target, &Pdfa::new(target.alphabet().clone(), target.start(), rows)?);
    let exit: f64 = listed.iter().filter(|[_, q]| *q == 0.0).map(|[p, _]| p).sum();
    let l1: f64 = listed.iter().map(|[p, q]| (p - q).abs()).sum();
    Ok(l1 / (2.0 * exit).max(1e-9))
}

/// The proof rests on each weight of the estimate being the visits per string in its sample, which
/// for seven strings is a multiple of a seventh.
fn fitted_weights(case: &Case) -> Result<f64> {
    let sizes = Sizes {
        m0: Count::ONE << 60,
        round_size: Count::ONE << 120,
        estimate_size: Some(Count::new(7)),
    };
    let plan = Plan::with_sizes(&case.target.problem(PalmerGoldberg)?, sizes)?;
    let learned = plan.learn(&mut Simulation::new(&case.target.automaton, case.seed))?.automaton;
    let analysis = Analysis::new(&learned);
    let visits = analysis.weights()?.iter().map(|weight| 7.0 * weight);
    Ok(visits.map(|visits| mismatch(visits, visits.round())).fold(0.0, f64::max))
}

/// A frequent state is also reached, at depth 2, by a path too rare to be learned.
fn lemma_13() -> Result<f64> {
    let rare = 1e-40;
    let states =
        automaton(&[(0.0, &[(0, 1, 1.0 - rare), (1, 2, rare)]), (1.0, &[]), (0.0, &[(1, 1, 1.0)])]);
    let target = Target::new("", states?)?;
    let problem = target.problem(ClarkThollard)?;
    let learned = Plan::new(&problem, Published)?
        .learn(&mut Simulation::new(&target.automaton, 1))?
        .automaton;
    let [a, b] = [0, 1].map(SymbolId::new);
    let weight = Analysis::new(&target.automaton).weights_by_depth().nth(2).context("depth 2")?[1];
    let joint = if learned.walk(&[b, b]) == learned.walk(&[a]) { weight } else { 0.0 };
    let epsilon_3 = problem.bounds(Published)?.constant("eps_3").context("eps_3")?;
    let length = target.parameters.length.context("L")?;
    Ok((weight - joint) / (epsilon_3 * 2.0 * weight / (length * (length + 1.0))))
}

/// `target`, made to stop after `DEPTH` symbols: a copy of its states for each depth, then one more.
fn cut_off(target: &Pdfa) -> Result<Pdfa> {
    let states = target.state_count();
    let layers = (1..=DEPTH).flat_map(|depth| {
        target.rows().map(move |row| {
            let deeper = |edge: &Edge| {
                let index = (depth * states + edge.target.index()).min(DEPTH * states);
                Edge { target: StateId::new(index), ..*edge }
            };
            Row::new(row.stop, row.edges.iter().map(deeper).collect())
        })
    });
    Ok(Pdfa::new(
        target.alphabet().clone(),
        target.start(),
        layers.chain([Row::new(1.0, Vec::new())]),
    )?)
}

/// The probabilities, under both automata, of each string of the first, which is acyclic.
fn strings(first: &Pdfa, second: &Pdfa) -> Vec<[f64; 2]> {
    let mut listed = Vec::new();
    let mut pending = vec![(first.start(), 1.0, Some((second.start(), 1.0)))];
    while let Some((state, p, other)) = pending.pop() {
        listed.push([p * first.stop(state), other.map_or(0.0, |(node, q)| q * second.stop(node))]);
        for edge in first.transitions(state) {
            let next = other.and_then(|(node, q)| {
                second.step(node, edge.symbol).map(|step| (step.target, q * step.probability))
            });
            pending.push((edge.target, p * edge.probability, next));
        }
    }
    listed
}
