//! A server and a client that talk over FrodoKEM-976 with P-384, in one process.
//!
//! Run it with `cargo run -p latkex-rustls --example loopback`.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use rustls::{
    ClientConfig, ClientConnection, RootCertStore, ServerConfig, ServerConnection, StreamOwned,
};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn main() -> Result<()> {
    let (greeting, code_point) = talk()?;
    println!("{greeting}, over group {code_point:#06x}");
    Ok(())
}

fn talk() -> Result<(String, u16)> {
    #[allow(
        deprecated,
        reason = "ring has no post-quantum groups, and we add them"
    )]
    let base = rustls::crypto::ring::default_provider();
    let provider = Arc::new(latkex_rustls::provider(base, &["p384_frodo976aes"])?);

    let identity = rcgen::generate_simple_self_signed(["localhost".into()])?;
    let mut roots = RootCertStore::empty();
    roots.add(identity.cert.der().clone())?;

    let server = ServerConfig::builder_with_provider(provider.clone())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(vec![identity.cert.into()], identity.signing_key.into())?;
    let client = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots)
        .with_no_client_auth();

    let listener = TcpListener::bind("127.0.0.1:0")?;
    let socket = TcpStream::connect(listener.local_addr()?)?;
    let serving = thread::spawn(move || greet(&listener, server));

    let connection = ClientConnection::new(client.into(), "localhost".try_into()?)?;
    let (mut stream, mut greeting) = (StreamOwned::new(connection, socket), String::new());
    stream.read_to_string(&mut greeting)?;
    serving.join().map_err(|_| "the server panicked")??;

    let group = stream.conn.negotiated_key_exchange_group();
    Ok((greeting, group.ok_or("no group")?.name().into()))
}

fn greet(listener: &TcpListener, config: ServerConfig) -> Result<()> {
    let mut stream = StreamOwned::new(ServerConnection::new(config.into())?, listener.accept()?.0);
    stream.write_all(b"Hello")?;
    stream.conn.send_close_notify();
    Ok(stream.flush()?)
}

#[test]
fn the_client_hears_the_server() {
    assert_eq!(talk().unwrap(), ("Hello".into(), 0xFE2A));
}
