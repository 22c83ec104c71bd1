//! How a context mixes its sources, as a function of what is known about the context.
//!
//! The sources are its counts less one, its varieties less one, a flat share for each outcome seen,
//! and the committee's opinion. Where only one outcome was seen, one source replaces the first three.
//! Each has a weight against backing off, whose log is linear in the context's features. The fit
//! starts from coefficients that resemble Kneser-Ney smoothing.

use rayon::prelude::*;

use super::contexts::{Cell, Contexts, Node};
use super::trial::Trial;

pub(super) const SOURCES: usize = 7;
const OPINION: usize = 3;
const LONE: usize = 4;
const FEATURES: usize = 18;
const PARAMETERS: usize = SOURCES * FEATURES;

/// The precision of the prior that holds each coefficient near its starting value.
const RIDGE: f64 = 1.5;

/// The fit ends when a step gains fewer nats than this.
const TOLERANCE: f64 = 0.3;
const MAX_ITERATIONS: usize = 25;

/// The coefficients of each source in turn.
#[derive(Clone, Copy)]
pub(super) struct Gate([f64; PARAMETERS]);

/// What the gate knows about a context.
pub(super) struct Description {
    features: [f32; FEATURES],
    /// Each source's total over all outcomes, and that of backing off.
    masses: [f32; SOURCES],
    backoff_mass: f32,
}

/// A context's row: these multiples of its sources and of its parent's row.
#[derive(Clone, Copy)]
pub(super) struct Mixture {
    pub(super) sources: [f64; SOURCES],
    pub(super) backoff: f64,
}

/// What each source gives to one outcome, in a context that has seen `kinds` outcomes.
pub(super) fn sources(cell: Option<&Cell>, kinds: usize, opinion: f32) -> [f32; SOURCES] {
    match cell {
        None => [0.0, 0.0, 0.0, opinion, 0.0, 0.0, 0.0],
        Some(_) if kinds == 1 => [0.0, 0.0, 0.0, opinion, 1.0, 0.0, 0.0],
        Some(&Cell { count, variety, parent_share, .. }) => [
            count - 1.0,
            (variety - 2.0).max(0.0),
            flag(variety == 1.0),
            opinion,
            0.0,
            flag(variety > 1.0),
            parent_share,
        ],
    }
}

impl Description {
    pub(super) fn of(tree: &Contexts<'_>, node: &Node) -> Self {
        let (cells, opinion) = (tree.cells(node), tree.opinion(node));
        let mut masses = [0.0; SOURCES];
        for cell in cells {
            masses
                .iter_mut()
                .zip(sources(Some(cell), cells.len(), 0.0))
                .for_each(|(mass, source)| *mass += source);
        }
        masses[OPINION] = flag(opinion.is_some());
        let (visits, kinds) = (node.visits.max(1.0), cells.len().max(1) as f32);
        let variety: f32 = cells.iter().map(|cell| cell.variety).sum();
        let parent = node.parent.map_or(node, |parent| &tree.nodes[parent as usize]);
        let parent_visits = parent.visits.max(1.0);
        // How likely the parent finds what was seen here, beside how likely this context finds it.
        let log_share = |cell: &Cell| {
            let inherited = tree.cell(parent, cell.outcome).map_or(1.0, |cell| cell.count);
            cell.count * (cell.count * parent_visits / (inherited * visits)).ln()
        };
        let novelty = cells.iter().map(log_share).sum::<f32>().max(0.0);
        // The G statistic of the counts against the opinion.
        let misfit = opinion.map_or(0.0, |opinion| {
            let term = |cell: &Cell| {
                cell.count
                    * (cell.count / (visits * opinion[cell.outcome as usize].max(1e-20))).ln()
            };
            cells.iter().map(term).sum::<f32>().max(0.0)
        });
        let log_visits = visits.ln().min(14.0);
        let features = [
            1.0,
            f32::from(node.depth + 1).ln() - 1.5,
            log_visits / 2.0,
            log_visits * log_visits / 25.0,
            kinds.ln(),
            (variety.max(1.0) / kinds).ln().min(10.0),
            (parent_visits / visits).ln() / 2.0,
            flag(node.depth > 0 && parent_visits == visits),
            flag(node.positions == 1),
            flag(node.depth == 0),
            flag(node.depth == 1),
            flag(node.depth > 0 && node.key == 0),
            masses[OPINION],
            (1.0 + misfit / kinds).ln(),
            (1.0 + novelty / kinds).ln(),
            (novelty / visits).min(6.0) / 2.0,
            flag(cells.len() == 1 && tree.cells(parent).len() == 1),
            (tree.cells(parent).len().max(1) as f32).ln() / 2.0,
        ];
        Self { features, masses, backoff_mass: kinds }
    }
}

