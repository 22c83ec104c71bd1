//! One module per command. Each has its `Args`, whose doc comment is its help, and `run`.

mod bounds;
mod cat;
mod certify;
mod convert;
mod detect;
mod diff;
mod distance;
mod eval;
mod fit;
mod info;
mod learn;
mod predict;
mod report;
mod sample;
mod score;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Learn(Box<learn::Args>),
    Fit(Box<fit::Args>),
    Score(Box<score::Args>),
    Eval(Box<eval::Args>),
    Sample(Box<sample::Args>),
    Cat(Box<cat::Args>),
    Info(Box<info::Args>),
    Distance(Box<distance::Args>),
    Diff(Box<diff::Args>),
    Bounds(Box<bounds::Args>),
    Certify(Box<certify::Args>),
    Predict(Box<predict::Args>),
    Detect(Box<detect::Args>),
    Convert(Box<convert::Args>),
    Report(Box<report::Args>),
}

impl Command {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Learn(args) => learn::run(*args),
            Self::Fit(args) => fit::run(*args),
            Self::Score(args) => score::run(*args),
            Self::Eval(args) => eval::run(*args),
            Self::Sample(args) => sample::run(*args),
            Self::Cat(args) => cat::run(*args),
            Self::Info(args) => info::run(*args),
            Self::Distance(args) => distance::run(*args),
            Self::Diff(args) => diff::run(*args),
            Self::Bounds(args) => bounds::run(*args),
            Self::Certify(args) => certify::run(*args),
            Self::Predict(args) => predict::run(*args),
            Self::Detect(args) => detect::run(*args),
            Self::Convert(args) => convert::run(*args),
            Self::Report(args) => report::run(*args),
        }
    }
}
