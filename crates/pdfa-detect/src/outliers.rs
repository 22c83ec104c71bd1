//! The unusual sequences of one unlabelled sample.

use pdfa_core::Sample;
use pdfa_learn::adaptive::{LearnError, Learner};
use pdfa_learn::waves::in_waves;

use crate::error::{DetectError, check_rate};
use crate::evidence::Weights;
use crate::examiner::Extent;
use crate::explain::explain;
use crate::finding::Finding;
use crate::folds::{FOLDS, Normal, held_counts, split};
use crate::p_values::Verdict;
use crate::tallies::Totals;
use crate::windows::Cutting;

/// Sequences with a larger p-value are as ordinary as most, and there is nothing to explain.
const ORDINARY: f64 = 0.5;

/// The distinct sequences of a sample, each judged by the others.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outliers {
    /// The most unusual first.
    pub ranked: Vec<Outlier>,
    /// The rate asked for, or the share of one sequence if that is more.
    pub rate: f64,
}

/// How unusual one distinct sequence is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outlier {
    /// Its index in the sample.
    pub index: usize,
    /// Its p-value is the share of the sample that scores at least as high, itself included.
    pub verdict: Verdict,
    /// What is oddest about it, unless it is in the ordinary half of the sample.
    pub finding: Option<Finding>,
}

/// Ranks the sequences of `sample`, each by an automaton that was learned from nine other tenths.
///
/// The sample need not be clean. The share `rate` of it, at most, is marked as anomalies.
///
/// ```
/// use pdfa_core::Sample;
/// use pdfa_learn::adaptive::Learner;
///
/// let mut log = vec![vec!["login", "query", "logout"]; 500];
/// log.push(vec!["login", "drop", "logout"]);
/// let sample = Sample::from_sequences(log);
///
/// let first = &pdfa_detect::outliers(&sample, &Learner::new(), 0.001)?.ranked[0];
/// let cause = first.finding.as_ref().unwrap().cause;
/// assert_eq!(cause.describe(sample.alphabet()).to_string(), "unknown symbol drop");
/// # Ok::<(), pdfa_detect::DetectError>(())
/// ```
///
/// # Errors
///
/// If `rate` is not between 0 and 1, there are fewer than two sequences, or the learner fails.
pub fn outliers(sample: &Sample, learner: &Learner, rate: f64) -> Result<Outliers, DetectError> {
    check_rate(rate)?;
    if sample.sequence_count() < 2 {
        return Err(DetectError::TooFewToCompare(sample.sequence_count()));
    }
    let total = sample.sequence_count() as f64;
    // A distinct sequence is judged once, in the first fold that holds one of its occurrences.
    let mut is_dealt = vec![false; sample.distinct_count()];
    let mut deal = |fold| {
        let held = held_counts(sample, fold);
        let is_new =
            |&index: &usize| held[index] > 0 && !std::mem::replace(&mut is_dealt[index], true);
        (fold, (0..held.len()).filter(is_new).collect::<Vec<_>>())
    };
    let folds: Vec<_> = (0..FOLDS).map(&mut deal).filter(|fold| !fold.1.is_empty()).collect();
    let (totals, cutting) = (Totals::of(sample), Cutting::new(None, sample));
    let examined = in_waves(&folds, |(fold, members)| {
        let (training, held_out) = split(sample, &held_counts(sample, *fold));
        let tallies = totals.without(&held_out, &training).tallies(&training);
        let normal = Normal::new(learner.learn(&training)?, tallies, &training, cutting);
        let mut examiner = normal.examiner();
        let members = members.iter().map(|&index| sample.get(index));
        let found: Vec<_> = members
            .map(|(symbols, count)| (examiner.examine(symbols, Extent::Whole), count))
            .collect();
        Ok((normal, found))
    });
    let (normals, found): (Vec<_>, Vec<Vec<_>>) =
        examined.into_iter().collect::<Result<_, LearnError>>()?;
    let found: Vec<_> = found.into_iter().flatten().collect();
    let weights = Weights::fitted(&found, normals[0].scoring);

    let members = folds
        .iter()
        .enumerate()
        .flat_map(|(fold, (_, members))| members.iter().map(move |&index| (index, fold)));
    let mut scored: Vec<_> =
        members.zip(&found).map(|(at, found)| (weights.score(&found.0), at)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    let mut examiners: Vec<_> = normals.iter().map(Normal::examiner).collect();
    let (rate, mut as_high, mut ranked) = (rate.max(1.0 / total), 0.0, Vec::new());
    for tied in scored.chunk_by(|a, b| a.0 == b.0) {
        as_high += tied.iter().map(|&(_, (index, _))| sample.get(index).1 as f64).sum::<f64>();
        let p_value = (as_high / total).min(1.0);
        ranked.extend(tied.iter().map(|&(_, (index, fold))| Outlier {
            index,
            verdict: Verdict { anomaly: p_value <= rate, p_value },
            finding: (p_value <= ORDINARY.max(rate)).then(|| {
                explain(
                    &mut examiners[fold],
                    &weights,
                    total.ln(),
                    sample.get(index).0,
                    Extent::Whole,
                )
            }),
        }));
    }
    Ok(Outliers { ranked, rate })
}
