//! Resolving peers' names, so that a silent name server delays nothing else.

use std::cell::RefCell;
use std::collections::HashMap;
use std::net::SocketAddr;
use std::rc::Rc;
use std::thread;
use std::time::Duration;

use anyhow::{Error, Result};
use tokio::sync::{Semaphore, oneshot, watch};
use tokio::task::spawn_local;
use tokio::time::{Instant, timeout_at};

use crate::net::Address;

/// A lookup cannot be cancelled, so each takes a thread of its own. Names that failed the last
/// time have their own share.
const THREADS: [usize; 2] = [1024, 256];
/// After this, a name's last known addresses serve.
const PATIENCE: Duration = Duration::from_secs(1);

pub(super) struct Lookups {
    names: RefCell<HashMap<Address, watch::Sender<Name>>>,
    threads: Rc<[Semaphore; 2]>,
}

#[derive(Default)]
struct Name {
    /// When the lookup that is under way began. There is at most one.
    asked: Option<Instant>,
    known: Vec<SocketAddr>,
    error: Option<String>,
}

impl Lookups {
    pub(super) fn new() -> Self {
        Self {
            names: RefCell::default(),
            threads: THREADS.map(Semaphore::new).into(),
        }
    }

    pub(super) async fn resolve(&self, address: &Address) -> Result<Vec<SocketAddr>> {
        if let Some(numeric) = address.numeric() {
            return Ok(vec![numeric]);
        }
        let name = self
            .names
            .borrow_mut()
            .entry(address.clone())
            .or_default()
            .clone();
        let mut asked = Instant::now();
        name.send_modify(|state| match state.asked {
            Some(earlier) => asked = earlier,
            None => {
                state.asked = Some(asked);
                spawn_local(look_up(
                    address.clone(),
                    name.clone(),
                    Rc::clone(&self.threads),
                ));
            }
        });
        let answered = async || _ = name.subscribe().wait_for(|name| name.asked.is_none()).await;
        let _ = timeout_at(asked + PATIENCE, answered()).await;
        if name.borrow().known.is_empty() {
            answered().await;
        }
        let name = name.borrow();
        match &name.error {
            Some(error) if name.known.is_empty() => Err(Error::msg(error.clone())),
            _ => Ok(name.known.clone()),
        }
    }
}

async fn look_up(address: Address, name: watch::Sender<Name>, threads: Rc<[Semaphore; 2]>) {
    let failed = name.borrow().error.is_some();
    let _turn = threads[usize::from(failed)].acquire().await;
    let outcome: Result<_> = async {
        let (answer, answered) = oneshot::channel();
        thread::Builder::new().spawn(move || _ = answer.send(address.resolve_blocking()))?;
        answered.await?
    }
    .await;
    name.send_modify(|name| {
        name.asked = None;
        name.error =
            (outcome.map(|found| name.known = found).err()).map(|cause| format!("{cause:#}"));
    });
}
