//! `latkex tls`: a test server, a probe and a benchmark, on rustls with the `ring` provider.

mod bench;
mod identity;
mod probe;
mod serve;
mod server;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use latkex::tls::{self, Group};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::ServerName;
use rustls::{ClientConfig, ConfigBuilder, NamedGroup, WantsVerifier, version};

use crate::failure::usage;

/// Serve, probe and benchmark TLS 1.3 with post-quantum groups.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  latkex tls serve 127.0.0.1:8443 --groups X25519MLKEM768 &\n  latkex tls probe 127.0.0.1:8443"
)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Serve(serve::Args),
    Probe(probe::Args),
    Bench(bench::Args),
}

pub(crate) fn run(args: Args) -> Result<()> {
    let runtime = tokio::runtime::Runtime::new().context("cannot start the worker threads")?;
    match args.command {
        Command::Serve(args) => runtime.block_on(serve::run(args)),
        Command::Probe(args) => runtime.block_on(probe::run(args)),
        Command::Bench(args) => runtime.block_on(bench::run(args)),
    }
}

/// How long a peer has for a handshake, and for each later step.
const PATIENCE: Duration = Duration::from_secs(10);

fn all_groups() -> impl Iterator<Item = &'static Group> + Clone {
    tls::groups().chain(latkex::study::tls::groups())
}

fn ours(group: NamedGroup) -> Option<&'static Group> {
    all_groups().find(|ours| ours.code_point() == u16::from(group))
}

fn name(group: NamedGroup) -> String {
    ours(group).map_or_else(|| format!("{group:?}"), |ours| ours.name().into())
}

#[allow(
    deprecated,
    reason = "ring has no post-quantum groups, and we add them"
)]
fn ring() -> CryptoProvider {
    let mut ring = rustls::crypto::ring::default_provider();
    // Another crate in the build may turn on TLS 1.2, whose suites would lengthen the hello.
    ring.cipher_suites.retain(|suite| suite.tls13().is_some());
    ring
}

/// `ring`, with these groups of ours or its own.
fn provider(names: &[impl AsRef<str>], fallback: bool) -> Result<CryptoProvider> {
    // `list` and `compare` call P-256 `p256`, and OpenSSL calls it `P-256`.
    let names = names.iter().map(AsRef::<str>::as_ref).map(|name| {
        match &*name.trim().replace(['-', '_'], "").to_ascii_lowercase() {
            "p256" | "prime256v1" => "secp256r1",
            "p384" => "secp384r1",
            _ => name,
        }
    });
    let build = match fallback {
        true => latkex_rustls::provider_with_fallback,
        false => latkex_rustls::provider,
    };
    build(ring(), &names.collect::<Vec<_>>()).map_err(usage)
}

/// A provider for each of the named groups alone.
fn one_provider_each(names: &[impl AsRef<str>]) -> Result<Vec<Arc<CryptoProvider>>> {
    let mut providers: Vec<Arc<CryptoProvider>> = Vec::new();
    for name in names {
        let provider = provider(&[name], false)?;
        if providers
            .iter()
            .all(|other| only_group(other) != only_group(&provider))
        {
            providers.push(provider.into());
        }
    }
    Ok(providers)
}

fn only_group(provider: &CryptoProvider) -> NamedGroup {
    provider.kx_groups[0].name()
}

fn client_builder(
    provider: Arc<CryptoProvider>,
) -> Result<ConfigBuilder<ClientConfig, WantsVerifier>> {
    Ok(ClientConfig::builder_with_provider(provider).with_protocol_versions(&[&version::TLS13])?)
}

/// The host in `HOST:PORT` or `[IPV6]:PORT`.
fn host_of(address: &str) -> Result<ServerName<'static>> {
    let parts = address
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok());
    let host = parts.and_then(|(host, _)| ServerName::try_from(host.trim_matches(['[', ']'])).ok());
    let host = host.ok_or_else(|| usage(format!("{address:?} is not of the form HOST:PORT")))?;
    Ok(host.to_owned())
}
