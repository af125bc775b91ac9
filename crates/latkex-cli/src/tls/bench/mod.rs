//! `latkex tls bench`: Table 5 of Bos et al. (2016), for our own server or another program's.

mod load;
mod row;
mod site;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rustls::NamedGroup;

use super::groups;
use super::identity::{Algorithm, Identity};
use crate::net::Address;
use crate::output;
use row::{BASELINE, Bench, ROUNDS};
use site::{Remote, Site, USUAL_PATH};

/// Measure an HTTPS server with each group: throughput, latency and handshake size.
///
/// Without --connect, the server runs in the same process as the clients, so each figure holds the
/// work of both sides.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  latkex tls bench --groups X25519,X25519MLKEM768,frodo640aes --certificates ecdsa
  latkex tls bench --connect 127.0.0.1:8443 --groups X25519,p384_frodo976aes")]
pub(super) struct Args {
    /// The groups to measure [default: today's and the paper's, as far as the server has them]
    #[arg(long, value_name = "G,…", value_delimiter = ',')]
    groups: Vec<String>,
    /// Our own server's certificates
    #[arg(long, value_name = "KIND,…", value_delimiter = ',', ignore_case = true, default_values = ["ecdsa", "rsa"])]
    certificates: Vec<Algorithm>,
    /// Load this server instead of our own; its certificate is not checked
    #[arg(long, value_name = "HOST:PORT", conflicts_with = "certificates")]
    connect: Option<Address>,
    /// Where that server has its pages, with {} for the size: 1, 1024, 10240 and 102400 bytes
    #[arg(long, default_value = USUAL_PATH, requires = "connect", value_parser = parse_path)]
    path: String,
    /// The server name to send [default: the host in --connect]
    #[arg(long, value_name = "NAME", requires = "connect")]
    sni: Option<String>,
    /// The time spent on each figure, of which a row has six
    #[arg(long, default_value = "0.25", value_parser = parse_seconds)]
    seconds: Duration,
    /// Connections in flight at once; fewer, if that many cannot finish within --seconds
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=256))]
    clients: u32,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) async fn run(args: Args) -> Result<()> {
    let groups = match args.groups.is_empty() {
        true => groups::find_all(&USUAL_GROUPS)?,
        false => groups::find_all(&args.groups)?,
    };
    let sites = match &args.connect {
        Some(address) => remote_sites(address, &groups, &args).await?,
        None => own_sites(&groups, &args.certificates)?,
    };
    let mut benches = Vec::new();
    for site in sites {
        let group = groups::name(site.group);
        let bench = Bench::new(site, args.seconds, args.clients).await;
        let bench = bench.with_context(|| group.clone())?;
        if bench.clients < args.clients {
            output::note(format_args!(
                "warning: {group} runs with {} of the {} clients; more would outlast --seconds",
                bench.clients, args.clients
            ));
        }
        benches.push(bench);
    }

    // The rows take turns, so that a change in the machine's speed touches them all alike.
    let progress = output::progress(benches.iter().map(|bench| u64::from(bench.rounds)).sum());
    for round in 0..ROUNDS {
        for bench in benches.iter_mut().filter(|bench| round < bench.rounds) {
            let group = groups::name(bench.site.group);
            progress.set_message(group.clone());
            bench.round().await.context(group)?;
            progress.inc(1);
        }
    }
    drop(progress);

    let rows: Vec<_> = benches.into_iter().map(Bench::into_row).collect();
    match args.json {
        true => output::json(&serde_json::json!({ "clients": args.clients, "results": rows })),
        false => output::line(row::table(&rows, args.connect.is_none())),
    }
}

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

fn own_sites(groups: &[NamedGroup], certificates: &[Algorithm]) -> Result<Vec<Site>> {
    let mut sites = Vec::new();
    for key in [Algorithm::Ecdsa, Algorithm::Rsa] {
        if certificates.contains(&key) {
            let identity = Identity::temporary(key)?;
            for &group in groups {
                sites.push(Site::start(group, &identity, key)?);
            }
        }
    }
    Ok(sites)
}

async fn remote_sites(address: &Address, groups: &[NamedGroup], args: &Args) -> Result<Vec<Site>> {
    let server = Arc::new(Remote::find(address, args.sni.as_deref(), &args.path).await?);
    let mut sites = Vec::new();
    for &group in groups {
        let failed = || format!("no handshake with {address} in {}", groups::name(group));
        match Site::connect(server.clone(), group).with_context(failed) {
            Err(error) if args.groups.is_empty() => {
                output::note(format_args!("left out: {error:#}"))
            }
            site => sites.push(site?),
        }
    }
    ensure!(
        !sites.is_empty(),
        "{address} made no handshake in any of the groups"
    );
    Ok(sites)
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    match text.parse() {
        Ok(seconds @ 0.001..=600.0) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected a number from 0.001 to 600"),
    }
}

/// It goes into a request's first line, which a space or a line break would end.
fn parse_path(text: &str) -> Result<String, &'static str> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_graphic());
    match is_plain && text.starts_with('/') && text.contains("{}") {
        true => Ok(text.into()),
        false => Err("expected a path without spaces that holds {}, such as /pages/{}.html"),
    }
}
