use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use super::{ORDERS, SERVICE, SESSION, assert_close, objects, pdfa, run};

#[test]
fn score_gives_a_row_for_each_sequence_and_names_unknown_symbols() {
    let input = format!("{SESSION}connect reboot\nconnect logout\n");
    let (csv, notes) = run(&["score", SERVICE, "-"], &input, 0);
    let rows: Vec<_> = csv.lines().collect();
    assert_eq!(
        [rows[0], rows[2], rows[3]],
        ["id,length,log_prob,unknown", "2,2,-inf,reboot", "3,2,-inf,"]
    );
    assert!(notes.contains("\"reboot\"") && notes.contains("2 impossible"), "{notes}");

    let rows = objects(&["score", SERVICE, "-", "--json"], &input);
    assert_close(&rows[0]["log_prob"], 0.2025f64.ln());
    assert_eq!(rows[1], json!({"id": "2", "length": 2, "log_prob": "-inf", "unknown": "reboot"}));
}

#[test]
fn steps_add_up_to_the_score() {
    let steps = objects(&["score", SERVICE, "-", "--steps", "--json"], SESSION);
    let total: f64 = steps.iter().map(|step| step["log_prob"].as_f64().unwrap()).sum();
    assert_close(&total.into(), 0.2025f64.ln());
    assert_eq!((&steps[4]["symbol"], &steps[4]["surprise_bits"]), (&json!("close"), &json!(1.0)));
    assert_eq!((&steps[6]["position"], &steps[6]["symbol"]), (&json!(7), &Value::Null));
}

#[test]
fn text_stays_text_in_a_spreadsheet() {
    let cases = [
        ("=1+1", "'=1+1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("-2+3", "'-2+3"),
        ("+a,\"b\"\nc", "'+a,\"b\"\nc"),
        ("-2.5", "-2.5"),
        ("a=b", "a=b"),
    ];
    for (text, written) in cases {
        let input = json!({"id": text, "symbols": [text]}).to_string();
        let csv = run(&["score", SERVICE, "-"], &input, 0).0;
        let row = csv::Reader::from_reader(csv.as_bytes()).records().next().unwrap().unwrap();
        assert_eq!((&row[0], &row[3]), (written, written));
        assert_eq!(objects(&["score", SERVICE, "-", "--json"], &input)[0]["id"], text);
    }
}

#[test]
fn a_line_is_answered_before_the_next_arrives_and_a_closed_pipe_is_no_error() {
    let commands: [&[&str]; 3] = [
        &["score", SERVICE, "-", "--json"],
        &["predict", SERVICE, "-"],
        &["detect", SERVICE, "-", "--json", "--calibrate", "service-normal.txt"],
    ];
    for arguments in commands {
        let mut child = pdfa(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut input = child.stdin.take().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        for id in 1..=3 {
            input.write_all(SESSION.as_bytes()).unwrap();
            assert!(lines.next().unwrap().unwrap().starts_with(&format!("{{\"id\":\"{id}\"")));
        }
        drop(lines);
        input.write_all(SESSION.as_bytes()).unwrap();
        drop(input);
        assert!(child.wait().unwrap().success(), "{arguments:?}");
    }
}

#[test]
fn no_data_to_evaluate_is_an_error_with_no_output() {
    let (printed, notes) = run(&["eval", SERVICE, "-"], "", 1);
    assert!(printed.is_empty() && notes.contains("no sequences"), "{notes}");
}

#[test]
fn eval_counts_stop_as_a_symbol_and_sets_impossible_sequences_aside() {
    let found =
        &objects(&["eval", SERVICE, "-", "--json"], &format!("{SESSION}{SESSION}connect reboot\n"))
            [0];
    assert_eq!((&found["sequences"], &found["impossible"]), (&json!(3), &json!(1)));
    assert_eq!(found["unknown_symbols"], json!(["reboot"]));
    assert_close(&found["bits_per_symbol"], -0.2025f64.log2() / 7.0);
    assert_close(&found["perplexity"], 0.2025f64.powf(-1.0 / 7.0));
    assert_close(&found["baselines"]["uniform"]["perplexity"], 14.0);
    assert_close(&found["baselines"]["uniform"]["accuracy"], 1.0 / 14.0);

    let none = &objects(&["eval", SERVICE, "-", "--json"], "connect reboot\n")[0];
    assert_eq!(none["bits_per_symbol"], "inf");
}

#[test]
fn the_true_model_beats_the_baselines_in_their_order() {
    let found =
        &objects(&["eval", ORDERS, "orders-test.csv", "--train", "orders.csv", "--json"], "")[0];
    let baselines = ["trigram", "unigram", "uniform"].map(|name| &found["baselines"][name]);
    let all = || [found].into_iter().chain(baselines);
    assert!(all().map(|row| row["bits_per_symbol"].as_f64().unwrap()).is_sorted());
    assert!(all().map(|row| -row["accuracy"].as_f64().unwrap()).is_sorted());
}
