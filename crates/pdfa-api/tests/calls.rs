//! What the calls promise to a program. The binary's tests cover each command's results.

use std::sync::{Arc, Mutex};

use pdfa_api::message::Mention;
use pdfa_api::rows::Each;
use pdfa_api::*;
use pdfa_core::{RandomTarget, seeded_rng};

fn orders() -> Data {
    Data::path("../../fixtures/orders.csv")
}

fn random_model(states: usize, seed: u64) -> Model {
    RandomTarget::new(states, 4).generate(&mut seeded_rng(seed)).into()
}

#[test]
fn a_model_is_shared_between_threads_and_outlived_by_its_rows() {
    let model = learn(orders(), &LearnOptions::default(), &Job::new()).unwrap().model;
    let spawn = |model: Model| {
        std::thread::spawn(move || {
            let mut rows = Vec::new();
            score(&model, orders(), &Job::new(), &mut rows).map(|()| rows).unwrap()
        })
    };
    let [first, second] = [spawn(model.clone()), spawn(model)].map(|work| work.join().unwrap());
    assert!(first.len() > 100 && first == second);
}

#[test]
fn one_sequence_scores_as_it_does_in_a_file() {
    let (model, job, folder) = (random_model(6, 1), Job::new(), tempfile::tempdir().unwrap());
    let (path, options) = (folder.path().join("x.jsonl"), SampleOptions::default());
    sample_to(&model, &options, &path, &job).unwrap();
    let mut rows = Vec::new();
    score(&model, Data::path(path), &job, &mut rows).unwrap();
    let alone = sample(&model, &options, &job).unwrap().into_iter().map(|s| model.log_prob(s));
    assert_eq!(Vec::from_iter(alone), Vec::from_iter(rows.iter().map(|row| row.log_prob)));
    assert_eq!(model.log_prob(["unheard of"]), f64::NEG_INFINITY);
}

#[test]
fn a_saved_model_remembers_its_windows() {
    let windows = DataOptions { window: 3.try_into().ok(), ..DataOptions::default() };
    let learned = learn(orders().options(windows), &LearnOptions::default(), &Job::new()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    learned.model.save(folder.path().join("m.json")).unwrap();
    let mut rows = Vec::new();
    let loaded = Model::load(folder.path().join("m.json")).unwrap();
    score(&loaded, orders(), &Job::new(), &mut rows).unwrap();
    assert!(rows.iter().all(|row| row.length <= 3));
}

#[test]
fn errors_are_typed_and_name_no_flag() {
    let job = Job::new();
    let model = learn(orders(), &LearnOptions::default(), &job).unwrap().model;
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("package.json"), "{}").unwrap();
    let holdout = LearnOptions { holdout: Some(f64::NAN), ..LearnOptions::default() };
    let tight = DistanceOptions { memory: 1, ..DistanceOptions::default() };
    let cases = [
        (learn(orders(), &holdout, &job).err(), ErrorKind::Usage, "holdout"),
        (
            certify(&model, orders(), &Default::default(), &job).err(),
            ErrorKind::Unsuitable,
            "holdout",
        ),
        (
            calibrate(&model, orders(), &Default::default(), &job).err(),
            ErrorKind::Unsuitable,
            "goal",
        ),
        (distance(&model, &model, &tight, &job).err(), ErrorKind::Limit, "memory"),
        (model.save(folder.path().join("package.json")).err(), ErrorKind::FileExists, "force"),
    ];
    for (error, kind, option) in cases {
        let (error, mut mentioned) = (error.unwrap(), false);
        error.message().worded(|mention| {
            mentioned |= matches!(mention, Mention::Option { name, .. } if name == option);
            String::new()
        });
        assert!(error.kind() == kind && mentioned && !error.to_string().contains("--"), "{error}");
    }
    let error = Model::load("absent.json").unwrap_err();
    assert_eq!(error.cause::<std::io::Error>().unwrap().kind(), std::io::ErrorKind::NotFound);
    assert_eq!(error.path(), Some("absent.json".as_ref()));
}

#[test]
fn a_call_cancelled_at_any_stage_fails() {
    let (a, b) = (random_model(30, 1), random_model(30, 2));
    let options = LearnOptions { holdout: Some(0.2), memory: 400, ..LearnOptions::default() };
    let endless = SampleOptions { number: u64::MAX, ..SampleOptions::default() };
    let hard = DistanceOptions { effort: 1e6, ..DistanceOptions::default() };
    type Call<'a> = &'a dyn Fn(&Job) -> Option<Error>;
    let learning: Call = &|job| learn(orders(), &options, job).err();
    let calls: [(&str, Call); 7] = [
        ("reading", learning),
        ("learning", learning),
        ("counting", learning),
        ("certifying", learning),
        ("drawing", &|job| sample_into(&a, &endless, std::io::sink(), job).err()),
        ("comparing", &|job| distance(&a, &b, &hard, job).err()),
        ("analysing", &|job| info(&a, &InfoOptions::default(), job).err()),
    ];
    for (stage, call) in calls {
        let job = Job::new();
        let token = job.token().clone();
        let job = job.on_progress(move |progress| {
            if progress.stage == stage {
                token.cancel();
            }
        });
        assert_eq!(call(&job).map(|error| error.kind()), Some(ErrorKind::Cancelled), "{stage}");
    }
}

#[test]
fn a_search_that_would_take_hours_ends_when_cancelled() {
    let (a, b, job) = (random_model(30, 1), random_model(30, 2), Job::new());
    let token = job.token().clone();
    std::thread::spawn(move || {
        std::thread::sleep(std::time::Duration::from_millis(100));
        token.cancel();
    });
    let hard = DistanceOptions { effort: 1e6, ..DistanceOptions::default() };
    assert_eq!(distance(&a, &b, &hard, &job).unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn rows_stop_at_the_one_that_cancels() {
    let (job, seen) = (Job::new(), Arc::new(Mutex::new(0)));
    let mut sink = Each(|_: ScoreRow| {
        *seen.lock().unwrap() += 1;
        job.token().cancel();
        Ok(())
    });
    let error = score(&random_model(3, 1), orders(), &job, &mut sink).unwrap_err();
    assert_eq!((error.kind(), *seen.lock().unwrap()), (ErrorKind::Cancelled, 1));
}
