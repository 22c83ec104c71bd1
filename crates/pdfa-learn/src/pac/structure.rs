//! The rounds that grow the graph, which both algorithms share.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use pdfa_core::{Pdfa, StateId};
use pdfa_graph::Candidate;
use pdfa_graph::multiset::Multiset;

use super::{Graph, PacError, Plan, Source};

/// Why the graph stopped growing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// No candidate was large enough, which is how the algorithms end.
    Settled,
    /// A finite source had too little left for another round. With a guarantee it never has.
    OutOfData,
}

pub(super) struct Grown {
    pub(super) graph: Graph,
    /// Indexed by node: the multiset that it was created with. They are kept beside the graph,
    /// which sources get to see.
    pub(super) multisets: Vec<Multiset>,
    pub(super) rounds: u64,
    pub(super) forced_merges: usize,
    pub(super) unlike_merges: usize,
    pub(super) ending: Ending,
}

/// Each round handles every large candidate, the largest first, from a fresh sample.
pub(super) fn grow(plan: &Plan, source: &mut dyn Source) -> Result<Grown, PacError> {
    let size = plan.sizes.round_size;
    let mut grown = Grown {
        graph: Graph::new(()),
        multisets: vec![source.draw_strings(size)?],
        rounds: 1,
        forced_merges: 0,
        unlike_merges: 0,
        ending: Ending::Settled,
    };
    while grown.graph.candidates(source.alphabet().len()).next().is_some() {
        if source.available().is_some_and(|left| left < size + plan.reserve()) {
            grown.ending = Ending::OutOfData;
            break;
        }
        let mut candidates = source.draw_suffixes(&grown.graph, size)?;
        grown.rounds += 1;
        candidates.retain(|(_, suffixes)| suffixes.size() >= plan.sizes.m0);
        let (round, nodes) = (grown.rounds, grown.graph.node_count());
        tracing::debug!(round, nodes, large_candidates = candidates.len(), "drew a round");
        if candidates.is_empty() {
            break;
        }
        candidates.sort_by_key(|(candidate, suffixes)| (Reverse(suffixes.size()), *candidate));
        for (candidate, suffixes) in candidates {
            grown.place(plan, candidate, suffixes)?;
        }
    }
    Ok(grown)
}

impl Grown {
    /// Merges a candidate into the oldest similar node, or else promotes it.
    fn place(
        &mut self,
        plan: &Plan,
        candidate: Candidate,
        mut suffixes: Multiset,
    ) -> Result<(), PacError> {
        for node in self.graph.nodes() {
            let own = &mut self.multisets[node.index()];
            if suffixes.is_within(own, plan.threshold)? {
                self.unlike_merges += usize::from(open_differently([&mut suffixes, own]));
                self.graph.merge(candidate, node);
                return Ok(());
            }
        }
        if self.graph.node_count() < plan.problem.parameters.states {
            self.graph.promote(candidate, ());
            self.multisets.push(suffixes);
            return Ok(());
        }
        let mut nearest = (f64::INFINITY, StateId::new(0));
        for node in self.graph.nodes() {
            let distance = suffixes.distance(&mut self.multisets[node.index()], plan.threshold)?;
            if distance < nearest.0 {
                nearest = (distance, node);
            }
        }
        self.graph.merge(candidate, nearest.1);
        self.forced_merges += 1;
        Ok(())
    }
}

/// Whether the first symbols show two multisets to come from different states. By the L2 norm and
/// McDiarmid's inequality, those of one state seem so with a chance below `exp(-32)`.
fn open_differently(multisets: [&mut Multiset; 2]) -> bool {
    let inverse_sizes: f64 = multisets.iter().map(|own| 1.0 / own.size().as_f64()).sum();
    let mut gaps = BTreeMap::new();
    for (first, sign) in multisets.map(Multiset::first_symbols).into_iter().zip([1.0, -1.0]) {
        let symbols = first.symbols.into_iter().map(|(symbol, share)| (Some(symbol), share));
        for (opening, share) in symbols.chain([(None, first.stop)]) {
            *gaps.entry(opening).or_insert(0.0) += sign * share;
        }
    }
    gaps.values().any(|gap: &f64| gap.abs() > 5.0 * inverse_sizes.sqrt() + Pdfa::SUM_TOLERANCE)
}
