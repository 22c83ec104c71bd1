//! Cross-validation: models learned without a part of the sample, and tried on that part.

use pdfa_core::{CancelToken, Cancelled, Sample, SampleBuilder, Scorer, seeded_rng};
use rayon::prelude::*;

use super::committee::Committee;
use super::contexts::{Contexts, Material};
use super::latent::Latent;
use super::plan::{FOLDS, Plan};
use super::trial::Trial;
use crate::adaptive::compact::Compact;
use crate::stream::Thinning;
use crate::waves::in_waves;

/// The share of a fold's training data that a member other than the first learns its structure from.
const MEMBER_SHARE: f64 = 0.85;

/// More held-out steps than about this, in all folds, would slow the fit and hardly change it.
const MAX_STEPS: usize = 120_000;

/// What one held-out part says about models learned from the rest.
pub(super) struct Fold {
    pub(super) members: Vec<Compact>,
    pub(super) latent: Latent,
    /// For a free tree, and for an anchored one.
    pub(super) trials: [Trial; 2],
    /// The part's log likelihood under the first member alone.
    pub(super) plain_log_prob: f64,
}

impl Fold {
    /// The folds that `plan` asks for, less those that have nothing to learn from or to try.
    pub(super) fn all(
        sample: &Sample,
        plan: &Plan,
        seed: u64,
        cancel: &CancelToken,
    ) -> Result<Vec<Self>, Cancelled> {
        tracing::info!(
            "cross-validating on {} parts, with {} models each",
            plan.folds,
            plan.members.len()
        );
        let fold = |(index, held_out): &(u64, Vec<u64>)| {
            let (train, test) = (
                sample.with_counts(|index, count| count - held_out[index]),
                test_part(sample, held_out),
            );
            let seed = seed.wrapping_add(1000 * (1 + index));
            (!train.is_empty() && !test.is_empty())
                .then(|| Self::new(&train, &test, plan, seed, cancel))
        };
        let parts = Vec::from_iter((0..).zip(held_out_counts(sample, plan.folds, seed)));
        in_waves(&parts, fold).into_iter().flatten().collect()
    }

    fn new(
        train: &Sample,
        test: &Sample,
        plan: &Plan,
        seed: u64,
        cancel: &CancelToken,
    ) -> Result<Self, Cancelled> {
        cancel.check()?;
        let member = |index: usize| {
            // Members differ because each sees a different share of the data.
            let seed = seed.wrapping_add(index as u64);
            let learn = |sample| Compact::learn(sample, plan.members[index], seed, cancel);
            let share = (index > 0).then(|| train.split(MEMBER_SHARE, &mut seeded_rng(seed)).1);
            match &share {
                Some(share) if !share.is_empty() => Ok(learn(share)?.recount(train)),
                _ => learn(train),
            }
        };
        let columns = plan.columns.recounted(train);
        let (members, latent): (Result<Vec<Compact>, _>, _) = rayon::join(
            || (0..plan.members.len()).into_par_iter().map(member).collect(),
            || Latent::fit(train, &columns, seed, cancel),
        );
        let members = members?;
        let committee = Committee::new(train, columns, &members, &[&latent], cancel)?;
        let material = Material { sample: train, test: Some(test), committee: &committee, cancel };
        let tree = |anchor| Contexts::new(material, anchor, true);
        let (free, anchored) = rayon::join(|| tree(None), || tree(Some(&members[0])));
        drop(committee);
        let (free, anchored) = (free?, anchored?);
        let trials =
            rayon::join(|| Trial::new(&free, test), || Trial::new(&anchored.pooling(&free), test));
        let scorer = Scorer::new(&members[0].model);
        let plain_log_prob =
            test.iter().map(|(symbols, count)| count as f64 * scorer.log_prob(symbols)).sum();
        Ok(Self { members, latent, trials: trials.into(), plain_log_prob })
    }
}

/// By fold and distinct sequence: how many of its occurrences are held out.
///
/// Of a large sample the parts are smaller, but still have a few sequences if those are very long.
fn held_out_counts(sample: &Sample, folds: usize, seed: u64) -> Vec<Vec<u64>> {
    let steps = sample.distinct_length() + sample.distinct_count();
    let parts = (folds * steps / MAX_STEPS).min(sample.distinct_count() / 4).max(FOLDS);
    let mut left: Vec<u64> = sample.iter().map(|(_, count)| count).collect();
    let fold = |fold: usize| {
        let mut thinning =
            Thinning::new(1.0 / (parts - fold) as f64, seed.wrapping_add(fold as u64));
        let take = |left: &mut u64| {
            let taken = thinning.take(*left);
            *left -= taken;
            taken
        };
        left.iter_mut().map(take).collect()
    };
    (0..folds).map(fold).collect()
}

/// The held-out sequences, with very long ones cut short.
fn test_part(sample: &Sample, held_out: &[u64]) -> Sample {
    let mut test = SampleBuilder::new();
    for ((symbols, _), &count) in sample.iter().zip(held_out) {
        test.push(&symbols[..symbols.len().min(MAX_STEPS / 4)], count);
    }
    test.finish(sample.alphabet().clone())
}

#[cfg(test)]
mod tests {
    use pdfa_core::{RandomTarget, Sampler};

    use super::*;
    use crate::adaptive::predict::columns::Columns;

    /// The trees and the plain model are compared by their totals over the same steps.
    #[test]
    fn a_large_sample_gives_a_bounded_part_of_which_every_step_is_tried() {
        let mut rng = seeded_rng(1);
        let source = RandomTarget { out_degree: 30, stop: 0.02, ..RandomTarget::new(1, 30) }
            .generate(&mut rng);
        let sample = Sampler::new(&source).sample(200_000, &mut rng).unwrap();
        assert!(sample.distinct_length() > 2 * FOLDS * MAX_STEPS);
        let test = test_part(&sample, &held_out_counts(&sample, 1, 0)[0]);
        let steps = (test.symbol_count() + test.sequence_count()) as f64;
        assert!((0.8..1.2).contains(&(steps / MAX_STEPS as f64)), "{steps}");

        let cancel = &CancelToken::new();
        let committee = &Committee::new(&test, Columns::new(&test), &[], &[], cancel).unwrap();
        let material = Material { sample: &test, test: None, committee, cancel };
        let trial = Trial::new(&Contexts::new(material, None, false).unwrap(), &test);
        assert_eq!(trial.entries.iter().map(|entry| f64::from(entry.count)).sum::<f64>(), steps);
    }
}
