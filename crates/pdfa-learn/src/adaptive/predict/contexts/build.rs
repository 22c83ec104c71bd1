//! Builds a tree of contexts by sorting positions, one earlier symbol at a time.

use half::bf16;
use pdfa_core::{CancelToken, Cancelled, Sample};

use super::{Cell, Contexts, Node};
use crate::adaptive::compact::Compact;
use crate::adaptive::predict::columns::{Outcome, outcome};
use crate::adaptive::predict::committee::{Committee, states_along};

/// The most symbols in a context.
const MAX_DEPTH: u8 = 24;

/// A context with fewer positions has no opinion, and so stays sparse.
const OPINION_POSITIONS: usize = 2;

/// Up to this many positions every context is kept. Past it, the rare ones are not.
const FULL_DETAIL: usize = 1 << 20;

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
    committee: Option<&'b Committee>,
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

/// What a tree is made from.
#[derive(Clone, Copy)]
pub(in crate::adaptive::predict) struct Material<'a> {
    pub(in crate::adaptive::predict) sample: &'a Sample,
    /// If given, only the contexts that occur here too are made.
    pub(in crate::adaptive::predict) test: Option<&'a Sample>,
    pub(in crate::adaptive::predict) committee: &'a Committee,
    pub(in crate::adaptive::predict) cancel: &'a CancelToken,
}

