//! `pdfa bounds`.

use pdfa_core::counts::Count;
use pdfa_learn::pac::{Algorithm, Bounds, Constants, Problem};
use serde_json::{Map, Value};

use crate::data_args::LimitArgs;
use crate::output::{UsageError, note, print_json, print_table, readable};
use crate::pac_args::{ProblemArgs, parameter_entries, parse_count};

/// Show how many sequences a PAC algorithm needs, and what error a given number can buy
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The algorithm
    #[arg(long, value_enum)]
    algorithm: AlgorithmName,
    /// The size of the alphabet
    #[arg(long, value_name = "K", required_unless_present = "target")]
    symbols: Option<usize>,
    #[command(flatten)]
    problem: ProblemArgs,
    /// Also show the least epsilon that N sequences in all can guarantee
    #[arg(long, value_name = "N", value_parser = parse_count)]
    samples: Option<Count>,
    /// Print one JSON object, with sizes as decimal strings
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

const EXAMPLES: &str = "\
Examples:
  pdfa bounds --algorithm clark-thollard --states 5 --symbols 2 --mu 0.1 --length 5
  pdfa bounds --algorithm palmer-goldberg --target model.json --samples 1e15";

#[derive(Clone, Copy, clap::ValueEnum)]
enum AlgorithmName {
    /// Bounds the KL divergence
    ClarkThollard,
    /// Bounds the L1 distance, with no bound on length
    PalmerGoldberg,
}

type Entries = Vec<(&'static str, Value)>;

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let algorithm = match args.algorithm {
        AlgorithmName::ClarkThollard => Algorithm::ClarkThollard,
        AlgorithmName::PalmerGoldberg => Algorithm::PalmerGoldberg,
    };
    let problem = match (&args.problem.target, args.symbols) {
        (Some(path), symbols) => {
            let target = args.limits.load_model(path)?.automaton;
            args.problem.problem_for(algorithm, &target, symbols)?.0
        }
        (None, Some(symbols)) => args.problem.problem(algorithm, symbols)?,
        (None, None) => return Err(UsageError("give --symbols or --target".into()).into()),
    };
    let mut columns = Vec::new();
    for constants in [Constants::Published, Constants::Revised] {
        columns.push((constants.name(), column(&problem, constants, args.samples)?));
    }
    columns.extend(problem.journal_bounds().map(|bounds| ("journal", entries(&bounds))));
    let mut head = vec![("algorithm", algorithm.name().into())];
    head.extend(parameter_entries(&problem));
    head.extend(args.samples.map(|samples| ("samples", samples.to_string().into())));
    if args.json {
        head.extend(columns.into_iter().map(|(name, entries)| (name, object(entries))));
        return Ok(print_json(&object(head))?);
    }
    print_table(&table(&head, &columns))?;
    if algorithm == Algorithm::PalmerGoldberg {
        note("published: the slides. journal: the reused-sample version, for comparison only.");
    }
    Ok(())
}

fn column(
    problem: &Problem,
    constants: Constants,
    samples: Option<Count>,
) -> anyhow::Result<Entries> {
    let mut column = entries(&problem.bounds(constants)?);
    column.push(("guarantee", problem.algorithm().guarantee(constants).name().into()));
    let epsilon = |samples: Count| problem.epsilon_for(constants, samples.as_f64()).into();
    column.extend(samples.map(|samples| ("epsilon_for_samples", epsilon(samples))));
    Ok(column)
}

fn entries(bounds: &Bounds) -> Entries {
    let decimal = |&(name, size): &(&'static str, f64)| (name, format!("{size:.0}").into());
    let mut sizes = bounds.partial_sizes.clone();
    sizes.extend([("m0", bounds.m0), ("round_size", bounds.round_size)]);
    sizes.extend(bounds.estimate_size.map(|size| ("estimate_size", size)));
    sizes.push(("total_size", bounds.total_size));
    let constants = bounds.constants.iter().map(|&(name, value)| (name, value.into()));
    constants.chain(sizes.iter().map(decimal)).collect()
}

fn object(entries: Entries) -> Value {
    entries.into_iter().map(|(name, value)| (name.to_owned(), value)).collect::<Map<_, _>>().into()
}

fn table(head: &Entries, columns: &[(&str, Entries)]) -> Vec<Vec<String>> {
    // Each column's own rows go in before the next row that it shares with an earlier column.
    let mut names: Vec<&str> = Vec::new();
    for (_, entries) in columns {
        let mut next = names.len();
        for (name, _) in entries.iter().rev() {
            match names.iter().position(|known| known == name) {
                Some(position) => next = position,
                None => names.insert(next, name),
            }
        }
    }
    let mut rows: Vec<_> =
        head.iter().map(|(name, value)| vec![name.to_string(), cell(value)]).collect();
    rows.push(Vec::new());
    rows.push(
        [""].iter()
            .chain(columns.iter().map(|column| &column.0))
            .map(|name| name.to_string())
            .collect(),
    );
    rows.extend(names.into_iter().map(|name| {
        let cells = columns.iter().map(|(_, entries)| {
            entries.iter().find(|entry| entry.0 == name).map_or("-".into(), |entry| cell(&entry.1))
        });
        [name.to_owned()].into_iter().chain(cells).collect()
    }));
    rows
}

fn cell(value: &Value) -> String {
    match value {
        // Past 14 digits a size is only as exact as a float.
        Value::String(text) if text.len() > 14 => text.parse().map_or(text.clone(), readable),
        Value::String(text) => text.clone(),
        other => other.as_f64().map_or("none".into(), readable),
    }
}
