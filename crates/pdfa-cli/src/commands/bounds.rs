//! `pdfa bounds`.

/// Not built yet
#[derive(clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_: Args) -> anyhow::Result<()> {
    anyhow::bail!("`bounds` is not built yet")
}
