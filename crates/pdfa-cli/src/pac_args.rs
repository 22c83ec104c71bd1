//! The options of the PAC algorithms.

use std::path::PathBuf;

use pdfa_api::values::parse_count;
use pdfa_api::{Constants, Count, PacOptions, ProblemOptions};

// Flatten this into `learn`. A doc comment here would replace the command's own.
#[derive(clap::Args)]
#[command(next_help_heading = "PAC algorithms")]
pub(crate) struct PacArgs {
    #[command(flatten)]
    pub(crate) problem: ProblemArgs,
    /// An upper bound on the size of the source's alphabet [default: the symbols that occur]
    #[arg(long, value_name = "A")]
    symbols: Option<usize>,
    /// Which formulas give the sample sizes [default: published for clark-thollard, revised for
    /// palmer-goldberg]
    #[arg(long, value_enum, conflicts_with = "m0")]
    constants: Option<ConstantsName>,
    /// Test a candidate once it has this many suffixes, and give up the guarantee
    #[arg(long, value_name = "N", value_parser = parse_count, requires = "round_size")]
    m0: Option<Count>,
    /// Draw this many fresh sequences each round, and give up the guarantee
    #[arg(long, value_name = "N", value_parser = parse_count, requires = "m0")]
    round_size: Option<Count>,
    /// How many sequences palmer-goldberg estimates the probabilities from [default: the rest of the
    /// data, or one round from a target]
    #[arg(long, value_name = "N", value_parser = parse_count, requires = "m0")]
    estimate_size: Option<Count>,
}

// What `learn` and `bounds` are both told.
#[derive(clap::Args)]
pub(crate) struct ProblemArgs {
    /// A model that stands for the source. It supplies any of --states, --mu and --length left out,
    /// and `learn` simulates it in place of DATA
    #[arg(long, value_name = "MODEL")]
    pub(crate) target: Option<PathBuf>,
    /// The source has at most this many states
    #[arg(long, value_name = "N")]
    states: Option<usize>,
    /// Any two states of the source differ by at least this in the probability of some suffix
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    mu: Option<f64>,
    /// The error allowed: KL divergence in nats if a length is used, otherwise L1 [default: 0.1]
    #[arg(long, value_name = "E", allow_negative_numbers = true)]
    epsilon: Option<f64>,
    /// The chance allowed of a larger error [default: 0.05]
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    delta: Option<f64>,
    /// From every state of the source, the expected suffix is at most this long; KL needs it
    #[arg(long, value_name = "L", allow_negative_numbers = true)]
    length: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum ConstantsName {
    /// As the authors print them
    Published,
    /// As derived in docs/pac.md
    Revised,
}

impl PacArgs {
    pub(crate) fn options(&self) -> PacOptions {
        let Self { symbols, m0, round_size, estimate_size, .. } = *self;
        let constants = self.constants.map(|name| match name {
            ConstantsName::Published => Constants::Published,
            ConstantsName::Revised => Constants::Revised,
        });
        PacOptions {
            problem: self.problem.options(),
            symbols,
            constants,
            m0,
            round_size,
            estimate_size,
        }
    }
}

impl ProblemArgs {
    pub(crate) fn options(&self) -> ProblemOptions {
        let Self { states, mu, epsilon, delta, length, .. } = *self;
        ProblemOptions { states, mu, epsilon, delta, length }
    }
}
