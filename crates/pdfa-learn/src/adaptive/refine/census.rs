//! One pass of the data through the graph: what follows each edge, and each state.

use std::ops::Range;

use pdfa_core::StateId;
use pdfa_graph::{Candidate, Hypothesis};

use crate::adaptive::corpus::{Corpus, STOP, Token, label};
use crate::adaptive::prior::Prior;
use crate::adaptive::structure::Structure;
use crate::adaptive::table::Table;

/// The used part of a graph, with its counts. States and edges are numbered in order of first use.
pub(in crate::adaptive) struct Census {
    /// Edge 0 stands for the start of a sequence, and enters state 0.
    pub(in crate::adaptive) edges: Vec<UsedEdge>,
    /// The counts of next tokens after every edge in turn.
    following: Vec<(Token, u32)>,
    /// Next-token counts by state.
    pub(in crate::adaptive) counts: Table<u32>,
    pub(in crate::adaptive) totals: Vec<u32>,
    /// The state of sequences that are lost, which they never leave. It is state 1 if there is one.
    pub(in crate::adaptive) ground: Option<u32>,
    /// Lists of positions, as a position and the index of the next entry. Entry 0 ends every list.
    occurrences: Vec<(u32, u32)>,
}

pub(in crate::adaptive) struct UsedEdge {
    pub(in crate::adaptive) source: u32,
    pub(in crate::adaptive) token: Token,
    pub(in crate::adaptive) target: u32,
    pub(in crate::adaptive) count: u32,
    following: Range<u32>,
    first_occurrence: u32,
}

const NONE: u32 = u32::MAX;

/// The most positions that are remembered for an edge.
pub(super) const REMEMBERED: usize = 400;

/// An edge's list of positions while it is being made.
#[derive(Clone, Copy, Default)]
struct List {
    first: u32,
    last: u32,
    length: u32,
}

impl List {
    #[inline]
    fn offer(&mut self, position: usize, entries: &mut Vec<(u32, u32)>) {
        if self.length < REMEMBERED as u32 {
            let entry = entries.len() as u32;
            entries.push((position as u32, 0));
            *if self.length == 0 { &mut self.first } else { &mut entries[self.last as usize].1 } =
                entry;
            (self.last, self.length) = (entry, self.length + 1);
        }
    }
}

/// The default, edge 0 into state 0, is right for stop and marks any other token as not yet met.
#[derive(Clone, Copy, Default, PartialEq)]
struct Step {
    edge: u32,
    target: u32,
}

impl Census {
    /// Counts `corpus`, adding the missing edges that it needs.
    pub(in crate::adaptive) fn take(corpus: &Corpus, structure: &Structure) -> Self {
        let Structure { graph, fallback, ground } = structure;
        let kinds = corpus.token_kinds();
        let mut steps = Table::<Step>::new(1, kinds);
        let mut following = Table::<u32>::new(1, kinds);
        let mut lists = vec![List::default()];
        let mut edges = vec![(0, STOP, 0)];
        let mut nodes = vec![graph.start()];
        let mut state_of_node = vec![NONE; graph.node_count()];
        state_of_node[0] = 0;
        let ground = ground.map(|node| {
            state_of_node[node.index()] = 1;
            nodes.push(node);
            steps.add_row();
            1
        });
        let mut occurrences = vec![(0, 0)];

        let mut at = Step::default();
        for (position, &token) in corpus.tokens.iter().enumerate() {
            *following.get_mut(at.edge, token) += corpus.weight(position);
            lists[at.edge as usize].offer(position, &mut occurrences);
            let source = at.target;
            at = steps.get(source, token);
            if (at.edge == 0) != (token == STOP) {
                let node = (graph.target(nodes[source as usize], label(token)))
                    .unwrap_or(fallback[usize::from(token)]);
                if state_of_node[node.index()] == NONE {
                    state_of_node[node.index()] = nodes.len() as u32;
                    nodes.push(node);
                    steps.add_row();
                }
                at = Step { edge: edges.len() as u32, target: state_of_node[node.index()] };
                *steps.get_mut(source, token) = at;
                edges.push((source, token, at.target));
                following.add_row();
                lists.push(List::default());
            }
        }

        let mut census = Self {
            edges: Vec::with_capacity(edges.len()),
            following: Vec::new(),
            counts: Table::new(nodes.len(), kinds),
            totals: vec![0; nodes.len()],
            occurrences,
            ground,
        };
        for ((edge, (source, token, target)), list) in (0..).zip(edges).zip(lists) {
            let first = census.following.len() as u32;
            let mut total = 0;
            following.row(edge).for_each(|(token, count)| {
                census.following.push((token, count));
                *census.counts.get_mut(target, token) += count;
                total += count;
            });
            census.totals[target as usize] += total;
            let following = first..census.following.len() as u32;
            census.edges.push(UsedEdge {
                source,
                token,
                target,
                count: total,
                following,
                first_occurrence: list.first,
            });
        }
        if let Some(ground) = ground {
            // Few sequences get lost in training, so the ground row starts from all tokens.
            let total = corpus.frequencies.iter().sum::<u64>();
            for (token, &frequency) in (0..=Token::MAX).zip(&corpus.frequencies) {
                let count = (frequency * 1000).div_ceil(total) as u32;
                *census.counts.get_mut(ground, token) += count;
                census.totals[ground as usize] += count;
            }
        }
        census
    }

