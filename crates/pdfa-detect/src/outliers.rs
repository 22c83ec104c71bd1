//! The unusual sequences of one unlabelled sample.

use pdfa_core::{Sample, SlowStep, log_end};
use pdfa_learn::adaptive::{LearnError, Learner};
use pdfa_learn::cases::robust_slowness;
use pdfa_learn::waves::in_waves;

use crate::error::{DetectError, check_rate};
use crate::evidence::{Weights, edge};
use crate::examiner::{Examiner, Extent};
use crate::explain::explain;
use crate::finding::Finding;
use crate::folds::{FOLDS, Normal, held_counts, split};
use crate::p_values::Verdict;
use crate::tallies::Totals;
use crate::windows::Cutting;

/// Sequences with a larger p-value are as ordinary as most, and there is nothing to explain.
const ORDINARY: f64 = 0.5;
/// A wait scores by the logarithm of its surprise, times this, since real waits can be so wild
/// that they would bury every fault of order.
const SLOW_WEIGHT: f64 = 2.0;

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
    /// The position of one timed case, if its times set it apart. Otherwise this stands for all
    /// other occurrences of the sequence.
    pub case: Option<usize>,
    /// The occurrences that it stands for.
    pub count: u64,
    /// Its p-value is the share of the sample that scores at least as high, itself included.
    pub verdict: Verdict,
    /// What is oddest about it, unless it is in the ordinary half of the sample.
    pub finding: Option<Finding>,
}

/// One occurrence of a sample's sequence, with the time of each symbol in seconds.
#[derive(Clone, Copy, Debug)]
pub struct TimedCase<'a> {
    /// The sequence's index in the sample.
    pub index: usize,
    /// One for each symbol.
    pub times: &'a [f64],
}

/// Some occurrences of a sequence that score alike.
#[derive(Clone, Copy)]
struct Scored {
    score: f64,
    index: usize,
    case: Option<usize>,
    count: u64,
    fold: usize,
    extent: Extent,
    /// The step that gave the score, if a slow one did.
    slow: Option<(usize, SlowStep)>,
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
    outliers_with_times(sample, &[], learner, rate)
}

/// As [`outliers`], where some of the sample's occurrences have times. One with a step that is far
/// too slow moves up, and one that may still be open is not held to have ended early.
///
/// # Errors
///
/// As for [`outliers`].
///
/// # Panics
///
/// If a case's index is not in the sample.
pub fn outliers_with_times(
    sample: &Sample,
    cases: &[TimedCase<'_>],
    learner: &Learner,
    rate: f64,
) -> Result<Outliers, DetectError> {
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
    let mut scored =
        Vec::from_iter(members.zip(&found).map(|((index, fold), (found, count))| Scored {
            score: weights.score(found),
            index,
            case: None,
            count: *count,
            fold,
            extent: Extent::Whole,
            slow: None,
        }));
    scored.sort_unstable_by_key(|own| own.index);
    let mut examiners: Vec<_> = normals.iter().map(Normal::examiner).collect();
    let edge = edge(&found, |found| weights.score(found)).max(total.ln());
    set_apart(&mut scored, sample, cases, edge, &weights, &mut examiners);
    scored.sort_by(|a, b| b.score.total_cmp(&a.score));
    let (rate, mut as_high, mut ranked) = (rate.max(1.0 / total), 0.0, Vec::new());
    for tied in scored.chunk_by(|a, b| a.score == b.score) {
        as_high += tied.iter().map(|own| own.count as f64).sum::<f64>();
        let p_value = (as_high / total).min(1.0);
        ranked.extend(tied.iter().map(
            |&Scored { index, case, count, fold, extent, slow, .. }| Outlier {
                index,
                case,
                count,
                verdict: Verdict { anomaly: p_value <= rate, p_value },
                finding: (p_value <= ORDINARY.max(rate)).then(|| match slow {
                    Some((index, step)) => Finding::slow(index, step),
                    None => explain(
                        &mut examiners[fold],
                        &weights,
                        total.ln(),
                        sample.get(index).0,
                        extent,
                    ),
                }),
            },
        ));
    }
    Ok(Outliers { ranked, rate })
}

/// Takes out of `scored`, which is in the sample's order, each case whose times change its score.
/// `edge` is the score that only unusual sequences pass.
fn set_apart(
    scored: &mut Vec<Scored>,
    sample: &Sample,
    cases: &[TimedCase<'_>],
    edge: f64,
    weights: &Weights,
    examiners: &mut [Examiner<'_>],
) {
    let slowness = robust_slowness(cases.iter().map(|case| (sample.get(case.index).0, case.times)));
    let log_end = log_end(cases.iter().filter_map(|case| case.times.last().copied()).collect());
    let steps: usize = cases.iter().map(|case| case.times.len().saturating_sub(1)).sum();
    let by_chance = (steps as f64).ln();
    for (number, case) in cases.iter().enumerate() {
        let (symbols, mut own) = (sample.get(case.index).0, scored[case.index]);
        let examiner = &mut examiners[own.fold];
        let silent = case.times.last().map_or(f64::INFINITY, |last| log_end - last);
        if slowness
            .longest_silence(examiner.automaton(), symbols)
            .is_some_and(|most| silent <= most)
        {
            own.extent = Extent::Prefix;
            own.score = weights.score(&examiner.examine(symbols, own.extent));
        }
        // A rare kind of step that is always slow is for the order of events to judge.
        let is_slow = |(_, step): &(usize, SlowStep)| {
            let own = slowness.tail(step.after, step.symbol);
            step.surprise > by_chance && own.is_none_or(|own| step.seconds > own.from)
        };
        let slow = slowness.slowest(symbols, case.times).filter(is_slow);
        let score = slow.map(|slow| edge + SLOW_WEIGHT * (slow.1.surprise - by_chance).ln_1p());
        if let Some(score) = score.filter(|&score| score > own.score) {
            (own.score, own.slow) = (score, slow);
        }
        if own.count > 0 && (own.slow.is_some() || own.extent == Extent::Prefix) {
            scored[case.index].count -= 1;
            scored.push(Scored { case: Some(number), count: 1, ..own });
        }
    }
    scored.retain(|own| own.count > 0);
}
