use serde_json::json;

use crate::{ORDERS, SERVICE, SESSION, objects, run};

#[test]
fn any_model_detects_once_it_is_calibrated() {
    assert!(run(&["detect", SERVICE, "-"], SESSION, 1).1.contains("--calibrate"));
    run(&["detect", SERVICE, "-", "--false-alarm", "1"], SESSION, 2);

    let input = format!("{SESSION}\nconnect auth_ok open\nconnect =evil\n");
    let (csv, notes) = run(&["detect", SERVICE, "-", "--calibrate", "service-test.txt"], &input, 0);
    assert!(
        notes.contains("cannot resolve a false-alarm rate of 0.001")
            && notes.contains("using 0.00199601"),
        "{notes}"
    );
    let least = 1.0 / 501.0;
    let expected = format!(
        "id,anomaly,p_value,position,found,expected,cause,line\n1,false,1.0,,,,,\n\
         2,true,{least},4,(end),read or lock,early end after open,3\n\
         3,true,{least},2,'=evil,auth_ok or auth_fail,unknown symbol =evil,4\n"
    );
    assert_eq!(csv, expected);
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
