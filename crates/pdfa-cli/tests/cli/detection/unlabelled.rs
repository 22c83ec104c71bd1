use super::{NORMAL, rows};
use crate::common::Folder;

#[test]
fn a_planted_line_comes_first_and_detect_points_to_outliers() {
    let folder = Folder::new();
    let line = NORMAL.lines().nth(500).unwrap();
    let planted = format!("{} DELETE DATABASE", &line[..35]);
    folder.write("app.log", NORMAL.replacen(line, &format!("{line}\n{planted}"), 1));
    let ranked = rows(&folder.text(r"outliers app.log --case-pattern sid=(\w+) --json"));
    assert_eq!(ranked.len(), 1100);
    assert!(ranked.is_sorted_by_key(|row| row["p_value"].as_f64()));
    assert_eq!(
        (ranked[0]["anomaly"].as_bool(), ranked[0]["line"].as_u64()),
        (Some(true), Some(502))
    );
    assert_eq!((&ranked[0]["text"], &ranked[1]["anomaly"]), (&planted.into(), &false.into()));
    let share = folder.text(r"outliers app.log --case-pattern sid=(\w+) --false-alarm 0.01");
    assert!((5..=11).contains(&share.matches(",true,").count()));

    folder.text(r"learn app.log --case-pattern sid=(\w+) --goal detect -o m.json");
    assert!(folder.notes("detect m.json app.log --summary").contains("pdfa outliers"));
    assert!(!folder.pipe("detect m.json - --summary", NORMAL, 0).1.contains("outliers"));
    folder.fails("outliers app.log --window 5 --stride 1", 2, &["--stride is less"]);
}

#[test]
fn windows_are_learned_from_the_stream_and_followed_as_they_are_read() {
    let folder = Folder::new();
    let mut state = 1u64;
    let mut stream = |length| {
        let mut next = |_| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            ["get\nhit\n", "get\nmiss\nload\n"][usize::from(state >> 62 == 0)]
        };
        (0..length).map(&mut next).collect::<String>()
    };
    folder.write("stream.txt", stream(10_000));
    let (summary, notes) =
        folder.json_and_notes("learn stream.txt --window 20 --goal detect -o m.json");
    assert!(
        summary["states"].as_u64().unwrap() <= 6 && notes.contains("approximate"),
        "{summary} {notes}"
    );
    let today = stream(30) + "get\nload\n" + &stream(30);
    let whole = folder.pipe("detect m.json -", today.as_str(), 0).0;
    assert!(whole.contains(",true,") && !whole.contains("(end)"), "{whole}");
    assert!(!folder.pipe("detect m.json -", "get\nhit\nget\n", 0).0.contains(",true,"));
    assert_eq!(folder.pipe("detect m.json - --follow", today, 0).0, whole);
}

#[test]
fn sequences_with_next_to_nothing_in_common_are_refused() {
    let folder = Folder::new();
    let line =
        |case| format!("go{}\n", String::from_iter((0..20).map(|at| format!(" id{case}-{at}"))));
    folder.write("ids.txt", String::from_iter((0..100).map(line)));
    for line in ["outliers ids.txt", "learn ids.txt --goal detect -o m.json"] {
        folder.fails(line, 1, &["95.2% of the events", "take ids out"]);
    }
}
