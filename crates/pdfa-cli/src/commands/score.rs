//! `pdfa score`.

use std::io;
use std::path::PathBuf;

use pdfa_core::Scorer;
use pdfa_io::Record;

use crate::data_args::DataArgs;
use crate::output::{Rows, counted, note, note_reading};

/// Give each sequence's log probability: CSV of `id`, `length`, `log_prob` and `unknown`
///
/// The logarithm is natural and includes stopping. An impossible sequence has -inf, and `unknown`
/// names its first symbol that the model does not know. A line from a pipe is answered at once.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The model
    model: PathBuf,
    /// Data files, or - for standard input
    #[arg(required = true, value_name = "DATA")]
    files: Vec<PathBuf>,
    /// Give a row for each step instead: `id`, `position`, the `state` left, `symbol` (empty for
    /// stop), `log_prob` and `surprise_bits`
    #[arg(long)]
    steps: bool,
    /// Write JSON Lines instead of CSV
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    data: DataArgs,
}

const EXAMPLES: &str = "\
Examples:
  pdfa score model.json new.csv > scores.csv
  pdfa score model.json new.txt --steps         See which steps were surprising
  tail -f sessions.txt | pdfa score model.json -";

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let model = args.data.load_model(&args.model)?;
    let mut reader = args.data.open_for(&model, &args.files)?;
    let scorer = Scorer::new(&model.automaton);
    let write = if args.steps { write_steps } else { write_total };
    let columns: &[&str] = if args.steps {
        &["id", "position", "state", "symbol", "log_prob", "surprise_bits"]
    } else {
        &["id", "length", "log_prob", "unknown"]
    };
    let mut impossible = 0;
    Rows::new(columns, args.json).for_each(&mut reader, |rows, record| {
        if write(rows, &scorer, record)? == f64::NEG_INFINITY {
            impossible += record.count;
        }
        Ok(())
    })?;
    note_reading(&reader.summary(), reader.alphabet(), &model.automaton);
    if impossible > 0 {
        note(format_args!("{} under the model", counted(impossible, "impossible sequence")));
    }
    Ok(())
}

fn write_total(rows: &mut Rows, scorer: &Scorer, record: Record) -> io::Result<f64> {
    let log_prob = scorer.log_prob(record.symbols);
    rows.id(record.id).integer(record.symbols.len()).number(log_prob);
    if log_prob == f64::NEG_INFINITY {
        rows.unknown(record, scorer.automaton());
    }
    rows.end().map(|()| log_prob)
}

fn write_steps(rows: &mut Rows, scorer: &Scorer, record: Record) -> io::Result<f64> {
    let (mut position, mut total, mut written) = (0u64, 0.0, Ok(()));
    scorer.for_each_step(record.symbols, |step| {
        position += 1;
        total += step.log_prob;
        if written.is_ok() {
            rows.id(record.id).integer(position).integer(step.state.index());
            rows.optional(step.symbol.map(|symbol| record.alphabet.name(symbol)));
            let bits = -step.log_prob / std::f64::consts::LN_2;
            written = rows.number(step.log_prob).number(bits).end();
        }
    });
    written.map(|()| total)
}
