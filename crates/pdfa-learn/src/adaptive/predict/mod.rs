//! The best predictor: recent context and learned states, mixed by weights that are cross-validated.
//!
//! The model is a tree of contexts, each backing off to the next shorter one. A context's row mixes
//! its own counts, its parent's row, and what a committee of compact models predicts there. The
//! tree is either *free*, which makes it a generalised n-gram, or *anchored*: it then has a root
//! for each state of a compact model, and so remembers as far back as that model does.

mod assemble;
mod committee;
mod contexts;
mod gate;
mod training;
mod trial;

use pdfa_core::{Pdfa, Sample, Scorer, seeded_rng};
use rayon::prelude::*;

use self::committee::Committee;
use self::contexts::Contexts;
use self::trial::Trial;
use super::compact::{self, Member, Origin, Recipe};
use super::refine::Appetite;

/// The sample is cut into this many parts, of which as many are held out in turn as time allows.
const FOLDS: usize = 8;

/// A committee's rows are dense, which is affordable up to this many symbols.
const COMMITTEE_SYMBOLS: usize = 200;

/// The most models in the final committee, and in that of a fold.
const COMMITTEE: usize = 16;
const FOLD_MEMBERS: usize = 4;

/// The share of a fold's training data that a member other than the first learns its structure from.
const MEMBER_SHARE: f64 = 0.85;

/// The work allowed for cross-validation, in the units of [`Plan::new`]: a few seconds.
const BUDGET: usize = 45_000_000;

/// Log likelihoods within this ratio are about as good as each other.
const AS_GOOD: f64 = 1.005;

/// Within this ratio they are as good as equal.
const CLOSE_CALL: f64 = 1.001;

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
    tracing::info!(
        "cross-validating on {} of {FOLDS} parts, with {} models each",
        plan.folds,
        plan.members
    );

    let folds: Vec<Fold> = (held_out_counts(sample, seed).par_iter().take(plan.folds).enumerate())
        .filter_map(|(index, held_out)| {
            Fold::new(
                sample,
                held_out,
                &plan,
                anchor_states,
                seed.wrapping_add(1000 * (1 + index as u64)),
            )
        })
        .collect();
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
    // The final anchor has seen more data than any that was tried, so it wins a close call.
    let is_anchored = anchored.1 > free.1 * CLOSE_CALL;
    let others = (0..plan.members)
        .rev()
        .flat_map(|index| folds.iter().map(move |fold| &fold.members[index]));
    let others: Vec<_> =
        others.take(plan.committee.saturating_sub(1 + usize::from(plan.varied))).collect();
    let mut members: Vec<_> = others.par_iter().map(|member| member.recount(sample)).collect();
    members.splice(0..0, std::iter::once(leader).chain(split.map(|(member, _)| member)));
    let committee = Committee::new(sample, &members[..members.len().min(plan.committee)]);
    let tree = |anchor| Contexts::new(sample, anchor, &committee);
    let contexts = match rayon::join(|| tree(None), || is_anchored.then(|| tree(Some(&members[0]))))
    {
        (free, Some(anchored)) => anchored.pooling(&free),
        (free, None) => free,
    };
    let gate = if is_anchored { anchored.0 } else { free.0 };

    assemble::assemble(&contexts, &gate, sample.alphabet(), max_states)
}

/// How much is done, which follows from the data alone so that the result is repeatable.
#[derive(Debug)]
struct Plan {
    folds: usize,
    /// The compact models learned for each fold.
    members: usize,
    /// The most models whose predictions are averaged.
    committee: usize,
    /// Whether splitting alone does as well as growing, which marks a source without crisp states.
    /// Members are then found in both ways, and with more states.
    varied: bool,
}

impl Plan {
    fn new(sample: &Sample, leader: &Member, varied: bool) -> Self {
        // Rough costs, in units of one token's share of a compact run on a simple source.
        let tokens = sample.distinct_length() + sample.distinct_count();
        let member_cost = tokens + 200 * leader.model.edge_count();
        let fold_cost = 10 * tokens;
        let folds = (BUDGET / (fold_cost + 3 * member_cost)).clamp(1, FOLDS);
        let members =
            ((BUDGET / folds).saturating_sub(fold_cost) / member_cost).clamp(1, FOLD_MEMBERS);
        if sample.alphabet().len() > COMMITTEE_SYMBOLS {
            return Self { folds, members: 1, committee: 0, varied };
        }
        Self { folds, members, committee: COMMITTEE, varied }
    }

    /// How a fold's member at `index` is found. The first is the anchor.
    fn recipe(&self, index: usize) -> Recipe {
        Recipe {
            origin: if self.varied && index % 2 == 1 { Origin::Split } else { Origin::Grown },
            appetite: if index == 0 || !self.varied { Appetite::MODEST } else { Appetite::HEARTY },
        }
    }
}

/// What one held-out part says about models learned from the rest.
struct Fold {
    members: Vec<Member>,
    /// For a free tree, and for an anchored one.
    trials: [Trial; 2],
    /// The part's log likelihood under the first member alone.
    plain_log_prob: f64,
}

impl Fold {
    fn new(
        sample: &Sample,
        held_out: &[u64],
        plan: &Plan,
        max_states: usize,
        seed: u64,
    ) -> Option<Self> {
        let test = sample.with_counts(|index, _| held_out[index]);
        let train = sample.with_counts(|index, count| count - held_out[index]);
        if test.is_empty() || train.is_empty() {
            return None;
        }
        let member = |index: usize| {
            // Members differ because each sees a different share of the data.
            let seed = seed.wrapping_add(index as u64);
            let share = (index > 0).then(|| train.split(MEMBER_SHARE, &mut seeded_rng(seed)).1);
            match share.filter(|share| !share.is_empty()) {
                Some(share) => {
                    compact::member(&share, max_states, plan.recipe(index), seed).0.recount(&train)
                }
                None => compact::member(&train, max_states, plan.recipe(index), seed).0,
            }
        };
        let members: Vec<Member> = (0..plan.members).into_par_iter().map(member).collect();
        let committee = Committee::new(&train, &members[..members.len().min(plan.committee)]);
        let tree = |anchor| Contexts::new(&train, anchor, &committee);
        let (free, anchored) = rayon::join(|| tree(None), || tree(Some(&members[0])));
        let trials = rayon::join(
            || Trial::new(&free, &test),
            || Trial::new(&anchored.pooling(&free), &test),
        )
        .into();
        let scorer = Scorer::new(&members[0].model);
        let plain_log_prob =
            test.iter().map(|(symbols, count)| count as f64 * scorer.log_prob(symbols)).sum();
        Some(Self { members, trials, plain_log_prob })
    }
}

/// By fold and distinct sequence: how many of its occurrences are held out.
fn held_out_counts(sample: &Sample, seed: u64) -> Vec<Vec<u64>> {
    let mut left: Vec<u64> = sample.iter().map(|(_, count)| count).collect();
    let fold = |fold: usize| {
        let mut thinning = crate::stream::Thinning::new(
            1.0 / (FOLDS - fold) as f64,
            seed.wrapping_add(fold as u64),
        );
        let take = |left: &mut u64| {
            let taken = thinning.take(*left);
            *left -= taken;
            taken
        };
        left.iter_mut().map(take).collect()
    };
    (0..FOLDS).map(fold).collect()
}
