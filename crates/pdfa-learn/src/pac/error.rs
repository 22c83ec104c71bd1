//! The ways in which a PAC run can fail.

use pdfa_core::counts::{ChainError, Count};
use pdfa_graph::multiset::TooManyPrefixes;

use super::OutOfRange;

/// Why bounds could not be computed, or a learner could not finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum PacError {
    #[error(transparent)]
    OutOfRange(#[from] OutOfRange),
    #[error("Clark-Thollard needs a length: a bound on the expected suffix length from any state")]
    MissingLength,
    #[error("the sample size for these parameters passes 1e308; raise mu, epsilon or delta")]
    BoundOverflow,
    #[error(
        "these parameters need {needed:.3e} sequences, and a run is limited to 2^230; raise mu or epsilon, or use the revised constants"
    )]
    TooLargeToRun { needed: f64 },
    #[error("{needed} sequences are needed, but there are only {available}")]
    TooFewSequences { needed: Count, available: Count },
    #[error("{needed} sequences cannot be generated one by one; simulate counts from a target")]
    TooManyToGenerate { needed: Count },
    #[error("the data has {found} symbols, but the parameters allow only {allowed}")]
    TooManySymbols { found: usize, allowed: usize },
    #[error("the generator of sequences failed")]
    Generator(#[source] Box<dyn std::error::Error + Send + Sync>),
    #[error("the generator gave symbol {symbol}, but its alphabet has {symbols}, numbered from 0")]
    UnknownSymbol { symbol: usize, symbols: usize },
    #[error(
        "the target has over {limit} transitions, back-off included, which is the limit for simulating one"
    )]
    TargetTooLarge { limit: usize },
    #[error(transparent)]
    Cancelled(#[from] pdfa_core::Cancelled),
    #[error(transparent)]
    Learn(#[from] crate::adaptive::LearnError),
    #[error(transparent)]
    Analysis(#[from] pdfa_linalg::Error),
    #[error(transparent)]
    Simulation(#[from] ChainError),
    #[error(transparent)]
    Comparison(#[from] TooManyPrefixes),
}
