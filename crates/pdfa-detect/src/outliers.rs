//! The unusual sequences of one unlabelled sample.

use foldhash::HashMap;
use pdfa_core::{LogEnd, Sample, SlowStep, Slowness, SymbolId};
use pdfa_learn::adaptive::{LearnError, Learner};
use pdfa_learn::cases::robust_slowness;
use pdfa_learn::waves::in_waves;

use crate::calendar::Calendar;
use crate::error::DetectError;
use crate::evidence::{Weights, edge};
use crate::examiner::{Examiner, Extent};
use crate::exceptions::{Alike, shortest_exception, stand_apart};
use crate::explain::explain;
use crate::finding::Finding;
use crate::folds::{FOLDS, Normal, held_counts};
use crate::opening::began_before_the_log;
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
    /// It is an anomaly if it stands apart from the rest. Its p-value is the share of the sample
    /// that ranks at least as high, itself included.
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
    /// How far its slowest step passes the slowest that chance would give, if few waits come near it.
    slowness: f64,
    is_apart: bool,
}

/// Ranks the sequences of `sample`, each by an automaton that was learned from nine other tenths.
///
/// The sample need not be clean. Those that stand apart from the rest, by a step, a symbol or a count
/// that next to no other comes near, are marked as anomalies and come first. A clean sample has few
/// or none, but that is a heuristic.
///
/// ```
/// use pdfa_core::Sample;
/// use pdfa_learn::adaptive::Learner;
///
/// let mut log = vec![vec!["login", "query", "logout"]; 500];
/// log.push(vec!["login", "drop", "logout"]);
/// let sample = Sample::from_sequences(log);
///
/// let first = &pdfa_detect::outliers(&sample, &Learner::new())?.ranked[0];
/// assert!(first.verdict.anomaly);
/// let cause = first.finding.as_ref().unwrap().cause;
/// assert_eq!(cause.describe(sample.alphabet()).to_string(), "unknown symbol drop");
/// # Ok::<(), pdfa_detect::DetectError>(())
/// ```
///
/// # Errors
///
/// If there are fewer than two sequences, or the learner fails.
pub fn outliers(sample: &Sample, learner: &Learner) -> Result<Outliers, DetectError> {
    outliers_with_times(sample, &[], learner)
}

