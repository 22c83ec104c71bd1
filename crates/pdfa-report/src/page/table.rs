//! An automaton's rows, packed for the page. `table.js` reads them.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use pdfa_core::{Pdfa, RowId, StateId};
use serde_json::{Value, json};

/// The most rows and edges together. At about ten bytes each, the page can still be mailed.
const MOST_ENTRIES: usize = 2_000_000;

/// Columns of 32-bit little-endian words, compressed. A probability is its logarithm, which a small
/// float holds however rare the step.
///
/// A model past [`MOST_ENTRIES`] keeps the rows of the states that come first in `wanted`.
pub(super) fn packed(
    automaton: &Pdfa,
    visits: &[f64],
    wanted: impl Iterator<Item = StateId>,
) -> Value {
    let ids = held_rows(automaton, wanted, MOST_ENTRIES);
    let rows = || ids.iter().map(|&id| automaton.row(id));
    let edges = || rows().flat_map(|row| row.edges);
    let float = |value: f64| (value as f32).to_bits();
    let columns: [&mut dyn Iterator<Item = u32>; 9] = [
        &mut ids.iter().map(|id| id.index() as u32),
        &mut rows().map(|row| row.edges.len() as u32),
        &mut rows().map(|row| float(row.stop.ln())),
        &mut rows().map(|row| row.backoff.map_or(u32::MAX, |backoff| backoff.row.index() as u32)),
        &mut rows().map(|row| float(row.backoff.map_or(0.0, |backoff| backoff.weight.ln()))),
        &mut ids.iter().map(|id| float(visits.get(id.index()).copied().unwrap_or(0.0))),
        &mut edges().map(|edge| edge.symbol.index() as u32),
        &mut edges().map(|edge| edge.target.index() as u32),
        &mut edges().map(|edge| float(edge.probability.ln())),
    ];
    let bytes = Vec::from_iter(columns.into_iter().flatten().flat_map(u32::to_le_bytes));
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(2));
    let compressed = encoder.write_all(&bytes).and_then(|()| encoder.finish());
    let text = BASE64_STANDARD.encode(compressed.expect("writing to memory succeeds"));
    json!({"rows": ids.len(), "edges": edges().count(), "columns": text})
}

/// In order of id, the rows of the first of `wanted` and all those that they back off to.
fn held_rows(automaton: &Pdfa, wanted: impl Iterator<Item = StateId>, most: usize) -> Vec<RowId> {
    let (mut is_held, mut entries) = (vec![false; automaton.row_count()], 0);
    for state in wanted {
        if entries >= most {
            break;
        }
        let mut next = Some(RowId::from(state));
        while let Some(id) = next.filter(|id| !is_held[id.index()]) {
            is_held[id.index()] = true;
            entries += 1 + automaton.row(id).edges.len();
            next = automaton.row(id).backoff.map(|backoff| backoff.row);
        }
    }
    (0..is_held.len()).filter(|&row| is_held[row]).map(RowId::new).collect()
}

#[cfg(test)]
mod tests {
    use pdfa_core::{Alphabet, Backoff, Edge, Row, SymbolId};

    use super::*;

    #[test]
    fn past_the_limit_the_first_states_are_held_with_their_back_off() {
        let backoff = Some(Backoff { row: RowId::new(0), weight: 1.0 });
        let mut rows = vec![Row { backoff, ..Row::new(0.5, vec![]) }; 5];
        rows[0] = Row::new(0.5, vec![Edge::new(SymbolId::new(0), StateId::new(1), 0.5)]);
        let automaton = Pdfa::new(Alphabet::numbered(1), StateId::new(0), rows).unwrap();
        let held = held_rows(&automaton, [4, 2, 3].map(StateId::new).into_iter(), 4);
        assert_eq!(held, [0, 2, 4].map(RowId::new));
    }
}
