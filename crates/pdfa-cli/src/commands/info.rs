//! `pdfa info`.

use std::io::{self, Write};
use std::path::PathBuf;

use pdfa_api::text::{duration, readable};
use pdfa_api::{Info, InfoOptions, Job, Result, Seconds};

use crate::data_args::LimitArgs;
use crate::figures::{interval_text, sequence_text};
use crate::output::{print, print_table};
use crate::progress;

/// Show a model's size, lengths, entropy, likeliest sequences and distinguishability
///
/// Every figure is computed from the model, without sampling. The distinguishability mu says how
/// far apart the two most similar states are. If the search for it stops early, it is given as an
/// interval, which --effort narrows.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The model
    model: PathBuf,
    /// How many of the likeliest sequences to show
    #[arg(long, value_name = "K", default_value_t = InfoOptions::default().top)]
    top: usize,
    /// Also show each state's weight, remaining length and likeliest prefix
    #[arg(long)]
    per_state: bool,
    /// Search this many times as long for mu
    #[arg(long, value_name = "FACTOR", default_value_t = InfoOptions::default().effort)]
    effort: f64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

const EXAMPLES: &str = "\
Examples:
  pdfa info model.json              The main figures
  pdfa info model.json --per-state  And how much each state is used";

pub(crate) fn run(args: Args, job: &Job) -> Result<()> {
    let model = args.limits.load_model(&args.model)?;
    let options = InfoOptions { top: args.top, per_state: args.per_state, effort: args.effort };
    print(&progress::show(|| pdfa_api::info(&model, &options, job))?, args.json, for_people)
}

fn for_people(info: &Info) -> io::Result<()> {
    let sizes = [("states", info.states), ("symbols", info.symbols), ("edges", info.edges)];
    let figures = [
        ("expected length", info.expected_length, "symbols"),
        ("length deviation", info.length_deviation, "symbols"),
        ("length bound", info.length_bound, "the largest expected length from any state"),
        ("entropy", info.entropy, "nats a sequence"),
    ];
    let sizes = sizes.map(|(name, size)| [name.to_owned(), size.to_string(), String::new()]);
    let figures = figures.map(|(name, value, unit)| [name.into(), readable(value), unit.into()]);
    print_table(&[&sizes[..], &figures].concat())?;

    let mut out = io::stdout();
    if !info.likeliest.is_empty() {
        let mut rows = vec![["probability", "likeliest sequences"].map(String::from)];
        for likely in &info.likeliest {
            let probability = match likely.log_prob.exp() {
                0.0 => format!("exp({})", readable(likely.log_prob)),
                probability => readable(probability),
            };
            rows.push([probability, sequence_text(&likely.symbols)]);
        }
        writeln!(out)?;
        print_table(&rows)?;
    }
    if let Some(time) = &info.time {
        const SHOWN: usize = 10;
        let row = |share: f64, seconds: Seconds, name: String| {
            let range = format!("{} to {}", duration(seconds.low), duration(seconds.high));
            [format!("{:.1}%", 100.0 * share), duration(seconds.median), range, name]
        };
        let mut rows = vec![["time", "median", "80% range", "where it is spent"].map(String::from)];
        rows.push(row(1.0, time.case_seconds, "a whole case".to_owned()));
        let steps = time.steps.iter().take(SHOWN);
        rows.extend(steps.map(|step| {
            row(step.share, step.seconds, format!("{} -> {}", step.after, step.symbol))
        }));
        writeln!(out)?;
        print_table(&rows)?;
    }
    if let Some(states) = &info.per_state {
        let mut rows =
            vec![["state", "weight", "length left", "likeliest prefix"].map(String::from)];
        rows.extend(states.iter().map(|state| {
            let prefix = state.prefix.as_deref().map_or("(unreachable)".into(), sequence_text);
            [
                state.state.to_string(),
                readable(state.weight),
                readable(state.expected_length),
                prefix,
            ]
        }));
        writeln!(out)?;
        print_table(&rows)?;
    }
    let remark = match info.mu_states.zip(info.mu_witness.as_deref()) {
        _ if info.mu.lower != info.mu.upper => {
            "the search ran out; a larger --effort narrows this".to_owned()
        }
        Some(([p, q], witness)) => format!(
            "states {p} and {q} are the closest, and differ most on: {}",
            sequence_text(witness)
        ),
        None => "there are no two different states".to_owned(),
    };
    writeln!(out, "\nmu  {}  {remark}", interval_text(info.mu))
}