/// As [`outliers`], where some of the sample's occurrences have times. One with a step that is far
/// too slow moves up, and one that an end of the log may have cut is not held to lack those events.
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
) -> Result<Outliers, DetectError> {
    if sample.sequence_count() < 2 {
        return Err(DetectError::TooFewToCompare(sample.sequence_count()));
    }
    let total = sample.sequence_count() as f64;
    // From here on, a night or a weekend in which nothing happens is no wait.
    let all_times = cases.iter().flat_map(|case| case.times).copied();
    let calendar = Calendar::of(all_times.clone());
    let working_times = Vec::from_iter(all_times.map(|time| calendar.working_time(time)));
    let (by_the_clock, mut rest) = (cases, &working_times[..]);
    let cases = &Vec::from_iter(cases.iter().map(|case| TimedCase {
        times: rest.split_off(..case.times.len()).unwrap_or_default(),
        ..*case
    }));
    let tails = |cases: &[TimedCase<'_>]| {
        robust_slowness(cases.iter().map(|case| (sample.get(case.index).0, case.times)))
    };
    let (slowness, clock_tails) = (tails(cases), tails(by_the_clock));
    let extents = extents(sample, cases, &slowness, learner)?;
    // Cases that are cut off would make it look normal to begin late or to end early.
    let mut uncut = Vec::from_iter(sample.iter().map(|(_, count)| count));
    for (case, _) in cases.iter().zip(&extents).filter(|own| *own.1 != [true; 2]) {
        uncut[case.index] = uncut[case.index].saturating_sub(1);
    }
    if 2.0 * uncut.iter().map(|&count| count as f64).sum::<f64>() < total {
        uncut = sample.iter().map(|(_, count)| count).collect();
    }
    let learned_from = sample.with_counts(|index, _| uncut[index]);
    // A distinct sequence is judged once, in the first fold that holds one of its occurrences.
    let mut is_dealt = vec![false; sample.distinct_count()];
    let mut deal = |fold| {
        let held = held_counts(sample, fold);
        let is_new =
            |&index: &usize| held[index] > 0 && !std::mem::replace(&mut is_dealt[index], true);
        (fold, (0..held.len()).filter(is_new).collect::<Vec<_>>())
    };
    let folds: Vec<_> = (0..FOLDS).map(&mut deal).filter(|fold| !fold.1.is_empty()).collect();
    let (totals, cutting) = (Totals::of(&learned_from), Cutting::new(None, sample));
    let examined = in_waves(&folds, |(fold, members)| {
        let held = held_counts(sample, *fold);
        let training = sample.with_counts(|index, _| uncut[index].saturating_sub(held[index]));
        let held_out = sample.with_counts(|index, _| uncut[index].min(held[index]));
        let tallies = totals.without(&held_out, &training).tallies(&training);
        let normal = Normal::new(learner.learn(&training)?, tallies, &training, cutting);
        let mut examiner = normal.examiner();
        let found: Vec<_> = (members.iter())
            .map(|&index| (examiner.examine(sample.get(index).0, Extent::WHOLE), uncut[index]))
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
        Vec::from_iter(members.zip(&found).map(|((index, fold), (found, _))| Scored {
            score: weights.score(found),
            index,
            case: None,
            count: sample.get(index).1,
            fold,
            extent: Extent::WHOLE,
            slow: None,
            slowness: 0.0,
            is_apart: false,
        }));
    scored.sort_unstable_by_key(|own| own.index);
    let mut examiners: Vec<_> = normals.iter().map(Normal::examiner).collect();
    let edge = edge(&found, |found| weights.score(found)).max(total.ln());
    set_apart(&mut scored, sample, (cases, &extents), &slowness, edge, &weights, &mut examiners);
    let alike = Vec::from_iter(scored.iter().map(|own| Alike {
        symbols: sample.get(own.index).0,
        count: own.count,
        extent: own.extent,
        examiner: own.fold,
        slowness: own.slowness,
    }));
    let tallies = totals.tallies(&learned_from);
    let mut whole = Examiner::new(&normals[0].pdfa, &tallies, None);
    let marks = stand_apart(&alike, &mut examiners, &tallies, &mut whole);
    scored.iter_mut().zip(marks).for_each(|(own, is_apart)| own.is_apart = is_apart);
    scored.sort_by(|a, b| b.is_apart.cmp(&a.is_apart).then(b.score.total_cmp(&a.score)));
    let (mut as_high, mut ranked) = (0.0, Vec::new());
    for tied in scored.chunk_by(|a, b| (a.is_apart, a.score) == (b.is_apart, b.score)) {
        as_high += tied.iter().map(|own| own.count as f64).sum::<f64>();
        let p_value = (as_high / total).min(1.0);
        ranked.extend(tied.iter().map(
            |&Scored { index, case, count, fold, extent, slow, is_apart, .. }| Outlier {
                index,
                case,
                count,
                verdict: Verdict { anomaly: is_apart, p_value },
                finding: (p_value <= ORDINARY || is_apart).then(|| match slow.zip(case) {
                    Some(((at, mut step), case)) => {
                        let times = by_the_clock[case].times;
                        let tail = |symbol| clock_tails.tail(step.after, symbol);
                        let usual = tail(step.symbol).or_else(|| tail(None));
                        step.usual = usual.map_or(step.usual, |tail| tail.median);
                        step.seconds = times[at] - times[at - 1];
                        Finding::slow(at, step)
                    }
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
    Ok(Outliers { ranked })
}

/// For each of `cases`: whether the log has its start, and its end, as far as the times tell.
fn extents(
    sample: &Sample,
    cases: &[TimedCase<'_>],
    slowness: &Slowness,
    learner: &Learner,
) -> Result<Vec<[bool; 2]>, LearnError> {
    if slowness.tails.is_empty() {
        return Ok(vec![[true; 2]; cases.len()]);
    }
    let pdfa = learner.learn(sample)?;
    let log_end = LogEnd::of(cases.iter().filter_map(|case| case.times.last().copied()).collect());
    let began = |case: &TimedCase<'_>| case.times.first().copied().unwrap_or(f64::INFINITY);
    let starts = Vec::from_iter(cases.iter().map(|case| (sample.get(case.index).0, began(case))));
    let extent = |(case, lacks_start): (&TimedCase<'_>, bool)| {
        let silent = case.times.last().map_or(f64::INFINITY, |&last| log_end.silence(last));
        let symbols = sample.get(case.index).0;
        let longest = slowness.longest_silence(&pdfa, symbols, crate::Detector::DEFAULT_RATE);
        [!lacks_start, longest.is_none_or(|most| silent > most)]
    };
    Ok(cases.iter().zip(began_before_the_log(&pdfa, Some(slowness), &starts)).map(extent).collect())
}

/// Takes out of `scored`, which is in the sample's order, each case whose times change its score.
/// `edge` is the score that only unusual sequences pass.
fn set_apart(
    scored: &mut Vec<Scored>,
    sample: &Sample,
    (cases, extents): (&[TimedCase<'_>], &[[bool; 2]]),
    slowness: &Slowness,
    edge: f64,
    weights: &Weights,
    examiners: &mut [Examiner<'_>],
) {
    let steps: usize = cases.iter().map(|case| case.times.len().saturating_sub(1)).sum();
    let by_chance = (steps as f64).ln();
    let exceptional = exceptional_waits(sample, cases, slowness);
    for (number, (case, &[has_start, has_end])) in cases.iter().zip(extents).enumerate() {
        let (symbols, mut own) = (sample.get(case.index).0, scored[case.index]);
        let examiner = &mut examiners[own.fold];
        let from = (!has_start).then(|| examiner.midway(symbols.iter().copied())).flatten();
        own.extent = Extent { from, has_end };
        if own.extent != Extent::WHOLE {
            own.score = weights.score(&examiner.examine(symbols, own.extent));
        }
        // A rare kind of step that is always slow is for the order of events to judge.
        let is_slow = |(_, step): &(usize, SlowStep)| {
            let own = slowness.tail(step.after, step.symbol);
            step.surprise > by_chance && own.is_none_or(|own| step.seconds > own.from)
        };
        let slow = slowness.slowest(symbols, case.times).filter(is_slow);
        if let Some((at, step)) = slow {
            let excess = SLOW_WEIGHT * (step.surprise - by_chance).ln_1p();
            if step.seconds >= exceptional[&[symbols[at - 1], symbols[at]]] {
                own.slowness = excess;
            }
            if edge + excess > own.score {
                (own.score, own.slow) = (edge + excess, slow);
            }
        }
        if own.count > 0 && (slow.is_some() || own.extent != Extent::WHOLE) {
            scored[case.index].count -= 1;
            scored.push(Scored { case: Some(number), count: 1, ..own });
        }
    }
    scored.retain(|own| own.count > 0);
}

/// For each two symbols, the shortest wait between them that stands apart from the others.
fn exceptional_waits(
    sample: &Sample,
    cases: &[TimedCase<'_>],
    slowness: &Slowness,
) -> HashMap<[SymbolId; 2], f64> {
    let mut waits = HashMap::<_, Vec<f64>>::default();
    for case in cases {
        for (&pair, [from, to]) in
            sample.get(case.index).0.array_windows().zip(case.times.array_windows())
        {
            waits.entry(pair).or_default().push(to - from);
        }
    }
    let shortest = |([after, symbol], waits): ([SymbolId; 2], Vec<f64>)| {
        let tail = slowness.tail(after, Some(symbol)).or(slowness.tail(after, None));
        let usual = tail.map_or(f64::INFINITY, |tail| tail.from + slowness.tick);
        ([after, symbol], shortest_exception(&waits, usual))
    };
    waits.into_iter().map(shortest).collect()
}
