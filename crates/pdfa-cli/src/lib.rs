//! The command line of `pdfa`. It is a library only so that its reference and shell completions
//! can be generated; programs use the other crates.

mod commands;
mod data_args;
mod figures;
mod output;
mod pac_args;
mod progress;
mod values;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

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
  pdfa learn log.csv -o model.json     Learn a model, with nothing to tune
  pdfa eval model.json new.csv         See how well it predicts other data
  pdfa report model.json -o model.html Look at it";

/// The description of every command and option.
pub fn command() -> clap::Command {
    Cli::command()
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    progress::subscribe(cli.verbose);
    match cli.command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            let causes = error.chain().map(|cause| match cause.downcast_ref::<pdfa_io::Error>() {
                Some(error) => error.message().marked().to_owned(),
                None => cause.to_string(),
            });
            output::note(format_args!("error: {}", Vec::from_iter(causes).join(": ")));
            ExitCode::from(if error.is::<output::UsageError>() { 2 } else { 1 })
        }
    }
}
