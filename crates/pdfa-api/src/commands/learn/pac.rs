//! Running a PAC algorithm, and deciding whether its guarantee holds.

use pdfa_core::counts::Count;
use pdfa_core::message::{option, option_set};
use pdfa_core::{Cases, Fingerprint};
use pdfa_learn::pac::{
    self, Algorithm, Ending, Guarantee, PacError, Plan, Problem, Simulation, Sizes, Strings,
    check_length,
};

use super::options::{Constants, Examples, LearnOptions, PacOptions};
use super::summary::{LearnSummary, Learned, PacSummary};
use crate::commands::problem::ProblemOptions;
use crate::pass::Pass;
use crate::text::readable;
use crate::{Data, Error, Job, Model, Result};

pub(super) const DEPENDENT_WINDOWS: &str = "windows of one sequence are not independent";

/// A finished run, before it is reported.
struct Run {
    plan: Plan,
    learned: pac::Learned,
    /// Holds the learned automaton too.
    model: pdfa_io::Model,
    is_simulated: bool,
    /// Why the assumptions are known not to hold, if they are.
    breach: Option<String>,
}

/// Learns from data or a target, and notes what is guaranteed.
pub(super) fn learn(
    algorithm: Algorithm,
    examples: Examples,
    options: &LearnOptions,
    job: &Job,
) -> Result<Learned> {
    options.require_no_goal()?;
    check(algorithm, options)?;
    let (seed, options) = (options.seed, &options.pac);
    if algorithm == Algorithm::PalmerGoldberg && options.problem.length.is_some() {
        let length = option("length");
        job.warn(format_args!("palmer-goldberg needs no bound on length, and ignores {length}"));
    }
    let run = match examples {
        Examples::Target(target) => from_target(algorithm, options, &target, seed, job)?,
        Examples::Data(data) => from_data(algorithm, options, *data, seed, job)?,
    };
    let guarantee = if run.breach.is_some() { Guarantee::None } else { run.learned.guarantee };
    note_outcome(&run, options, guarantee, job);
    let mut summary = LearnSummary::of(&run.model.automaton);
    summary.pac = Some(summarise(&run, options, guarantee));
    Ok(Learned { model: run.model.into(), summary })
}

fn check(algorithm: Algorithm, options: &LearnOptions) -> Result<()> {
    let PacOptions { constants, m0, round_size, estimate_size, .. } = options.pac;
    let by_hand = || format!("{} and {}", option("m0"), option("round_size"));
    let fault = if algorithm == Algorithm::ClarkThollard && estimate_size.is_some() {
        format!("{} is for palmer-goldberg, which has a probability phase", option("estimate_size"))
    } else if m0.is_some() != round_size.is_some() || estimate_size.is_some() && m0.is_none() {
        format!("to set any size by hand, give both {}", by_hand())
    } else if constants.is_some() && m0.is_some() {
        format!("{} replace the sizes from {}; leave that out", by_hand(), option("constants"))
    } else {
        return Ok(());
    };
    Err(Error::usage(fault))
}

fn from_target(
    algorithm: Algorithm,
    options: &PacOptions,
    target: &Model,
    seed: u64,
    job: &Job,
) -> Result<Run> {
    let (problem, met) =
        options.problem.problem_for(algorithm, &target.automaton, options.symbols, job)?;
    let plan = plan(&problem, options)?;
    job.stage("learning")?;
    let learned = plan.learn(&mut Simulation::new(&target.automaton, seed))?;
    let mut model = pdfa_io::Model::new(learned.automaton.clone());
    model.splitting = target.splitting.clone();
    model.training = target.training.clone();
    let breach = (!met).then(|| "the target violates the parameters".to_owned());
    Ok(Run { plan, learned, model, is_simulated: true, breach })
}

fn from_data(
    algorithm: Algorithm,
    options: &PacOptions,
    data: Data,
    seed: u64,
    job: &Job,
) -> Result<Run> {
    // With sizes given, the length only sets the smoothing, and the data's mean length will do.
    let problem = |symbols: usize, mean_length| {
        let length = options.problem.length.or(options.m0.and(Some(mean_length)));
        ProblemOptions { length, ..options.problem.clone() }
            .problem(algorithm, options.symbols.unwrap_or(symbols.max(1)))
    };
    // A mistake in the options is reported before any data is read.
    let provisional = problem(1, 1e100)?;
    if options.m0.is_some() {
        plan(&provisional, options)?;
    }
    let mut pass = Pass::open(data, job)?.keeping_cases(Cases::STORED);
    let (sample, read) = pass.read_sample()?;
    job.note(&read);
    let mean_length = sample.symbol_count() as f64 / sample.sequence_count().max(1) as f64;
    let problem = problem(sample.alphabet().len(), mean_length)?;
    let available = Count::from(sample.sequence_count());
    if options.m0.is_none() {
        let needed = problem.bounds(constants(options, algorithm))?.total_size;
        if needed > available.as_f64() {
            return Err(too_small(&problem, options, needed, available));
        }
    }
    let plan = plan(&problem, options)?;
    job.stage("learning")?;
    let learned =
        match plan.learn_with_unseen(&mut Strings::from_sample(&sample, seed), options.symbols) {
            Err(error @ PacError::TooFewSequences { .. }) if options.m0.is_some() => {
                return Err(Error::from(error).remedy(format_args!(
                    "each round takes fresh ones, so lower {} to about {}",
                    option("round_size"),
                    suggested_round(available)
                )));
            }
            outcome => outcome?,
        };
    let too_long =
        problem.parameters().length.and_then(|length| check_length(&sample, length).err());
    let breach = (read.splitting.window.map(|_| DEPENDENT_WINDOWS.to_owned()))
        .or(too_long.filter(|_| options.m0.is_none()).map(|found| found.to_string()));
    let mut model = pdfa_io::Model::new(learned.automaton.clone());
    model.splitting = read.splitting;
    model.add_training(Fingerprint { cases: pass.cases, ..Fingerprint::of(&sample) });
    Ok(Run { plan, learned, model, is_simulated: false, breach })
}

