//! Models that release 0.1.0 saved in format version 1, beside what it printed for `sessions.txt`.
//!
//! Users have files like these. Never edit them: add files for a new version beside them.

use std::path::Path;

use crate::common::{Folder, command, finish};

const CALIBRATED: [&str; 3] = ["calibrated.json", "held-out.pdfa", "windowed.pdfa"];

fn here() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/released"))
}

/// Checks the first three columns that `arguments` print, for `model` as it is and saved again.
fn assert_prints(model: &str, arguments: &[&str], results: &str) {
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
        let printed = run(&[arguments, &[path, "sessions.txt"]].concat());
        assert_eq!(columns(&printed), columns(&expected), "{model} as {path}");
    }
}

#[test]
fn version_1_gives_the_same_scores() {
    for model in CALIBRATED.into_iter().chain(["predictor.json"]) {
        assert_prints(model, &["score"], "scores.csv");
    }
}

#[test]
fn version_1_gives_the_same_p_values() {
    for model in CALIBRATED {
        assert_prints(model, &["detect", "--false-alarm", "0.01"], "verdicts.csv");
    }
}
