//! `pdfa diff`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use pdfa_core::Alphabet;
use pdfa_linalg::{Difference, Differences, Divergence, NextSymbol};
use serde_json::{Value, json};

use super::distance::TwoModels;
use crate::figures::{percent, sequence_json, sequence_text, symbol_text};
use crate::output::{
    json_number, page_file, print_json, print_table, readable, significant, write_text,
};

/// The most next symbols in the table of one place.
const SHOWN_NEXT: usize = 6;

/// Rank the places where two models disagree
///
/// A place is a pair of states that the same prefix leads to. Each comes with its share of the
/// divergence, a typical prefix, and what each model does next. The divergence is KL, or the squared
/// Hellinger distance if B rules out something that A allows.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    models: TwoModels,
    /// How many places to show
    #[arg(long, value_name = "K", default_value_t = 10)]
    top: usize,
    /// Print one JSON object, with whole rows
    #[arg(long)]
    json: bool,
    /// Write an offline HTML page that draws both models with their differences marked
    #[arg(short, long, value_name = "OUT.html", conflicts_with = "json")]
    output: Option<PathBuf>,
}

const EXAMPLES: &str = "\
Examples:
  pdfa diff march.json april.json               What changed from one month to the next
  pdfa diff march.json april.json -o diff.html  See it on a flow chart";

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    if let Some(path) = &args.output {
        return write_page(&args, path);
    }
    let automata = args.models.load()?;
    let comparison = args.models.compare(automata.each_ref())?;
    let (differences, alphabet) = (comparison.differences(args.top)?, comparison.alphabet());
    if args.json {
        return Ok(print_json(&to_json(&differences, alphabet))?);
    }
    let mut out = io::stdout();
    if differences.count == 0 {
        return Ok(writeln!(out, "The models give every sequence the same probability.")?);
    }
    let total = readable(differences.total);
    let measure = match differences.divergence {
        Divergence::Kl => format!("KL is {total} nats a sequence"),
        _ => {
            format!("B rules out some of A's sequences. The squared Hellinger distance is {total}")
        }
    };
    let shown = percent(differences.places.iter().fold(0.0, |sum, place| sum + place.share));
    writeln!(out, "A is {}; B is {}.", args.models.a.display(), args.models.b.display())?;
    let (listed, count) = (differences.places.len(), differences.count);
    writeln!(out, "{measure}. Places shown: {listed} of {count}, with {shown} of it.")?;
    Ok(differences.places.iter().try_for_each(|place| print_place(place, alphabet))?)
}

fn write_page(args: &Args, path: &Path) -> anyhow::Result<()> {
    let paths = [args.models.a.as_path(), &args.models.b];
    let output = page_file(path, paths)?;
    let automata = args.models.load()?;
    let [a, b] = &automata;
    let comparisons = [args.models.compare([a, b])?, args.models.compare([b, a])?];
    write_text(&pdfa_report::differences_page(paths, &comparisons, args.top)?, output)
}

fn print_place(place: &Difference, alphabet: &Alphabet) -> io::Result<()> {
    let location = match &place.prefix[..] {
        [] => "at the start".to_owned(),
        prefix => format!("after: {}", sequence_text(alphabet, prefix)),
    };
    let ([a, b], visits) = (place.states, three_digits(place.weight));
    writeln!(io::stdout(), "\n{:>6}  {location}", percent(place.share))?;
    writeln!(
        io::stdout(),
        "        state {a} of A and {b} of B; visits per sequence of A: {visits}"
    )?;

    let row = |name: String, [a, b]: [f64; 2], change: &str| {
        [format!("        {name}"), three_digits(a), three_digits(b), change.to_owned()]
    };
    // Entries that are both rare and alike say nothing, and learned rows have many.
    let (mut shown, mut rest) = (Vec::new(), Vec::new());
    for next in &place.next {
        let matters = next.share >= 0.01 || next.probabilities.iter().any(|&p| p >= 0.05);
        if matters && shown.len() < SHOWN_NEXT { &mut shown } else { &mut rest }.push(next);
    }
    let mut rows = vec![["        next", "A", "B", ""].map(String::from)];
    for next in shown {
        let name = next.symbol.map_or("(stop)".into(), |symbol| symbol_text(alphabet, symbol));
        rows.push(row(name, next.probabilities, change(next)));
    }
    if !rest.is_empty() {
        let sums = [0, 1].map(|side| rest.iter().map(|next| next.probabilities[side]).sum());
        rows.push(row(format!("({} more)", rest.len()), sums, ""));
    }
    print_table(&rows)
}

fn change(next: &NextSymbol) -> &'static str {
    match next.probabilities {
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

fn to_json(differences: &Differences, alphabet: &Alphabet) -> Value {
    let next = |next: &NextSymbol| {
        let (symbol, [a, b]) =
            (next.symbol.map(|symbol| alphabet.name(symbol)), next.probabilities);
        json!({"symbol": symbol, "a": a, "b": b, "share": next.share})
    };
    let place = |place: &Difference| {
        json!({
            "share": place.share,
            "states": place.states.map(|state| state.index()),
            "weight": place.weight,
            "prefix": sequence_json(alphabet, &place.prefix),
            "next": Value::from_iter(place.next.iter().map(next)),
        })
    };
    json!({
        "divergence": differences.divergence.name(),
        "total": json_number(differences.total),
        "count": differences.count,
        "places": Value::from_iter(differences.places.iter().map(place)),
    })
}
