//! Differences, drift and departures, on logs whose truth is known.

use std::ops::Range;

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
fn a_gradual_change_need_not_be_steady() {
    let curve = |case: usize| 1.0 / (1.0 + ((10_000.0 - case as f64) / 1000.0).exp());
    let found = ranges(&failing(20_000, 2, 0.01, curve));
    assert!(matches!(found[..], [[2000..8000, 12_000..18_000]]), "{found:?}");
}

#[test]
fn many_changes_do_not_average_out() {
    let found =
        ranges(&failing(8000, 6, 0.01, |case| if case / 125 % 2 == 0 { 0.05 } else { 0.95 }));
    assert_eq!(found.len(), 63, "{found:?}");
}

#[test]
fn a_new_last_step_is_found_at_the_end_of_a_log() {
    let case =
        |case| ((0..if case < 1900 { 3 } else { 4 }).map(SymbolId::new).collect(), Vec::new());
    assert_eq!(ranges(&study((0..2000).map(case), 0.01)), [[1900, 1900]]);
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

/// Sessions that begin at each whole time of `starts`, with a mean `wait` between events, as far as
/// a log from 0 to 3,000 has them. The chances of a failure and of a read depend on the moment.
fn under_way(starts: Range<i32>, wait: f64, chances: impl Fn(f64) -> [f64; 2]) -> [Study; 2] {
    let mut rng = seeded_rng(5);
    let mut cases = Vec::from_iter(starts.map(|start| {
        let (mut now, mut events) = (f64::from(start), Vec::new());
        for symbol in [0, 1, 2, 0, 2, 0, 2, 3, 4] {
            if symbol % 2 == 0 || rng.random_bool(chances(now)[symbol / 2]) {
                events.extend((0.0..3000.0).contains(&now).then_some((SymbolId::new(symbol), now)));
                now -= wait * (1.0 - rng.random::<f64>()).ln();
            }
        }
        events.into_iter().unzip::<_, _, Vec<_>, Vec<_>>()
    }));
    cases.retain(|case| !case.0.is_empty());
    cases.sort_by(|a, b| a.1[0].total_cmp(&b.1[0]));
    let untimed = cases.iter().map(|case| (case.0.clone(), Vec::new()));
    [study(untimed, 0.01), study(cases.into_iter(), 0.01)]
}

fn ranges(study: &Study) -> Vec<[usize; 2]> {
    study.drift().unwrap().iter().map(|change| [change.during.start, change.during.end]).collect()
}

#[test]
fn a_change_that_catches_cases_under_way_is_one_range() {
    for study in under_way(0..2400, 25.0, |now| [if now < 1200.0 { 0.1 } else { 0.8 }; 2]) {
        let found = ranges(&study);
        assert!(matches!(found[..], [[850..1100, 1140..1260]]), "{found:?}");
    }
}

#[test]
fn two_sharp_changes_stay_two() {
    let chances = |now| [1400.0, 1700.0].map(|at| if now < at { 0.05 } else { 0.95 });
    for study in under_way(0..2900, 0.01, chances) {
        let found = ranges(&study);
        assert!(matches!(found[..], [[1390..1410, _], [1690..1710, _]]), "{found:?}");
    }
}

#[test]
fn an_export_with_cases_under_way_at_both_ends_has_only_its_own_change() {
    for study in under_way(-1000..3000, 25.0, |_| [0.3; 2]) {
        assert_eq!(study.drift().unwrap(), []);
    }
    for study in under_way(-1000..3000, 25.0, |now| [if now < 1500.0 { 0.1 } else { 0.6 }, 0.3]) {
        let found = study.drift().unwrap();
        assert!(
            matches!(&found[..], [change] if (1550..1750).contains(&change.position)),
            "{found:?}"
        );
    }
}

#[test]
fn the_counts_of_a_change_include_cases_that_are_cut_off() {
    let case = |case: usize| {
        let symbols = [0, if case < 1000 { 2 } else { 1 }, 3, 4].map(SymbolId::new);
        (symbols[..if case < 1900 { 4 } else { 2 }].to_vec(), Vec::new())
    };
    let found = study((0..2000).map(case), 0.01).drift().unwrap();
    assert!(found.len() == 1 && found[0].position == 1000, "{found:?}");
    assert!(found[0].differences.iter().any(|own| own.seen == [[0, 1000], [1000, 1000]]));
}

#[test]
fn a_study_can_be_cancelled_after_its_model_is_learned() {
    let (mut log, mut rng, cancel) = (Log::default(), seeded_rng(0), CancelToken::new());
    (0..100).for_each(|_| log.push(&session(0.5, &mut rng), &[]));
    let study = Study::new(log, &Alphabet::from_names(NAMES), 0.01, 0, cancel.clone()).unwrap();
    cancel.cancel();
    assert!(study.drift().is_err() && study.compare(&[50, 50]).is_err());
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

/// The first symbol decides the last, across `steps` that vary. `is_swapped` turns that round.
fn linked(is_swapped: bool, steps: usize, rng: &mut SeededRng) -> (Vec<SymbolId>, Vec<f64>) {
    let (first, mut symbols) = (rng.random_bool(0.5), Vec::new());
    symbols.push(usize::from(first));
    symbols.extend((0..rng.random_range(steps..=2 * steps)).map(|_| 2));
    symbols.push(3 + usize::from(first != is_swapped));
    (symbols.into_iter().map(SymbolId::new).collect(), Vec::new())
}

#[test]
fn a_swapped_rule_is_found_though_all_cases_together_show_no_rule() {
    let mut rng = seeded_rng(7);
    for (half, steps) in [(25, 0), (500, 0), (500, 1), (500, 10)] {
        let study = study((0..2 * half).map(|case| linked(case >= half, steps, &mut rng)), 0.01);
        let found = study.compare(&[half, half]).unwrap();
        let first = &found.differences[0];
        let shares = first.seen.iter().map(|[taken, visits]| *taken as f64 / *visits as f64);
        assert_eq!(shares.map(|share| share * (1.0 - share)).sum::<f64>(), 0.0, "{found:?}");
        assert!(found.p_value <= 0.01 && first.among.is_some() == (steps > 0), "{found:?}");
        assert_eq!(ranges(&study), [[half; 2]]);
    }
}

/// Cases of three events that begin at whole times, up to the time `cut`.
fn timed(
    starts: Range<usize>,
    cut: f64,
    mut wait: impl FnMut(usize) -> f64,
) -> impl Iterator<Item = (Vec<SymbolId>, Vec<f64>)> {
    starts.map(move |case| {
        let second = case as f64 + wait(case);
        let events = [(0, case as f64), (2, second), (4, second + wait(case))].into_iter();
        events.filter(|own| own.1 < cut).map(|(symbol, at)| (SymbolId::new(symbol), at)).unzip()
    })
}

#[test]
fn a_change_in_waits_alone_is_found_and_a_weekend_is_none() {
    let mut rng = seeded_rng(8);
    let mut about = |mean: f64| -mean * (1.0 - rng.random::<f64>()).ln();
    let slower = timed(0..3000, 3000.0, |case| about(if case < 1800 { 2.0 } else { 5.0 }));
    let found = study(slower, 0.01).drift().unwrap();
    assert!(matches!(&found[..], [only] if only.position.abs_diff(1800) < 50), "{found:?}");
    assert!(matches!(found[0].differences[0].waits[..], [1.0..2.0, 3.0..4.0]), "{found:?}");

    let fixed = timed(0..1000, f64::MAX, |case| if case < 300 { 1.0 } else { 2.0 });
    assert_eq!(ranges(&study(fixed, 0.01)), [[300; 2]]);
    let weekly = timed(0..3000, 3000.0, |case| about(if case % 210 < 150 { 2.0 } else { 20.0 }));
    assert_eq!(study(weekly, 0.01).drift().unwrap(), []);
}

#[test]
fn open_cases_are_no_difference_between_periods_and_early_ends_are() {
    let mut rng = seeded_rng(9);
    let mut wait = |_| -50.0 * (1.0 - rng.random::<f64>()).ln();
    let p_value =
        |cases: Vec<_>| study(cases.into_iter(), 0.01).compare(&[1000; 2]).unwrap().p_value;
    let mut cases = Vec::from_iter(timed(0..2000, 2000.0, &mut wait));
    assert!(p_value(cases.clone()) > 0.01);
    let exports = [timed(0..1000, 1000.0, &mut wait).collect(), cases[1000..].to_vec()];
    assert!(p_value(exports.concat()) > 0.01);
    for (symbols, times) in cases[1000..].iter_mut().step_by(10) {
        symbols.truncate(2);
        times.truncate(2);
    }
    assert!(p_value(cases) <= 0.01);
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
