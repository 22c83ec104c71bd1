//! `pdfa certify`.

use std::io::{self, Write};
use std::path::PathBuf;

use pdfa_api::text::{percent, readable};
use pdfa_api::{Certificate, CertifyOptions, Job, Result, Structure, Witness};

use crate::data_args::DataArgs;
use crate::figures::sequence_text;
use crate::output::{print, print_table};
use crate::progress;

/// Say how wrong a model can be, with a proof, from fresh data
///
/// Gives an interval for the L1 distance, from 0 to 2, between the model and the data's unknown
/// source. It is right with probability at least 1 - delta. An upper end of 0.1 means that the
/// model's probability for any set of sequences is off by at most 0.05.
///
/// You vouch that the sequences are independent, and played no part in learning or choosing the
/// model. Its training data is refused, but a small overlap with that can go unnoticed, and voids
/// the guarantee. Nothing else is assumed about the source unless --states and --mu are given.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The model
    model: PathBuf,
    /// Files of fresh sequences or events, or - for standard input
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The chance that the interval may be wrong
    #[arg(long, value_name = "D", default_value_t = CertifyOptions::default().delta)]
    delta: f64,
    /// Assume that the source is a PDFA with at most N states
    #[arg(long, value_name = "N", requires = "mu")]
    states: Option<usize>,
    /// Assume that any two of those states differ by at least M on some sequence
    #[arg(long, value_name = "M", requires = "states")]
    mu: Option<f64>,
    /// Also bound the KL divergence, assuming an expected suffix of at most L from every state
    #[arg(long, value_name = "L", allow_negative_numbers = true)]
    length: Option<f64>,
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

pub(crate) fn run(args: Args, job: &Job) -> Result<()> {
    let (model, data) = (args.reading.load_model(&args.model)?, args.reading.of(&args.data));
    let Args { delta, states, mu, length, seed, .. } = args;
    let options = CertifyOptions { delta, states, mu, length, seed };
    let certificate = progress::show(|| pdfa_api::certify(&model, data, &options, job))?;
    print(&certificate, args.json, for_people)
}

pub(super) fn for_people(certificate: &Certificate) -> io::Result<()> {
    // Rounded outwards, so that what is shown is still guaranteed.
    let (lower, upper) =
        ((certificate.l1.lower * 1e4).floor() / 1e4, rounded_up(certificate.l1.upper));
    let once = percent(certificate.singleton_share);
    let mut rows = vec![
        ["L1 distance".into(), format!("{lower} to {upper}, on a scale from 0 to 2")],
        ["chance of error".into(), format!("at most {}", readable(certificate.delta))],
        ["sequences".into(), format!("{}, of which {once} occur only once", certificate.sequences)],
    ];
    if let Some(kl) = &certificate.kl {
        let (lower, upper) = ((kl.lower * 1e4).floor() / 1e4, rounded_up(kl.upper));
        rows.insert(1, ["KL divergence".into(), format!("{lower} to {upper} nats")]);
    }
    rows.extend(certificate.assumptions.iter().map(|text| ["assuming".into(), text.clone()]));
    if certificate.structure.is_some() && certificate.l1.upper < certificate.assumption_free_upper {
        let upper = rounded_up(certificate.assumption_free_upper);
        rows.push(["for any source".into(), format!("{lower} to {upper}")]);
    }
    rows.extend(certificate.structure.map(|found| ["structure".into(), describe(found)]));
    rows.extend(certificate.conditional.map(|found| ["conditional".into(), suppose(found)]));
    print_table(&rows)?;
    writeln!(io::stdout(), "\n{}", verdict(certificate))?;
    certificate.witness.as_ref().map_or(Ok(()), print_witness)
}

pub(super) fn rounded_up(value: f64) -> f64 {
    (value * 1e4).ceil() / 1e4
}

fn describe(found: Structure) -> String {
    if found.contradicted {
        return "the data contradicts --states and --mu, so they were not used".to_owned();
    }
    let (states, edges, mass) =
        (found.trusted_states, found.trusted_edges, percent(found.untrusted_mass));
    format!(
        "{states} states and {edges} edges confirmed; {mass} of the model's sequences leave them"
    )
}

fn suppose(found: Structure) -> String {
    let own = format!("the model's own --states {} --mu {}", found.states, found.mu);
    let Some(upper) = found.upper.map(rounded_up) else {
        return format!("the data contradicts {own}");
    };
    let kl = found.kl_upper.map(|kl| format!(" and KL at most {}", rounded_up(kl)));
    format!("L1 at most {upper}{}, only if the source meets {own}", kl.unwrap_or_default())
}

fn verdict(certificate: &Certificate) -> String {
    let (lower, upper) = (certificate.l1.lower, certificate.l1.upper);
    if certificate.useful && upper <= 1.0 {
        let most = rounded_up(upper / 2.0);
        return format!(
            "The model's probability for any set of sequences is off by at most {most}."
        );
    }
    if certificate.useful {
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

fn print_witness(witness: &Witness) -> io::Result<()> {
    let set = match witness.listed {
        Some(sequences) => {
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
        let symbols = sequence_text(&example.symbols);
        [readable(example.in_data), readable(example.in_model), symbols]
    }));
    print_table(&rows)
}
