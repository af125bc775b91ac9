//! One link over one socket, and its deadlines.

use std::cell::RefCell;
use std::io::{self, ErrorKind};
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow};
use getrandom::SysRng;
use latkex::ake::Fingerprint;
use latkex::ake::agree::{Failure, HEADER_BYTES, Host, Link, MAX_FRAME_BYTES, Response};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};

use super::sink::Key;
use crate::net::Address;

/// From dialling or accepting to the last frame.
pub(super) const HANDSHAKE: Duration = Duration::from_secs(10);
const PING_EVERY: Duration = Duration::from_secs(3);
const ECHO_WITHIN: Duration = Duration::from_secs(5);
const PAUSE_MS: std::ops::Range<u64> = 200..2000;

// The worst case: the path heals just as a doomed attempt, or a wait for an echo, begins.
const _: () = assert!(PING_EVERY.as_secs() + ECHO_WITHIN.as_secs() <= HANDSHAKE.as_secs());
const _: () = assert!(HANDSHAKE.as_secs() + PAUSE_MS.end / 1000 < 15);

pub(super) type SharedHost = Rc<RefCell<Host>>;

pub(super) struct Connection {
    stream: TcpStream,
    host: SharedHost,
    link: Link,
}

pub(super) struct Confirmed {
    pub(super) peer: Fingerprint,
    pub(super) key: Key,
    /// The listener's acknowledgement, to send once the key is installed.
    pub(super) answer: Vec<u8>,
}

pub(super) struct FailedDial {
    pub(super) cause: Error,
    /// Whether the listener may have installed a key.
    pub(super) unacknowledged: bool,
}

impl Connection {
    pub(super) fn accepted(stream: TcpStream, host: &SharedHost) -> Self {
        Self::new(stream, host, Link::listening())
    }

    pub(super) async fn dial(
        address: &Address,
        host: &SharedHost,
        peer: &Fingerprint,
    ) -> Result<(Self, Confirmed), FailedDial> {
        let mut unacknowledged = false;
        let outcome = within(HANDSHAKE, async {
            let stream = open(address).await?;
            let (link, hello) = host.borrow().dial(peer, &mut SysRng)?;
            let mut connection = Self::new(stream, host, link);
            connection.send(&hello).await?;
            let confirm = connection.receive().await?.frame;
            unacknowledged = true;
            connection.send(&confirm).await?;
            let confirmed = connection.confirm().await?;
            Ok((connection, confirmed))
        });
        outcome.await.map_err(|cause| FailedDial {
            unacknowledged: unacknowledged && cause.downcast_ref() != Some(&Failure::Refused),
            cause,
        })
    }

    /// Exchanges frames until the key is confirmed.
    pub(super) async fn confirm(&mut self) -> Result<Confirmed> {
        loop {
            let Response { key, frame, .. } = self.receive().await?;
            if let (Some(key), Some(peer)) = (key, self.link.peer()) {
                return Ok(Confirmed {
                    peer,
                    key: Key::new(key.as_bytes()),
                    answer: frame,
                });
            }
            self.send(&frame).await?;
        }
    }

    /// The dialler's side of a confirmed link. Returns why it died.
    pub(super) async fn send_pings(&mut self) -> Error {
        loop {
            sleep(PING_EVERY).await;
            let ping = self.link.ping().unwrap_or_default();
            let echo = within(ECHO_WITHIN, async {
                self.send(&ping).await?;
                self.receive().await
            });
            if let Err(cause) = echo.await {
                return cause;
            }
        }
    }

    /// The listener's side of a confirmed link. Returns why it died.
    pub(super) async fn answer_pings(&mut self) -> Error {
        loop {
            let echo = within(PING_EVERY + ECHO_WITHIN, async {
                let response = self.receive().await?;
                self.send(&response.frame).await
            });
            if let Err(cause) = echo.await {
                return cause;
            }
        }
    }

    /// Tells the dialler if it was at fault, so that it can say more than "connection closed".
    pub(super) async fn refuse(mut self, cause: &Error) {
        if matches!(cause.downcast_ref(), None | Some(Failure::Superseded)) {
            return;
        }
        let refusal = self.host.borrow().refusal();
        let _ = within(Duration::from_secs(1), async {
            self.send(&refusal).await?;
            self.stream.shutdown().await?;
            // Closing with bytes unread resets the connection, which can discard the refusal.
            let mut rest = (&mut self.stream).take(MAX_FRAME_BYTES as u64);
            Ok(tokio::io::copy(&mut rest, &mut tokio::io::sink()).await?)
        })
        .await;
    }

    pub(super) async fn send(&mut self, frame: &[u8]) -> Result<()> {
        self.stream.write_all(frame).await.map_err(lost)
    }

    fn new(stream: TcpStream, host: &SharedHost, link: Link) -> Self {
        // Only speed depends on it.
        let _ = stream.set_nodelay(true);
        Self {
            stream,
            host: Rc::clone(host),
            link,
        }
    }

    async fn receive(&mut self) -> Result<Response> {
        let mut header = [0; HEADER_BYTES];
        self.stream.read_exact(&mut header).await.map_err(lost)?;
        let mut frame = header.to_vec();
        frame.resize(self.host.borrow().frame_bytes(&header)?, 0);
        let body = &mut frame[HEADER_BYTES..];
        self.stream.read_exact(body).await.map_err(lost)?;
        let mut host = self.host.borrow_mut();
        Ok(host.receive(&mut self.link, &frame, &mut SysRng)?)
    }
}

/// How long to wait before dialling again. It is random, so that two diallers part ways.
pub(super) fn pause() -> Duration {
    let random = getrandom::u64().unwrap_or_default();
    Duration::from_millis(PAUSE_MS.start + random % (PAUSE_MS.end - PAUSE_MS.start))
}

pub(super) async fn within<T>(limit: Duration, work: impl Future<Output = Result<T>>) -> Result<T> {
    let timed_out = |_| anyhow!("timed out at the limit of {} s", limit.as_secs());
    timeout(limit, work).await.map_err(timed_out)?
}

/// Tries each address of the name in turn. One that stays silent gets only its share of the time.
async fn open(address: &Address) -> Result<TcpStream> {
    let candidates = address.resolve().await?;
    let mut failure = ErrorKind::AddrNotAvailable.into();
    for candidate in &candidates {
        let share = HANDSHAKE / candidates.len() as u32;
        match timeout(share, TcpStream::connect(candidate)).await {
            Ok(Ok(stream)) => return Ok(stream),
            Ok(Err(error)) => failure = error,
            Err(elapsed) => failure = elapsed.into(),
        }
    }
    Err(failure).context("cannot connect")
}

fn lost(error: io::Error) -> Error {
    match error.kind() {
        ErrorKind::UnexpectedEof => anyhow!("the peer closed the connection"),
        _ => Error::new(error).context("the connection broke"),
    }
}
