use pdfa_core::{Alphabet, Pdfa, Row, Sample, StateId, SymbolId, seeded_rng};
use pdfa_detect::{Cause, Detector, Groups, calibrate, learn};
use pdfa_learn::adaptive::Learner;
use rand::Rng;

/// A job with `retries`, then `polls`, then scopes that are opened and closed.
fn job(retries: usize, polls: usize, opens: usize, closes: usize) -> String {
    let parts = [
        ("start ", 1),
        ("retry ", retries),
        ("load check ", 1),
        ("poll ", polls),
        ("open ", opens),
        ("close ", closes),
        ("done", 1),
    ];
    parts.map(|(words, times)| words.repeat(times)).concat()
}

#[test]
fn each_kind_of_fault_is_flagged_and_explained() {
    let mut rng = seeded_rng(1);
    let mut normal_job = || {
        let retries = (0..4).take_while(|_| rng.random_bool(0.4)).count();
        let scopes = rng.random_range(1..=30);
        job(retries, rng.random_range(20..=40), scopes, scopes)
    };
    let jobs: Vec<String> = (0..3000).map(|_| normal_job()).collect();
    let sample = Sample::from_sequences(jobs.iter().map(|job| job.split(' ')));
    let (pdfa, calibration) = learn(&sample, &Learner::new()).unwrap();
    let mut detector = Detector::new(&pdfa, &calibration, 0.001).unwrap();

    // Which of two true accounts is told depends on how far the learner unrolls a loop, so those
    // faults name only the symbol.
    let usual = job(1, 30, 5, 5);
    let cases = [
        (usual.replace("check", "reboot"), "unknown symbol reboot at 4: reboot for check"),
        (usual.replace("load check", "check load"), "unexpected check at 3: check for "),
        (usual.replace(" check", ""), "unexpected poll at 4: poll for check"),
        ("start retry load".to_owned(), "early end after load at 4: (end) for check"),
        (String::new(), "empty sequence at 1: (end) for start"),
        (job(40, 30, 5, 5), "retry"),
        (job(1, 200, 5, 5), "poll"),
        (job(1, 3, 5, 5), "poll"),
        (job(1, 30, 25, 22), "close"),
    ];
    let mut alphabet = pdfa.alphabet().clone();
    let mut groups = Groups::default();
    for (text, expected) in &cases {
        let symbols: Vec<_> = text.split_whitespace().map(|name| alphabet.intern(name)).collect();
        assert!(detector.judge(&symbols).anomaly, "{text}");
        let finding = detector.explain(&symbols);
        let told = format!(
            "{} at {}: {} for {}",
            finding.cause.describe(&alphabet),
            finding.position,
            finding.found(&alphabet),
            finding.expected(&alphabet)
        );
        assert!(told.contains(expected), "{told:?} lacks {expected:?}");
        groups.add(finding.clone(), 1, || text.as_str());
        groups.add(finding, u64::from(text.is_empty()) * 9, || "a later example");
    }
    let largest = &groups.into_sorted()[0];
    assert_eq!((largest.alarms, largest.example), (10, ""));
    let symbols: Vec<_> = usual.split(' ').map(|name| alphabet.intern(name)).collect();
    assert!(!detector.judge(&symbols).anomaly);
}

#[test]
fn any_sequence_can_be_explained_even_under_a_model_that_is_certain() {
    // Rounding may leave a probability just above one, and so a surprise below zero.
    let rows = [Row::new(1.0 + 1e-12, Vec::new())];
    let pdfa = Pdfa::new(Alphabet::from_names(["a"]), StateId::new(0), rows).unwrap();
    let calibration = calibrate(&pdfa, None, &Sample::from_sequences([[""; 0]])).unwrap();
    let mut detector = Detector::new(&pdfa, &calibration, 0.5).unwrap();
    let (known, unknown) = (SymbolId::new(0), SymbolId::new(1));
    let cases = [
        (vec![], Cause::EarlyEnd(None), 1),
        (vec![known], Cause::WrongStep(known), 1),
        (vec![known, unknown], Cause::UnknownSymbol(unknown), 2),
    ];
    for (symbols, cause, position) in cases {
        let finding = detector.explain(&symbols);
        assert_eq!((finding.cause, finding.position), (cause, position));
    }
}
