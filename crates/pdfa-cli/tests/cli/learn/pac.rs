//! `pdfa bounds`, and `pdfa learn` with the PAC algorithms.

use pdfa_io::Model;
use pdfa_linalg::Comparison;

use super::folder;

const ALGORITHMS: [&str; 2] = ["clark-thollard", "palmer-goldberg"];

#[test]
fn bounds_are_decimal_strings() {
    let (folder, given) = (folder(), "--states 2 --symbols 2 --mu 0.4 --epsilon 0.5 --delta 0.2");
    let line = format!("bounds --algorithm clark-thollard {given} --length 2 --samples 14867652");
    let bounds = folder.json(&line);
    assert_eq!(bounds["published"]["m0"], "13532716");
    assert_eq!(bounds["revised"]["round_size"], "2477942");
    assert_eq!(bounds["revised"]["total_size"], "14867652");
    assert!((bounds["revised"]["epsilon_for_samples"].as_f64().unwrap() - 0.5).abs() < 1e-4);
    assert!(
        bounds["published"]["epsilon_for_samples"].as_f64().is_none_or(|epsilon| epsilon > 2.0)
    );

    let bounds = folder.json(&format!("bounds --algorithm palmer-goldberg {given}"));
    assert_eq!(bounds["published"]["round_size"], "8000");
    assert_eq!(bounds["revised"]["m0"], "634");
    assert_eq!(bounds["revised"]["estimate_size"], "3341");
}

#[test]
fn mistakes_in_the_options_are_usage_errors() {
    let folder = folder();
    let bounds = "bounds --algorithm clark-thollard --symbols 2 --states 2";
    let learn = "learn -o out.json --algorithm clark-thollard";
    for (command, options, word) in [
        (bounds, "--mu nan --length 2", "--mu"),
        (bounds, "--mu 0.1 --length -1", "--length"),
        (bounds, "--mu 0.1 --length 2 --delta 1", "--delta"),
        (bounds, "--mu 0.1 --length 2 --samples 0", "--samples"),
        (bounds, "--mu 0.1", "--length"),
        (learn, "absent.txt --mu 0.1 --length 2", "--states"),
        (learn, "absent.txt --states 2 --mu 0.1 --m0 20 --round-size 10", "--m0"),
        (learn, "data.txt --target target.json", "--target"),
        (learn, "--target target.json --m0 5", "--round-size"),
        (learn, "--target target.json --epsilon 0", "--epsilon"),
    ] {
        folder.fails(&format!("{command} {options}"), 2, &[word]);
    }
}

#[test]
fn a_target_is_learned_at_the_proven_size_and_reproducibly() {
    let folder = folder();
    let load = |name| Model::load(folder.path(name)).unwrap().automaton;
    for (algorithm, constants) in ALGORITHMS.into_iter().zip(["published", "revised"]) {
        let line = format!("learn --algorithm {algorithm} --target target.json --seed 3 -o");
        let summary = folder.json(&format!("{line} out.json"));
        assert_eq!(
            (&summary["guarantee"], &summary["constants"]),
            (&"proven".into(), &constants.into())
        );
        assert!(summary["sequences_used"].as_str().unwrap().len() > 6);
        assert!(
            Comparison::new(&load("target.json"), &load("out.json")).unwrap().kl().unwrap() < 0.1
        );
        folder.json(&format!("{line} again.json"));
        assert_eq!(load("out.json"), load("again.json"));
    }
}

#[test]
fn a_violated_parameter_is_reported_and_ends_the_guarantee() {
    let line = "learn --algorithm clark-thollard --target target.json --length 1 -o out.json";
    let (summary, notes) = folder().json_and_notes(line);
    assert_eq!(summary["guarantee"], "none");
    assert!(notes.contains("length is 1") && notes.contains("no guarantee"), "{notes}");
}

#[test]
fn the_target_is_never_overwritten() {
    let line = "learn --algorithm clark-thollard --target target.json -o target.json";
    let folder = folder();
    let read = || std::fs::read(folder.path("target.json")).unwrap();
    let before = read();
    folder.fails(line, 1, &["overwrite an input"]);
    assert_eq!(read(), before);
}

