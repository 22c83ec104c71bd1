//! A learner with all its settings fixed, and what a run of it returns.

use pdfa_core::counts::{Count, ceiling};
use pdfa_core::{Alphabet, Pdfa};

use super::range::require;
use super::structure::{self, Ending};
use super::{Algorithm, Constants, PacError, Problem, Source, bounds, estimate};

/// The most stand-ins that a model gets for symbols that have not been seen.
const MOST_UNSEEN: usize = 1_000_000;

/// A learner that is ready to run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    pub(super) problem: Problem,
    pub(super) sizes: Sizes,
    /// The L-infinity distance up to which two multisets are similar.
    pub(super) threshold: f64,
    gamma_min: f64,
    guarantee: Guarantee,
}

/// How many sequences each part of a run takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sizes {
    /// The suffixes that a candidate needs before it is tested.
    pub m0: Count,
    /// The fresh sequences of each round.
    pub round_size: Count,
    /// The sequences of Palmer-Goldberg's probability phase. Without a value it takes all that a
    /// finite source has left, which is at least a round, or one round from an endless source.
    pub estimate_size: Option<Count>,
}

/// What is known of the statement that the error is below epsilon with probability 1 - delta.
///
/// The statement always assumes independent sequences from an automaton that meets the parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Guarantee {
    /// It is proven.
    Proven,
    /// Palmer and Goldberg's slides state it, with gaps that the revised constants close.
    Claimed,
    /// It is proven if the source meets parameters that were read off the model, not given.
    Conditional,
    /// Nothing: a setting was changed, or the data contradicted the parameters.
    None,
}

/// The result of a run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Learned {
    /// The hypothesis.
    pub automaton: Pdfa,
    /// What is known of its error.
    pub guarantee: Guarantee,
    /// The samples drawn to grow the graph, the start node's included.
    pub rounds: u64,
    /// All the sequences drawn.
    pub sequences: Count,
    /// Why the graph stopped growing.
    pub ending: Ending,
    /// The candidates that resembled no node when there was no room for another, and so joined
    /// the nearest. Any at all is evidence against the parameters.
    pub forced_merges: usize,
    /// The candidates that joined a node within mu/2 although their first symbols clearly differ.
    /// Any at all shows two states that are closer than mu.
    pub unlike_merges: usize,
}

impl Plan {
    /// The algorithm at the sizes that `constants` give.
    ///
    /// # Errors
    ///
    /// If those sizes pass [`MAX_COUNT`](pdfa_core::counts::MAX_COUNT).
    pub fn new(problem: &Problem, constants: Constants) -> Result<Self, PacError> {
        let bounds = problem.bounds(constants)?;
        let count =
            |size| ceiling(size).ok_or(PacError::TooLargeToRun { needed: bounds.total_size });
        count(bounds.total_size)?;
        let sizes = Sizes {
            m0: count(bounds.m0)?,
            round_size: count(bounds.round_size)?,
            estimate_size: bounds.estimate_size.map(count).transpose()?,
        };
        let guarantee = problem.algorithm.guarantee(constants);
        Ok(Self { guarantee, ..Self::with_sizes(problem, sizes)? })
    }

    /// The algorithm at sizes of the caller's choice, with no guarantee.
    ///
    /// # Errors
    ///
    /// If a size is zero or passes [`MAX_COUNT`](pdfa_core::counts::MAX_COUNT), or `m0` is more
    /// than a round.
    pub fn with_sizes(problem: &Problem, sizes: Sizes) -> Result<Self, PacError> {
        let Sizes { m0, round_size, estimate_size } = sizes;
        for (name, size) in [("round size", Some(round_size)), ("estimate size", estimate_size)] {
            let size = size.map_or(1.0, Count::as_f64);
            require(size >= 1.0 && ceiling(size).is_some(), name, size, "between 1 and 2^230")?;
        }
        require(m0 >= 1 && m0 <= round_size, "m0", m0.as_f64(), "between 1 and the round size")?;
        Ok(Self {
            problem: *problem,
            sizes,
            threshold: problem.parameters.mu / 2.0,
            gamma_min: bounds::gamma_min(&problem.parameters),
            guarantee: Guarantee::None,
        })
    }

    /// A control for verification: tests similarity at a positive `threshold` in place of mu/2.
    #[doc(hidden)]
    pub fn with_threshold(self, threshold: f64) -> Result<Self, PacError> {
        require(threshold > 0.0, "threshold", threshold, "above 0")?;
        Ok(Self { threshold, guarantee: Guarantee::None, ..self })
    }

