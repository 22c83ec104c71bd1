//! The tree of contexts: an anchor's state, then the preceding symbols, the latest first.

mod build;

use std::ops::Range;

use half::bf16;
use pdfa_core::{StateId, SymbolId};

pub(super) use self::build::Material;
use super::columns::{Columns, Outcome};
use super::opinions::Opinions;
use crate::adaptive::compact::Compact;

pub(super) struct Contexts<'a> {
    pub(super) anchor: Option<&'a Compact>,
    /// The roots come first, one per state of the anchor. A node's children are adjacent, sorted by
    /// key, and after it.
    pub(super) nodes: Vec<Node>,
    cells: Vec<Cell>,
    /// The committee's mean predictions, end to end.
    opinions: Vec<[bf16; 3]>,
    columns: Columns,
    /// By outcome: what the roots back off to.
    pub(super) base: Vec<f64>,
}

#[derive(Clone, Default)]
pub(super) struct Node {
    pub(super) parent: Option<u32>,
    /// The earliest symbol of the context.
    pub(super) key: Outcome,
    pub(super) depth: u8,
    pub(super) visits: f32,
    /// The positions of distinct sequences that have this context.
    pub(super) positions: u32,
    children: Range<u32>,
    cells: Range<u32>,
    opinion: Option<u32>,
}

/// One outcome seen after a context.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub(super) outcome: Outcome,
    pub(super) count: f32,
    /// In how many contexts one symbol longer it is seen, as Kneser and Ney count it.
    pub(super) variety: f32,
    /// Its share of the variety in the context one symbol shorter.
    pub(super) parent_share: f32,
}

impl Contexts<'_> {
    /// Adds to the opinions of an anchored tree what `free`, a tree of the same sample, has seen.
    pub(super) fn pooling(mut self, free: &Self) -> Self {
        let width = self.columns.len();
        let mut shares = vec![0.0; width];
        let mut twins: Vec<u32> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let shorter = node.parent.map(|parent| twins[parent as usize]);
            twins.push(
                shorter.map_or(0, |shorter| free.child(shorter, node.key).unwrap_or(shorter)),
            );
            let twin = &free.nodes[twins[twins.len() - 1] as usize];
            let Some(first) = node.opinion.map(|index| index as usize * width) else {
                continue;
            };
            for cell in free.cells(twin) {
                shares[self.columns.of(cell.outcome)] += cell.count / twin.visits;
            }
            for (opinion, share) in self.opinions[first..].iter_mut().zip(&mut shares) {
                opinion[1] = bf16::from_f32(std::mem::take(share));
            }
        }
        self
    }

    /// What was seen after `node`, sorted by outcome.
    pub(super) fn cells(&self, node: &Node) -> &[Cell] {
        &self.cells[node.cells.start as usize..node.cells.end as usize]
    }

    /// What was seen of one outcome after `node`.
    pub(super) fn cell(&self, node: &Node, outcome: Outcome) -> Option<&Cell> {
        let cells = self.cells(node);
        cells.binary_search_by_key(&outcome, |cell| cell.outcome).ok().map(|index| &cells[index])
    }

    /// The committee's mean prediction by outcome, if `node` is common enough to have one.
    pub(super) fn opinion(&self, node: &Node) -> Option<Opinions<'_>> {
        let width = self.columns.len();
        let by_column = &self.opinions[node.opinion? as usize * width..][..width];
        Some(Opinions { by_column, columns: &self.columns })
    }

    /// The context that is `node` with `key` before it.
    pub(super) fn child(&self, node: u32, key: Outcome) -> Option<u32> {
        let children = &self.nodes[node as usize].children;
        let nodes = &self.nodes[children.start as usize..children.end as usize];
        Some(children.start + nodes.binary_search_by_key(&key, |child| child.key).ok()? as u32)
    }

    /// The root in which every sequence begins.
    pub(super) fn start(&self) -> u32 {
        self.anchor.map_or(0, |anchor| anchor.model.start().index() as u32)
    }

    /// The root after `symbol`, from `root` or else from a root that has never seen it.
    pub(super) fn next_root(&self, root: Option<u32>, symbol: SymbolId) -> u32 {
        self.anchor.map_or(0, |anchor| {
            let edge =
                root.and_then(|root| anchor.model.row(StateId::new(root as usize)).edge(symbol));
            edge.map_or(anchor.usual_targets[symbol.index()], |edge| edge.target).index() as u32
        })
    }
}
