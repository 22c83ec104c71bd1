//! The checks that every automaton passes once, and that all other code relies on.

use super::{Edge, ModelError, Pdfa};
use crate::{RowId, StateId};

pub(super) fn check(pdfa: &Pdfa) -> Result<(), ModelError> {
    if pdfa.start().index() >= pdfa.state_count() {
        return Err(ModelError::StartOutOfRange {
            start: pdfa.start(),
            states: pdfa.state_count(),
        });
    }
    let rows = || (0..pdfa.row_count()).map(RowId::new);
    // Each pass follows references that the one before has checked.
    rows().try_for_each(|row| check_entries(pdfa, row))?;
    rows().try_for_each(|row| check_backoff_ends(pdfa, row))?;
    rows().try_for_each(|row| check_sum(pdfa, row))?;
    check_every_state_stops(pdfa)
}

fn check_entries(pdfa: &Pdfa, row: RowId) -> Result<(), ModelError> {
    let in_range = |kind, index, count| {
        if index < count { Ok(()) } else { Err(ModelError::OutOfRange { row, kind, index, count }) }
    };
    let usable = |value: f64| {
        if value >= 0.0 && value.is_finite() {
            Ok(())
        } else {
            Err(ModelError::BadNumber { row, value })
        }
    };
    let view = pdfa.row(row);
    usable(view.stop)?;
    for edge in view.edges {
        in_range("symbol", edge.symbol.index(), pdfa.alphabet().len())?;
        in_range("state", edge.target.index(), pdfa.state_count())?;
        usable(edge.probability)?;
    }
    if let Some(backoff) = view.backoff {
        in_range("row", backoff.row.index(), pdfa.row_count())?;
        usable(backoff.weight)?;
    }
    match view.edges.windows(2).find(|pair| pair[0].symbol == pair[1].symbol) {
        Some(pair) => {
            let symbol = pdfa.alphabet().name(pair[0].symbol).to_owned();
            Err(ModelError::RepeatedSymbol { row, symbol })
        }
        None => Ok(()),
    }
}

fn check_backoff_ends(pdfa: &Pdfa, row: RowId) -> Result<(), ModelError> {
    let mut chain = std::iter::successors(Some(row), |&row| Some(pdfa.row(row).backoff?.row));
    match chain.nth(Pdfa::MAX_BACKOFF_DEPTH + 1) {
        Some(_) => Err(ModelError::EndlessBackoff { row }),
        None => Ok(()),
    }
}

fn check_sum(pdfa: &Pdfa, row: RowId) -> Result<(), ModelError> {
    let view = pdfa.row(row);
    let own: f64 = view.edges.iter().map(|edge| edge.probability).sum();
    let sum = view.stop + own + pdfa.backoff_mass(row);
    if (sum - 1.0).abs() <= Pdfa::SUM_TOLERANCE {
        Ok(())
    } else {
        Err(ModelError::BadSum { row, sum })
    }
}

fn check_every_state_stops(pdfa: &Pdfa) -> Result<(), ModelError> {
    let mut stops: Vec<bool> = pdfa.states().map(|state| pdfa.stop(state) > 0.0).collect();
    // Own edges nearly always settle it, and cost far less than rows with back-off applied.
    spread_backwards(&mut stops, |state| pdfa.row(state).edges.to_vec());
    spread_backwards(&mut stops, |state| pdfa.transitions(state));
    match stops.iter().position(|stops| !stops) {
        Some(state) => Err(ModelError::NeverStops { state: StateId::new(state) }),
        None => Ok(()),
    }
}

/// Marks every state from which `edges` lead to a marked one.
fn spread_backwards(marked: &mut [bool], edges: impl Fn(StateId) -> Vec<Edge>) {
    let mut target_and_source = Vec::new();
    let mut pending = Vec::new();
    for state in (0..marked.len()).map(StateId::new) {
        if marked[state.index()] {
            continue;
        }
        let mut edges = edges(state);
        edges.retain(|edge| edge.probability > 0.0);
        if edges.iter().any(|edge| marked[edge.target.index()]) {
            marked[state.index()] = true;
            pending.push(state);
        } else {
            target_and_source.extend(edges.iter().map(|edge| (edge.target, state)));
        }
    }
    target_and_source.sort_unstable();
    while let Some(state) = pending.pop() {
        let first = target_and_source.partition_point(|&(target, _)| target < state);
        for &(_, source) in target_and_source[first..].iter().take_while(|pair| pair.0 == state) {
            if !std::mem::replace(&mut marked[source.index()], true) {
                pending.push(source);
            }
        }
    }
}
