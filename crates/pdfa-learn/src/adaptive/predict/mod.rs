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

use pdfa_core::{CancelToken, Cancelled, Pdfa, Sample};
use pdfa_graph::search::{Origin, Search};
use rayon::prelude::*;

use self::committee::Committee;
use self::contexts::Contexts;
use self::folds::Fold;
use self::plan::{COMMITTEE_SYMBOLS, Plan};
use super::compact::Compact;

/// Log likelihoods within this ratio are about as good as each other.
const AS_GOOD: f64 = 1.005;

/// The held-out nats by which a tree must beat the compact model: twice what fitting its weights
/// to the same data gains by luck, since they lose as much on new data.
const LEAST_GAIN: f64 = 30.0;

/// The limit on states when the caller sets none lower.
const MAX_STATES: usize = 1_000_000;

pub(super) fn learn(
    sample: &Sample,
    max_states: usize,
    seed: u64,
    cancel: &CancelToken,
) -> Result<Pdfa, Cancelled> {
    let max_states = max_states.min(MAX_STATES);
    // Half of a tight limit is left for the contexts.
    let anchor_states = max_states.div_ceil(2);
    let compact = |origin, max_states| {
        Compact::learn(sample, Search { origin, max_states, is_lenient: false }, seed, cancel)
    };
    let plain = || compact(Origin::Grown, max_states).map(|found| found.model);
    let has_committee = sample.alphabet().len() <= COMMITTEE_SYMBOLS;
    let (leader, split) = rayon::join(
        || compact(Origin::Grown, anchor_states),
        || has_committee.then(|| compact(Origin::LastSymbol, anchor_states)),
    );
    let leader = leader?;
    // Models found in different ways make different mistakes, which helps if they are about as good.
    let split = split.transpose()?.filter(|split| split.score > leader.score * AS_GOOD);
    let plan = Plan::new(sample, &leader, split.is_some());
    let folds = Fold::all(sample, &plan, anchor_states, seed, cancel)?;
    if folds.is_empty() {
        return plain();
    }

    tracing::info!("fitting the mixture");
    let fit = |anchoring: usize| {
        training::fit(&folds.iter().map(|fold| &fold.trials[anchoring]).collect::<Vec<_>>(), cancel)
    };
    let (free, anchored) = rayon::join(|| fit(0), || fit(1));
    cancel.check()?;
    let is_anchored = anchored.1.iter().sum::<f64>() > free.1.iter().sum();
    let (gate, log_probs) = if is_anchored { anchored } else { free };
    let gains = folds.iter().zip(log_probs).map(|(fold, log_prob)| log_prob - fold.plain_log_prob);
    let mut gains = Vec::from_iter(gains);
    tracing::debug!(is_anchored, ?gains, "held-out gains over the compact model");
    // The median, because one search that failed on a part says little about that on the whole.
    gains.sort_by(f64::total_cmp);
    let median = (gains[(gains.len() - 1) / 2] + gains[gains.len() / 2]) / 2.0;
    if (median * gains.len() as f64).min(gains.iter().sum()) <= LEAST_GAIN {
        return plain();
    }

    tracing::info!("building the model");
    let others = (0..plan.members)
        .rev()
        .flat_map(|index| folds.iter().map(move |fold| &fold.members[index]));
    let others: Vec<_> =
        others.take(plan.committee.saturating_sub(1 + usize::from(plan.varied))).collect();
    let mut members: Vec<_> = others.par_iter().map(|member| member.recount(sample)).collect();
    members.splice(0..0, std::iter::once(leader).chain(split));
    let latents: Vec<_> = folds.iter().flat_map(|fold| &fold.latent).collect();
    let committee =
        Committee::new(sample, &members[..members.len().min(plan.committee)], &latents, cancel)?;
    let tree = |anchor| Contexts::new(sample, anchor, &committee, cancel);
    let contexts = match rayon::join(|| tree(None), || is_anchored.then(|| tree(Some(&members[0]))))
    {
        (free, Some(anchored)) => anchored?.pooling(&free?),
        (free, None) => free?,
    };
    assemble::assemble(&contexts, &gate, sample.alphabet(), max_states, cancel)
}

/// The trees take about 150 times the sample's memory until they begin to leave out rare contexts,
/// at 800 MB. The rest takes about 12 times.
pub(super) fn largest_sample(memory: usize) -> usize {
    (memory / 162).max(memory.saturating_sub(800 << 20) / 12)
}
