//! `pdfa certify`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{anyhow, ensure};
use pdfa_io::Splitting;
use pdfa_learn::certify::{
    Certificate, Certifier, CertifyError, Structure, Witness, WitnessKind, check_fresh,
};
use serde_json::{Value, json};

use crate::data_args::DataArgs;
use crate::figures::{interval_json, percent, sequence_json, sequence_text};
use crate::output::{note, note_reading, print_json, print_table, readable};
use crate::pac_args::usage_error;
use crate::progress;

/// Bound a model's distance from the unknown source of some data
///
/// The interval holds the L1 distance, which runs from 0 to 2, with probability at least 1 - delta.
/// You vouch that the sequences are independent, and played no part in learning or choosing the
/// model. Its training data is refused, but a small overlap with that, or one made of common
/// sequences, goes unnoticed and voids the guarantee. Nothing else is assumed about the source
/// unless --states and --mu are given.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The model
    model: PathBuf,
    /// Files of fresh sequences or events, or - for standard input
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The chance that the interval may be wrong
    #[arg(long, value_name = "D", default_value_t = 0.05)]
    delta: f64,
    /// Assume that the source is a PDFA with at most N states
    #[arg(long, value_name = "N", requires = "mu")]
    states: Option<usize>,
    /// Assume that any two of those states differ by at least M on some sequence
    #[arg(long, value_name = "M", requires = "states")]
    mu: Option<f64>,
    /// The seed that splits the data; trying several voids the guarantee
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: DataArgs,
}

const EXAMPLES: &str = "\
Examples:
  pdfa certify model.json fresh.csv                       Assuming nothing about the source
  pdfa certify model.json fresh.txt --states 8 --mu 0.05  When few sequences repeat";

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let certifier = Certifier::new(args.delta).and_then(|plain| match args.states.zip(args.mu) {
        Some((states, mu)) => plain.assuming(states, mu),
        None => Ok(plain),
    });
    let certifier = match certifier {
        Err(CertifyError::OutOfRange(range)) => return Err(usage_error(&range)),
        other => other?.seed(args.seed),
    };
    let model = args.reading.load_model(&args.model)?;
    let reader = args.reading.open_for(&model, &args.data)?;
    let (data, summary) = progress::show("reading", || reader.into_sample())?;
    note_reading(&summary, data.alphabet(), &model.automaton);
    check_independent(&summary.splitting)?;
    for training in model.training.iter().rev() {
        check_fresh(training, &data).map_err(|error| {
            anyhow!(
                "{error}; give fresh sequences, or keep some aside with `pdfa learn --holdout 0.2`"
            )
        })?;
    }
    let certificate = progress::show("certifying", || certifier.certify(&model.automaton, &data))?;
    if args.json { print_json(&to_json(&certificate)) } else { print(&certificate) }?;
    note(if model.training.is_empty() {
        "you vouch that this data is fresh: the model remembers no training data to check it against"
    } else {
        "you vouch that this data is fresh: an overlap with the training data is not noticed if it \
         is small or made of common sequences"
    });
    Ok(())
}

/// Fails if the way in which data was cut makes its sequences depend on each other.
pub(crate) fn check_independent(splitting: &Splitting) -> anyhow::Result<()> {
    ensure!(
        splitting.window.is_none_or(|window| window.stride >= window.size),
        "windows that overlap are not independent sequences, so no certificate holds for them; set --stride to at least the size of the window"
    );
    Ok(())
}

pub(crate) fn to_json(certificate: &Certificate) -> Value {
    let witness = certificate.witness.as_ref().map(|witness| {
        let examples = witness.examples.iter().map(|example| {
            let symbols = sequence_json(&certificate.alphabet, &example.symbols);
            json!({"symbols": symbols, "in_data": example.in_data, "in_model": example.in_model})
        });
        json!({
            "kind": if witness.kind == WitnessKind::Rival { "rival" } else { "list" },
            "in_data": witness.in_data,
            "in_model": witness.in_model,
            "examples": Value::from_iter(examples),
        })
    });
    let structure = certificate.structure.map(|structure| {
        json!({
            "states": structure.assumptions.states,
            "mu": structure.assumptions.mu,
            "contradicted": structure.upper.is_none(),
            "upper": structure.upper,
            "trusted_states": structure.trusted_states,
            "trusted_edges": structure.trusted_edges,
            "untrusted_mass": structure.untrusted_mass,
        })
    });
    json!({
        "l1": interval_json(certificate.l1),
        "delta": certificate.delta,
        "assumptions": assumptions(certificate),
        "useful": certificate.is_useful(),
        "sequences": certificate.sequences,
        "singleton_share": certificate.singleton_share,
        "assumption_free_upper": certificate.assumption_free_upper,
        "structure": structure,
        "witness": witness,
    })
}

