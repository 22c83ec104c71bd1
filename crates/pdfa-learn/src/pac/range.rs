//! The ranges of parameters, which certificates share.

/// A parameter whose value is not allowed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{name} is {value}, but must be {allowed}")]
#[non_exhaustive]
pub struct OutOfRange {
    /// The parameter, in lower-case words.
    pub name: &'static str,
    /// Its value.
    pub value: f64,
    /// The values allowed, in words.
    pub allowed: String,
}

/// The size and distinguishability that an automaton is assumed to have.
pub(crate) fn check_states_and_mu(states: usize, mu: f64) -> Result<(), OutOfRange> {
    require(states >= 1, "states", states as f64, "at least 1")?;
    require(mu > 0.0 && mu <= 1.0, "mu", mu, "above 0 and at most 1")
}

pub(crate) fn check_delta(delta: f64) -> Result<(), OutOfRange> {
    require(delta > 0.0 && delta < 1.0, "delta", delta, "above 0 and below 1")
}

pub(crate) fn check_length_bound(length: f64) -> Result<(), OutOfRange> {
    require(length >= 0.0 && length.is_finite(), "length", length, "finite and not negative")
}

pub(super) fn require(
    holds: bool,
    name: &'static str,
    value: f64,
    allowed: &str,
) -> Result<(), OutOfRange> {
    if holds { Ok(()) } else { Err(OutOfRange { name, value, allowed: allowed.to_owned() }) }
}
