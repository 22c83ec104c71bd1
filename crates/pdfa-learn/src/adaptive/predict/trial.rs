//! Held-out steps, with what every context on their paths says about them.

use foldhash::HashMap;
use pdfa_core::Sample;

use super::columns::{Outcome, outcome};
use super::contexts::Contexts;
use super::gate::{Description, sources};

/// Steps that share a shorter context and an outcome share its entry, so each is weighed once.
#[derive(Default)]
pub(super) struct Trial {
    /// By outcome: its probability below the roots.
    pub(super) base: Vec<f64>,
    /// The contexts that the steps meet, each after its parent, and how many entries each has.
    pub(super) contexts: Vec<(Description, u32)>,
    /// Each context's in turn.
    pub(super) entries: Vec<Entry>,
}

/// One outcome in one context.
pub(super) struct Entry {
    pub(super) sources: [f32; 8],
    /// The same outcome in the parent, in a numbering of the base's outcomes and then the entries.
    pub(super) parent: u32,
    /// The steps with this outcome whose longest context this is.
    pub(super) count: f32,
}

impl Trial {
    pub(super) fn new(tree: &Contexts<'_>, test: &Sample) -> Self {
        let mut counts = count_steps(tree, test);
        for (mut node, outcome) in Vec::from_iter(counts.keys().copied()) {
            while let Some(parent) = tree.nodes[node as usize].parent
                && !counts.contains_key(&(parent, outcome))
            {
                counts.insert((parent, outcome), 0.0);
                node = parent;
            }
        }
        let mut counts = Vec::from_iter(counts);
        counts.sort_unstable_by_key(|&(step, _)| step);

        let mut trial = Self { base: tree.base.clone(), ..Self::default() };
        trial.entries.reserve_exact(counts.len());
        // By node: where its entries are.
        let mut ranges = vec![0..0; tree.nodes.len()];
        for steps in counts.chunk_by(|a, b| a.0.0 == b.0.0) {
            let index = steps[0].0.0;
            let node = &tree.nodes[index as usize];
            ranges[index as usize] = trial.entries.len()..trial.entries.len() + steps.len();
            trial.contexts.push((Description::of(tree, node), steps.len() as u32));
            for &((_, outcome), count) in steps {
                let parent = node.parent.map_or(outcome as usize, |parent| {
                    let range = ranges[parent as usize].clone();
                    let before = counts[range.clone()].partition_point(|step| step.0.1 < outcome);
                    trial.base.len() + range.start + before
                });
                let opinion = tree.opinion(node).map(|opinion| opinion.of(outcome));
                let (cell, kinds) = (tree.cell(node, outcome), tree.cells(node).len());
                let sources = sources(cell, kinds, opinion.unwrap_or_default());
                trial.entries.push(Entry {
                    sources: sources.into(),
                    parent: parent as u32,
                    count: count as f32,
                });
            }
        }
        trial.contexts.shrink_to_fit();
        trial
    }
}

/// How often each outcome follows each longest context.
fn count_steps(tree: &Contexts<'_>, test: &Sample) -> HashMap<(u32, Outcome), f64> {
    let mut counts = HashMap::default();
    for (symbols, count) in test.iter() {
        let (mut root, mut depth) = (tree.start(), 0);
        for position in 0..=symbols.len() {
            // An automaton can lengthen its context by only one symbol a step.
            let history = symbols[..position].iter().rev().copied().map(outcome).chain([0]);
            let mut node = root;
            for key in history.take(depth + 1) {
                let Some(child) = tree.child(node, key) else { break };
                node = child;
            }
            depth = tree.nodes[node as usize].depth.into();
            let next = symbols.get(position).copied();
            *counts.entry((node, next.map_or(0, outcome))).or_default() += count as f64;
            root = next.map_or(root, |symbol| tree.next_root(Some(root), symbol));
        }
    }
    counts
}
