//! Runs `pdfa` and checks how it ends.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// `pdfa`, to be run in `folder`.
pub(crate) fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pdfa"));
    command.args(arguments).current_dir(folder);
    command
}

/// Standard output and standard error, after checking the exit status.
#[track_caller]
pub(crate) fn finish(command: Command, input: impl Into<Vec<u8>>, status: i32) -> (String, String) {
    let assert = assert_cmd::Command::from_std(command).write_stdin(input).assert().code(status);
    let text = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).unwrap();
    (text(&assert.get_output().stdout), text(&assert.get_output().stderr))
}

#[track_caller]
pub(crate) fn assert_within(found: &Value, expected: f64, tolerance: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < tolerance, "{found} for {expected}");
}

/// A temporary folder in which to run lines of arguments, which are split at white space.
pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// As [`finish`].
    #[track_caller]
    pub(crate) fn pipe(
        &self,
        line: &str,
        input: impl Into<Vec<u8>>,
        status: i32,
    ) -> (String, String) {
        finish(command(self.0.path(), &Vec::from_iter(line.split_whitespace())), input, status)
    }

    /// The standard output of a command that succeeds.
    #[track_caller]
    pub(crate) fn text(&self, line: &str) -> String {
        self.pipe(line, "", 0).0
    }

    /// Its standard error.
    #[track_caller]
    pub(crate) fn notes(&self, line: &str) -> String {
        self.pipe(line, "", 0).1
    }

    /// What it prints under `--json`.
    #[track_caller]
    pub(crate) fn json(&self, line: &str) -> Value {
        self.json_and_notes(line).0
    }

    #[track_caller]
    pub(crate) fn json_and_notes(&self, line: &str) -> (Value, String) {
        let (printed, notes) = self.pipe(&format!("{line} --json"), "", 0);
        (serde_json::from_str(&printed).unwrap(), notes)
    }

    /// Checks that a command fails with all of `words`, and leaves no new file.
    #[track_caller]
    pub(crate) fn fails(&self, line: &str, status: i32, words: &[&str]) {
        let files = || fs::read_dir(&self.0).unwrap().count();
        let before = files();
        let message = self.pipe(line, "", status).1;
        assert!(words.iter().all(|word| message.contains(word)), "{line}: {message}");
        assert_eq!(files(), before, "{line}");
    }
}
