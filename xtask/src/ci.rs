//! `cargo xtask ci`.

use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::checkout::workspace;

/// Run every check. `.ci/run` installs the tools that they need, and then runs this
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Run only the checks with these names
    #[arg(value_name = "CHECK", value_parser = clap::builder::PossibleValuesParser::new(CHECKS.map(|check| check.name)))]
    only: Vec<String>,
}

struct Check {
    name: &'static str,
    /// Run in turn until one fails. `xtask` is this program.
    commands: &'static [&'static str],
    /// The files to pass to each command, as git patterns. With none found, there is nothing to do.
    files: &'static [&'static str],
}

/// The quick ones come first.
const CHECKS: [Check; 14] = [
    Check::new("format", &["cargo fmt --all --check"]),
    Check::new("shell", &["shellcheck"]).on(&[".ci/run", ".ci/wheel", "*.sh"]),
    Check::new("python", &["ruff check", "ruff format --check"]).on(&["*.py", "*.pyi", "*.ipynb"]),
    Check::new("types", &["mypy --strict"]).on(&["*.py", "*.pyi", ":!*/tests/*"]),
    Check::new(
        "javascript",
        &["tsc --allowJs --checkJs --noEmit --strict --target es2022 --lib es2022,dom,dom.iterable", "oxlint --deny-warnings"],
    )
    .on(&["*.js"]),
    Check::new("clippy", &["cargo clippy --workspace --all-targets --all-features --locked -- -D warnings"]),
    Check::new("test", &["cargo test --workspace"]),
    // These compare with other programs: Graphviz, OpenFst and Chromium.
    Check::new("tools", &["cargo test --workspace --tests -- --ignored"]),
    Check::new("wheel", &[".ci/wheel"]),
    Check::new("lapack", &["cargo test --package pdfa-linalg --features lapack"]),
    Check::new("package", &["cargo package --workspace --exclude xtask --exclude pdfa-python --no-verify --allow-dirty --quiet"]),
    Check::new("doc", &["cargo doc --workspace --no-deps --all-features"]),
    // This also runs the guides' commands.
    Check::new("codegen", &["xtask codegen --check"]),
    Check::new("verify", &["xtask verify --quick"]),
];

pub(crate) fn run(args: Args) -> Result<()> {
    // A later build may replace this program's file, after which it can no longer be asked for.
    let xtask = std::env::current_exe()?;
    let mut failed = Vec::new();
    for check in CHECKS
        .iter()
        .filter(|check| args.only.is_empty() || args.only.iter().any(|name| name == check.name))
    {
        let started = Instant::now();
        if let Err(error) = check.run(&xtask) {
            eprintln!("error: {error:#}");
            failed.push(check.name);
        }
        eprintln!("== {} took {:.0?}", check.name, started.elapsed());
    }
    ensure!(failed.is_empty(), "failed: {0}; repeat with `cargo xtask ci {0}`", failed.join(" "));
    Ok(())
}

impl Check {
    const fn new(name: &'static str, commands: &'static [&'static str]) -> Self {
        Self { name, commands, files: &[] }
    }

    const fn on(self, files: &'static [&'static str]) -> Self {
        Self { files, ..self }
    }

    fn run(&self, xtask: &std::path::Path) -> Result<()> {
        let files = if self.files.is_empty() { Vec::new() } else { listed(self.files)? };
        if files.is_empty() && !self.files.is_empty() {
            eprintln!("== {}: there are no such files", self.name);
            return Ok(());
        }
        for line in self.commands {
            eprintln!("== {line} {}", files.join(" "));
            let (program, arguments) = line.split_once(' ').unwrap_or((line, ""));
            let status = Command::new(if program == "xtask" { xtask } else { program.as_ref() })
                .args(arguments.split_whitespace())
                .args(&files)
                .env("RUSTDOCFLAGS", "-D warnings")
                .current_dir(workspace())
                .status()
                .with_context(|| format!("cannot run {program}; `.ci/run` installs it"))?;
            ensure!(status.success(), "`{line}` ended with {status}");
        }
        Ok(())
    }
}

/// The files that match `patterns` and that git does not ignore.
fn listed(patterns: &[&str]) -> Result<Vec<String>> {
    let output = Command::new("git")
        .args(["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"])
        .args(patterns)
        .current_dir(workspace())
        .output()
        .context("cannot run git")?;
    ensure!(output.status.success(), "git cannot list the files of this checkout");
    Ok(String::from_utf8(output.stdout)?.split_terminator('\0').map(String::from).collect())
}
