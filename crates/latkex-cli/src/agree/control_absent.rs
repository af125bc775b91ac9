//! Stands in for `control` on a system without Unix sockets.

use std::convert::Infallible;
use std::path::Path;

use anyhow::{Result, bail};

use super::state::StateFiles;

pub(super) enum Request {
    Status,
    Reload,
}

pub(super) enum Socket {}

impl Socket {
    pub(super) fn bind(_: &StateFiles) -> Result<Self> {
        bail!("this system has no Unix sockets")
    }

    pub(super) async fn serve<F>(&self, _: impl Fn(Request) -> F) -> Infallible {
        match *self {}
    }
}

pub(super) fn is_running(_: &StateFiles) -> bool {
    false
}

pub(super) async fn ask<T>(_: &Path, _: Request) -> Result<Option<T>> {
    Ok(None)
}
