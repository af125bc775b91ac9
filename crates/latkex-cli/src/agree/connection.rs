//! One exchange, and then its pings, over one socket. The caller keeps the time.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, anyhow, bail};
use getrandom::SysRng;
use latkex::ake::agree::{Call, Failure, HEADER_BYTES, MAX_FRAME_BYTES};
use latkex::catalog::Entry;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::keyring::{Claims, Keyring, Pair};
use super::sink::Key;
use super::timing::HANDSHAKE;

pub(super) struct Connection {
    stream: TcpStream,
    protocol: &'static Entry,
    /// Boxed, since a task keeps room for each place that a connection is moved to.
    call: Box<Call>,
    /// The answer to the last frame, until it is sent.
    answer: Vec<u8>,
}

/// A caller that has proved who it is. Its acknowledgement is the connection's next frame.
pub(super) struct Confirmed {
    pub(super) connection: Connection,
    pub(super) pair: Pair,
    pub(super) key: Key,
    /// When its hello came.
    pub(super) began: Instant,
}

/// A connection that has been accepted, and has proved nothing.
pub(super) struct Stranger {
    stream: TcpStream,
    protocol: &'static Entry,
}

impl Connection {
    /// Its next frame is the hello. An address that stays silent gets only its share of the time.
    pub(super) async fn dial(
        addresses: &[SocketAddr],
        keyring: Arc<Keyring>,
        pair: Pair,
    ) -> Result<Self> {
        let mut stream = Err(ErrorKind::AddrNotAvailable.into());
        for address in addresses {
            let share = HANDSHAKE / addresses.len() as u32;
            let connected = timeout(share, TcpStream::connect(address)).await;
            stream = connected.unwrap_or_else(|_| Err(ErrorKind::TimedOut.into()));
            if stream.is_ok() {
                break;
            }
        }
        let stream = without_delay(stream.context("cannot connect")?);
        let (protocol, call, answer) = keyring.dial(pair)?;
        let call = call.into();
        Ok(Self {
            stream,
            protocol,
            call,
            answer,
        })
    }

    /// Sends the answer to the last frame, or else a ping.
    pub(super) async fn send(&mut self) -> Result<()> {
        let frame = match std::mem::take(&mut self.answer) {
            answer if answer.is_empty() => self.call.ping().unwrap_or_default(),
            answer => answer,
        };
        self.stream.write_all(&frame).await.map_err(lost)
    }

    /// Takes the next frame, and gives the key if that confirms it.
    pub(super) async fn receive(&mut self) -> Result<Option<Key>> {
        let header = read_header(&mut self.stream).await?;
        let frame = read_rest(&mut self.stream, self.protocol, header).await?;
        let response = self.call.receive(&frame, &mut SysRng).map_err(rejected)?;
        self.answer = response.frame;
        Ok(response.key.map(|key| Key::new(key.as_bytes())))
    }

    /// While it is this end's turn, waits for the other to hang up. It may be cancelled.
    pub(super) async fn hang_up(&mut self) -> Error {
        match self.stream.read_u8().await {
            Ok(_) => anyhow!("the peer spoke out of turn"),
            Err(error) => lost(error),
        }
    }
}

impl Stranger {
    pub(super) fn new(stream: TcpStream, keyring: &Keyring) -> Self {
        Self {
            stream: without_delay(stream),
            protocol: keyring.first_protocol(),
        }
    }

    /// Runs the exchange up to its acknowledgement. After a failure, the stranger is to be refused.
    pub(super) async fn confirm(
        mut self,
        keyring: impl Fn() -> Arc<Keyring>,
    ) -> Result<Confirmed, (Error, Self)> {
        let claims = Claims::new();
        let exchange = within(HANDSHAKE, async {
            let header = read_header(&mut self.stream).await?;
            self.protocol = keyring().protocol_of(&header);
            let hello = read_rest(&mut self.stream, self.protocol, header).await?;
            let began = Instant::now();
            let (own, mut call, reply) = keyring()
                .answer(self.protocol, &hello, &claims)
                .map_err(rejected)?;
            drop(hello);
            self.stream.write_all(&reply).await.map_err(lost)?;
            drop(reply);
            let header = read_header(&mut self.stream).await?;
            let confirm = read_rest(&mut self.stream, self.protocol, header).await?;
            let response = call.receive(&confirm, &mut SysRng).map_err(rejected)?;
            let (Some(key), Some(peer)) = (response.key, call.peer()) else {
                bail!("the exchange gave no key");
            };
            Ok((
                Box::new(call),
                response.frame,
                Pair { own, peer },
                key,
                began,
            ))
        });
        match exchange.await {
            Ok((call, answer, pair, key, began)) => {
                let Self { stream, protocol } = self;
                let connection = Connection {
                    stream,
                    protocol,
                    call,
                    answer,
                };
                let key = Key::new(key.as_bytes());
                Ok(Confirmed {
                    connection,
                    pair,
                    key,
                    began,
                })
            }
            Err(cause) => Err((claims.explain(cause), self)),
        }
    }

    /// Tells the dialler if it was at fault, so that it can say more than "connection closed".
    pub(super) async fn refuse(mut self, cause: &Error) {
        if !is_rejection(cause) {
            return;
        }
        let _ = within(Duration::from_secs(1), async {
            self.stream.write_all(&Call::refusal(self.protocol)).await?;
            self.stream.shutdown().await?;
            // Closing with bytes unread resets the connection, which can discard the refusal.
            let mut rest = (&mut self.stream).take(MAX_FRAME_BYTES as u64);
            Ok(tokio::io::copy(&mut rest, &mut tokio::io::sink()).await?)
        })
        .await;
    }
}

/// Whether the exchange itself failed, rather than the connection.
pub(super) fn is_rejection(cause: &Error) -> bool {
    cause.is::<Failure>()
}

pub(super) async fn within<T>(limit: Duration, work: impl Future<Output = Result<T>>) -> Result<T> {
    let timed_out = |_| anyhow!("timed out at the limit of {} s", limit.as_secs());
    timeout(limit, work).await.map_err(timed_out)?
}

/// Without its source, which would say the same again.
fn rejected(failure: Failure) -> Error {
    Error::msg(failure)
}

fn without_delay(stream: TcpStream) -> TcpStream {
    // Only speed depends on it.
    let _ = stream.set_nodelay(true);
    stream
}

async fn read_header(stream: &mut TcpStream) -> Result<[u8; HEADER_BYTES]> {
    let mut header = [0; HEADER_BYTES];
    stream.read_exact(&mut header).await.map_err(lost)?;
    Ok(header)
}

/// The whole frame.
async fn read_rest(
    stream: &mut TcpStream,
    protocol: &Entry,
    header: [u8; HEADER_BYTES],
) -> Result<Vec<u8>> {
    let mut frame = header.to_vec();
    frame.resize(Call::frame_bytes(protocol, &header).map_err(rejected)?, 0);
    let body = &mut frame[HEADER_BYTES..];
    stream.read_exact(body).await.map_err(lost)?;
    Ok(frame)
}

fn lost(error: io::Error) -> Error {
    match error.kind() {
        ErrorKind::UnexpectedEof => anyhow!("the peer closed the connection"),
        _ => Error::new(error).context("the connection broke"),
    }
}
