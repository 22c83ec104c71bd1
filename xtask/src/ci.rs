//! `cargo xtask ci`.

/// Not built yet
#[derive(clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_: Args) -> anyhow::Result<()> {
    anyhow::bail!("`ci` is not built yet")
}
