//! One module per command. Each has its `Args`, whose doc comment is its help, and `run`.

mod bounds;
mod cat;
mod certify;
mod compare;
mod convert;
mod detect;
mod diff;
mod distance;
mod drift;
mod eval;
mod fit;
mod info;
mod learn;
mod outliers;
mod predict;
mod report;
mod sample;
mod score;

use pdfa_api::{Job, Result};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    Learn(Box<learn::Args>),
    Fit(Box<fit::Args>),
    Cat(Box<cat::Args>),
    Report(Box<report::Args>),
    Info(Box<info::Args>),
    Predict(Box<predict::Args>),
    Score(Box<score::Args>),
    Sample(Box<sample::Args>),
    Detect(Box<detect::Args>),
    Outliers(Box<outliers::Args>),
    Drift(Box<drift::Args>),
    Compare(Box<compare::Args>),
    Diff(Box<diff::Args>),
    Distance(Box<distance::Args>),
    Eval(Box<eval::Args>),
    Certify(Box<certify::Args>),
    Bounds(Box<bounds::Args>),
    Convert(Box<convert::Args>),
}

impl Command {
    /// Returns the exit status.
    pub(crate) fn run(self, job: &Job) -> Result<u8> {
        let outcome = match self {
            Self::Learn(args) => learn::run(*args, job),
            Self::Fit(args) => fit::run(*args, job),
            Self::Score(args) => score::run(*args, job),
            Self::Eval(args) => eval::run(*args, job),
            Self::Sample(args) => sample::run(*args, job),
            Self::Cat(args) => cat::run(*args, job),
            Self::Info(args) => info::run(*args, job),
            Self::Distance(args) => distance::run(*args, job),
            Self::Diff(args) => diff::run(*args, job),
            Self::Bounds(args) => bounds::run(*args, job),
            Self::Certify(args) => certify::run(*args, job),
            Self::Predict(args) => predict::run(*args, job),
            Self::Detect(args) => return detect::run(*args, job),
            Self::Outliers(args) => outliers::run(*args, job),
            Self::Drift(args) => drift::run(*args, job),
            Self::Compare(args) => compare::run(*args, job),
            Self::Convert(args) => convert::run(*args, job),
            Self::Report(args) => report::run(*args, job),
        };
        outcome.map(|()| 0)
    }
}
