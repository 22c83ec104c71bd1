//! The commands that put a model to work, on models whose answers are known.

mod detect;
mod predict;
mod score;

use std::path::Path;
use std::process::Command;

use serde_json::Value;

const ORDERS: &str = "orders-target.json";
const SERVICE: &str = "service-target.json";
/// Under the service's automaton this has probability 0.9 x 0.6 x 0.5 x 0.75.
const SESSION: &str = "connect auth_ok open read close logout\n";

/// `pdfa`, in the folder of the fixtures.
fn pdfa(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pdfa"));
    command
        .args(arguments)
        .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures"));
    command
}

/// Standard output and standard error, after checking the exit status.
#[track_caller]
fn run(arguments: &[&str], input: &str, status: i32) -> (String, String) {
    let assert =
        assert_cmd::Command::from_std(pdfa(arguments)).write_stdin(input).assert().code(status);
    let text = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).unwrap();
    (text(&assert.get_output().stdout), text(&assert.get_output().stderr))
}

#[track_caller]
fn objects(arguments: &[&str], input: &str) -> Vec<Value> {
    run(arguments, input, 0).0.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
fn assert_close(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < 1e-12, "{found} for {expected}");
}