    /// A control for verification: leaves out Clark-Thollard's smoothing.
    #[doc(hidden)]
    #[must_use]
    pub fn without_smoothing(self) -> Self {
        Self { gamma_min: 0.0, guarantee: Guarantee::None, ..self }
    }

    /// The algorithm and its parameters.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The sizes in force.
    pub fn sizes(&self) -> Sizes {
        self.sizes
    }

    /// The sequences that a finite source must hold: enough for the longest run if there is a
    /// guarantee, and otherwise for the start node, one round and the estimate.
    pub fn required_sequences(&self) -> Count {
        let parameters = &self.problem.parameters;
        let rounds = match self.guarantee {
            Guarantee::None => Count::new(2),
            _ => Count::from(parameters.states as u64) * Count::from(parameters.symbols as u64) + 2,
        };
        rounds * self.sizes.round_size + self.reserve()
    }

    /// Runs the learner.
    ///
    /// # Errors
    ///
    /// If `source` has too many symbols, holds fewer than [`Self::required_sequences`], or fails.
    pub fn learn(&self, source: &mut dyn Source) -> Result<Learned, PacError> {
        self.learn_with_unseen(source, None)
    }

    /// Runs the learner for a source that may have as many as `symbols` symbols, of which its
    /// alphabet names only some. Clark-Thollard's model then has a stand-in for each of the others.
    ///
    /// # Errors
    ///
    /// As for [`Self::learn`].
    pub fn learn_with_unseen(
        &self,
        source: &mut dyn Source,
        symbols: Option<usize>,
    ) -> Result<Learned, PacError> {
        let allowed = self.problem.parameters.symbols;
        check_symbols(source.alphabet(), allowed)?;
        let needed = self.required_sequences();
        if let Some(available) = source.available().filter(|&available| available < needed) {
            return Err(PacError::TooFewSequences { needed, available });
        }
        let grown = structure::grow(self, source)?;
        // A stream may have shown more symbols by now.
        check_symbols(source.alphabet(), allowed)?;
        let mut sequences = Count::from(grown.rounds) * self.sizes.round_size;
        let automaton = match self.problem.algorithm {
            Algorithm::ClarkThollard => {
                let alphabet = with_unseen(source.alphabet(), symbols)?;
                estimate::smoothed(grown.graph, grown.multisets, &alphabet, self.gamma_min)
            }
            Algorithm::PalmerGoldberg => {
                let size =
                    self.sizes.estimate_size.or(source.available()).unwrap_or(self.reserve());
                sequences += size;
                let visits = source.draw_visits(&grown.graph, size)?;
                estimate::from_visits(&grown.graph, &visits, source.alphabet())
            }
        };
        let is_refuted = grown.forced_merges + grown.unlike_merges > 0;
        Ok(Learned {
            automaton,
            guarantee: if is_refuted { Guarantee::None } else { self.guarantee },
            rounds: grown.rounds,
            sequences,
            ending: grown.ending,
            forced_merges: grown.forced_merges,
            unlike_merges: grown.unlike_merges,
        })
    }

    /// The sequences that the rounds must leave for the probability phase.
    pub(super) fn reserve(&self) -> Count {
        match self.problem.algorithm {
            Algorithm::ClarkThollard => Count::ZERO,
            Algorithm::PalmerGoldberg => self.sizes.estimate_size.unwrap_or(self.sizes.round_size),
        }
    }
}

/// `alphabet`, and as many stand-ins for symbols that have not been seen as make `symbols` in all.
pub(crate) fn with_unseen(
    alphabet: &Alphabet,
    symbols: Option<usize>,
) -> Result<Alphabet, PacError> {
    let (mut alphabet, symbols) = (alphabet.clone(), symbols.unwrap_or(alphabet.len()));
    check_symbols(&alphabet, symbols)?;
    let most = MOST_UNSEEN + alphabet.len();
    require(symbols <= most, "symbols", symbols as f64, &format!("at most {most}"))?;
    let mut stand_ins = (1..).map(|number| format!("<unseen-{number}>"));
    while let Some(name) = stand_ins.next().filter(|_| alphabet.len() < symbols) {
        alphabet.intern(&name);
    }
    Ok(alphabet)
}

fn check_symbols(alphabet: &Alphabet, allowed: usize) -> Result<(), PacError> {
    let found = alphabet.len();
    if found > allowed { Err(PacError::TooManySymbols { found, allowed }) } else { Ok(()) }
}

impl Guarantee {
    /// `proven`, `claimed`, `conditional` or `none`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Proven => "proven",
            Self::Claimed => "claimed",
            Self::Conditional => "conditional",
            Self::None => "none",
        }
    }
}
