//! `pdfa info`.

use std::io::{self, Write};
use std::path::PathBuf;

use pdfa_linalg::{Analysis, Distinguishability, Effort, Likely};
use serde_json::{Value, json};

use crate::data_args::LimitArgs;
use crate::figures::{interval_json, interval_text, parse_effort, sequence_json, sequence_text};
use crate::output::{json_number, print_json, print_table, readable};

/// Show a model's size, lengths, entropy, likeliest sequences and distinguishability
///
/// Every figure is computed from the model, without sampling. The distinguishability mu is the
/// least distance between two states; if its search runs out, an interval is given.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The model
    model: PathBuf,
    /// How many of the likeliest sequences to show
    #[arg(long, value_name = "K", default_value_t = 5, value_parser = clap::value_parser!(u32).range(..=100_000))]
    top: u32,
    /// Also show each state's weight, remaining length and likeliest prefix
    #[arg(long)]
    per_state: bool,
    /// Search this many times as long for mu
    #[arg(long, value_name = "FACTOR", default_value = "1", value_parser = parse_effort)]
    effort: Effort,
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

/// What is shown beyond the main figures.
struct Details {
    likeliest: Vec<Likely>,
    closest: Distinguishability,
    per_state: bool,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let pdfa = args.limits.load_model(&args.model)?.automaton;
    let analysis = Analysis::new(&pdfa);
    // The searches and the linear systems need nothing of each other.
    let (figures, (likeliest, closest)) = rayon::join(
        || figures(&analysis),
        || {
            let likeliest = analysis.likeliest_suffixes(pdfa.start(), args.top as usize);
            (likeliest, analysis.distinguishability(args.effort))
        },
    );
    let (figures, details) = (figures?, Details { likeliest, closest, per_state: args.per_state });
    let sizes = [
        ("states", pdfa.state_count()),
        ("symbols", pdfa.alphabet().len()),
        ("edges", pdfa.edge_count()),
    ];
    if args.json {
        let mut object = details_json(&analysis, &details)?;
        sizes.into_iter().for_each(|(key, size)| object[key] = size.into());
        figures.into_iter().for_each(|(key, value, _)| object[key] = json_number(value));
        return Ok(print_json(&object)?);
    }
    let sizes = sizes.map(|(key, size)| [key.to_owned(), size.to_string(), String::new()]);
    let figures =
        figures.map(|(key, value, unit)| [key.replace('_', " "), readable(value), unit.into()]);
    print_table(&[&sizes[..], &figures].concat())?;
    print_details(&analysis, &details)
}

/// Each figure's key, value and unit.
fn figures(analysis: &Analysis) -> anyhow::Result<[(&'static str, f64, &'static str); 4]> {
    Ok([
        ("expected_length", analysis.expected_length()?, "symbols"),
        ("length_deviation", analysis.length_variance()?.sqrt(), "symbols"),
        ("length_bound", analysis.length_bound()?, "the largest expected length from any state"),
        ("entropy", analysis.entropy()?, "nats a sequence"),
    ])
}

fn details_json(analysis: &Analysis, details: &Details) -> anyhow::Result<Value> {
    let pdfa = analysis.automaton();
    let names = |symbols: &[_]| sequence_json(pdfa.alphabet(), symbols);
    let likeliest = details.likeliest.iter().map(|likely| {
        json!({"symbols": names(&likely.symbols), "log_prob": json_number(likely.log_prob)})
    });
    let found = &details.closest;
    let mut object = json!({
        "likeliest": Value::from_iter(likeliest),
        "mu": interval_json(found.mu),
        "mu_states": found.states.map(|states| states.map(|state| state.index())),
        "mu_witness": found.states.map(|_| names(&found.witness)),
    });
    if details.per_state {
        let (weights, lengths) = (analysis.weights()?, analysis.expected_lengths()?);
        let describe = |state: pdfa_core::StateId| {
            json!({
                "state": state.index(),
                "weight": weights[state.index()],
                "expected_length": lengths[state.index()],
                "prefix": analysis.likeliest_prefix(state).map(|prefix| names(&prefix.symbols)),
            })
        };
        object["per_state"] = pdfa.states().map(describe).collect();
    }
    Ok(object)
}

fn print_details(analysis: &Analysis, details: &Details) -> anyhow::Result<()> {
    let (pdfa, mut out) = (analysis.automaton(), io::stdout());
    let text = |symbols: &[_]| sequence_text(pdfa.alphabet(), symbols);
    if !details.likeliest.is_empty() {
        let mut rows = vec![["probability", "likeliest sequences"].map(String::from)];
        for likely in &details.likeliest {
            let probability = match likely.log_prob.exp() {
                0.0 => format!("exp({})", readable(likely.log_prob)),
                probability => readable(probability),
            };
            rows.push([probability, text(&likely.symbols)]);
        }
        writeln!(out)?;
        print_table(&rows)?;
    }
    if details.per_state {
        let (weights, lengths) = (analysis.weights()?, analysis.expected_lengths()?);
        let mut rows =
            vec![["state", "weight", "length left", "likeliest prefix"].map(String::from)];
        rows.extend(pdfa.states().map(|state| {
            let prefix = analysis.likeliest_prefix(state).map(|prefix| text(&prefix.symbols));
            let [weight, length] = [weights, lengths].map(|all| readable(all[state.index()]));
            [state.to_string(), weight, length, prefix.unwrap_or("(unreachable)".into())]
        }));
        writeln!(out)?;
        print_table(&rows)?;
    }
    let found = &details.closest;
    let remark = match found.states {
        _ if !found.mu.is_exact() => {
            "the search ran out; a larger --effort narrows this".to_owned()
        }
        Some([p, q]) => format!(
            "states {p} and {q} are the closest, and differ most on: {}",
            text(&found.witness)
        ),
        None => "there are no two different states".to_owned(),
    };
    Ok(writeln!(out, "\nmu  {}  {remark}", interval_text(found.mu))?)
}
