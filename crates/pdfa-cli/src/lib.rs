//! The command line of `pdfa`. It is a library only so that its reference and shell completions
//! can be generated; programs use `pdfa-api`.

mod change_args;
mod commands;
mod data_args;
mod figures;
mod output;
mod pac_args;
mod progress;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
use pdfa_api::ErrorKind;

/// Learn probabilistic deterministic finite automata from example sequences, and put them to work.
#[derive(Parser)]
#[command(name = "pdfa", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    /// Trace the work on standard error; repeat for more detail
    #[arg(short, long, global = true, action = clap::ArgAction::Count, help_heading = "Global options")]
    verbose: u8,
}

const EXAMPLES: &str = "\
Examples:
  pdfa learn log.csv -o model.json       Learn a model, with nothing to tune
  pdfa report model.json -o model.html   Look at it
  pdfa predict model.json open.csv       See how the open cases will go on
  pdfa outliers log.csv | head           Find the most unusual cases";

/// The description of every command and option.
pub fn command() -> clap::Command {
    let mut command = Cli::command();
    command.build();
    command
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    ExitCode::from(run(std::env::args_os()))
}

/// Runs the command in `arguments`, which begin with the program's name. Returns the exit status.
///
/// It sets up threads and tracing for the whole process, so call it once.
pub fn run(arguments: impl IntoIterator<Item = std::ffi::OsString>) -> u8 {
    let arguments = Vec::from_iter(arguments);
    // Describing every command's options would be a tenth of a small job, so only help does that.
    let named = Some(Cli::command())
        .filter(|pdfa| arguments.get(1).is_some_and(|name| pdfa.find_subcommand(name).is_some()));
    let matches = named.unwrap_or_else(command).get_matches_from(arguments);
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    progress::subscribe(cli.verbose);
    match cli.command.run(&progress::job()) {
        Ok(status) => status,
        Err(error) if output::is_closed_pipe(&error) => 0,
        Err(error) => {
            output::note(format_args!("error: {}", error.message().marked()));
            if matches!(error.kind(), ErrorKind::Usage | ErrorKind::FileExists) { 2 } else { 1 }
        }
    }
}
