use pdfa_core::{Sample, seeded_rng};
use pdfa_detect::{DetectError, outliers};
use pdfa_learn::adaptive::Learner;

use crate::sources::{damage, ids, sample, service_alphabet, service_sample, service_session};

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
    let ranked = outliers(&log, &Learner::new()).unwrap().ranked;
    assert_eq!(ranked.len(), log.distinct_count());
    assert!(ranked.is_sorted_by_key(|outlier| outlier.verdict.p_value));
    let flagged = ranked
        .iter()
        .filter(|outlier| outlier.verdict.anomaly)
        .map(|outlier| log.get(outlier.index));
    let (right, wrong): (Vec<_>, Vec<_>) =
        flagged.partition(|(symbols, _)| damaged.iter().any(|other| other == symbols));
    let [right, wrong] = [right, wrong].map(|part| part.iter().map(|entry| entry.1).sum::<u64>());
    assert!(right >= 45 && wrong <= 1, "{right} and {wrong}");
}

fn marked(log: &Sample) -> u64 {
    let ranked = outliers(log, &Learner::new()).unwrap().ranked;
    assert!(ranked.is_sorted_by_key(|outlier| !outlier.verdict.anomaly));
    ranked.iter().filter(|outlier| outlier.verdict.anomaly).map(|outlier| outlier.count).sum()
}

#[test]
fn clean_logs_have_next_to_no_marks() {
    let mut rng = seeded_rng(2);
    let marks = [100, 300, 1000, 3000].repeat(5).into_iter();
    let marks = Vec::from_iter(marks.map(|size| marked(&service_sample(size, &mut rng))));
    assert!(marks.iter().sum::<u64>() <= 3, "{marks:?}");
}

#[test]
fn faults_that_come_twice_are_marked_and_a_rare_habit_is_not() {
    let (mut rng, mut alphabet) = (seeded_rng(3), service_alphabet());
    let guessing = format!("connect {}allow open read close logout", "deny ".repeat(14));
    let odd = [
        ("connect allow open lock write ack ack commit close logout", 2),
        ("connect allow open lock write", 2),
        ("connect allow open lock write full close logout", 2),
        (&guessing, 2),
        ("connect allow open share share share close logout", 30),
    ];
    let odd = odd.map(|(text, count)| vec![ids(text, &mut alphabet); count]).concat();
    let log = (0..2000).map(|_| service_session(&mut rng)).chain(odd);
    assert_eq!(marked(&sample(log, alphabet)), 8);
}

#[test]
fn identical_cases_are_no_outliers_and_one_case_is_too_few() {
    for size in [2, 11, 5000] {
        let found = outliers(&Sample::from_sequences(vec![["a"]; size]), &Learner::new()).unwrap();
        let only = &found.ranked[0];
        assert!(only.verdict.p_value == 1.0 && !only.verdict.anomaly && only.finding.is_none());
    }
    let lone = outliers(&Sample::from_sequences([["a"]]), &Learner::new());
    assert_eq!(lone.unwrap_err(), DetectError::TooFewToCompare(1));
}
