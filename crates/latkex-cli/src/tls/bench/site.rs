//! A server with one group and one certificate, and one connection to it.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use rustls::pki_types::ServerName;
use rustls::{ClientConfig, ClientConnection, NamedGroup, RootCertStore};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsConnector;

use crate::net::{self, Address};
use crate::tls::client::{self, AnyServer, Trust};
use crate::tls::groups;
use crate::tls::identity::{Algorithm, HOST, Identity};
use crate::tls::server::{self, PATIENCE};

/// Where `tls serve` has a page of each size.
pub(super) const USUAL_PATH: &str = "/bytes/{}";

/// Another program's server.
pub(super) struct Remote {
    address: SocketAddr,
    name: ServerName<'static>,
    /// For the `Host` header.
    authority: String,
    /// A page's size takes the place of `{}`.
    path: String,
}

impl Remote {
    /// Takes the first of the host's addresses that accepts a connection.
    pub(super) async fn find(address: &Address, sni: Option<&str>, path: &str) -> Result<Self> {
        let name = client::server_name(sni.unwrap_or(address.host()))?;
        let mut failure = anyhow!("the name has no address");
        for candidate in address.resolve().await? {
            match timeout(PATIENCE, TcpStream::connect(candidate)).await {
                Ok(Ok(_)) => {
                    return Ok(Self {
                        address: candidate,
                        name,
                        authority: sni.map_or(address.to_string(), |sni| {
                            format!("{sni}:{}", address.port())
                        }),
                        path: path.into(),
                    });
                }
                Ok(Err(error)) => failure = error.into(),
                Err(error) => failure = error.into(),
            }
        }
        Err(failure.context(format!("cannot connect to {address}")))
    }
}

#[derive(Clone)]
pub(super) struct Site {
    server: Arc<Remote>,
    client: Arc<ClientConfig>,
    pub(super) group: NamedGroup,
    /// The kind of its key, as in the JSON.
    pub(super) certificate: &'static str,
    /// The TLS records of one handshake, in both directions.
    pub(super) handshake_bytes: usize,
}

impl Site {
    /// Starts a server of our own on loopback, which runs until the program ends.
    pub(super) fn start(group: NamedGroup, identity: &Identity, key: Algorithm) -> Result<Self> {
        let config = server::config(groups::server_provider(&[group], false)?.into(), identity)?;
        let listener =
            net::listen_on((Ipv4Addr::LOCALHOST, 0).into()).context("cannot listen on loopback")?;
        let server = Remote {
            address: listener.local_addr()?,
            name: HOST.try_into()?,
            authority: HOST.into(),
            path: USUAL_PATH.into(),
        };
        tokio::spawn(server::serve(listener, config));

        let mut roots = RootCertStore::empty();
        roots.add(identity.chain[0].clone())?;
        let mut site = Self::meet(server.into(), group, Trust::Only(roots))?;
        site.certificate = match key {
            Algorithm::Ecdsa => "ecdsa",
            Algorithm::Rsa => "rsa",
        };
        Ok(site)
    }

    pub(super) fn connect(server: Arc<Remote>, group: NamedGroup) -> Result<Self> {
        let any = Arc::new(AnyServer::default());
        let mut site = Self::meet(server, group, Trust::Anyone(any.clone()))?;
        site.certificate = match any.signature.get().copied().map(u16::from) {
            Some(0x0403 | 0x0503 | 0x0603 | 0x081A..=0x081C) => "ecdsa",
            Some(0x0804..=0x0806 | 0x0809..=0x080B) => "rsa",
            Some(0x0807 | 0x0808) => "eddsa",
            _ => site.certificate,
        };
        Ok(site)
    }

    /// Makes a first handshake, and counts its bytes. It blocks this thread, which runs no server.
    fn meet(server: Arc<Remote>, group: NamedGroup, trust: Trust) -> Result<Self> {
        let client = Arc::new(client::config(&[group], trust)?);
        let mut socket = std::net::TcpStream::connect_timeout(&server.address, PATIENCE)?;
        socket.set_read_timeout(Some(PATIENCE))?;
        socket.set_write_timeout(Some(PATIENCE))?;
        let mut connection = ClientConnection::new(client.clone(), server.name.clone())?;
        let mut handshake_bytes = 0;
        while connection.is_handshaking() || connection.wants_write() {
            let (read, written) = match connection.complete_io(&mut socket) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    Err(ErrorKind::TimedOut.into())
                }
                outcome => outcome,
            }?;
            handshake_bytes += read + written;
        }
        Ok(Self {
            server,
            client,
            group,
            certificate: "other",
            handshake_bytes,
        })
    }

    /// One whole connection, which must bring the whole page. The client offers no other group.
    pub(super) async fn fetch(&self, page: usize) -> Result<()> {
        const MOST_HEAD_BYTES: u64 = 64 << 10;
        let Remote {
            address,
            name,
            authority,
            path,
        } = &*self.server;
        let socket = TcpStream::connect(address).await?;
        socket.set_nodelay(true)?;
        let connector = TlsConnector::from(self.client.clone());
        let mut stream = connector.connect(name.clone(), socket).await?;

        // In HTTP/1.0, a page is never chunked, and ends with the connection.
        let path = path.replace("{}", &page.to_string());
        let request = format!("GET {path} HTTP/1.0\r\nHost: {authority}\r\n\r\n");
        stream.write_all(request.as_bytes()).await?;
        stream.flush().await?;
        let (mut stream, mut head) = (stream.take(MOST_HEAD_BYTES), Vec::new());
        while !head.ends_with(b"\r\n\r\n") {
            let read = stream.read_until(b'\n', &mut head).await?;
            ensure!(read > 0, "the answer to GET {path} is not HTTP");
        }
        let is_ok = head.starts_with(b"HTTP/1.") && head.get(8..12) == Some(b" 200");

        // A byte more shows a page that is too long.
        stream.set_limit(page as u64 + 1);
        match tokio::io::copy_buf(&mut stream, &mut tokio::io::sink()).await {
            // Many servers close without TLS's farewell.
            Err(error) if error.kind() != ErrorKind::UnexpectedEof => return Err(error.into()),
            _ => {}
        }
        ensure!(
            is_ok && stream.limit() == 1,
            "the server must answer GET {path} with status 200 and exactly {page} bytes; see --path"
        );
        Ok(())
    }
}
