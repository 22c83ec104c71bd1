//! Models that releases saved, beside what they printed: 0.1.0 in format version 1 for `sessions.txt`,
//! and 0.2.0 in version 2, called `timed`, for `orders.csv`.
//!
//! Users have files like these. Never edit them: add files for a new version beside them.

use std::path::Path;

use crate::common::{Folder, command, finish};

const CALIBRATED: [&str; 3] = ["calibrated.json", "held-out.pdfa", "windowed.pdfa"];

fn here() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/released"))
}

/// Checks the first three columns that `arguments` print, for `model` as it is and saved again.
fn assert_prints(model: &str, data: &str, arguments: &[&str], results: &str) {
    let run = |arguments: &[&str]| finish(command(here(), arguments), "", 0).0;
    let columns = |text: &str| {
        Vec::from_iter(text.lines().map(|row| Vec::from_iter(row.split(',').take(3)).join(",")))
    };
    let expected = std::fs::read_to_string(here().join(model).with_extension(results)).unwrap();
    let folder = Folder::new();
    let saved_again = folder.path("again.json");
    let saved_again = saved_again.to_str().unwrap();
    run(&["convert", model, "-o", saved_again]);
    for path in [model, saved_again] {
        let printed = run(&[arguments, &[path, data]].concat());
        assert_eq!(columns(&printed), columns(&expected), "{model} as {path}");
    }
}

#[test]
fn version_1_gives_the_same_scores() {
    for model in CALIBRATED.into_iter().chain(["predictor.json"]) {
        assert_prints(model, "sessions.txt", &["score"], "scores.csv");
    }
}

#[test]
fn version_1_gives_the_same_p_values() {
    for model in CALIBRATED {
        assert_prints(model, "sessions.txt", &["detect", "--false-alarm", "0.01"], "verdicts.csv");
    }
}

#[test]
fn version_2_gives_the_same_scores_p_values_and_times() {
    let remaining = |rows: &str| {
        let parse = |row| serde_json::from_str::<serde_json::Value>(row).unwrap();
        Vec::from_iter(rows.lines().map(|row| parse(row)["remaining_seconds"].take()))
    };
    let expected = remaining(include_str!("timed.predictions.jsonl"));
    assert!(expected.iter().any(|own| own["median"].as_f64() > Some(0.0)));
    for model in ["timed.json", "timed.pdfa"] {
        assert_prints(model, "orders.csv", &["score"], "scores.csv");
        assert_prints(model, "orders.csv", &["detect", "--false-alarm", "0.1"], "verdicts.csv");
        let printed = finish(command(here(), &["predict", model, "orders.csv", "--json"]), "", 0).0;
        assert_eq!(remaining(&printed), expected);
    }
}
