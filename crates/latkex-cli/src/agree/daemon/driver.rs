//! Carries out what the machine decides, and tells it what came of that.

use std::cell::RefCell;
use std::collections::HashMap;
use std::convert::Infallible;
use std::future::pending;
use std::net::IpAddr;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Error, Result};
use tokio::select;
use tokio::sync::Notify;
use tokio::task::spawn_local;
use tokio::time::sleep_until;

use super::lookups::Lookups;
use crate::agree::connection::{Confirmed, Connection, is_rejection};
use crate::agree::keyring::Keyring;
use crate::agree::log;
use crate::agree::machine::{Action, Caller, Event, LinkId, Machine};
use crate::agree::sink::Sinks;
use crate::agree::status::Status;
use crate::net::Address;

pub(super) struct Driver {
    pub(super) keyring: RefCell<Arc<Keyring>>,
    pub(super) config_error: RefCell<Option<String>>,
    /// Told when a sink need no longer be recorded.
    pub(super) released: Notify,
    machine: RefCell<Machine>,
    started: Instant,
    /// Told when the machine may have something to do.
    stirred: Notify,
    links: RefCell<HashMap<LinkId, Rc<Orders>>>,
    sinks: Rc<Sinks>,
    lookups: Lookups,
}

/// From the machine to a connection's task.
#[derive(Default)]
struct Orders {
    send: Notify,
    close: Notify,
}

impl Driver {
    /// Sink programs run in `folder`.
    pub(super) fn new(machine: Machine, folder: &Path) -> Rc<Self> {
        Rc::new(Self {
            keyring: RefCell::default(),
            config_error: RefCell::default(),
            released: Notify::new(),
            machine: machine.into(),
            started: Instant::now(),
            stirred: Notify::new(),
            links: RefCell::default(),
            sinks: Sinks::new(folder).into(),
            lookups: Lookups::new(),
        })
    }

    pub(super) fn tell<T>(&self, news: impl FnOnce(&mut Machine) -> T) -> T {
        self.stirred.notify_one();
        news(self.machine.borrow_mut().at(self.started.elapsed()))
    }

    pub(super) fn keyring(&self) -> Arc<Keyring> {
        self.keyring.borrow().clone()
    }

    pub(super) fn status(&self) -> Status {
        Status {
            config_error: self.config_error.borrow().clone(),
            ..self.tell(|machine| machine.status())
        }
    }

    pub(super) async fn run(self: &Rc<Self>) -> Infallible {
        let driver = Rc::clone(self);
        let watch =
            Rc::clone(&self.sinks).watch(move |target| driver.tell(|machine| machine.lost(target)));
        let obey = async {
            loop {
                let (actions, deadline) = {
                    let mut machine = self.machine.borrow_mut();
                    (
                        machine.at(self.started.elapsed()).take_actions(),
                        machine.deadline(),
                    )
                };
                actions.into_iter().for_each(|action| self.perform(action));
                let due = async {
                    match deadline {
                        Some(deadline) => sleep_until((self.started + deadline).into()).await,
                        None => pending().await,
                    }
                };
                select! { () = self.stirred.notified() => {}, () = due => {} }
            }
        };
        select! { never = watch => never, never = obey => never }
    }

    /// Takes over a connection that the listener has confirmed.
    pub(super) async fn adopt(self: Rc<Self>, confirmed: Confirmed, from: IpAddr) {
        let Confirmed {
            connection,
            pair,
            key,
            began,
        } = confirmed;
        let (began, address) = (began - self.started, from.to_canonical().to_string());
        let caller = Caller {
            pair,
            key,
            began,
            address,
        };
        if let Some(link) = self.tell(|machine| machine.called(caller)) {
            let orders = self.open(link);
            self.carry(link, &orders, self.converse(link, &orders, connection))
                .await;
        }
    }

    fn perform(self: &Rc<Self>, action: Action) {
        let driver = Rc::clone(self);
        match action {
            Action::Dial(link, endpoint) => {
                let orders = self.open(link);
                spawn_local(async move {
                    driver
                        .carry(link, &orders, driver.dial(link, &orders, &endpoint))
                        .await;
                });
            }
            Action::Send(link) => {
                _ = (self.links.borrow().get(&link)).map(|to| to.send.notify_one())
            }
            Action::Close(link) => {
                _ = (self.links.borrow_mut().remove(&link)).map(|to| to.close.notify_one())
            }
            Action::Deliver(delivery) => {
                spawn_local(async move {
                    let outcome = driver.sinks.deliver(&delivery).await;
                    driver.tell(|machine| machine.delivered(&delivery.target, outcome));
                });
            }
            Action::Release(target) => {
                self.sinks.forget(&target);
                self.released.notify_one();
            }
            Action::Log(line) => log::line(line),
        }
    }

    fn open(&self, link: LinkId) -> Rc<Orders> {
        Rc::clone(self.links.borrow_mut().entry(link).or_default())
    }

    /// Runs a connection until it fails or is closed. A frame that was ordered first still goes.
    async fn carry(
        &self,
        link: LinkId,
        orders: &Orders,
        work: impl Future<Output = Result<Infallible>>,
    ) {
        let cause = select! {
            biased;
            Err(cause) = work => cause,
            () = orders.close.notified() => return,
        };
        self.tell(|machine| machine.on(link, ending(&cause)));
    }

    async fn dial(&self, link: LinkId, orders: &Orders, endpoint: &Address) -> Result<Infallible> {
        // Boxed, so that a connection does not keep the room for all its life.
        let exchange = Box::pin(async {
            let addresses = self.lookups.resolve(endpoint).await?;
            let mut connection = Connection::dial(&addresses, self.keyring(), link.pair).await?;
            self.tell(|machine| machine.on(link, Event::Connected));
            connection.send().await?;
            connection.receive().await?;
            self.tell(|machine| machine.on(link, Event::Replied));
            anyhow::Ok(connection)
        });
        self.converse(link, orders, exchange.await?).await
    }

    /// From here on, the two ends take turns, and each sends only when its machine says so.
    async fn converse(
        &self,
        link: LinkId,
        orders: &Orders,
        mut connection: Connection,
    ) -> Result<Infallible> {
        loop {
            select! {
                biased;
                () = orders.send.notified() => connection.send().await?,
                cause = connection.hang_up() => return Err(cause),
            }
            let event = (connection.receive().await?).map_or(Event::Pinged, Event::Acknowledged);
            self.tell(|machine| machine.on(link, event));
        }
    }
}

fn ending(cause: &Error) -> Event {
    match is_rejection(cause) {
        true => Event::Rejected(format!("{cause:#}")),
        false => Event::Broke(format!("{cause:#}")),
    }
}
