//! The checkout that xtask was built from.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// The top of the checkout.
pub(crate) fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

/// Builds `pdfa` with these options of `cargo build`, and returns its path.
pub(crate) fn build_pdfa(options: &[&str]) -> Result<PathBuf> {
    let output = Command::new(env!("CARGO"))
        .args(["build", "--bin", "pdfa", "--message-format=json-render-diagnostics"])
        .args(options)
        .current_dir(workspace())
        .stderr(Stdio::inherit())
        .output()
        .context("cannot run cargo")?;
    ensure!(output.status.success(), "pdfa does not build");
    (serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().flatten())
        .find_map(|message| message["executable"].as_str().map(PathBuf::from))
        .context("cargo named no executable")
}
