//! Accepting connections from anyone, within bounds that strangers cannot exhaust.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::convert::Infallible;
use std::fmt::Display;
use std::io::ErrorKind;
use std::net::{IpAddr, Ipv6Addr};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::task::{self, AbortHandle};
use tokio::time::{Instant, sleep};

use super::connection::{Confirmed, Stranger};
use super::keyring::Keyring;
use super::log;

/// Unauthenticated connections at a time: half of the usual limit on open files.
const MOST_PENDING: usize = 512;
const LOG_LINES: u32 = 10;
const LOG_WINDOW: Duration = Duration::from_secs(10);

/// Gives each connection that confirms a key to `adopt`, which has to acknowledge it.
pub(super) async fn serve<F: Future<Output = ()> + 'static>(
    socket: TcpListener,
    keyring: impl Fn() -> Arc<Keyring> + Clone + 'static,
    adopt: impl Fn(Confirmed, IpAddr) -> F + Clone + 'static,
) -> Infallible {
    let pending = Rc::new(RefCell::new(Pending::<AbortHandle>::default()));
    let log = Rc::new(RefCell::new(Log::default()));
    let evict = || pending.borrow_mut().evict().map(|task| task.abort());
    let mut id = 0;
    loop {
        // Each connection gets its turn before the next one can push it out.
        task::yield_now().await;
        let (stream, from) = match socket.accept().await {
            Ok(accepted) => accepted,
            Err(error) if error.kind() == ErrorKind::ConnectionAborted => continue,
            Err(error) => {
                // Most likely out of descriptors. That is reported even when nobody is calling,
                // so the last connection, which may be the only honest one, stays.
                log.borrow_mut()
                    .note(format_args!("cannot accept a connection: {error}"));
                if pending.borrow().len() > 1 {
                    evict();
                } else {
                    sleep(Duration::from_millis(100)).await;
                }
                continue;
            }
        };
        if pending.borrow().len() >= MOST_PENDING {
            evict();
            log.borrow_mut()
                .note("too many connections are pending: dropped the oldest of the busiest source");
        }
        id += 1;
        let (stranger, keyring) = (Stranger::new(stream, &keyring()), keyring.clone());
        let (waiting, log, adopt) = (Rc::clone(&pending), Rc::clone(&log), adopt.clone());
        let task = task::spawn_local(async move {
            // Boxed, so that a peer's connection does not keep the room for all its life.
            match Box::pin(stranger.confirm(keyring)).await {
                Ok(confirmed) => {
                    waiting.borrow_mut().remove(from.ip(), id);
                    adopt(confirmed, from.ip()).await;
                }
                Err((cause, stranger)) => {
                    log.borrow_mut()
                        .note(format_args!("no key with {from}: {cause:#}"));
                    stranger.refuse(&cause).await;
                    waiting.borrow_mut().remove(from.ip(), id);
                }
            }
        });
        pending
            .borrow_mut()
            .insert(from.ip(), id, task.abort_handle());
    }
}

/// The unauthenticated connections, by source and then by age.
struct Pending<T> {
    sources: HashMap<IpAddr, BTreeMap<u64, T>>,
    len: usize,
}

impl<T> Default for Pending<T> {
    fn default() -> Self {
        Self {
            sources: HashMap::new(),
            len: 0,
        }
    }
}

impl<T> Pending<T> {
    fn len(&self) -> usize {
        self.len
    }

    fn insert(&mut self, from: IpAddr, id: u64, task: T) {
        self.sources
            .entry(source(from))
            .or_default()
            .insert(id, task);
        self.len += 1;
    }

    fn remove(&mut self, from: IpAddr, id: u64) -> Option<T> {
        let tasks = self.sources.get_mut(&source(from))?;
        let task = tasks.remove(&id)?;
        if tasks.is_empty() {
            self.sources.remove(&source(from));
        }
        self.len -= 1;
        Some(task)
    }

    /// Takes the oldest of the source that has most, so that a flood pushes out only itself.
    fn evict(&mut self) -> Option<T> {
        let ranked = self
            .sources
            .iter()
            .filter_map(|(&from, tasks)| Some((tasks.len(), Reverse(*tasks.keys().next()?), from)));
        let (_, Reverse(id), from) = ranked.max()?;
        self.remove(from, id)
    }
}

/// One IPv6 host commonly has a whole /64.
fn source(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

/// The lines that strangers can cause, which must not fill the disk.
#[derive(Default)]
struct Log {
    window_end: Option<Instant>,
    lines: u32,
}

impl Log {
    fn note(&mut self, line: impl Display) {
        let now = Instant::now();
        if self.window_end.is_none_or(|end| now >= end) {
            (self.window_end, self.lines) = (Some(now + LOG_WINDOW), 0);
        }
        if self.lines < LOG_LINES {
            log::line(line);
            self.lines += 1;
            if self.lines == LOG_LINES {
                log::line("further failed connections are not logged for a few seconds");
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Pending;

    #[test]
    fn a_flood_evicts_only_itself() {
        let mut pending = Pending::default();
        let sources = [
            "192.0.2.1",
            "2001:db8::1",
            "2001:db8::2",
            "::ffff:192.0.2.2",
            "2001:db8::3",
        ];
        for (id, from) in (0..).zip(sources) {
            pending.insert(from.parse().unwrap(), id, id);
        }
        let order: Vec<_> = std::iter::from_fn(|| pending.evict()).collect();
        assert_eq!((order, pending.len()), (vec![1, 2, 0, 3, 4], 0));
    }
}
