//! Everything about two automata.

mod counterparts;
mod differences;
mod estimate;
mod kl;
mod l1;
mod l1_grid;
mod l2;
mod rows;

use std::borrow::Cow;
use std::sync::OnceLock;

use pdfa_core::{Alphabet, CancelToken, Pdfa, StateId, SymbolId};

use crate::analysis::is_close;
use crate::graph::{Cost, Graph, Routes};
use crate::lazy::Lazy;
use crate::system::System;
use crate::{Analysis, Effort, Error, Interval, LargestGap, largest_gap};
pub use counterparts::Counterparts;
pub use differences::{Difference, Differences, Divergence, NextSymbol};
pub use estimate::Estimate;

const DEFAULT_LINF_STEPS: usize = 4_000_000;

/// The distances between two automata, from the pairs of states that they reach together.
///
/// Symbols are matched by name, and the alphabets may differ. The symbols in results belong to
/// [`Self::alphabet`]. Each quantity is computed when first asked for.
///
/// ```
/// use pdfa_core::{RandomTarget, seeded_rng};
/// use pdfa_linalg::{Comparison, Effort};
///
/// let [march, april] = [1, 2].map(|seed| RandomTarget::new(4, 3).generate(&mut seeded_rng(seed)));
/// let comparison = Comparison::new(&march, &april)?;
/// // Pinsker's inequality.
/// assert!(comparison.l1(Effort::DEFAULT)?.lower <= (2.0 * comparison.kl()?).sqrt());
/// let worst = &comparison.differences(1)?.places[0];
/// assert_eq!(march.walk(&worst.prefix), Some(worst.states[0]));
/// # Ok::<(), pdfa_linalg::Error>(())
/// ```
///
/// # Errors
///
/// A method that solves a linear system fails as those of [`Analysis`] do.
#[derive(Debug)]
pub struct Comparison<'a> {
    first: &'a Pdfa,
    /// Renumbered if need be, so that a symbol has one id in both.
    second: Cow<'a, Pdfa>,
    alphabet: Alphabet,
    graph: Graph,
    weights: Lazy<Vec<f64>>,
    affinity: Lazy<Affinity>,
    prefixes: OnceLock<Routes>,
}

/// The expected number of times that a sequence of the first automaton has both in given states.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointWeight {
    /// The state of the first automaton, and that of the second.
    pub states: [StateId; 2],
    /// W(q, h).
    pub weight: f64,
}

/// The system in which a step counts the geometric mean of its two probabilities.
#[derive(Debug)]
struct Affinity {
    system: System,
    /// The squared Hellinger distance between the two rows of each pair.
    of_rows: Vec<f64>,
    /// The same between their futures.
    of_futures: Vec<f64>,
}

impl<'a> Comparison<'a> {
    /// The memory that [`Self::new`] allows, in bytes: enough for about three million pairs.
    pub const DEFAULT_MEMORY_LIMIT: usize = 2 << 30;

    /// Finds the pairs of states that `first` and `second` reach together.
    ///
    /// # Errors
    ///
    /// If working on those would take more than [`Self::DEFAULT_MEMORY_LIMIT`].
    pub fn new(first: &'a Pdfa, second: &'a Pdfa) -> Result<Self, Error> {
        Self::with_memory_limit(first, second, Self::DEFAULT_MEMORY_LIMIT)
    }

    /// As [`Self::new`], with a limit of about `bytes`.
    ///
    /// # Errors
    ///
    /// If working on the pairs would take more than that.
    pub fn with_memory_limit(
        first: &'a Pdfa,
        second: &'a Pdfa,
        bytes: usize,
    ) -> Result<Self, Error> {
        Self::cancellable(first, second, bytes, &CancelToken::new())
    }

    /// As [`Self::with_memory_limit`]. Once `token` is cancelled, this and later long calls fail.
    ///
    /// # Errors
    ///
    /// If working on the pairs would take more than `bytes`, or `token` is cancelled.
    pub fn cancellable(
        first: &'a Pdfa,
        second: &'a Pdfa,
        bytes: usize,
        token: &CancelToken,
    ) -> Result<Self, Error> {
        let mut alphabet = first.alphabet().clone();
        let ids: Vec<SymbolId> =
            second.alphabet().names().map(|name| alphabet.intern(name)).collect();
        let second = if ids.iter().copied().eq(second.alphabet().symbols()) {
            Cow::Borrowed(second)
        } else {
            Cow::Owned(renumbered(second, &alphabet, &ids))
        };
        let graph = Graph::of_both([first, &second], bytes, token)?;
        tracing::debug!(nodes = graph.len(), "found the reachable pairs");
        let (weights, affinity, prefixes) = (Lazy::new(), Lazy::new(), OnceLock::new());
        Ok(Self { first, second, alphabet, graph, weights, affinity, prefixes })
    }

