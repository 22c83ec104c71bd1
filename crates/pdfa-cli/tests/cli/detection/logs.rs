use serde_json::json;

use super::{NORMAL, TODAY, alarms, rows, service};
use crate::common::Folder;

#[test]
fn a_log_is_recognised_and_the_proposed_pattern_is_its_sessions() {
    let folder = Folder::new();
    folder.write("normal.log", NORMAL);
    folder.fails(
        "learn normal.log -o m.json",
        1,
        &["raw log", "--case-pattern '\\bsid=(", "--format lines"],
    );
    folder.fails("learn normal.log --case-pattern ( -o m.json", 2, &["no regular expression"]);
    folder.fails("learn normal.log --case-pattern nothing -o m.json", 1, &["no sequences"]);
    for how in ["--case-pattern sid=(\\w+)", "--format log --case sid"] {
        assert!(
            folder.notes(&format!("cat normal.log {how} --json")).contains("1100 sequences"),
            "{how}"
        );
    }
    let whole = rows(&folder.text("cat normal.log --format log --case none --time none --json"));
    assert_eq!(whole[0]["symbols"].as_array().unwrap().len(), NORMAL.lines().count());
    let paused = "10:00:00 job began\n10:00:01 job ended\n10:05:00 job began\n";
    assert_eq!(rows(&folder.pipe("cat - --gap 1m --json", paused, 0).0).len(), 2);
}

#[test]
fn an_alarm_quotes_its_line_however_the_log_was_saved() {
    let folder = service();
    let expected = alarms(&folder.text("detect m.json today.log --json"));
    assert!(expected.len() >= 5);
    for alarm in &expected {
        let line = TODAY.lines().nth(alarm["line"].as_u64().unwrap() as usize - 1).unwrap();
        assert_eq!((&alarm["file"], &alarm["text"]), (&json!("today.log"), &json!(line)));
    }
    let as_json = |line: &str| match line.split_at_checked(20).filter(|_| line.starts_with("20")) {
        Some((time, message)) => format!("{}\n", json!({"time": time.trim(), "message": message})),
        None => String::new(),
    };
    let variants = [
        format!("\u{feff}{}", TODAY.replace('\n', "\r\n")).into_bytes(),
        // Users that the model has not met.
        TODAY.replace("for ada", "for barbara").replace("for tony", "for leslie").into_bytes(),
        [&b"starting \xff\n"[..], TODAY.as_bytes()].concat(),
        TODAY.lines().map(as_json).collect::<String>().into_bytes(),
    ];
    let told = |alarms: &[serde_json::Value]| {
        Vec::from_iter(alarms.iter().map(|row| (row["id"].clone(), row["cause"].clone())))
    };
    for variant in variants {
        assert_eq!(
            told(&alarms(&folder.pipe("detect m.json - --json", variant, 0).0)),
            told(&expected)
        );
    }
}

#[test]
fn a_case_goes_on_in_the_next_file() {
    let folder = service();
    let (old, new) = TODAY.split_at(TODAY[..TODAY.len() / 3].rfind("\n20").unwrap() + 1);
    folder.write("a.log", old);
    folder.write("b.log", new);
    let texts = |files| {
        Vec::from_iter(
            alarms(&folder.text(&format!("detect m.json {files} --json")))
                .iter()
                .map(|row| row["text"].clone()),
        )
    };
    assert_eq!(texts("a.log b.log"), texts("today.log"));
}

#[test]
fn cron_hears_of_alarms_and_not_of_an_empty_log() {
    let folder = service();
    folder.write("empty.log", "");
    folder.write("other.log", "2025-01-07 09:00:00 INFO started\n");
    for (files, status) in
        [("today.log", 3), ("today.log --summary", 3), ("empty.log", 0), ("other.log --summary", 0)]
    {
        folder.pipe(&format!("detect m.json {files} --fail-on-alarm"), "", status);
    }
    folder.pipe("detect m.json - --follow --fail-on-alarm", TODAY, 3);
    folder.pipe("detect m.json - --follow --fail-on-alarm", "", 0);
}

#[test]
fn a_fitted_detector_still_detects() {
    let folder = service();
    folder.write("later.log", NORMAL.replace("file closed", "handle closed"));
    folder.text("fit m.json later.log -o new.json");
    let ids = |model, log: String| {
        let printed = folder.pipe(&format!("detect {model} - --json"), log, 0).0;
        Vec::from_iter(alarms(&printed).iter().map(|row| row["id"].clone()))
    };
    assert_eq!(
        ids("new.json", TODAY.replace("file closed", "handle closed")),
        ids("m.json", TODAY.to_owned())
    );
}
