//! Two automata run side by side. One automaton is the case in which both are the same.
//!
//! A node is a pair of states, or a *relay*: a pair of rows that is backed off to. A node that
//! backs off passes its flow to a relay and takes back the part on the symbols that it has steps
//! of its own for, so the graph is about as large as the stored edges. A small graph is written
//! out in full instead, which needs no subtraction.

mod build;
mod paths;

use pdfa_core::{CancelToken, RowId, StateId, SymbolId};

use crate::Error;
use crate::system::{Shape, System, SystemBuilder};
pub(crate) use paths::{Cost, Routes};

/// A value for each of the two automata.
pub(crate) type Both<T> = [T; 2];

#[derive(Debug, Default)]
pub(crate) struct Graph {
    pub(crate) nodes: Vec<Node>,
    /// Each node's own steps and then its shadowed ones, in turn. Both are sorted by symbol.
    steps: Vec<Step>,
    /// Every relay, each before those that back off to it.
    relays: Vec<u32>,
    shape: Shape,
    /// Polled by all long work on the graph.
    pub(crate) cancel: CancelToken,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    rows: Both<RowId>,
    pub(crate) is_relay: bool,
    /// False for a pair that a relay leads to only on symbols that all its heirs shadow. The flow
    /// into such a pair cancels, so it is left with no steps.
    pub(crate) is_explored: bool,
    /// Zero for a relay.
    pub(crate) stop: Both<f64>,
    /// Where its own steps begin in `Graph::steps`, where the shadowed ones do, and where they end.
    bounds: [u32; 3],
    /// The relay, and the factors on its probabilities.
    pub(crate) backoff: Option<(u32, Both<f64>)>,
}

/// What the two automata do on one symbol.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub(crate) symbol: SymbolId,
    /// The pair entered or, if only one automaton allows the symbol, that one's state.
    target: u32,
    pub(crate) p: Both<f64>,
}

/// For each node, sums over the symbols that it reaches by back-off.
pub(crate) struct Tails<const N: usize>(Vec<[f64; N]>);

impl Graph {
    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Whether some node backs off.
    pub(crate) fn has_relays(&self) -> bool {
        !self.relays.is_empty()
    }

