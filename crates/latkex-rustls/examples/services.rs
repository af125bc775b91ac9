//! A channel between two services: each shows a certificate, and the key exchange is FrodoKEM-976
//! with P-384, or else there is no connection.
//!
//! Run it with `cargo run -p latkex-rustls --example services`.
//!
//! The certificates are classical. Forging one takes a quantum computer at the time of the
//! handshake; traffic that is recorded today stays secret.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::WebPkiClientVerifier;
use rustls::{
    ClientConfig, ClientConnection, RootCertStore, ServerConfig, ServerConnection, StreamOwned,
};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;
type Authority = CertifiedIssuer<'static, KeyPair>;

fn main() -> Result<()> {
    let authority = authority()?;
    println!("{}", order(&authority, &authority)?);
    Ok(())
}

/// The shop calls the warehouse. Both trust `authority`, and `shop_issuer` has signed for the shop.
fn order(authority: &Authority, shop_issuer: &Authority) -> Result<String> {
    let mut roots = RootCertStore::empty();
    roots.add(authority.der().clone())?;

    // Whoever the authority has signed for may call, so it should sign for these services only.
    let callers = WebPkiClientVerifier::builder_with_provider(roots.clone().into(), provider()?);
    let (chain, key) = certificate("warehouse.internal", authority)?;
    let warehouse = ServerConfig::builder_with_provider(provider()?)
        .with_safe_default_protocol_versions()?
        .with_client_cert_verifier(callers.build()?)
        .with_single_cert(chain, key)?;

    let (chain, key) = certificate("shop.internal", shop_issuer)?;
    let shop = ClientConfig::builder_with_provider(provider()?)
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots)
        .with_client_auth_cert(chain, key)?;

    let listener = TcpListener::bind("127.0.0.1:0")?;
    let address = listener.local_addr()?;
    let calling = thread::spawn(move || call(address, shop));
    serve(&listener, warehouse)?;
    calling.join().map_err(|_| "the shop panicked")?
}

fn serve(listener: &TcpListener, config: ServerConfig) -> Result<()> {
    let mut stream = StreamOwned::new(ServerConnection::new(config.into())?, listener.accept()?.0);
    let mut request = String::new();
    BufReader::new(&mut stream).read_line(&mut request)?;
    writeln!(stream, "Shipped: {}", request.trim_end())?;
    stream.conn.send_close_notify();
    Ok(stream.flush()?)
}

fn call(address: SocketAddr, config: ClientConfig) -> Result<String> {
    let connection = ClientConnection::new(config.into(), "warehouse.internal".try_into()?)?;
    let mut stream = StreamOwned::new(connection, TcpStream::connect(address)?);
    writeln!(stream, "two crates of lemons")?;
    let mut reply = String::new();
    BufReader::new(stream).read_line(&mut reply)?;
    Ok(reply.trim_end().into())
}

/// With one group and no fallback, no handshake can be classical.
fn provider() -> Result<Arc<CryptoProvider>> {
    #[allow(
        deprecated,
        reason = "ring has no post-quantum groups, and we add them"
    )]
    let base = rustls::crypto::ring::default_provider();
    Ok(latkex_rustls::provider(base, &["p384_frodo976aes"])?.into())
}

/// Real services load their certificates from files, and never hold the authority's key.
fn authority() -> Result<Authority> {
    let mut params = CertificateParams::default();
    params.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
    Ok(CertifiedIssuer::self_signed(params, KeyPair::generate()?)?)
}

fn certificate(
    name: &str,
    issuer: &Authority,
) -> Result<(Vec<CertificateDer<'static>>, PrivateKeyDer<'static>)> {
    let key = KeyPair::generate()?;
    let certificate = CertificateParams::new([name.into()])?.signed_by(&key, issuer)?;
    Ok((vec![certificate.into()], key.into()))
}

#[test]
fn only_a_certified_caller_is_served() {
    let (ours, theirs) = (authority().unwrap(), authority().unwrap());
    assert_eq!(
        order(&ours, &ours).unwrap(),
        "Shipped: two crates of lemons"
    );
    let refusal = order(&ours, &theirs).unwrap_err().to_string();
    assert!(refusal.contains("certificate"), "{refusal}");
}
