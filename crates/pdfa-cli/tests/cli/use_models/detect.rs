use serde_json::json;

use super::{ORDERS, SERVICE, SESSION, objects, run};

#[test]
fn any_model_detects_once_it_is_calibrated() {
    assert!(run(&["detect", SERVICE, "-"], SESSION, 1).1.contains("--calibrate"));
    run(&["detect", SERVICE, "-", "--false-alarm", "1"], SESSION, 2);

    let input = format!("{SESSION}\nconnect auth_ok open\nconnect =evil\n");
    let (csv, notes) = run(&["detect", SERVICE, "-", "--calibrate", "service-test.txt"], &input, 0);
    assert!(
        notes.contains("cannot resolve a false-alarm rate of 0.001")
            && notes.contains("resolved is 0.00199601"),
        "{notes}"
    );
    let least = 1.0 / 501.0;
    let rows: Vec<_> = csv.lines().collect();
    assert_eq!(rows[0], "id,anomaly,p_value,position,found,expected,cause,line");
    assert!(rows[1].starts_with("1,false,") && rows[1].ends_with(",,,,,"), "{csv}");
    assert_eq!(rows[2], format!("2,true,{least},4,(end),read or lock,early end after open,3"));
    assert_eq!(
        rows[3],
        format!("3,true,{least},2,'=evil,auth_ok or auth_fail,unknown symbol =evil,4")
    );
}

#[test]
fn an_alarm_in_an_event_log_gives_the_line_of_its_event() {
    let log =
        "case,activity\na,Receive order\nb,Receive order\nb,Cancel order\na,Ship \u{1b}[2Jparcel\n";
    let arguments =
        ["detect", ORDERS, "-", "--calibrate", "orders.csv", "--format", "csv", "--summary"];
    let (table, notes) = run(&arguments, log, 0);
    assert!(table.contains("1 alarm in 2 sequences") && !(table + &notes).contains('\u{1b}'));
    let summary = &objects(&[&arguments[..], &["--json"]].concat(), log)[0];
    let first = &summary["findings"][0]["first"];
    assert_eq!(
        (&first["id"], &first["line"], &first["position"]),
        (&json!("a"), &json!(5), &json!(2))
    );
}

#[test]
fn a_saved_calibration_judges_as_a_fresh_one_and_training_data_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name).to_str().unwrap().to_owned();
    let plain = path("plain.json");
    run(&["learn", "service-test.txt", "-o", &plain], "", 0);
    let refused = run(&["detect", &plain, "-", "--calibrate", "service-test.txt"], SESSION, 1).1;
    assert!(refused.contains("was learned from data given to --calibrate"), "{refused}");

    let fresh =
        run(&["detect", &plain, "service-faulty.txt", "--calibrate", "service-normal.txt"], "", 0)
            .0;
    for saved in ["saved.json", "saved.pdfa"].map(path) {
        run(&["detect", &plain, "--calibrate", "service-normal.txt", "--save", &saved], "", 0);
        assert_eq!(run(&["detect", &saved, "service-faulty.txt"], "", 0).0, fresh);
    }
}

#[test]
fn a_model_of_normal_sessions_flags_every_faulty_one_under_a_few_causes() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("service.json");
    let model = model.to_str().unwrap();
    run(&["learn", "service-normal.txt", "--goal", "detect", "-o", model], "", 0);
    let summary = |data| objects(&["detect", model, data, "--summary", "--json"], "").remove(0);

    assert!(summary("service-test.txt")["anomalies"].as_u64().unwrap() <= 2);
    let faulty = summary("service-faulty.txt");
    assert_eq!(faulty["anomalies"], faulty["sequences"]);
    let findings = faulty["findings"].as_array().unwrap();
    let causes: Vec<_> = findings.iter().map(|finding| &finding["cause"]).collect();
    assert_eq!(causes.len(), 5, "{causes:?}");
    assert_eq!(causes[..2], ["unexpected commit", "early end after write"]);
}
