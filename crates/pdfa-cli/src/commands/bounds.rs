//! `pdfa bounds`.

use std::io;

use pdfa_api::text::readable;
use pdfa_api::values::parse_count;
use pdfa_api::{Algorithm, Bounds, BoundsOptions, Count, Job, Result};
use serde_json::Value;

use crate::data_args::LimitArgs;
use crate::output::{note, print, print_table};
use crate::pac_args::ProblemArgs;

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

pub(crate) fn run(args: Args, job: &Job) -> Result<()> {
    let options = BoundsOptions {
        algorithm: match args.algorithm {
            AlgorithmName::ClarkThollard => Algorithm::ClarkThollard,
            AlgorithmName::PalmerGoldberg => Algorithm::PalmerGoldberg,
        },
        symbols: args.symbols,
        problem: args.problem.options(),
        samples: args.samples,
    };
    let target = args.problem.target.map(|path| args.limits.load_model(&path)).transpose()?;
    print(&pdfa_api::bounds(target.as_ref(), &options, job)?, args.json, for_people)
}

fn for_people(bounds: &Bounds) -> io::Result<()> {
    let mut head: Entries = vec![
        ("algorithm", bounds.algorithm.into()),
        ("states", bounds.states.into()),
        ("symbols", bounds.symbols.into()),
        ("mu", bounds.mu.into()),
    ];
    head.extend(bounds.length.map(|length| ("length", length.into())));
    head.extend([("epsilon", bounds.epsilon.into()), ("delta", bounds.delta.into())]);
    head.extend(bounds.samples.map(|samples| ("samples", samples.to_string().into())));
    let mut columns =
        vec![("published", bounds.published.entries()), ("revised", bounds.revised.entries())];
    columns.extend(bounds.journal.as_ref().map(|sizes| ("journal", sizes.entries())));
    print_table(&table(&head, &columns))?;
    if bounds.journal.is_some() {
        note("published: the slides. journal: the reused-sample version, for comparison only.");
    }
    Ok(())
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
