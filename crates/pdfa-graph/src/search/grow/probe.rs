//! The similarity test: a Bayes factor between a candidate's suffixes and a state's.
//!
//! It follows each prefix for as long as both sides have support, so it has no fixed depth.

use std::ops::Range;

use super::frontier::{Frontier, Sight};
use crate::search::corpus::{STOP, Token};
use crate::search::prior::Prior;
use crate::search::tuning::{DECISIVE, MOST_PREFIXES, SUPPORT_SHARE, TOKENS_PER_SUFFIX};

/// The prefixes of one candidate's suffixes, copied out as they are needed and then held against
/// many states.
#[derive(Default)]
pub(super) struct Probe<'a> {
    /// The candidate's own row comes first, and a node's children are adjacent.
    nodes: Vec<Node<'a>>,
    counts: Vec<(Token, u32)>,
    /// The suffixes that a prefix needs to be followed.
    support: u32,
    /// The present test's prefixes, shortest first.
    pairs: Vec<Pair>,
}

struct Node<'a> {
    /// The token that leads here from the parent.
    token: Token,
    parent: Sight<'a>,
    depth: u32,
    /// Empty until the node is expanded.
    counts: Range<u32>,
    children: Range<u32>,
    /// The score of the counts in a row of their own.
    alone: f64,
}

/// A prefix on both sides.
struct Pair {
    node: u32,
    row: u32,
    parent: u32,
    /// The log odds that the two sides differ from here on.
    difference: f64,
}

/// What one test found, in log Bayes factors.
#[derive(Clone, Copy)]
pub(super) struct Similarity {
    /// For the two being the same state, against their being unrelated.
    pub(super) same: f64,
    /// For their being different states, which may still share rows, against the same one.
    /// Without that allowance, agreement in most places would hide a difference in one.
    pub(super) difference: f64,
}

impl<'a> Probe<'a> {
    /// Turns to the candidate whose row is `row`.
    pub(super) fn load(&mut self, frontier: &mut Frontier<'a>, row: u32, prior: &Prior) {
        self.support = frontier.total(row) / SUPPORT_SHARE;
        self.counts.clear();
        self.nodes.clear();
        self.nodes.push(Node::new(STOP, Sight::Row(row), 0));
        self.expand(0, Sight::Row(row), frontier, prior);
    }

    /// The candidate's next-token counts.
    pub(super) fn counts(&self) -> &[(Token, u32)] {
        &self.counts[..self.nodes[0].counts.end as usize]
    }

    /// Compares the candidate with the state at `row`.
    pub(super) fn compare(
        &mut self,
        frontier: &mut Frontier<'a>,
        row: u32,
        prior: &Prior,
    ) -> Similarity {
        self.pairs.clear();
        self.pairs.push(Pair { node: 0, row, parent: 0, difference: 0.0 });
        let (mut same, mut index) = (0.0, 0);
        while let Some(&Pair { node, row, .. }) = self.pairs.get(index) {
            let node = node as usize;
            if self.nodes[node].counts.is_empty() {
                let suffixes = match self.nodes[node].parent {
                    Sight::Row(row) => frontier.look(row, self.nodes[node].token),
                    Sight::Suffix(tokens, count) => Sight::Suffix(&tokens[1..], count),
                };
                self.expand(node, suffixes, frontier, prior);
            }
            let Node { counts, children, alone, .. } = &self.nodes[node];
            let counts = &self.counts[counts.start as usize..counts.end as usize];
            let held = |token, _| frontier.count(row, token);
            let local = prior.gain(counts, held, frontier.total(row)) - alone;
            same += local;
            // Any one prefix refutes, once it has paid for being picked among so many.
            if -local > DECISIVE && -local > DECISIVE + (index as f64 + 1.0).ln() {
                return Similarity { same: local, difference: f64::INFINITY };
            }
            self.pairs[index].difference = unless_by_chance(-local);
            for node in children.clone().take(MOST_PREFIXES - self.pairs.len()) {
                if let Some(row) = frontier.follow(row, self.nodes[node as usize].token) {
                    self.pairs.push(Pair { node, row, parent: index as u32, difference: 0.0 });
                }
            }
            index += 1;
        }
        for index in (1..self.pairs.len()).rev() {
            let Pair { parent, difference, .. } = self.pairs[index];
            self.pairs[parent as usize].difference += unless_by_chance(difference);
        }
        Similarity { same, difference: self.pairs[0].difference }
    }

    fn expand(&mut self, node: usize, suffixes: Sight<'a>, frontier: &Frontier<'a>, prior: &Prior) {
        let (first_count, first_child) = (self.counts.len(), self.nodes.len());
        match suffixes {
            Sight::Row(row) => frontier.push_counts(row, &mut self.counts),
            Sight::Suffix(tokens, count) => {
                self.counts.extend(tokens.first().map(|&token| (token, count)));
            }
        }
        let counts = &self.counts[first_count..];
        let depth = self.nodes[node].depth + 1;
        let support = self.support.max(depth.div_ceil(TOKENS_PER_SUFFIX));
        let followed = counts.iter().filter(|cell| cell.0 != STOP && cell.1 >= support);
        self.nodes.extend(followed.map(|&(token, _)| Node::new(token, suffixes, depth)));
        self.nodes[node].children = first_child as u32..self.nodes.len() as u32;
        self.nodes[node].counts = first_count as u32..self.counts.len() as u32;
        self.nodes[node].alone = prior.row(counts);
    }
}

impl<'a> Node<'a> {
    fn new(token: Token, parent: Sight<'a>, depth: u32) -> Self {
        Self { token, parent, depth, counts: 0..0, children: 0..0, alone: 0.0 }
    }
}

/// The log odds of a difference, if different states agree here by chance one time in ten.
#[inline]
fn unless_by_chance(difference: f64) -> f64 {
    let (agree, differ) = (-std::f64::consts::LN_10, difference - 0.105);
    // A parabola stands in for ln(1 + e^-gap), within 0.04.
    let closeness = (1.0 - (agree - differ).abs() / 3.2).max(0.0);
    agree.max(differ) + std::f64::consts::LN_2 * closeness * closeness
}