fn flag(condition: bool) -> f32 {
    u8::from(condition).into()
}

impl Gate {
    fn kneser_ney() -> Self {
        let mut coefficients = [0.0; PARAMETERS];
        for (source, bias) in [-2.5, 0.0, -1.3, 1.0, -1.0, 0.0, -1.5].into_iter().enumerate() {
            coefficients[source * FEATURES] = bias;
        }
        // The opinion keeps its share as the counts grow.
        coefficients[OPINION * FEATURES + 2] = 1.5;
        // A lone outcome gains weight with its variety.
        coefficients[LONE * FEATURES + 5] = 1.3;
        Self(coefficients)
    }

    /// The same gate for a committee `ratio` times the size, whose opinion is less noisy.
    pub(super) fn for_larger_committee(mut self, ratio: f64) -> Self {
        self.0[OPINION * FEATURES] += knob!("BOOST", 0.7) * ratio.ln();
        self
    }

    pub(super) fn mix(&self, context: &Description) -> Mixture {
        let weights: [f64; SOURCES] = std::array::from_fn(|source| {
            if context.masses[source] == 0.0 {
                return 0.0;
            }
            let terms = self.0[source * FEATURES..].iter().zip(context.features);
            terms
                .map(|(coefficient, feature)| coefficient * f64::from(feature))
                .sum::<f64>()
                .clamp(-30.0, 20.0)
                .exp()
        });
        let total = weigh(weights, context.masses) + f64::from(context.backoff_mass);
        Mixture {
            sources: weights.map(|weight| weight / total),
            backoff: f64::from(context.backoff_mass) / total,
        }
    }
}

impl Mixture {
    /// An outcome's probability, from its sources and its probability in the parent's row.
    #[inline]
    pub(super) fn probability(&self, sources: [f32; SOURCES], inherited: f64) -> f64 {
        weigh(self.sources, sources) + self.backoff * inherited
    }
}

#[inline]
fn weigh(weights: [f64; SOURCES], values: [f32; SOURCES]) -> f64 {
    weights.iter().zip(values).map(|(weight, value)| weight * f64::from(value)).sum()
}

/// The gate that best predicts the held-out steps, and their log likelihood under it.
///
/// Levenberg-Marquardt, with the outer product of the steps' gradients as curvature.
pub(super) fn fit(trials: &[&Trial]) -> (Gate, f64) {
    let prior = Gate::kneser_ney();

    let survey = |gate: Gate| {
        let parts: Vec<Survey> = trials.par_iter().map(|trial| Survey::of(trial, &gate)).collect();
        let mut survey = parts.into_iter().reduce(Survey::merge).expect("there is a trial");
        for index in 0..PARAMETERS {
            let offset = gate.0[index] - prior.0[index];
            survey.penalty += knob!("RIDGE", RIDGE) * offset * offset / 2.0;
            survey.gradient[index] -= knob!("RIDGE", RIDGE) * offset;
            survey.curvature[index][index] += knob!("RIDGE", RIDGE);
        }
        (gate, survey)
    };
    let (mut gate, mut best) = survey(prior);
    let mut damping = 1e-3;
    for _ in 0..MAX_ITERATIONS {
        let step = best.step(damping);
        let (next, surveyed) =
            survey(Gate(std::array::from_fn(|index| gate.0[index] + step[index])));
        let gain = (surveyed.log_prob - surveyed.penalty) - (best.log_prob - best.penalty);

        if gain > 0.0 {
            (gate, best, damping) = (next, surveyed, damping / 4.0);
            if gain < TOLERANCE {
                break;
            }
        } else {
            damping = (damping * 10.0).max(1e-3);
        }
    }
    (gate, best.log_prob)
}