fn constants(options: &PacOptions, algorithm: Algorithm) -> pac::Constants {
    match options.constants {
        Some(Constants::Published) => pac::Constants::Published,
        Some(Constants::Revised) => pac::Constants::Revised,
        None => algorithm.default_constants(),
    }
}

fn plan(problem: &Problem, options: &PacOptions) -> Result<Plan> {
    let estimate_size = options.estimate_size;
    Ok(match options.m0.zip(options.round_size) {
        Some((m0, round_size)) => {
            Plan::with_sizes(problem, Sizes { m0, round_size, estimate_size })
        }
        None => Plan::new(problem, constants(options, problem.algorithm())),
    }?)
}

/// Leaves room for twenty rounds. The graph gets about one symbol deeper in each.
fn suggested_round(available: Count) -> Count {
    (available / 20).max(Count::ONE)
}

fn too_small(problem: &Problem, options: &PacOptions, needed: f64, available: Count) -> Error {
    let constants = constants(options, problem.algorithm());
    let round = suggested_round(available);
    let mut text = format!(
        "the guarantee needs {needed:.0} sequences ({needed:.2e}, with the {} constants), but the \
         data has {available}. You can:\n  \
         - use {}, which proves the same from far fewer\n  \
         - leave out {} and its options: the default learner, adaptive, works at any size\n  \
         - run with no guarantee, as in {} {}",
        constants.name(),
        option_set("algorithm", "certified"),
        option("algorithm"),
        option_set("m0", (round / 10).max(Count::ONE)),
        option_set("round_size", round),
    );
    if let Some(epsilon) = problem.epsilon_for(constants, available.as_f64()) {
        // Raised, so that it is still enough after rounding to six digits.
        let epsilon = (epsilon * 1.00001).min(problem.largest_epsilon());
        text += &format!("\n  - ask for less, with {}", option_set("epsilon", readable(epsilon)));
    }
    Error::unsuitable(text)
}

fn note_outcome(run: &Run, options: &PacOptions, guarantee: Guarantee, job: &Job) {
    let pac::Learned { rounds, ending, forced_merges, unlike_merges, .. } = run.learned;
    let problem = run.plan.problem();
    let parameters = problem.parameters();
    let [states, m0, round_size] = ["states", "m0", "round_size"].map(option);
    if ending == Ending::OutOfData {
        job.warn(format_args!(
            "the data ran out after {rounds} rounds, while the graph was still growing; a smaller \
             {round_size} allows more"
        ));
    }
    if forced_merges > 0 {
        job.warn(format_args!(
            "{forced_merges} candidates resembled none of the {} states allowed, and joined the \
             nearest; raise {states}, or {m0} if you set it",
            parameters.states
        ));
    }
    if unlike_merges > 0 {
        job.warn(format_args!(
            "{unlike_merges} candidates joined a state from which they clearly differ, so the source \
             has states that are closer than {}; lower it",
            option("mu")
        ));
    }
    let error = match problem.algorithm() {
        Algorithm::ClarkThollard => "KL divergence",
        _ => "L1 distance",
    };
    let condition = match (run.is_simulated, options.symbols) {
        (true, _) => "",
        (false, Some(_)) => {
            ", if the sequences are independent draws from an automaton that meets the parameters"
        }
        (false, None) => {
            ", if the sequences are independent draws from an automaton over these symbols that meets the parameters"
        }
    };
    let statement = format!(
        "{error} at most {} with probability at least 1 - {}{condition}",
        readable(parameters.epsilon),
        readable(parameters.delta)
    );
    match guarantee {
        Guarantee::Proven => job.note(format_args!("guarantee: {statement}")),
        Guarantee::Claimed => job.note(format_args!(
            "claimed, but not proven: {statement}; the published argument has gaps, which {} closes",
            option_set("constants", "revised")
        )),
        _ if options.m0.is_some() => job.note(format_args!(
            "no guarantee applies: {m0} and {round_size} replace the proven sizes"
        )),
        _ => job.warn(format_args!(
            "no guarantee applies: {}",
            run.breach.as_deref().unwrap_or("the data contradicts the parameters")
        )),
    }
}

fn summarise(run: &Run, options: &PacOptions, guarantee: Guarantee) -> PacSummary {
    let (problem, sizes) = (run.plan.problem(), run.plan.sizes());
    let pac::Parameters { states, mu, epsilon, delta, length, .. } = problem.parameters();
    PacSummary {
        guarantee: guarantee.name(),
        constants: match options.m0 {
            Some(_) => "manual",
            None => constants(options, problem.algorithm()).name(),
        },
        state_bound: states,
        mu,
        length,
        epsilon,
        delta,
        m0: sizes.m0,
        round_size: sizes.round_size,
        estimate_size: sizes.estimate_size,
        rounds: run.learned.rounds,
        sequences_used: run.learned.sequences,
    }
}
