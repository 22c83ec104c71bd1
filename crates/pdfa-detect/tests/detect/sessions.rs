use std::collections::BTreeMap;

use pdfa_core::{Calibration, Pdfa, SymbolId, seeded_rng};
use pdfa_detect::{Cause, Detector, Event, Report, Sessions, learn};
use pdfa_learn::adaptive::Learner;
use rand::Rng;

use crate::sources::{damage, ids, service_alphabet, service_sample, service_session};

fn service() -> (Pdfa, Calibration) {
    learn(&service_sample(5000, &mut seeded_rng(1)), &Learner::new()).unwrap()
}

#[test]
fn each_interleaved_session_gets_the_verdict_of_the_whole_once() {
    let ((pdfa, calibration), mut rng) = (service(), seeded_rng(2));
    let logout = pdfa.alphabet().id("logout").unwrap();
    let mut all: Vec<_> = (0..6000).map(|_| service_session(&mut rng)).collect();
    all.iter_mut().step_by(3).for_each(|session| damage(session, &mut rng));
    all.iter_mut().step_by(50).for_each(|session| session.insert(1, SymbolId::new(99)));
    // What follows a session's end is another session.
    all.retain(|session| !session[..session.len() - 1].contains(&logout));
    for rate in [0.001, 0.05] {
        let mut detector = Detector::new(&pdfa, &calibration, rate).unwrap();
        let (mut sessions, mut rows) = (Sessions::new(detector.clone()), BTreeMap::new());
        let mut keep = |row: Report| {
            let index: usize = row.session.parse().unwrap();
            assert!(rows.insert(index, (row.verdict, row.is_whole)).is_none());
            assert_eq!(row.finding.is_some(), row.verdict.anomaly);
        };
        let mut open: Vec<_> = all.iter().map(|session| &session[..]).enumerate().collect();
        while !open.is_empty() {
            let pick = rng.random_range(0..open.len());
            let (index, rest) = &mut open[pick];
            match rest.split_off_first() {
                Some(&symbol) => sessions.push(Event::new(&index.to_string(), symbol), &mut keep),
                None => drop(open.swap_remove(pick)),
            }
        }
        assert!(sessions.open() < all.len() / 2, "finished sessions are let go");
        sessions.end_quiet(0.0, &mut keep);
        assert_eq!((rows.len(), sessions.open()), (all.len(), 0));
        for (session, (live, is_whole)) in all.iter().zip(rows.into_values()) {
            let whole = detector.judge(session);
            assert_eq!(live.anomaly, whole.anomaly, "{session:?}");
            assert!(if is_whole { live == whole } else { live.p_value >= whole.p_value });
        }
    }
}

#[test]
fn an_alarm_comes_with_the_event_at_fault_and_quotes_it() {
    let (pdfa, calibration) = service();
    let mut sessions = Sessions::new(Detector::new(&pdfa, &calibration, 0.001).unwrap());
    let (text, mut alarms) = ("connect allow open lock commit close logout", Vec::new());
    for ((symbol, text), line) in
        ids(text, &mut service_alphabet()).into_iter().zip(text.split(' ')).zip(1..)
    {
        let event = Event { line, text, ..Event::new("s", symbol) };
        sessions.push(event, &mut |row| alarms.push((line, row.line, row.text.to_owned())));
    }
    assert_eq!(alarms, [(5, 5, "commit".to_owned())]);
}

#[test]
fn only_a_quiet_session_ends_early() {
    let (pdfa, calibration) = service();
    let detector = Detector::new(&pdfa, &calibration, 0.001).unwrap();
    let (mut sessions, mut rows) = (Sessions::new(detector).limits(2, 100), Vec::new());
    let mut keep =
        |row: Report| rows.push((row.session.to_owned(), row.finding.map(|found| found.cause)));
    let prefix = ids("connect allow open lock", &mut service_alphabet());
    for (session, time) in [("given up", 0.0), ("quiet", 1.0), ("unfinished", 2.0)] {
        prefix.iter().for_each(|&symbol| {
            sessions.push(Event { time, ..Event::new(session, symbol) }, &mut keep)
        });
    }
    sessions.end_quiet(1.5, &mut keep);
    sessions.finish(&mut keep);
    let expected = [
        ("given up", None),
        ("quiet", Some(Cause::EarlyEnd(Some(prefix[3])))),
        ("unfinished", None),
    ];
    assert_eq!(rows, expected.map(|(name, cause)| (name.to_owned(), cause)));
    assert_eq!(sessions.given_up(), 1);
}
