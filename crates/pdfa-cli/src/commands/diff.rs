//! `pdfa diff`.

use std::io::{self, Write};
use std::path::PathBuf;

use pdfa_api::text::{percent, readable, significant};
use pdfa_api::{Contrast, DiffOptions, Disagreement, Job, Place, Result};

use super::distance::TwoModels;
use crate::data_args::ForceArgs;
use crate::figures::{sequence_text, symbol_text};
use crate::output::{print, print_table};
use crate::progress;

/// The most next symbols in the table of one place.
const SHOWN_NEXT: usize = 6;

/// Rank the places where two models disagree
///
/// A place is a pair of states that the same prefix leads to. Each comes with its share of the
/// divergence, a typical prefix, and what each model does next. The divergence is KL, or the squared
/// Hellinger distance if B rules out something that A allows. This cannot tell a real difference
/// from sampling noise: if you have the data, use `pdfa compare`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    models: TwoModels,
    /// How many places to show
    #[arg(long, value_name = "K", default_value_t = DiffOptions::default().top)]
    top: usize,
    /// Print one JSON object, with whole rows
    #[arg(long)]
    json: bool,
    /// Write an offline HTML page that draws both models with their differences marked
    #[arg(short, long, value_name = "OUT.html", conflicts_with = "json")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
}

const EXAMPLES: &str = "\
Examples:
  pdfa diff march.json april.json               What changed from one month to the next
  pdfa diff march.json april.json -o diff.html  See it on a flow chart";

pub(crate) fn run(args: Args, job: &Job) -> Result<()> {
    let options = DiffOptions { top: args.top, memory: args.models.memory };
    if let Some(path) = &args.output {
        let file =
            args.force.output(path).apart_from([&args.models.a, &args.models.b]).for_page()?;
        progress::start_workers(None);
        let [a, b] = args.models.load()?;
        return file.write(&progress::show(|| pdfa_api::diff_page(&a, &b, &options, job))?);
    }
    let [a, b] = args.models.load()?;
    let found = progress::show(|| pdfa_api::diff(&a, &b, &options, job))?;
    if found.count > 0 && !args.json {
        crate::output::note(
            "some of these may be sampling noise; `pdfa compare` tests that on the data",
        );
    }
    print(&found, args.json, |found| for_people(found, &args.models))
}

fn for_people(found: &Disagreement, models: &TwoModels) -> io::Result<()> {
    let mut out = io::stdout();
    if found.count == 0 {
        return writeln!(out, "The models give every sequence the same probability.");
    }
    let total = readable(found.total);
    let measure = match found.divergence {
        "kl" => format!("KL is {total} nats a sequence"),
        _ => {
            format!("B rules out some of A's sequences. The squared Hellinger distance is {total}")
        }
    };
    let shown = percent(found.places.iter().fold(0.0, |sum, place| sum + place.share));
    print_table(&[[format!("A is {}; B is {}.", models.a.display(), models.b.display())]])?;
    let (listed, count) = (found.places.len(), found.count);
    writeln!(out, "{measure}. Places shown: {listed} of {count}, with {shown} of it.")?;
    found.places.iter().try_for_each(print_place)
}

fn print_place(place: &Place) -> io::Result<()> {
    let location = match &place.prefix[..] {
        [] => "at the start".to_owned(),
        prefix => format!("after: {}", sequence_text(prefix)),
    };
    let ([a, b], visits) = (place.states, three_digits(place.weight));
    print_table(&[
        [String::new()],
        [format!("{:>6}  {location}", percent(place.share))],
        [format!("        state {a} of A and {b} of B; visits per sequence of A: {visits}")],
    ])?;

    let row = |name: String, a: f64, b: f64, change: &str| {
        [format!("        {name}"), three_digits(a), three_digits(b), change.to_owned()]
    };
    // Entries that are both rare and alike say nothing, and learned rows have many.
    let (mut shown, mut rest) = (Vec::new(), Vec::new());
    for next in &place.next {
        let matters = next.share >= 0.01 || next.a.max(next.b) >= 0.05;
        if matters && shown.len() < SHOWN_NEXT { &mut shown } else { &mut rest }.push(next);
    }
    let mut rows = vec![["        next", "A", "B", ""].map(String::from)];
    for next in shown {
        let name = next.symbol.as_deref().map_or("(stop)".into(), symbol_text);
        rows.push(row(name, next.a, next.b, change(next)));
    }
    if !rest.is_empty() {
        let (a, b) = rest.iter().fold((0.0, 0.0), |(a, b), next| (a + next.a, b + next.b));
        rows.push(row(format!("({} more)", rest.len()), a, b, ""));
    }
    print_table(&rows)
}

fn change(next: &Contrast) -> &'static str {
    match [next.a, next.b] {
        [0.0, _] => "only in B",
        [_, 0.0] => "only in A",
        _ if next.share < 0.01 => "",
        [a, b] if a < b => "up",
        _ => "down",
    }
}

fn three_digits(value: f64) -> String {
    readable(significant(value, 3))
}