pub(crate) fn print(certificate: &Certificate) -> io::Result<()> {
    // Rounded outwards, so that what is shown is still guaranteed.
    let (lower, upper) =
        ((certificate.l1.lower * 1e4).floor() / 1e4, rounded_up(certificate.l1.upper));
    let once = percent(certificate.singleton_share);
    let mut rows = vec![
        ["L1 distance".into(), format!("{lower} to {upper}, on a scale from 0 to 2")],
        ["chance of error".into(), format!("at most {}", readable(certificate.delta))],
        ["sequences".into(), format!("{}, of which {once} occur only once", certificate.sequences)],
    ];
    rows.extend(assumptions(certificate).into_iter().map(|text| ["assuming".into(), text]));
    if certificate.assumptions_used().is_some() {
        let upper = rounded_up(certificate.assumption_free_upper);
        rows.push(["for any source".into(), format!("{lower} to {upper}")]);
    }
    rows.extend(certificate.structure.map(|found| ["structure".into(), describe(found)]));
    print_table(&rows)?;
    writeln!(io::stdout(), "\n{}", verdict(certificate))?;
    certificate.witness.as_ref().map_or(Ok(()), |witness| print_witness(certificate, witness))
}

fn rounded_up(value: f64) -> f64 {
    (value * 1e4).ceil() / 1e4
}

fn assumptions(certificate: &Certificate) -> Vec<String> {
    let independence = "the sequences are independent draws from one source, and played no part in making the model";
    let structure = certificate.assumptions_used().map(|assumed| {
        let (states, mu) = (assumed.states, assumed.mu);
        format!("that source is a PDFA with at most {states} states and distinguishability at least {mu}")
    });
    [independence.to_owned()].into_iter().chain(structure).collect()
}

fn describe(found: Structure) -> String {
    if found.upper.is_none() {
        return "the data contradicts --states and --mu, so they were not used".to_owned();
    }
    let (states, edges, mass) =
        (found.trusted_states, found.trusted_edges, percent(found.untrusted_mass));
    format!(
        "{states} states and {edges} edges confirmed; {mass} of the model's sequences leave them"
    )
}

fn verdict(certificate: &Certificate) -> String {
    let (lower, upper) = (certificate.l1.lower, certificate.l1.upper);
    if certificate.is_useful() && upper <= 1.0 {
        let most = rounded_up(upper / 2.0);
        return format!(
            "The model's probability for any set of sequences is off by at most {most}."
        );
    }
    if certificate.is_useful() {
        return "The model is clearly far from the source.".to_owned();
    }
    let remedy = match certificate.structure {
        None if certificate.singleton_share > 0.1 => {
            "Too few sequences repeat: give many more or, if the source is a PDFA, run \
             `pdfa certify` with --states and --mu."
        }
        _ => "It takes more sequences.",
    };
    let end = if lower > 0.0 { "upper bound" } else { "bound: the model may be right or far off" };
    format!("This data cannot support a useful {end}.\n{remedy}")
}

fn print_witness(certificate: &Certificate, witness: &Witness) -> io::Result<()> {
    let set = match witness.kind {
        WitnessKind::List { sequences } => {
            format!(
                "The {sequences} sequences that one half of the data has more of than the model expects"
            )
        }
        _ => {
            "The sequences that a model learned from one half of the data finds likelier".to_owned()
        }
    };
    let (in_data, in_model) = (percent(witness.in_data), percent(witness.in_model));
    writeln!(
        io::stdout(),
        "\n{set},\nwith any that the model rules out, are {in_data} of the other half; the model gives them {in_model}.\n"
    )?;
    let mut rows = vec![["data", "model", "among them"].map(String::from)];
    rows.extend(witness.examples.iter().map(|example| {
        let symbols = sequence_text(&certificate.alphabet, &example.symbols);
        [readable(example.in_data), readable(example.in_model), symbols]
    }));
    print_table(&rows)
}
