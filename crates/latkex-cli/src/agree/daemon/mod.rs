//! `agree run`: the machine, with real sockets, sinks and time.

mod driver;
mod keeper;
mod ledger;
mod lookups;
mod metrics;
mod port;
mod systemd;

use std::convert::Infallible;
use std::future::pending;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Result, bail};
use tokio::select;
use tokio::sync::Mutex;
use tokio::time::sleep;

use super::control::{self, Request, Socket};
use super::machine::Machine;
use super::state::StateFiles;
use super::system::Hangups;
use super::{config, log};
use crate::files;
use driver::Driver;
use keeper::Keeper;
use ledger::Ledger;

/// Revocations that end within this time are taken off the record together.
const RECORD_AFTER: Duration = Duration::from_millis(100);

/// Returns only if it cannot start.
pub(super) async fn run(config: &Path, allow_study: bool) -> Result<()> {
    let mut hangups = Hangups::catch()?;
    let state = StateFiles::of(config);
    if let Some(state) = &state {
        refuse_second(state).await?;
    }
    let ledger = state.as_ref().map(Ledger::new);
    let (earlier, mut warnings) = ledger.as_ref().map(Ledger::read).unwrap_or_default();
    let machine = Machine::new(getrandom::u64().unwrap_or_default(), earlier);
    let driver = Driver::new(machine, &config::folder_of(config)?);
    let mut keeper = Keeper::new(&driver, config, allow_study, ledger);
    // A request that comes during the first load waits for it.
    let socket = match state.as_ref().map(Socket::bind) {
        Some(socket) => socket.map_err(|cause| format!("`agree status` will not work: {cause:#}")),
        None => Err("a config from a pipe has no status, reload or revocation".into()),
    };
    let socket = socket.map_err(|warning| warnings.push(warning)).ok();
    keeper.load().await?;
    for warning in warnings {
        log::line(format_args!("warning: {warning}"));
    }
    systemd::notify("READY=1");

    let keeper = Rc::new(Mutex::new(keeper));
    let reloads = async {
        loop {
            hangups.next().await;
            reload(&keeper).await;
        }
    };
    let records = async {
        loop {
            driver.released.notified().await;
            let mut keeper = keeper.lock().await;
            keeper
                .record(driver.tell(|machine| machine.records()))
                .await;
            drop(keeper);
            sleep(RECORD_AFTER).await;
        }
    };
    let never: Infallible = select! {
        never = driver.run() => never,
        never = reloads => never,
        never = records => never,
        never = answer(socket, &driver, &keeper) => never,
        never = systemd::feed_watchdog() => never,
    };
    match never {}
}

/// Two daemons would undo each other's keys. One that is just stopping gets a moment to.
async fn refuse_second(state: &StateFiles) -> Result<()> {
    for _ in 0..20 {
        if !control::is_running(state) {
            return Ok(());
        }
        sleep(Duration::from_millis(100)).await;
    }
    bail!("a daemon is already running {}", files::name(&state.config))
}

async fn reload(keeper: &Mutex<Keeper>) -> Option<String> {
    let mut keeper = keeper.lock().await;
    systemd::notify("RELOADING=1");
    let refusal = keeper.reload().await;
    systemd::notify("READY=1");
    refusal
}

async fn answer(
    socket: Option<Socket>,
    driver: &Rc<Driver>,
    keeper: &Rc<Mutex<Keeper>>,
) -> Infallible {
    let Some(socket) = socket else {
        return pending().await;
    };
    let (driver, keeper) = (Rc::clone(driver), Rc::clone(keeper));
    let answer = move |request| {
        let (driver, keeper) = (Rc::clone(&driver), Rc::clone(&keeper));
        async move {
            anyhow::Ok(match request {
                Request::Status => serde_json::to_vec(&driver.status())?,
                Request::Reload => {
                    // In a task of its own, which ends whole even if the asker's time runs out.
                    let reload = tokio::task::spawn_local(async move { reload(&keeper).await });
                    serde_json::to_vec(&reload.await?)?
                }
            })
        }
    };
    socket.serve(answer).await
}
