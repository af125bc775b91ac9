//! `agree`: an authenticated key between two hosts, over TCP.
//!
//! Everything runs on one thread. A key is handed on in the same turn that confirms it, so keys
//! reach their sinks in the order that the protocol chose.

pub(crate) mod config;
mod connection;
mod daemon;
mod listener;
mod log;
mod sink;
mod system;
mod turns;
mod warnings;

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use latkex::ake::agree::Host;
use latkex::ake::{AnyIdentity, AnyPublicIdentity, Fingerprint};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};
use tokio::{runtime, select, signal, task};

use crate::net::Address;
use crate::{files, output, schemes};
use connection::{Confirmed, Connection, HANDSHAKE, SharedHost};
use listener::Listener;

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
    /// Keep renewing a key with each peer, for WireGuard, a file or a program.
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
        /// Read the config and its keys, then stop
        #[arg(long)]
        check: bool,
    },
}

pub(crate) fn run(
    Args {
        command,
        allow_study,
    }: Args,
) -> Result<()> {
    match command {
        Command::Listen {
            address,
            key,
            peers,
            once,
        } => {
            let mut host = load_host(&key, allow_study)?;
            for peer in &peers {
                add_peer(&mut host, peer)?;
            }
            block_on(until_stopped(listen(&address, share(host), once)))
        }
        Command::Connect { address, key, peer } => {
            let mut host = load_host(&key, allow_study)?;
            let peer = add_peer(&mut host, &peer)?;
            let confirmed = block_on(connect(&address, share(host), peer));
            print_secret(&[confirmed
                .with_context(|| format!("no key with {address}"))?
                .key
                .text()])
        }
        Command::Run { config, check } => {
            let daemon = daemon::Daemon::load(&config, allow_study)?;
            match check {
                true => block_on(daemon.check()),
                false => block_on(until_stopped(daemon.run())),
            }
        }
    }
}

async fn listen(address: &Address, host: SharedHost, once: bool) -> Result<()> {
    let (end, mut ended) = mpsc::unbounded_channel();
    let ending = Rc::new(Cell::new(false));
    let serve = Listener::bind(address)
        .await?
        .serve(host, move |mut connection, confirmed| {
            let (end, ending) = (end.clone(), Rc::clone(&ending));
            async move {
                if ending.replace(once) {
                    return;
                }
                let printed =
                    print_secret(&[&confirmed.peer.to_string(), " ", confirmed.key.text()]);
                // A key that nobody got is not acknowledged.
                let acknowledged =
                    printed.is_ok() && connection.send(&confirmed.answer).await.is_ok();
                if once || printed.is_err() {
                    let _ = end.send(printed);
                } else if acknowledged {
                    connection.answer_pings().await;
                }
            }
        });
    select! {
        never = serve => match never {},
        Some(outcome) = ended.recv() => outcome,
    }
}

/// Dials again while the listener may hold a key that it could not acknowledge.
async fn connect(address: &Address, host: SharedHost, peer: Fingerprint) -> Result<Confirmed> {
    let deadline = Instant::now() + HANDSHAKE;
    loop {
        let failed = match Connection::dial(address, &host, &peer).await {
            Ok((_, confirmed)) => return Ok(confirmed),
            Err(failed) => failed,
        };
        let again = Instant::now() + connection::pause();
        if !failed.unacknowledged || again > deadline {
            return Err(failed.cause);
        }
        output::note(format_args!(
            "no acknowledgement ({:#}); dialling again",
            failed.cause
        ));
        sleep_until(again).await;
    }
}

/// A line that nobody reads is an error, since it is the only copy of its key.
fn print_secret(parts: &[&str]) -> Result<()> {
    let line = zeroize::Zeroizing::new([parts, &["\n"]].concat().concat());
    files::Staged::new("-".as_ref(), line.as_bytes(), files::Access::Owner)?.replace()
}

fn load_host(key: &Path, allow_study: bool) -> Result<Host> {
    let own: AnyIdentity = files::read_key(key)?;
    schemes::check_tier(own.entry(), allow_study)?;
    Ok(Host::new(own))
}

fn add_peer(host: &mut Host, path: &Path) -> Result<Fingerprint> {
    let peer: AnyPublicIdentity = files::read_key(path)?;
    let (fingerprint, protocol) = (peer.fingerprint(), peer.entry().name());
    host.add_peer(peer)
        .map_err(|error| anyhow!("{} ({protocol}): {error}", files::name(path)))?;
    Ok(fingerprint)
}

fn share(host: Host) -> SharedHost {
    Rc::new(RefCell::new(host))
}

fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let outcome = task::LocalSet::new().block_on(&runtime, work);
    // Long enough for a key file that is being written, and no hostage to a name lookup.
    runtime.shutdown_timeout(Duration::from_secs(2));
    log::flush();
    outcome
}

/// Runs `work` until SIGTERM or Ctrl-C, which count as success.
async fn until_stopped(work: impl Future<Output = Result<()>>) -> Result<()> {
    #[cfg(unix)]
    let mut terminate = signal::unix::signal(signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut terminate = signal::windows::ctrl_shutdown()?;
    select! {
        biased;
        _ = terminate.recv() => {}
        Ok(()) = signal::ctrl_c() => {}
        outcome = work => return outcome,
    }
    log::line("stopped");
    Ok(())
}
