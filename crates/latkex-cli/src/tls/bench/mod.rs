//! `latkex tls bench`: Table 5 of Bos et al. (2016), with clients and server in one process.

mod site;

use std::time::Duration;

use anyhow::{Context, Result};
use serde::Serialize;

use super::identity::{Algorithm, Identity};
use crate::output;
use site::Site;

/// Measure an HTTPS server on loopback with each group: throughput, latency and handshake size.
///
/// The clients run in the same process, so each figure holds the work of both sides.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  latkex tls bench --groups X25519,X25519MLKEM768,frodo640aes --certificates ecdsa"
)]
pub(super) struct Args {
    /// The groups to measure
    #[arg(long, value_name = "G,…", value_delimiter = ',', default_values = USUAL_GROUPS)]
    groups: Vec<String>,
    /// The server's certificates
    #[arg(long, value_name = "KIND,…", value_delimiter = ',', ignore_case = true, default_values = ["ecdsa", "rsa"])]
    certificates: Vec<Algorithm>,
    /// The time spent on each figure, of which a row has six
    #[arg(long, default_value = "0.25", value_parser = parse_seconds)]
    seconds: Duration,
    /// Connections in flight at once
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=256))]
    clients: u32,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) async fn run(args: Args) -> Result<()> {
    let providers = super::one_provider_each(&args.groups)?;
    let mut benches = Vec::new();
    for certificate in [Algorithm::Ecdsa, Algorithm::Rsa] {
        if args.certificates.contains(&certificate) {
            let identity = Identity::temporary(certificate)?;
            for provider in &providers {
                benches.push(Bench::new(Site::start(provider, &identity)?, certificate));
            }
        }
    }

    // The rows take turns, so that a change in the machine's speed touches them all alike.
    let progress = output::progress(u64::from(ROUNDS) * benches.len() as u64);
    for _ in 0..ROUNDS {
        for bench in &mut benches {
            let group = super::name(bench.site.group());
            progress.set_message(group.clone());
            bench
                .round(args.seconds / ROUNDS, args.clients)
                .await
                .context(group)?;
            progress.inc(1);
        }
    }
    drop(progress);

    let rows = benches
        .into_iter()
        .map(Bench::into_row)
        .collect::<Result<Vec<_>>>()?;
    match args.json {
        true => output::json(&serde_json::json!({ "clients": args.clients, "results": rows })),
        false => output::line(table(&rows)),
    }
}

const BASELINE: &str = "X25519";
/// Today's groups, then the paper's.
const USUAL_GROUPS: [&str; 13] = [
    BASELINE,
    "X25519MLKEM768",
    "MLKEM768",
    "frodo640aes",
    "frodo976aes",
    "p384_frodo976aes",
    "secp256r1",
    "bcns15",
    "newhope",
    "frodo16-recommended",
    "p256_bcns15",
    "p256_newhope",
    "p256_frodo16-recommended",
];
const PAGE_BYTES: [usize; 4] = [1, 1 << 10, 10 << 10, 100 << 10];
/// The page of 1 KiB, with which latency is measured and groups are compared.
const USUAL_PAGE: usize = 1;
/// The paper's load, as a share of the most that the server can do.
const LOAD: f64 = 0.7;
const ROUNDS: u32 = 7;

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    match text.parse() {
        Ok(seconds @ 0.001..=600.0) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected a number from 0.001 to 600"),
    }
}

/// A row's samples so far.
struct Bench {
    site: Site,
    certificate: Algorithm,
    rates: [Vec<f64>; 4],
    idle: Vec<Duration>,
    loaded: Vec<Duration>,
}

#[derive(Serialize)]
struct Row {
    group: String,
    certificate: Algorithm,
    throughput: [Throughput; 4],
    idle_latency_ns: u64,
    loaded_latency_ns: u64,
    handshake_bytes: usize,
}

#[derive(Serialize)]
struct Throughput {
    page_bytes: usize,
    connections_per_second: f64,
}

impl Bench {
    fn new(site: Site, certificate: Algorithm) -> Self {
        Self {
            site,
            certificate,
            rates: Default::default(),
            idle: Vec::new(),
            loaded: Vec::new(),
        }
    }

    async fn round(&mut self, time: Duration, clients: u32) -> Result<()> {
        let page = PAGE_BYTES[USUAL_PAGE];
        self.idle
            .extend(self.site.latencies(page, time, 1, None).await?);
        for (rates, page) in self.rates.iter_mut().zip(PAGE_BYTES) {
            rates.push(self.site.throughput(page, time, clients).await?);
        }
        let pace = LOAD * median(&mut self.rates[USUAL_PAGE]);
        self.loaded
            .extend(self.site.latencies(page, time, clients, Some(pace)).await?);
        Ok(())
    }

    fn into_row(mut self) -> Result<Row> {
        Ok(Row {
            group: super::name(self.site.group()),
            certificate: self.certificate,
            throughput: std::array::from_fn(|page| Throughput {
                page_bytes: PAGE_BYTES[page],
                connections_per_second: median(&mut self.rates[page]),
            }),
            idle_latency_ns: median(&mut self.idle).as_nanos() as u64,
            loaded_latency_ns: median(&mut self.loaded).as_nanos() as u64,
            handshake_bytes: self.site.handshake_bytes()?,
        })
    }
}

fn median<T: Copy + PartialOrd>(samples: &mut [T]) -> T {
    samples.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
    samples[samples.len() / 2]
}

fn table(rows: &[Row]) -> String {
    let usual_rate = |row: &Row| row.throughput[USUAL_PAGE].connections_per_second;
    let cells = rows.iter().map(|row| {
        let baseline = rows
            .iter()
            .find(|other| other.group == BASELINE && other.certificate == row.certificate);
        let certificate = match row.certificate {
            Algorithm::Ecdsa => "ECDSA",
            Algorithm::Rsa => "RSA-3072",
        };
        let mut cells = vec![row.group.clone(), certificate.into()];
        cells.extend(
            row.throughput
                .iter()
                .map(|page| format!("{:.0}", page.connections_per_second)),
        );
        cells.push(baseline.map_or("-".into(), |baseline| {
            format!("{:.2}", usual_rate(row) / usual_rate(baseline))
        }));
        cells.extend(
            [row.idle_latency_ns, row.loaded_latency_ns]
                .map(|ns| format!("{:.2}", ns as f64 / 1e6)),
        );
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
        ">handshake B",
    ];
    format!(
        "{}\n\nConnections a second for each page size. The ratio and the latencies are for 1 KiB;\n\
         \"loaded\" is at {:.0} % of that rate.",
        output::table(&headings, cells),
        100.0 * LOAD,
    )
}
