//! How a context mixes its sources, as a function of what is known about the context.
//!
//! The sources are its counts, its varieties, flat shares for the outcomes seen, its parent's shares
//! of them, and its opinions. Where only one outcome was seen, one source stands for all the counts.
//! Each source has a weight against backing off, whose log is linear in the context's features.

use std::array::from_fn;

use wide::f32x8;

use super::contexts::{Cell, Contexts, Node};
use super::opinions::Opinion;

const SOURCES: usize = 9;
const OPINION: usize = 5;
const POOLED: usize = 6;
const LATENT: usize = 7;
const LONE: usize = 8;
const FEATURES: usize = 19;
pub(super) const PARAMETERS: usize = SOURCES * FEATURES;

/// A number for each source of a context, in one vector register. The source for a lone outcome
/// takes the first lane, since it stands for the counts.
pub(super) type Lanes = f32x8;

/// The gate's coefficients, or their derivatives: by feature, for contexts with several outcomes
/// and then for those with one.
#[derive(Default)]
pub(super) struct Table([[Lanes; FEATURES]; 2]);

/// The coefficients of each source in turn.
#[derive(Clone, Copy)]
pub(super) struct Gate(pub(super) [f64; PARAMETERS]);

/// What the gate knows about a context.
pub(super) struct Description {
    features: [f32; FEATURES],
    /// Each source's total over all outcomes, and that of backing off.
    masses: Lanes,
    backoff_mass: f32,
}

/// A context's row: these multiples of its sources and of its parent's row.
#[derive(Clone, Copy)]
pub(super) struct Mixture {
    sources: Lanes,
    pub(super) backoff: f64,
}

/// What each source gives to one outcome, in a context that has seen `kinds` outcomes.
pub(super) fn sources(cell: Option<&Cell>, kinds: usize, opinion: Opinion) -> Lanes {
    let mut sources = [0.0; 8];
    sources[OPINION..].copy_from_slice(&opinion);
    match cell {
        Some(_) if kinds == 1 => sources[0] = 1.0,
        Some(&Cell { count, variety, parent_share, .. }) => {
            let counted = [
                count - 1.0,
                (variety - 2.0).max(0.0),
                flag(variety == 1.0),
                flag(variety > 1.0),
                parent_share,
            ];
            sources[..OPINION].copy_from_slice(&counted);
        }
        None => {}
    }
    sources.into()
}

impl Description {
    pub(super) fn of(tree: &Contexts<'_>, node: &Node) -> Self {
        let (cells, opinion) = (tree.cells(node), tree.opinion(node));
        let totals = opinion.map(|opinion| opinion.totals()).unwrap_or_default();
        let counted = cells.iter().map(|cell| sources(Some(cell), cells.len(), Opinion::default()));
        let masses = counted.fold(sources(None, 0, totals), |sums, sources| sums + sources);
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
                        * (cell.count / (visits * opinion.of(cell.outcome)[which].max(1e-20))).ln()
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
            flag(opinion.is_some()),
            (1.0 + misfit(0) / kinds).ln(),
            flag(totals[LATENT - OPINION] > 0.0) * (1.0 + misfit(2) / kinds).ln(),
            (1.0 + novelty / kinds).ln(),
            (novelty / visits).min(6.0) / 2.0,
            flag(cells.len() == 1 && tree.cells(parent).len() == 1),
            (tree.cells(parent).len().max(1) as f32).ln() / 2.0,
        ];
        Self { features, masses, backoff_mass: kinds }
    }

    #[inline(always)]
    fn is_lone(&self) -> bool {
        self.backoff_mass == 1.0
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
            [-2.5, 0.0, -1.3, 0.0, -1.5, 2.0, -1.0, 1.5, -1.0].into_iter().enumerate()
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

    pub(super) fn table(&self) -> Table {
        let coefficient = |source: usize, feature| self.0[source * FEATURES + feature] as f32;
        Table([0, LONE].map(|first| {
            from_fn(|feature| {
                Lanes::from_array(from_fn(|lane| {
                    coefficient(if lane == 0 { first } else { lane }, feature)
                }))
            })
        }))
    }
}

impl Table {
    #[inline(always)]
    pub(super) fn mix(&self, context: &Description) -> Mixture {
        let mut logs = Lanes::default();
        for (coefficients, feature) in
            self.0[usize::from(context.is_lone())].iter().zip(context.features)
        {
            logs += *coefficients * feature;
        }
        let weights = logs.fast_max(Lanes::splat(-30.0)).fast_min(Lanes::splat(20.0)).exp();
        let scale = 1.0 / ((weights * context.masses).reduce_add() + context.backoff_mass);
        Mixture { sources: weights * scale, backoff: f64::from(context.backoff_mass * scale) }
    }

    /// Adds what derivatives by a context's log weights mean for the coefficients.
    #[inline(always)]
    pub(super) fn add(&mut self, context: &Description, pulls: Lanes) {
        for (sums, feature) in
            self.0[usize::from(context.is_lone())].iter_mut().zip(context.features)
        {
            *sums += pulls * feature;
        }
    }

    /// Derivatives, in the order of the gate's coefficients.
    #[inline(always)]
    pub(super) fn gathered(&self) -> [f64; PARAMETERS] {
        let mut sums = [0.0; PARAMETERS];
        for (first, rows) in [0, LONE].into_iter().zip(&self.0) {
            for (feature, row) in rows.iter().enumerate() {
                for (lane, &slope) in row.as_array().iter().enumerate() {
                    sums[if lane == 0 { first } else { lane } * FEATURES + feature] +=
                        f64::from(slope);
                }
            }
        }
        sums
    }
}

impl Mixture {
    /// An outcome's probability, from its sources and its probability in the parent's row.
    #[inline(always)]
    pub(super) fn probability(&self, sources: Lanes, inherited: f64) -> f64 {
        f64::from((self.sources * sources).reduce_add()) + self.backoff * inherited
    }

    /// `influence` times the derivatives of an outcome's `probability` by the log weights.
    #[inline(always)]
    pub(super) fn pulls(
        &self,
        context: &Description,
        sources: Lanes,
        probability: f64,
        influence: f64,
    ) -> Lanes {
        // An outcome can be too unlikely for single precision, but then no source has seen it.
        let (gain, loss) = (influence.min(1e30) as f32, (influence * probability) as f32);
        self.sources * sources * gain - self.sources * context.masses * loss
    }
}
