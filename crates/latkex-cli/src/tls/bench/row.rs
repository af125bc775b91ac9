//! The figures for one group and certificate.

use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use super::load;
use super::site::Site;
use crate::output;
use crate::tls::groups;

pub(super) const BASELINE: &str = "X25519";
pub(super) const ROUNDS: u32 = 7;
const PAGE_BYTES: [usize; 4] = [1, 1 << 10, 10 << 10, 100 << 10];
/// The page of 1 KiB, with which latency is measured and groups are compared.
const USUAL_PAGE: usize = 1;
/// The paper's load, as a share of the most that the server can do.
const LOAD: f64 = 0.7;

/// A row's samples so far.
pub(super) struct Bench {
    pub(super) site: Site,
    pub(super) clients: u32,
    /// Fewer than [`ROUNDS`] if the clients need longer ones.
    pub(super) rounds: u32,
    /// For each figure in a round.
    time: Duration,
    rates: [Vec<f64>; 4],
    idle: Vec<Duration>,
    loaded: Vec<Duration>,
}

#[derive(Serialize)]
pub(super) struct Row {
    group: String,
    certificate: &'static str,
    throughput: [Throughput; 4],
    idle_latency_ns: u64,
    loaded_latency_ns: u64,
    loaded_latency_p75_ns: u64,
    handshake_bytes: usize,
    clients: u32,
}

#[derive(Serialize)]
struct Throughput {
    page_bytes: usize,
    connections_per_second: f64,
}

impl Bench {
    /// Plans rounds that take `time` for each figure in all.
    pub(super) async fn new(site: Site, time: Duration, clients: u32) -> Result<Self> {
        let (clients, wave) = load::fit(&site, PAGE_BYTES[USUAL_PAGE], time, clients).await?;
        let rounds = (time.div_duration_f64(2 * wave) as u32).clamp(1, ROUNDS);
        Ok(Self {
            site,
            clients,
            rounds,
            time: time / rounds,
            rates: Default::default(),
            idle: Vec::new(),
            loaded: Vec::new(),
        })
    }

    pub(super) async fn round(&mut self) -> Result<()> {
        let (site, time, page) = (&self.site, self.time, PAGE_BYTES[USUAL_PAGE]);
        self.idle
            .extend(load::latencies(site, page, time, 1, None).await?);
        for (rates, page) in self.rates.iter_mut().zip(PAGE_BYTES) {
            rates.push(load::throughput(site, page, time, self.clients).await?);
        }
        let pace = Some(LOAD * quartile(&mut self.rates[USUAL_PAGE], 2));
        self.loaded
            .extend(load::latencies(site, page, time, self.clients, pace).await?);
        Ok(())
    }

    pub(super) fn into_row(mut self) -> Row {
        Row {
            group: groups::name(self.site.group),
            certificate: self.site.certificate,
            throughput: std::array::from_fn(|page| Throughput {
                page_bytes: PAGE_BYTES[page],
                connections_per_second: quartile(&mut self.rates[page], 2),
            }),
            idle_latency_ns: quartile(&mut self.idle, 2).as_nanos() as u64,
            loaded_latency_ns: quartile(&mut self.loaded, 2).as_nanos() as u64,
            loaded_latency_p75_ns: quartile(&mut self.loaded, 3).as_nanos() as u64,
            handshake_bytes: self.site.handshake_bytes,
            clients: self.clients,
        }
    }
}

/// The second is the median.
fn quartile<T: Copy + PartialOrd>(samples: &mut [T], which: usize) -> T {
    samples.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
    samples[samples.len() * which / 4]
}

/// Only of our own server do we know the size of the RSA key.
pub(super) fn table(rows: &[Row], is_own_server: bool) -> String {
    let usual_rate = |row: &Row| row.throughput[USUAL_PAGE].connections_per_second;
    let cells = rows.iter().map(|row| {
        let baseline = rows
            .iter()
            .find(|other| other.group == BASELINE && other.certificate == row.certificate);
        let certificate = match row.certificate {
            "rsa" if is_own_server => "RSA-3072".into(),
            kind => kind.to_uppercase(),
        };
        let mut cells = vec![row.group.clone(), certificate];
        cells.extend(
            row.throughput
                .iter()
                .map(|page| format!("{:.0}", page.connections_per_second)),
        );
        cells.push(baseline.map_or("-".into(), |baseline| {
            format!("{:.2}", usual_rate(row) / usual_rate(baseline))
        }));
        let latencies = [
            row.idle_latency_ns,
            row.loaded_latency_ns,
            row.loaded_latency_p75_ns,
        ];
        cells.extend(latencies.map(|ns| format!("{:.2}", ns as f64 / 1e6)));
        cells.push(row.handshake_bytes.to_string());
        cells
    });
    let headings = [
        "group",
        "certificate",
        ">1 B",
        ">1 KiB",
        ">10 KiB",
        ">100 KiB",
        ">of X25519",
        ">idle ms",
        ">loaded ms",
        ">p75 ms",
        ">handshake B",
    ];
    format!(
        "{}\n\nConnections a second for each page size. The ratio and the latencies are for 1 KiB;\n\
         \"loaded\" and \"p75\" are the median and the 75th percentile at {:.0} % of that rate.",
        output::table(&headings, cells),
        100.0 * LOAD,
    )
}
