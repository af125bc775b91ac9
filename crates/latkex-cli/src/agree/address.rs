//! `HOST:PORT`, checked when it is read and resolved each time that it is used.

use std::fmt::{self, Display};
use std::net::SocketAddr;
use std::str::FromStr;

use anyhow::{Context, Result};
use serde::Deserialize;

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Address(String);

impl Address {
    pub(super) async fn resolve(&self) -> Result<Vec<SocketAddr>> {
        let found = tokio::net::lookup_host(&self.0).await;
        Ok(found
            .with_context(|| format!("cannot resolve {self}"))?
            .collect())
    }
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let in_name = |c: char| c.is_ascii_alphanumeric() || "-._".contains(c);
        let named = text.split_once(':').is_some_and(|(host, port)| {
            !host.is_empty() && host.chars().all(in_name) && port.parse::<u16>().is_ok()
        });
        if named || text.parse::<SocketAddr>().is_ok() {
            Ok(Self(text.into()))
        } else {
            Err(format!(
                "{text:?} is not HOST:PORT, such as 0.0.0.0:51821, [::1]:51821 or bob.example:51821"
            ))
        }
    }
}

impl TryFrom<String> for Address {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
