//! Loading the config, at the start and again: all of it, or none.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{LazyLock, mpsc};
use std::thread;

use anyhow::{Result, ensure};
use tokio::sync::{oneshot, watch};

use super::driver::Driver;
use super::ledger::Ledger;
use super::metrics;
use super::port::Port;
use crate::agree::config::{self, Plan, Sources};
use crate::agree::sink::{self, Record, Sink, Target};
use crate::agree::{listener, log};
use crate::files;

pub(super) struct Keeper {
    driver: Rc<Driver>,
    config: PathBuf,
    allow_study: bool,
    ledger: Option<Ledger>,
    /// Until then, callers wait in the socket's backlog.
    configured: watch::Sender<bool>,
    listen: Port,
    metrics: Port,
    /// The folders of file sinks that have been cleared of old drafts.
    swept: HashSet<PathBuf>,
}

impl Keeper {
    pub(super) fn new(
        driver: &Rc<Driver>,
        config: &Path,
        allow_study: bool,
        ledger: Option<Ledger>,
    ) -> Self {
        let (shared, (configured, gate)) = (Rc::clone(driver), watch::channel(false));
        let listen = Port::new("listening on", move |socket| {
            let (keys, adopter) = (Rc::clone(&shared), Rc::clone(&shared));
            let adopt = move |confirmed, from| Rc::clone(&adopter).adopt(confirmed, from);
            let mut gate = gate.clone();
            async move {
                let _ = gate.wait_for(|&configured| configured).await;
                listener::serve(socket, move || keys.keyring(), adopt).await
            }
        });
        let shared = Rc::clone(driver);
        let metrics = Port::new("serving metrics on", move |socket| {
            let driver = Rc::clone(&shared);
            metrics::serve(socket, move || driver.status())
        });
        Self {
            driver: Rc::clone(driver),
            config: config.into(),
            allow_study,
            ledger,
            configured,
            listen,
            metrics,
            swept: HashSet::new(),
        }
    }

    /// Gives why the config was refused, in which case nothing has changed.
    pub(super) async fn reload(&mut self) -> Option<String> {
        let outcome = async {
            ensure!(
                !files::is_stream(&self.config),
                "it came from a pipe, and cannot be read again"
            );
            self.load().await
        };
        let outcome = outcome.await.map_err(|cause| format!("{cause:#}"));
        match &outcome {
            Ok(1) => log::line("reloaded the config: 1 peer"),
            Ok(peers) => log::line(format_args!("reloaded the config: {peers} peers")),
            Err(why) => log::line(format_args!(
                "refused the config, and kept the old one: {why}"
            )),
        }
        let error = outcome.err();
        self.driver.config_error.replace(error.clone());
        error
    }

    /// Gives the number of peers.
    pub(super) async fn load(&mut self) -> Result<usize> {
        let (path, allow_study, keyring) =
            (self.config.clone(), self.allow_study, self.driver.keyring());
        let records = self.driver.tell(|machine| machine.records());
        let read = move || {
            let plan = Plan::new(Sources::read(&path)?, allow_study, &keyring)?;
            let aliases = plan.aliases(records.iter().map(|record| &record.target));
            let current = plan.peers.iter().map(|peer| Record {
                name: peer.name.to_string(),
                target: Target::clone(&peer.target),
            });
            let records: Vec<_> = current.chain(records).collect();
            anyhow::Ok((config::warnings(&plan), plan, aliases, records))
        };
        let (warnings, plan, aliases, records) = in_background(read).await??;

        let before = self.listen.address();
        self.listen.move_to(plan.listen.as_ref()).await?;
        if let Err(cause) = self.metrics.move_to(plan.metrics.as_ref()).await {
            self.listen.move_to(before.as_ref()).await?;
            return Err(cause);
        }
        for warning in warnings {
            log::line(format_args!("warning: {warning}"));
        }
        // Before any new sink gets a key, so that no crash can leave one that is not on record.
        self.sweep(&records).await;
        self.record(records).await;
        self.driver.keyring.replace(plan.keyring.into());
        self.driver
            .tell(|machine| machine.configure(&plan.peers, &aliases));
        self.configured.send_replace(true);
        Ok(plan.peers.len())
    }

    pub(super) async fn record(&mut self, records: Vec<Record>) {
        if let Some(mut ledger) = self.ledger.take() {
            let write = move || {
                ledger.write(records);
                ledger
            };
            self.ledger = in_background(write).await.ok();
        }
    }

    async fn sweep(&mut self, records: &[Record]) {
        let mut folders = Vec::new();
        for record in records {
            if let Sink::File(path) = &record.target.sink
                && let Some(folder) = path.parent().filter(|&folder| !self.swept.contains(folder))
            {
                self.swept.insert(folder.into());
                folders.push(folder.to_owned());
            }
        }
        let _ = in_background(move || folders.iter().for_each(|folder| sink::sweep(folder))).await;
    }
}

/// Always on the same thread. The allocator keeps freed memory by thread, and parsing a large
/// config takes tens of MiB, which a pool would come to hold many times over.
async fn in_background<T: Send + 'static>(job: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    type Job = Box<dyn FnOnce() + Send>;
    static JOBS: LazyLock<mpsc::Sender<Job>> = LazyLock::new(|| {
        let (jobs, queue) = mpsc::channel::<Job>();
        thread::spawn(|| queue.into_iter().for_each(|job| job()));
        jobs
    });
    let (answer, answered) = oneshot::channel();
    // If the thread has gone, the answer's end is dropped, which is reported.
    let _ = JOBS.send(Box::new(move || _ = answer.send(job())));
    Ok(answered.await?)
}
