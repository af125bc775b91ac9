//! The program through which age uses the keys of latkex.

fn main() -> std::process::ExitCode {
    latkex_cli::age_plugin()
}
