//! `pdfa distance`.

use std::io;
use std::path::PathBuf;

use pdfa_api::text::readable;
use pdfa_api::values::parse_bytes;
use pdfa_api::{DistanceOptions, Distances, Job, Model, Result};

use crate::data_args::LimitArgs;
use crate::figures::{interval_text, sequence_text};
use crate::output::{print, print_table};
use crate::progress;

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
    #[arg(long, value_name = "FACTOR", default_value_t = DistanceOptions::default().effort)]
    effort: f64,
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
    pub(super) memory: usize,
    #[command(flatten)]
    limits: LimitArgs,
}

const EXAMPLES: &str = "\
Examples:
  pdfa distance truth.json learned.json   How far a learned model is from the truth
  pdfa distance a.json b.json --effort 20 A narrower interval for L1";

pub(crate) fn run(args: Args, job: &Job) -> Result<()> {
    let ([a, b], Args { effort, seed, json, .. }) = (args.models.load()?, &args);
    let options = DistanceOptions {
        effort: *effort,
        seed: *seed,
        memory: args.models.memory,
        always_estimate: *json,
    };
    print(&progress::show(|| pdfa_api::distance(&a, &b, &options, job))?, *json, for_people)
}

fn for_people(found: &Distances) -> io::Result<()> {
    let about_kl = found
        .kl_witness
        .as_ref()
        .map_or("nats a sequence, with A generating".to_owned(), |symbols| {
            format!("A allows and B rules out: {}", sequence_text(symbols))
        });
    let about_linf =
        found.linf_witness.as_ref().map(|symbols| format!("on: {}", sequence_text(symbols)));
    let mut rows = vec![
        ["KL".into(), readable(found.kl), about_kl],
        ["Hellinger".into(), readable(found.hellinger), "from 0 to 1".into()],
        ["L2".into(), readable(found.l2), String::new()],
        ["L-infinity".into(), interval_text(found.linf), about_linf.unwrap_or_default()],
        ["L1".into(), interval_text(found.l1), "from 0 to 2".into()],
    ];
    rows.extend(found.l1_estimate.map(|estimate| {
        let (error, draws) = (estimate.standard_error, estimate.draws);
        let about = format!("standard error {error:.1e}, from {draws} sequences");
        ["L1, sampled".into(), readable(estimate.value), about]
    }));
    print_table(&rows)
}

impl TwoModels {
    pub(super) fn load(&self) -> Result<[Model; 2]> {
        Ok([self.limits.load_model(&self.a)?, self.limits.load_model(&self.b)?])
    }
}
