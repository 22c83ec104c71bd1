//! The default learner, which needs no parameters.
//!
//! It finds a graph by [`pdfa_graph::search`], smooths its counts, and adds states that recover
//! from unseen steps. It is a heuristic: nothing is proven about its error. [`crate::certify`]
//! bounds that error afterwards, on fresh data.

mod compact;
mod counts;
mod estimate;
mod predict;
mod recovery;

use pdfa_core::{CancelToken, Cancelled, Pdfa, Sample};
use pdfa_graph::search::Search;

use self::compact::Compact;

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
    /// The token given to [`Learner::cancel`] was cancelled.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// The default learner. It uses rayon's threads, and its result does not depend on their number.
///
/// ```
/// use pdfa_core::{Sample, Scorer};
/// use pdfa_learn::adaptive::Learner;
///
/// let sessions = [vec!["open", "read", "close"], vec!["open", "close"]];
/// let sample = Sample::from_sequences(sessions.iter().cycle().take(1000));
/// let model = Learner::new().learn(&sample)?;
///
/// let short = ["open", "close"].map(|name| model.alphabet().id(name).unwrap());
/// assert!((Scorer::new(&model).log_prob(&short).exp() - 0.5).abs() < 0.01);
/// # Ok::<(), pdfa_learn::adaptive::LearnError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Learner {
    goal: Goal,
    max_states: usize,
    seed: u64,
    cancel: CancelToken,
}

impl Default for Learner {
    fn default() -> Self {
        Self { goal: Goal::default(), max_states: usize::MAX, seed: 0, cancel: CancelToken::new() }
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

    /// Lets another thread stop the learner through `cancel`.
    #[must_use]
    pub fn cancel(self, cancel: CancelToken) -> Self {
        Self { cancel, ..self }
    }

    /// The bytes of the largest sample that can be learned from within about `memory` bytes.
    pub fn largest_sample(&self, memory: usize) -> usize {
        match self.goal {
            Goal::Compact => memory / 4,
            Goal::Predict => predict::largest_sample(memory),
        }
    }

    /// Learns a model that gives every sequence over the sample's alphabet a positive probability.
    ///
    /// # Errors
    ///
    /// If the sample is empty, the limit on states is zero, or the learner is cancelled.
    pub fn learn(&self, sample: &Sample) -> Result<Pdfa, LearnError> {
        if sample.is_empty() {
            return Err(LearnError::NoSequences);
        }
        if self.max_states == 0 {
            return Err(LearnError::NoStates);
        }
        let Self { goal, max_states, seed, ref cancel } = *self;
        let search = Search { max_states, ..Search::default() };
        // On a thread of the pool, handing out work need not wait for another thread to wake.
        Ok(rayon::scope(|_| match goal {
            Goal::Compact => Compact::learn(sample, search, seed, cancel).map(|found| found.model),
            Goal::Predict => predict::learn(sample, max_states, seed, cancel),
        })?)
    }
}