impl<'a> Contexts<'a> {
    /// A tree with a root for each state of `anchor`, or with one root.
    pub(in crate::adaptive::predict) fn new(
        Material { sample, test, committee, cancel }: Material<'_>,
        anchor: Option<&'a Compact>,
        has_opinions: bool,
    ) -> Result<Self, Cancelled> {
        let mut outcomes = vec![0];
        let mut entries = entries(sample, anchor, &mut outcomes);
        let mut probes = test.map(|test| self::entries(test, anchor, &mut outcomes));
        let kinds = sample.alphabet().len() + 1;
        let roots = anchor.map_or(1, |anchor| anchor.model.state_count());
        let width = committee.columns.len();
        let nodes = vec![Node::default(); roots];
        let mut builder = Builder {
            tree: Self {
                anchor,
                nodes,
                cells: Vec::new(),
                opinions: Vec::new(),
                columns: committee.columns.clone(),
                base: vec![0.5; kinds],
            },
            committee: has_opinions.then_some(committee),
            cancel,
            outcomes,
            // A tree without opinions serves only to pool counts for those of another.
            least_positions: entries.len().div_ceil(FULL_DETAIL)
                * if has_opinions { 1 } else { OPINION_POSITIONS },
            slots: vec![0; kinds],
            sums: vec![vec![0.0; 2 * width]; usize::from(MAX_DEPTH) + 1],
        };
        let mut probes = probes.as_deref_mut();
        for group in entries.chunk_by_mut(|a, b| a.key == b.key) {
            let root = group[0].key;
            builder.fill(root as usize, group, with_key(&mut probes, root));
        }
        drop(entries);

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
}

impl Builder<'_, '_> {
    /// Describes the node at `index`, which has these entries, and builds the tree below it.
    fn fill(&mut self, index: usize, entries: &mut [Entry], mut probes: Option<&mut [Entry]>) {
        if self.cancel.is_cancelled() {
            return;
        }
        let Node { depth, key, .. } = self.tree.nodes[index];
        let extends =
            entries.len() > self.least_positions && depth < MAX_DEPTH && (depth == 0 || key != 0);
        if extends {
            for entries in std::iter::once(&mut *entries).chain(probes.as_deref_mut()) {
                for entry in entries.iter_mut() {
                    entry.key = self.outcomes[entry.position as usize - usize::from(depth)];
                }
                entries.sort_unstable_by_key(|entry| {
                    u64::from(entry.key) << 32 | u64::from(entry.outcome)
                });
            }
        }
        self.count(index, entries, extends);

        let level = usize::from(depth);
        let least_for_opinion = OPINION_POSITIONS * self.least_positions;
        let has_opinion = |entries: &[Entry]| entries.len() >= least_for_opinion;
        let committee = self.committee.filter(|_| has_opinion(entries) || depth == 0);
        if committee.is_some() {
            self.sums[level].fill(0.0);
        }
        let first_child = self.tree.nodes.len();
        if extends {
            let mut probes = probes.as_deref_mut();
            for group in entries.chunk_by(|a, b| a.key == b.key) {
                let (key, parent) = (group[0].key, Some(index as u32));
                let is_wanted = with_key(&mut probes, key).is_none_or(|probes| !probes.is_empty());
                if group.len() >= self.least_positions && is_wanted {
                    self.tree.nodes.push(Node { parent, key, depth: depth + 1, ..Node::default() });
                }
            }
        }
        let mut children = first_child as u32..self.tree.nodes.len() as u32;
        self.tree.nodes[index].children = children.clone();
        for group in entries.chunk_by_mut(|a, b| !extends || a.key == b.key) {
            let (child, key) = (children.start as usize, group[0].key);
            let is_node = !children.is_empty() && self.tree.nodes[child].key == key;
            if is_node {
                self.fill(child, group, with_key(&mut probes, key));
                children.start += 1;
            }
            let Some(committee) = committee else { continue };
            if is_node && has_opinion(group) {
                let [sums, below] =
                    self.sums.get_disjoint_mut([level, level + 1]).expect("a child is one deeper");
                sums.iter_mut().zip(below).for_each(|(sum, below)| *sum += *below);
            } else {
                for &Entry { position, weight, .. } in &*group {
                    committee.add_prediction(position as usize, weight, &mut self.sums[level]);
                }
            }
        }
        let node = &self.tree.nodes[index];
        // A context with all of its parent's positions would only repeat the parent's opinion.
        let is_narrower = |parent| self.tree.nodes[parent as usize].positions > node.positions;
        if committee.is_some() && node.parent.is_none_or(is_narrower) {
            let width = self.tree.columns.len();
            let (members, latent) = self.sums[level].split_at(width);
            let scales =
                [members, latent].map(|sums| 1.0 / sums.iter().sum::<f32>().max(f32::MIN_POSITIVE));
            self.tree.nodes[index].opinion = Some((self.tree.opinions.len() / width) as u32);
            let opinions = members.iter().zip(latent);
            self.tree.opinions.extend(opinions.map(|(members, latent)| {
                [members * scales[0], 0.0, latent * scales[1]].map(bf16::from_f32)
            }));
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

/// The positions of `sample` by the anchor's state. Their outcomes are appended to `outcomes`.
fn entries(sample: &Sample, anchor: Option<&Compact>, outcomes: &mut Vec<Outcome>) -> Vec<Entry> {
    let mut entries = Vec::with_capacity(sample.distinct_length() + sample.distinct_count());
    outcomes.reserve_exact(entries.capacity());
    for (symbols, count) in sample.iter() {
        for outcome in symbols.iter().copied().map(outcome).chain([0]) {
            let position = outcomes.len() as u32 - 1;
            entries.push(Entry { key: 0, outcome, position, weight: count as f32 });
            outcomes.push(outcome);
        }
    }
    if let Some(anchor) = anchor {
        let states = states_along(&anchor.model, sample);
        entries.iter_mut().zip(states).for_each(|(entry, state)| entry.key = state.index() as u32);
        entries.sort_unstable_by_key(|entry| entry.key);
    }
    entries
}

/// Takes those with `key` from `probes`, which are sorted by it, and drops any before them.
fn with_key<'a>(probes: &mut Option<&'a mut [Entry]>, key: Outcome) -> Option<&'a mut [Entry]> {
    let probes = probes.as_mut()?;
    let taken = probes.split_off_mut(..probes.partition_point(|probe| probe.key <= key))?;
    taken.split_at_mut_checked(taken.partition_point(|probe| probe.key < key)).map(|parts| parts.1)
}
