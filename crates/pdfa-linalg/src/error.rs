//! The ways in which an analysis can fail.

/// Why a quantity could not be computed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum Error {
    #[error(
        "a result is too large for a 64-bit float: some loop is left with a probability near zero"
    )]
    Overflow,
    #[error(
        "a class of {size} states is too large to eliminate and mixes too slowly to iterate on; use a smaller model"
    )]
    NoConvergence { size: usize },
    #[error(
        "after {pairs} reachable pairs of states, the comparison needs more than its limit of {} MB of memory",
        limit >> 20
    )]
    TooManyPairs { pairs: usize, limit: usize },
    #[error(transparent)]
    Cancelled(#[from] pdfa_core::Cancelled),
}
