//! An output replaces an empty file or our own output of the same kind. Anything else needs `--force`.

use crate::common::Folder;

const HAND_WRITTEN: &str = r#"{
  "version": 1,
  "alphabet": ["a", "bc"],
  "start": 0,
  "states": [
    {"id": 0, "stop": 0.5, "edges": [["a", 0, 0.25], ["bc", 0, 0.25]]}
  ]
}
"#;

/// Each command up to its output, and a name for that. Those in one group are of one kind.
const WRITERS: [&[(&str, &str)]; 7] = [
    &[
        ("learn data.txt -o", "x.json"),
        ("learn data.txt --goal detect -o", "x.pdfa.gz"),
        ("fit m.json data.txt -o", "x"),
        ("detect m.json --calibrate data.txt --save", "x.json"),
        ("convert m.json --to pdfa -o", "x.txt"),
    ],
    &[("report m.json -o", "x.html"), ("diff m.json m.json -o", "x")],
    &[("convert m.json --to sdfa -o", "x.sdfa")],
    &[("convert m.json --to att -o", "x.att")],
    &[("convert m.json --to prism -o", "x.prism")],
    &[("convert m.json --to dot -o", "x.dot.zst")],
    &[("convert m.json --to svg -o", "x.svg")],
];

/// What people and other programs write under such names.
const USERS_FILES: [&[u8]; 10] = [
    b"a b\n",
    b"\n",
    b"\xff\xfe\x00\x1f\x8b",
    b"{\n  \"version\": \"1.0.0\",\n  \"name\": \"shop\"\n}\n",
    HAND_WRITTEN.as_bytes(),
    b"<!doctype html>\n<title>My shop</title>",
    b"<svg xmlns=\"http://www.w3.org/2000/svg\"></svg>",
    b"digraph pdfa {\n}\n",
    b"0\t1\ta\t0.5\n1\t0.0\n",
    b"{\n\"initialState\": 0,\n\"transitions\": [\n]}",
];

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("m.json", HAND_WRITTEN);
    folder.write("data.txt", "a bc\nbc\n".repeat(20));
    folder
}

#[test]
fn a_users_file_is_replaced_only_by_force() {
    for (command, name) in WRITERS.concat().into_iter().chain([("sample m.json -o", "x.txt")]) {
        let (folder, line) = (folder(), format!("{command} {name}"));
        for old in USERS_FILES {
            folder.write(name, old);
            folder.fails(&line, 2, &[name, "--force"]);
            assert_eq!(folder.read(name), old, "{line}");
        }
        folder.text(&format!("{line} --force"));
        assert!(!USERS_FILES.contains(&&*folder.read(name)), "{line}");
    }
}

#[test]
fn an_output_replaces_an_empty_file_and_its_own_kind_and_no_other() {
    for (kind, writers) in WRITERS.iter().enumerate() {
        let folder = folder();
        for (command, name) in *writers {
            folder.write(name, "");
            folder.text(&format!("{command} {name}"));
            folder.text(&format!("{command} {name}"));
            folder.text(&format!("{command} plain"));
        }
        for (_, others) in WRITERS.iter().enumerate().filter(|&(other, _)| other != kind) {
            folder.fails(&format!("{} plain", others[0].0), 2, &["--force"]);
        }
    }
}

#[test]
fn a_model_with_a_large_alphabet_is_known_again() {
    let folder = Folder::new();
    folder.write("data.txt", String::from_iter((0..3000).map(|n| format!("first word{n}\n"))));
    folder.text("learn data.txt -o m.json");
    folder.text("learn data.txt -o m.json");
}

#[test]
fn a_sample_cannot_be_told_from_data() {
    let folder = folder();
    folder.write("x.txt", "");
    folder.text("sample m.json -o x.txt");
    folder.fails("sample m.json -o x.txt", 2, &["--force"]);
}

#[test]
fn a_model_may_be_updated_in_place_but_no_other_input_is_replaced() {
    let folder = folder();
    folder.text("fit m.json data.txt -o ./m.json");
    folder.write("data.json", "[\"a\"]\n");
    folder.fails("learn data.json -o data.json --force", 1, &["overwrite an input"]);
}

#[cfg(unix)]
#[test]
fn a_link_is_judged_by_its_target() {
    let folder = folder();
    folder.write("log.csv", "case,activity\n1,a\n");
    std::os::unix::fs::symlink("log.csv", folder.path("l.json")).unwrap();
    folder.fails("learn data.txt -o l.json", 2, &["--force"]);
    assert_eq!(folder.read("log.csv"), b"case,activity\n1,a\n");
}

#[test]
fn a_symbol_table_is_replaced_only_with_its_acceptor() {
    let folder = folder();
    folder.write("x.syms", "<eps>\t0\nmine\t1\n");
    folder.fails("convert m.json -o x.att", 2, &["x.syms", "--force"]);
    folder.text("convert m.json -o x.att --force");
    // This would give `x.att` the table of another run.
    folder.fails("convert m.json -o x.fst --to att", 2, &["x.syms"]);

    let pair = || (folder.read("x.att"), folder.read("x.syms"));
    let before = pair();
    folder.write("other.txt", "p q r\nq\n");
    folder.text("learn other.txt -o other.json");
    if cfg!(target_os = "linux") {
        // The table can be written but the acceptor cannot.
        std::fs::rename(folder.path("x.att"), folder.path("kept")).unwrap();
        #[cfg(unix)]
        std::os::unix::fs::symlink("/dev/full", folder.path("x.att")).unwrap();
        folder.fails("convert other.json -o x.att --force", 1, &[]);
        std::fs::rename(folder.path("kept"), folder.path("x.att")).unwrap();
        assert_eq!(pair(), before);
    }
    folder.text("convert other.json -o x.att");
    assert!(pair().0 != before.0 && pair().1 != before.1);
}

#[test]
fn a_name_that_promises_something_else_is_refused() {
    let folder = folder();
    for name in ["x.txt", "x.CSV.gz", "x.html", "x.dot", "x.svg", "x.att", "x.prism"] {
        folder.fails(&format!("learn data.txt -o {name}"), 2, &["pdfa convert", "pdfa report"]);
    }
    for name in ["x.svg", "x.json", "x.csv", "x.pdf"] {
        folder.fails(&format!("report m.json -o {name}"), 2, &[".html"]);
    }
    for name in ["x.csv", "x.TSV.gz", "x.xes", "x.xlsx", "x.pautomac.train", "x.json", "x.html"] {
        folder.fails(&format!("sample m.json -o {name}"), 2, &[".txt or .jsonl"]);
    }
}
