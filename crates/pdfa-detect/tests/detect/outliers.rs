use pdfa_core::{Sample, seeded_rng};
use pdfa_detect::{DetectError, outliers};
use pdfa_learn::adaptive::Learner;

use crate::sources::{damage, sample, service_alphabet, service_sample, service_session};

#[test]
fn damaged_cases_come_first() {
    let mut rng = seeded_rng(1);
    let possible = service_sample(100_000, &mut rng);
    let is_possible = |symbols: &[_]| possible.iter().any(|(other, _)| other == symbols);
    let mut damaged = Vec::new();
    while damaged.len() < 50 {
        let mut session = service_session(&mut rng);
        damage(&mut session, &mut rng);
        damaged.extend((!is_possible(&session)).then_some(session));
    }
    let log = (0..4950).map(|_| service_session(&mut rng)).chain(damaged.clone());
    let log = sample(log, service_alphabet());
    let ranked = outliers(&log, &Learner::new(), 0.01).unwrap().ranked;
    assert_eq!(ranked.len(), log.distinct_count());
    assert!(ranked.is_sorted_by_key(|outlier| outlier.verdict.p_value));
    let flagged = ranked
        .iter()
        .filter(|outlier| outlier.verdict.anomaly)
        .map(|outlier| log.get(outlier.index));
    let (right, wrong): (Vec<_>, Vec<_>) =
        flagged.partition(|(symbols, _)| damaged.iter().any(|other| other == symbols));
    let [right, wrong] = [right, wrong].map(|part| part.iter().map(|entry| entry.1).sum::<u64>());
    assert!(right >= 45 && right + wrong <= 50, "{right} and {wrong}");
}

#[test]
fn identical_cases_are_no_outliers_and_one_case_is_too_few() {
    for size in [2, 11, 5000] {
        let found =
            outliers(&Sample::from_sequences(vec![["a"]; size]), &Learner::new(), 0.001).unwrap();
        let only = &found.ranked[0];
        assert!(only.verdict.p_value == 1.0 && !only.verdict.anomaly && only.finding.is_none());
    }
    let lone = outliers(&Sample::from_sequences([["a"]]), &Learner::new(), 0.001);
    assert_eq!(lone.unwrap_err(), DetectError::TooFewToCompare(1));
}
