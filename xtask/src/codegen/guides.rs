//! Runs the commands in the guides, and puts under each what it prints.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::{Generated, workspace};

const GUIDES: [&str; 2] = ["docs/guide-detect.md", "docs/guide-predict.md"];

/// Each guide runs in a folder of its own that holds `files`.
pub(super) fn generate(files: &[Generated]) -> Result<Vec<Generated>> {
    let pdfa = build_binary()?;
    let rerun = |guide: &str| {
        let folder = tempfile::tempdir()?;
        files.iter().try_for_each(|file| file.write_under(folder.path()))?;
        let text = fs::read_to_string(workspace().join(guide))?;
        transcribe(&text, &pdfa, folder.path())
    };
    (GUIDES.iter())
        .map(|guide| {
            Ok(Generated::new(guide, rerun(guide).with_context(|| format!("in {guide}"))?))
        })
        .collect()
}

/// In a `console` block, a line that begins with `$ ` is a command and any other is old output.
fn transcribe(text: &str, pdfa: &Path, folder: &Path) -> Result<String> {
    let (mut page, mut in_console) = (String::new(), false);
    for line in text.lines() {
        let command = line.strip_prefix("$ ").filter(|_| in_console);
        if !in_console || command.is_some() || line == "```" {
            page += &format!("{line}\n");
        }
        if line.starts_with("```") {
            in_console = line == "```console";
        }
        if let Some(command) = command {
            let script = format!("exec 2>&1; pdfa() {{ \"$0\" \"$@\"; }}; {command}");
            let mut shell = Command::new("bash");
            let output = shell
                .args(["-o", "pipefail", "-c", &script])
                .arg(pdfa)
                .current_dir(folder)
                .output()?;
            let printed = String::from_utf8(output.stdout)?;
            ensure!(output.status.success(), "`{command}` failed: {printed}");
            page += &printed;
        }
    }
    Ok(page)
}

fn build_binary() -> Result<PathBuf> {
    let output = Command::new(env!("CARGO"))
        .args([
            "build",
            "--quiet",
            "--workspace",
            "--bin",
            "pdfa",
            "--message-format=json-render-diagnostics",
        ])
        .args((!cfg!(debug_assertions)).then_some("--release"))
        .current_dir(workspace())
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "pdfa does not build");
    (serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().flatten())
        .find_map(|message| message["executable"].as_str().map(PathBuf::from))
        .context("cargo named no executable")
}
