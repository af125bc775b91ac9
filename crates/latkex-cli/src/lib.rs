//! The commands of the `latkex` program. This library is internal: its interface is the command line.

#![forbid(unsafe_code)]

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use latkex_arith::backend::Backend;

mod agree;
mod compare;
mod encrypt;
mod estimate;
mod failure;
mod files;
mod kat;
mod keys;
mod list;
mod manual;
mod net;
mod output;
mod schemes;
mod security;
mod tls;

/// The program's parsers, for the targets under `fuzz/`.
#[cfg(feature = "fuzzing")]
pub mod fuzzing {
    pub use crate::encrypt::fuzz::*;
    pub use crate::estimate::fuzz as batch_file;
    pub use crate::kat::fuzz as vector_file;
    pub use crate::tls::fuzz as tls_probe;

    /// Reads the config of `agree run`, and opens nothing that it names.
    pub fn config(file: &[u8]) -> Result<(), String> {
        crate::agree::fuzz_config(file)
    }

    /// Reads a `SPEC` of `--own`, and gives its canonical form.
    pub fn own_spec(text: &str) -> Result<String, String> {
        crate::estimate::spec::OwnSet::parse(text).map(|set| set.name().into())
    }

    /// Reads a card of `agree init`, and checks that it can be written and read again.
    pub fn card(file: &[u8]) -> Result<(), String> {
        crate::agree::fuzz_card(file)
    }
}

/// Lattice key exchange: compare the schemes, make keys, encrypt files, agree on keys, and test TLS.
#[derive(Parser)]
#[command(
    name = "latkex",
    version,
    after_help = "Example:\n  latkex compare ml-kem newhope"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    List(list::Args),
    Compare(compare::Args),
    Kat(kat::Args),
    Estimate(estimate::Args),
    #[command(flatten)]
    Keys(keys::Command),
    #[command(flatten)]
    Files(encrypt::Command),
    Agree(agree::Args),
    Tls(tls::Args),
    #[command(flatten)]
    Manual(manual::Command),
}

/// Runs the program on this process's arguments.
#[doc(hidden)]
pub fn main() -> ExitCode {
    run(Cli::parse().command).map_or_else(failure::report, |()| ExitCode::SUCCESS)
}

/// Runs `age-plugin-latkex` on this process's arguments.
#[doc(hidden)]
pub fn age_plugin() -> ExitCode {
    encrypt::plugin::run(Parser::parse()).map_or_else(failure::report, |()| ExitCode::SUCCESS)
}

fn run(command: Command) -> Result<()> {
    Backend::cap().map_err(failure::usage)?;
    match command {
        Command::List(args) => list::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Kat(args) => kat::run(args),
        Command::Estimate(args) => estimate::run(args),
        Command::Keys(command) => keys::run(command),
        Command::Files(command) => encrypt::run(command),
        Command::Agree(args) => agree::run(args),
        Command::Tls(args) => tls::run(args),
        Command::Manual(command) => manual::run(command),
    }
}
