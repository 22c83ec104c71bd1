//! From a file's numbers to a checked automaton.

use pdfa_core::{Alphabet, Backoff, Edge, ModelError, Pdfa, Row, RowId, StateId, SymbolId};

use crate::Error;
use crate::error::{Result, quote};

/// The alphabet of `names`, which must all differ.
pub(super) fn alphabet(names: &[impl AsRef<str>]) -> Result<Alphabet> {
    let mut alphabet = Alphabet::new();
    for (position, name) in names.iter().map(AsRef::as_ref).enumerate() {
        if alphabet.intern(name).index() != position {
            let message = format!("the alphabet has {} twice; remove one", quote(name));
            return Err(Error::invalid(message));
        }
    }
    Ok(alphabet)
}

/// An index that an id can hold. The largest is out of range in any automaton, which says so.
fn index(number: u32) -> usize {
    number.min(u32::MAX - 1) as usize
}

pub(super) fn edge(symbol: u32, target: u32, probability: f64) -> Edge {
    Edge::new(SymbolId::new(index(symbol)), StateId::new(index(target)), probability)
}

pub(super) fn backoff(row: u32, weight: f64) -> Backoff {
    Backoff { row: RowId::new(index(row)), weight }
}

/// Checks `rows`, of which the first `states` are states and the others shared.
pub(super) fn automaton(
    alphabet: Alphabet,
    start: u32,
    states: usize,
    mut rows: Vec<Row>,
) -> Result<Pdfa, ModelError> {
    let shared = rows.split_off(states.min(rows.len()));
    Pdfa::with_shared_rows(alphabet, StateId::new(index(start)), rows, shared)
}
