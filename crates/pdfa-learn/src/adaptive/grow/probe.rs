//! The test: a Bayes factor between a candidate's suffixes and a state's.

use std::ops::Range;

use super::frontier::{Frontier, Sight};
use crate::adaptive::corpus::{STOP, Token};
use crate::adaptive::prior::Prior;

/// The most tokens of a suffix that are looked at.
const DEPTH: u32 = 6;

/// A prefix is looked at if one suffix in this many has it.
const SHARE: u32 = 64;

/// The state's side is followed only where it has this many suffixes, or has been opened already.
const LEAST_FOLLOWED: u32 = 3;

/// Weighing stops once "same" is this far behind.
const HOPELESS: f64 = -10.0;

/// The frequent prefixes of one candidate's suffixes, copied out to be held against many states.
#[derive(Default)]
pub(super) struct Probe<'a> {
    /// The candidate's own row comes first, and a node's children are adjacent.
    nodes: Vec<Node<'a>>,
    counts: Vec<(Token, u32)>,
}

struct Node<'a> {
    /// The token that leads here from the parent.
    token: Token,
    suffixes: Sight<'a>,
    depth: u32,
    counts: Range<usize>,
    children: Range<usize>,
    /// The score of the counts in a row of their own.
    alone: f64,
}

/// Log Bayes factors, each against the two sides being unrelated.
#[derive(Clone, Copy)]
pub(super) struct Evidence {
    /// That they are the same state.
    pub(super) same: f64,
    /// That they are different states, which may still share a row or lead to the same states.
    /// Without that allowance, agreement deep down would hide a difference at the top.
    pub(super) different: f64,
}

impl<'a> Probe<'a> {
    /// Describes the candidate whose row is `row`.
    pub(super) fn load(&mut self, frontier: &mut Frontier<'a>, row: u32, prior: &Prior) {
        let total = frontier.total(row);
        let least = (total / SHARE).max(1);
        let node = |token, suffixes, depth| Node {
            token,
            suffixes,
            depth,
            counts: 0..0,
            children: 0..0,
            alone: 0.0,
        };
        self.counts.clear();
        self.nodes.clear();
        self.nodes.push(node(STOP, Sight::Row(row), 1));
        let mut index = 0;
        while let Some(&Node { suffixes, depth, .. }) = self.nodes.get(index) {
            let (first_count, first_child) = (self.counts.len(), self.nodes.len());
            match suffixes {
                Sight::Row(row) => frontier.push_counts(row, &mut self.counts),
                Sight::Suffix(tokens, count) => {
                    self.counts.extend(tokens.first().map(|&token| (token, count)))
                }
            }
            for &(token, count) in &self.counts[first_count..] {
                if token != STOP && count >= least && depth < DEPTH {
                    let after = match suffixes {
                        Sight::Row(row) => frontier.look(row, token),
                        Sight::Suffix(tokens, count) => Sight::Suffix(&tokens[1..], count),
                    };
                    self.nodes.push(node(token, after, depth + 1));
                }
            }
            self.nodes[index].children = first_child..self.nodes.len();
            self.nodes[index].counts = first_count..self.counts.len();
            self.nodes[index].alone = prior.row(&self.counts[first_count..]);
            index += 1;
        }
    }

    /// The candidate's next-token counts.
    pub(super) fn counts(&self) -> &[(Token, u32)] {
        &self.counts[self.nodes[0].counts.clone()]
    }

    /// Weighs the candidate against the state at `row`.
    pub(super) fn weigh(&self, frontier: &mut Frontier<'_>, row: u32, prior: &Prior) -> Evidence {
        self.weigh_node(&self.nodes[0], frontier, row, prior)
    }

    fn weigh_node(
        &self,
        node: &Node<'_>,
        frontier: &mut Frontier<'_>,
        row: u32,
        prior: &Prior,
    ) -> Evidence {
        let counts = &self.counts[node.counts.clone()];
        let local = prior.gain(counts, |token, _| frontier.count(row, token), frontier.total(row))
            - node.alone;
        let mut evidence = Evidence { same: local, different: by_chance(local, 0.0) };
        for child in &self.nodes[node.children.clone()] {
            if evidence.same - evidence.different < HOPELESS {
                evidence.same += HOPELESS;
                break;
            }
            if let Some(row) = frontier.follow(row, child.token, LEAST_FOLLOWED) {
                let below = self.weigh_node(child, frontier, row, prior);
                evidence.same += below.same;
                evidence.different += by_chance(below.same, below.different);
            }
        }
        evidence
    }
}

/// The evidence when `same` holds by coincidence one time in ten, and otherwise `different` does.
#[inline]
fn by_chance(same: f64, different: f64) -> f64 {
    let (same, different) = (same - std::f64::consts::LN_10, different - 0.105);
    // A parabola stands in for ln(1 + e^-gap), within 0.04.
    let closeness = (1.0 - (same - different).abs() / 3.2).max(0.0);
    same.max(different) + std::f64::consts::LN_2 * closeness * closeness
}
