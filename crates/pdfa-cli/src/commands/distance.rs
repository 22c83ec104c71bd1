//! `pdfa distance`.

use std::path::PathBuf;

use anyhow::anyhow;
use pdfa_core::{Pdfa, seeded_rng};
use pdfa_linalg::{Comparison, Effort};
use serde_json::json;

use crate::data_args::LimitArgs;
use crate::figures::{interval_json, interval_text, parse_effort, sequence_json, sequence_text};
use crate::output::{json_number, note, print_json, print_table, readable};
use crate::values::parse_bytes;

/// A relative width of the L1 interval below which the table has no use for a sampled estimate.
const NARROW: f64 = 1e-4;

/// Compute the distances between two models
///
/// KL, Hellinger and L2 are exact. L-infinity and L1 are guaranteed intervals, whose ends are equal
/// when the search finishes. Symbols are matched by name.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    models: TwoModels,
    /// Work this many times as long on the intervals and the sampled estimate
    #[arg(long, value_name = "FACTOR", default_value = "1", value_parser = parse_effort)]
    effort: Effort,
    /// The seed of the sampled estimate
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

// Flatten this into a command that compares two models.
#[derive(clap::Args)]
pub(super) struct TwoModels {
    /// The first model, which generates the sequences for KL
    pub(super) a: PathBuf,
    /// The second model
    pub(super) b: PathBuf,
    /// Give up if the pairs of states need more memory than this
    #[arg(long, value_name = "BYTES", default_value = "2G", value_parser = parse_bytes)]
    memory: usize,
    #[command(flatten)]
    limits: LimitArgs,
}

const EXAMPLES: &str = "\
Examples:
  pdfa distance truth.json learned.json   How far a learned model is from the truth
  pdfa distance a.json b.json --effort 20 A narrower interval for L1";

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let automata = args.models.load()?;
    let comparison = args.models.compare(automata.each_ref())?;
    let (kl, hellinger, l2) = (comparison.kl()?, comparison.hellinger()?, comparison.l2()?);
    let (linf, impossible) = (comparison.linf(args.effort)?, comparison.impossible_sequence());
    let l1 = comparison.l1(args.effort)?;
    let estimate = || comparison.l1_estimate(args.effort, &mut seeded_rng(args.seed));
    let (alphabet, witness) =
        (comparison.alphabet(), (linf.gap.lower > 0.0).then_some(linf.witness));
    if args.json {
        let estimate = estimate()?.map(|found| {
            json!({"value": found.value, "standard_error": found.standard_error, "draws": found.draws})
        });
        return Ok(print_json(&json!({
            "kl": json_number(kl),
            "kl_witness": impossible.map(|symbols| sequence_json(alphabet, &symbols)),
            "hellinger": hellinger,
            "l2": l2,
            "linf": interval_json(linf.gap),
            "linf_witness": witness.map(|symbols| sequence_json(alphabet, &symbols)),
            "l1": interval_json(l1),
            "l1_estimate": estimate,
            "pairs": comparison.pair_count(),
        }))?);
    }
    let about_kl = impossible.map_or("nats a sequence, with A generating".to_owned(), |symbols| {
        format!("A allows and B rules out: {}", sequence_text(alphabet, &symbols))
    });
    let about_linf = witness.map(|symbols| format!("on: {}", sequence_text(alphabet, &symbols)));
    let mut rows = vec![
        ["KL".into(), readable(kl), about_kl],
        ["Hellinger".into(), readable(hellinger), "from 0 to 1".into()],
        ["L2".into(), readable(l2), String::new()],
        ["L-infinity".into(), interval_text(linf.gap), about_linf.unwrap_or_default()],
        ["L1".into(), interval_text(l1), "from 0 to 2".into()],
    ];
    if l1.width() > NARROW * l1.upper
        && let Some(found) = estimate()?
    {
        let about =
            format!("standard error {:.1e}, from {} sequences", found.standard_error, found.draws);
        rows.push(["L1, sampled".into(), readable(found.value), about]);
    }
    Ok(print_table(&rows)?)
}

impl TwoModels {
    pub(super) fn load(&self) -> anyhow::Result<[Pdfa; 2]> {
        let a = self.limits.load_model(&self.a)?.automaton;
        let b = self.limits.load_model(&self.b)?.automaton;
        if !a.alphabet().is_empty()
            && a.alphabet().names().all(|name| b.alphabet().id(name).is_none())
        {
            note("the models have no symbol in common; were their data split in the same way?");
        }
        Ok([a, b])
    }

    pub(super) fn compare<'a>(&self, [a, b]: [&'a Pdfa; 2]) -> anyhow::Result<Comparison<'a>> {
        Comparison::with_memory_limit(a, b, self.memory).map_err(|error| {
            anyhow!("{error}; raise --memory, or learn smaller models with --max-states")
        })
    }
}
