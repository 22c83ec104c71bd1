//! Results that are computed when first asked for.

use std::sync::OnceLock;

use crate::Error;

/// A result that is computed at most once.
#[derive(Debug)]
pub(crate) struct Lazy<T>(OnceLock<Result<T, Error>>);

impl<T> Lazy<T> {
    pub(crate) fn new() -> Self {
        Self(OnceLock::new())
    }

    pub(crate) fn get(&self, compute: impl FnOnce() -> Result<T, Error>) -> Result<&T, Error> {
        self.0.get_or_init(compute).as_ref().map_err(Error::clone)
    }
}
