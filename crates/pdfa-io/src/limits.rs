//! Bounds on input, so that a damaged file fails quickly instead of filling memory.

/// Real logs compress up to about 50-fold, so a file below this ratio may be of any size.
pub(crate) const PLAUSIBLE_RATIO: u64 = 200;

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

    /// How far a file that is stored in so many bytes may expand.
    #[cfg(any(feature = "arrow", feature = "excel"))]
    pub(crate) fn most_expanded(&self, stored: u64) -> u64 {
        stored.saturating_mul(PLAUSIBLE_RATIO).max(self.get(Limit::Decompressed))
    }
}
