//! The ways in which rows can fail to make an automaton.

use crate::{Pdfa, RowId, StateId};

/// Why some rows do not form a [`Pdfa`]. A state's row has the state's number.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum ModelError {
    #[error("the start state is {start}, but there are {states} states, numbered from 0")]
    StartOutOfRange { start: StateId, states: usize },
    #[error("row {row} refers to {kind} {index}, but there are {count}, numbered from 0")]
    OutOfRange { row: RowId, kind: &'static str, index: usize, count: usize },
    #[error("row {row} has two edges on {symbol:?}; a deterministic automaton has at most one")]
    RepeatedSymbol { row: RowId, symbol: String },
    #[error("row {row} has the probability or weight {value}; it must be finite and not negative")]
    BadNumber { row: RowId, value: f64 },
    #[error("the probabilities of row {row} sum to {sum}; with stop they must sum to 1")]
    BadSum { row: RowId, sum: f64 },
    #[error(
        "back-off from row {row} goes in a circle or takes over {} steps; end it at a row that does not back off",
        Pdfa::MAX_BACKOFF_DEPTH
    )]
    EndlessBackoff { row: RowId },
    #[error(
        "state {state} can never stop; give it, or a state that it leads to, a stop probability"
    )]
    NeverStops { state: StateId },
}

impl ModelError {
    /// The row at fault, where there is one.
    pub fn row(&self) -> Option<RowId> {
        match *self {
            Self::StartOutOfRange { .. } => None,
            Self::OutOfRange { row, .. }
            | Self::RepeatedSymbol { row, .. }
            | Self::BadNumber { row, .. }
            | Self::BadSum { row, .. }
            | Self::EndlessBackoff { row } => Some(row),
            Self::NeverStops { state } => Some(state.into()),
        }
    }
}
