//! `cargo xtask codegen`.

mod fixtures;
mod reference;
mod targets;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

const COMMAND: &str = "cargo xtask codegen";

/// Write the fixtures, the model's JSON schema, the command reference and shell completions
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Write nothing, and fail if a file is stale
    #[arg(long)]
    check: bool,
}

/// What a file should hold. Its path starts at the workspace.
struct Generated {
    path: PathBuf,
    contents: Vec<u8>,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let mut stale = Vec::new();
    for Generated { path, contents } in
        fixtures::generate()?.into_iter().chain(reference::generate()?)
    {
        let full = workspace().join(&path);
        if fs::read(&full).is_ok_and(|found| found == contents) {
            continue;
        }
        if args.check {
            stale.push(path.display().to_string());
        } else {
            fs::create_dir_all(full.parent().unwrap_or(workspace()))
                .and_then(|()| fs::write(&full, contents))
                .with_context(|| format!("cannot write {}", full.display()))?;
            eprintln!("wrote {}", path.display());
        }
    }
    ensure!(stale.is_empty(), "stale: {}; run `{COMMAND}`", stale.join(", "));
    Ok(())
}

/// The top of the checkout.
pub(crate) fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

impl Generated {
    fn new(path: impl Into<PathBuf>, contents: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), contents: contents.into() }
    }
}
