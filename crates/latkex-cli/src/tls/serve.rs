//! `latkex tls serve`

use std::path::PathBuf;

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use super::identity::{Algorithm, Identity};
use super::{groups, server};
use crate::net::Address;
use crate::{files, output, schemes};

/// Run an HTTPS test server: `/` names the negotiated group, and `/bytes/N` has N bytes, up to 16 MiB.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  latkex tls serve 127.0.0.1:8443 --groups p384_frodo976aes,X25519MLKEM768"
)]
pub(super) struct Args {
    /// Where to listen, as HOST:PORT; port 0 takes a free one
    #[arg(value_name = "ADDR")]
    address: Address,
    /// The groups to accept; X25519, secp256r1 and secp384r1 may be among them [default: every standard post-quantum group]
    #[arg(long, value_name = "G,…", value_delimiter = ',')]
    groups: Vec<String>,
    /// Also accept classical groups, from clients that have none of --groups
    #[arg(long)]
    fallback: bool,
    /// The certificate chain, in PEM or DER [default: a temporary self-signed one]
    #[arg(long, value_name = "FILE")]
    cert: Option<PathBuf>,
    /// The certificate's private key [default: in the --cert file]
    #[arg(long, value_name = "FILE", requires = "cert")]
    key: Option<PathBuf>,
    /// Accept study groups in --groups
    #[arg(long)]
    allow_study: bool,
}

pub(super) async fn run(mut args: Args) -> Result<()> {
    if args.groups.is_empty() {
        args.groups = latkex::tls::groups()
            .map(|group| group.name().into())
            .collect();
    }
    let provider = groups::server_provider(&groups::find_all(&args.groups)?, args.fallback)?;
    for group in provider
        .kx_groups
        .iter()
        .filter_map(|group| groups::ours(group.name()))
    {
        schemes::check_tier(group.entry(), args.allow_study)?;
    }

    let config = match &args.cert {
        Some(cert) => {
            let key = args.key.as_ref().unwrap_or(cert);
            server::config(provider.into(), &Identity::read(cert, key)?)
                .with_context(|| format!("{} with {}", files::name(cert), files::name(key)))?
        }
        None => {
            let identity = Identity::temporary(Algorithm::Ecdsa)?;
            let digest = hex::encode(Sha256::digest(&identity.chain[0]));
            output::note(format_args!(
                "using a temporary self-signed certificate, SHA-256 {digest}"
            ));
            server::config(provider.into(), &identity)?
        }
    };
    let listener = args.address.listen().await?;
    output::line(format_args!(
        "listening on https://{}",
        listener.local_addr()?
    ))?;
    server::serve(listener, config).await;
    Ok(())
}
