//! The commands that make models.

mod adaptive;
mod pac;

use std::process::Output;

use pdfa_core::{RandomTarget, seeded_rng};
use pdfa_io::Model;
use serde_json::Value;
use tempfile::TempDir;

/// A folder with `target.json`, and `data.txt`: 3,000 sequences in sorted order.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let target = RandomTarget::new(4, 3).generate(&mut seeded_rng(1));
    Model::new(target).save(folder.path().join("target.json")).unwrap();
    let data = "open close\n".repeat(2000) + &"open read close\n".repeat(1000);
    std::fs::write(folder.path().join("data.txt"), data).unwrap();
    folder
}

fn pdfa(folder: &TempDir, line: &str) -> Output {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_pdfa"));
    command.current_dir(folder).args(line.split_whitespace()).output().unwrap()
}

/// The summary and the notes of a command that succeeds.
fn succeed(folder: &TempDir, line: &str) -> (Value, String) {
    let output = pdfa(folder, &format!("{line} --json"));
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{line}: {notes}");
    (serde_json::from_slice(&output.stdout).unwrap(), notes)
}

fn assert_fails(folder: &TempDir, line: &str, status: i32, words: &[&str]) {
    let output = pdfa(folder, line);
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(status), "{line}: {message}");
    assert!(words.iter().all(|word| message.contains(word)), "{line}: {message}");
    assert!(!folder.path().join("out.json").exists());
}
