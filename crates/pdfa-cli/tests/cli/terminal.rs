//! Users' text does not act on a terminal, and is unchanged in a pipe.

use std::process::Command;

use crate::common::{Folder, finish};

const ODD: &str = "\u{1b}[2J\u{7}\u{9b}\u{7f}\u{202e}";

#[test]
fn a_terminal_gets_no_control_code_from_the_data() {
    let folder = Folder::new();
    let line = |id: &str, last: &str| {
        format!("{}\n", serde_json::json!({"id": id, "symbols": [format!("a{ODD}"), last]}))
    };
    folder.write("normal.jsonl", line("k", "b").repeat(50));
    folder.write("new.jsonl", line(&format!("id{ODD}\nforged"), &format!("new{ODD}")));
    folder.text("learn normal.jsonl --goal detect -o m.json");
    let rows = ["score", "score --steps", "predict", "detect", "detect --summary"];
    let lines = (rows.iter().map(|command| format!("{command} m.json new.jsonl")))
        .chain(["info m.json".into(), "cat new.jsonl".into()])
        .flat_map(|line| [format!("{line} --json"), line]);
    for line in lines.chain(["sample m.json".into()]) {
        // `script` runs a command on a terminal of its own.
        let mut script = Command::new("script");
        script.args(["-qec", &format!("\"$PDFA\" {line} 2>/dev/null"), "/dev/null"]);
        script.env("PDFA", env!("CARGO_BIN_EXE_pdfa")).current_dir(folder.path("."));
        let shown = finish(script, "", 0).0;
        assert!(shown.contains("202e"), "{line}: {shown:?}");
        assert!(
            !shown.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{7f}', '\u{202e}']),
            "{line}: {shown:?}"
        );
        assert!(!shown.contains("\nforged"), "{line}: {shown:?}");
    }
    assert!(folder.text("score m.json new.jsonl").contains(ODD));
    assert_eq!(folder.json("score m.json new.jsonl")["id"], format!("id{ODD}\nforged"));
}
