//! The ways in which an analysis can fail.

/// Why a quantity could not be computed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum Error {
    #[error(
        "the system is singular: node {node} is in a class of {size} that is never left and never stops; give one of them a leak"
    )]
    NeverStops { node: usize, size: usize },
    #[error("row {row} has the probability {value}; it must be finite and not negative")]
    BadNumber { row: usize, value: f64 },
    #[error("a step leads to node {node}, but there are {nodes}, numbered from 0")]
    OutOfRange { node: usize, nodes: usize },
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
}
