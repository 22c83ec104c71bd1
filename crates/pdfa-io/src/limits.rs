//! Bounds on input, so that a damaged file fails quickly instead of filling memory.

use pdfa_core::message::option_set;

use crate::{Error, ErrorKind};

/// One of the [`Limits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// Bytes in a line, a CSV row, an XML tag or JSON that is one array. The default is 256 MiB.
    Line,
    /// Distinct symbols. The default is a million.
    Alphabet,
    /// Depth of XML elements. The default is 100.
    Nesting,
    /// Bytes that a compressed file may expand to, once it has also expanded over 200-fold. The
    /// default is 1 GiB.
    Decompressed,
    /// Bytes in a model file, read or exported. The default is 4 GiB.
    Model,
}

/// The largest input that is accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits([u64; Limit::ALL.len()]);

impl Limit {
    /// Every limit.
    pub const ALL: &[Self] =
        &[Self::Line, Self::Alphabet, Self::Nesting, Self::Decompressed, Self::Model];

    /// The name by which messages and the command line know it.
    pub fn name(self) -> &'static str {
        ["line", "alphabet", "nesting", "decompressed", "model"][self as usize]
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self([256 << 20, 1_000_000, 100, 1 << 30, 4 << 30])
    }
}

impl Limits {
    /// The value of `limit`.
    #[inline]
    pub fn get(&self, limit: Limit) -> u64 {
        self.0[limit as usize]
    }

    /// These limits with one changed.
    #[must_use]
    pub fn with(mut self, limit: Limit, value: u64) -> Self {
        self.0[limit as usize] = value;
        self
    }

    #[inline]
    pub(crate) fn check(&self, limit: Limit, found: u64) -> Result<(), Error> {
        if found <= self.get(limit) { Ok(()) } else { Err(self.passed(limit)) }
    }

    #[cold]
    fn passed(&self, limit: Limit) -> Error {
        let (value, name) = (self.get(limit), limit.name());
        let what = match limit {
            Limit::Line => format!("a line is longer than the limit of {value} bytes"),
            Limit::Alphabet => format!("there are more than the limit of {value} distinct symbols"),
            Limit::Nesting => format!("elements nest deeper than the limit of {value} levels"),
            Limit::Decompressed => format!("it decompresses past the limit of {value} bytes"),
            Limit::Model => format!("the model is larger than the limit of {value} bytes"),
        };
        let raised = option_set("limit", format_args!("{name}=N"));
        let message = format!("{what}; if that is intended, raise it with {raised}");
        Error::new(ErrorKind::Limit(limit), message)
    }
}
