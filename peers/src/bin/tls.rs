//! Races whole TLS 1.3 handshakes in memory: our X25519MLKEM768 against rustls's own, both on
//! aws-lc-rs, with an ECDSA P-256 certificate.

use std::sync::Arc;
use std::time::Duration;

use latkex_peers::timing::{Runner, medians, timed};
use rustls::client::Resumption;
use rustls::crypto::{CryptoProvider, aws_lc_rs};
use rustls::{
    ClientConfig, ClientConnection, Connection, HandshakeKind, NamedGroup, RootCertStore,
    ServerConfig, ServerConnection,
};

fn main() {
    let ours = latkex_rustls::provider(aws_lc_rs::default_provider(), &["X25519MLKEM768"])
        .expect("the group exists");
    let theirs = CryptoProvider {
        kx_groups: vec![aws_lc_rs::kx_group::X25519MLKEM768],
        ..ours.clone()
    };
    // The two must understand each other, or the race means nothing.
    runner(&ours, &theirs)();
    runner(&theirs, &ours)();

    let times = medians(
        &mut [runner(&ours, &ours), runner(&theirs, &theirs)],
        Duration::from_secs(3),
    );
    println!("Median µs for the client's hello, the server's answer and the rest, and their sum.");
    let total = |steps: &[f64; 3]| steps.iter().sum::<f64>();
    for (name, steps @ [hello, answer, rest]) in ["latkex", "rustls"].iter().zip(&times) {
        println!(
            "  {name:8}{hello:9.1}{answer:9.1}{rest:9.1}{:9.1}",
            total(steps)
        );
    }
    println!(
        "latkex makes {:.2}× as many handshakes a second.",
        total(&times[1]) / total(&times[0])
    );
}

fn runner(client: &CryptoProvider, server: &CryptoProvider) -> Runner<'static> {
    let (client, server) = configs(client, server).expect("the configuration is valid");
    Box::new(move || {
        let (client, hello) =
            timed(|| ClientConnection::new(client.clone(), HOST.try_into().unwrap()));
        let mut client = client.unwrap().into();
        let (mut server, answer) = timed(|| {
            let mut server = ServerConnection::new(server.clone()).unwrap().into();
            deliver(&mut client, &mut server);
            server
        });
        let ((), rest) = timed(|| {
            deliver(&mut server, &mut client);
            deliver(&mut client, &mut server);
        });
        assert!(!server.is_handshaking());
        assert_eq!(server.handshake_kind(), Some(HandshakeKind::Full));
        let group = server
            .negotiated_key_exchange_group()
            .map(|group| group.name());
        assert_eq!(group, Some(NamedGroup::X25519MLKEM768));
        [hello, answer, rest]
    })
}

const HOST: &str = "localhost";

type Configs = (Arc<ClientConfig>, Arc<ServerConfig>);

fn configs(
    client: &CryptoProvider,
    server: &CryptoProvider,
) -> Result<Configs, Box<dyn std::error::Error>> {
    let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?;
    let cert = rcgen::CertificateParams::new([HOST.into()])?.self_signed(&key)?;
    let mut roots = RootCertStore::empty();
    roots.add(cert.der().clone())?;
    let mut client = ClientConfig::builder_with_provider(client.clone().into())
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots)
        .with_no_client_auth();
    client.resumption = Resumption::disabled();
    let mut server = ServerConfig::builder_with_provider(server.clone().into())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(vec![cert.into()], key.into())?;
    server.send_tls13_tickets = 0;
    Ok((client.into(), server.into()))
}

fn deliver(from: &mut Connection, to: &mut Connection) {
    let mut flight = Vec::new();
    while from.wants_write() {
        from.write_tls(&mut flight).unwrap();
    }
    let mut unread = &flight[..];
    while !unread.is_empty() {
        to.read_tls(&mut unread).unwrap();
        to.process_new_packets().unwrap();
    }
}
