//! A small hash table for each row, next to its header: about one cache miss for each row tried.

use super::Walk;
use crate::{Pdfa, StateId, SymbolId};

/// Marks a free slot, and a row that does not back off.
const NONE: u32 = u32::MAX;
/// The cells before a row's slots.
const HEADER: usize = 2;

#[derive(Clone, Debug)]
pub(super) struct SparseTable {
    /// Indexed by `RowId`: where the row's cells begin.
    cursors: Vec<u32>,
    /// Each row in turn:
    ///
    /// | Cell | `log` | `key` | `link` |
    /// |---|---|---|---|
    /// | 0 | stop | the row's id | |
    /// | 1 | back-off weight | the number of slots | the row backed off to |
    /// | each slot | the edge's probability | its symbol | its target |
    ///
    /// Slots are probed linearly, and at least one is free.
    cells: Vec<Cell>,
}

#[derive(Clone, Copy, Debug)]
struct Cell {
    log: f64,
    key: u32,
    link: u32,
}

impl SparseTable {
    pub(super) fn new(pdfa: &Pdfa) -> Self {
        let slots_for = |edges: usize| edges + edges * 2 / 3 + 1;
        let mut size = 0;
        let mut cursors = Vec::with_capacity(pdfa.row_count());
        for row in pdfa.rows() {
            cursors.push(u32::try_from(size).expect("an automaton has under a billion edges"));
            size += HEADER + slots_for(row.edges.len());
        }
        let mut cells = vec![Cell { log: 0.0, key: NONE, link: NONE }; size];
        for (id, (row, &cursor)) in pdfa.rows().zip(&cursors).enumerate() {
            let count = slots_for(row.edges.len());
            let (header, slots) = cells[cursor as usize..][..HEADER + count].split_at_mut(HEADER);
            header[0] = Cell { log: row.stop.ln(), key: id as u32, link: NONE };
            header[1].key = count as u32;
            if let Some(backoff) = row.backoff {
                header[1].log = backoff.weight.ln();
                header[1].link = cursors[backoff.row.index()];
            }
            for edge in row.edges {
                let key = edge.symbol.index() as u32;
                let link = cursors[edge.target.index()];
                slots[probe(slots, key)] = Cell { log: edge.probability.ln(), key, link };
            }
        }
        Self { cursors, cells }
    }
}

/// The slot that holds `key`, or the free one where it belongs.
#[inline]
fn probe(slots: &[Cell], key: u32) -> usize {
    let hash = key.wrapping_mul(0x9e37_79b9);
    let mut slot = ((u64::from(hash) * slots.len() as u64) >> 32) as usize;
    while slots[slot].key != key && slots[slot].key != NONE {
        slot = if slot + 1 == slots.len() { 0 } else { slot + 1 };
    }
    slot
}

impl Walk for SparseTable {
    #[inline]
    fn cursor(&self, state: StateId) -> u32 {
        self.cursors[state.index()]
    }

    #[inline]
    fn state(&self, cursor: u32) -> StateId {
        StateId::new(self.cells[cursor as usize].key as usize)
    }

    #[inline]
    fn advance(&self, mut cursor: u32, symbol: SymbolId) -> (u32, f64) {
        let key = symbol.index() as u32;
        let mut log_weight = 0.0;
        while cursor != NONE {
            let backoff = self.cells[cursor as usize + 1];
            let slots = &self.cells[cursor as usize + HEADER..][..backoff.key as usize];
            let slot = slots[probe(slots, key)];
            if slot.key == key {
                return (slot.link, log_weight + slot.log);
            }
            log_weight += backoff.log;
            cursor = backoff.link;
        }
        (0, f64::NEG_INFINITY)
    }

    #[inline]
    fn log_stop(&self, cursor: u32) -> f64 {
        self.cells[cursor as usize].log
    }
}
