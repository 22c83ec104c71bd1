//! One pass of the data through the graph: how often each edge is taken.

use pdfa_core::StateId;
use pdfa_graph::{Candidate, Hypothesis};

use super::corpus::{Corpus, STOP, Token, label};
use super::prior::Prior;
use super::structure::Structure;
use super::table::Table;
use super::walk::{BLOCK, Step, walk};

/// The used part of a graph, with its counts. States and edges are numbered as they are met.
pub(super) struct Census {
    /// Edge 0 stands for the start of a sequence, and enters state 0.
    pub(super) edges: Vec<UsedEdge>,
    /// The same edges by state and token. The default is right for stop, and marks an unused edge.
    steps: Table<Step>,
    /// The edge that leads to each position, if the corpus is short. Otherwise it is walked again.
    trail: Option<Vec<u32>>,
    /// Next-token counts by state.
    pub(super) counts: Table<u32>,
    pub(super) totals: Vec<u32>,
    /// The state of sequences that are lost, which they never leave. It is state 1 if there is one.
    pub(super) ground: Option<u32>,
}

#[derive(Default)]
pub(super) struct UsedEdge {
    /// Its place in the census.
    pub(super) index: u32,
    pub(super) source: u32,
    pub(super) token: Token,
    pub(super) target: u32,
    /// Its uses, with repeated sequences counted each time.
    pub(super) count: u32,
    /// Its uses by distinct sequences.
    pub(super) positions: u32,
}

/// Numbers the states and edges of a structure as a walk meets them.
struct Explorer<'a> {
    structure: &'a Structure,
    steps: Table<Step>,
    edges: Vec<UsedEdge>,
    /// By state: its node in the structure.
    nodes: Vec<StateId>,
    state_of_node: Vec<Option<u32>>,
}

/// The most positions in a trail.
const LONGEST_TRAIL: usize = 3 << 19;

/// The visits that the ground state's row starts with, since few sequences get lost in training.
const GROUND_VISITS: u64 = 1000;

impl Census {
    /// Counts `corpus`, adding the missing edges that it needs.
    pub(super) fn take(corpus: &Corpus, structure: &Structure) -> Self {
        let mut explorer = Explorer::new(structure, corpus.token_kinds());
        let (mut counts, mut positions) = (Vec::new(), Vec::new());
        let length = corpus.tokens.len();
        let mut trail = (length <= LONGEST_TRAIL).then(|| Vec::with_capacity(length));
        walk(
            &corpus.tokens,
            |state, token| explorer.step(state, token),
            |first, edges| {
                let known = counts
                    .len()
                    .max(edges.iter().fold(0, |last, &edge| edge.max(last)) as usize + 1);
                counts.resize(known, 0);
                positions.resize(known, 0);
                corpus.add_weights(first, edges, &mut counts);
                edges.iter().for_each(|&edge| positions[edge as usize] += 1);
                trail.iter_mut().for_each(|trail| trail.extend_from_slice(edges));
            },
        );

        let Explorer { mut edges, steps, nodes, .. } = explorer;
        for ((edge, count), positions) in edges.iter_mut().zip(counts).zip(positions) {
            (edge.count, edge.positions) = (count, positions);
        }
        let mut census = Self {
            edges,
            steps,
            trail,
            counts: Table::new(nodes.len(), corpus.token_kinds()),
            totals: vec![0; nodes.len()],
            ground: structure.ground.map(|_| 1),
        };
        census.fill_rows(corpus);
        census
    }

    /// Reads the same corpus again, and visits its blocks as [`walk`] does.
    pub(super) fn walk(&self, corpus: &Corpus, mut visit: impl FnMut(usize, &[u32])) {
        match &self.trail {
            Some(trail) => (0..)
                .step_by(BLOCK)
                .zip(trail.chunks(BLOCK))
                .for_each(|(first, edges)| visit(first, edges)),
            None => walk(&corpus.tokens, |state, token| self.steps.get(state, token), visit),
        }
    }

    pub(super) fn state_count(&self) -> usize {
        self.totals.len()
    }

    /// The sum of the rows' scores.
    pub(super) fn score(&self, prior: &Prior) -> f64 {
        let cells = |state| {
            self.counts.row(state).map(|(token, count)| prior.cell(token, count)).sum::<f64>()
        };
        (0..).zip(&self.totals).map(|(state, &total)| cells(state) - prior.total(total)).sum()
    }

    /// By state: the edges that would enter it if edges had these `targets`.
    pub(super) fn entering(&self, targets: impl Iterator<Item = u32>) -> Vec<Vec<u32>> {
        let mut entering = vec![Vec::new(); self.state_count()];
        (0..).zip(targets).for_each(|(edge, target)| entering[target as usize].push(edge));
        entering
    }

