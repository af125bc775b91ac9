//! The text of a config file, or of a file of peers. Reading it opens no other file.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Error, Result, anyhow};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::{Spanned, Value};

use super::host::Host;
use crate::agree::sink::Sink;
use crate::files::{self, Limit};
use crate::net::Address;

pub(in crate::agree) const LIMIT: Limit = Limit {
    what: "a config file",
    mebibytes: 4,
};
/// Up to a year.
const SECONDS: RangeInclusive<u64> = 1..=365 * 24 * 3600;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::agree) struct Config {
    pub(in crate::agree) key: Spanned<Paths>,
    pub(in crate::agree) listen: Option<Address>,
    pub(in crate::agree) metrics: Option<Address>,
    pub(in crate::agree) peer_folder: Option<Spanned<PathBuf>>,
    /// For the sinks that `peer add` writes.
    pub(in crate::agree) interface: Option<String>,
    pub(in crate::agree) host: Option<Host>,
    #[serde(default, rename = "peer")]
    pub(in crate::agree) peers: Vec<Peer>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::agree) struct PeerFile {
    #[serde(default, rename = "peer")]
    pub(in crate::agree) peers: Vec<Peer>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::agree) struct Peer {
    name: Option<Name>,
    pub(in crate::agree) public_key: Spanned<Paths>,
    pub(in crate::agree) endpoint: Option<Address>,
    pub(in crate::agree) interval: Option<Seconds>,
    pub(in crate::agree) ping: Option<Seconds>,
    pub(in crate::agree) sink: Sink,
}

/// One path, or a list of at least one.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub(in crate::agree) struct Paths(pub(in crate::agree) Vec<PathBuf>);

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
pub(in crate::agree) struct Seconds(pub(in crate::agree) Duration);

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Name(String);

/// A file's text, with plain line ends.
pub(in crate::agree) struct Text {
    pub(in crate::agree) text: String,
    /// The line end that the file had.
    pub(in crate::agree) newline: &'static str,
}

impl Text {
    pub(in crate::agree) fn decode(file: &[u8]) -> Result<Self> {
        let text = files::decode_text(file)?;
        Ok(Self {
            newline: if text.contains("\r\n") { "\r\n" } else { "\n" },
            text: text.replace("\r\n", "\n").replace('\r', "\n"),
        })
    }

    pub(in crate::agree) fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            // The message alone: the line itself could be a secret from a file given by mistake.
            let message = error.message().replace(char::is_control, " ");
            let span = error.span().unwrap_or_default();
            let line = self.text.lines().nth(self.line_index(&span));
            let hint = match line.is_some_and(|line| line.contains('\u{a0}')) {
                true => " (the line holds a no-break space: type a plain one)",
                false => "",
            };
            self.at_line(&span, message + hint)
        })
    }

    /// An error that names the line of `value`.
    pub(in crate::agree) fn blame<T>(&self, value: &Spanned<T>, problem: impl Display) -> Error {
        self.at_line(&value.span(), problem)
    }

    fn at_line(&self, span: &Range<usize>, problem: impl Display) -> Error {
        anyhow!("line {}: {problem:#}", self.line_index(span) + 1)
    }

    fn line_index(&self, span: &Range<usize>) -> usize {
        let before = self.text.bytes().take(span.start);
        before.filter(|&byte| byte == b'\n').count()
    }
}

impl Peer {
    /// Its own, or else that of its first key file.
    pub(in crate::agree) fn name(&self) -> String {
        match &self.name {
            Some(Name(name)) => name.clone(),
            None => files::name(&self.public_key.get_ref().0[0]),
        }
    }
}

impl TryFrom<Value> for Paths {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let items = value
            .as_array()
            .map_or(std::slice::from_ref(&value), |items| items);
        let paths = items.iter().map(|item| item.as_str().map(PathBuf::from));
        let paths = paths
            .collect::<Option<Vec<_>>>()
            .filter(|paths| !paths.is_empty());
        paths
            .map(Self)
            .ok_or("expected a file's name in quotes, or a list of at least one")
    }
}

impl TryFrom<Value> for Seconds {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let seconds = match value {
            Value::Integer(seconds) => seconds.try_into().ok(),
            Value::String(seconds) => seconds.trim().parse().ok(),
            _ => None,
        };
        match seconds.filter(|seconds| SECONDS.contains(seconds)) {
            Some(seconds) => Ok(Self(Duration::from_secs(seconds))),
            None => Err(format!(
                "an interval must be a whole number of seconds from 1 to {}",
                SECONDS.end()
            )),
        }
    }
}

impl TryFrom<String> for Name {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let name = text.trim();
        match name.is_empty() || name.len() > 255 || name.contains(char::is_control) {
            true => Err("a name must be one line of 1 to 255 bytes"),
            false => Ok(Self(name.into())),
        }
    }
}
