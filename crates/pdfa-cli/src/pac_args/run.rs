//! Running a PAC algorithm for `pdfa learn`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use pdfa_core::Fingerprint;
use pdfa_core::counts::Count;
use pdfa_io::Model;
use pdfa_learn::pac::{
    Algorithm, Ending, Guarantee, Learned, PacError, Plan, Problem, Simulation, Sizes, Strings,
};
use serde_json::Value;

use super::{PacArgs, ProblemArgs, explain, parameter_entries};
use crate::data_args::DataArgs;
use crate::output::{UsageError, note, readable};

/// A finished run, before it is reported.
struct Run {
    problem: Problem,
    plan: Plan,
    learned: Learned,
    /// Holds the learned automaton too.
    model: Model,
    /// Why the assumptions are known not to hold, if they are.
    breach: Option<&'static str>,
}

/// Learns from `paths` or from the target, and says on standard error what is guaranteed.
///
/// Returns the model, and entries for the summary. Sizes are decimal strings.
pub(crate) fn learn(
    algorithm: Algorithm,
    args: &PacArgs,
    paths: &[PathBuf],
    data: &DataArgs,
    seed: u64,
) -> Result<(Model, Vec<(&'static str, Value)>)> {
    let usage = |text: &str| Err(UsageError(text.to_owned()).into());
    if algorithm == Algorithm::ClarkThollard && args.estimate_size.is_some() {
        return usage("--estimate-size is for palmer-goldberg, which has a probability phase");
    }
    if algorithm == Algorithm::PalmerGoldberg && args.problem.length.is_some() {
        note("note: palmer-goldberg needs no bound on length, and ignores --length");
    }
    let run = match (args.target(), paths) {
        (Some(target), []) => from_target(algorithm, args, target, data, seed)?,
        (None, [_, ..]) => from_data(algorithm, args, paths, data, seed)?,
        (Some(_), _) => return usage("give DATA or --target, not both"),
        (None, []) => return usage("give DATA to learn from, or a --target to simulate"),
    };
    let guarantee = if run.breach.is_some() { Guarantee::None } else { run.learned.guarantee };
    report(&run, args, guarantee);
    let entries = summary(&run, args, guarantee);
    Ok((run.model, entries))
}

fn from_target(
    algorithm: Algorithm,
    args: &PacArgs,
    path: &Path,
    data: &DataArgs,
    seed: u64,
) -> Result<Run> {
    let target = data.load_model(path)?;
    let (problem, met) = args.problem.problem_for(algorithm, &target.automaton, None)?;
    let plan = plan(&problem, args)?;
    let learned = plan.learn(&mut Simulation::new(&target.automaton, seed))?;
    let mut model = Model::new(learned.automaton.clone());
    model.splitting = target.splitting;
    model.training = target.training;
    let breach = (!met).then_some("the target violates the parameters");
    Ok(Run { problem, plan, learned, model, breach })
}

fn from_data(
    algorithm: Algorithm,
    args: &PacArgs,
    paths: &[PathBuf],
    data: &DataArgs,
    seed: u64,
) -> Result<Run> {
    // With sizes given, the length only sets the smoothing, and the data's mean length will do.
    let problem = |symbols: usize, mean_length| {
        let length = args.problem.length.or(args.m0.and(Some(mean_length)));
        ProblemArgs { length, ..args.problem.clone() }.problem(algorithm, symbols.max(1))
    };
    // A mistake in the options is reported before any data is read.
    let provisional = problem(1, 1e100)?;
    if args.m0.is_some() {
        plan(&provisional, args)?;
    }
    let (sample, read) = data.read_sample(paths)?;
    note(&read);
    let mean_length = sample.symbol_count() as f64 / sample.sequence_count().max(1) as f64;
    let problem = problem(sample.alphabet().len(), mean_length)?;
    let available = Count::from(sample.sequence_count());
    if args.m0.is_none() {
        let needed = problem.bounds(args.constants(algorithm))?.total_size;
        if needed > available.as_f64() {
            bail!(too_small(&problem, args, needed, available));
        }
    }
    let plan = plan(&problem, args)?;
    let learned = match plan.learn(&mut Strings::from_sample(&sample, seed)) {
        Err(error @ PacError::TooFewSequences { .. }) if args.m0.is_some() => bail!(
            "{error}; each round takes fresh ones, so lower --round-size to about {}",
            suggested_round(available)
        ),
        outcome => outcome?,
    };
    let breach = read.splitting.window.map(|_| "windows of one sequence are not independent");
    let mut model = Model::new(learned.automaton.clone());
    model.splitting = read.splitting;
    model.add_training(Fingerprint::of(&sample));
    Ok(Run { problem, plan, learned, model, breach })
}

fn plan(problem: &Problem, args: &PacArgs) -> Result<Plan> {
    match args.m0.zip(args.round_size) {
        Some((m0, round_size)) => {
            Plan::with_sizes(problem, Sizes { m0, round_size, estimate_size: args.estimate_size })
        }
        None => Plan::new(problem, args.constants(problem.algorithm())),
    }
    .map_err(explain)
}

/// Leaves room for twenty rounds. The graph gets about one symbol deeper in each.
fn suggested_round(available: Count) -> Count {
    (available / 20).max(Count::ONE)
}

fn too_small(problem: &Problem, args: &PacArgs, needed: f64, available: Count) -> String {
    let constants = args.constants(problem.algorithm());
    let round = suggested_round(available);
    let mut text = format!(
        "the guarantee needs {needed:.0} sequences ({needed:.2e}, with the {} constants), but the \
         data has {available}. You can:\n  \
         - leave out --algorithm and its options: the default learner, adaptive, works at any size\n  \
         - run with no guarantee, as in --m0 {} --round-size {round}",
        constants.name(),
        (round / 10).max(Count::ONE),
    );
    if let Some(epsilon) = problem.epsilon_for(constants, available.as_f64()) {
        // Raised, so that it is still enough after rounding to six digits.
        let epsilon = (epsilon * 1.00001).min(problem.largest_epsilon());
        text += &format!("\n  - ask for less, with --epsilon {}", readable(epsilon));
    }
    text
}

fn report(run: &Run, args: &PacArgs, guarantee: Guarantee) {
    let Learned { rounds, ending, forced_merges, .. } = run.learned;
    let parameters = run.problem.parameters();
    if ending == Ending::OutOfData {
        note(format_args!(
            "warning: the data ran out after {rounds} rounds, while the graph was still growing; \
             a smaller --round-size allows more"
        ));
    }
    if forced_merges > 0 {
        note(format_args!(
            "warning: {forced_merges} candidates resembled none of the {} states allowed, and \
             joined the nearest; raise --states, or --m0 if you set it",
            parameters.states
        ));
    }
    let error = match run.problem.algorithm() {
        Algorithm::ClarkThollard => "KL divergence",
        _ => "L1 distance",
    };
    let condition = match args.target() {
        Some(_) => "",
        None => {
            ", if the sequences are independent draws from an automaton over these symbols that meets the parameters"
        }
    };
    let statement = format!(
        "{error} at most {} with probability at least 1 - {}{condition}",
        readable(parameters.epsilon),
        readable(parameters.delta)
    );
    note(match guarantee {
        Guarantee::Proven => format!("guarantee: {statement}"),
        Guarantee::Claimed => {
            format!("claimed by the slides, with gaps that --constants revised closes: {statement}")
        }
        _ => {
            let by_hand = args.m0.map(|_| "--m0 and --round-size replace the proven sizes");
            let reason = by_hand.or(run.breach).unwrap_or("the data contradicts the parameters");
            format!("no guarantee applies: {reason}")
        }
    });
}

fn summary(run: &Run, args: &PacArgs, guarantee: Guarantee) -> Vec<(&'static str, Value)> {
    let decimal = |count: Count| Value::from(count.to_string());
    let sizes = run.plan.sizes();
    let constants = match args.m0 {
        Some(_) => "manual",
        None => args.constants(run.problem.algorithm()).name(),
    };
    let mut entries = vec![("guarantee", guarantee.name().into()), ("constants", constants.into())];
    // `states` and `symbols` in a summary are the model's own.
    entries.extend(parameter_entries(&run.problem).into_iter().filter_map(|entry| match entry.0 {
        "states" => Some(("state_bound", entry.1)),
        "symbols" => None,
        _ => Some(entry),
    }));
    entries.extend([("m0", decimal(sizes.m0)), ("round_size", decimal(sizes.round_size))]);
    entries.extend(sizes.estimate_size.map(|size| ("estimate_size", decimal(size))));
    entries.push(("rounds", run.learned.rounds.into()));
    entries.push(("sequences_used", decimal(run.learned.sequences)));
    entries
}
