//! How a context mixes its sources, as a function of what is known about the context.
//!
//! The sources are its counts, its varieties, flat shares for the outcomes seen, its parent's shares
//! of them, and its opinions. Where only one outcome was seen, one source stands for all the counts.
//! Each source has a weight against backing off, whose log is linear in the context's features.

use super::contexts::{Cell, Contexts, Node, Opinion};

pub(super) const SOURCES: usize = 9;
const LONE: usize = 5;
const OPINION: usize = 6;
const POOLED: usize = 7;
const LATENT: usize = 8;
pub(super) const FEATURES: usize = 19;
pub(super) const PARAMETERS: usize = SOURCES * FEATURES;

/// The coefficients of each source in turn.
#[derive(Clone, Copy)]
pub(super) struct Gate(pub(super) [f64; PARAMETERS]);

/// What the gate knows about a context.
pub(super) struct Description {
    pub(super) features: [f32; FEATURES],
    /// Each source's total over all outcomes, and that of backing off.
    pub(super) masses: [f32; SOURCES],
    backoff_mass: f32,
}

/// A context's row: these multiples of its sources and of its parent's row.
#[derive(Clone, Copy)]
pub(super) struct Mixture {
    pub(super) sources: [f64; SOURCES],
    pub(super) backoff: f64,
}

/// What each source gives to one outcome, in a context that has seen `kinds` outcomes.
pub(super) fn sources(
    cell: Option<&Cell>,
    kinds: usize,
    [opinion, pooled, latent]: Opinion,
) -> [f32; SOURCES] {
    let mut sources = [0.0; SOURCES];
    (sources[OPINION], sources[POOLED], sources[LATENT]) = (opinion, pooled, latent);
    match cell {
        Some(_) if kinds == 1 => sources[LONE] = 1.0,
        Some(&Cell { count, variety, parent_share, .. }) => {
            let counted = [
                count - 1.0,
                (variety - 2.0).max(0.0),
                flag(variety == 1.0),
                flag(variety > 1.0),
                parent_share,
            ];
            sources[..LONE].copy_from_slice(&counted);
        }
        None => {}
    }
    sources
}

impl Description {
    pub(super) fn of(tree: &Contexts<'_>, node: &Node) -> Self {
        let (cells, opinion) = (tree.cells(node), tree.opinion(node));
        let mut masses = [0.0; SOURCES];
        for cell in cells {
            masses
                .iter_mut()
                .zip(sources(Some(cell), cells.len(), Opinion::default()))
                .for_each(|(mass, source)| *mass += source);
        }
        masses[OPINION] = flag(opinion.is_some());
        masses[POOLED] = flag(opinion.is_some() && tree.anchor.is_some());
        masses[LATENT] = flag(opinion.is_some() && tree.has_latent);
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
        // The G statistic of the counts against one part of the opinion.
        let misfit = |which: usize| {
            opinion.map_or(0.0, |opinion| {
                let term = |cell: &Cell| {
                    cell.count
                        * (cell.count / (visits * opinion[cell.outcome as usize][which].max(1e-20)))
                            .ln()
                };
                cells.iter().map(term).sum::<f32>().max(0.0)
            })
        };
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
            (1.0 + misfit(0) / kinds).ln(),
            masses[LATENT] * (1.0 + misfit(2) / kinds).ln(),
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
    /// Coefficients that resemble Kneser-Ney smoothing, with a say for the opinions.
    pub(super) fn kneser_ney() -> Self {
        let mut coefficients = [0.0; PARAMETERS];
        for (source, bias) in
            [-2.5, 0.0, -1.3, 0.0, -1.5, -1.0, 2.0, -1.0, 1.5].into_iter().enumerate()
        {
            coefficients[source * FEATURES] = bias;
        }
        // The opinions keep their share as the counts grow.
        coefficients[OPINION * FEATURES + 2] = 1.5;
        coefficients[LATENT * FEATURES + 2] = 1.5;
        coefficients[POOLED * FEATURES + 2] = 1.0;
        // A lone outcome gains weight with its variety.
        coefficients[LONE * FEATURES + 5] = 1.3;
        Self(coefficients)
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
