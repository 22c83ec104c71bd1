//! `cat`, `convert` and the options for reading data.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

const MODEL: &str = r#"{"version": 1, "metadata": {"splitting": {"unit": "words"}},
    "states": [{"stop": 0.5, "edges": [["a", 0, 0.25], ["bc", 0, 0.25]]}]}"#;

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("model.json"), MODEL).unwrap();
    folder
}

fn pdfa(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pdfa"));
    command.current_dir(folder).args(arguments.split(' '));
    command
}

/// The exit status, standard output and standard error.
fn run(folder: &Path, arguments: &str, input: &str) -> (i32, String, String) {
    let mut command = assert_cmd::Command::from_std(pdfa(folder, arguments));
    let output = command.write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn cat_applies_its_options_and_reads_its_own_output() {
    let cases = [
        ("", "case,event\n007,\"a\"\"\"\n", r#"{"id":"007","symbols":["a\""]}"#),
        (
            " --case k --symbol s,t --separator :",
            "k:s:t\n1:a:b\n",
            r#"{"id":"1","symbols":["a__b"]}"#,
        ),
        (
            " --sequence s --count c --split ->",
            "s,c\na->b,3\n",
            r#"{"id":"1","symbols":["a","b"],"count":3}"#,
        ),
        (
            " --date-order mdy",
            "case,event,time\nA,b,2/1/24\nA,a,1/2/24\n",
            r#"{"id":"A","symbols":["a","b"]}"#,
        ),
        ("", "[\n  [\n    \"a\"\n  ]\n]\n", r#"{"id":"1","symbols":["a"]}"#),
        ("", "```\nk1\ta b\n```\n", r#"{"id":"k1","symbols":["a","b"]}"#),
        (" --format lines", "ab\n", r#"{"id":"1","symbols":["ab"]}"#),
        (" --window 2 --stride 5", "a b c\n", r#"{"id":"1:1","symbols":["a","b"]}"#),
        (" --model model.json", "bc\n", r#"{"id":"1","symbols":["bc"]}"#),
    ];
    let folder = folder();
    for (options, input, expected) in cases {
        let (status, out, notes) = run(folder.path(), &format!("cat -{options}"), input);
        assert_eq!((status, out.trim_end()), (0, expected), "{notes}");
        assert_eq!(run(folder.path(), "cat -", &out).1, out);
    }
}

#[test]
fn bad_data_is_status_1_and_bad_usage_is_status_2() {
    let cases = [
        ("cat - --limit line=3", 1, "standard input: line 1: a line is longer"),
        ("cat gone.txt", 1, "gone.txt: cannot open it"),
        ("cat - --limit lines=3", 2, "the limits are"),
        ("cat - --window 0", 2, "--window"),
        ("cat - --encoding klingon", 2, "unknown encoding"),
        ("convert model.json -o x.png", 2, ".prism"),
        ("convert model.json -o ./model.json", 1, "overwrite an input"),
        ("convert model.json -o gone/x.json", 1, "create its folder"),
        ("convert - -o model.json", 1, "not a model"),
    ];
    let folder = folder();
    for (arguments, expected, part) in cases {
        let (status, _, notes) = run(folder.path(), arguments, "a b c\n");
        assert!(status == expected && notes.contains(part), "{arguments}: {status} {notes}");
    }
    assert_eq!(fs::read_to_string(folder.path().join("model.json")).unwrap(), MODEL);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_line_from_a_pipe_is_answered_before_the_next_is_sent() {
    let cases = [
        ("cat - --model model.json", ["bc\n", "bc a\r\n"]),
        ("cat - --model model.json", ["new a\n", "a\n\n"]),
        ("cat - --model model.json", ["k,a bc\n", "l,a\n"]),
        ("cat - --model model.json", ["id,sequence\nk,a bc\n", "l,a\n"]),
        ("cat - --format chars", ["ab\n", "b\n"]),
        ("cat - --format stream --window 2", ["a\nb\n", "c\n"]),
        ("cat -", ["[\"a\"]\n", "[]\n"]),
    ];
    let folder = folder();
    for (arguments, lines) in cases {
        let mut command = pdfa(folder.path(), arguments);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        let (sender, answers) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(output).lines().try_for_each(|line| sender.send(line))
        });
        for line in lines {
            input.write_all(line.as_bytes()).unwrap();
            // The wait only turns a hang into a failure.
            assert!(answers.recv_timeout(Duration::from_secs(60)).is_ok(), "{arguments} {line:?}");
        }
        drop(input);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn convert_goes_by_extension() {
    let folder = folder();
    let convert = |arguments: &str| {
        let (status, out, notes) = run(folder.path(), &format!("convert {arguments}"), "");
        assert_eq!(status, 0, "{notes}");
        out
    };
    for name in ["x.pdfa", "x.sdfa", "x.att", "x.prism", "x.dot"] {
        convert(&format!("model.json -o {name}"));
    }
    assert_eq!(convert("x.pdfa -o -"), convert("model.json -o /dev/stdout"));
    assert_eq!(
        convert("x.sdfa -o - --to dot"),
        fs::read_to_string(folder.path().join("x.dot")).unwrap()
    );
    assert_eq!(
        fs::read_to_string(folder.path().join("x.syms")).unwrap(),
        "<eps>\t0\na\t1\nbc\t2\n"
    );
}

#[test]
fn no_output_has_a_negative_zero() {
    let folder = folder();
    let commands = [
        "learn - -o e.json --holdout 0.5",
        "learn - -o e.json --goal detect",
        "info e.json",
        "eval e.json -",
        "score e.json -",
        "score e.json - --steps",
        "predict e.json - --completions 1",
        "detect e.json -",
        "distance e.json e.json",
        "diff e.json e.json",
    ];
    let printed = commands.iter().flat_map(|line| [line.to_string(), format!("{line} --json")]);
    let written = ["convert e.json -o -", "report e.json - -o -"].map(String::from);
    for arguments in printed.chain(written) {
        let (status, out, notes) = run(folder.path(), &arguments, &"ε\n".repeat(40));
        assert_eq!(status, 0, "{arguments}: {notes}");
        let lines = out.lines().filter(|line| !line.trim_start().starts_with("//"));
        let mut words = lines.flat_map(|line| {
            line.split(|mark: char| !mark.is_alphanumeric() && !"-.".contains(mark))
        });
        let is_negative_zero = |word: &str| word.starts_with('-') && word.parse() == Ok(0.0);
        assert!(!words.any(is_negative_zero), "{arguments}: {out}");
    }
}

#[test]
fn advice_names_options_that_the_user_can_give() {
    let folder = folder();
    let stream = run(folder.path(), "learn - --goal detect -o x.json", &"a b ".repeat(50));
    assert!(stream.2.contains("--window"), "{stream:?}");
    let distinct: String = (0..200).map(|number| format!("{number:08b}\n")).collect();
    let held = run(folder.path(), "learn - --holdout 0.2 -o x.json", &distinct);
    assert!(held.1.contains("`pdfa certify` with --states"), "{held:?}");
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_process_unless_it_was_ignored() {
    use std::os::unix::process::ExitStatusExt;

    let folder = folder();
    let cases = [
        ("", "TERM", Some(15)),
        ("HUP", "TERM", Some(15)),
        ("HUP", "HUP", None),
        ("INT", "INT", None),
    ];
    for (ignored, sent, ends_by) in cases {
        fs::write(folder.path().join("old.json"), "old").unwrap();
        let script = format!("trap '' USR1 {ignored}; exec \"$0\" learn - -o old.json --force");
        let mut child = Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_pdfa")])
            .current_dir(folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        // This is more than a pipe holds, so `pdfa` is at work once it is written.
        child.stdin.as_mut().unwrap().write_all("a b\n".repeat(1 << 19).as_bytes()).unwrap();
        let kill = format!("kill -{sent} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let status = child.wait().unwrap();
        assert_eq!((status.signal(), status.success()), (ends_by, ends_by.is_none()), "{sent}");
        assert_eq!(fs::read(folder.path().join("old.json")).unwrap() == b"old", ends_by.is_some());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}

#[test]
fn a_damaged_model_can_be_learned_again() {
    for name in ["x.json", "x.pdfa", "x.sdfa"] {
        let folder = folder();
        run(folder.path(), &format!("learn - -o {name}"), "a b c\n");
        let whole = fs::read(folder.path().join(name)).unwrap();
        fs::write(folder.path().join(name), &whole[..whole.len() / 2]).unwrap();
        let (status, _, notes) = run(folder.path(), &format!("learn - -o {name}"), "a b\n");
        assert_eq!(status, 0, "{name}: {notes}");
    }
}

/// A limit on file size kills the process in mid-write, or fails the write as a full disk would.
#[cfg(target_os = "linux")]
#[test]
fn a_write_that_is_cut_off_leaves_the_old_file_and_no_other() {
    let folder = folder();
    fs::write(folder.path().join("old.json"), "old").unwrap();
    for prelude in ["", "trap '' XFSZ;"] {
        let script = format!(
            "{prelude} ulimit -c 0; ulimit -f 0; exec \"$0\" convert model.json -o old.json --force"
        );
        let mut command = Command::new("sh");
        let output = command
            .args(["-c", &script, env!("CARGO_BIN_EXE_pdfa")])
            .current_dir(folder.path())
            .output();
        assert!(!output.unwrap().status.success());
        assert_eq!(fs::read_to_string(folder.path().join("old.json")).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
