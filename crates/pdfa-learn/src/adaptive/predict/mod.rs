//! The best predictor: recent context and learned states, mixed by weights that are cross-validated.
//!
//! The model is a tree of contexts, each backing off to the next shorter one. A context's row mixes
//! its own counts, its parent's row, and what compact and latent models predict there. The
//! tree is either *free*, which makes it a generalised n-gram, or *anchored*: it then has a root
//! for each state of a compact model, and so remembers as far back as that model does.

mod assemble;
mod bfgs;
mod columns;
mod committee;
mod contexts;
mod folds;
mod gate;
mod latent;
mod opinions;
mod plan;
mod training;
mod trial;

use pdfa_core::{CancelToken, Cancelled, Evaluation, Pdfa, Sample};
use pdfa_graph::search::Search;
use rayon::prelude::*;

use self::committee::Committee;
use self::contexts::{Contexts, Material};
use self::folds::Fold;
use self::plan::Plan;
use super::compact::Compact;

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
    let compact = |max_states| {
        Compact::learn(sample, Search { max_states, ..Search::default() }, seed, cancel)
    };
    let leader = compact(anchor_states)?;
    // A limit that was not reached has made no difference.
    let is_limited = 2 * leader.model.state_count() > anchor_states;
    let plain = |leader: Compact| Ok(if is_limited { compact(max_states)? } else { leader }.model);
    let plan = Plan::new(sample, &leader, anchor_states);
    let folds = Fold::all(sample, &plan, seed, cancel)?;
    if folds.is_empty() {
        return plain(leader);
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
        return plain(leader);
    }

    tracing::info!("building the model");
    let others = folds.par_iter().flat_map(|fold| &fold.members);
    let mut members = vec![leader];
    members.par_extend(others.map(|member| member.recount(sample)));
    let latents = Vec::from_iter(folds.into_iter().map(|fold| fold.latent));
    let latents = Vec::from_iter(&latents);
    let committee = Committee::new(sample, plan.columns, &members, &latents, cancel)?;
    let material = Material { sample, test: None, committee: &committee, cancel };
    let (free, anchored) = rayon::join(
        || Contexts::new(material, None, !is_anchored),
        || is_anchored.then(|| Contexts::new(material, Some(&members[0]), true)),
    );
    drop(committee);
    let contexts = match anchored {
        Some(anchored) => anchored?.pooling(&free?),
        None => free?,
    };
    let tree = assemble::assemble(contexts, &gate, sample.alphabet(), max_states, cancel)?;
    if !is_limited && 2 * tree.state_count() <= max_states {
        return Ok(tree);
    }
    // The folds tried a whole tree against half the states. Under a limit that binds, the two are
    // alike in size, so the sample itself can choose.
    let plain = plain(members.swap_remove(0))?;
    let bits = |model| Evaluation::of(model, sample).bits_per_symbol();
    Ok(if bits(&tree) < bits(&plain) { tree } else { plain })
}

/// The trees take up to 150 times the sample's memory until they begin to leave out rare contexts,
/// at 800 MB. The rest takes about 12 times.
pub(super) fn largest_sample(memory: usize) -> usize {
    (memory / 162).max(memory.saturating_sub(800 << 20) / 12)
}
