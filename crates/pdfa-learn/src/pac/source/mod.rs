//! The one interface through which the PAC learners get their data.

mod pool;
mod route;
mod simulation;
mod strings;
mod walker;

use std::collections::BTreeMap;

use pdfa_core::counts::Count;
use pdfa_core::{Alphabet, SymbolId};
use pdfa_graph::multiset::Multiset;
use pdfa_graph::{Candidate, Hypothesis};
pub use route::Supply;
pub(crate) use route::{Purpose, Route, Tally, Way};
pub use simulation::Simulation;
pub use strings::Strings;

use super::PacError;

/// The graph so far, as a source sees it.
pub type Graph = Hypothesis<()>;

/// A supply of independent sequences, which reports on them in counts.
///
/// Every call draws `size` sequences that no call has used before, and fails if it cannot.
///
/// A source of your own reports its failures as [`PacError::Generator`].
pub trait Source {
    /// The symbols that may occur.
    fn alphabet(&self) -> &Alphabet;

    /// The sequences that are left, or `None` if there is no end to them.
    fn available(&self) -> Option<Count>;

    /// Whole sequences.
    fn draw_strings(&mut self, size: Count) -> Result<Multiset, PacError>;

    /// For each missing edge by which some sequences leave `graph`, what follows it in them.
    fn draw_suffixes(
        &mut self,
        graph: &Graph,
        size: Count,
    ) -> Result<Vec<(Candidate, Multiset)>, PacError>;

    /// For each node, what the sequences do at every visit until they stop or leave `graph`.
    fn draw_visits(&mut self, graph: &Graph, size: Count) -> Result<Vec<NodeCounts>, PacError>;
}

/// What sequences did on their visits to one node.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct NodeCounts {
    /// How often they stopped.
    pub stops: Count,
    /// How often they took each of the node's edges. An edge never taken may be absent.
    pub steps: BTreeMap<SymbolId, Count>,
}
