//! `pdfa cat`.

use std::io::{self, Write};
use std::path::PathBuf;

use pdfa_api::{Job, Record, Result, Sink, SymbolId};

use crate::data_args::DataArgs;
use crate::output::Screen;

/// Show how the data is read, a sequence a line
///
/// Writes JSON Lines of `id` and `symbols`. A sequence that the data counts more than once also has
/// a `count`. The output is itself data that every command reads.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Data files, or - for standard input
    #[arg(required = true, value_name = "DATA")]
    files: Vec<PathBuf>,
    /// Split the data as this model's was split
    #[arg(long)]
    model: Option<PathBuf>,
    /// Also print `times`, in seconds since 1970 UTC, where the data has them
    #[arg(long)]
    times: bool,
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
  pdfa cat clicks.parquet --case user --gap 30m      Cut each user's clicks into sessions
  pdfa cat calls.txt --window 10 --stride 5          Cut one long stream into sequences";

pub(crate) fn run(args: Args, job: &Job) -> Result<()> {
    let model = args.model.as_deref().map(|path| args.data.load_model(path)).transpose()?;
    let mut lines = Lines {
        out: Screen::new(true),
        buffer: Vec::new(),
        names: Vec::new(),
        has_times: args.times,
    };
    let outcome = pdfa_api::cat(args.data.of(&args.files), model.as_ref(), job, &mut lines);
    outcome.and(lines.flush().map_err(Into::into))
}

struct Lines {
    out: Screen,
    buffer: Vec<u8>,
    /// Each name is escaped once, with the comma that goes before it.
    names: Vec<String>,
    has_times: bool,
}

impl Sink<Record<'_>> for Lines {
    #[inline]
    fn row(&mut self, record: Record<'_>) -> io::Result<()> {
        let Self { buffer, names, .. } = self;
        for symbol in (names.len()..record.alphabet.len()).map(SymbolId::new) {
            names.push(format!(",{}", serde_json::to_string(record.alphabet.name(symbol))?));
        }
        buffer.extend_from_slice(b"{\"id\":");
        serde_json::to_writer(&mut *buffer, &record.id)?;
        buffer.extend_from_slice(b",\"symbols\":[");
        for (position, symbol) in record.symbols.iter().enumerate() {
            let name = &self.names[symbol.index()].as_bytes()[usize::from(position == 0)..];
            self.buffer.extend_from_slice(name);
            if self.buffer.len() >= 1 << 16 {
                self.flush()?;
            }
        }
        for (position, &time) in record.times.iter().filter(|_| self.has_times).enumerate() {
            self.buffer.extend_from_slice(if position == 0 { b"],\"times\":[" } else { b"," });
            self.buffer.extend_from_slice(zmij::Buffer::new().format(time).as_bytes());
        }
        match record.count {
            1 => self.buffer.extend_from_slice(b"]}\n"),
            count => writeln!(self.buffer, "],\"count\":{count}}}")?,
        }
        if self.buffer.len() >= 1 << 16 { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.write_all(&self.buffer)?;
        self.buffer.clear();
        Ok(())
    }
}
