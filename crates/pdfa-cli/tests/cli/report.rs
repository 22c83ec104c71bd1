//! `report` and `diff -o`: the data in their pages.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::common::{Folder, assert_within};

/// Its names would break a page that took them for markup. State 1 backs off to state 0.
const MODEL: &str = r#"{"version": 1, "states": [
    {"stop": 0.1, "edges": [["log in", 1, 0.8], ["</script>", 2, 0.1]]},
    {"stop": 0, "edges": [["<img src=x>", 2, 0.55], ["<!--<script>", 1, 0]],
     "backoff": {"row": 0, "weight": 0.5}},
    {"stop": 0.9, "edges": [["a, b &amp;", 0, 0.1]]}]}"#;

const DATA: &str = r#"{"id": "usual", "symbols": ["log in", "<img src=x>"], "count": 7}
{"id": "<b>odd</b>", "symbols": ["log in", "</script>"]}
{"id": "new", "symbols": ["log in", "/* data */", "log in"], "count": 2}
"#;

impl Folder {
    /// Holds `a.json`, a changed `b.json` and `data.jsonl`.
    fn with_two_models() -> Self {
        let folder = Self::new();
        let changed =
            MODEL.replace("1, 0.8], [\"</script>\", 2, 0.1", "1, 0.5], [\"</script>\", 2, 0.4");
        for (name, text) in [("a.json", MODEL), ("b.json", &changed), ("data.jsonl", DATA)] {
            folder.write(name, text);
        }
        folder
    }

    fn page(&self, arguments: &str) -> PathBuf {
        self.text(&format!("{arguments} -o page.html"));
        self.path("page.html")
    }

    /// The JSON in a page, up to where a browser would end it.
    fn data(&self, arguments: &str) -> Value {
        let page = fs::read_to_string(self.page(arguments)).unwrap();
        let rest = page.split_once(r#"type="application/json">"#).unwrap().1;
        serde_json::from_str(rest.split_once('<').unwrap().0).unwrap()
    }
}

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
fn a_failure_harms_no_file() {
    let folder = Folder::with_two_models();
    fs::write(folder.path("old.html"), "old").unwrap();
    for arguments in [
        "report a.json -o a.json",
        "report b.json a.json -o a.json",
        "diff b.json a.json -o a.json",
        "report a.json absent.txt -o old.html --force",
        "diff a.json data.jsonl -o old.html --force",
    ] {
        folder.fails(arguments, 1, &[]);
        let read = |name| fs::read_to_string(folder.path(name)).unwrap();
        assert_eq!([read("a.json"), read("old.html")], [MODEL, "old"], "{arguments}");
    }
}
