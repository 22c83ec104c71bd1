//! What is refused or remarked on, so that no data, calibration or guarantee is lost unnoticed.

use std::fs;

use pdfa_core::Fingerprint;
use pdfa_io::{Model, read_sample};

use super::{folder, folder_with_draws};
use crate::common::Folder;

#[test]
fn a_calibration_is_never_lost_in_silence() {
    let folder = folder();
    folder.fails("learn data.txt --goal detect -o x.sdfa", 2, &["calibration"]);
    folder.fails("detect target.json --calibrate data.txt --save x.sdfa", 2, &["calibration"]);
    folder.text("learn data.txt --goal detect -o m.json");
    assert!(folder.notes("convert m.json -o m.sdfa").contains("leaves out the calibration"));
    assert_eq!(folder.notes("convert m.json -o m.pdfa"), "");
    folder.text("fit m.json data.txt -o new.json");
    folder.text("detect new.json data.txt");
}

#[test]
fn all_data_that_a_model_depends_on_is_recognised() {
    let folder = folder_with_draws(500);
    folder.text("sample target.json -n 400 --seed 2 -o fresh.txt");
    folder.text("learn data.txt --holdout 0.2 -o held.json");
    folder.write("drawn.txt", [folder.read("drawn.txt"), b"open close\n".into()].concat());
    folder.text("fit held.json drawn.txt -o fitted.pdfa");
    for pair in ["held.json data.txt", "fitted.pdfa data.txt", "fitted.pdfa drawn.txt"] {
        folder.fails(&format!("certify {pair}"), 1, &["learned on"]);
        let line = format!("detect {} --save x.json", pair.replace(' ', " --calibrate "));
        folder.fails(&line, 1, &["was learned from"]);
        assert!(folder.notes(&format!("eval {pair}")).contains("training data"));
    }
    folder.text("certify fitted.pdfa fresh.txt");
    assert!(
        folder.notes("certify target.json data.txt").contains("unknown to the model: \"open\"")
    );
}

#[test]
fn data_past_the_memory_limit_is_remembered_whole() {
    let folder = folder_with_draws(20_000);
    let whole = read_sample(&[folder.path("drawn.txt")], &Default::default()).unwrap().0;
    for source in ["drawn.txt", "-", "- --holdout 0.1", "drawn.txt --goal detect"] {
        let line = format!("learn {source} --memory 100K -o m.json");
        let notes = folder.pipe(&line, folder.read("drawn.txt"), 0).1;
        assert!(notes.contains("passes --memory"), "{notes}");
        let training = Model::load(folder.path("m.json")).unwrap().training;
        assert_eq!(training[1], Fingerprint::of(&whole), "{source}");
    }
}

#[test]
fn a_windowed_model_answers_a_prefix_once_from_its_end() {
    let folder = Folder::new();
    folder.write("cycle.txt", "up over down ".repeat(300) + "\n");
    folder.text("learn cycle.txt --window 3 -o m.json");
    folder.write("prefixes.txt", "new up over down up\nup over down\nup\n");
    let rows = folder.text("predict m.json prefixes.txt");
    let guess = |row| serde_json::from_str::<serde_json::Value>(row).unwrap()["next"][0].take();
    let guesses: Vec<_> = rows.lines().map(|row| guess(row)["symbol"].take()).collect();
    assert_eq!(guesses, ["over", "up", "over"]);
}

#[test]
fn a_small_calibration_names_the_main_reason_or_is_refused() {
    let folder = Folder::new();
    folder.write("few.txt", "open close\n".repeat(7) + "open novel close\n");
    folder.text("learn few.txt --goal detect -o m.json");
    assert!(folder.notes("detect m.json few.txt").contains("as it takes at least 999, and 1 had"));
    folder.write("one.txt", "open close\n");
    folder.fails("learn one.txt --goal detect -o one.json", 1, &["any false-alarm rate"]);
    folder.write("same.txt", "open close\n".repeat(7));
    folder.text("learn same.txt --goal detect -o m.json");
    let line = "detect m.json few.txt --calibrate -";
    assert!(folder.pipe(line, "open unheard\n", 1).1.contains("any false-alarm rate"));
}

#[test]
fn an_empty_pipe_is_no_failure_but_an_empty_file_is() {
    let folder = folder();
    folder.text("learn data.txt --goal detect -o m.json");
    folder.write("empty.txt", "");
    assert_eq!(folder.pipe("score m.json -", "", 0).0, "id,length,log_prob,unknown\n");
    for command in ["score", "predict"] {
        folder.pipe(&format!("{command} m.json -"), "", 0);
        folder.fails(&format!("{command} m.json empty.txt"), 1, &["no sequences"]);
    }
}

#[test]
fn a_compressed_name_gets_compressed_contents() {
    let folder = folder();
    for (ending, magic) in [("gz", [0x1f, 0x8b]), ("GZ", [0x1f, 0x8b]), ("zst", [0x28, 0xb5])] {
        for (command, name) in [("sample", "s.txt"), ("report", "r.html"), ("convert", "m.json")] {
            folder.text(&format!("{command} target.json -o {name}.{ending}"));
            assert!(folder.read(&format!("{name}.{ending}")).starts_with(&magic));
        }
        folder.text("sample target.json -o s.txt --force");
        assert_eq!(folder.text(&format!("cat s.txt.{ending}")), folder.text("cat s.txt"));
    }
    folder.fails("sample target.json -o s.txt.xz", 1, &[".gz and .zst"]);
    assert!(!fs::exists(folder.path("s.txt.xz")).unwrap());
}
