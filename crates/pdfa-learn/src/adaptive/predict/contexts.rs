//! The tree of contexts: an anchor's state, then the preceding symbols, the latest first.

use std::ops::Range;

use pdfa_core::{CancelToken, Cancelled, Sample, StateId, SymbolId};

use super::committee::{Committee, states_along};
use crate::adaptive::compact::Compact;

/// A symbol's index plus one. Zero is stop as an outcome, and the start as part of a context.
pub(super) type Outcome = u32;

pub(super) fn outcome(symbol: SymbolId) -> Outcome {
    symbol.index() as Outcome + 1
}

/// An outcome's mean probability under the compact models, its share after the same symbols
/// whatever the anchor's state, and its mean probability under the latent models.
pub(super) type Opinion = [f32; 3];

/// The most symbols in a context.
const MAX_DEPTH: u8 = 24;

/// A context with fewer positions has no opinion, and so stays sparse.
const OPINION_POSITIONS: usize = 2;

/// Up to this many positions every context is kept. Past it, the rare ones are not.
const FULL_DETAIL: usize = 1 << 20;

pub(super) struct Contexts<'a> {
    pub(super) anchor: Option<&'a Compact>,
    /// The roots come first, one per state of the anchor. A node's children are adjacent, sorted by
    /// key, and after it.
    pub(super) nodes: Vec<Node>,
    cells: Vec<Cell>,
    /// The committee's mean predictions, end to end.
    opinions: Vec<Opinion>,
    width: usize,
    /// Whether latent models have a part in the opinions.
    pub(super) has_latent: bool,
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

/// A position, with the key that it is being sorted by.
#[derive(Clone, Copy)]
struct Entry {
    key: Outcome,
    outcome: Outcome,
    position: u32,
    weight: f32,
}

struct Builder<'a, 'b> {
    tree: Contexts<'a>,
    committee: &'b Committee,
    cancel: &'b CancelToken,
    /// A zero, then every position's outcome, so that a sequence's start reads as zero too.
    outcomes: Vec<Outcome>,
    /// A context with fewer positions is left out.
    least_positions: usize,
    /// By outcome: its index in the cells of the node being filled, plus one.
    slots: Vec<u32>,
    /// By depth: the sum of the committee's predictions under the node being filled there.
    sums: Vec<Vec<f32>>,
}

impl<'a> Contexts<'a> {
    pub(super) fn new(
        sample: &Sample,
        anchor: Option<&'a Compact>,
        committee: &Committee,
        cancel: &CancelToken,
    ) -> Result<Self, Cancelled> {
        let mut outcomes = vec![0];
        let mut entries = Vec::with_capacity(sample.distinct_length() + sample.distinct_count());
        for (symbols, count) in sample.iter() {
            for outcome in symbols.iter().copied().map(outcome).chain([0]) {
                entries.push(Entry {
                    key: 0,
                    outcome,
                    position: entries.len() as u32,
                    weight: count as f32,
                });
                outcomes.push(outcome);
            }
        }
        if let Some(anchor) = anchor {
            let states = states_along(&anchor.model, sample);
            entries
                .iter_mut()
                .zip(states)
                .for_each(|(entry, state)| entry.key = state.index() as u32);
            entries.sort_unstable_by_key(|entry| entry.key);
        }

        let kinds = sample.alphabet().len() + 1;
        let roots = anchor.map_or(1, |anchor| anchor.model.state_count());
        let width = committee.width();
        let nodes = vec![Node::default(); roots];
        let mut builder = Builder {
            tree: Self {
                anchor,
                nodes,
                cells: Vec::new(),
                opinions: Vec::new(),
                width,
                has_latent: committee.has_latent(),
                base: vec![0.5; kinds],
            },
            committee,
            cancel,
            outcomes,
            least_positions: entries.len().div_ceil(FULL_DETAIL),
            slots: vec![0; kinds],
            sums: vec![vec![0.0; 2 * width]; usize::from(MAX_DEPTH) + 1],
        };
        for group in entries.chunk_by_mut(|a, b| a.key == b.key) {
            builder.fill(group[0].key as usize, group);
        }

        cancel.check()?;
        let mut tree = builder.tree;
        for root in 0..roots {
            for index in tree.nodes[root].cells.clone() {
                tree.base[tree.cells[index as usize].outcome as usize] += 1.0;
            }
        }
        let varieties: Vec<f32> = tree
            .nodes
            .iter()
            .map(|node| tree.cells(node).iter().map(|cell| cell.variety).sum())
            .collect();
        for node in &tree.nodes[roots..] {
            let parent = node.parent.expect("only a root has no parent") as usize;
            for index in node.cells.start as usize..node.cells.end as usize {
                let inherited = tree
                    .cell(&tree.nodes[parent], tree.cells[index].outcome)
                    .map_or(0.0, |cell| cell.variety);
                tree.cells[index].parent_share = inherited / varieties[parent];
            }
        }
        let total: f64 = tree.base.iter().sum();
        tree.base.iter_mut().for_each(|share| *share /= total);
        Ok(tree)
    }

