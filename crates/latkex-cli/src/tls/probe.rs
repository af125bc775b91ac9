//! `latkex tls probe`

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{ActiveKeyExchange, CryptoProvider, SupportedKxGroup};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{DigitallySignedStruct, Error, NamedGroup, SignatureScheme};
use serde::Serialize;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsConnector;

use super::PATIENCE;
use crate::output;

/// Find which groups a TLS 1.3 server accepts, by offering each alone.
///
/// It sends no data and does not check the server's certificate. It fails if no group is accepted.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  latkex tls probe localhost:8443")]
pub(super) struct Args {
    /// The server
    #[arg(value_name = "HOST:PORT")]
    address: String,
    /// The groups to try [default: all of ours, and the classical curves]
    #[arg(long, value_name = "G,…", value_delimiter = ',')]
    groups: Vec<String>,
    /// Send no key share at first, so that the server must ask with a HelloRetryRequest
    #[arg(long)]
    hello_retry: bool,
    /// Print JSON, with the reason for each refusal
    #[arg(long)]
    json: bool,
}

pub(super) async fn run(args: Args) -> Result<()> {
    let (host, candidates) = (super::host_of(&args.address)?, candidates(&args.groups)?);
    let cannot_connect = || format!("cannot connect to {}", args.address);
    let (mut findings, progress) = (
        Findings::default(),
        output::progress(candidates.len() as u64),
    );
    // Behind a name with many addresses, every attempt goes to the same one.
    let mut chosen: Option<SocketAddr> = None;

    for provider in candidates {
        let group = super::name(super::only_group(&provider));
        progress.set_message(group.clone());
        let target = chosen.map_or(args.address.clone(), |address| address.to_string());
        let socket = timeout(PATIENCE, TcpStream::connect(target)).await;
        let socket = socket
            .with_context(cannot_connect)?
            .with_context(cannot_connect)?;
        let first = chosen
            .replace(socket.peer_addr().with_context(cannot_connect)?)
            .is_none();

        match timeout(
            PATIENCE,
            handshake(provider, host.clone(), socket, args.hello_retry),
        )
        .await
        {
            Ok(Ok(())) => findings.accepted.push(group),
            Ok(Err(error)) => findings.refuse(group, error),
            Err(_) if first => bail!("{}: {SILENT}", args.address),
            Err(_) => findings.refuse(group, SILENT),
        }
        progress.inc(1);
    }
    drop(progress);

    match args.json {
        true => output::json(&findings)?,
        false => findings.accepted.iter().try_for_each(output::line)?,
    }
    match (&findings.accepted[..], &findings.refused[..]) {
        ([], [Refusal { group, reason }, ..]) => {
            bail!(
                "{} accepts none of the groups in TLS 1.3; for {group}: {reason}",
                args.address
            )
        }
        _ => Ok(()),
    }
}

const SILENT: &str = "no handshake within 10 s";

#[derive(Default, Serialize)]
struct Findings {
    accepted: Vec<String>,
    refused: Vec<Refusal>,
}

#[derive(Serialize)]
struct Refusal {
    group: String,
    reason: String,
}

impl Findings {
    fn refuse(&mut self, group: String, reason: impl ToString) {
        let reason = reason.to_string();
        self.refused.push(Refusal { group, reason });
    }
}

fn candidates(names: &[String]) -> Result<Vec<Arc<CryptoProvider>>> {
    static LACKING: [Lacking; 2] = [Lacking(NamedGroup::secp521r1), Lacking(NamedGroup::X448)];

    if !names.is_empty() {
        return super::one_provider_each(names);
    }
    let mut candidates = super::one_provider_each(&["X25519", "secp256r1", "secp384r1"])?;
    candidates.extend(LACKING.iter().map(|group| {
        Arc::new(CryptoProvider {
            kx_groups: vec![group],
            ..super::ring()
        })
    }));
    let ours: Vec<_> = super::all_groups().map(|group| group.name()).collect();
    candidates.extend(super::one_provider_each(&ours)?);
    Ok(candidates)
}

async fn handshake(
    provider: Arc<CryptoProvider>,
    host: ServerName<'static>,
    socket: TcpStream,
    hello_retry: bool,
) -> Result<()> {
    let lacking = matches!(
        super::only_group(&provider),
        NamedGroup::secp521r1 | NamedGroup::X448
    );
    let mut config = super::client_builder(provider)?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(AnyServer))
        .with_no_client_auth();
    if hello_retry || lacking {
        latkex_rustls::send_key_shares(&mut config, &[])?;
    }
    socket.set_nodelay(true)?;
    match TlsConnector::from(Arc::new(config))
        .connect(host, socket)
        .await
    {
        Ok(mut stream) => drop(stream.shutdown().await),
        Err(error) => match error.downcast::<Error>()? {
            error if error == Lacking::asked_for() => {}
            error => return Err(error.into()),
        },
    }
    Ok(())
}

/// A curve that `ring` lacks. A server shows that it accepts one by asking for a share in it.
#[derive(Debug)]
struct Lacking(NamedGroup);

impl Lacking {
    fn asked_for() -> Error {
        Error::General("the server asked for a share".into())
    }
}

impl SupportedKxGroup for Lacking {
    fn start(&self) -> Result<Box<dyn ActiveKeyExchange>, Error> {
        Err(Self::asked_for())
    }

    fn name(&self) -> NamedGroup {
        self.0
    }
}

/// The server's Finished message shows that the keys agree, whoever the server is.
#[derive(Debug)]
struct AnyServer;

impl ServerCertVerifier for AnyServer {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn verify_tls13_signature(
        &self,
        _: &[u8],
        _: &CertificateDer,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        use SignatureScheme::{ECDSA_NISTP521_SHA512, ED448, ML_DSA_44, ML_DSA_65, ML_DSA_87};

        let mut schemes = super::ring()
            .signature_verification_algorithms
            .supported_schemes();
        schemes.extend([
            ECDSA_NISTP521_SHA512,
            ED448,
            ML_DSA_44,
            ML_DSA_65,
            ML_DSA_87,
        ]);
        schemes
    }
}
