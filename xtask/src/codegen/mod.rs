//! `cargo xtask codegen`.

mod fixtures;
mod guides;
mod python;
mod raw_log;
mod reference;
mod targets;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::checkout::workspace;

const COMMAND: &str = "cargo xtask codegen";

/// Write the fixtures, the model's JSON schema, the command reference, shell completions, the
/// output shown in the guides, and Python's keywords
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Write nothing, and fail if a file is stale
    #[arg(long)]
    check: bool,
    /// Only Python's keywords, for which the binary need not be built
    #[arg(long)]
    keywords: bool,
}

/// What a file should hold. Its path starts at the workspace.
struct Generated {
    path: PathBuf,
    contents: Vec<u8>,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let mut files = Vec::new();
    if !args.keywords {
        files = fixtures::generate()?;
        files.extend(guides::generate(&files)?);
        files.extend(reference::generate()?);
    }
    files.push(python::generate());
    let mut stale = Vec::new();
    for file in files {
        if fs::read(workspace().join(&file.path)).is_ok_and(|found| found == file.contents) {
            continue;
        }
        if args.check {
            stale.push(file.path.display().to_string());
        } else {
            file.write_under(workspace())?;
            eprintln!("wrote {}", file.path.display());
        }
    }
    ensure!(stale.is_empty(), "stale: {}; run `{COMMAND}`", stale.join(", "));
    Ok(())
}

impl Generated {
    fn new(path: impl Into<PathBuf>, contents: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), contents: contents.into() }
    }

    fn write_under(&self, folder: &Path) -> Result<()> {
        let path = folder.join(&self.path);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&path, &self.contents))
            .with_context(|| format!("cannot write {}", path.display()))
    }
}
