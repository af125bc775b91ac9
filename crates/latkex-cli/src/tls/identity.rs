//! A server's certificate and key.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rcgen::{CertificateParams, DnType, KeyPair};
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use zeroize::Zeroizing;

use crate::files::{self, Limit};

/// The name in a temporary certificate.
pub(super) const HOST: &str = "localhost";

pub(super) struct Identity {
    pub(super) chain: Vec<CertificateDer<'static>>,
    pub(super) key: Zeroizing<PrivateKeyDer<'static>>,
}

/// The key of a temporary certificate.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Algorithm {
    /// ECDSA on P-256
    Ecdsa,
    /// RSA-3072
    Rsa,
}

impl Identity {
    /// A self-signed certificate for loopback. An ECDSA key is fresh and never saved. The RSA key is
    /// fixed and public, and so fit only for the benchmark.
    pub(super) fn temporary(algorithm: Algorithm) -> Result<Self> {
        let key = match algorithm {
            Algorithm::Ecdsa => KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?,
            // `ring` signs with RSA keys, but does not make them.
            Algorithm::Rsa => KeyPair::try_from(&include_bytes!("benchmark-rsa.der")[..])?,
        };
        let mut params = CertificateParams::new([HOST, "127.0.0.1", "::1"].map(String::from))?;
        params.distinguished_name.push(DnType::CommonName, HOST);
        Ok(Self {
            chain: vec![params.self_signed(&key)?.into()],
            key: Zeroizing::new(key.into()),
        })
    }

    /// Reads PEM or DER. One file may hold both the chain and the key.
    pub(super) fn read(chain_path: &Path, key_path: &Path) -> Result<Self> {
        let chain = files::read(chain_path, FILE)?;
        let key = match key_path == chain_path {
            true => chain.clone(),
            false => files::read(key_path, FILE)?,
        };
        Ok(Self {
            chain: parse_chain(&chain).with_context(|| files::name(chain_path))?,
            key: Zeroizing::new(parse_key(&key).with_context(|| files::name(key_path))?),
        })
    }
}

const FILE: Limit = Limit {
    what: "a certificate or key file",
    mebibytes: 1,
};

fn parse_chain(bytes: &[u8]) -> Result<Vec<CertificateDer<'static>>> {
    if is_der(bytes) {
        return Ok(vec![bytes.to_vec().into()]);
    }
    let chain: Result<Vec<_>, _> =
        CertificateDer::pem_slice_iter(tidy(bytes)?.as_bytes()).collect();
    let chain = chain.map_err(damaged)?;
    ensure!(!chain.is_empty(), "the file holds no certificate");
    Ok(chain)
}

fn parse_key(bytes: &[u8]) -> Result<PrivateKeyDer<'static>> {
    if is_der(bytes) {
        let key = PrivateKeyDer::try_from(bytes).map_err(|_| anyhow!(NO_KEY))?;
        return Ok(key.clone_key());
    }
    let text = tidy(bytes)?;
    if text.contains("BEGIN ENCRYPTED") || text.contains("4,ENCRYPTED") {
        bail!("the key is encrypted; decrypt it with `openssl pkey -in FILE`");
    }
    PrivateKeyDer::from_pem_slice(text.as_bytes()).map_err(damaged)
}

const NO_KEY: &str = "the file holds no private key";

/// A SEQUENCE with a long length, or a short one that starts with a version. No text starts so.
fn is_der(bytes: &[u8]) -> bool {
    matches!(bytes, [0x30, 0x81..=0x83, ..] | [0x30, _, 0x02, 0x01, ..])
}

/// The text, without the indentation that PEM gains when it is pasted.
fn tidy(bytes: &[u8]) -> Result<Zeroizing<String>> {
    let text = Zeroizing::new(files::decode_text(bytes)?);
    // Files that were joined keep their byte-order marks.
    let lines = text
        .split(['\r', '\n'])
        .map(|line| line.trim_start_matches('\u{feff}').trim());
    Ok(Zeroizing::new(lines.collect::<Vec<_>>().join("\n")))
}

/// The parser's own messages quote the file, which may hold a key.
fn damaged(error: pem::Error) -> anyhow::Error {
    anyhow!(match error {
        pem::Error::NoItemsFound => NO_KEY,
        pem::Error::MissingSectionEnd { .. } => "a PEM section has no END line",
        _ => "a PEM section is damaged",
    })
}
