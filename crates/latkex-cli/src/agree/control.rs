//! The daemon's Unix socket, which only its own user can open. A request is one letter, and its
//! answer is JSON.

use std::convert::Infallible;
use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{FileTypeExt, PermissionsExt};
use std::os::unix::net;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{UnixListener, UnixStream};
use tokio::task::spawn_local;
use tokio::time::sleep;

use super::connection::within;
use super::state::StateFiles;
use crate::files;

const STATUS_WITHIN: Duration = Duration::from_secs(10);
const RELOAD_WITHIN: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
pub(super) enum Request {
    /// Answered with a `Status`.
    Status = b's' as isize,
    /// Answered with why the config was refused, or null.
    Reload = b'r' as isize,
}

pub(super) struct Socket {
    listener: UnixListener,
    path: PathBuf,
}

impl Socket {
    /// Takes the first place that it can. It replaces the socket of a daemon that was killed.
    pub(super) fn bind(state: &StateFiles) -> Result<Self> {
        let bind = |path: PathBuf| -> Result<Self> {
            if (path.symlink_metadata()).is_ok_and(|found| found.file_type().is_socket()) {
                let _ = fs::remove_file(&path);
            }
            let bound = by_short_name(&path, |path| UnixListener::bind(path));
            let listener = bound.with_context(|| format!("cannot make {}", files::name(&path)))?;
            fs::set_permissions(&path, Permissions::from_mode(0o600))?;
            Ok(Self { listener, path })
        };
        let (beside, in_state) = state.sockets();
        bind(beside).or_else(|cause| in_state.map_or(Err(cause), bind))
    }

    pub(super) async fn serve<F: Future<Output = Result<Vec<u8>>>>(
        &self,
        answer: impl Fn(Request) -> F + Clone + 'static,
    ) -> Infallible {
        loop {
            let Ok((mut stream, _)) = self.listener.accept().await else {
                sleep(Duration::from_millis(100)).await;
                continue;
            };
            let answer = answer.clone();
            spawn_local(within(RELOAD_WITHIN, async move {
                let asked = stream.read_u8().await?;
                let request = [Request::Status, Request::Reload]
                    .into_iter()
                    .find(|&r| r as u8 == asked);
                let answer = answer(request.context("unknown request")?).await?;
                Ok(stream.write_all(&answer).await?)
            }));
        }
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

pub(super) fn is_running(state: &StateFiles) -> bool {
    matches!(connect(state), Ok(Some(_)))
}

/// Asks the config's daemon, if one is running.
pub(super) async fn ask<T: DeserializeOwned>(config: &Path, request: Request) -> Result<Option<T>> {
    let Some(stream) = StateFiles::of(config).map_or(Ok(None), |state| connect(&state))? else {
        return Ok(None);
    };
    let limit = match request {
        Request::Status => STATUS_WITHIN,
        Request::Reload => RELOAD_WITHIN,
    };
    let answer = within(limit, async {
        stream.set_nonblocking(true)?;
        let (mut stream, mut answer) = (UnixStream::from_std(stream)?, Vec::new());
        stream.write_u8(request as u8).await?;
        stream.read_to_end(&mut answer).await?;
        Ok(Some(serde_json::from_slice(&answer)?))
    });
    answer.await.context("the daemon gave no answer")
}

fn connect(state: &StateFiles) -> Result<Option<net::UnixStream>> {
    let mut denied = None;
    for path in state.sockets_to_try() {
        match by_short_name(&path, |path| net::UnixStream::connect(path)) {
            Ok(stream) => return Ok(Some(stream)),
            // A folder that this user cannot search says nothing about this config.
            Err(error) if error.kind() == ErrorKind::PermissionDenied && path.exists() => {
                denied = Some(path)
            }
            Err(_) => {}
        }
    }
    match denied {
        Some(path) => bail!("only the daemon's user may open {}", files::name(&path)),
        None => Ok(None),
    }
}

/// A socket's path may have only about 100 bytes. On Linux, an open folder has a short one.
fn by_short_name<T>(path: &Path, open: impl Fn(&Path) -> io::Result<T>) -> io::Result<T> {
    match (open(path), path.parent(), path.file_name()) {
        (Err(error), Some(folder), Some(name)) if error.kind() == ErrorKind::InvalidInput => {
            let folder = File::open(folder)?;
            open(&Path::new(&format!("/proc/self/fd/{}", folder.as_raw_fd())).join(name))
        }
        (outcome, ..) => outcome,
    }
}
