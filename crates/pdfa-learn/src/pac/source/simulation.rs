//! Counts drawn from a known target, with no sequence ever written out.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::Arc;

use foldhash::HashMap;
use pdfa_core::counts::{Chain, ChainStep, Count};
use pdfa_core::{
    Alphabet, Edge, Pdfa, SampleBuilder, Sampler, SeededRng, StateId, SymbolId, seeded_rng,
};
use pdfa_graph::Candidate;
use pdfa_graph::multiset::{Multiset, SuffixLaws};
use pdfa_linalg::Analysis;
use rand::RngCore;

use super::route::{Purpose, Route, Tally, Way};
use super::{Graph, NodeCounts, PacError, Source};

/// A [`Source`] whose answers have the distribution that real sequences from a target would give,
/// at a cost that barely depends on their number or their length.
///
/// Sequences that stand in the same state of the target and the same node of the graph have
/// futures that are independent and alike, so only their number matters.
#[derive(Clone, Debug)]
pub struct Simulation<'a> {
    target: &'a Pdfa,
    laws: Arc<SuffixLaws>,
    rng: SeededRng,
}

/// What a sequence that stands in `state` of the target, at `place`, does next.
#[derive(Clone, Copy)]
struct Move<P> {
    state: StateId,
    place: P,
    step: Step,
}

#[derive(Clone, Copy)]
enum Step {
    Tapped,
    Stop,
    Edge(Edge),
}

/// Where a sequence stands on a [`Route`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Node(usize),
    /// It has left the graph, and is in this state of the model.
    Beyond(StateId),
}

impl<'a> Simulation<'a> {
    /// Simulates `target`. The same seed gives the same answers to the same questions.
    pub fn new(target: &'a Pdfa, seed: u64) -> Self {
        let analysis = Analysis::new(target);
        let laws = SuffixLaws::new(target, |state| {
            let best = analysis
                .likeliest_suffixes(state, 1)
                .pop()
                .map_or(1.0, |best| libm::exp(best.log_prob));
            // Still an upper bound if the probability underflows.
            best.max(1e-100)
        });
        Self { target, laws: Arc::new(laws), rng: seeded_rng(seed) }
    }

    /// Draws whole sequences, until `size` or `symbols` is reached. Returns how many it began.
    pub(super) fn write_out(
        &mut self,
        size: u64,
        mut symbols: usize,
        builder: &mut SampleBuilder,
    ) -> u64 {
        let (sampler, mut sequence) = (Sampler::new(self.target).max_length(symbols), Vec::new());
        for drawn in 1..=size {
            let is_whole = sampler.draw(&mut self.rng, &mut sequence).is_ok();
            builder.push(&sequence, is_whole.into());
            symbols = symbols.saturating_sub(sequence.len() + 1);
            if symbols == 0 {
                return drawn;
            }
        }
        size
    }

    /// The model's symbols must have the target's ids.
    pub(super) fn walk(&mut self, route: Route, size: Count) -> Result<Tally, PacError> {
        let state_at = |place| match place {
            Place::Node(node) => route.states[node],
            Place::Beyond(state) => state,
        };
        let next = |place, symbol: SymbolId| {
            if let Place::Node(node) = place
                && let Way::Inside(target) = route.ways[route.cell(node, Some(symbol.index()))]
            {
                return Some(Place::Node(target as usize));
            }
            let step = route.model.step(state_at(place), symbol)?;
            matches!(route.purpose, Purpose::Surprise).then_some(Place::Beyond(step.target))
        };
        let tap = |place| if let Place::Node(node) = place { route.tap(node) } else { 0.0 };
        let steps = vec![0.0; route.ways.len()];
        let mut tally = Tally { sequences: size.as_f64(), steps, ..Tally::default() };
        let [mut exits, mut tapped] = <[BTreeMap<usize, Vec<_>>; 2]>::default();
        for (Move { state, place, step }, count) in self.moves(Place::Node(0), next, tap, size)? {
            match (place, step) {
                (Place::Node(node), Step::Tapped) => {
                    tapped.entry(node).or_default().push((state, count));
                }
                (Place::Node(node), Step::Stop) => {
                    tally.steps[route.cell(node, None)] += count.as_f64();
                }
                (Place::Node(node), Step::Edge(edge)) => {
                    let cell = route.cell(node, Some(edge.symbol.index()));
                    tally.steps[cell] += count.as_f64();
                    if let (Way::Pending, Purpose::Suffixes { .. }) =
                        (route.ways[cell], route.purpose)
                    {
                        exits.entry(cell).or_default().push((edge.target, count));
                    }
                }
                (Place::Beyond(at), Step::Edge(edge)) => {
                    let p = route.model.step(at, edge.symbol).map_or(0.0, |own| own.probability);
                    tally.surprise -= count.as_f64() * libm::log(p);
                }
                (Place::Beyond(at), _) => {
                    tally.surprise -= count.as_f64() * libm::log(route.model.stop(at));
                }
            }
        }
        [tally.exits, tally.tapped] = [exits, tapped].map(|kept| {
            kept.into_iter().map(|(place, counts)| (place, self.multiset(counts))).collect()
        });
        Ok(tally)
    }

