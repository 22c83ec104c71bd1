//! What comes after each edge of a census.
//!
//! This is the largest table of the search, so it is made for one pass of moves and then dropped.

use super::census::{Census, UsedEdge};
use super::corpus::{Corpus, Token};
use super::table::{DENSE_WIDTH, push_nonzero};
use super::walk::BLOCK;

/// The most positions that are remembered for an edge.
pub(super) const REMEMBERED: u32 = 400;

pub(super) struct Futures {
    following: Lists<(Token, u32)>,
    positions: Lists<u32>,
}

/// A list for each edge, end to end.
struct Lists<T> {
    items: Vec<T>,
    /// Where each list starts, then the end of the last.
    starts: Vec<u32>,
}

impl Futures {
    pub(super) fn new(corpus: &Corpus, census: &Census) -> Self {
        if corpus.token_kinds() <= DENSE_WIDTH {
            let (following, positions) = rayon::join(
                || count_in_table(corpus, census),
                || positions_by_edge(corpus, census, |edge| edge.positions.min(REMEMBERED)),
            );
            return Self { following, positions };
        }
        let mut positions = positions_by_edge(corpus, census, |edge| edge.positions);
        let following = count_at(corpus, &positions);
        positions.truncate_each(REMEMBERED as usize);
        Self { following, positions }
    }

    /// Just the next tokens, and just those of the edges that are `wanted`.
    pub(super) fn next_tokens(
        corpus: &Corpus,
        census: &Census,
        wanted: impl Fn(&UsedEdge) -> bool,
    ) -> Self {
        let following = if corpus.token_kinds() <= DENSE_WIDTH {
            count_in_table(corpus, census)
        } else {
            let room = |edge: &UsedEdge| if wanted(edge) { edge.positions } else { 0 };
            count_at(corpus, &positions_by_edge(corpus, census, room))
        };
        Self { following, positions: Lists::new() }
    }

    /// The counts of the tokens that come straight after `edge`.
    pub(super) fn following(&self, edge: &UsedEdge) -> &[(Token, u32)] {
        self.following.get(edge.index as usize)
    }

    /// The first positions that come straight after `edge`, those of repeated sequences first.
    pub(super) fn positions(&self, edge: &UsedEdge) -> &[u32] {
        self.positions.get(edge.index as usize)
    }
}

/// The first `room(edge)` positions after each edge.
fn positions_by_edge(
    corpus: &Corpus,
    census: &Census,
    room: impl Fn(&UsedEdge) -> u32,
) -> Lists<u32> {
    let mut starts = vec![0];
    census.edges.iter().for_each(|edge| starts.push(starts[edge.index as usize] + room(edge)));
    let mut unfilled: Vec<_> = starts.windows(2).map(|pair| pair[0]..pair[1]).collect();
    // A position that has no room goes to a spare slot, which is cheaper than a branch.
    let spare = starts[census.edges.len()];
    let mut items = vec![0; spare as usize + 1];
    let (mut offsets, mut slots) = ([0; BLOCK], [0; BLOCK]);
    census.walk(corpus, |first, edges| {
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
    Lists { items, starts }
}

/// The counts of the tokens after each edge, by way of a table of edges by tokens.
fn count_in_table(corpus: &Corpus, census: &Census) -> Lists<(Token, u32)> {
    let kinds = corpus.token_kinds();
    let mut counts = vec![0; census.edges.len() * kinds];
    let mut cells = [0; BLOCK];
    census.walk(corpus, |first, edges| {
        for ((cell, edge), &token) in cells.iter_mut().zip(edges).zip(&corpus.tokens[first..]) {
            *cell = edge * kinds as u32 + u32::from(token);
        }
        corpus.add_weights(first, &cells[..edges.len()], &mut counts);
    });
    let mut following = Lists::new();
    for row in counts.chunks(kinds) {
        push_nonzero(row.iter().copied(), &mut following.items);
        following.end_list();
    }
    following
}

/// The counts of the tokens at each list of positions, for when such a table would be nearly empty.
fn count_at(corpus: &Corpus, positions: &Lists<u32>) -> Lists<(Token, u32)> {
    let mut following = Lists::new();
    let (mut counts, mut seen) = (vec![0; corpus.token_kinds()], Vec::new());
    for edge in 0..positions.len() {
        let positions = positions.get(edge);
        // Fetching the tokens first lets their cache misses overlap.
        seen.clear();
        seen.extend(positions.iter().map(|&position| corpus.tokens[position as usize]));
        for (&token, &position) in seen.iter().zip(positions) {
            counts[usize::from(token)] += corpus.weight(position as usize);
        }
        let counted =
            seen.iter().map(|&token| (token, std::mem::take(&mut counts[usize::from(token)])));
        following.items.extend(counted.filter(|&(_, count)| count > 0));
        following.end_list();
    }
    following
}

impl<T: Copy> Lists<T> {
    fn new() -> Self {
        Self { items: Vec::new(), starts: vec![0] }
    }

    fn len(&self) -> usize {
        self.starts.len() - 1
    }

    fn get(&self, list: usize) -> &[T] {
        &self.items[self.starts[list] as usize..self.starts[list + 1] as usize]
    }

    fn end_list(&mut self) {
        self.starts.push(self.items.len() as u32);
    }

    fn truncate_each(&mut self, most: usize) {
        let (mut start, mut kept) = (0, 0);
        for end in &mut self.starts[1..] {
            let length = (*end as usize - start).min(most);
            self.items.copy_within(start..start + length, kept);
            (start, kept) = (*end as usize, kept + length);
            *end = kept as u32;
        }
        self.items.truncate(kept);
        self.items.shrink_to_fit();
    }
}
