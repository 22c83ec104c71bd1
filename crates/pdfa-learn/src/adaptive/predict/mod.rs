//! The best predictor: recent context and learned states, mixed by weights that are cross-validated.
//!
//! The model is a tree of contexts, each backing off to the next shorter one. A context's row mixes
//! its own counts, its parent's row, and what compact and latent models predict there. The
//! tree is either *free*, which makes it a generalised n-gram, or *anchored*: it then has a root
//! for each state of a compact model, and so remembers as far back as that model does.

mod assemble;
mod bfgs;
mod committee;
mod contexts;
mod folds;
mod gate;
mod latent;
mod plan;
mod training;
mod trial;

use pdfa_core::{Pdfa, Sample};
use rayon::prelude::*;

use self::committee::Committee;
use self::contexts::Contexts;
use self::folds::Fold;
use self::plan::{COMMITTEE_SYMBOLS, Plan};
use super::compact::{self, Origin, Recipe};

/// Log likelihoods within this ratio are about as good as each other.
const AS_GOOD: f64 = 1.005;

/// The held-out nats by which a tree must beat the compact model: about what fitting its weights
/// to the same data gains by luck.
const LEAST_GAIN: f64 = 8.0;

/// The limit on states when the caller sets none lower.
const MAX_STATES: usize = 1_000_000;

pub(super) fn learn(sample: &Sample, max_states: usize, seed: u64) -> Pdfa {
    let max_states = max_states.min(MAX_STATES);
    // Half of a tight limit is left for the contexts.
    let anchor_states = max_states.div_ceil(2);
    let member =
        |origin| compact::member(sample, anchor_states, Recipe { origin, ..Recipe::DEFAULT }, seed);
    let has_committee = sample.alphabet().len() <= COMMITTEE_SYMBOLS;
    let ((leader, grown_score), split) =
        rayon::join(|| member(Origin::Grown), || has_committee.then(|| member(Origin::Split)));
    // Models found in different ways make different mistakes, which helps if they are about as good.
    let split = split.filter(|&(_, score)| score > grown_score * AS_GOOD);
    let plan = Plan::new(sample, &leader, split.is_some());
    let folds = Fold::all(sample, &plan, anchor_states, seed);
    if folds.is_empty() {
        return compact::learn(sample, max_states, seed);
    }

    tracing::info!("fitting the mixture");
    let fit = |anchoring: usize| {
        training::fit(&folds.iter().map(|fold| &fold.trials[anchoring]).collect::<Vec<_>>())
    };
    let (free, anchored) = rayon::join(|| fit(0), || fit(1));
    let plain: f64 = folds.iter().map(|fold| fold.plain_log_prob).sum();
    tracing::debug!(free = free.1, anchored = anchored.1, plain, "held-out log likelihoods");

    if plain + LEAST_GAIN >= free.1.max(anchored.1) {
        return compact::learn(sample, max_states, seed);
    }

    tracing::info!("building the model");
    let is_anchored = anchored.1 > free.1;
    let others = (0..plan.members)
        .rev()
        .flat_map(|index| folds.iter().map(move |fold| &fold.members[index]));
    let others: Vec<_> =
        others.take(plan.committee.saturating_sub(1 + usize::from(plan.varied))).collect();
    let mut members: Vec<_> = others.par_iter().map(|member| member.recount(sample)).collect();
    members.splice(0..0, std::iter::once(leader).chain(split.map(|(member, _)| member)));
    let latents: Vec<_> = folds.iter().flat_map(|fold| &fold.latent).collect();
    let committee = Committee::new(sample, &members[..members.len().min(plan.committee)], &latents);
    let tree = |anchor| Contexts::new(sample, anchor, &committee);
    let contexts = match rayon::join(|| tree(None), || is_anchored.then(|| tree(Some(&members[0]))))
    {
        (free, Some(anchored)) => anchored.pooling(&free),
        (free, None) => free,
    };
    let gate = if is_anchored { anchored.0 } else { free.0 };

    assemble::assemble(&contexts, &gate, sample.alphabet(), max_states)
}

/// The trees take about 150 times the sample's memory until they begin to leave out rare contexts,
/// at 800 MB. The rest takes about 12 times.
pub(super) fn largest_sample(memory: usize) -> usize {
    (memory / 162).max(memory.saturating_sub(800 << 20) / 12)
}
