//! The formats, tested through the public interface.

#[cfg(all(feature = "parquet", feature = "excel"))]
mod binary;
mod damage;
mod exports;
mod guessing;
mod lines;
mod logs;
mod misreading;
mod models;
mod output;
mod round_trips;
mod sources;
mod unclear;

use std::io::Write;
use std::path::PathBuf;

use pdfa_core::message::Mention;
use pdfa_core::{Alphabet, Pdfa, RandomTarget, StateId, seeded_rng};
use pdfa_io::{Model, ReadOptions, Reader};

const VERSION_1: &str = include_str!("released/version-1.json");

/// Names that some format would split, obey or take for its own syntax.
const AWKWARD: &[&str] = &[
    "a", "b", "0", "1", "2", "10", "ε", "", " ", "a b", "a,b", ",", ";", "|", "\t", "\n", "\r",
    "\"", "'", "[", "]", "[]", "{", "[1]", "<log>", "<?xml", "<eps>", "%", "%20", "\\", "\\N",
    "&amp;", "é", "\u{a0}", "\u{feff}", "\0", "case", "activity", "sequence", "=1+1", "a:b", "_5F",
    "PK", "```", "(", "#",
];

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

/// The error as a command line would word it.
fn worded(error: &pdfa_io::Error) -> String {
    error.message().worded(|mention| match mention {
        Mention::Option { name, value: None | Some("true") } | Mention::Command(name) => {
            format!("--{}", name.replace('_', "-"))
        }
        Mention::Option { name, value: Some(value) } => {
            format!("--{} {value}", name.replace('_', "-"))
        }
    })
}

/// Every record as `id=a|b`, with any count as `*3`, or else the error.
fn show(reader: &mut Reader) -> Result<String, String> {
    let mut records = Vec::new();
    while let Some(record) = reader.next_record().map_err(|error| worded(&error))? {
        let count = if record.count == 1 { String::new() } else { format!("*{}", record.count) };
        records.push(format!(
            "{}={}{count}",
            record.id,
            record.names().collect::<Vec<_>>().join("|")
        ));
    }
    Ok(records.join(" "))
}

fn read(name: &str, contents: impl AsRef<[u8]>, options: &ReadOptions) -> Result<String, String> {
    let folder = Folder::new();
    show(&mut Reader::open(&[folder.write(name, contents)], options).unwrap())
}

/// Checks rows of a file's name, its contents, and its reading or `!` and part of the error.
#[track_caller]
fn check(options: &ReadOptions, cases: &[(&str, &str, &str)]) {
    let is_wrong = |&(name, contents, expected): &(&str, &str, &str)| {
        let found = read(name, contents, options);
        let is_right = match (&found, expected.strip_prefix('!')) {
            (Ok(found), None) => found == expected,
            (Err(error), Some(part)) => error.contains(part) && error.contains(name),
            _ => false,
        };
        (!is_right).then(|| format!("{name} {contents:?}: expected {expected:?}, found {found:?}"))
    };
    let wrong: Vec<String> = cases.iter().filter_map(is_wrong).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn options(change: impl FnOnce(&mut ReadOptions)) -> ReadOptions {
    let mut options = ReadOptions::default();
    change(&mut options);
    options
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn load(name: &str, contents: impl AsRef<[u8]>) -> Result<Model, pdfa_io::Error> {
    Model::load(Folder::new().write(name, contents))
}

fn random_model(names: &[&str], seed: u64) -> Model {
    let target = RandomTarget::new(6, names.len()).generate(&mut seeded_rng(seed));
    let rows = target.rows().map(|row| row.to_row());
    Model::new(
        Pdfa::new(Alphabet::from_names(names), StateId::new(seed as usize % 6), rows).unwrap(),
    )
}
