//! The `latkex` program.

fn main() -> std::process::ExitCode {
    latkex_cli::main()
}
