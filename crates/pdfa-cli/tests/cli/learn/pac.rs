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
    assert_eq!(bounds["revised"]["estimate_size"], "5881456590");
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
        assert!(summary["sequences_used"].as_str().unwrap().len() > 14);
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
