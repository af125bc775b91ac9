//! Clients that call a site for a given time.

use std::time::Duration;

use anyhow::{Context, Result};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until, timeout};

use super::site::Site;
use crate::tls::server::PATIENCE;

/// The most clients, up to `wanted`, that all finish a connection in about `time`, and how long
/// they take for it. More could not be measured in that time.
pub(super) async fn fit(
    site: &Site,
    page: usize,
    time: Duration,
    wanted: u32,
) -> Result<(u32, Duration)> {
    let mut clients = 1;
    loop {
        let start = Instant::now();
        latencies(site, page, Duration::ZERO, clients, None).await?;
        let wave = start.elapsed();
        if clients == wanted || 2 * wave > time {
            return Ok((clients, wave));
        }
        clients = wanted.min(2 * clients);
    }
}

/// Connections a second, from clients that never pause.
pub(super) async fn throughput(
    site: &Site,
    page: usize,
    time: Duration,
    clients: u32,
) -> Result<f64> {
    let start = Instant::now();
    let connections = latencies(site, page, time, clients, None).await?.len();
    Ok(connections as f64 / start.elapsed().as_secs_f64())
}

/// The time that each connection took, from before TCP's handshake to the page's end. There is at
/// least one.
///
/// With a `pace`, the clients take turns to start that many connections a second. Without one,
/// they all start at once.
pub(super) async fn latencies(
    site: &Site,
    page: usize,
    time: Duration,
    clients: u32,
    pace: Option<f64>,
) -> Result<Vec<Duration>> {
    let (start, mut tasks) = (Instant::now(), JoinSet::new());
    let gap = pace.map_or(Duration::ZERO, |pace| Duration::from_secs_f64(pace.recip()));
    for client in (0..clients).take_while(|&client| gap * client <= time) {
        let site = site.clone();
        tasks.spawn(async move {
            let mut latencies: Vec<Duration> = Vec::new();
            for turn in (client..).step_by(clients as usize) {
                let due = gap * turn;
                // It starts no connection that would end late, if it took as long as its last.
                let last = latencies.last();
                if last.is_some_and(|&last| due.max(start.elapsed()) + last > time) {
                    break;
                }
                if due > start.elapsed() {
                    sleep_until(start + due).await;
                }
                let began = Instant::now();
                timeout(PATIENCE, site.fetch(page))
                    .await
                    .context("a connection took over 10 s")??;
                latencies.push(began.elapsed());
            }
            anyhow::Ok(latencies)
        });
    }
    let each: Result<Vec<_>> = tasks.join_all().await.into_iter().collect();
    Ok(each?.concat())
}
