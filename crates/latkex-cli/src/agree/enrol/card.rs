//! A card: what a peer needs to know of a host, as TOML that a person can check.

use std::fmt::{self, Display};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use latkex::ake::AnyPublicIdentity;
use latkex::keyfile::KeyFile;
use serde::Deserialize;

use crate::agree::config::{Host, Text};
use crate::files::{self, Limit};
use crate::schemes;

const LIMIT: Limit = Limit {
    what: "a card",
    mebibytes: 1,
};

pub(in crate::agree) struct Card {
    pub(super) host: Host,
    /// At least one.
    pub(super) keys: Vec<AnyPublicIdentity>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    host: Host,
    identity: Vec<Identity>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Identity {
    public_key: toml::Spanned<String>,
}

impl Card {
    pub(super) fn read(path: &Path) -> Result<Self> {
        Self::parse(&files::read(path, LIMIT)?)
            .with_context(|| format!("{} is not a card from `agree init`", files::name(path)))
    }

    pub(in crate::agree) fn parse(file: &[u8]) -> Result<Self> {
        let mut text = Text::decode(file)?;
        // Mail and chat programs put these in, and no value on a card has a space.
        text.text = text.text.replace('\u{a0}', " ");
        let Written { host, identity } = text.parse()?;
        ensure!(!identity.is_empty(), "it has no identity key");
        let keys = identity.iter().map(|Identity { public_key }| {
            AnyPublicIdentity::decode_among(schemes::all(), public_key.get_ref().as_bytes())
                .map_err(|error| text.blame(public_key, error))
        });
        let keys = keys.collect::<Result<_>>()?;
        Ok(Self { host, keys })
    }
}

impl Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "# A card for `latkex agree peer add`. It holds nothing secret."
        )?;
        write!(f, "{}", self.host)?;
        self.keys.iter().try_for_each(|key| {
            let pem = key.to_pem_string();
            write!(f, "\n[[identity]]\npublic_key = '''\n{pem}'''\n")
        })
    }
}