#[test]
fn a_small_file_is_refused_unless_sizes_are_given() {
    for algorithm in ALGORITHMS {
        let folder = folder();
        let given = format!("--algorithm {algorithm} --states 4 --mu 0.3 --length 3");
        let bounds = folder.json(&format!("bounds {given} --symbols 3"));
        let constants = if algorithm == ALGORITHMS[0] { "published" } else { "revised" };
        let needed = bounds[constants]["total_size"].as_str().unwrap();
        let line = format!("learn data.txt {given} -o out.json");
        folder.fails(&line, 1, &[needed, "default learner", "--m0", "--round-size"]);
        folder.fails(&format!("{line} --m0 5 --round-size 2000"), 1, &["--round-size"]);

        // The file is sorted, so a start node made of its first lines would never see `read`.
        let (summary, notes) = folder.json_and_notes(&format!("{line} --m0 30 --round-size 400"));
        assert_eq!(summary["guarantee"], "none");
        assert!(notes.contains("no guarantee applies"), "{notes}");
        let model = Model::load(folder.path("out.json")).unwrap().automaton;
        let [open, read] = ["open", "read"].map(|name| model.alphabet().id(name).unwrap());
        let share = model.step(model.walk(&[open]).unwrap(), read).unwrap().probability;
        assert!((share - 1.0 / 3.0).abs() < 0.1, "{share}");
    }
}

#[test]
fn the_certified_learner_proves_a_sorted_file_or_a_target_or_says_what_is_missing() {
    let folder = folder();
    let line = "learn --algorithm certified -o out.json";
    let summary = folder.json(&format!("{line} --target target.json --length 9"));
    assert_eq!((&summary["guarantee"], &summary["measure"]), (&"proven".into(), &"kl".into()));

    folder.write("sorted.txt", "a b\n".repeat(20_000) + &"a c c\n".repeat(10_000));
    let given = format!("{line} sorted.txt --states 5 --mu 0.5");
    assert!(folder.text(&given).trim_end().ends_with("proven"));
    let model = Model::load(folder.path("out.json")).unwrap().automaton;
    let step = |name| model.alphabet().id(name).unwrap();
    let share = model.step(model.walk(&[step("a")]).unwrap(), step("c")).unwrap().probability;
    assert!((share - 1.0 / 3.0).abs() < 0.05, "{share}");

    let (summary, notes) = folder.json_and_notes(&format!("{given} --epsilon 0.001"));
    assert!(summary["reached"] == false && summary["epsilon"].as_f64().unwrap() < 0.1);
    assert!(summary["sequences_needed"].is_string() && notes.contains("data ended"), "{notes}");
    assert_eq!(folder.json(&format!("{line} sorted.txt"))["guarantee"], "conditional");
    folder.fails(&format!("{given} --m0 5 --round-size 9"), 2, &["--m0"]);
    folder.fails(&format!("{given} --symbols 2"), 1, &["3 symbols"]);
}

#[test]
fn a_length_that_the_data_refutes_ends_the_guarantee() {
    let folder = folder();
    folder.write("eight.txt", "a a a a a a a a\n".repeat(200_000));
    for algorithm in ["clark-thollard --constants revised", "certified"] {
        let given = "--states 9 --mu 1 --length 1 --epsilon 4 -o out.json";
        let (summary, notes) =
            folder.json_and_notes(&format!("learn eight.txt --algorithm {algorithm} {given}"));
        assert!(summary["guarantee"] == "none" && notes.contains("refutes a length"), "{notes}");
    }
}

#[test]
fn held_out_symbols_stay_out_of_the_model_in_every_pass() {
    let folder = folder();
    folder.write("distinct.txt", String::from_iter((0..2000).map(|number| format!("s{number}\n"))));
    for memory in ["2G", "8K"] {
        let line =
            format!("learn distinct.txt --split words --holdout 0.9 --memory {memory} -o out.json");
        let summary = folder.json(&line);
        assert!(summary["symbols"].as_u64().unwrap() < 300, "{summary}");
        assert!(summary["certificate"]["l1"]["upper"].as_f64().unwrap() > 1.99);
    }
}

#[test]
fn some_of_the_training_cases_are_known_by_their_ids() {
    let folder = folder();
    let log = |cases: usize, shift: usize| {
        let row = |case: usize| {
            format!("c{case},start\nc{case},e{}\n", (case * case / 7 + shift * case) % 9)
        };
        "case,activity\n".to_owned() + &String::from_iter((0..cases).map(row))
    };
    folder.write("log.csv", log(600, 0));
    folder.write("part.csv", log(150, 0));
    folder.json("learn log.csv -o out.json");
    folder.fails("certify out.json part.csv", 1, &["the id and the sequence"]);
}
