//! Every number that was chosen by measurement and affects what the search finds.

// The score.

/// A state costs this many nats for each nat in the log of the corpus's length: about 4 for
/// 200,000 tokens. More data offers more ways to fit noise.
pub(super) const STATE_PENALTY: f64 = 1.0 / 3.0;

/// The share of the nats for naming targets that is charged. With none, edges that are seldom used
/// get targets that fit noise. With all, copies of states pay for edges that nobody chose.
pub(super) const NAMING: f64 = 0.5;

/// The share of the leave-one-out likelihood in a row's score. The rest is marginal likelihood.
pub(super) const LENIENCY: f64 = 0.75;

/// The most pseudo-counts in the choice between stopping and going on. More would hide lengths.
pub(super) const STOP_CONCENTRATION: f64 = 50.0;

/// How many rows the prior is fitted to.
pub(super) const ROWS_TO_FIT: usize = 40;

/// The pseudo-count of edges that every state has on every token, in the prior on targets.
pub(super) const TARGET_SPREAD: f32 = 0.2;

// Comparing suffixes.

/// The states that are compared closely with an edge's suffixes. A merge looks at twice as
/// many, because after a product many states have the same row.
pub(super) const SHORTLIST: usize = 7;

/// With this many symbols the growth looks at one state more, and with half as many at four more.
pub(super) const SMALL_ALPHABET: f64 = 20.0;

/// Evidence of this many nats settles a question, so that work on it can stop.
pub(super) const DECISIVE: f64 = 9.0;

/// The test follows a prefix that one suffix in this many has. Rarer ones are left to the products.
pub(super) const SUPPORT_SHARE: u32 = 32;

/// It also needs a suffix for every so many of its tokens, since a difference further on needs
/// more evidence to count.
pub(super) const TOKENS_PER_SUFFIX: u32 = 4;

/// The most prefixes in one test, which keeps a run of one symbol from taking quadratic time.
pub(super) const MOST_PREFIXES: usize = 4096;

/// The suffixes that are followed for one move: so many, and one in so many of the rest. A fixed
/// number would miss rare differences.
pub(super) const FOLLOWED: (u32, u32) = (100, 32);

// Refining.

/// The nats that an edge must gain by moving, so that edges do not drift on noise.
pub(super) const INERTIA: f64 = 1.0;

/// A rival this far behind on the first token is not followed further.
pub(super) const HANDICAP: f64 = 1.5;

/// The search ends when a round gains fewer nats than this for each edge. Estimating an edge's
/// probability loses half a nat anyway.
pub(super) const TOLERANCE: f64 = 0.25;

// Products.

/// The share of their cost that a product's copies of states are charged, since refinement
/// merges most of them away.
pub(super) const COPIES_KEPT: f64 = 0.3;

/// The tokens that a screen reads: so many, and one in so many of the corpus.
pub(super) const SCREEN_BUDGET: (usize, usize) = (15_000, 8);

/// The budget is multiplied by up to this where the growth has proved wrong.
pub(super) const MOST_EFFORT: usize = 4;

/// An earlier edge is tried as a cause within each of these numbers of steps.
pub(super) const WINDOWS: [usize; 4] = [2, 8, 32, usize::MAX];

/// The visits of each outcome whose histories are compared, at the least: enough to show a sure cause.
pub(super) const FEWEST_CASES: usize = 14;

/// A climb from a register that pays reads this many times a screen's budget.
pub(super) const CLIMB_EFFORT: f64 = 40.0;

/// Registers are tried on this many of the commonest tokens.
pub(super) const REGISTER_TOKENS: usize = 64;
