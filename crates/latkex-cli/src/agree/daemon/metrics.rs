//! The status in Prometheus's text format, over HTTP.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::convert::Infallible;
use std::fmt::{self, Display};
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{self, JoinHandle};
use tokio::time::sleep;

use crate::agree::connection::within;
use crate::agree::status::{PeerStatus, State, Status};

/// Past this, the oldest connection is dropped.
const MOST_CONNECTIONS: usize = 32;
const MOST_REQUEST_BYTES: usize = 8192;
const PATIENCE: Duration = Duration::from_secs(10);
/// A page serves for this many times as long as it took to make, which bounds what scrapers cost.
const REUSE: u32 = 10;

pub(super) async fn serve(
    socket: TcpListener,
    status: impl Fn() -> Status + 'static,
) -> Infallible {
    let latest = RefCell::new((Instant::now(), Rc::<str>::from("")));
    let page = Rc::new(move || {
        let (until, page) = &mut *latest.borrow_mut();
        let start = Instant::now();
        if *until <= start {
            *page = Page(&status()).to_string().into();
            *until = start + start.elapsed() * REUSE;
        }
        Rc::clone(page)
    });
    let mut open = VecDeque::<JoinHandle<_>>::new();
    loop {
        task::yield_now().await;
        let Ok((stream, _)) = socket.accept().await else {
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        open.retain(|task| !task.is_finished());
        if open.len() >= MOST_CONNECTIONS {
            open.pop_front().inspect(|oldest| oldest.abort());
        }
        let page = Rc::clone(&page);
        open.push_back(task::spawn_local(async move {
            within(PATIENCE, answer(stream, &*page)).await
        }));
    }
}

async fn answer(mut stream: TcpStream, page: impl Fn() -> Rc<str>) -> Result<()> {
    let mut received = Vec::new();
    let (is_head, status, body) = loop {
        let more = stream.read_buf(&mut received).await?;
        ensure!(
            more > 0 && received.len() <= MOST_REQUEST_BYTES,
            "no whole request"
        );
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        if request.parse(&received)?.is_complete() {
            let path = request.path.and_then(|path| path.split('?').next());
            let (status, body) = match (request.method, path) {
                (Some("GET" | "HEAD"), Some("/metrics")) => ("200 OK", page()),
                (Some("GET" | "HEAD"), _) => ("404 Not Found", "See /metrics\n".into()),
                _ => ("501 Not Implemented", "Use GET\n".into()),
            };
            break (request.method == Some("HEAD"), status, body);
        }
    };
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\n\
         Content-Length: {}\r\nConnection: close\r\n\r\n",
        body.len()
    );
    stream.write_all(head.as_bytes()).await?;
    if !is_head {
        stream.write_all(body.as_bytes()).await?;
    }
    Ok(stream.shutdown().await?)
}

struct Page<'a>(&'a Status);

impl Display for Page<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Status {
            peers,
            revoking,
            config_error,
        } = self.0;
        for (name, help, value) in [
            ("peers", "Peers in the running config.", peers.len()),
            (
                "revocations_pending",
                "Former peers whose sinks have yet to take a random key.",
                revoking.len(),
            ),
            (
                "config_refused",
                "1 if the last reload was refused.",
                config_error.is_some().into(),
            ),
        ] {
            describe(f, name, help)?;
            writeln!(f, "latkex_agree_{name} {value}")?;
        }
        let mut each = |name, help, value: fn(&PeerStatus) -> Option<u64>| {
            describe(f, name, help)?;
            peers.iter().try_for_each(|peer| match value(peer) {
                Some(value) => writeln!(
                    f,
                    "latkex_agree_{name}{{peer={}}} {value}",
                    Label(&peer.name)
                ),
                None => Ok(()),
            })
        };
        each(
            "peer_agreed",
            "1 if the peer's sink holds an agreed key.",
            |peer| Some((peer.state == State::Agreed).into()),
        )?;
        each(
            "peer_key_age_seconds",
            "The age of the key in the peer's sink.",
            |peer| peer.key_age_seconds,
        )?;
        describe(
            f,
            "peer_info",
            "The peer's last identity key, address and error.",
        )?;
        peers.iter().try_for_each(|peer| {
            let [address, error] = [&peer.address, &peer.last_error].map(|text| Label(text.as_deref().unwrap_or("")));
            let (name, key) = (Label(&peer.name), Label(&peer.fingerprint));
            writeln!(f, "latkex_agree_peer_info{{peer={name},fingerprint={key},address={address},last_error={error}}} 1")
        })
    }
}

fn describe(f: &mut fmt::Formatter<'_>, name: &str, help: &str) -> fmt::Result {
    writeln!(
        f,
        "# HELP latkex_agree_{name} {help}\n# TYPE latkex_agree_{name} gauge"
    )
}

/// A label's value, with the three escapes that the format has.
struct Label<'a>(&'a str);

impl Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let escaped = self.0.replace('\\', r"\\").replace('"', "\\\"");
        write!(f, "\"{}\"", escaped.replace('\n', r"\n"))
    }
}
