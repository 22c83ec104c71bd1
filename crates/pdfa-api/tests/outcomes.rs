//! Outcomes and times, on a simulated process whose true figures are known.

use pdfa_api::{
    Data, Event, EventLog, FitOptions, Goal, InfoOptions, Job, LearnOptions, Model, PredictOptions,
    PredictRow, eval, fit, info, learn, predict,
};
use pdfa_core::seeded_rng;
use rand::Rng;

const DAY: f64 = 86_400.0;
const LN_2: f64 = std::f64::consts::LN_2;

/// Applications that begin over 60 days, with only the events up to `cut`. A review ends in a slow
/// approval with the chance that `approves` gives for the day, and otherwise in a quick rejection.
fn applications(cases: usize, cut: f64, seed: u64, approves: impl Fn(f64) -> f64) -> Data {
    let (mut rng, mut log) = (seeded_rng(seed), EventLog::new());
    for case in 0..cases {
        let (mut day, case) = (60.0 * case as f64 / cases as f64, case.to_string());
        let rest: &[(&str, f64)] = if rng.random_bool(approves(day)) {
            &[("approve", 12.0), ("pay", 4.0)]
        } else {
            &[("reject", 2.0)]
        };
        for &(symbol, mean) in [("apply", 0.0), ("review", 10.0)].iter().chain(rest) {
            day -= mean * (1.0 - rng.random::<f64>()).ln();
            if day <= cut {
                log.push(Event { case: &case, symbol, time: Some(1e9 + day * DAY), line: 1 })
                    .unwrap();
            }
        }
    }
    Data::events(log)
}

fn steady(cut: f64, seed: u64) -> Data {
    applications(6000, cut, seed, |_| 0.6)
}

fn answer(model: &Model, prefix: &[&str]) -> PredictRow {
    let (options, mut rows) =
        (PredictOptions { reach: vec!["approve".into()], ..Default::default() }, Vec::new());
    predict(model, Data::sequences([prefix]), &options, &Job::new(), &mut rows).unwrap();
    rows.remove(0)
}

fn approval(model: &Model) -> f64 {
    answer(model, &["apply"]).reach.unwrap()["approve"]
}

