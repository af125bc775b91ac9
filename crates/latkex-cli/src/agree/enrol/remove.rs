//! `agree peer remove`

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use tokio::time::sleep;

use super::edit;
use super::listed::{apply, fingerprints, peers, tidy};
use crate::agree::config::{Peer, Sources, Text};
use crate::agree::control::{self, Request};
use crate::agree::sink::Sink;
use crate::agree::status::Status;
use crate::{files, output};

/// Enough for a sink program's last write, and then its revocation.
const REVOKED_WITHIN: Duration = Duration::from_secs(12);

/// Take a peer out of the config, and have the running daemon revoke its key.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  latkex agree peer remove /etc/latkex/wg0.toml alice")]
pub(in crate::agree) struct Args {
    /// This host's config
    #[arg(value_name = "CONFIG.toml")]
    config: PathBuf,
    /// The peer's name, or the fingerprint of one of its keys
    peer: String,
}

pub(in crate::agree) async fn remove(
    Args {
        config,
        peer: wanted,
    }: Args,
) -> Result<()> {
    edit::stem(&config)?;
    let lock = edit::lock(&config)?;
    let sources = Sources::read(&config)?;
    let has_key = |peer: &Peer| {
        let mut keys = fingerprints(&sources, peer).into_iter();
        keys.any(|key| key.to_string().eq_ignore_ascii_case(wanted.trim()))
    };
    let (file, index, peer) = peers(&sources)
        .find(|(.., peer)| peer.name() == wanted.trim())
        .or_else(|| peers(&sources).find(|(.., peer)| has_key(peer)))
        .with_context(|| format!("{} has no peer {wanted:?}", files::name(&config)))?;
    let name = peer.name();
    let text =
        edit::without_peer(&file.text.text, index).with_context(|| files::name(&file.path))?;
    if text.trim().is_empty() {
        fs::remove_file(&file.path).with_context(|| files::name(&file.path))?;
    } else {
        edit::save(&file.path, &Text { text, ..file.text })?;
    }
    tidy(&config, &sources, peer);
    output::note(format_args!(
        "removed {name} from {}",
        files::name(&file.path)
    ));

    let applied = apply(&config).await;
    drop(lock);
    if applied.with_context(|| format!("{name} still has its key"))? {
        await_revocation(&config, &name).await?;
        output::note(format_args!("revoked its key in {}", peer.sink));
    } else {
        output::note(
            "warning: no daemon is running this config, so its key stays in place until one starts",
        );
    }
    if let Sink::WireGuard { interface, peer } = &peer.sink {
        output::note(format_args!(
            "Its WireGuard session can last 180 s more. To end it now, delete its [Peer] block, and run:\n  wg set {interface} peer {peer} remove"
        ));
    }
    Ok(())
}

async fn await_revocation(config: &Path, name: &str) -> Result<()> {
    let start = Instant::now();
    loop {
        let status: Option<Status> = control::ask(config, Request::Status).await?;
        let status =
            status.context("the daemon stopped; it revokes the key when it starts again")?;
        match status.revoking.iter().find(|pending| pending.name == name) {
            None => return Ok(()),
            Some(pending) if start.elapsed() > REVOKED_WITHIN => {
                bail!("{pending}; the daemon keeps trying")
            }
            Some(_) => sleep(Duration::from_millis(100)).await,
        }
    }
}
