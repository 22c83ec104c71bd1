//! Where every sequence stands while the graph grows.
//!
//! This is the prefix tree folded onto the graph, built only as far as it is looked at. A sequence
//! follows edges and opened prefixes as far as they go and then waits there, so each of its tokens
//! is read once.

use std::collections::BinaryHeap;

use crate::search::corpus::{Corpus, STOP, Token};
use crate::search::table::{DENSE_WIDTH, Table};

/// Row 0 is the start state's. This one is no state's: its only candidate is the pieces of long
/// sequences.
pub(super) const PIECES_ROW: u32 = 1;

/// Rows of next-token counts: one per state, and one per opened prefix below a candidate.
pub(super) struct Frontier<'a> {
    corpus: &'a Corpus,
    cells: Table<Cell>,
    totals: Vec<u32>,
    free_rows: Vec<u32>,
    /// Entry 0 ends every list.
    waiting: Vec<Waiting>,
    /// The next in each one's list. Kept apart, they stay in the cache while a list is followed.
    behind: Vec<u32>,
    /// Count, row and token of candidates. An entry is added when a count has grown noticeably, so
    /// a candidate may be listed again, or after it was settled.
    candidates: BinaryHeap<(u32, std::cmp::Reverse<(u32, Token)>)>,
}

/// The suffixes after some prefix.
#[derive(Clone, Copy)]
pub(super) enum Sight<'a> {
    Row(u32),
    /// The only one, and its count. It ends at its first stop, if not before.
    Suffix(&'a [Token], u32),
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Cell {
    count: u32,
    link: Link,
}

/// What follows a cell: a state's row, an opened prefix's row, or a list of waiting sequences.
#[derive(Clone, Copy, Default, PartialEq)]
struct Link(u32);

#[derive(Clone, Copy, Default)]
struct Waiting {
    position: u32,
    /// Where the next piece takes over.
    end: u32,
    weight: u32,
}

impl Waiting {
    fn new(position: u32, weight: u32, cuts: &[u32]) -> Self {
        let next_cut = cuts.get(cuts.partition_point(|&cut| cut <= position));
        Self { position, end: next_cut.copied().unwrap_or(u32::MAX), weight }
    }
}

impl Link {
    const STATE: u32 = 1 << 31;
    const PREFIX: u32 = 1 << 30;

    #[inline]
    fn is_state(self) -> bool {
        self.0 & Self::STATE != 0
    }

    #[inline]
    fn row(self) -> Option<u32> {
        (self.0 >= Self::PREFIX).then_some(self.0 & (Self::PREFIX - 1))
    }
}

impl<'a> Frontier<'a> {
    /// Every sequence has read one token. Each ends at the next of `cuts`, where a piece begins.
    pub(super) fn new(corpus: &'a Corpus, cuts: &[u32]) -> Self {
        let mut frontier = Self {
            corpus,
            cells: Table::new(2, corpus.token_kinds()),
            totals: vec![0; 2],
            free_rows: Vec::new(),
            waiting: Vec::with_capacity(1 + corpus.starts().len() + cuts.len()),
            behind: vec![0; 1 + corpus.starts().len() + cuts.len()],
            candidates: BinaryHeap::new(),
        };
        frontier.waiting.push(Waiting::default());
        for &position in corpus.starts() {
            frontier.waiting.push(Waiting::new(position, corpus.weight(position as usize), cuts));
            frontier.advance(frontier.waiting.len() as u32 - 1, Link(Link::STATE));
        }
        let first_piece = frontier.waiting.len() as u32;
        frontier.waiting.extend(
            cuts.iter()
                .map(|&position| Waiting::new(position, corpus.weight(position as usize), cuts)),
        );
        for piece in first_piece..frontier.waiting.len() as u32 {
            let token = corpus.tokens[frontier.waiting[piece as usize].position as usize - 1];
            let Link(next) = frontier.add(
                Link(Link::STATE | PIECES_ROW),
                token,
                frontier.waiting[piece as usize].weight,
            );
            frontier.behind[piece as usize] = next;
            frontier.cells.get_mut(PIECES_ROW, token).link = Link(piece);
        }
        frontier
    }

    /// The row and token of a candidate that has about the most suffixes.
    pub(super) fn next_candidate(&mut self) -> Option<(u32, Token)> {
        loop {
            let (row, token) = self.candidates.pop()?.1.0;
            if !self.cells.get(row, token).link.is_state() {
                return Some((row, token));
            }
        }
    }

    /// The next-token counts after about `wanted` of the commonest prefixes.
    pub(super) fn first_rows(&mut self, wanted: usize) -> Vec<Vec<(Token, u32)>> {
        let mut rows: Vec<Vec<_>> = vec![self.counts(0).collect()];
        let mut unopened = BinaryHeap::new();
        unopened.extend(self.counts(PIECES_ROW).map(|(token, count)| (count, PIECES_ROW, token)));
        let mut row = 0;
        while rows.len() < wanted {
            unopened.extend(
                self.counts(row)
                    .filter(|cell| cell.0 != STOP)
                    .map(|(token, count)| (count, row, token)),
            );
            let Some((2.., parent, token)) = unopened.pop() else { break };
            row = self.open(parent, token);
            rows.push(self.counts(row).collect());
        }
        rows
    }

    #[inline]
    pub(super) fn count(&self, row: u32, token: Token) -> u32 {
        self.cells.get(row, token).count
    }

    #[inline]
    pub(super) fn total(&self, row: u32) -> u32 {
        self.totals[row as usize]
    }

    pub(super) fn counts(&self, row: u32) -> impl Iterator<Item = (Token, u32)> {
        self.cells.row(row).map(|(token, cell)| (token, cell.count))
    }

    /// Appends [`Self::counts`] to `out`.
    #[inline]
    pub(super) fn push_counts(&self, row: u32, out: &mut Vec<(Token, u32)>) {
        self.cells.push_row(row, |cell| cell.count, out);
    }

    /// The row after `token`, if any sequence has come that way.
    #[inline]
    pub(super) fn follow(&mut self, row: u32, token: Token) -> Option<u32> {
        let cell = self.cells.get(row, token);
        cell.link.row().or_else(|| (cell.count > 0).then(|| self.open(row, token)))
    }

    /// What comes after `token`. A sequence that waits there alone is left unread.
    #[inline]
    pub(super) fn look(&mut self, row: u32, token: Token) -> Sight<'a> {
        let link = self.cells.get(row, token).link;
        if link.row().is_some() || self.behind[link.0 as usize] != 0 {
            return Sight::Row(self.open(row, token));
        }
        let Waiting { position, end, weight } = self.waiting[link.0 as usize];
        let end = self.corpus.tokens.len().min(end as usize);
        Sight::Suffix(&self.corpus.tokens[position as usize..end], weight)
    }

    /// The row after `token`, which is made if the sequences there are still waiting.
    pub(super) fn open(&mut self, row: u32, token: Token) -> u32 {
        let link = self.cells.get(row, token).link;
        link.row().unwrap_or_else(|| {
            let opened = self.free_rows.pop().unwrap_or_else(|| {
                self.totals.push(0);
                self.cells.add_row()
            });
            self.cells.get_mut(row, token).link = Link(Link::PREFIX | opened);
            self.advance_all(link, Link(Link::PREFIX | opened));
            opened
        })
    }

    /// Makes a candidate a state.
    pub(super) fn promote(&mut self, row: u32, token: Token) {
        let state = self.open(row, token);
        self.cells.get_mut(row, token).link = Link(Link::STATE | state);
        let following = self.cells.row(state).filter(|&(token, _)| token != STOP);
        self.candidates
            .extend(following.map(|(token, cell)| (cell.count, std::cmp::Reverse((state, token)))));
    }

    /// Sends a candidate to the state at row `state`, and folds its suffixes in there.
    pub(super) fn merge(&mut self, row: u32, token: Token, state: u32) {
        let state = Link(Link::STATE | state);
        let mut folds =
            vec![(std::mem::replace(&mut self.cells.get_mut(row, token).link, state), state)];
        let mut cells = Vec::new();
        while let Some((from, into)) = folds.pop() {
            let Some(from_row) = from.row() else {
                self.advance_all(from, into);
                continue;
            };
            cells.clear();
            self.cells.push_row(from_row, |cell| cell, &mut cells);
            self.cells.clear_row(from_row);
            self.totals[from_row as usize] = 0;
            self.free_rows.push(from_row);
            for &(token, moved) in &cells {
                let present = self.add(into, token, moved.count);
                if present.row().is_some() {
                    folds.push((moved.link, present));
                    continue;
                } else if moved.link == Link::default() {
                    continue;
                }
                self.cells.get_mut(into.0 & (Link::PREFIX - 1), token).link = moved.link;
                if moved.link.row().is_some() {
                    folds.push((present, moved.link));
                } else if present.0 != 0 {
                    let mut last = moved.link.0 as usize;
                    while self.behind[last] != 0 {
                        last = self.behind[last] as usize;
                    }
                    self.behind[last] = present.0;
                }
            }
        }
    }

    fn advance_all(&mut self, list: Link, from: Link) {
        let mut sequence = list.0;
        let mut batch = [0; 32];
        while sequence != 0 {
            // Touching a batch's tokens first lets their cache misses overlap.
            let (mut size, mut touched) = (0, 0);
            while sequence != 0 && size < batch.len() {
                let (position, next) =
                    (self.waiting[sequence as usize].position, self.behind[sequence as usize]);
                touched ^= self.corpus.tokens[position as usize];
                (batch[size], size, sequence) = (sequence, size + 1, next);
            }
            std::hint::black_box(touched);
            batch[..size].iter().for_each(|&sequence| self.advance(sequence, from));
        }
    }

    /// Reads a sequence on from the row at `from` until it stops or has to wait.
    #[inline]
    fn advance(&mut self, sequence: u32, mut from: Link) {
        let Waiting { mut position, end, weight } = self.waiting[sequence as usize];
        while position < end {
            let token = self.corpus.tokens[position as usize];
            position += 1;
            let next = self.add(from, token, weight);
            if next.row().is_some() {
                from = next;
                continue;
            }
            if token != STOP {
                self.waiting[sequence as usize].position = position;
                self.behind[sequence as usize] = next.0;
                self.cells.get_mut(from.0 & (Link::PREFIX - 1), token).link = Link(sequence);
            }
            return;
        }
    }

    /// Counts `token` in the row at `at`, and returns what follows it.
    #[inline(always)]
    fn add(&mut self, at: Link, token: Token, weight: u32) -> Link {
        let row = at.0 & (Link::PREFIX - 1);
        self.totals[row as usize] += weight;
        let cell = self.cells.get_mut(row, token);
        let before = cell.count;
        cell.count += weight;
        let Cell { count, link } = *cell;
        if !link.is_state() && at.is_state() && token != STOP && has_grown(token, before, count) {
            self.candidates.push((count, std::cmp::Reverse((row, token))));
        }
        link
    }
}

/// Whether one of a count's three leading bits has changed. For the many rare tokens, only the
/// first is watched.
#[inline]
fn has_grown(token: Token, before: u32, count: u32) -> bool {
    (before ^ count) > count >> if usize::from(token) < DENSE_WIDTH { 3 } else { 1 }
}
