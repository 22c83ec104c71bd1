//! Exports, checked by the tools that read them where those are at hand.

use std::fs::read_to_string;
use std::path::Path;
use std::process::Command;

use pdfa_io::{ErrorKind, ExportOptions, Limit, Limits, Model, ModelFormat, OutputFile};

use crate::models::probability;
use crate::{AWKWARD, Folder, VERSION_1, load, random_model};

/// Every sequence of up to two symbols.
pub(crate) fn short_sequences(model: &Model) -> Vec<Vec<&str>> {
    let names = model.automaton.alphabet().names();
    let pairs =
        names.clone().flat_map(|first| names.clone().map(move |second| vec![first, second]));
    pairs.chain(names.clone().map(|name| vec![name])).chain([vec![]]).collect()
}

fn run(folder: &Folder, script: &str) -> String {
    let output =
        Command::new("sh").args(["-ec", script]).current_dir(folder.0.path()).output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

fn export(
    model: &Model,
    path: &Path,
    options: ExportOptions,
) -> Result<Option<String>, pdfa_io::Error> {
    model.export(ModelFormat::of(path).unwrap(), OutputFile::create(path)?, &options)
}

#[test]
#[ignore = "needs OpenFst"]
fn openfst_agrees_on_probabilities() {
    const COMPILE: &str = "fstcompile --acceptor --arc_type=log64";
    for model in [load("x", VERSION_1).unwrap(), random_model(AWKWARD, 2)] {
        let folder = Folder::new();
        model.save(folder.path("x.att")).unwrap();
        run(&folder, &format!("{COMPILE} --isymbols=x.syms x.att | fstarcsort > x.fst"));
        let mass = |source: &str| {
            let distances =
                run(&folder, &format!("{source} | fstshortestdistance --reverse --delta=1e-12"));
            distances
                .split_whitespace()
                .nth(1)
                .map_or(0.0, |weight| (-weight.parse::<f64>().unwrap()).exp())
        };
        assert!((mass("cat x.fst") - 1.0).abs() < 1e-7);
        let possible =
            short_sequences(&model).into_iter().filter(|names| probability(&model, names) > 0.0);
        for names in possible.take(12) {
            let label = |name| model.automaton.alphabet().id(name).unwrap().index() + 1;
            let steps = names
                .iter()
                .enumerate()
                .map(|(at, name)| format!("{at} {} {}\n", at + 1, label(name)));
            folder.write("string.att", format!("{}{}\n", steps.collect::<String>(), names.len()));
            let found = mass(&format!("{COMPILE} string.att | fstcompose - x.fst"));
            assert!((found / probability(&model, &names) - 1.0).abs() < 1e-6, "{names:?}");
        }
    }
}

#[test]
fn openfst_labels_decode_to_the_names() {
    let folder = Folder::new();
    random_model(AWKWARD, 0).save(folder.path("x.att")).unwrap();
    let decode = |line: &str| {
        let mut parts = line.split_once('\t').unwrap().0.split('%');
        let mut bytes = parts.next().unwrap().as_bytes().to_vec();
        for part in parts.filter(|part| !part.is_empty()) {
            bytes.push(u8::from_str_radix(&part[..2], 16).unwrap());
            bytes.extend(part[2..].bytes());
        }
        String::from_utf8(bytes).unwrap()
    };
    let table = read_to_string(folder.path("x.syms")).unwrap();
    assert_eq!(table.matches("<eps>").count(), 1);
    assert_eq!(table.lines().skip(1).map(decode).collect::<Vec<_>>(), AWKWARD);
}

#[test]
fn prism_spells_out_back_off() {
    let folder = Folder::new();
    load("x", VERSION_1).unwrap().save(folder.path("x.prism")).unwrap();
    let text = read_to_string(folder.path("x.prism")).unwrap();
    let row = format!(
        "[] s=0 -> 0.05:(s'=0)&(symbol'=1) + {}:(s'=0)&(symbol'=2) + 0.7:(s'=1)&(symbol'=3) + 0.1:(s'=2)&(symbol'=0);",
        0.4 * 0.375
    );
    for part in [&row, "s : [0..2] init 1;", "label \"emit_read_20_22_C3_A9_22\" = symbol=2;"] {
        assert!(text.contains(part), "{part}");
    }
}

#[test]
fn an_export_past_the_limit_writes_nothing() {
    let folder = Folder::new();
    let mut options = ExportOptions::default();
    options.limits = Limits::default().with(Limit::Model, 50);
    let error = export(&load("x", VERSION_1).unwrap(), &folder.path("x.att"), options).unwrap_err();
    assert_eq!((error.kind(), folder.names().len()), (ErrorKind::Limit(Limit::Model), 0));
}

/// Ebi rounds decimals, adds exactly, and refuses a row that passes one.
#[test]
fn sdfa_rows_that_never_stop_are_fractions_that_sum_to_exactly_one() {
    let text = r#"{"version":1,"states":[{"edges":[["a",1,0.30000000000000004],["b",1,0.7]]},{"stop":1}]}"#;
    let folder = Folder::new();
    load("x", text).unwrap().save(folder.path("x.sdfa")).unwrap();
    let text = read_to_string(folder.path("x.sdfa")).unwrap();
    for fraction in ["30000000000000004/100000000000000000", "69999999999999996/100000000000000000"]
    {
        assert!(text.contains(&format!("\"{fraction}\"")), "{text}");
    }
}

#[test]
fn a_symbol_too_long_for_openfst_is_refused() {
    let (folder, long) = (Folder::new(), " ".repeat(3000));
    let error = random_model(&[&long], 0).save(folder.path("x.att")).unwrap_err();
    assert!(error.to_string().contains("9000 bytes") && folder.names().is_empty(), "{error}");
}