fn median_days(model: &Model, symbol: &str) -> f64 {
    let steps = info(model, &InfoOptions::default(), &Job::new()).unwrap().time.unwrap().steps;
    steps.iter().find(|step| step.symbol == symbol).unwrap().seconds.median / DAY
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

#[test]
fn finished_cases_give_outcomes_and_times() {
    let learned = learn(steady(f64::INFINITY, 1), &LearnOptions::default(), &Job::new()).unwrap();
    let model = Model::from(pdfa_io::Model::from_bytes(learned.model.to_bytes().unwrap()).unwrap());
    assert!(model == learned.model && learned.summary.open_cases.is_none());
    assert_near(approval(&model), 0.6, 0.02);
    assert_near(answer(&model, &["apply"]).remaining_steps.unwrap(), 2.6, 0.03);

    let approved = answer(&model, &["apply", "review", "approve"]).remaining_seconds.unwrap();
    for (found, share) in [(approved.low, 0.1), (approved.median, 0.5), (approved.high, 0.9)] {
        assert_near(found / DAY / (-4.0 * f64::ln(1.0 - share)), 1.0, 0.12);
    }
    assert_eq!(answer(&model, &["apply", "review", "reject"]).remaining_seconds.unwrap().high, 0.0);
    let figures =
        eval(&model, steady(f64::INFINITY, 2), None, &Job::new()).unwrap().remaining_time.unwrap();
    assert_near(figures.in_range, 0.8, 0.02);

    let untimed = Data::sequences([["apply", "review", "reject"]]);
    assert_eq!(
        fit(&model, untimed, &FitOptions::default(), &Job::new()).unwrap().timing,
        model.timing
    );
}

#[test]
fn counts_carry_their_cases() {
    let (model, job) = (
        learn(steady(f64::INFINITY, 9), &LearnOptions::default(), &Job::new()).unwrap().model,
        Job::new(),
    );
    let part = |seed| {
        let counts =
            pdfa_api::count(&model, steady(40.0, seed), &FitOptions::default(), &job).unwrap();
        pdfa_api::Counts::from_bytes(&counts.to_bytes()).unwrap()
    };
    let [forward, backward] = [[1, 2], [2, 1]].map(|[first, second]| {
        let mut counts = part(first);
        counts.merge(&part(second)).unwrap();
        pdfa_api::fit_counts(&model, &counts, None, &FitOptions::default(), &job).unwrap()
    });
    assert!(forward.automaton == backward.automaton);
    assert!(forward.timing == backward.timing && forward.timing != model.timing);
    assert_near(approval(&forward), 0.6, 0.03);
}

#[test]
fn a_detector_that_is_fitted_from_counts_stays_calibrated() {
    let (options, job) = (LearnOptions { goal: Goal::Detect, ..Default::default() }, Job::new());
    let (model, options) =
        (learn(steady(f64::INFINITY, 1), &options, &job).unwrap().model, FitOptions::default());
    let counts = pdfa_api::count(&model, steady(f64::INFINITY, 2), &options, &job).unwrap();
    let fit_with = |normal| pdfa_api::fit_counts(&model, &counts, normal, &options, &job);
    let whole = fit(&model, steady(f64::INFINITY, 2), &options, &job).unwrap();
    assert!(fit_with(Some(steady(f64::INFINITY, 2))).unwrap().calibration == whole.calibration);
    assert!(whole.calibration.is_some() && fit_with(None).is_err());
    let error = fit(&model, Data::sequences([["other", "words"]]), &options, &job).unwrap_err();
    assert!(error.to_string().contains("no symbol in common"), "{error}");
}

#[test]
fn a_slow_step_stands_out_and_normal_ones_keep_to_their_p_values() {
    let model =
        learn(steady(f64::INFINITY, 1), &LearnOptions::default(), &Job::new()).unwrap().model;
    let (slowness, mut rng) = (model.timing.as_ref().unwrap().slowness(), seeded_rng(7));
    let symbols =
        ["apply", "review", "reject"].map(|name| model.automaton.alphabet().id(name).unwrap());
    let slowest = |review: f64, reject: f64| {
        let found = slowness.slowest(&symbols, &[0.0, review * DAY, (review + reject) * DAY]);
        found.map_or((0, 1.0), |(position, step)| (position, slowness.p_value(step.surprise)))
    };
    let planted = slowest(7.0, 20.0 * 2.0 * LN_2);
    assert!(planted.0 == 2 && planted.1 < 0.001, "{planted:?}");
    let mut wait = |mean: f64| -mean * (1.0 - rng.random::<f64>()).ln();
    let alarms = (0..20_000).filter(|_| slowest(wait(10.0), wait(2.0)).1 <= 0.01).count();
    assert!((50..=230).contains(&alarms), "{alarms}");
}

#[test]
fn detect_names_a_slow_step_within_its_rate() {
    let (options, job) = (LearnOptions { goal: Goal::Detect, ..Default::default() }, Job::new());
    let model = learn(steady(f64::INFINITY, 1), &options, &job).unwrap().model;
    let (rate, mut log, mut rows) = (
        pdfa_api::DetectOptions { false_alarm: 0.01, ..Default::default() },
        EventLog::new(),
        Vec::new(),
    );
    for (line, (symbol, day)) in (1..).zip([("apply", 0.0), ("review", 140.0), ("reject", 141.0)]) {
        log.push(Event { case: "A", symbol, time: Some(day * DAY), line }).unwrap();
    }
    pdfa_api::detect(&model, Data::events(log), &rate, &job, &mut rows).unwrap();
    let told = (rows[0].cause.as_deref(), rows[0].found.as_deref(), rows[0].line);
    assert_eq!(told, (Some("slow step from apply to review"), Some("review after 140 d"), Some(2)));
    let normal = pdfa_api::detect_summary(&model, steady(f64::INFINITY, 2), &rate, &job).unwrap();
    assert!(normal.totals.anomalies <= 60);
    assert_eq!(
        normal.findings.iter().map(|group| group.count).sum::<u64>(),
        normal.totals.anomalies
    );
}

#[test]
fn an_unknown_symbol_is_passed_over_or_stands_in() {
    let model =
        learn(steady(f64::INFINITY, 1), &LearnOptions::default(), &Job::new()).unwrap().model;
    for (prefix, clean) in [
        (&["apply", "phone", "review"][..], &["apply", "review"][..]),
        (&["apply", "audit", "approve"], &["apply", "review", "approve"]),
    ] {
        let (found, expected) = (answer(&model, prefix), answer(&model, clean));
        assert_eq!((found.next, found.reach), (expected.next, expected.reach));
        assert_eq!(found.unknown.unwrap(), prefix[1]);
    }
}

#[test]
fn open_cases_are_not_taken_for_ended() {
    let ends_with = vec!["pay".to_owned(), "reject".to_owned()];
    let whole =
        learn(steady(f64::INFINITY, 9), &LearnOptions::default(), &Job::new()).unwrap().model;
    let learned = [
        LearnOptions::default(),
        LearnOptions { goal: Goal::Predict, ..Default::default() },
        LearnOptions { ends_with, ..Default::default() },
    ]
    .map(|options| learn(steady(40.0, 3), &options, &Job::new()).unwrap());
    let open = learned.each_ref().map(|learned| learned.summary.open_cases.unwrap() as f64);
    assert!(open[2] > 0.4 * 4000.0);
    open.iter().for_each(|own| assert_near(own / open[2], 1.0, 0.03));
    let refitted = fit(&whole, steady(40.0, 3), &FitOptions::default(), &Job::new()).unwrap();
    for model in learned.iter().map(|learned| &learned.model).chain([&refitted]) {
        assert_near(approval(model), 0.6, 0.03);
        for (symbol, mean) in [("review", 10.0), ("approve", 12.0), ("reject", 2.0), ("pay", 4.0)] {
            assert_near(median_days(model, symbol) / (mean * LN_2), 1.0, 0.15);
        }
    }
}

#[test]
fn last_symbols_settle_it_where_there_are_no_times() {
    let cases = [
        (&["apply", "review"][..], 500),
        (&["apply", "review", "approve"], 300),
        (&["apply", "review", "reject"], 100),
    ];
    let data = || Data::sequences(cases.iter().flat_map(|&(symbols, count)| vec![symbols; count]));
    let options =
        LearnOptions { ends_with: vec!["approve".into(), "reject".into()], ..Default::default() };
    let learned = learn(data(), &options, &Job::new()).unwrap();
    assert_eq!((learned.summary.open_cases, &learned.model.timing), (Some(500), &None));
    assert_near(approval(&learned.model), 0.75, 0.01);
    let fitting = FitOptions { ends_with: options.ends_with.clone() };
    assert_near(approval(&fit(&learned.model, data(), &fitting, &Job::new()).unwrap()), 0.75, 0.01);
    let options = LearnOptions { goal: Goal::Detect, ..options };
    assert_near(approval(&learn(data(), &options, &Job::new()).unwrap().model), 0.75, 0.01);
}

#[test]
fn recent_cases_are_favoured_only_after_a_change() {
    let options = LearnOptions { goal: Goal::Predict, ..Default::default() };
    for (late, tolerance, is_favoured) in [(0.6, 0.02, false), (0.2, 0.08, true)] {
        let (data, job) = (
            applications(6000, f64::INFINITY, 4, |day| if day < 50.0 { 0.6 } else { late }),
            Job::new(),
        );
        assert_near(approval(&learn(data, &options, &job).unwrap().model), late, tolerance);
        let says_so = job
            .take_notes()
            .iter()
            .any(|note| note.message.to_string().contains("predict next symbols better"));
        assert_eq!(says_so, is_favoured);
    }
}

#[test]
fn a_log_that_is_too_large_to_hold_gives_the_same_figures() {
    let options = LearnOptions { memory: 1 << 20, ..Default::default() };
    let model =
        learn(applications(150_000, 60.0, 5, |_| 0.6), &options, &Job::new()).unwrap().model;
    assert_near(approval(&model), 0.6, 0.015);
    assert_near(median_days(&model, "approve") / (12.0 * LN_2), 1.0, 0.06);
}
