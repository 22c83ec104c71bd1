//! Times and open cases, on small logs whose right answer is plain.

use pdfa_api::{
    Data, DetectOptions, Event, EventLog, FitOptions, Goal, Job, LearnOptions, Learned, Model,
    PredictOptions, PredictRow, detect_summary, drift, eval, fit, learn, outliers, predict, report,
};
use pdfa_core::seeded_rng;
use rand::Rng;

const HOUR: f64 = 3600.0;
const DAY: f64 = 24.0 * HOUR;
const UNCUT: f64 = f64::INFINITY;

/// Each symbol with the time since the one before, or since the log began.
type Case = Vec<(&'static str, f64)>;

/// The events of so many cases, up to the time `cut`.
fn log(cases: u32, cut: f64, mut case: impl FnMut(u32, f64) -> Case) -> Data {
    let mut log = EventLog::new();
    for number in 0..cases {
        let (name, mut now) = (number.to_string(), 0.0);
        for (symbol, wait) in case(number, f64::from(number)) {
            now += wait;
            if now <= cut {
                log.push(Event { case: &name, symbol, time: Some(1e9 + now), line: 1 }).unwrap();
            }
        }
    }
    Data::events(log)
}

fn repeated(sequences: &[(&'static str, usize)]) -> Data {
    let words = |text: &'static str| Vec::from_iter(text.split(' '));
    Data::sequences(sequences.iter().flat_map(|&(text, count)| vec![words(text); count]))
}

/// Exponential waits of a given mean.
fn waits(seed: u64) -> impl FnMut(f64) -> f64 {
    let mut rng = seeded_rng(seed);
    move |mean| -mean * (1.0 - rng.random::<f64>()).ln()
}

fn learned(data: Data, goal: Goal, ends_with: &[&str]) -> Learned {
    let ends_with = ends_with.iter().map(|&name| name.into()).collect();
    learn(data, &LearnOptions { goal, ends_with, ..Default::default() }, &Job::new()).unwrap()
}

fn answer(model: &Model, prefix: &'static str) -> PredictRow {
    let (options, mut rows) = (PredictOptions { top: 99, ..Default::default() }, Vec::new());
    predict(model, repeated(&[(prefix, 1)]), &options, &Job::new(), &mut rows).unwrap();
    rows.remove(0)
}

/// The chance of `next` after `prefix`. An empty one is the stop.
fn chance(model: &Model, prefix: &'static str, next: &str) -> f64 {
    let row = answer(model, prefix);
    let found = row.next.iter().find(|own| own.symbol.as_deref().unwrap_or("") == next);
    found.map_or(0.0, |own| own.probability)
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

#[test]
fn a_slow_last_step_keeps_its_times_and_its_share() {
    // A third of the cases, a few strays, and a batch job.
    for (every, is_batch) in [(3, false), (100, false), (3, true)] {
        let data = log(500, UNCUT, |number, at| {
            let wait = 30.0 * DAY + if is_batch { -60.0 * at } else { 500.0 * (at % 7.0) };
            let last = (number % every == 0).then_some(("c", wait));
            [("a", 60.0 * at), ("b", HOUR)].into_iter().chain(last).collect()
        });
        let model = learned(data, Goal::Compact, &[]).model;
        let [b, c] = ["b", "c"].map(|name| model.automaton.alphabet().id(name).unwrap());
        assert_near(
            model.timing.as_ref().unwrap().wait(b, c).unwrap().spread.median,
            30.0 * DAY,
            DAY,
        );
        assert_near(chance(&model, "a b", "c"), 1.0 / f64::from(every), 0.01);
    }
}

#[test]
fn cases_that_came_after_a_batch_job_are_waiting_for_the_next() {
    let data = log(1000, 1000.0 * HOUR, |_, at| {
        vec![("a", at * HOUR), ("b", 60.0), ("c", 30.0 * DAY - (at * HOUR + 60.0) % (30.0 * DAY))]
    });
    assert_near(chance(&learned(data, Goal::Compact, &[]).model, "a b", "c"), 1.0, 0.01);
}

#[test]
fn a_placeholder_is_no_time_however_many_cases_have_it() {
    let data = log(500, UNCUT, |number, at| {
        vec![("a", at * HOUR), ("b", if number % 5 < 2 { HOUR } else { 2.5e11 - at * HOUR })]
    });
    let model = learned(data, Goal::Compact, &[]).model;
    assert_eq!(answer(&model, "a").remaining_seconds.unwrap().high, HOUR);
}

/// Cases a minute apart and a minute a step. `last` has the wait for the third step, if it comes.
fn minutes(cases: u32, begins: impl Fn(f64) -> f64, last: impl Fn(u32) -> Option<f64>) -> Data {
    log(cases, UNCUT, |number, at| {
        let last = last(number).map(|wait| ("c", wait));
        [("a", begins(at) + 60.0 * at), ("b", 60.0)].into_iter().chain(last).collect()
    })
}

fn alarms(model: &Model, data: Data) -> u64 {
    detect_summary(model, data, &DetectOptions::default(), &Job::new()).unwrap().totals.anomalies
}

#[test]
fn a_later_batch_of_cases_hides_no_early_end() {
    let model = learned(minutes(1500, |_| 0.0, |_| Some(60.0)), Goal::Detect, &[]).model;
    for later in [10, 31] {
        let begins = |at| if at < 300.0 { 0.0 } else { 200.0 * DAY };
        let data = minutes(300 + later, begins, |number| (number != 300).then_some(60.0));
        assert_eq!(alarms(&model, data), 1, "{later}");
    }
}

#[test]
fn one_slow_case_in_training_hides_no_early_end_and_no_slow_step() {
    let training = minutes(3000, |_| 0.0, |number| Some(if number == 9 { DAY } else { 60.0 }));
    let model = learned(training, Goal::Detect, &[]).model;
    for fault in [None, Some(HOUR)] {
        let last = |number| if number % 20 == 0 { fault } else { Some(60.0) };
        assert_eq!(alarms(&model, minutes(1000, |_| 0.0, last)), 50, "{fault:?}");
    }
}

#[test]
fn stalled_cases_favour_no_outcome() {
    for is_fixed in [false, true] {
        let mut wait = waits(1);
        let data = log(1000, UNCUT, |number, at| {
            let symbol = if number % 10 == 9 { "no" } else { "ok" };
            let last =
                (number % 10 >= 3).then(|| (symbol, if is_fixed { HOUR } else { wait(HOUR) }));
            [("a", at * HOUR), ("b", HOUR)].into_iter().chain(last).collect()
        });
        let model = learned(data, Goal::Compact, &["ok", "no"]).model;
        assert_near(chance(&model, "a b", "no"), 1.0 / 7.0, 0.01);
        assert!(answer(&model, "a b").remaining_seconds.unwrap().high < 3.0 * HOUR);
    }
}

#[test]
fn finished_cases_are_not_open_because_their_last_symbol_also_comes_earlier() {
    for goal in [Goal::Compact, Goal::Predict, Goal::Detect] {
        let data = log(100, UNCUT, |_, at| {
            vec![("open", at * HOUR), ("close", HOUR), ("open", 31.0 * DAY), ("close", HOUR)]
        });
        let Learned { model, summary, .. } = learned(data, goal, &[]);
        assert_eq!(summary.open_cases, None);
        assert_near(chance(&model, "open close open close", ""), 1.0, 0.01);
    }
}

#[test]
fn recent_cases_are_not_favoured_for_lacking_a_rare_or_a_slow_step() {
    let rare = log(500, UNCUT, |number, at| {
        vec![("a", at * HOUR), (if number % 100 == 40 { "x" } else { "y" }, HOUR)]
    });
    assert_near(chance(&learned(rare, Goal::Predict, &[]).model, "a", "x"), 0.01, 0.002);
    let slow = log(720, 720.0 * HOUR, |number, at| {
        vec![("a", at * HOUR), if number % 2 == 0 { ("x", 10.0 * DAY) } else { ("y", HOUR) }]
    });
    assert_near(chance(&learned(slow, Goal::Predict, &[]).model, "a", "x"), 0.5, 0.02);
}

#[test]
fn the_time_left_follows_a_rare_or_an_early_symbol() {
    for (cases, every) in [(1000, 100), (1000, 2), (20, 2)] {
        let data = log(cases, UNCUT, |number, at| {
            let (kind, wait) =
                if number % every == 0 { ("slow", 10.0 * DAY) } else { ("quick", HOUR) };
            vec![("a", at * HOUR), (kind, HOUR), ("x", HOUR), ("y", HOUR), ("done", wait)]
        });
        let model = learned(data, Goal::Compact, &[]).model;
        for (prefix, left) in [("a slow x y", 10.0 * DAY), ("a quick x y", HOUR)] {
            let found = answer(&model, prefix).remaining_seconds.unwrap();
            assert_eq!([found.low, found.high], [left; 2], "{cases} {every} {prefix}");
        }
    }
}

#[test]
fn a_model_stops_only_after_the_named_ends_and_remembers_them() {
    let (data, job) = (|| repeated(&[("a ok", 300), ("a x y", 100)]), Job::new());
    let options = LearnOptions { ends_with: vec!["ok".into()], ..Default::default() };
    let model = learn(data(), &options, &job).unwrap().model;
    let notes = job.take_notes();
    assert!(notes.iter().any(|note| note.message.to_string().contains("went on from \"y\"")));
    let saved = Model::from(pdfa_io::Model::from_bytes(model.to_bytes().unwrap()).unwrap());
    let plain = learned(data(), Goal::Compact, &[]).model;
    let small = |states| {
        let options =
            LearnOptions { max_states: std::num::NonZero::new(states), ..options.clone() };
        learn(data(), &options, &job).map(|learned| learned.model)
    };
    assert!(small(1).is_err() && small(2).unwrap().automaton.state_count() == 2);
    for model in [
        fit(&saved, data(), &FitOptions::default(), &job).unwrap(),
        fit(&plain, data(), &FitOptions { ends_with: options.ends_with.clone() }, &job).unwrap(),
        small(2).unwrap(),
        model,
    ] {
        assert!(chance(&model, "a x y", "").max(chance(&model, "a", "")) < 1e-5);
        assert_near(chance(&model, "a ok", ""), 1.0, 0.01);
    }
    assert_eq!(eval(&saved, data(), None, &job).unwrap().open_cases, Some(100));
    assert!(eval(&saved, repeated(&[("a x", 5)]), None, &job).is_err());
}

#[test]
fn open_cases_do_not_count_against_a_right_model() {
    let export = || {
        let mut wait = waits(2);
        log(1440, 1440.0 * HOUR, |_, at| {
            vec![("a", at * HOUR), ("b", wait(DAY)), ("c", wait(3.0 * DAY))]
        })
    };
    let options = LearnOptions { holdout: Some(0.3), ..Default::default() };
    let Learned { model, summary, .. } = learn(export(), &options, &Job::new()).unwrap();
    let held_out = summary.held_out.unwrap();
    assert!(held_out.certificate.l1.lower == 0.0 && held_out.accuracy == 1.0);
    let figures = eval(&model, export(), None, &Job::new()).unwrap();
    assert!(figures.model.bits_per_symbol < 0.001 && figures.open_cases > Some(70));

    // The cases that have ended are mostly the quick ones, which proves nothing against the model.
    let cut = log(3000, 3000.0 * HOUR, |number, at| {
        vec![("a", at * HOUR), if number % 2 == 0 { ("x", 90.0 * DAY) } else { ("y", HOUR) }]
    });
    let Learned { model, summary, .. } = learn(cut, &options, &Job::new()).unwrap();
    assert_near(chance(&model, "a", "x"), 0.5, 0.05);
    assert_eq!(summary.held_out.unwrap().certificate.l1.lower, 0.0);
}

#[test]
fn a_window_is_never_predicted_to_end() {
    let options =
        pdfa_api::DataOptions { window: std::num::NonZero::new(10), ..Default::default() };
    let data = Data::sequences([["a", "b", "c", "d"].repeat(500)]).options(options);
    let model = learned(data, Goal::Detect, &[]).model;
    assert_eq!(chance(&model, "a b c", ""), 0.0);
    assert_near(chance(&model, "a b c", "d"), 1.0, 0.02);
}

/// A case every six hours. From the 200th on, every other one stops early. The first `slow` take 70 days.
fn abandoned(slow: u32) -> Data {
    log(400, UNCUT, |number, at| {
        let last = ("c", if number < slow { 70.0 * DAY } else { HOUR });
        let last = (number < 200 || number % 2 == 0).then_some(last);
        [("a", at * DAY / 4.0), ("b", HOUR)].into_iter().chain(last).collect()
    })
}

#[test]
fn a_few_slow_cases_do_not_make_the_abandoned_ones_open() {
    for slow in [0, 1, 2] {
        let model = learned(abandoned(slow), Goal::Compact, &[]).model;
        assert_near(chance(&model, "a b", "c"), 0.75, 0.01);
        let changes = drift(abandoned(slow), &Default::default(), &Job::new()).unwrap().changes;
        assert_eq!(changes.len(), 1);
        assert_near(changes[0].position as f64, 201.0, 10.0);
    }
}

#[test]
fn a_weekend_is_no_slow_step_and_a_working_day_is() {
    let (mut rng, mut rows) = (seeded_rng(1), Vec::new());
    let by_the_clock = |worked: f64| {
        let day = (worked / (8.0 * HOUR)).floor();
        (day + 2.0 * (day / 5.0).floor()) * DAY + worked % (8.0 * HOUR)
    };
    let data = log(1000, UNCUT, |number, at| {
        let wait = if number == 500 { 8.0 } else { rng.random_range(0.5..2.0) };
        let [a, b] = [0.47 * at, 0.47 * at + wait].map(|hours| by_the_clock(hours * HOUR));
        vec![("a", a), ("b", b - a)]
    });
    outliers(data, &Default::default(), &Job::new(), &mut rows).unwrap();
    let marked = rows.iter().filter(|row| row.anomaly).map(|row| row.id.to_string());
    assert_eq!(Vec::from_iter(marked), ["500"]);

    // One weekend, in a log that begins on a Monday.
    let monday = 4.0 * DAY - 1e9 % (7.0 * DAY) + 9.0 * HOUR;
    let data = log(1000, UNCUT, |_, at| {
        let hours = [0.056 * at, 0.056 * at + rng.random_range(0.5..2.0)];
        let [a, b] = hours.map(|hours| by_the_clock(hours * HOUR));
        vec![("a", monday + a), ("b", b - a)]
    });
    rows.clear();
    outliers(data, &Default::default(), &Job::new(), &mut rows).unwrap();
    assert!(rows.iter().all(|row| !row.anomaly));

    // With dates alone, a day has one hour of work. The waits are still told by the clock.
    let data = log(1000, UNCUT, |number, at| {
        vec![("a", (at / 10.0).floor() * DAY), ("b", if number == 500 { 30.0 * DAY } else { DAY })]
    });
    rows.clear();
    outliers(data, &Default::default(), &Job::new(), &mut rows).unwrap();
    let first = serde_json::to_string(&rows[0]).unwrap();
    assert!(first.contains("b after 30 d") && first.contains("b after about 1 d"), "{first}");
}

/// What the days from `from` to `to` show of cases that take four steps, a day apart.
fn excerpt(from: f64, to: f64, has_last: fn(f64) -> bool) -> Data {
    log(2000, to * DAY, |_, at| {
        let steps =
            ["a", "b", "c", "d"].into_iter().zip((0..).map(|day| at / 20.0 + f64::from(day)));
        let seen = steps.filter(|&(name, day)| day >= from && (name != "d" || has_last(day)));
        let waits =
            seen.enumerate().map(|(at, (name, day))| (name, if at == 0 { day } else { 1.0 }));
        waits.map(|(name, days)| (name, days * DAY)).collect()
    })
}

#[test]
fn cases_that_a_log_cuts_off_are_not_held_against_the_model() {
    let (model, job) =
        (learned(excerpt(0.0, UNCUT, |_| true), Goal::Compact, &[]).model, Job::new());
    let found = eval(&model, excerpt(50.01, 60.01, |_| true), None, &job).unwrap();
    assert_eq!([found.midway_cases, found.open_cases], [Some(60); 2]);
    assert!(found.model.bits_per_symbol < 0.01);
    let page = report(&model, Some(excerpt(50.01, 60.01, |_| true)), &job).unwrap();
    assert!(page.html().contains("\"cutOff\":120"));
    let with_ends = learned(excerpt(0.0, UNCUT, |_| true), Goal::Compact, &["d"]).model;
    let only_open = report(&with_ends, Some(excerpt(0.0, 1.51, |_| true)), &job).unwrap();
    assert!(only_open.html().contains("\"cutOff\":0"));
    assert!(page.html().contains(&format!("\"sequences\":{}", found.sequences)));
}

#[test]
fn the_stream_watch_sees_early_ends_and_not_the_start_of_the_log() {
    let model = learned(excerpt(10.01, 50.01, |_| true), Goal::Detect, &[]).model;
    let left = |data| {
        let summary = detect_summary(&model, data, &DetectOptions::default(), &Job::new());
        summary.unwrap().totals.drift_after
    };
    assert_eq!(left(excerpt(50.01, 70.01, |_| true)), None);
    assert!(left(excerpt(50.01, 70.01, |day| day < 60.0)).is_some());
}
