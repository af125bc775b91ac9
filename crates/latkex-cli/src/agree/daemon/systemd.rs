//! Telling systemd how the daemon is, as `sd_notify(3)` describes.

use std::convert::Infallible;
use std::env;
use std::future::pending;
use std::time::Duration;

use tokio::time::sleep;

use crate::agree::system;

pub(super) fn notify(state: &str) {
    if let Some(socket) = env::var_os("NOTIFY_SOCKET") {
        // If nobody hears it, the unit times out and says so.
        let _ = system::send_datagram(&socket, state.as_bytes());
    }
}

/// It runs on the thread that makes every decision, so it falls silent if that one does.
pub(super) async fn feed_watchdog() -> Infallible {
    let number = |name| env::var(name).ok()?.parse::<u64>().ok();
    let is_ours = number("WATCHDOG_PID").is_none_or(|pid| pid == u64::from(std::process::id()));
    let Some(limit) = number("WATCHDOG_USEC").filter(|&limit| is_ours && limit > 0) else {
        return pending().await;
    };
    loop {
        notify("WATCHDOG=1");
        sleep(Duration::from_micros(limit / 3)).await;
    }
}
