//! Slow, overdue and open cases.

use serde_json::Value;

use super::{alarms, rows};
use crate::common::Folder;

const HEADER: &str = "case,activity,timestamp\n";

fn event(case: &str, symbol: &str, second: usize) -> (usize, String) {
    (second, format!("{case},{symbol},{}\n", 1_700_000_000 + second))
}

/// Orders that begin 100 s apart, and are packed and then shipped after about 1,000 s each.
fn orders(count: usize) -> Vec<(usize, String)> {
    let order = |case: usize| {
        let (name, packed) = (format!("c{case}"), 100 * case + 700 + case * 7919 % 601);
        let shipped = packed + 700 + case * 104_729 % 599;
        [
            event(&name, "order", 100 * case),
            event(&name, "pack", packed),
            event(&name, "ship", shipped),
        ]
    };
    (0..count).flat_map(order).collect()
}

/// The events up to the second `cut`, in order.
fn log(mut events: Vec<(usize, String)>, cut: usize) -> String {
    events.sort();
    let kept = events.into_iter().filter(|event| event.0 <= cut).map(|event| event.1);
    HEADER.to_owned() + &String::from_iter(kept)
}

/// A detector from some 400 orders, and a log with a slow order, a stuck one and 20 under way.
fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("normal.csv", log(orders(500), 40_000));
    let notes = folder.notes("learn normal.csv --goal detect -o m.json");
    assert!(notes.contains("leaves those out"), "{notes}");
    let slow = [("order", 0), ("pack", 1000), ("ship", 21_000)]
        .map(|(symbol, at)| event("slow", symbol, at));
    folder.write(
        "today.csv",
        log([orders(500), slow.into(), vec![event("stuck", "order", 50)]].concat(), 45_000),
    );
    folder
}

fn causes(rows: &[Value]) -> Vec<String> {
    let told = |row: &Value| {
        format!("{}: {}", row["id"].as_str().unwrap(), row["cause"].as_str().unwrap())
    };
    let mut causes = Vec::from_iter(rows.iter().map(told));
    causes.sort();
    causes
}

#[test]
fn a_slow_case_and_a_stuck_one_are_alarms_and_open_ones_are_not() {
    let folder = folder();
    let expected = ["slow: slow step from pack to ship", "stuck: early end after order"];
    let printed = folder.text("detect m.json today.csv --json");
    assert_eq!(
        (causes(&alarms(&printed)), rows(&printed).len()),
        (expected.map(String::from).into(), 453)
    );
    assert_eq!(alarms(&printed)[0]["found"], "ship after 5 h 33 min");
    assert_eq!(folder.pipe("detect m.json - --json", folder.read("today.csv"), 0).0, printed);
    let (summary, notes) = folder.json_and_notes("detect m.json today.csv --summary");
    assert!(summary["anomalies"] == 2 && notes.contains("may not have ended"), "{notes}");

    // Fitting must not teach the detector that open cases are normal early ends.
    folder.notes("fit m.json normal.csv -o m.json");
    assert_eq!(causes(&alarms(&folder.text("detect m.json today.csv --json"))), expected);
}

#[test]
fn a_followed_case_is_flagged_once_it_is_overdue() {
    let folder = folder();
    let follow =
        |log: Vec<u8>| causes(&alarms(&folder.pipe("detect m.json - --follow --json", log, 0).0));
    assert_eq!(
        follow(folder.read("today.csv")),
        ["slow: overdue after pack", "stuck: overdue after order"]
    );
    let alone = vec![event("a", "order", 0), event("a", "pack", 20_000)];
    assert_eq!(follow(log(alone, usize::MAX).into()), ["a: slow step from order to pack"]);
}

#[test]
fn a_slow_case_and_a_stuck_one_are_the_first_outliers() {
    let ranked = rows(&folder().text("outliers today.csv --json"));
    assert_eq!(ranked.len(), 453);
    assert_eq!(ranked.iter().filter(|row| row["anomaly"] == true).count(), 2);
    assert_eq!(
        causes(&ranked[..2]),
        ["slow: slow step from pack to ship", "stuck: early end after order"]
    );
}

#[test]
fn cases_that_began_before_the_log_are_no_alarms() {
    let (folder, mut events) = (folder(), orders(500));
    events.retain(|event| event.0 >= 17_000);
    events.push(event("unordered", "pack", 30_000));
    events.push(event("unordered", "ship", 31_000));
    let log = log(events, usize::MAX);
    for line in ["detect m.json - --json", "detect m.json - --follow --json", "outliers - --json"] {
        let (printed, notes) = folder.pipe(line, log.as_str(), 0);
        assert_eq!(causes(&alarms(&printed)), ["unordered: unexpected pack"], "{line}");
        assert_eq!(notes.contains("begun before the log"), line.starts_with("detect"), "{notes}");
    }
}

#[test]
fn one_time_far_ahead_does_not_end_the_open_cases() {
    let folder = Folder::new();
    let cut = log(orders(500), 40_000);
    let open = |log: String| {
        folder.write("log.csv", log);
        folder.json("learn log.csv -o m.json")["open_cases"].as_u64().unwrap()
    };
    let slip = event("x", "order", 5).1
        + &event("x", "pack", 900).1
        + &event("x", "ship", 2_000_000_000).1;
    assert_eq!(open(cut.clone() + &slip), open(cut));
}

#[test]
fn a_stream_has_not_changed_just_because_its_short_cases_end_first() {
    let folder = Folder::new();
    let requests = |refused_from: usize| {
        let request = |case: usize| {
            let is_refused = case.is_multiple_of(2) || case >= refused_from;
            let (answer, wait) = if is_refused { ("refuse", 1) } else { ("grant", 5000) };
            let name = format!("c{case}");
            [event(&name, "ask", 10 * case), event(&name, answer, 10 * case + wait)]
        };
        log((0..2000).flat_map(request).collect(), usize::MAX)
    };
    folder.write("normal.csv", requests(usize::MAX));
    folder.notes("learn normal.csv --goal detect -o m.json");
    for (refused_from, has_left) in [(usize::MAX, false), (1500, true)] {
        let notes = folder.pipe("detect m.json - --follow", requests(refused_from), 0).1;
        assert_eq!(notes.contains("has left the model"), has_left, "{notes}");
    }
}
