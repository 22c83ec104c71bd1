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
    // The first three sessions to appear could have begun before the log.
    all.splice(..0, (0..3).map(|_| service_session(&mut rng)));
    for rate in [0.001, 0.05] {
        let mut detector = Detector::new(&pdfa, &calibration, rate).unwrap();
        let (mut sessions, mut rows) = (Sessions::new(detector.clone()), BTreeMap::new());
        let mut keep = |row: Report| {
            let index: usize = row.session.parse().unwrap();
            assert!(rows.insert(index, (row.verdict, row.is_whole)).is_none());
            assert_eq!(row.finding.is_some(), row.verdict.anomaly);
        };
        let mut open: Vec<_> = all.iter().map(|session| &session[..]).enumerate().collect();
        let mut first = 0..3;
        while !open.is_empty() {
            let pick = first.next().unwrap_or_else(|| rng.random_range(0..open.len()));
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
fn sessions_that_began_before_the_log_are_judged_by_the_rest() {
    let ((pdfa, calibration), mut rng) = (service(), seeded_rng(3));
    let named = |text| ids(text, &mut service_alphabet());
    for at_once in [1, 5, 300] {
        let mut open = Vec::from_iter((0..at_once).map(|id| (id, Vec::new())));
        let events = (at_once..).take(30_000).map(|next| {
            let (id, rest) = &mut open[rng.random_range(0..at_once)];
            if rest.is_empty() {
                (*id, *rest) = (next, service_session(&mut rng));
            }
            (id.to_string(), rest.remove(0))
        });
        let mut events = Vec::from_iter(events.skip(10_000));
        let planted = |name: &str, text| {
            Vec::from_iter(named(text).into_iter().map(|symbol| (name.to_owned(), symbol)))
        };
        events.splice(..0, planted("faulty since", "read close commit logout"));
        events.extend(planted("no sign-in", "open read close logout"));
        let mut sessions = Sessions::new(Detector::new(&pdfa, &calibration, 0.001).unwrap());
        let (mut alarms, mut joined) = (Vec::new(), 0);
        for (id, symbol) in &events {
            sessions.push(Event::new(id, *symbol), &mut |row| {
                // A whole session may be a false alarm, at the rate.
                let is_whole = row.symbols[0] == named("connect")[0];
                alarms.extend((row.verdict.anomaly && !is_whole).then(|| row.session.to_owned()));
                joined += usize::from(row.lacks_start);
            });
        }
        assert_eq!(alarms, ["faulty since", "no sign-in"], "{at_once}");
        assert!(joined > at_once / 2 && joined <= at_once + 1, "{joined} of {at_once}");
    }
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
