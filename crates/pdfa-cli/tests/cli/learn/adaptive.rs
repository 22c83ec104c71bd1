//! `pdfa learn` with the default algorithm, and `pdfa fit`.

use std::fs;

use pdfa_io::Model;

use super::{folder, folder_with_draws};
use crate::common::Folder;

/// A model that allows only the sequence `a`, and so takes in no new symbol.
const ONLY_A: &str = r#"{"version": 1, "states": [{"edges": [["a", 1, 1]]}, {"stop": 1}]}"#;

fn kl(folder: &Folder, model: &str) -> f64 {
    folder.json(&format!("distance target.json {model} --effort 0"))["kl"].as_f64().unwrap()
}

#[test]
fn every_goal_gives_the_same_file_at_any_number_of_threads() {
    let folder = folder_with_draws(2000);
    for goal in ["compact", "predict", "detect"] {
        let [one, two] = [1, 2].map(|threads| {
            folder
                .json(&format!("learn drawn.txt --goal {goal} --threads {threads} -o model.pdfa"));
            fs::read(folder.path("model.pdfa")).unwrap()
        });
        assert!(one == two, "{goal}");
        assert!(kl(&folder, "model.pdfa") < 0.02, "{goal}");
    }
}

#[test]
fn holdout_evaluates_and_certifies_on_sequences_kept_aside() {
    let folder = folder();
    let summary = folder.json("learn data.txt --holdout 0.5 -o model.json");
    let held_out = summary["held_out_sequences"].as_u64().unwrap();
    let model = Model::load(folder.path("model.json")).unwrap();
    assert_eq!(model.training[0].sequences + held_out, 3000);
    assert!(held_out.abs_diff(1500) < 120);
    assert!(summary["certificate"]["l1"]["upper"].as_f64().unwrap() < 0.2);
}

#[test]
fn data_past_the_memory_limit_is_all_counted_from_a_file_or_a_pipe() {
    let folder = folder_with_draws(100_000);
    let (summary, notes) = folder.json_and_notes("learn drawn.txt --memory 400K -o file.json");
    assert!(summary.get("training_bits_per_symbol").is_none(), "a part would flatter the model");
    assert!(notes.contains("passes --memory") && notes.contains("100000 sequences"), "{notes}");

    let mut data = fs::read(folder.path("drawn.txt")).unwrap();
    data.extend(b"late late\n");
    folder.pipe("learn - --memory 400K -o pipe.json", data, 0);
    let piped = Model::load(folder.path("pipe.json")).unwrap();
    assert!(piped.automaton.alphabet().id("late").is_some());
    // The part that fits in memory, about 2,000 sequences, would give ten times this.
    assert!(kl(&folder, "file.json") < 3e-4 && kl(&folder, "pipe.json") < 3e-4);
}

#[test]
fn a_sorted_pipe_past_the_memory_limit_gives_the_model_of_the_file() {
    let folder = Folder::new();
    let line = |first: &str, last: &str, number: usize| {
        let digits = String::from_iter(number.to_string().chars().flat_map(|digit| [digit, ' ']));
        format!("{first} {digits}{last}\n")
    };
    let lines = [("card", "ship"), ("invoice", "hold")].map(|(first, last)| {
        String::from_iter((0..10_000).map(|number| line(first, last, number)))
    });
    folder.write("sorted.txt", lines.concat());
    for options in ["--memory 400K", "--memory 400K --holdout 0.1"] {
        folder.notes(&format!("learn sorted.txt {options} -o file.json"));
        let notes = folder.pipe(&format!("learn - {options} -o pipe.json"), lines.concat(), 0).1;
        assert!(notes.contains("passes --memory"), "{notes}");
        assert!(folder.read("pipe.json") == folder.read("file.json"), "{options}");
    }
}

#[test]
fn a_failure_leaves_the_old_model_and_the_data_intact() {
    let folder = folder();
    let path = |name| folder.path(name);
    fs::write(path("empty.txt"), "").unwrap();
    folder.write("strict.json", ONLY_A);
    let before = ["target.json", "data.txt"].map(|name| fs::read(path(name)).unwrap());
    let cases: [(&str, i32, &[&str]); 8] = [
        ("learn absent.txt -o target.json", 1, &["absent.txt"]),
        ("learn empty.txt -o target.json", 1, &["empty.txt", "no sequences"]),
        ("learn data.txt -o data.txt", 1, &["overwrite an input"]),
        ("learn absent.txt -o absent/model.json", 1, &["absent/model.json"]),
        ("learn data.txt --max-states 0 -o target.json", 2, &["--max-states"]),
        ("learn data.txt --holdout 1 -o target.json", 2, &["between 0 and 1"]),
        ("learn data.txt --holdout 1e-12 -o target.json", 1, &["took no sequence"]),
        ("fit strict.json data.txt -o target.json", 1, &["data.txt, line 1", "pdfa learn"]),
    ];
    for (line, status, words) in cases {
        folder.fails(line, status, words);
    }
    assert_eq!(["target.json", "data.txt"].map(|name| fs::read(path(name)).unwrap()), before);
}

#[test]
fn fit_follows_the_new_data_and_reports_what_it_leaves_out() {
    let folder = folder();
    folder.json("learn data.txt -o old.json");
    fs::write(
        folder.path("new.txt"),
        "open close\n".repeat(1000) + &"open read close\n".repeat(9000),
    )
    .unwrap();
    folder.text("fit old.json new.txt -o new.json");
    let top = folder.json("eval new.json new.txt");
    let entropy = -(0.1 * 0.1f64.log2() + 0.9 * 0.9f64.log2()) / 3.9;
    assert!((top["bits_per_symbol"].as_f64().unwrap() - entropy).abs() < 1e-3);

    folder.write("strict.json", ONLY_A);
    folder.write("a.txt", "a\n");
    let notes = folder.notes("fit strict.json a.txt data.txt -o refit.json");
    assert!(notes.contains("left out 3000"), "{notes}");
}
