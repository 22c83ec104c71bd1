//! The default learner, which needs no parameters.

macro_rules! knob {
    ($name:literal, $default:expr) => {{
        static VALUE: std::sync::LazyLock<f64> = std::sync::LazyLock::new(|| {
            std::env::var($name).map_or($default, |v| v.parse().unwrap())
        });
        *VALUE
    }};
}

mod corpus;
mod entrances;
mod estimate;
mod grow;
mod prior;
mod refine;
mod search;
mod shortlist;
mod table;

use pdfa_core::{Edge, Pdfa, Row, Sample, StateId};
use pdfa_graph::Hypothesis;

use self::corpus::{Corpus, STOP};
use self::estimate::Counts;
use self::refine::Census;

/// What the model is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// Few states, each of which the data clearly supports.
    #[default]
    Compact,
    /// The best predictions, whatever the size.
    Predict,
}

/// Why nothing could be learned.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LearnError {
    /// The sample is empty.
    #[error("there are no sequences to learn from")]
    NoSequences,
    /// The limit on states is zero.
    #[error("a model needs at least one state")]
    NoStates,
}

/// The default learner.
#[derive(Clone, Debug)]
pub struct Learner {
    goal: Goal,
    max_states: usize,
    seed: u64,
}

impl Default for Learner {
    fn default() -> Self {
        Self { goal: Goal::default(), max_states: usize::MAX, seed: 0 }
    }
}

impl Learner {
    /// A learner of compact models with no limit on states.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets what the model is for.
    #[must_use]
    pub fn goal(self, goal: Goal) -> Self {
        Self { goal, ..self }
    }

    /// Asks for the best model that can be found with at most this many states.
    #[must_use]
    pub fn max_states(self, max_states: usize) -> Self {
        Self { max_states, ..self }
    }

    /// Sets the seed of the learner's random choices. The default is 0.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Learns a model that gives every sequence over the sample's alphabet a positive probability.
    ///
    /// # Errors
    ///
    /// If the sample is empty or the limit on states is zero.
    pub fn learn(&self, sample: &Sample) -> Result<Pdfa, LearnError> {
        if sample.is_empty() {
            return Err(LearnError::NoSequences);
        }
        if self.max_states == 0 {
            return Err(LearnError::NoStates);
        }
        let corpus = Corpus::new(sample);
        let (graph, wiring) = grow::grow(&corpus, self.max_states);
        let (graph, _, fallback) = refine::refine(&corpus, graph, wiring, self.max_states);
        let census = Census::take(&corpus, &graph, &fallback);
        let mut symbols = vec![Default::default(); corpus.token_kinds()];
        sample
            .alphabet()
            .symbols()
            .for_each(|symbol| symbols[usize::from(corpus.token(symbol))] = symbol);
        let mut rows: Vec<Row> = (0..census.state_count() as u32)
            .map(|state| Row::new(census.counts.get(state, STOP).into(), Vec::new()))
            .collect();
        for edge in &census.edges[1..] {
            rows[edge.source as usize].edges.push(Edge::new(
                symbols[usize::from(edge.token)],
                StateId::new(edge.target as usize),
                edge.count.into(),
            ));
        }
        let usual = fallback.usual;
        if let Some(ground) = census.ground {
            rows[ground as usize].edges = census.counts.row(ground).filter(|&(token, _)| token != STOP).map(|(token, count)| Edge::new(symbols[usize::from(token)], StateId::new(ground as usize), count.into())).collect();
        }
        let fallback = sample
            .alphabet()
            .symbols()
            .map(|symbol| StateId::new(usual[usize::from(corpus.token(symbol))] as usize))
            .collect();
        Ok(estimate::estimate(
            sample.alphabet(),
            &Counts { start: StateId::new(0), rows, fallback },
        ))
    }
}
