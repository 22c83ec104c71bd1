//! What a search is given, and what it returns.

/// Guaranteed limits on a value. They are equal when it is known exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The value is at least this.
    pub lower: f64,
    /// The value is at most this.
    pub upper: f64,
}

/// How much work a search may do before it settles for an [`Interval`].
///
/// Work is counted in steps and not in time, so results are reproducible.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Effort(f64);

impl Interval {
    /// The interval that holds only `value`.
    pub fn exact(value: f64) -> Self {
        Self { lower: value, upper: value }
    }

    /// Whether the value is known exactly, up to rounding.
    pub fn is_exact(self) -> bool {
        self.lower == self.upper
    }

    /// The distance between the limits.
    pub fn width(self) -> f64 {
        self.upper - self.lower
    }

    /// Whether `value` lies within the limits, or within a relative 1e-9 of them.
    pub fn contains(self, value: f64) -> bool {
        self.lower * (1.0 - 1e-9) <= value && value <= self.upper * (1.0 + 1e-9)
    }

    /// The part that `other`, which holds the same value, leaves of this interval.
    pub(crate) fn intersect(self, other: Self) -> Self {
        let lower = other.lower.clamp(self.lower, self.upper);
        Self { lower, upper: other.upper.clamp(lower, self.upper) }
    }
}

impl Effort {
    /// A few tenths of a second on a small automaton, at most.
    pub const DEFAULT: Self = Self(1.0);

    /// This many times the default. Anything but a positive number allows no search at all.
    pub fn times(factor: f64) -> Self {
        Self(factor.max(0.0))
    }

    /// The steps allowed to a search that takes `default` by default.
    pub(crate) fn steps(self, default: usize) -> usize {
        (self.0 * default as f64) as usize
    }
}

impl Default for Effort {
    fn default() -> Self {
        Self::DEFAULT
    }
}
