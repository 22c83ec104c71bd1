//! Counts drawn from a known target, with no sequence ever written out.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use pdfa_core::counts::{Chain, ChainStep, Count};
use pdfa_core::{Alphabet, Pdfa, SeededRng, StateId, SymbolId, seeded_rng};
use pdfa_graph::Candidate;
use pdfa_graph::multiset::{Multiset, SuffixLaws};
use pdfa_linalg::Analysis;
use rand::RngCore;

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

/// What a sequence does next at a node.
#[derive(Clone, Copy)]
enum Move {
    Stop(StateId),
    Follow(StateId, SymbolId),
    /// It takes a missing edge, and goes on from this state of the target.
    Exit(Candidate, StateId),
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

    /// Walks `size` sequences through the pairs of a state and a node, and counts their moves.
    fn moves(&mut self, graph: &Graph, size: Count) -> Result<Vec<(Move, Count)>, PacError> {
        let mut pairs = vec![(self.target.start(), graph.start())];
        let mut numbers = HashMap::from_iter([(pairs[0], 0)]);
        let (mut rows, mut moves) = (Vec::new(), Vec::new());
        while let Some(&(state, node)) = pairs.get(rows.len()) {
            let mut row = vec![ChainStep { target: None, probability: self.target.stop(state) }];
            moves.push(Move::Stop(node));
            for edge in self.target.transitions(state) {
                let target = graph.target(node, edge.symbol).map(|next| {
                    *numbers.entry((edge.target, next)).or_insert_with(|| {
                        pairs.push((edge.target, next));
                        pairs.len() - 1
                    })
                });
                row.push(ChainStep { target, probability: edge.probability });
                moves.push(match target {
                    Some(_) => Move::Follow(node, edge.symbol),
                    None => {
                        Move::Exit(Candidate { source: node, symbol: edge.symbol }, edge.target)
                    }
                });
            }
            rows.push(row);
        }
        let counts = Chain::new(rows).walk(size, &mut self.rng)?.into_iter().flatten();
        Ok(moves.into_iter().zip(counts).filter(|&(_, count)| count != 0).collect())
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
        for (step, count) in self.moves(graph, size)? {
            if let Move::Exit(candidate, state) = step {
                exits.entry(candidate).or_default().push((state, count));
            }
        }
        Ok(exits
            .into_iter()
            .map(|(candidate, counts)| (candidate, self.multiset(counts)))
            .collect())
    }

    fn draw_visits(&mut self, graph: &Graph, size: Count) -> Result<Vec<NodeCounts>, PacError> {
        let mut visits = vec![NodeCounts::default(); graph.node_count()];
        for (step, count) in self.moves(graph, size)? {
            match step {
                Move::Stop(node) => visits[node.index()].stops += count,
                Move::Follow(node, symbol) => {
                    *visits[node.index()].steps.entry(symbol).or_default() += count;
                }
                Move::Exit(..) => {}
            }
        }
        Ok(visits)
    }
}
