//! Runs the commands in the guides, and puts under each what it prints.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::Generated;
use crate::checkout::{build_pdfa, workspace};

const GUIDES: [&str; 2] = ["docs/guide-detect.md", "docs/guide-predict.md"];

/// Each guide runs in a folder of its own that holds `files`.
pub(super) fn generate(files: &[Generated]) -> Result<Vec<Generated>> {
    let pdfa = build_pdfa(&["--quiet", "--workspace"])?;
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
