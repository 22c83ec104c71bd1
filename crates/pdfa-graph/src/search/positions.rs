//! Where in the corpus each edge of a graph is used.

use super::corpus::Corpus;
use super::counts::{TransitionCounts, UsedEdge};
use super::walk::BLOCK;

/// For each edge, positions that come straight after it. They ascend, so those of repeated
/// sequences are first.
pub(super) struct Positions {
    /// Each edge's in turn.
    pub(super) items: Vec<u32>,
    /// Where each edge's start, then the end of the last.
    pub(super) starts: Vec<u32>,
}

impl Positions {
    /// Finds the first `room(edge)` of each edge, which must have that many.
    pub(super) fn new(
        corpus: &Corpus,
        graph: &TransitionCounts,
        room: impl Fn(UsedEdge) -> u32,
    ) -> Self {
        let mut starts = vec![0];
        graph.edges().for_each(|edge| starts.push(starts[edge.index as usize] + room(edge)));
        let mut unfilled: Vec<_> = starts.windows(2).map(|pair| pair[0]..pair[1]).collect();
        // A position that has no room goes to a spare slot, which is cheaper than a branch.
        let spare = starts[graph.edges().len()];
        let mut items = vec![0; spare as usize + 1];
        let (mut offsets, mut slots) = ([0; BLOCK], [0; BLOCK]);
        graph.walk(corpus, |first, edges| {
            let mut wanted = 0;
            for (offset, &edge) in (0u32..).zip(edges) {
                offsets[wanted % BLOCK] = offset;
                wanted += usize::from(!unfilled[edge as usize].is_empty());
            }
            for (slot, &offset) in slots.iter_mut().zip(&offsets[..wanted]) {
                let unfilled = &mut unfilled[edges[offset as usize] as usize];
                let has_room = unfilled.start < unfilled.end;
                *slot = std::hint::select_unpredictable(has_room, unfilled.start, spare);
                unfilled.start += u32::from(has_room);
            }
            for (&slot, offset) in slots.iter().zip(&offsets[..wanted]) {
                items[slot as usize] = first as u32 + offset;
            }
        });
        Self { items, starts }
    }

    pub(super) fn after(&self, edge: UsedEdge) -> &[u32] {
        let index = edge.index as usize;
        &self.items[self.starts[index] as usize..self.starts[index + 1] as usize]
    }
}
