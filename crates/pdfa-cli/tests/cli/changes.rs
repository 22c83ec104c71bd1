//! `pdfa drift` and `pdfa compare`.

use crate::common::Folder;

/// Newest first. From the 301st minute on, the night team refuses half of all cases.
fn folder() -> Folder {
    let row = |case: usize| {
        let (team, every) = if case < 300 { ("day", 20) } else { ("night", 2) };
        let answer = if case.is_multiple_of(every) { "no" } else { "yes" };
        let time = format!("2024-01-01T{:02}:{:02}", case / 60, case % 60);
        format!("c{case},ask,{time}:00,{team}\nc{case},{answer},{time}:30,{team}\n")
    };
    let folder = Folder::new();
    let rows = String::from_iter((0..500).rev().map(row));
    folder.write("log.csv", format!("case,activity,time,team\n{rows}"));
    folder
}

#[test]
fn drift_goes_by_time_and_names_the_first_case() {
    let folder = folder();
    let changes = &folder.json("drift log.csv")["changes"];
    assert_eq!(changes.as_array().unwrap().len(), 1);
    assert_eq!((&changes[0]["position"], &changes[0]["id"]), (&301.into(), &"c300".into()));
    assert_eq!(changes[0]["time"], "2024-01-01T05:00:00Z");
    folder.notes("drift log.csv -o page.html");
    assert!(String::from_utf8(folder.read("page.html")).unwrap().contains("c300"));
}

#[test]
fn counts_can_be_compared_but_have_no_order_to_drift_in() {
    let folder = Folder::new();
    folder.write("a.csv", "sequence,count\na b c,900\na b d,100\n");
    folder.write("b.csv", "sequence,count\na b c,100\na b d,900\n");
    folder.fails("drift a.csv", 1, &["in what order", "pdfa compare"]);
    let found = folder.json("compare a.csv b.csv");
    assert_eq!(found["differences"][0]["examples"].as_array().unwrap().len(), 1);
}

#[test]
fn compare_groups_by_a_column_or_by_file() {
    let folder = folder();
    let text = folder.text("compare log.csv --by team");
    assert!(text.contains("15 of 300") && text.contains("100 of 200"), "{text}");
    assert_eq!(folder.json("compare log.csv log.csv")["p_value"], 1.0);
    folder.fails("compare log.csv", 2, &["--by"]);
    folder.fails("compare log.csv --by absent", 1, &["absent"]);
}
