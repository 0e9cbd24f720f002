//! The `evotab` command.

fn main() -> std::process::ExitCode {
    evotab_cli::main()
}
