//! `[host]`: what a host tells its peers about itself. It stands in its config, and on its card.

use std::fmt::{self, Display};
use std::net::IpAddr;
use std::str::FromStr;

use serde::Deserialize;

use crate::agree::sink;
use crate::net::Address;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::agree) struct Host {
    pub(in crate::agree) name: PlainName,
    pub(in crate::agree) endpoint: Option<Address>,
    pub(in crate::agree) wireguard: Option<WireGuard>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::agree) struct WireGuard {
    pub(in crate::agree) public_key: WireGuardKey,
    pub(in crate::agree) address: Vec<TunnelAddress>,
    pub(in crate::agree) endpoint: Option<Address>,
}

/// A name that is safe in a file's name, a comment and a command.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub(in crate::agree) struct PlainName(pub(in crate::agree) String);

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub(in crate::agree) struct WireGuardKey(pub(in crate::agree) String);

/// One address. A prefix length after it is dropped, so that no card can claim a whole range.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub(in crate::agree) struct TunnelAddress(IpAddr);

/// As TOML. No value holds a character that would need escaping.
impl Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "[host]\nname = \"{}\"", self.name.0)?;
        if let Some(endpoint) = &self.endpoint {
            writeln!(f, "endpoint = \"{endpoint}\"")?;
        }
        let Some(wireguard) = &self.wireguard else {
            return Ok(());
        };
        let addresses: Vec<_> = (wireguard.address.iter())
            .map(|address| address.0.to_string())
            .collect();
        writeln!(f, "wireguard.public_key = \"{}\"", wireguard.public_key.0)?;
        writeln!(f, "wireguard.address = {addresses:?}")?;
        match &wireguard.endpoint {
            Some(endpoint) => writeln!(f, "wireguard.endpoint = \"{endpoint}\""),
            None => Ok(()),
        }
    }
}

/// As WireGuard's `AllowedIPs` has it.
impl Display for TunnelAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.0, if self.0.is_ipv4() { 32 } else { 128 })
    }
}

impl FromStr for PlainName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim();
        let is_plain = name.starts_with(char::is_alphanumeric)
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || "-._".contains(c));
        (is_plain && name.len() <= 64)
            .then(|| Self(name.into()))
            .ok_or_else(|| {
                format!(
                    "{name:?} is not a name of up to 64 letters and digits, with - . or _ between"
                )
            })
    }
}

impl FromStr for WireGuardKey {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        (sink::wireguard_key(text).map(Self)).map_err(|error| error.to_string())
    }
}

impl FromStr for TunnelAddress {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (address, prefix) = text.trim().split_once('/').unwrap_or((text.trim(), "0"));
        match (address.parse(), prefix.parse::<u8>()) {
            (Ok(address), Ok(..=128)) => Ok(Self(address)),
            _ => Err(format!(
                "{text:?} is not an address such as 10.9.0.1 or fd00::1/64"
            )),
        }
    }
}

macro_rules! from_strings {
    ($($type:ty),*) => {$(
        impl TryFrom<String> for $type {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                text.parse()
            }
        }
    )*};
}
from_strings!(PlainName, WireGuardKey, TunnelAddress);
