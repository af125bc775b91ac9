//! `latkex tls`: a test server, a probe and a benchmark, on rustls with the `ring` provider.

mod bench;
mod client;
mod groups;
mod identity;
mod probe;
mod serve;
mod server;

use anyhow::{Context, Result};

#[cfg(feature = "fuzzing")]
pub use probe::fuzz;

/// Serve, probe and benchmark TLS 1.3 with post-quantum groups.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  latkex tls serve 127.0.0.1:8443 --groups X25519MLKEM768 &\n  latkex tls probe 127.0.0.1:8443"
)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Serve(serve::Args),
    Probe(probe::Args),
    Bench(bench::Args),
}

pub(crate) fn run(args: Args) -> Result<()> {
    let runtime = tokio::runtime::Runtime::new().context("cannot start the worker threads")?;
    match args.command {
        Command::Serve(args) => runtime.block_on(serve::run(args)),
        Command::Probe(args) => runtime.block_on(probe::run(args)),
        Command::Bench(args) => runtime.block_on(bench::run(args)),
    }
}
