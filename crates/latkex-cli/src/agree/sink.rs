//! Where a peer's key goes. Every sink gets it as one line of base64.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use base64ct::{Base64, Encoding};
use latkex::ake::Fingerprint;
use serde::Deserialize;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::task::spawn_blocking;
use zeroize::Zeroizing;

use super::connection::within;
use crate::files::{self, Access, Staged};

/// Half of a handshake's time, since the acknowledgement waits for the sink.
const PROGRAM_LIMIT: Duration = Duration::from_secs(5);

#[derive(Clone, Deserialize, PartialEq, Eq, Hash)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(super) enum Sink {
    File(PathBuf),
    WireGuard { interface: String, peer: String },
    Program(Vec<String>),
}

impl Sink {
    /// Refuses what could never work, and makes a file's path start from `folder`.
    pub(super) fn checked(self, folder: &Path) -> Result<Self> {
        match self {
            Self::File(path) => {
                ensure!(path.file_name().is_some(), "the sink's file has no name");
                Ok(Self::File(folder.join(path)))
            }
            Self::WireGuard { interface, peer } => {
                let (interface, peer) = (interface.trim().to_owned(), peer.trim().to_owned());
                let in_name = |c: char| c.is_ascii_alphanumeric() || "_=+.-".contains(c);
                ensure!(
                    !interface.is_empty() && interface.chars().all(in_name),
                    "{interface:?} is not the name of a WireGuard interface"
                );
                ensure!(
                    Base64::decode_vec(&peer).is_ok_and(|key| key.len() == 32),
                    "the sink's peer must be a WireGuard public key: 44 characters of base64"
                );
                Ok(Self::WireGuard { interface, peer })
            }
            Self::Program(words) if words.first().is_none_or(String::is_empty) => {
                bail!("the sink's program has no name")
            }
            program @ Self::Program(_) => Ok(program),
        }
    }

    /// Programs run in `folder`.
    pub(super) async fn install(&self, key: &str, peer: &Fingerprint, folder: &Path) -> Result<()> {
        let line = Zeroizing::new([key, "\n"].concat());
        let mut command;
        match self {
            Self::File(path) => {
                // No deadline: a write that was given up on could still land after a newer one.
                let path = path.clone();
                let write = move || Staged::new(&path, line.as_bytes(), Access::Owner)?.replace();
                return spawn_blocking(write).await?;
            }
            Self::WireGuard { interface, peer } => {
                command = Command::new("wg");
                command.args([
                    "set",
                    interface,
                    "peer",
                    peer,
                    "preshared-key",
                    "/dev/stdin",
                ]);
            }
            Self::Program(words) => {
                let in_path = !words[0].contains(std::path::is_separator);
                command =
                    Command::new(if in_path { Path::new("") } else { folder }.join(&words[0]));
                command
                    .args(&words[1..])
                    .env("LATKEX_PEER", peer.to_string());
            }
        }
        let name = files::name(command.as_std().get_program().as_ref());
        let outcome = within(PROGRAM_LIMIT, feed(command.current_dir(folder), &line)).await;
        outcome.with_context(|| format!("running {name}"))
    }
}

impl Display for Sink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => write!(f, "file {}", files::name(path)),
            Self::WireGuard { interface, peer } => {
                write!(f, "WireGuard peer {peer} on {interface}")
            }
            Self::Program(words) => write!(f, "program {words:?}"),
        }
    }
}

async fn feed(command: &mut Command, line: &str) -> Result<()> {
    // Its output is dropped because a program such as `tee` repeats the key there.
    command.stdin(Stdio::piped()).stdout(Stdio::null());
    let mut child = command.kill_on_drop(true).spawn()?;
    if let Some(mut input) = child.stdin.take() {
        // If it ended without reading, its status says more than a broken pipe.
        let _ = input.write_all(line.as_bytes()).await;
    }
    let status = child.wait().await?;
    ensure!(status.success(), "it failed with {status}");
    Ok(())
}