    pub(in crate::adaptive) fn state_count(&self) -> usize {
        self.totals.len()
    }

    /// The counts of the tokens that come straight after `edge`.
    pub(in crate::adaptive) fn following(&self, edge: &UsedEdge) -> &[(Token, u32)] {
        &self.following[edge.following.start as usize..edge.following.end as usize]
    }

    /// The first positions that come straight after `edge`, those of repeated sequences first.
    pub(in crate::adaptive) fn positions(&self, edge: &UsedEdge) -> impl Iterator<Item = usize> {
        let entry = |index: u32| (index != 0).then(|| self.occurrences[index as usize]);
        std::iter::successors(entry(edge.first_occurrence), move |&(_, next)| entry(next))
            .map(|(position, _)| position as usize)
    }

    /// The sum of the rows' scores.
    pub(in crate::adaptive) fn score(&self, prior: &Prior) -> f64 {
        let cells = |state| {
            self.counts.row(state).map(|(token, count)| prior.cell(token, count)).sum::<f64>()
        };
        (0..).zip(&self.totals).map(|(state, &total)| cells(state) - prior.total(total)).sum()
    }

    /// By state: the edges that would enter it if edges had these `targets`.
    pub(in crate::adaptive) fn entering(
        &self,
        targets: impl Iterator<Item = u32>,
    ) -> Vec<Vec<u32>> {
        let mut entering = vec![Vec::new(); self.state_count()];
        (0..).zip(targets).for_each(|(edge, target)| entering[target as usize].push(edge));
        entering
    }

    /// The edges used, in the census's numbering, with these `targets`. So that states which were
    /// merged away stay away, missing edges follow the new targets too.
    pub(in crate::adaptive) fn structure(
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
    pub(in crate::adaptive) fn fallback(
        &self,
        targets: impl Iterator<Item = u32>,
        kinds: usize,
    ) -> Vec<StateId> {
        let ground = self.ground.map(|ground| vec![StateId::new(ground as usize); kinds]);
        ground.unwrap_or_else(|| self.usual_targets(targets, kinds))
    }

    /// By token: the state that it usually enters. Rare edges weigh more than their counts, since
    /// they are more like the unseen ones.
    pub(in crate::adaptive) fn usual_targets(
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
    pub(in crate::adaptive) fn targets(&self) -> impl Iterator<Item = u32> + Clone {
        self.edges.iter().map(|edge| edge.target)
    }
}

impl UsedEdge {
    pub(in crate::adaptive) fn place(&self) -> Candidate {
        Candidate { source: StateId::new(self.source as usize), symbol: label(self.token) }
    }
}
