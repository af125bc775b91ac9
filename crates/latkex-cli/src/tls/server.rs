//! An HTTPS server that answers one request on each connection, and keeps nothing between them.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use rustls::crypto::CryptoProvider;
use rustls::server::NoServerSessionStorage;
use rustls::{ServerConfig, version};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;

use super::groups;
use super::identity::Identity;
use crate::output;

/// How long a peer has for a handshake, and for each later step.
pub(super) const PATIENCE: Duration = Duration::from_secs(10);

/// There is no resumption, so every connection runs a whole key exchange.
pub(super) fn config(
    provider: Arc<CryptoProvider>,
    identity: &Identity,
) -> Result<Arc<ServerConfig>> {
    let mut config = ServerConfig::builder_with_provider(provider)
        .with_protocol_versions(&[&version::TLS13])?
        .with_no_client_auth()
        .with_single_cert(identity.chain.clone(), identity.key.clone_key())
        .map_err(|error| match error {
            rustls::Error::InconsistentKeys(_) => {
                anyhow!("the key does not belong to the first certificate")
            }
            rustls::Error::General(_) => {
                anyhow!("the key is not one of RSA (2048 to 4096 bits), P-256, P-384 or Ed25519")
            }
            error => anyhow!("the certificate cannot be used: {error}"),
        })?;
    config.session_storage = Arc::new(NoServerSessionStorage {});
    config.send_tls13_tickets = 0;
    Ok(config.into())
}

/// Serves until it is dropped.
pub(super) async fn serve(listener: TcpListener, config: Arc<ServerConfig>) {
    let acceptor = TlsAcceptor::from(config);
    loop {
        match listener.accept().await {
            Ok((socket, peer)) => drop(tokio::spawn(connection(acceptor.clone(), socket, peer))),
            // Most likely there are no descriptors left, until a connection ends.
            Err(error) => {
                output::note(format_args!("cannot accept a connection: {error}"));
                sleep(Duration::from_millis(250)).await;
            }
        }
    }
}

const MOST_BODY_BYTES: usize = 16 << 20;
const MOST_REQUEST_BYTES: usize = 16 << 10;
/// One TLS record's worth.
static FILLER: [u8; 16 << 10] = [b'x'; 16 << 10];

async fn connection(acceptor: TlsAcceptor, socket: TcpStream, peer: SocketAddr) -> io::Result<()> {
    socket.set_nodelay(true)?;
    match timeout(PATIENCE, acceptor.accept(socket).into_fallible()).await? {
        Ok(mut stream) => {
            let response = timeout(PATIENCE, read_request(&mut stream)).await??;
            response.send(&mut stream).await?;
            timeout(PATIENCE, stream.shutdown()).await??;
            match response.status {
                OK => Ok(()),
                _ => drain(stream.into_inner().0).await,
            }
        }
        Err((error, mut socket)) => {
            if error.kind() == io::ErrorKind::InvalidData {
                output::note(format_args!("{peer}: {error}"));
            }
            socket.shutdown().await?;
            drain(socket).await
        }
    }
}

/// Closing with input unread would reset the connection, and could destroy our answer on its way.
async fn drain(mut socket: TcpStream) -> io::Result<()> {
    timeout(
        PATIENCE,
        tokio::io::copy(&mut socket, &mut tokio::io::sink()),
    )
    .await??;
    Ok(())
}

async fn read_request(stream: &mut TlsStream<TcpStream>) -> io::Result<Response> {
    let group = stream.get_ref().1.negotiated_key_exchange_group();
    let group = group.ok_or(io::ErrorKind::InvalidData)?.name();
    let mut received = Vec::with_capacity(512);
    while received.len() < MOST_REQUEST_BYTES {
        if stream.read_buf(&mut received).await? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        return Ok(
            match (request.parse(&received), request.method, request.path) {
                (Ok(httparse::Status::Partial), ..) => continue,
                (Ok(_), Some(method @ ("GET" | "HEAD")), Some(target)) => Response {
                    has_body: method == "GET",
                    ..route(target, group)
                },
                (Ok(_), ..) => {
                    Response::text("405 Method Not Allowed", "only GET and HEAD are served")
                }
                (Err(error), ..) => Response::text(BAD_REQUEST, error),
            },
        );
    }
    Ok(Response::text(
        "431 Request Header Fields Too Large",
        "the limit is 16 KiB",
    ))
}

fn route(target: &str, group: rustls::NamedGroup) -> Response {
    let path = target.split_once('?').map_or(target, |(path, _)| path);
    match path.strip_prefix("/bytes/").map(str::parse) {
        Some(Ok(filler @ ..=MOST_BODY_BYTES)) => Response {
            status: OK,
            text: String::new(),
            filler,
            has_body: true,
        },
        Some(_) => Response::text(
            BAD_REQUEST,
            format!("N must be from 0 to {MOST_BODY_BYTES} (16 MiB)"),
        ),
        None if path == "/" => Response::text(OK, groups::name(group)),
        None => Response::text("404 Not Found", "the pages are / and /bytes/N"),
    }
}

const OK: &str = "200 OK";
const BAD_REQUEST: &str = "400 Bad Request";

/// Its body is `text`, then `filler` more bytes.
struct Response {
    status: &'static str,
    text: String,
    filler: usize,
    has_body: bool,
}

impl Response {
    fn text(status: &'static str, line: impl std::fmt::Display) -> Self {
        Self {
            status,
            text: format!("{line}\n"),
            filler: 0,
            has_body: true,
        }
    }

    async fn send(&self, stream: &mut TlsStream<TcpStream>) -> io::Result<()> {
        let (text, filler) = match self.has_body {
            true => (&*self.text, self.filler),
            false => ("", 0),
        };
        let mut first = format!(
            "HTTP/1.1 {}\r\nAllow: GET, HEAD\r\nContent-Type: text/plain\r\nContent-Length: {}\r\n\
             Connection: close\r\n\r\n{text}",
            self.status,
            self.text.len() + self.filler,
        )
        .into_bytes();
        // The odd bytes travel with the head, so that a small page takes one write.
        first.extend(&FILLER[..filler % FILLER.len()]);
        timeout(PATIENCE, stream.write_all(&first)).await??;
        for _ in 0..filler / FILLER.len() {
            timeout(PATIENCE, stream.write_all(&FILLER)).await??;
        }
        Ok(())
    }
}
