//! The options of the PAC algorithms.

mod run;

use std::path::PathBuf;

use pdfa_core::counts::{Count, ceiling};
use pdfa_learn::pac::{
    Algorithm, Constants, OutOfRange, PacError, Parameters, Problem, TargetFacts,
};
pub(crate) use run::learn;

use crate::output::{UsageError, note, readable};

const DEFAULT_EPSILON: f64 = 0.1;
const DEFAULT_DELTA: f64 = 0.05;

// Flatten this into `learn`. A doc comment here would replace the command's own.
#[derive(clap::Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "PAC algorithms")]
pub(crate) struct PacArgs {
    #[command(flatten)]
    problem: ProblemArgs,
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
    /// The sequences of palmer-goldberg's probability phase [default: the rest of the data, or one
    /// round from a target]
    #[arg(long, value_name = "N", value_parser = parse_count, requires = "m0")]
    estimate_size: Option<Count>,
}

// What `learn` and `bounds` are both told.
#[derive(clap::Args, Clone, Default, PartialEq)]
pub(crate) struct ProblemArgs {
    /// Take this model as the target: it supplies any of --states, --mu and --length left out, and
    /// `learn` simulates counts from it in place of DATA
    #[arg(long, value_name = "MODEL")]
    pub(crate) target: Option<PathBuf>,
    /// An upper bound on the number of the target's states
    #[arg(long, value_name = "N")]
    states: Option<usize>,
    /// A lower bound on the L-infinity distance between any two states' suffix distributions
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    mu: Option<f64>,
    /// The error allowed: KL divergence in nats for clark-thollard, L1 for palmer-goldberg
    /// [default: 0.1]
    #[arg(long, value_name = "E", allow_negative_numbers = true)]
    epsilon: Option<f64>,
    /// The chance allowed of a larger error [default: 0.05]
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    delta: Option<f64>,
    /// For clark-thollard, an upper bound on the expected suffix length from every state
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
    /// Whether any of these options was given.
    pub(crate) fn any_given(&self) -> bool {
        *self != Self::default()
    }

    /// The model to simulate, which stands in place of data.
    pub(crate) fn target(&self) -> Option<&std::path::Path> {
        self.problem.target.as_deref()
    }

    fn constants(&self, algorithm: Algorithm) -> Constants {
        match self.constants {
            Some(ConstantsName::Published) => Constants::Published,
            Some(ConstantsName::Revised) => Constants::Revised,
            None => algorithm.default_constants(),
        }
    }
}

impl ProblemArgs {
    /// The problem when nothing is known but these options.
    pub(crate) fn problem(&self, algorithm: Algorithm, symbols: usize) -> anyhow::Result<Problem> {
        let lacks_length = algorithm == Algorithm::ClarkThollard && self.length.is_none();
        let (Some(states), Some(mu), false) = (self.states, self.mu, lacks_length) else {
            let options = [
                (self.states.is_none(), "--states"),
                (self.mu.is_none(), "--mu"),
                (lacks_length, "--length"),
            ];
            let missing: Vec<_> = options.iter().filter(|o| o.0).map(|o| o.1).collect();
            let (name, missing) = (algorithm.name(), missing.join(", "));
            let advice = "or a --target to compute from";
            return Err(UsageError(format!("{name} needs {missing}, {advice}")).into());
        };
        let epsilon = self.epsilon.unwrap_or(DEFAULT_EPSILON);
        let delta = self.delta.unwrap_or(DEFAULT_DELTA);
        let parameters = Parameters { states, symbols, mu, epsilon, delta, length: self.length };
        parameters.check(algorithm).map_err(explain)
    }

    /// The problem for a known target, and whether the target meets it. Each breach is noted.
    pub(crate) fn problem_for(
        &self,
        algorithm: Algorithm,
        target: &pdfa_core::Pdfa,
        symbols: Option<usize>,
    ) -> anyhow::Result<(Problem, bool)> {
        let facts = TargetFacts::measure(target)?;
        let own = facts.parameters(DEFAULT_EPSILON, DEFAULT_DELTA);
        anyhow::ensure!(
            self.mu.is_some() || own.mu > 0.0,
            "some of the target's states are too close for its mu to be computed; give --mu"
        );
        let filled = Self {
            states: self.states.or(Some(own.states)),
            mu: self.mu.or(Some(own.mu)),
            length: self.length.or(own.length),
            ..self.clone()
        };
        let problem = filled.problem(algorithm, symbols.unwrap_or(own.symbols))?;
        let violations = facts.violations(&problem.parameters());
        for violation in &violations {
            note(format_args!("warning: the target violates a parameter: {violation}"));
        }
        Ok((problem, violations.is_empty()))
    }
}

/// The parameters in force, as summary entries.
pub(crate) fn parameter_entries(problem: &Problem) -> Vec<(&'static str, serde_json::Value)> {
    let Parameters { states, symbols, mu, epsilon, delta, length } = problem.parameters();
    let mut entries =
        vec![("states", states.into()), ("symbols", symbols.into()), ("mu", mu.into())];
    entries.extend(length.map(|length| ("length", length.into())));
    entries.extend([("epsilon", epsilon.into()), ("delta", delta.into())]);
    entries
}

fn explain(error: PacError) -> anyhow::Error {
    match error {
        PacError::OutOfRange(range) => usage_error(&range),
        other => other.into(),
    }
}

/// Tells of a value that is out of range in the name of its option.
pub(crate) fn usage_error(OutOfRange { name, value, allowed, .. }: &OutOfRange) -> anyhow::Error {
    let (option, value) = (name.replace(' ', "-"), readable(*value));
    UsageError(format!("--{option} is {value}, but must be {allowed}")).into()
}

pub(crate) fn parse_count(text: &str) -> Result<Count, &'static str> {
    let float = || text.parse().ok().filter(|value: &f64| value.fract() == 0.0).and_then(ceiling);
    (text.parse().ok().or_else(float).filter(|&count| count > 0))
        .ok_or("expected a whole number from 1 to 1e69, such as 5000 or 1e20")
}
