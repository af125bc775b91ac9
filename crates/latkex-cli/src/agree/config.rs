//! The config file of `agree run`. Reading it opens no other file.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Error, Result, anyhow, ensure};
use serde::Deserialize;
use toml::Spanned;

use super::sink::Sink;
use crate::files;
use crate::net::Address;

const DEFAULT_INTERVAL: u64 = 120;
/// In seconds, up to a year.
const INTERVALS: RangeInclusive<u64> = 1..=365 * 24 * 3600;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Config {
    pub(super) key: Spanned<PathBuf>,
    pub(super) listen: Option<Address>,
    #[serde(default, rename = "peer")]
    pub(super) peers: Vec<Peer>,
    #[serde(skip)]
    text: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Peer {
    pub(super) public_key: Spanned<PathBuf>,
    pub(super) endpoint: Option<Address>,
    #[serde(default)]
    pub(super) interval: Interval,
    pub(super) sink: Sink,
}

#[derive(Deserialize)]
#[serde(try_from = "toml::Value")]
pub(super) struct Interval(pub(super) Duration);

impl Config {
    pub(crate) fn parse(file: &[u8], _: &Path) -> Result<Self> {
        let text = files::decode_text(file)?
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        let mut config: Self = toml::from_str(&text).map_err(|error| {
            // The message alone: the line itself could be a secret from a file given by mistake.
            let message = error.message().replace(char::is_control, " ");
            let span = error.span().unwrap_or_default();
            let line = text.lines().nth(line_index(&text, &span));
            let hint = match line.is_some_and(|line| line.contains('\u{a0}')) {
                true => " (the line holds a no-break space: type a plain one)",
                false => "",
            };
            at_line(&text, span, message + hint)
        })?;
        ensure!(!config.peers.is_empty(), "there is no [[peer]] section");
        for peer in &mut config.peers {
            let blame = |problem: &dyn Display| at_line(&text, peer.public_key.span(), problem);
            if peer.endpoint.is_none() && config.listen.is_none() {
                return Err(blame(
                    &"this peer needs an endpoint, since there is no listen address",
                ));
            }
            peer.sink = peer
                .sink
                .clone()
                .checked()
                .map_err(|problem| blame(&problem))?;
        }
        Ok(Self { text, ..config })
    }

    /// An error that names the line of `value`.
    pub(super) fn blame<T>(&self, value: &Spanned<T>, problem: impl Display) -> Error {
        at_line(&self.text, value.span(), problem)
    }
}

impl Default for Interval {
    fn default() -> Self {
        Self(Duration::from_secs(DEFAULT_INTERVAL))
    }
}

impl TryFrom<toml::Value> for Interval {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let seconds = match value {
            toml::Value::Integer(seconds) => seconds.try_into().ok(),
            toml::Value::String(seconds) => seconds.trim().parse().ok(),
            _ => None,
        };
        match seconds.filter(|seconds| INTERVALS.contains(seconds)) {
            Some(seconds) => Ok(Self(Duration::from_secs(seconds))),
            None => Err(format!(
                "the interval must be a whole number of seconds from 1 to {}",
                INTERVALS.end()
            )),
        }
    }
}

fn at_line(text: &str, span: Range<usize>, problem: impl Display) -> Error {
    anyhow!("line {}: {problem:#}", line_index(text, &span) + 1)
}

fn line_index(text: &str, span: &Range<usize>) -> usize {
    text.bytes()
        .take(span.start)
        .filter(|&byte| byte == b'\n')
        .count()
}
