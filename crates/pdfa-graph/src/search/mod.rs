//! The search for a graph that explains one finite sample.
//!
//! It *grows* a graph as Clark and Thollard do, but with a Bayesian test. It then *refines* the
//! graph by moving edges, merging states and splitting them, and takes *products* that add memory
//! of any length. A step is kept if it raises one score: a penalised log likelihood. This is a
//! heuristic, and nothing is proven about its result.
//!
//! ```
//! use pdfa_core::{CancelToken, Sample};
//! use pdfa_graph::search::{Corpus, Search};
//!
//! let sample = Sample::from_sequences(vec![["a", "b", "a"]; 100]);
//! let found = Search::default().run(&Corpus::new(&sample, &[100]), &CancelToken::new())?;
//! assert_eq!(found.rows.len(), 4);
//! # Ok::<(), pdfa_core::Cancelled>(())
//! ```

mod causes;
mod corpus;
mod counts;
mod following;
mod grow;
mod positions;
mod prior;
mod refine;
mod register;
mod score;
mod shortlist;
mod table;
mod target_prior;
mod tuning;
mod walk;

use pdfa_core::{CancelToken, Cancelled, Row};

pub use self::corpus::Corpus;
use self::counts::TransitionCounts;
use self::refine::{Refiner, Scored};
use self::score::Score;
use self::tuning::DECISIVE;

/// How to search. The result does not depend on the number of rayon's threads.
#[derive(Clone, Copy, Debug)]
pub struct Search {
    /// The graph that refinement starts from.
    pub origin: Origin,
    /// Whether to keep states on slighter evidence. That suits one of many models that are
    /// averaged, which cancels the noise in their extra states.
    pub is_lenient: bool,
    /// The most states in the result, at least 1.
    pub max_states: usize,
}

/// The graph that refinement starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// One grown from the data.
    Grown,
    /// A state for each symbol, so that all other structure comes from splitting.
    LastSymbol,
}

/// The best graph found.
#[derive(Clone, Debug)]
pub struct Found {
    /// By state: a row with counts in place of probabilities. The start comes first, and then the
    /// busiest states.
    pub rows: Vec<Row>,
    /// The penalised log likelihood of the corpus.
    pub score: f64,
}

impl Default for Search {
    fn default() -> Self {
        Self { origin: Origin::Grown, is_lenient: false, max_states: usize::MAX }
    }
}

impl Search {
    /// Searches for the graph of `corpus`.
    ///
    /// # Errors
    ///
    /// If it is cancelled.
    pub fn run<'c>(&self, corpus: &'c Corpus, cancel: &'c CancelToken) -> Result<Found, Cancelled> {
        let start = |counts: TransitionCounts| {
            let score = Score::fitted(corpus, &counts, self.is_lenient);
            let refiner = Refiner { corpus, score, cancel };
            (refiner.scored(counts), refiner)
        };
        let improve =
            |(first, refiner): (Scored, Refiner<'c>)| Ok((refiner.improve(first)?, refiner));
        let better = |a: (Scored, _), b: (Scored, _)| if b.0.score > a.0.score { b } else { a };

        let mut first = start(match self.origin {
            Origin::Grown => grow::grow(corpus, &[], cancel)?,
            Origin::LastSymbol => TransitionCounts::take(corpus, |_, token| (token.into(), 0)),
        });
        // Two other starts are tried where they can matter, and the score chooses.
        let cuts = if self.origin == Origin::Grown { grow::cuts(corpus) } else { Vec::new() };
        if !cuts.is_empty() {
            first = better(first, start(grow::grow(corpus, &cuts, cancel)?));
        }
        // A graph that does far worse than one state has only fitted noise.
        let one_state = || start(TransitionCounts::take(corpus, |_, _| (0, 0)));
        let is_noise = self.origin == Origin::Grown
            && first.0.score < first.1.score.of_one_state(corpus) - 10.0 * DECISIVE;
        if is_noise {
            first = one_state();
        }
        let mut found = improve(first)?;
        if !is_noise && found.1.score.is_doubtful(corpus, &found.0.counts, found.0.score) {
            found = better(found, improve(one_state())?);
        }
        let (best, refiner) = found;
        let Scored { counts, score, .. } = refiner.limit(best, self.max_states)?;
        Ok(Found { rows: counts.rows(corpus), score })
    }
}
