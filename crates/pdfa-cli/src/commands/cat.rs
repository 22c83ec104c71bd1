//! `pdfa cat`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use pdfa_io::Reader;

use crate::data_args::DataArgs;
use crate::output::note;

/// Print the data as it is read: JSON Lines of `id` and `symbols`
///
/// A sequence that the data counts more than once also has a `count`. The output is itself data
/// that every command reads.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Data files, or - for standard input
    #[arg(required = true, value_name = "DATA")]
    files: Vec<PathBuf>,
    /// Split the data as this model's was split
    #[arg(long)]
    model: Option<PathBuf>,
    /// Accepted as for other commands; the output is always JSON Lines
    #[arg(long, hide = true)]
    json: bool,
    #[command(flatten)]
    data: DataArgs,
}

const EXAMPLES: &str = "\
Examples:
  pdfa cat log.csv | head                            Check how a log is understood
  pdfa cat log.csv --case order --symbol step,team   Name the columns
  pdfa cat calls.txt --window 10 --stride 5          Cut one long stream into sequences";

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let mut reader = match &args.model {
        Some(path) => args.data.open_for(&args.data.load_model(path)?, &args.files)?,
        None => args.data.open(&args.files)?,
    };
    print(&mut reader, &mut BufWriter::with_capacity(1 << 16, io::stdout().lock()))?;
    note(reader.summary());
    Ok(())
}

fn print(reader: &mut Reader, out: &mut impl Write) -> anyhow::Result<()> {
    // Each name is escaped once, with the comma that goes before it.
    let mut names: Vec<String> = Vec::new();
    while let Some(record) = reader.next_record()? {
        for symbol in (names.len()..record.alphabet.len()).map(pdfa_core::SymbolId::new) {
            names.push(format!(",{}", serde_json::to_string(record.alphabet.name(symbol))?));
        }
        out.write_all(b"{\"id\":")?;
        serde_json::to_writer(&mut *out, &record.id).map_err(io::Error::from)?;
        out.write_all(b",\"symbols\":[")?;
        for (position, symbol) in record.symbols.iter().enumerate() {
            out.write_all(&names[symbol.index()].as_bytes()[usize::from(position == 0)..])?;
        }
        match record.count {
            1 => out.write_all(b"]}\n")?,
            count => writeln!(out, "],\"count\":{count}}}")?,
        }
        if reader.may_block() {
            out.flush()?;
        }
    }
    Ok(out.flush()?)
}