    /// The nodes that are pairs of states.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&node| !self.nodes[node].is_relay)
    }

    #[inline]
    pub(crate) fn own(&self, node: usize) -> &[Step] {
        let [start, end, _] = self.nodes[node].bounds;
        &self.steps[start as usize..end as usize]
    }

    /// The relay's steps, unscaled, on the symbols of the node's own.
    #[inline]
    fn shadowed(&self, node: usize) -> &[Step] {
        let [_, start, end] = self.nodes[node].bounds;
        &self.steps[start as usize..end as usize]
    }

    /// The node, then each relay that it backs off through, with the factors up to there.
    fn chain(&self, node: usize) -> impl Iterator<Item = (usize, Both<f64>)> {
        std::iter::successors(Some((node, [1.0; 2])), |&(node, scale)| {
            let (relay, weights) = self.nodes[node].backoff?;
            Some((relay as usize, times(scale, weights)))
        })
    }

    /// Whether `node` finds `symbol` before its back-off comes to `relay`.
    fn shadows(&self, node: usize, relay: usize, symbol: SymbolId) -> bool {
        (self.chain(node).take_while(|link| link.0 != relay))
            .any(|(node, _)| self.own(node).binary_search_by_key(&symbol, |s| s.symbol).is_ok())
    }

    /// Every step of a node with back-off applied, in no particular order.
    pub(crate) fn steps(&self, node: usize) -> impl Iterator<Item = Step> {
        self.chain(node).flat_map(move |(source, scale)| {
            (self.own(source).iter())
                .filter(move |step| !self.shadows(node, source, step.symbol))
                .map(move |step| Step { p: times(step.p, scale), ..*step })
        })
    }

    /// The stop probabilities of a node, then those of its own steps.
    pub(crate) fn outcomes(&self, node: usize) -> impl Iterator<Item = Both<f64>> + Clone {
        std::iter::once(self.nodes[node].stop).chain(self.own(node).iter().map(|step| step.p))
    }

    /// For each stored step, the states that it enters in the automata that allow it.
    pub(crate) fn entered(&self) -> impl Fn(&Step) -> Both<Option<StateId>> {
        // Steps lead all over the graph, and this copy is small enough to stay in the cache.
        let pairs: Vec<Both<StateId>> = self.nodes.iter().map(Node::states).collect();
        move |step| match step.target() {
            Some(pair) => pairs[pair].map(Some),
            None => step.p.map(|p| (p > 0.0).then(|| StateId::new(step.target as usize))),
        }
    }

    /// One minus a probability of automaton `side` at `node`, without cancellation if it can be.
    pub(crate) fn complement(&self, node: usize, side: usize, probability: f64) -> f64 {
        if probability <= 0.75 || self.nodes[node].backoff.is_some() {
            return 1.0 - probability;
        }
        self.outcomes(node).map(|p| p[side]).filter(|&other| other <= 0.75).sum()
    }

    /// Sums `term` over each node's back-off. `scale` must turn the sums over some steps into the
    /// sums over those steps with their probabilities multiplied.
    pub(crate) fn tails<const N: usize>(
        &self,
        term: impl Fn(&Step) -> [f64; N],
        scale: impl Fn([f64; N], Both<f64>) -> [f64; N],
    ) -> Tails<N> {
        if !self.has_relays() {
            return Tails(Vec::new());
        }
        let add = |sums: [f64; N], steps: &[Step], sign: f64| {
            let terms = steps.iter().map(&term);
            terms.fold(sums, |sums, term| std::array::from_fn(|i| sums[i] + sign * term[i]))
        };
        // A relay's entry includes its own steps.
        let mut sums = vec![[0.0; N]; self.len()];
        for node in self.relays.iter().map(|&relay| relay as usize).chain(self.pairs()) {
            if let Some((relay, weights)) = self.nodes[node].backoff {
                sums[node] = scale(add(sums[relay as usize], self.shadowed(node), -1.0), weights);
            }
            if self.nodes[node].is_relay {
                sums[node] = add(sums[node], self.own(node), 1.0);
            }
        }
        Tails(sums)
    }

    /// `value` at each pair of states, and zero at each relay.
    pub(crate) fn per_pair(&self, value: impl Fn(usize) -> f64) -> Vec<f64> {
        let at = |node: usize| if self.nodes[node].is_relay { 0.0 } else { value(node) };
        (0..self.len()).map(at).collect()
    }

    /// The system in which a step counts `weight`, which must be multiplicative.
    ///
    /// `leak` is asked only about pairs that do not back off.
    pub(crate) fn system(
        &self,
        weight: impl Fn(Both<f64>) -> f64 + Copy,
        leak: impl Fn(usize) -> f64,
    ) -> Result<System, Error> {
        self.rows(weight, None, leak).finish(&self.shape)
    }

    /// The system of the first automaton with no steps on `symbol`, which `leak` must make up for.
    pub(crate) fn system_without(
        &self,
        symbol: SymbolId,
        leak: impl Fn(usize) -> f64,
    ) -> Result<System, Error> {
        self.rows(|p| p[0], Some(symbol), leak).finish(&Shape::default())
    }

    fn rows(
        &self,
        weight: impl Fn(Both<f64>) -> f64 + Copy,
        left_out: Option<SymbolId>,
        leak: impl Fn(usize) -> f64,
    ) -> SystemBuilder {
        let mut builder = SystemBuilder::new(&self.cancel);
        for (index, node) in self.nodes.iter().enumerate() {
            if node.is_relay || node.backoff.is_some() {
                builder.push_signed_row(self.flows(index, weight, left_out));
            } else {
                builder.push_row(leak(index), self.flows(index, weight, left_out));
            }
        }
        builder
    }

    /// A function from where walks are to where they are one step later, under the first automaton.
    pub(crate) fn stepper(&self) -> impl Fn(&[f64]) -> Vec<f64> {
        let flat = |node: usize| {
            self.flows(node, |p| p[0], None).map(move |(target, p)| (node as u32, target as u32, p))
        };
        let from_pairs: Vec<_> = self.pairs().flat_map(flat).collect();
        let from_relays: Vec<_> =
            self.relays.iter().rev().flat_map(|&relay| flat(relay as usize)).collect();
        move |visits| {
            let mut next = vec![0.0; self.len()];
            for &(pair, target, p) in &from_pairs {
                next[target as usize] += visits[pair as usize] * p;
            }
            for &(relay, target, p) in &from_relays {
                next[target as usize] += next[relay as usize] * p;
            }
            next
        }
    }

    fn flows(
        &self,
        node: usize,
        weight: impl Fn(Both<f64>) -> f64 + Copy,
        left_out: Option<SymbolId>,
    ) -> impl Iterator<Item = (usize, f64)> + Clone {
        let passed = self.nodes[node].backoff.map(|(relay, p)| (relay as usize, weight(p)));
        let taken_back = passed.map_or(0.0, |passed| -passed.1);
        let scaled = move |scale: f64| {
            move |s: &Step| {
                Some((s.target().filter(|_| Some(s.symbol) != left_out)?, scale * weight(s.p)))
            }
        };
        let own = self.own(node).iter().filter_map(scaled(1.0));
        own.chain(passed).chain(self.shadowed(node).iter().filter_map(scaled(taken_back)))
    }
}

impl Node {
    /// The two states of a node that is not a relay.
    pub(crate) fn states(&self) -> Both<StateId> {
        self.rows.map(|row| StateId::new(row.index()))
    }
}

impl Step {
    /// The pair entered, if both automata allow the symbol.
    #[inline]
    pub(crate) fn target(&self) -> Option<usize> {
        (self.p[0] > 0.0 && self.p[1] > 0.0).then_some(self.target as usize)
    }
}

impl<const N: usize> Tails<N> {
    /// The sums at a pair of states.
    #[inline]
    pub(crate) fn at(&self, node: usize) -> [f64; N] {
        self.0.get(node).copied().unwrap_or([0.0; N])
    }
}

#[inline]
pub(crate) fn times(left: Both<f64>, right: Both<f64>) -> Both<f64> {
    [left[0] * right[0], left[1] * right[1]]
}
