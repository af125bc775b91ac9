//! `agree`: an authenticated key between two hosts, over TCP.
//!
//! `machine` makes the daemon's decisions, and `daemon` carries them out, all on one thread.
//! Whatever can block has another: files, name lookups and the log.

mod config;
mod connection;
#[cfg_attr(not(unix), path = "control_absent.rs")]
mod control;
mod daemon;
mod enrol;
mod keyring;
mod listener;
mod log;
mod machine;
mod once;
mod sink;
mod state;
mod status;
mod system;
mod timing;
mod turns;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::{runtime, select, signal, task};

use crate::net::Address;
use crate::{files, output};
use config::{Plan, Sources};
use keyring::Keyring;
use status::Status;

/// Agree on an authenticated key with another host, once or for good.
#[derive(clap::Args)]
#[command(after_help = "Example:
  latkex keygen fsxy-x-wing --out alice.key --pub alice.pub
  latkex agree connect bob.example:51821 --key alice.key --peer bob.pub")]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
    /// Accept the identity keys of a study scheme
    #[arg(long, global = true)]
    allow_study: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    Init(Box<enrol::init::Args>),
    /// Print this host's card again, with the identity keys that it has now.
    #[command(after_help = "Example:\n  latkex agree card /etc/latkex/wg0.toml > hub.card")]
    Card {
        /// This host's config
        #[arg(value_name = "CONFIG.toml")]
        config: PathBuf,
    },
    /// Enrol or revoke a peer.
    #[command(
        subcommand,
        after_help = "Example:\n  latkex agree peer add /etc/latkex/wg0.toml alice.card"
    )]
    Peer(PeerCommand),
    /// Wait for peers, and print each one's fingerprint and key.
    #[command(after_help = "Example:
  latkex agree listen 0.0.0.0:51821 --key bob.key --peer alice.pub --once")]
    Listen {
        /// Where to listen, as HOST:PORT; port 0 takes a free one
        #[arg(value_name = "ADDR")]
        address: Address,
        /// This host's secret identity key
        #[arg(long)]
        key: PathBuf,
        /// The public identity key of each peer that may call
        #[arg(long = "peer", value_name = "PUB", required = true, num_args = 1..)]
        peers: Vec<PathBuf>,
        /// Stop after the first key
        #[arg(long)]
        once: bool,
    },
    /// Call a peer, and print the key in base64.
    #[command(after_help = "Example:
  latkex agree connect bob.example:51821 --key alice.key --peer bob.pub")]
    Connect {
        /// Where the peer listens, as HOST:PORT
        #[arg(value_name = "ADDR")]
        address: Address,
        /// This host's secret identity key
        #[arg(long)]
        key: PathBuf,
        /// The peer's public identity key
        #[arg(long, value_name = "PUB")]
        peer: PathBuf,
    },
    /// Keep renewing a key with each peer, for WireGuard, a file or a program. SIGHUP reloads the config.
    #[command(after_help = r#"Example:
  latkex agree run alice.toml

where alice.toml holds:
  key = "alice.key"
  listen = "0.0.0.0:51821"

  [[peer]]
  public_key = "bob.pub"
  endpoint = "bob.example:51821"
  interval = 120
  sink.file = "bob.psk"