    /// Walks `size` sequences through the pairs of a state and a place, and counts their moves.
    /// A walk ends where `next` gives no place, and at each place with the probability `tap`.
    fn moves<P: Copy + Eq + Hash>(
        &mut self,
        start: P,
        next: impl Fn(P, SymbolId) -> Option<P>,
        tap: impl Fn(P) -> f64,
        size: Count,
    ) -> Result<Vec<(Move<P>, Count)>, PacError> {
        let mut pairs = vec![(self.target.start(), start)];
        let mut numbers = HashMap::from_iter([(pairs[0], 0)]);
        let (mut rows, mut moves) = (Vec::new(), Vec::new());
        while let Some(&(state, place)) = pairs.get(rows.len()) {
            let (mut row, tap) = (Vec::new(), tap(place));
            let mut add = |step, target, probability| {
                moves.push(Move { state, place, step });
                row.push(ChainStep { target, probability });
            };
            add(Step::Tapped, None, tap);
            add(Step::Stop, None, (1.0 - tap) * self.target.stop(state));
            for edge in self.target.transitions(state) {
                let target = next(place, edge.symbol).map(|next| {
                    *numbers.entry((edge.target, next)).or_insert_with(|| {
                        pairs.push((edge.target, next));
                        pairs.len() - 1
                    })
                });
                add(Step::Edge(edge), target, (1.0 - tap) * edge.probability);
            }
            rows.push(row);
        }
        let counts = Chain::new(rows).walk(size, &mut self.rng)?.into_iter().flatten();
        Ok(moves.into_iter().zip(counts).filter(|&(_, count)| count != 0).collect())
    }

    fn moves_in(
        &mut self,
        graph: &Graph,
        size: Count,
    ) -> Result<Vec<(Move<StateId>, Count)>, PacError> {
        self.moves(graph.start(), |node, symbol| graph.target(node, symbol), |_| 0.0, size)
    }

    fn multiset(&mut self, counts: Vec<(StateId, Count)>) -> Multiset {
        Multiset::simulated(&self.laws, counts, self.rng.next_u64())
    }
}

impl Source for Simulation<'_> {
    fn alphabet(&self) -> &Alphabet {
        self.target.alphabet()
    }

    fn available(&self) -> Option<Count> {
        None
    }

    fn draw_strings(&mut self, size: Count) -> Result<Multiset, PacError> {
        Ok(self.multiset(vec![(self.target.start(), size)]))
    }

    fn draw_suffixes(
        &mut self,
        graph: &Graph,
        size: Count,
    ) -> Result<Vec<(Candidate, Multiset)>, PacError> {
        let mut exits = BTreeMap::<Candidate, Vec<_>>::new();
        for (Move { place, step, .. }, count) in self.moves_in(graph, size)? {
            if let Step::Edge(Edge { symbol, target, .. }) = step
                && graph.target(place, symbol).is_none()
            {
                exits.entry(Candidate { source: place, symbol }).or_default().push((target, count));
            }
        }
        Ok(exits
            .into_iter()
            .map(|(candidate, counts)| (candidate, self.multiset(counts)))
            .collect())
    }

    fn draw_visits(&mut self, graph: &Graph, size: Count) -> Result<Vec<NodeCounts>, PacError> {
        let mut visits = vec![NodeCounts::default(); graph.node_count()];
        for (Move { place, step, .. }, count) in self.moves_in(graph, size)? {
            let counts = &mut visits[place.index()];
            match step {
                Step::Stop => counts.stops += count,
                Step::Edge(edge) if graph.target(place, edge.symbol).is_some() => {
                    *counts.steps.entry(edge.symbol).or_default() += count;
                }
                _ => {}
            }
        }
        Ok(visits)
    }
}
