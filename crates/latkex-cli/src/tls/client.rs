//! A TLS 1.3 client for measuring, which never resumes a session.

use std::sync::{Arc, OnceLock};

use anyhow::Result;
use rustls::client::Resumption;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{
    ClientConfig, DigitallySignedStruct, Error, NamedGroup, RootCertStore, SignatureScheme, version,
};

use super::groups;
use crate::failure::usage;

pub(super) enum Trust {
    Only(RootCertStore),
    Anyone(Arc<AnyServer>),
}

pub(super) fn config(offered: &[NamedGroup], trust: Trust) -> Result<ClientConfig> {
    let builder = ClientConfig::builder_with_provider(groups::client_provider(offered)?.into())
        .with_protocol_versions(&[&version::TLS13])?;
    let mut config = match trust {
        Trust::Only(roots) => builder.with_root_certificates(roots),
        Trust::Anyone(any) => builder.dangerous().with_custom_certificate_verifier(any),
    }
    .with_no_client_auth();
    config.resumption = Resumption::disabled();
    Ok(config)
}

pub(super) fn server_name(name: &str) -> Result<ServerName<'static>> {
    ServerName::try_from(name.to_owned()).map_err(|_| usage(format!("{name:?} is not a host name")))
}

/// The code points of signatures, so that no kind of certificate makes a server turn us away.
pub(super) fn every_signature() -> impl Iterator<Item = u16> {
    let rsa_pss_and_eddsa = 0x0804..=0x080B;
    let (brainpool, sm2_and_gost) = (0x081A..=0x081C, 0x0708..=0x070F);
    let (ml_dsa, slh_dsa) = (0x0904..=0x0906, 0x0911..=0x091C);
    // For TLS 1.2 and for certificate chains: a hash, then RSA or DSA; and ECDSA with old hashes.
    let legacy = [
        0x0401, 0x0501, 0x0601, 0x0402, 0x0502, 0x0602, 0x0303, 0x0203, 0x0201, 0x0202,
    ];
    let ecdsa = [0x0403, 0x0503, 0x0603].into_iter();
    (ecdsa.chain(rsa_pss_and_eddsa).chain(brainpool))
        .chain(sm2_and_gost.chain(ml_dsa).chain(slh_dsa))
        .chain(legacy)
}

/// The server's Finished message shows that the keys agree, whoever the server is.
#[derive(Debug, Default)]
pub(super) struct AnyServer {
    /// How the first server signed.
    pub(super) signature: OnceLock<SignatureScheme>,
}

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
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.signature.get_or_init(|| signed.scheme);
        Ok(HandshakeSignatureValid::assertion())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        every_signature().map(SignatureScheme::from).collect()
    }
}
