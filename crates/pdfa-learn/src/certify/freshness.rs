//! Recognising the data that a model was learned on.

use std::f64::consts::TAU;

use foldhash::HashMap;
use pdfa_core::{Cases, Fingerprint, Sample};

use super::CertifyError;
use super::rate::Rate;

/// The evidence needed to refuse, in nats: about one fresh sample in a million has as much.
const EVIDENCE: f64 = 12.0;

/// Checks that `data` is not the sample that `training` describes, and shares no large part with it.
///
/// This is a heuristic, and passing does not show that the data is fresh: a small overlap, made of
/// common sequences, goes unnoticed. [`check_fresh_cases`] looks at ids as well.
///
/// # Errors
///
/// If the data is the same, repeats more of the training data's one-off sequences than fresh data
/// from any source would, or has counts that are closer to its counts.
pub fn check_fresh(training: &Fingerprint, data: &Sample) -> Result<(), CertifyError> {
    let own = Fingerprint::of(data);
    // A source with only one sequence gives the same sample every time.
    if own.matches(training) && data.distinct_count() > 1 {
        return Err(CertifyError::TrainingData { sequences: own.sequences });
    }
    // Among the hashes up to this one, the fingerprint lists every training singleton.
    let window =
        training.singletons.get(Fingerprint::SINGLETONS - 1).map_or(u64::MAX, |&last| last);
    let mut matched = Rate { hits: 0.0, trials: 0.0 };
    let mut pairs = Rate { hits: 0.0, trials: own.sequences as f64 };
    for (hash, count) in Fingerprint::hashes(data) {
        pairs.hits += f64::from(count == 2);
        if count == 1 && hash <= window {
            matched.trials += 1.0;
            matched.hits += f64::from(training.singletons.contains(&hash));
        }
    }
    // No sequence occurs exactly once in `size` draws with a larger chance than this.
    let size = training.sequences as f64;
    let by_size = (1.0 - 1.0 / size).powf(size - 1.0);
    // Where few sequences occur twice within the data, few occur once in each of two samples.
    let expected = 2.0 * size * pairs.upper(EVIDENCE / 2.0) * (window as f64 / u64::MAX as f64);
    let chance = by_size.min(expected / matched.trials);
    if matched.observed() > chance && matched.evidence_against(chance) > EVIDENCE {
        let (found, marked) = (matched.hits as u64, training.singletons.len());
        return Err(CertifyError::OverlapsTraining { found, marked });
    }
    if agreement([&training.buckets, &own.buckets]) > EVIDENCE {
        return Err(CertifyError::MatchesTooWell);
    }
    Ok(())
}

/// Checks that the `cases` of `data` are not those of the training data. Ids alone prove nothing,
/// since fresh cases may be numbered from 1 again, so it asks whether they have the same sequences.
///
/// # Errors
///
/// If more of them do than chance allows.
pub fn check_fresh_cases(
    training: &Fingerprint,
    data: &Sample,
    cases: &Cases,
) -> Result<(), CertifyError> {
    let mut shares: HashMap<u64, f64> =
        training.cases.0.values().map(|&hash| (hash, 0.0)).collect();
    for (hash, count) in Fingerprint::hashes(data) {
        shares.entry(hash).and_modify(|share| *share = count as f64 / data.sequence_count() as f64);
    }
    // A bet on each shared id that its sequence is the same, which is fair if ids tell nothing.
    let shared = (training.cases.0.iter())
        .filter_map(|(id, hash)| Some((cases.0.get(id)? == hash, shares[hash])))
        .filter(|&(_, chance)| chance > 0.0);
    let odds = |(is_same, chance): (bool, f64)| 0.2 + if is_same { 0.8 / chance } else { 0.0 };
    if shared.clone().map(odds).map(f64::ln).sum::<f64>() > EVIDENCE {
        return Err(CertifyError::RepeatsCases { found: shared.filter(|case| case.0).count() });
    }
    Ok(())
}

/// Minus the log of Chernoff's bound on two independent samples having counts as alike as these.
///
/// Given a bucket's total, its count in the first sample is binomial. Those counts are independent
/// but for their sum, which costs the chance of that sum.
fn agreement(buckets: [&[u64]; 2]) -> f64 {
    let [first, second] = buckets.map(|counts| counts.iter().map(|&n| n as f64).sum::<f64>());
    if first == 0.0 || second == 0.0 || buckets[0].len() != buckets[1].len() {
        return 0.0;
    }
    let share = first / (first + second);
    let cells: Vec<[f64; 2]> = (buckets[0].iter().zip(buckets[1]))
        .map(|(&own, &other)| [own as f64, own as f64 + other as f64])
        .filter(|cell| cell[1] > 0.0)
        .collect();
    let square =
        |own: f64, total: f64| (own - share * total).powi(2) / (total * share * (1.0 - share));
    let chi_square: f64 = cells.iter().map(|&[own, total]| square(own, total)).sum();
    let log_mean = |total: f64, tilt: f64| {
        let deviation = (total * share * (1.0 - share)).sqrt();
        if deviation > 30.0 {
            return -(1.0 + 2.0 * tilt).ln() / 2.0;
        }
        let ln_factorial = |n: f64| libm::lgamma(n + 1.0);
        let term = |own: f64| {
            let ways = ln_factorial(total) - ln_factorial(own) - ln_factorial(total - own);
            let mass = ways + own * share.ln() + (total - own) * (-share).ln_1p();
            (mass - tilt * square(own, total)).exp()
        };
        let from = (share * total - 6.0 * deviation - 2.0).floor().max(0.0);
        let counts = (0..).map(|step| from + f64::from(step));
        let last = (share * total + 6.0 * deviation + 2.0).min(total);
        counts.take_while(|&own| own <= last).map(term).sum::<f64>().ln()
    };
    let at_tilt = |tilt: f64| {
        -tilt * chi_square - cells.iter().map(|cell| log_mean(cell[1], tilt)).sum::<f64>()
    };
    let best = (-2..8).map(|power| at_tilt(2f64.powi(power))).fold(0.0, f64::max);
    best - (TAU * (first * (1.0 - share) + 1.0)).ln() / 2.0
}
