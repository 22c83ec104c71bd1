//! Held-out steps, each with what every context on its path says about it.

use foldhash::HashMap;
use pdfa_core::Sample;

use super::contexts::{Contexts, Opinion, Outcome, outcome};
use super::gate::{Description, SOURCES, sources};

#[derive(Default)]
pub(super) struct Trial {
    /// The contexts that the steps meet.
    pub(super) contexts: Vec<Description>,
    steps: Vec<Step>,
    /// Each step's contexts in turn, the shortest first.
    levels: Vec<Level>,
}

/// One outcome after one longest context.
pub(super) struct Step {
    pub(super) count: f64,
    /// The outcome's probability below the roots.
    pub(super) base: f64,
    levels: std::ops::Range<u32>,
}

pub(super) struct Level {
    pub(super) context: u32,
    pub(super) sources: [f32; SOURCES],
}

impl Trial {
    pub(super) fn new(tree: &Contexts<'_>, test: &Sample) -> Self {
        let mut counts: HashMap<(u32, Outcome), f64> = HashMap::default();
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
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_unstable_by_key(|&(step, _)| step);

        let mut trial = Self::default();
        let mut described: HashMap<u32, u32> = HashMap::default();
        for ((node, outcome), count) in counts {
            let first = trial.levels.len();
            for index in std::iter::successors(Some(node), |&node| tree.nodes[node as usize].parent)
            {
                let node = &tree.nodes[index as usize];
                let context = *described.entry(index).or_insert_with(|| {
                    trial.contexts.push(Description::of(tree, node));
                    trial.contexts.len() as u32 - 1
                });
                let cell = tree.cell(node, outcome);
                let opinion = tree
                    .opinion(node)
                    .map_or(Opinion::default(), |opinion| opinion[outcome as usize]);
                trial.levels.push(Level {
                    context,
                    sources: sources(cell, tree.cells(node).len(), opinion),
                });
            }
            trial.levels[first..].reverse();
            let levels = first as u32..trial.levels.len() as u32;
            trial.steps.push(Step { count, base: tree.base[outcome as usize], levels });
        }
        trial
    }

    pub(super) fn steps(&self) -> impl ExactSizeIterator<Item = (&Step, &[Level])> {
        self.steps
            .iter()
            .map(|step| (step, &self.levels[step.levels.start as usize..step.levels.end as usize]))
    }
}
