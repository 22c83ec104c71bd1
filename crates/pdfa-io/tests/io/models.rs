//! Reading models.

use pdfa_core::{Measure, Scorer, SymbolId};
use pdfa_io::{ErrorKind, Limit, Limits, Model, model_schema};

use crate::{Folder, VERSION_1, load};

const BINARY_VERSION_1: &[u8] = include_bytes!("released/version-1.pdfa");

pub(crate) const PAUTOMAC: &str = "I: (state)\r\n\t(1) 1.0\r\nF: (state)\n\t(0) 0.5\nS: (state,symbol) \n\
    \t(0,0) 0.25\n\t(0,2) 0.75\n\t(1,0) 1.0\nT: (state,symbol,state)\n\t(0,0,0) 1.0\n\t(0,2,1) 1.0\n\t(1,0,0) 1.0\n";

pub(crate) const SDFA: &str = r#"{"initialState": 7, "transitions": [
{"from":7,"to":900000000000,"label":"a","prob":"1/3"},
{"from":7,"to":900000000000,"label":"b","prob":"2/3"},
{"from":900000000000,"to":7,"label":"a","prob":2.5e-1}]}"#;

pub(crate) fn probability(model: &Model, names: &[&str]) -> f64 {
    let symbols: Option<Vec<_>> =
        names.iter().map(|name| model.automaton.alphabet().id(name)).collect();
    symbols.map_or(0.0, |symbols| Scorer::new(&model.automaton).log_prob(&symbols).exp())
}

#[track_caller]
fn assert_gives(model: &Model, names: &[&str], expected: f64) {
    let found = probability(model, names);
    assert!((found - expected).abs() <= 1e-14 * expected, "{names:?}: {found} is not {expected}");
}

#[test]
fn a_model_is_not_saved_under_the_name_of_a_picture() {
    let folder = Folder::new();
    let path = folder.write("a.svg", "<svg/>");
    let error = crate::random_model(&["a"], 0).save(&path).unwrap_err();
    assert!(error.to_string().contains("picture"), "{error}");
    assert_eq!(std::fs::read_to_string(path).unwrap(), "<svg/>");
}

/// Users have files like these. Never edit them: add files for a new version beside them.
#[test]
fn version_1_opens() {
    let model = load("x", VERSION_1).unwrap();
    assert_eq!(load("x", BINARY_VERSION_1).unwrap(), model);
    assert_gives(&model, &["open", "read \"é\""], 2.0 / 3.0 * (0.4 * 0.375) * 0.1);
    assert_eq!(model.splitting.columns.symbol, ["step", "team"]);
    assert_eq!(model.splitting.window.unwrap().stride.get(), 2);
    assert_eq!(model.training[0].digest, u64::MAX);
    let calibration = model.calibration.unwrap();
    assert_eq!((calibration.sequences(), calibration.step_weight), (9, 0.75));
    let [open, close] = [0, 2].map(SymbolId::new);
    assert_eq!(calibration.tallies[2].measure, Measure::Balance(open, vec![(close, 2)]));
}

#[test]
fn an_unknown_section_is_carried_along_only_among_the_extras() {
    let with = |section: &str| {
        VERSION_1
            .replace("\"version\": 1", "\"version\": 2")
            .replace("\"metadata\": {", &format!("\"metadata\": {{{section},"))
    };
    let section = r#""colours":{"by_state":[0.1,18446744073709551615,"red"]}"#;
    let model = load("x", with(&format!("\"extras\":{{{section}}}"))).unwrap();
    assert_eq!(model.automaton, load("x", VERSION_1).unwrap().automaton);
    let through_binary = Model::from_bytes(model.to_bytes().unwrap()).unwrap();
    assert!(through_binary.to_json().unwrap().contains(section));

    let error = load("x", with(section)).unwrap_err().to_string();
    assert!(error.contains("\"colours\"") && error.contains("upgrade pdfa"), "{error}");
}

#[test]
fn a_model_can_be_written_by_hand() {
    let text =
        "\u{feff}{\"version\": 1, \"states\": [{\"edges\": [[\"a\", 1, 1]]}, {\"stop\": 1}]}";
    assert_gives(&load("x", text).unwrap(), &["a"], 1.0);
}