/// The fit of one gate, and its derivatives.
struct Survey {
    log_prob: f64,
    penalty: f64,
    gradient: [f64; PARAMETERS],
    /// The lower triangle.
    curvature: Vec<[f64; PARAMETERS]>,
}

impl Survey {
    fn of(trial: &Trial, gate: &Gate) -> Self {
        let mixtures: Vec<Mixture> =
            trial.contexts.iter().map(|context| gate.mix(context)).collect();
        let mut survey = Self {
            log_prob: 0.0,
            penalty: 0.0,
            gradient: [0.0; PARAMETERS],
            curvature: vec![[0.0; PARAMETERS]; PARAMETERS],
        };
        // Curvature costs more than all the rest, and a sample of the lighter steps shows it.
        let stride = trial.steps().len().div_ceil(2500) as f64;
        let mut probabilities = Vec::new();
        for (index, (step, levels)) in trial.steps().enumerate() {
            probabilities.clear();
            let probability = levels.iter().fold(step.base, |inherited, level| {
                let probability =
                    mixtures[level.context as usize].probability(level.sources, inherited);
                probabilities.push(probability);
                probability
            });
            survey.log_prob += step.count * probability.ln();

            let mut gradient = [[0.0f32; FEATURES]; SOURCES];
            let mut influence = 1.0 / probability;
            for (level, probability) in levels.iter().zip(&probabilities).rev() {
                let (mixture, context) =
                    (&mixtures[level.context as usize], &trial.contexts[level.context as usize]);
                for (source, gradient) in gradient.iter_mut().enumerate() {
                    let pull = f64::from(level.sources[source])
                        - f64::from(context.masses[source]) * probability;
                    let slope = (influence * mixture.sources[source] * pull) as f32;
                    gradient
                        .iter_mut()
                        .zip(context.features)
                        .for_each(|(sum, feature)| *sum += slope * feature);
                }
                influence *= mixture.backoff;
                if influence * probability < 1e-7 {
                    break;
                }
            }
            let gradient: [f64; PARAMETERS] =
                std::array::from_fn(|index| gradient.as_flattened()[index].into());
            survey
                .gradient
                .iter_mut()
                .zip(gradient)
                .for_each(|(sum, slope)| *sum += step.count * slope);
            let weight = if step.count >= stride {
                step.count
            } else if index % stride as usize == 0 {
                step.count * stride
            } else {
                continue;
            };
            for (index, row) in survey.curvature.iter_mut().enumerate() {
                let scale = weight * gradient[index];
                row[..=index]
                    .iter_mut()
                    .zip(&gradient)
                    .for_each(|(sum, slope)| *sum += scale * slope);
            }
        }
        survey
    }

    fn merge(mut self, other: Self) -> Self {
        self.log_prob += other.log_prob;
        let sums = self.gradient.iter_mut().chain(self.curvature.as_flattened_mut());
        sums.zip(other.gradient.iter().chain(other.curvature.as_flattened()))
            .for_each(|(sum, term)| *sum += term);
        self
    }

    /// Solves the damped Newton system by Cholesky's method.
    fn step(&self, damping: f64) -> [f64; PARAMETERS] {
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let mean = (0..PARAMETERS).map(|index| self.curvature[index][index]).sum::<f64>()
            / PARAMETERS as f64;
        let mut lower = self.curvature.clone();
        let mut step = self.gradient;
        for row in 0..PARAMETERS {
            for column in 0..row {
                lower[row][column] = (lower[row][column]
                    - dot(&lower[row][..column], &lower[column]))
                    / lower[column][column];
            }
            lower[row][row] =
                (lower[row][row] + damping * mean - dot(&lower[row][..row], &lower[row])).sqrt();
            step[row] = (step[row] - dot(&lower[row][..row], &step)) / lower[row][row];
        }
        for row in (0..PARAMETERS).rev() {
            step[row] /= lower[row][row];
            for column in 0..row {
                step[column] -= lower[row][column] * step[row];
            }
        }
        step
    }
}
