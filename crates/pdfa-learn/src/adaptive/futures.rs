//! What comes after each edge of a census.
//!
//! This is the largest table of the search, so it is made for one pass of moves and then dropped.

use super::census::{Census, UsedEdge};
use super::corpus::{Corpus, Token};
use super::table::{DENSE_WIDTH, push_nonzero};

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
    /// Only the edges that are `wanted` may be asked about.
    pub(super) fn new(
        corpus: &Corpus,
        census: &Census,
        wanted: impl Fn(&UsedEdge) -> bool,
    ) -> Self {
        let kinds = corpus.token_kinds();
        let room = |most: u32| {
            let wanted = &wanted;
            move |edge: &UsedEdge| if wanted(edge) { edge.positions.min(most) } else { 0 }
        };
        if kinds > DENSE_WIDTH {
            // A table of edges by tokens would be nearly empty, so all positions are sorted by edge.
            let mut positions = positions_by_edge(corpus, census, room(u32::MAX), |_, _, _| {});
            let following = count_tokens(corpus, &positions);
            positions.truncate_each(REMEMBERED as usize);
            return Self { following, positions };
        }
        let mut counts = vec![0; census.edges.len() * kinds];
        let positions =
            positions_by_edge(corpus, census, room(REMEMBERED), |position, token, edge| {
                counts[edge as usize * kinds + usize::from(token)] += corpus.weight(position);
            });
        let mut following = Lists::new();
        for row in counts.chunks(kinds) {
            push_nonzero(row.iter().copied(), &mut following.items);
            following.end_list();
        }
        Self { following, positions }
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

/// The first `room(edge)` positions after each edge. `visit` sees the walk that finds them.
#[inline]
fn positions_by_edge(
    corpus: &Corpus,
    census: &Census,
    room: impl Fn(&UsedEdge) -> u32,
    mut visit: impl FnMut(usize, Token, u32),
) -> Lists<u32> {
    let mut starts = vec![0];
    census.edges.iter().for_each(|edge| starts.push(starts[edge.index as usize] + room(edge)));
    let mut unfilled: Vec<_> = starts.windows(2).map(|pair| pair[0]..pair[1]).collect();
    // A position that has no room goes to a spare slot, which is cheaper than a branch.
    let spare = starts[census.edges.len()];
    let mut items = vec![0; spare as usize + 1];
    census.walk(corpus, |position, token, edge| {
        let slots = &mut unfilled[edge as usize];
        let has_room = slots.start < slots.end;
        items[std::hint::select_unpredictable(has_room, slots.start, spare) as usize] =
            position as u32;
        slots.start += u32::from(has_room);
        visit(position, token, edge);
    });
    Lists { items, starts }
}

/// The counts of the tokens at each list of positions.
fn count_tokens(corpus: &Corpus, positions: &Lists<u32>) -> Lists<(Token, u32)> {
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
