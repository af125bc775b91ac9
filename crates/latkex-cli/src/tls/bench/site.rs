//! A server on loopback with one group and one certificate, and the clients that call it.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rustls::client::Resumption;
use rustls::crypto::CryptoProvider;
use rustls::{
    ClientConfig, ClientConnection, Connection, NamedGroup, RootCertStore, ServerConfig,
    ServerConnection,
};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until, timeout};
use tokio_rustls::TlsConnector;

use crate::tls::identity::{HOST, Identity};
use crate::tls::{self, PATIENCE, server};

#[derive(Clone)]
pub(super) struct Site {
    address: SocketAddr,
    client: Arc<ClientConfig>,
    server: Arc<ServerConfig>,
}

impl Site {
    /// The server runs until the program ends.
    pub(super) fn start(provider: &Arc<CryptoProvider>, identity: &Identity) -> Result<Self> {
        let mut roots = RootCertStore::empty();
        roots.add(identity.chain[0].clone())?;
        let builder = tls::client_builder(provider.clone())?;
        let mut client = builder.with_root_certificates(roots).with_no_client_auth();
        client.resumption = Resumption::disabled();

        let listener =
            server::listen((Ipv4Addr::LOCALHOST, 0).into()).context("cannot listen on loopback")?;
        let site = Self {
            address: listener.local_addr()?,
            client: client.into(),
            server: server::config(provider.clone(), identity)?,
        };
        tokio::spawn(server::serve(listener, site.server.clone()));
        Ok(site)
    }

    pub(super) fn group(&self) -> NamedGroup {
        tls::only_group(self.client.crypto_provider())
    }

    /// Connections a second, from clients that never pause.
    pub(super) async fn throughput(
        &self,
        page: usize,
        time: Duration,
        clients: u32,
    ) -> Result<f64> {
        let start = Instant::now();
        let connections = self.latencies(page, time, clients, None).await?.len();
        Ok(connections as f64 / start.elapsed().as_secs_f64())
    }

    /// The time that each connection took, from before TCP's handshake to the page's end.
    ///
    /// With a `pace`, the clients take turns to start that many connections a second. Each client
    /// makes at least one.
    pub(super) async fn latencies(
        &self,
        page: usize,
        time: Duration,
        clients: u32,
        pace: Option<f64>,
    ) -> Result<Vec<Duration>> {
        let (start, mut tasks) = (Instant::now(), JoinSet::new());
        let gap = pace.map(|pace| Duration::from_secs_f64(pace.recip()));
        for client in 0..clients {
            let site = self.clone();
            tasks.spawn(async move {
                let mut latencies = Vec::new();
                for turn in (client..).step_by(clients as usize) {
                    let due = gap.map_or(Duration::ZERO, |gap| gap * turn);
                    if turn != client && due.max(start.elapsed()) >= time {
                        break;
                    }
                    if due > start.elapsed() {
                        sleep_until(start + due).await;
                    }
                    let began = Instant::now();
                    timeout(PATIENCE, site.fetch(page))
                        .await
                        .context("a connection took over 10 s")??;
                    latencies.push(began.elapsed());
                }
                anyhow::Ok(latencies)
            });
        }
        let each: Result<Vec<_>> = tasks.join_all().await.into_iter().collect();
        Ok(each?.concat())
    }

    /// The TLS records of one handshake, in both directions.
    pub(super) fn handshake_bytes(&self) -> Result<usize> {
        let mut from: Connection =
            ClientConnection::new(self.client.clone(), HOST.try_into()?)?.into();
        let mut to: Connection = ServerConnection::new(self.server.clone())?.into();
        let mut total = 0;
        while from.wants_write() {
            let mut flight = Vec::new();
            while from.wants_write() {
                total += from.write_tls(&mut flight)?;
            }
            let mut unread = &flight[..];
            while !unread.is_empty() {
                to.read_tls(&mut unread)?;
                to.process_new_packets()?;
            }
            std::mem::swap(&mut from, &mut to);
        }
        Ok(total)
    }

    /// One whole connection, which must use the right group and bring the whole page.
    async fn fetch(&self, page: usize) -> Result<()> {
        let socket = TcpStream::connect(self.address).await?;
        socket.set_nodelay(true)?;
        let connector = TlsConnector::from(self.client.clone());
        let mut stream = connector.connect(HOST.try_into()?, socket).await?;
        let group = stream
            .get_ref()
            .1
            .negotiated_key_exchange_group()
            .map(|group| group.name());
        ensure!(group == Some(self.group()), "the handshake used {group:?}");

        let request = format!("GET /bytes/{page} HTTP/1.1\r\nHost: {HOST}\r\n\r\n");
        stream.write_all(request.as_bytes()).await?;
        stream.flush().await?;
        let mut head = Vec::new();
        while !head.ends_with(b"\r\n\r\n") {
            ensure!(
                stream.read_until(b'\n', &mut head).await? > 0,
                "the answer has no head"
            );
        }
        let received = tokio::io::copy_buf(&mut stream, &mut tokio::io::sink()).await?;
        ensure!(
            head.starts_with(b"HTTP/1.1 200") && received == page as u64,
            "the server did not send the page of {page} bytes"
        );
        Ok(())
    }
}
