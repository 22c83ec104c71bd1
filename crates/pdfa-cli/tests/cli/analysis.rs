//! `info`, `distance`, `diff` and `certify`, as a user runs them.

use pdfa_core::{Alphabet, Edge, Pdfa, Row, StateId, SymbolId};
use pdfa_io::Model;
use serde_json::{Value, json};

use crate::common::{Folder, assert_within};

impl Folder {
    /// A model that emits `open`, then each of `loops` with its probability, or else stops.
    fn model(&self, file: &str, loops: &[(&str, f64)]) {
        let alphabet = Alphabet::from_names(loops.iter().map(|entry| entry.0).chain(["open"]));
        let edge = |symbol, p| Edge::new(SymbolId::new(symbol), StateId::new(1), p);
        let edges = loops.iter().enumerate().map(|(symbol, entry)| edge(symbol, entry.1));
        let stop = 1.0 - loops.iter().map(|entry| entry.1).sum::<f64>();
        let rows = [Row::new(0.0, vec![edge(loops.len(), 1.0)]), Row::new(stop, edges.collect())];
        let pdfa = Pdfa::new(alphabet, StateId::new(0), rows).unwrap();
        Model::new(pdfa).save(self.path(file)).unwrap();
    }

    fn sample(&self, model: &str, file: &str) {
        self.text(&format!("sample {model} -n 5000 --seed 1 -o {file}"));
    }
}

#[track_caller]
fn assert_close(found: &Value, expected: f64) {
    assert_within(found, expected, 1e-9);
}

#[test]
fn info_gives_the_closed_forms() {
    let folder = Folder::new();
    folder.model("a.json", &[("read", 0.5)]);
    let info = folder.json("info a.json --per-state");
    assert_eq!([&info["states"], &info["symbols"], &info["edges"]], [2, 2, 2]);
    assert_close(&info["expected_length"], 2.0);
    assert_close(&info["length_bound"], 2.0);
    assert_close(&info["length_deviation"], 2f64.sqrt());
    assert_close(&info["entropy"], 4f64.ln());
    assert_eq!(info["mu"], json!({"lower": 0.5, "upper": 0.5}));
    assert_eq!(info["likeliest"][1]["symbols"], json!(["open", "read"]));
    assert_close(&info["per_state"][1]["weight"], 2.0);
    assert!(folder.text("info a.json --effort 0").contains("the search ran out"));
    folder.fails("info a.json --effort nan", 2, &["from 0 to"]);
}

#[test]
fn distance_matches_symbols_by_name_and_explains_an_infinite_kl() {
    let folder = Folder::new();
    folder.model("a.json", &[("read", 0.5)]);
    folder.model("b.json", &[("write", 0.25), ("read", 0.5)]);
    let forward = folder.json("distance a.json b.json");
    assert_close(&forward["kl"], 2f64.ln());
    assert_close(&forward["hellinger"], (1.0 - 0.5f64.sqrt()).sqrt());
    assert_close(&forward["l1"]["lower"], 1.0);
    assert_close(&forward["l1"]["upper"], 1.0);
    assert_close(&forward["linf"]["upper"], 0.25);
    let backward = folder.json("distance b.json a.json");
    assert_eq!(
        (&backward["kl"], &backward["kl_witness"]),
        (&json!("inf"), &json!(["open", "write"]))
    );
    folder.fails("distance a.json b.json --memory 1", 1, &["raise --memory"]);
}

#[test]
fn diff_names_what_changed_and_keeps_symbols_as_text() {
    let folder = Folder::new();
    folder.model("a.json", &[("read", 0.5)]);
    folder.model("b.json", &[("\u{1b}[2J", 0.25), ("read", 0.5)]);
    let place = &folder.json("diff a.json b.json")["places"][0];
    assert_eq!((&place["share"], &place["prefix"]), (&json!(1.0), &json!(["open"])));
    assert_eq!(place["next"][0]["symbol"], "\u{1b}[2J");
    let text = folder.text("diff a.json b.json");
    assert!(text.contains("after: open") && text.contains("only in B") && !text.contains('\u{1b}'));
    assert!(folder.text("diff a.json a.json").contains("the same probability"));
}

#[test]
fn certify_bounds_a_right_and_a_wrong_model() {
    let folder = Folder::new();
    folder.model("a.json", &[("read", 0.5)]);
    folder.model("b.json", &[("write", 0.25), ("read", 0.5)]);
    folder.sample("a.json", "data.txt");
    let limits =
        |line| ["lower", "upper"].map(|end| folder.json(line)["l1"][end].as_f64().unwrap());
    let [lower, upper] = limits("certify a.json data.txt --delta 0.01");
    assert!(lower == 0.0 && upper < 0.1);
    let [lower, upper] = limits("certify b.json data.txt");
    assert!((0.9..1.0).contains(&lower) && (1.0..1.1).contains(&upper));
    assert!(folder.text("certify b.json data.txt").contains("among them"));
}

#[test]
fn certify_says_when_it_cannot_help() {
    let folder = Folder::new();
    folder.model("a.json", &[("read", 0.49), ("write", 0.49)]);
    folder.sample("a.json", "data.txt");
    assert!(folder.text("certify a.json data.txt").contains("cannot support a useful bound"));
    let assumed = folder.json("certify a.json data.txt --states 2 --mu 0.02");
    assert_eq!(assumed["useful"], true);
    assert_eq!(assumed["assumptions"].as_array().unwrap().len(), 2);

    folder.text("learn data.txt -o learned.json");
    folder.fails("certify learned.json data.txt", 1, &["learned on"]);
    folder.text("sample a.json -n 500 --seed 2 -o fresh.txt");
    assert!(folder.notes("certify learned.json fresh.txt").contains("is not noticed if"));
    assert!(folder.notes("certify a.json fresh.txt").contains("remembers no training data"));
    folder.fails("certify a.json data.txt --window 3", 1, &["not independent"]);
    folder.fails("certify a.json data.txt --delta 1", 2, &["--delta is 1"]);
    folder.fails("certify a.json data.txt --states 2", 2, &["--mu"]);
}