#[test]
fn the_schema_has_every_key_that_is_written() {
    let (schema, model) =
        (model_schema(), serde_json::from_str::<serde_json::Value>(VERSION_1).unwrap());
    let parts = [
        (&model, &schema),
        (&model["states"][0], &schema["$defs"]["Row"]),
        (&model["metadata"]["splitting"], &schema["$defs"]["Splitting"]),
        (&model["metadata"]["calibration"], &schema["$defs"]["Calibration"]),
    ];
    for (value, schema) in parts {
        value
            .as_object()
            .unwrap()
            .keys()
            .for_each(|key| assert!(schema["properties"][key].is_object(), "{key}"));
    }
    assert_eq!(schema["$defs"]["Hash"]["type"], "string");
}

#[test]
fn other_tools_models() {
    let model = load("x", PAUTOMAC).unwrap();
    assert_gives(&model, &["0", "2", "0"], 0.5 * 0.75 * 0.5);
    assert_eq!(model.automaton.alphabet().len(), 3);
    assert_eq!(load("x", PAUTOMAC.replace('\n', "\r")).unwrap(), model);
    let model = load("x", SDFA).unwrap();
    assert_eq!(load("x", format!("```json\n{SDFA}\n```\n")).unwrap(), model);
    assert_gives(&model, &["b", "a", "a"], 2.0 / 3.0 * 0.25 / 3.0 * 0.75);
    assert_gives(&model, &[], 0.0);
    let huge = format!("\"1{0}/4{0}\"", "0".repeat(400));
    assert_gives(&load("x", SDFA.replace("2.5e-1", &huge)).unwrap(), &["a"], 0.25);
}

#[test]
fn faults_are_named_with_their_line() {
    let cases = [
        (VERSION_1.replace("0.7]", "0.6]"), Some(6), "must sum to 1"),
        (VERSION_1.replace("0.125", "-0.125"), Some(10), "not negative"),
        (
            VERSION_1.replace("[\"open\",0,0.6", "[\"opne\",0,0.6"),
            Some(7),
            "\"opne\" is not in the alphabet",
        ),
        (
            VERSION_1.replace("\"close\",1,0.7", "\"close\",4294967295,0.7"),
            Some(6),
            "refers to state",
        ),
        (VERSION_1.replace("\"id\":1", "\"id\":5"), Some(7), "in order"),
        (
            VERSION_1.replace("\"backoff\"", "\"backof\""),
            Some(6),
            "\"backof\", which this pdfa does not know",
        ),
        (VERSION_1.replace("\"version\": 1", "\"new\": 0, \"version\": 3"), None, "upgrade"),
        (VERSION_1[..VERSION_1.find("\"shared").unwrap()].to_owned(), Some(9), "cut short"),
        (VERSION_1.replace("[2.25,1]", "[0.25,1]"), None, "scores do not ascend"),
        (VERSION_1.replace("\"count\":\"open", "\"count\":\"x"), None, "the symbol \"x\""),
        (String::new(), None, "empty"),
        ("a b c\n".to_owned(), None, "not a model"),
        (format!("{PAUTOMAC}(0,2,0) 0.5\n"), Some(11), "state 0 goes to both 0 and 1 on symbol 2"),
        (PAUTOMAC.replace("(1) 1.0", "(0) 0.5\n(1) 0.5"), Some(3), "starts in both"),
        (PAUTOMAC.replace("0.75", "0.5"), Some(7), "sum to 0.75"),
        (PAUTOMAC.replace("\t(1,0,0) 1.0\n", ""), Some(8), "no target"),
        (SDFA.replace("2/3", "3/4"), Some(3), "must sum to 1"),
        (SDFA.replace("2/3", "2/0"), Some(3), "no probability"),
        (SDFA.replace("\"b\"", "\"a\""), Some(3), "two edges"),
    ];
    for (text, line, part) in cases {
        let error = load("x", text).unwrap_err();
        assert!(error.to_string().contains(part) && error.line() == line, "{part}: {error}");
    }
}

#[test]
fn any_damage_to_a_binary_model_is_found() {
    for position in 0..BINARY_VERSION_1.len() {
        let mut bytes = BINARY_VERSION_1.to_vec();
        bytes[position] ^= 2;
        let error = load("x", &bytes).unwrap_err().to_string();
        assert_eq!(error.contains("upgrade"), (8..12).contains(&position), "{error}");
        load("x", &BINARY_VERSION_1[..position]).unwrap_err();
    }
}

#[test]
fn the_size_of_a_model_is_limited() {
    let folder = Folder::new();
    let limits = Limits::default().with(Limit::Model, VERSION_1.len() as u64 - 1);
    for path in [folder.write("x", VERSION_1), folder.write("x.gz", crate::gzip(VERSION_1))] {
        assert_eq!(
            Model::load_within(path, limits).unwrap_err().kind(),
            ErrorKind::Limit(Limit::Model)
        );
    }
}
