use serde_json::json;

use super::{ORDERS, SERVICE, assert_close, objects, run};

#[test]
fn samples_are_seeded_begin_with_the_prefix_and_read_back() {
    let cases: [(&str, &[&str], [&str; 2]); 3] = [
        (SERVICE, &["--prefix", "connect auth_fail"], ["connect", "auth_fail"]),
        (
            ORDERS,
            &["--prefix", "Receive order", "--prefix", "Charge card"],
            ["Receive order", "Charge card"],
        ),
        (
            ORDERS,
            &["--prefix", r#"["Receive order","Check credit"]"#],
            ["Receive order", "Check credit"],
        ),
    ];
    for (model, prefix, expected) in cases {
        let draw =
            |seed| run(&[&["sample", model, "-n", "40", "--seed", seed], prefix].concat(), "", 0).0;
        let drawn = draw("1");
        assert_eq!((drawn == draw("1"), drawn == draw("2")), (true, false));
        let read = objects(&["cat", "-"], &drawn);
        assert_eq!(read.len(), 40);
        assert!(read.iter().all(|row| row["symbols"].as_array().unwrap()[..2] == expected));
        assert_eq!(objects(&["eval", model, "-", "--json"], &drawn)[0]["impossible"], 0);
    }
    assert!(run(&["sample", SERVICE, "--prefix", "reboot"], "", 1).1.contains("\"reboot\""));
    assert!(run(&["sample", SERVICE, "--prefix", "logout"], "", 1).1.contains("probability zero"));
}

#[test]
fn predict_ranks_next_symbols_and_completions() {
    let input = "[\"Receive order\"]\n[\"Receive order\",\"Cancel order\"]\n[\"Lose order\"]\n";
    let rows = objects(&["predict", ORDERS, "-", "--top", "2", "--completions", "1"], input);
    let next = json!([{"symbol": "Charge card", "probability": 0.55}, {"symbol": "Check credit", "probability": 0.4}]);
    assert_eq!(rows[0]["next"], next);
    assert_eq!(
        rows[0]["completions"][0]["symbols"],
        json!(["Charge card", "Pack items", "Ship parcel"])
    );
    assert_close(&rows[0]["completions"][0]["probability"], 0.55 * 0.875 * 0.875);
    assert_eq!(rows[1]["next"], json!([{"symbol": null, "probability": 1.0}]));
    assert_eq!(rows[2]["next"], json!([{"symbol": "Receive order", "probability": 1.0}]));
    assert_eq!(rows[2]["unknown"], "Lose order");

    let asked = ["predict", ORDERS, "-", "--reach", "Charge card"];
    let rows = objects(&asked, "[\"Receive order\"]\n[\"Ship parcel\"]\n");
    assert_close(&rows[0]["reach"]["Charge card"], 0.55);
    assert_eq!(
        rows[1],
        json!({"id": "2", "next": [], "reach": {}, "remaining_steps": null, "unknown": null})
    );
    assert!(
        run(&["predict", ORDERS, "-", "--reach", "Fly"], "", 2).1.contains("no symbol \"Fly\"")
    );
}
