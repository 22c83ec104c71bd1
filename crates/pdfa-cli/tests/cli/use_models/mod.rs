//! The commands that put a model to work, on models whose answers are known.

mod detect;
mod predict;
mod score;

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::common::{assert_within, command, finish};

const ORDERS: &str = "orders-target.json";
const SERVICE: &str = "service-target.json";
/// Under the service's automaton this has probability 0.9 x 0.6 x 0.5 x 0.75.
const SESSION: &str = "connect auth_ok open read close logout\n";

/// `pdfa`, in the folder of the fixtures.
fn pdfa(arguments: &[&str]) -> Command {
    command(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures"), arguments)
}

/// Standard output and standard error, after checking the exit status.
#[track_caller]
fn run(arguments: &[&str], input: &str, status: i32) -> (String, String) {
    finish(pdfa(arguments), input, status)
}

#[track_caller]
fn objects(arguments: &[&str], input: &str) -> Vec<Value> {
    run(arguments, input, 0).0.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
fn assert_close(found: &Value, expected: f64) {
    assert_within(found, expected, 1e-12);
}
