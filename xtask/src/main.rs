//! Checks, generated files, verification and benchmarks: `cargo xtask --help`.

mod bench;
mod checkout;
mod ci;
mod codegen;
mod verify;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    Ci(ci::Args),
    Codegen(codegen::Args),
    Verify(verify::Args),
    Bench(bench::Args),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Ci(args) => ci::run(args),
        Task::Codegen(args) => codegen::run(args),
        Task::Verify(args) => verify::run(args),
        Task::Bench(args) => bench::run(args),
    }
}