    /// The edges used, in the census's numbering, with these `targets`. So that states which were
    /// merged away stay away, missing edges follow the new targets too.
    pub(super) fn structure(
        &self,
        targets: impl Iterator<Item = u32> + Clone,
        kinds: usize,
    ) -> Structure {
        let mut graph = Hypothesis::new(());
        (1..self.state_count()).for_each(|_| _ = graph.add_node(()));
        for (edge, target) in self.edges.iter().zip(targets.clone()).skip(1) {
            graph.merge(edge.place(), StateId::new(target as usize));
        }
        let ground = self.ground.map(|ground| StateId::new(ground as usize));
        Structure { graph, fallback: self.fallback(targets, kinds), ground }
    }

    /// By token: where it leads from a state that has never seen it, if edges have these `targets`.
    pub(super) fn fallback(
        &self,
        targets: impl Iterator<Item = u32>,
        kinds: usize,
    ) -> Vec<StateId> {
        let ground = self.ground.map(|ground| vec![StateId::new(ground as usize); kinds]);
        ground.unwrap_or_else(|| self.usual_targets(targets, kinds))
    }

    /// By token: the state that it usually enters. Rare edges weigh more than their counts, since
    /// they are more like the unseen ones.
    pub(super) fn usual_targets(
        &self,
        targets: impl Iterator<Item = u32>,
        kinds: usize,
    ) -> Vec<StateId> {
        let mut entered = Table::<u32>::new(self.state_count(), kinds);
        let mut best = vec![(0, 0); kinds];
        for (edge, target) in
            self.edges.iter().zip(targets).filter(|&(_, target)| Some(target) != self.ground)
        {
            let count = entered.get_mut(target, edge.token);
            *count += edge.count.isqrt();
            let best = &mut best[usize::from(edge.token)];
            *best = (*best).max((*count, target));
        }
        best.into_iter().map(|(_, state)| StateId::new(state as usize)).collect()
    }

    /// The present target of each edge.
    pub(super) fn targets(&self) -> impl Iterator<Item = u32> + Clone {
        self.edges.iter().map(|edge| edge.target)
    }

    fn fill_rows(&mut self, corpus: &Corpus) {
        self.edges.iter().for_each(|edge| self.totals[edge.target as usize] += edge.count);
        let mut stops = self.totals.clone();
        for edge in &self.edges[1..] {
            *self.counts.get_mut(edge.source, edge.token) = edge.count;
            stops[edge.source as usize] -= edge.count;
        }
        (0..).zip(stops).for_each(|(state, stops)| *self.counts.get_mut(state, STOP) = stops);
        if let Some(ground) = self.ground {
            let total = corpus.frequencies.iter().sum::<u64>();
            for (token, &frequency) in (0..=Token::MAX).zip(&corpus.frequencies) {
                let count = (frequency * GROUND_VISITS).div_ceil(total) as u32;
                *self.counts.get_mut(ground, token) += count;
                self.totals[ground as usize] += count;
            }
        }
    }
}

impl<'a> Explorer<'a> {
    fn new(structure: &'a Structure, kinds: usize) -> Self {
        let mut nodes = vec![structure.graph.start()];
        nodes.extend(structure.ground);
        let mut state_of_node = vec![None; structure.graph.node_count()];
        (0..).zip(&nodes).for_each(|(state, node)| state_of_node[node.index()] = Some(state));
        let steps = Table::new(nodes.len(), kinds);
        Self { structure, steps, edges: vec![UsedEdge::default()], nodes, state_of_node }
    }

    #[inline(always)]
    fn step(&mut self, state: u32, token: Token) -> Step {
        let step = self.steps.get(state, token);
        if (step.edge == 0) == (token == STOP) { step } else { self.meet(state, token) }
    }

    #[cold]
    fn meet(&mut self, source: u32, token: Token) -> Step {
        let Structure { graph, fallback, .. } = self.structure;
        let node = (graph.target(self.nodes[source as usize], label(token)))
            .unwrap_or(fallback[usize::from(token)]);
        let target = *self.state_of_node[node.index()].get_or_insert_with(|| {
            self.nodes.push(node);
            self.steps.add_row()
        });
        let step = Step { edge: self.edges.len() as u32, target };
        *self.steps.get_mut(source, token) = step;
        self.edges.push(UsedEdge {
            index: step.edge,
            source,
            token,
            target,
            count: 0,
            positions: 0,
        });
        step
    }
}

impl UsedEdge {
    pub(super) fn place(&self) -> Candidate {
        Candidate { source: StateId::new(self.source as usize), symbol: label(self.token) }
    }
}
