use pdfa_core::{Alphabet, Sample, seeded_rng};
use pdfa_detect::{Cause, Detector, learn, refit};
use pdfa_learn::adaptive::Learner;
use rand::Rng;

use crate::sources::{chain, ids, sample, service_alphabet, service_sample, service_session};

#[test]
fn many_mildly_odd_steps_add_up() {
    let mut rng = seeded_rng(1);
    let mut draw = |chances| chain(rng.random_range(40..80), chances, &mut rng);
    let normal = sample((0..3000).map(|_| draw([0.8, 0.1])), Alphabet::numbered(12));
    let (pdfa, calibration) = learn(&normal, &Learner::new()).unwrap();
    let mut detector = Detector::new(&pdfa, &calibration, 0.001).unwrap();
    // Every step and every symbol's count is an ordinary one.
    let odd: Vec<_> = (0..100).map(|_| draw([0.2, 0.4])).collect();
    let told = odd.iter().filter(|symbols| {
        detector.judge(symbols).anomaly
            && matches!(detector.explain(symbols).cause, Cause::UnlikelySteps(_))
    });
    let told = told.count();
    assert!(told >= 80, "{told}");
}

#[test]
fn an_unknown_symbol_weighs_by_how_often_new_ones_turn_up() {
    let p_values = [0, 10, 300].map(|novel| {
        let (mut rng, mut alphabet) = (seeded_rng(1), service_alphabet());
        let mut sessions: Vec<_> = (0..3000).map(|_| service_session(&mut rng)).collect();
        for (index, session) in sessions.iter_mut().take(novel).enumerate() {
            session.insert(1, alphabet.intern(&format!("banner{index}")));
        }
        let (pdfa, calibration) =
            learn(&sample(sessions, alphabet.clone()), &Learner::new()).unwrap();
        let mut detector = Detector::new(&pdfa, &calibration, 0.005).unwrap();
        // However common new symbols are, they hide no other fault, in the same session or another.
        for text in ["connect allow logout", "connect new allow open lock commit close logout"] {
            assert!(detector.judge(&ids(text, &mut alphabet)).anomaly, "{novel}: {text}");
        }
        detector.judge(&ids("connect new allow open read close logout", &mut alphabet)).p_value
    });
    assert!(
        p_values[0] < 0.001 && (0.001..0.01).contains(&p_values[1]) && p_values[2] > 0.03,
        "{p_values:?}"
    );
}

#[test]
fn a_fault_is_caught_although_the_training_data_has_it() {
    let (mut rng, mut alphabet) = (seeded_rng(2), service_alphabet());
    let faults =
        ["connect allow drop logout", "connect allow open lock write ack commit close logout"];
    let faults = faults.map(|text| ids(text, &mut alphabet));
    let sessions =
        (0..5000).map(|_| service_session(&mut rng)).chain(faults.clone()).chain(faults.clone());
    let (pdfa, calibration) = learn(&sample(sessions, alphabet), &Learner::new()).unwrap();
    let mut detector = Detector::new(&pdfa, &calibration, 0.002).unwrap();
    assert!(faults.iter().all(|fault| detector.judge(fault).anomaly));
}

#[test]
fn a_refitted_detector_accepts_the_new_behaviour_and_keeps_its_rate() {
    let mut rng = seeded_rng(3);
    let (old, earlier) = learn(&service_sample(3000, &mut rng), &Learner::new()).unwrap();
    let mut alphabet = service_alphabet();
    let audit = alphabet.intern("audit");
    let mut audited = |size| -> Sample {
        sample(
            (0..size).map(|_| [service_session(&mut rng), vec![audit]].concat()),
            alphabet.clone(),
        )
    };
    let (pdfa, calibration) = refit(&old, &earlier, &audited(3000), None).unwrap();
    let mut detector = Detector::new(&pdfa, &calibration, 0.01).unwrap();
    let fresh = audited(10_000);
    let flagged = fresh.iter().filter(|(symbols, _)| detector.judge(symbols).anomaly);
    assert!(flagged.map(|(_, count)| count).sum::<u64>() <= 130);
    assert!(
        detector
            .judge(&ids("connect allow open lock commit close logout audit", &mut alphabet))
            .anomaly
    );
}