The other sinks:
  sink.wireguard = { interface = "wg0", peer = "BOB'S WIREGUARD PUBLIC KEY" }
  sink.program = ["/usr/local/bin/install-key", "bob"]"#)]
    Run {
        /// The config file; paths in it start from its folder
        #[arg(value_name = "CONFIG.toml")]
        config: PathBuf,
        /// Read the config and its keys, warn of what will not work, and stop
        #[arg(long)]
        check: bool,
    },
    /// Ask the running daemon how each peer is.
    #[command(after_help = "Example:\n  latkex agree status /etc/latkex/wg0.toml")]
    Status {
        /// The config that the daemon runs
        #[arg(value_name = "CONFIG.toml")]
        config: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

#[derive(clap::Subcommand)]
enum PeerCommand {
    Add(enrol::add::Args),
    Remove(enrol::remove::Args),
}

pub(crate) fn run(
    Args {
        command,
        allow_study,
    }: Args,
) -> Result<()> {
    let work = async {
        match command {
            Command::Init(args) => enrol::init::init(*args, allow_study).await,
            Command::Card { config } => enrol::init::card(&config, allow_study),
            Command::Peer(PeerCommand::Add(args)) => enrol::add::add(args, allow_study).await,
            Command::Peer(PeerCommand::Remove(args)) => enrol::remove::remove(args).await,
            Command::Listen {
                address,
                key,
                peers,
                once,
            } => until_stopped(once::listen(&address, &key, &peers, once, allow_study)).await,
            Command::Connect { address, key, peer } => {
                once::connect(&address, &key, peer, allow_study).await
            }
            Command::Run {
                config,
                check: true,
            } => check(&config, allow_study).await,
            Command::Run { config, .. } => until_stopped(daemon::run(&config, allow_study)).await,
            Command::Status { config, json } => status(&config, json).await,
        }
    };
    let runtime = runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let outcome = task::LocalSet::new().block_on(&runtime, work);
    // Long enough for a key file that is being written, and no hostage to one that hangs.
    runtime.shutdown_timeout(Duration::from_secs(1));
    log::flush();
    outcome
}

/// Reads a config, and opens nothing that it names.
#[cfg(feature = "fuzzing")]
pub(crate) fn fuzz_config(file: &[u8]) -> Result<(), String> {
    let read = || {
        let text = config::Text::decode(file)?;
        for (index, peer) in text
            .parse::<config::Config>()?
            .peers
            .into_iter()
            .enumerate()
        {
            if let Ok(rest) = enrol::without_peer(&text.text, index) {
                let rest = config::Text { text: rest, ..text }.parse::<config::Config>();
                assert!(rest.is_ok(), "removing a peer spoilt the config");
            }
            peer.sink.checked()?;
        }
        anyhow::Ok(())
    };
    read().map_err(|error| format!("{error:#}"))
}

#[cfg(feature = "fuzzing")]
pub(crate) fn fuzz_card(file: &[u8]) -> Result<(), String> {
    let card = enrol::Card::parse(file)
        .map_err(|error| format!("{error:#}"))?
        .to_string();
    let again = enrol::Card::parse(card.as_bytes()).map(|card| card.to_string());
    assert_eq!(again.ok(), Some(card));
    Ok(())
}

async fn check(config: &Path, allow_study: bool) -> Result<()> {
    let plan = Plan::new(Sources::read(config)?, allow_study, &Keyring::default())?;
    for warning in [config::warnings(&plan), config::sink_warnings(&plan).await].concat() {
        output::note(format_args!("warning: {warning}"));
    }
    output::line(plan)
}

async fn status(config: &Path, json: bool) -> Result<()> {
    let status: Status =
        (control::ask(config, control::Request::Status).await?).with_context(|| {
            let hint = match config.exists() {
                true => "if one is, give this command its STATE_DIRECTORY",
                false => "there is no such file",
            };
            format!("no daemon is running {}; {hint}", files::name(config))
        })?;
    match json {
        true => output::json(&status),
        false => output::line(status),
    }
}

/// Runs `work` until SIGTERM or Ctrl-C, which count as success.
async fn until_stopped(work: impl Future<Output = Result<()>>) -> Result<()> {
    #[cfg(unix)]
    let mut terminate = signal::unix::signal(signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut terminate = signal::windows::ctrl_shutdown()?;
    system::raise_descriptor_limit();
    select! {
        biased;
        _ = terminate.recv() => {}
        Ok(()) = signal::ctrl_c() => {}
        outcome = work => return outcome,
    }
    log::line("stopped");
    Ok(())
}