    /// The symbols of the first automaton with their ids, then those that only the second has.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// The number of pairs of states that some prefix, possible in both, leads to.
    pub fn pair_count(&self) -> usize {
        self.reachable().count()
    }

    /// W(q, h) for each of those pairs. A sequence counts until the second automaton rules it out.
    pub fn joint_weights(&self) -> Result<Vec<JointWeight>, Error> {
        let weights = self.weights()?;
        let joint = |node: usize| JointWeight {
            states: self.graph.nodes[node].states(),
            weight: weights[node],
        };
        Ok(self.reachable().map(joint).collect())
    }

    /// Whether the two give every sequence the same probability.
    ///
    /// Probabilities of steps that are within a relative 1e-12 of each other count as equal.
    pub fn is_equivalent(&self) -> bool {
        self.reachable().all(|node| {
            let steps = self.graph.steps(node).map(|step| step.p);
            steps.chain([self.graph.nodes[node].stop]).all(|[a, b]| is_close(a, b))
        })
    }

    /// The Hellinger distance, from 0 to 1: the root of one minus the Bhattacharyya coefficient.
    pub fn hellinger(&self) -> Result<f64, Error> {
        Ok(self.affinity()?.of_futures[0].sqrt())
    }

    /// The largest difference in the probability of one sequence, and that sequence.
    pub fn linf(&self, effort: Effort) -> Result<LargestGap, Error> {
        let most = self.l1_by_hellinger()?.upper / 2.0;
        if most == 0.0 {
            return Ok(LargestGap { gap: Interval::exact(0.0), witness: Vec::new() });
        }
        let [first, second] = self.automata().map(|pdfa| self.analyse(pdfa));
        let (starts, mut steps) =
            (self.automata().map(Pdfa::start), effort.steps(DEFAULT_LINF_STEPS));
        let mut found = largest_gap::search([&first, &second], starts, f64::INFINITY, &mut steps);
        self.graph.cancel.check()?;
        found.gap = found.gap.intersect(Interval { lower: 0.0, upper: most });
        Ok(found)
    }

    /// The two automata. The second may be renumbered, so that a symbol has one id in both.
    pub fn automata(&self) -> [&Pdfa; 2] {
        [self.first, &self.second]
    }

    fn analyse<'b>(&self, pdfa: &'b Pdfa) -> Analysis<'b> {
        Analysis::new(pdfa).cancel(self.graph.cancel.clone())
    }

    fn prefixes(&self) -> &Routes {
        self.prefixes.get_or_init(|| self.graph.routes_from(0, Cost::Surprise))
    }

    fn reachable(&self) -> impl Iterator<Item = usize> {
        self.graph.pairs().filter(|&node| self.graph.nodes[node].is_explored)
    }

    /// The system in which a step counts the first automaton's probability.
    fn system(&self) -> Result<System, Error> {
        let leak = |node: usize| {
            let lost = self.graph.own(node).iter().filter(|step| step.target().is_none());
            self.graph.nodes[node].stop[0] + lost.map(|step| step.p[0]).sum::<f64>()
        };
        self.graph.system(|p| p[0], leak)
    }

    fn weights(&self) -> Result<&[f64], Error> {
        let compute = || {
            let weights = self.system()?.weights_from(0)?;
            Ok(weights.into_iter().map(|weight| weight.max(0.0)).collect())
        };
        Ok(self.weights.get(compute)?)
    }

    fn affinity(&self) -> Result<&Affinity, Error> {
        self.affinity.get(|| {
            let of_rows = rows::hellinger(&self.graph);
            let leak =
                |node: usize| rows::geometric_mean(self.graph.nodes[node].stop) + of_rows[node];
            let system = self.graph.system(rows::geometric_mean, leak)?;
            let of_futures = system.values(&of_rows)?.iter().map(|x| x.clamp(0.0, 1.0)).collect();
            Ok(Affinity { system, of_rows, of_futures })
        })
    }
}

/// `pdfa` over `alphabet`, in which its symbols have the `ids`.
fn renumbered(pdfa: &Pdfa, alphabet: &Alphabet, ids: &[SymbolId]) -> Pdfa {
    let mut rows: Vec<_> = pdfa.rows().map(|row| row.to_row()).collect();
    for edge in rows.iter_mut().flat_map(|row| &mut row.edges) {
        edge.symbol = ids[edge.symbol.index()];
    }
    let shared = rows.split_off(pdfa.state_count());
    Pdfa::with_shared_rows(alphabet.clone(), pdfa.start(), rows, shared)
        .expect("renumbering symbols keeps an automaton valid")
}