    /// Adds to the opinions of an anchored tree what `free`, a tree of the same sample, has seen.
    pub(super) fn pooling(mut self, free: &Self) -> Self {
        let mut twins: Vec<u32> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let shorter = node.parent.map(|parent| twins[parent as usize]);
            twins.push(
                shorter.map_or(0, |shorter| free.child(shorter, node.key).unwrap_or(shorter)),
            );
            let Some(first) = node.opinion.map(|index| index as usize * self.width) else {
                continue;
            };
            let cells = free.cells(&free.nodes[twins[twins.len() - 1] as usize]);
            let total: f32 = cells.iter().map(|cell| cell.count).sum();
            cells.iter().for_each(|cell| {
                self.opinions[first + cell.outcome as usize][1] = cell.count / total
            });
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
    pub(super) fn opinion(&self, node: &Node) -> Option<&[Opinion]> {
        node.opinion.map(|index| &self.opinions[index as usize * self.width..][..self.width])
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

impl Builder<'_, '_> {
    /// Describes the node at `index`, which has these entries, and builds the tree below it.
    fn fill(&mut self, index: usize, entries: &mut [Entry]) {
        if self.cancel.is_cancelled() {
            return;
        }
        let Node { depth, key, .. } = self.tree.nodes[index];
        let extends =
            entries.len() > self.least_positions && depth < MAX_DEPTH && (depth == 0 || key != 0);
        if extends {
            for entry in entries.iter_mut() {
                entry.key = self.outcomes[entry.position as usize - usize::from(depth)];
            }
            entries.sort_unstable_by_key(|entry| {
                u64::from(entry.key) << 32 | u64::from(entry.outcome)
            });
        }
        self.count(index, entries, extends);

        let level = usize::from(depth);
        let least_for_opinion = OPINION_POSITIONS * self.least_positions;
        let has_opinion = |entries: &[Entry]| entries.len() >= least_for_opinion;
        let wanted = self.tree.width > 0 && (has_opinion(entries) || depth == 0);
        if wanted {
            self.sums[level].fill(0.0);
        }
        let mut child = self.tree.nodes.len();
        if extends {
            let groups = entries
                .chunk_by(|a, b| a.key == b.key)
                .filter(|group| group.len() >= self.least_positions);
            let parent = Some(index as u32);
            self.tree.nodes.extend(groups.map(|group| Node {
                parent,
                key: group[0].key,
                depth: depth + 1,
                ..Node::default()
            }));
            self.tree.nodes[index].children = child as u32..self.tree.nodes.len() as u32;
        }
        for group in entries.chunk_by_mut(|a, b| !extends || a.key == b.key) {
            let is_node = extends && group.len() >= self.least_positions;
            if is_node {
                self.fill(child, group);
                child += 1;
            }
            if wanted && is_node && has_opinion(group) {
                let [sums, below] =
                    self.sums.get_disjoint_mut([level, level + 1]).expect("a child is one deeper");
                sums.iter_mut().zip(below).for_each(|(sum, below)| *sum += *below);
            } else if wanted {
                for entry in group {
                    self.committee.add_prediction(
                        entry.position as usize,
                        entry.weight,
                        &mut self.sums[level],
                    );
                }
            }
        }
        let node = &self.tree.nodes[index];
        // A context with all of its parent's positions would only repeat the parent's opinion.
        if wanted
            && node
                .parent
                .is_none_or(|parent| self.tree.nodes[parent as usize].positions > node.positions)
        {
            let (members, latent) = self.sums[level].split_at(self.tree.width);
            let [total, latent_total] =
                [members, latent].map(|sums| sums.iter().sum::<f32>().max(f32::MIN_POSITIVE));
            self.tree.nodes[index].opinion =
                Some((self.tree.opinions.len() / self.tree.width) as u32);
            self.tree.opinions.extend(
                members
                    .iter()
                    .zip(latent)
                    .map(|(sum, latent)| [sum / total, 0.0, latent / latent_total]),
            );
        }
    }

    /// Counts a node's outcomes. If it `extends`, the entries are sorted by key and outcome.
    fn count(&mut self, index: usize, entries: &[Entry], extends: bool) {
        let cells = &mut self.tree.cells;
        let first = cells.len();
        let mut visits = 0.0;
        for run in entries.chunk_by(|a, b| (a.key, a.outcome) == (b.key, b.outcome)) {
            let outcome = run[0].outcome;
            let count = run.iter().map(|entry| f64::from(entry.weight)).sum::<f64>() as f32;
            let slot = &mut self.slots[outcome as usize];
            if *slot == 0 {
                cells.push(Cell { outcome, count: 0.0, variety: 0.0, parent_share: 0.0 });
                *slot = (cells.len() - first) as u32;
            }
            let cell = &mut cells[first + *slot as usize - 1];
            cell.count += count;
            cell.variety += if extends { 1.0 } else { count };
            visits += f64::from(count);
        }
        cells[first..].iter().for_each(|cell| self.slots[cell.outcome as usize] = 0);
        cells[first..].sort_unstable_by_key(|cell| cell.outcome);
        let node = &mut self.tree.nodes[index];
        (node.cells, node.visits, node.positions) =
            (first as u32..cells.len() as u32, visits as f32, entries.len() as u32);
    }
}
