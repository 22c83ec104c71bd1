//! Differences, drift and departures, on logs whose truth is known.

use pdfa_core::{Alphabet, CancelToken, Sample, SeededRng, SymbolId, seeded_rng};
use pdfa_detect::change::{Log, StreamWatch, Study};
use pdfa_learn::adaptive::Learner;
use rand::Rng;

const NAMES: [&str; 5] = ["open", "fail", "login", "read", "close"];

/// A session whose reads come in bursts, so that its steps depend on each other.
fn session(fails: f64, rng: &mut SeededRng) -> Vec<SymbolId> {
    let reads = if rng.random_bool(0.05) { 30 } else { rng.random_range(0..3) };
    let counts = [1, usize::from(rng.random_bool(fails)), 1, reads, 1];
    (0..5).flat_map(|symbol| vec![SymbolId::new(symbol); counts[symbol]]).collect()
}

fn study(cases: impl Iterator<Item = (Vec<SymbolId>, Vec<f64>)>, rate: f64) -> Study {
    let mut log = Log::default();
    cases.for_each(|(symbols, times)| log.push(&symbols, &times));
    Study::new(log, &Alphabet::from_names(NAMES), rate, 0, CancelToken::new()).unwrap()
}

fn failing(cases: usize, seed: u64, rate: f64, fails: impl Fn(usize) -> f64) -> Study {
    let mut rng = seeded_rng(seed);
    study((0..cases).map(|case| (session(fails(case), &mut rng), Vec::new())), rate)
}

#[test]
fn one_source_gives_findings_no_more_often_than_the_rate() {
    let studies: Vec<_> = (0..60).map(|seed| failing(200, seed, 0.1, |_| 0.2)).collect();
    let drifts = studies.iter().filter(|study| !study.drift().unwrap().is_empty()).count();
    let differ =
        studies.iter().filter(|own| own.compare(&[50, 150]).unwrap().p_value <= 0.1).count();
    assert!(drifts <= 13 && differ <= 13, "{drifts} and {differ} of 60");
}

#[test]
fn a_change_that_comes_back_is_found_twice() {
    let study = failing(3000, 1, 0.01, |case| if (1200..1700).contains(&case) { 0.6 } else { 0.1 });
    let found: Vec<_> = study.drift().unwrap().iter().map(|change| change.position).collect();
    assert!(matches!(found[..], [1170..1230, 1670..1730]), "{found:?}");
}

#[test]
fn a_gradual_change_is_one_range() {
    let ramp = |case: usize| 0.05 + 0.8 * ((case as f64 - 2000.0) / 2000.0).clamp(0.0, 1.0);
    let found = failing(6000, 2, 0.01, ramp).drift().unwrap();
    let during: Vec<_> =
        found.iter().map(|change| [change.during.start, change.during.end]).collect();
    assert!(matches!(during[..], [[1700..2300, 3700..4300]]), "{during:?}");
}

#[test]
fn cases_cut_off_at_either_end_are_no_change() {
    let mut rng = seeded_rng(3);
    let cut = |case| {
        let whole = session(0.2, &mut rng);
        let kept = match case {
            ..60 => 2..whole.len(),
            1940.. => 0..2,
            _ => 0..whole.len(),
        };
        (whole[kept].to_vec(), Vec::new())
    };
    assert_eq!(study((0..2000).map(cut), 0.01).drift().unwrap(), []);
}

#[test]
fn differences_have_the_counts_and_waits_of_the_data() {
    let case = |case: usize| {
        let (fails, wait) = if case < 200 {
            (case.is_multiple_of(10), 1.0)
        } else {
            (case.is_multiple_of(2), 60.0)
        };
        ([0, if fails { 1 } else { 2 }, 4].map(SymbolId::new).to_vec(), vec![0.0, 5.0, 5.0 + wait])
    };
    let study = study((0..300).map(case), 0.01);
    let found = study.compare(&[200, 100]).unwrap();
    let is = |name, symbol| study.model().alphabet().id(name) == symbol;
    let fail = found.differences.iter().find(|own| is("fail", own.symbol)).unwrap();
    assert!(found.p_value <= 0.01 && fail.seen == [[20, 200], [50, 100]], "{found:?}");
    assert!(
        found.differences.iter().any(|own| is("close", own.symbol) && own.waits == [1.0, 60.0])
    );
}

#[test]
fn the_smallest_logs_have_nothing_to_report() {
    assert!((1..4).all(|cases| failing(cases, 0, 0.01, |_| 0.5).drift().unwrap().is_empty()));
    assert!(failing(2, 0, 0.01, |case| case as f64).compare(&[1, 1]).unwrap().p_value > 0.9);
}

#[test]
fn a_stream_is_quiet_until_it_changes_and_then_soon_reported() {
    let mut rng = seeded_rng(4);
    let mut named =
        |fails| Vec::from_iter(session(fails, &mut rng).iter().map(|id| NAMES[id.index()]));
    let model =
        Learner::new().learn(&Sample::from_sequences((0..3000).map(|_| named(0.1)))).unwrap();
    let mut watch = StreamWatch::new(&model, 3000, 0.001);
    let mut observe = |fails| {
        watch.observe(&Vec::from_iter(
            named(fails).iter().filter_map(|name| model.alphabet().id(name)),
        ))
    };
    assert!((0..50_000).all(|_| observe(0.1).is_none()));
    assert!((0..50).any(|_| observe(1.0).is_some()));
}
