//! The `pdfa` binary.

fn main() -> std::process::ExitCode {
    pdfa_cli::main()
}
