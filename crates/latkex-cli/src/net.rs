//! `HOST:PORT`, and listening on it.

use std::fmt::{self, Display};
use std::io::{self, ErrorKind};
use std::net::{Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::str::FromStr;

use anyhow::{Context, Result};
use serde::Deserialize;
use tokio::net::{TcpListener, TcpSocket};

/// With the usual backlog, a burst of callers would wait for their SYNs to be sent again.
const BACKLOG: u32 = 4096;

/// A name or a numeric address, with a port. It is checked when read, and resolved when used.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Address {
    text: String,
    port: u16,
}

impl Address {
    /// Also takes a host alone: a name, or an address such as `192.0.2.1`, `::1` or `[::1]`.
    pub(crate) fn with_default_port(text: &str, port: u16) -> Result<Self, String> {
        let host = text.trim();
        text.parse().or_else(|error| {
            let whole = match host.parse::<Ipv6Addr>() {
                Ok(_) => format!("[{host}]:{port}"),
                Err(_) => format!("{host}:{port}"),
            };
            whole.parse().map_err(|_| error)
        })
    }

    /// Without the brackets of an IPv6 address.
    pub(crate) fn host(&self) -> &str {
        let (host, _) = self.text.rsplit_once(':').unwrap_or_default();
        host.trim_matches(['[', ']'])
    }

    pub(crate) fn port(&self) -> u16 {
        self.port
    }

    /// The socket address, if it takes no name server to know it.
    pub(crate) fn numeric(&self) -> Option<SocketAddr> {
        self.text.parse().ok()
    }

    /// Blocks for as long as the system's resolver does.
    pub(crate) fn resolve_blocking(&self) -> Result<Vec<SocketAddr>> {
        let found = self.text.to_socket_addrs();
        Ok(found
            .with_context(|| format!("cannot resolve {self}"))?
            .collect())
    }

    /// A lookup that is given up on keeps one of the runtime's blocking threads until it ends.
    pub(crate) async fn resolve(&self) -> Result<Vec<SocketAddr>> {
        if let Some(address) = self.numeric() {
            return Ok(vec![address]);
        }
        let name = self.clone();
        tokio::task::spawn_blocking(move || name.resolve_blocking()).await?
    }

    /// Listens on the first of the host's addresses that can be bound.
    pub(crate) async fn listen(&self) -> Result<TcpListener> {
        let mut bound = Err(ErrorKind::AddrNotAvailable.into());
        for candidate in self.resolve().await? {
            bound = bound.or_else(|_| listen_on(candidate));
        }
        bound.with_context(|| format!("cannot listen on {self}"))
    }
}

pub(crate) fn listen_on(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = match address {
        SocketAddr::V4(_) => TcpSocket::new_v4()?,
        SocketAddr::V6(_) => TcpSocket::new_v6()?,
    };
    // For a quick restart. On Windows it would let another program take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let in_name = |c: char| c.is_ascii_alphanumeric() || "-._".contains(c);
        let port = match (text.parse::<SocketAddr>(), text.split_once(':')) {
            (Ok(numeric), _) => Some(numeric.port()),
            (_, Some((host, port))) if !host.is_empty() && host.chars().all(in_name) => {
                port.parse().ok()
            }
            _ => None,
        };
        let port = port.ok_or_else(|| {
            format!(
                "{text:?} is not of the form HOST:PORT, \
                 such as 0.0.0.0:8443, [::1]:8443 or host.example:8443"
            )
        })?;
        let text = text.into();
        Ok(Self { text, port })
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
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::Address;

    #[test]
    fn an_address_is_a_host_and_a_port() {
        for (text, host, port, numeric) in [
            (" bob.example:51821\n", "bob.example", 51821, false),
            ("192.0.2.1:0", "192.0.2.1", 0, true),
            ("[2001:db8::1]:443", "2001:db8::1", 443, true),
        ] {
            let address: Address = text.parse().unwrap();
            let parts = (address.host(), address.port(), address.numeric().is_some());
            assert_eq!(parts, (host, port, numeric));
            assert_eq!(address.to_string(), text.trim());
        }
        for text in ["bob", ":1", "bob:", "bob:65536", "::1:443", "a b:1"] {
            assert!(text.parse::<Address>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_host_alone_takes_the_default_port() {
        for (text, whole) in [
            ("bob", "bob:443"),
            ("bob:1", "bob:1"),
            ("::1", "[::1]:443"),
            ("[::1]", "[::1]:443"),
        ] {
            assert_eq!(Address::with_default_port(text, 443), whole.parse());
        }
        assert!(Address::with_default_port("bob:x", 443).is_err());
    }
}
