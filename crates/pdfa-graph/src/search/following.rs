//! The counts of the tokens that come straight after each edge of a graph.
//!
//! Over a large alphabet this is the largest table of the search, so it is packed, and made for
//! one pass of moves at a time.

use super::corpus::{Corpus, Token};
use super::counts::{TransitionCounts, UsedEdge};
use super::positions::Positions;
use super::table::push_nonzero;
use super::walk::BLOCK;

/// A count this large is stored apart. A corpus is too small to have more such counts than this.
const LARGE: u32 = 1 << 15;

pub(super) struct Following {
    /// Each edge's cells in turn. The high half is a token, and the low half is its count, or
    /// `LARGE` plus the count's index in `large_counts`.
    cells: Vec<u32>,
    /// Where each edge's cells start, then the end of the last.
    starts: Vec<u32>,
    large_counts: Vec<u32>,
}

impl Following {
    pub(super) fn new(corpus: &Corpus, graph: &TransitionCounts) -> Self {
        if !corpus.has_large_alphabet() {
            return Self::by_table(corpus, graph);
        }
        Self::by_positions(corpus, Positions::new(corpus, graph, |edge| edge.positions))
    }

    #[inline]
    pub(super) fn after(&self, edge: UsedEdge) -> impl Iterator<Item = (Token, u32)> {
        let index = edge.index as usize;
        self.cells[self.starts[index] as usize..self.starts[index + 1] as usize].iter().map(
            |cell| {
                let count = cell & 0xffff;
                let large = count.checked_sub(LARGE).map(|index| self.large_counts[index as usize]);
                ((cell >> 16) as Token, large.unwrap_or(count))
            },
        )
    }

    /// Counts in a table of edges by tokens.
    fn by_table(corpus: &Corpus, graph: &TransitionCounts) -> Self {
        let kinds = corpus.token_kinds();
        let mut table = vec![0; graph.edges().len() * kinds];
        let mut places = [0; BLOCK];
        graph.walk(corpus, |first, edges| {
            for ((place, edge), &token) in places.iter_mut().zip(edges).zip(&corpus.tokens[first..])
            {
                *place = edge * kinds as u32 + u32::from(token);
            }
            corpus.add_weights(first, &places[..edges.len()], &mut table);
        });
        let (mut cells, mut starts, mut large_counts) = (Vec::new(), vec![0], Vec::new());
        let mut seen = Vec::new();
        for row in table.chunks(kinds) {
            push_nonzero(row.iter().copied(), &mut seen);
            cells
                .extend(seen.drain(..).map(|(token, count)| pack(token, count, &mut large_counts)));
            starts.push(cells.len() as u32);
        }
        Self { cells, starts, large_counts }
    }

    /// Counts an edge at a time, for when such a table would be nearly empty. An edge has no more
    /// cells than positions, so they take the positions' place.
    fn by_positions(
        corpus: &Corpus,
        Positions { items: mut cells, mut starts }: Positions,
    ) -> Self {
        let (mut counts, mut tokens) = (vec![0; corpus.token_kinds()], Vec::new());
        let (mut read, mut written, mut large_counts) = (0, 0, Vec::new());
        for end in &mut starts[1..] {
            let positions = &cells[read..*end as usize];
            // Fetching the tokens first lets their cache misses overlap.
            tokens.extend(positions.iter().map(|&position| corpus.tokens[position as usize]));
            for (&token, &position) in tokens.iter().zip(positions) {
                counts[usize::from(token)] += corpus.weight(position as usize);
            }
            for token in tokens.drain(..) {
                let count = std::mem::take(&mut counts[usize::from(token)]);
                cells[written] = pack(token, count, &mut large_counts);
                written += usize::from(count > 0);
            }
            (read, *end) = (*end as usize, written as u32);
        }
        cells.truncate(written);
        cells.shrink_to_fit();
        Self { cells, starts, large_counts }
    }
}

#[inline]
fn pack(token: Token, mut count: u32, large_counts: &mut Vec<u32>) -> u32 {
    if count >= LARGE {
        large_counts.push(count);
        count = LARGE + large_counts.len() as u32 - 1;
    }
    u32::from(token) << 16 | count
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use pdfa_core::{RandomTarget, Sampler, seeded_rng};

    use super::*;

    #[test]
    fn matches_a_plain_count_of_pairs_in_small_and_large_alphabets() {
        for symbols in [5, 300] {
            let mut rng = seeded_rng(1);
            let target = RandomTarget { out_degree: symbols, ..RandomTarget::new(2, symbols) };
            let sample = Sampler::new(&target.generate(&mut rng)).sample(2000, &mut rng).unwrap();
            let sample =
                sample.with_counts(|index, count| if index % 100 == 0 { 70_000 } else { count });
            let corpus =
                Corpus::new(&sample, &Vec::from_iter(sample.iter().map(|(_, count)| count as u32)));
            let graph = TransitionCounts::take(&corpus, |_, _| (0, 0));
            let following = Following::new(&corpus, &graph);

            // With one state an edge is just its token, and the start is a stop.
            let mut pairs = BTreeMap::new();
            for (position, &token) in corpus.tokens.iter().enumerate() {
                let before = position.checked_sub(1).map_or(0, |before| corpus.tokens[before]);
                *pairs.entry((before, token)).or_default() += corpus.weight(position);
            }
            let found = graph.edges().flat_map(|edge| {
                following.after(edge).map(move |(token, count)| ((edge.token, token), count))
            });
            assert_eq!(BTreeMap::<_, u32>::from_iter(found), pairs, "{symbols} symbols");
        }
    }
}
