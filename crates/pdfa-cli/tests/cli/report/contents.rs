//! What the pages hold.

use std::fs;

use serde_json::{Value, json};

use super::MODEL;
use crate::common::{Folder, assert_within};

#[track_caller]
fn assert_close(found: &Value, expected: f64) {
    assert_within(found, expected, 1e-6);
}

#[test]
fn the_figures_are_those_of_the_other_commands() {
    let folder = Folder::with_two_models();
    let (info, eval) = (folder.json("info a.json"), folder.json("eval a.json data.jsonl"));
    let (page, diff) = (folder.data("report a.json data.jsonl"), folder.data("diff a.json b.json"));
    let distance = folder.json("distance a.json b.json");
    for (found, expected) in [
        (&page["views"][0]["meanLength"], &info["expected_length"]),
        (&page["views"][0]["entropy"], &info["entropy"]),
        (&page["fit"]["bits"], &eval["bits_per_symbol"]),
        (&page["fit"]["impossible"], &eval["impossible"]),
        (&diff["differences"]["kl"], &distance["kl"]),
        (&diff["differences"]["hellinger"], &distance["hellinger"]),
    ] {
        assert_close(found, expected.as_f64().unwrap());
    }
}

#[test]
fn lengths_and_surprises_match_those_worked_by_hand() {
    let page = Folder::with_two_models().data("report a.json data.jsonl");
    assert_close(&page["lengths"]["model"][1], 0.1 * 0.9);
    assert_close(&page["lengths"]["data"][2], 0.8);
    assert_close(&page["views"][0]["likeliest"][0]["logProb"], f64::ln(0.8 * 0.55 * 0.9));
    let surprises = page["fit"]["surprises"].as_array().unwrap();
    let found =
        surprises.iter().map(|found| json!([found["id"], found["position"], found["count"]]));
    assert_eq!(
        Value::from_iter(found),
        json!([["new", 1, 2], ["<b>odd</b>", 1, 1], ["usual", 1, 7]])
    );
    assert_close(&surprises[1]["probability"], 0.5 * 0.1);
}

#[test]
fn a_large_model_gives_a_small_page_of_its_busiest_part() {
    let folder = Folder::with_random_model(20_000);
    let view = &folder.data("report random.pdfa")["views"][0];
    assert!(folder.path("page.html").metadata().unwrap().len() < 4 << 20);
    let rows = view["rows"].as_object().unwrap();
    let busiest = rows.values().map(|row| row["visits"].as_f64().unwrap()).fold(0.0, f64::max);
    let opening = &view["levels"][view["opening"].as_u64().unwrap() as usize];
    let source = |step: &Value| step.as_str().unwrap().split_once(':').unwrap().0.to_owned();
    let drawn: Vec<String> = opening["steps"].as_array().unwrap().iter().map(source).collect();
    assert!(drawn.iter().any(|state| rows[state]["visits"] == busiest));
    assert!(drawn.len() < 200 && opening["hiddenMass"].as_f64().unwrap() > 0.1);
}

#[test]
fn a_failure_harms_no_file() {
    let folder = Folder::with_two_models();
    fs::write(folder.path("old.html"), "old").unwrap();
    for arguments in [
        "report a.json -o a.json",
        "report b.json a.json -o a.json",
        "diff b.json a.json -o a.json",
        "report a.json absent.txt -o old.html",
        "diff a.json data.jsonl -o old.html",
    ] {
        folder.fails(arguments, 1, &[]);
        let read = |name| fs::read_to_string(folder.path(name)).unwrap();
        assert_eq!([read("a.json"), read("old.html")], [MODEL, "old"], "{arguments}");
    }
}
