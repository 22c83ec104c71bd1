//! Walking sequences through part of a model, which is how certificates get their data.

use pdfa_core::counts::{Count, ceiling};
use pdfa_core::{Pdfa, Sample, SampleBuilder, StateId};
use pdfa_graph::multiset::Multiset;

use super::{PacError, Simulation, Source, Strings};

/// Where a certified run gets its sequences.
#[non_exhaustive]
pub enum Supply<'a> {
    /// They are written out.
    Strings(Strings<'a>),
    /// All but those that the structure is learned from are drawn as counts.
    Simulation(Simulation<'a>),
}

/// A graph on some of a model's states, and what to note of the sequences that walk it from node 0.
#[derive(Clone, Copy)]
pub(crate) struct Route<'a> {
    pub(crate) model: &'a Pdfa,
    /// The model's state for each node.
    pub(crate) states: &'a [StateId],
    /// Indexed by [`Route::cell`].
    pub(crate) ways: &'a [Way],
    pub(crate) purpose: Purpose<'a>,
}

/// What becomes of a sequence that takes a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    /// It goes on from this node.
    Inside(u32),
    /// It leaves the graph, by an edge that is being tested.
    Pending,
    /// It stops, or leaves the graph.
    Out,
}

#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    /// Keep the suffixes at pending edges. At each visit to a node, a sequence is also *tapped*
    /// with that node's probability in this list: its suffix is kept, and it goes no further.
    Suffixes { taps: &'a [f64] },
    /// Only count the steps.
    Steps,
    /// Also follow the model after leaving the graph.
    Surprise,
}

/// What some sequences did on a [`Route`].
#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) sequences: f64,
    /// How often each step was taken, indexed by [`Route::cell`].
    pub(crate) steps: Vec<f64>,
    /// The suffixes at some cells, and those tapped at some nodes.
    pub(crate) exits: Vec<(usize, Multiset)>,
    pub(crate) tapped: Vec<(usize, Multiset)>,
    /// Minus the log of the model's probability of all that followed leaving the graph.
    pub(crate) surprise: f64,
}

impl Route<'_> {
    /// The most nodes of any graph.
    pub(crate) const MOST_NODES: usize = 1_000;

    /// The most nodes of a graph on this model, whose cells must fit in memory.
    pub(crate) fn most_nodes(model: &Pdfa) -> usize {
        Self::MOST_NODES.min((1 << 22) / Self::width(model)).max(1)
    }

    /// The cells of a node: the model's symbols, any other symbol, and the stop.
    pub(crate) fn width(model: &Pdfa) -> usize {
        model.alphabet().len() + 2
    }

    /// The cell of the symbol with this index, or of the stop.
    #[inline]
    pub(crate) fn cell(&self, node: usize, symbol: Option<usize>) -> usize {
        let symbols = self.model.alphabet().len();
        node * (symbols + 2) + symbol.map_or(symbols + 1, |symbol| symbol.min(symbols))
    }

    #[inline]
    pub(super) fn tap(&self, node: usize) -> f64 {
        if let Purpose::Suffixes { taps } = self.purpose { taps[node] } else { 0.0 }
    }
}

impl<'a> From<Strings<'a>> for Supply<'a> {
    fn from(strings: Strings<'a>) -> Self {
        Self::Strings(strings)
    }
}

impl<'a> From<Simulation<'a>> for Supply<'a> {
    fn from(simulation: Simulation<'a>) -> Self {
        Self::Simulation(simulation)
    }
}

impl Supply<'_> {
    pub(crate) fn source(&mut self) -> &mut dyn Source {
        match self {
            Self::Strings(strings) => strings,
            Self::Simulation(simulation) => simulation,
        }
    }

    /// All the data, drawn or not, if it came in one piece.
    pub(crate) fn whole(&self) -> Option<&Sample> {
        if let Self::Strings(strings) = self { strings.whole() } else { None }
    }

    /// How many sequences are sure to be left, and whether those are all.
    pub(crate) fn in_hand(&mut self) -> Result<(f64, bool), PacError> {
        match self {
            Self::Strings(strings) => strings.in_hand(),
            Self::Simulation(_) => Ok((f64::INFINITY, false)),
        }
    }

    /// Walks `size` fresh sequences, or all that are left.
    pub(crate) fn walk(&mut self, route: Route, size: f64) -> Result<Tally, PacError> {
        let size = ceiling(size).ok_or(PacError::TooLargeToRun { needed: size })?;
        match self {
            Self::Strings(strings) => strings.walk(route, size),
            Self::Simulation(simulation) => simulation.walk(route, size),
        }
    }

    /// Adds up to `size` fresh sequences to `builder`, and returns how many were drawn. A
    /// simulation gives up after about `symbols` symbols.
    pub(crate) fn write_out(
        &mut self,
        size: u64,
        symbols: usize,
        builder: &mut SampleBuilder,
    ) -> Result<u64, PacError> {
        match self {
            Self::Strings(strings) => strings
                .draw_up_to(Count::from(size), |symbols, count, _| builder.push(symbols, count))
                .map(Count::as_u64),
            Self::Simulation(simulation) => Ok(simulation.write_out(size, symbols, builder)),
        }
    }

    /// What was [written out](Self::write_out), with no trace of the sequences that were not.
    pub(crate) fn sample(&mut self, builder: SampleBuilder) -> Sample {
        let sample = builder.finish(self.source().alphabet().clone());
        // A target's alphabet is given beforehand, and its simulation relies on those ids.
        if matches!(self, Self::Simulation(_)) { sample } else { sample.standalone() }
    }
}
