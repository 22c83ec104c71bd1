//! How often certificates cover the true distance.

use super::{Claim, Effort};

pub(super) fn claims(_: Effort) -> anyhow::Result<Vec<Claim>> {
    Ok(Vec::new())
}
