//! What a config says about a sink, and which sinks are one and the same.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use base64ct::{Base64, Encoding};
use latkex::ake::Fingerprint;
use serde::{Deserialize, Serialize};

use super::file;
use crate::files;

#[derive(Clone, Debug, Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(in crate::agree) enum Sink {
    File(PathBuf),
    WireGuard { interface: String, peer: String },
    Program(Vec<String>),
}

/// The place that holds one peer's key.
#[derive(Clone, Debug, Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::agree) struct Target {
    pub(in crate::agree) sink: Sink,
    /// What a program, which may serve many peers, is told in `LATKEX_PEER`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::agree) fingerprint: Option<String>,
}

/// A sink that may hold an agreed key, and the name of its peer.
#[derive(Clone, Deserialize, Serialize)]
pub(in crate::agree) struct Record {
    pub(in crate::agree) name: String,
    pub(in crate::agree) target: Target,
}

impl Sink {
    /// Refuses what could never work.
    pub(in crate::agree) fn checked(self) -> Result<Self> {
        match self {
            Self::File(path) if path.file_name().is_none() => bail!("the sink's file has no name"),
            Self::WireGuard { interface, peer } => Ok(Self::WireGuard {
                interface: interface_name(&interface)?,
                peer: wireguard_key(&peer)?,
            }),
            Self::Program(words) if words.first().is_none_or(String::is_empty) => {
                bail!("the sink's program has no name")
            }
            sink => Ok(sink),
        }
    }
}

impl Target {
    /// A file's path starts from `folder`, and its links are followed now.
    pub(in crate::agree) fn new(sink: &Sink, folder: &Path, peer: &Fingerprint) -> Result<Self> {
        let sink = match sink {
            Sink::File(path) => Sink::File(match folder.join(path) {
                // What `/dev/stdout` leads to holds only for this process.
                path if files::is_stream(&path) => path,
                path => file::follow(&path)?,
            }),
            other => other.clone(),
        };
        let fingerprint = matches!(sink, Sink::Program(_)).then(|| peer.to_string());
        Ok(Self { sink, fingerprint })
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

pub(in crate::agree) fn interface_name(text: &str) -> Result<String> {
    let name = text.trim();
    let in_name = |c: char| c.is_ascii_alphanumeric() || "_=+.-".contains(c);
    ensure!(
        !name.is_empty() && name.chars().all(in_name),
        "{name:?} is not the name of a WireGuard interface"
    );
    Ok(name.into())
}

pub(in crate::agree) fn wireguard_key(text: &str) -> Result<String> {
    ensure!(
        Base64::decode_vec(text.trim()).is_ok_and(|key| key.len() == 32),
        "a WireGuard public key must be 44 characters of base64"
    );
    Ok(text.trim().into())
}
