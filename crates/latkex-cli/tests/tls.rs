//! `latkex tls`, against itself. `interop/tls` has the other programs.

mod common;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Stdio};

use common::{Run, latkex};
use rcgen::{CertifiedKey, KeyPair};
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use serde_json::json;

#[test]
fn probe_finds_what_serve_accepts() {
    let accepted = |args: &[&str]| {
        let server = Server::start(args);
        latkex(["tls", "probe", &server.address, "--json"])
            .run()
            .json()["accepted"]
            .take()
    };
    assert_eq!(
        accepted(&["--groups", "P384-Frodo976AES, ml-kem-512,P-256"]),
        json!(["secp256r1", "MLKEM512", "p384_frodo976aes"])
    );
    assert_eq!(
        accepted(&["--groups", "newhope", "--allow-study", "--fallback"]),
        json!(["X25519", "secp256r1", "newhope"])
    );
    let standard: Vec<_> = latkex::tls::groups().map(|group| group.name()).collect();
    assert_eq!(accepted(&[]), json!(standard));
}

#[test]
fn probe_says_why_it_found_nothing() {
    let server = Server::start(&["--groups", "frodo640aes"]);
    latkex(["tls", "probe", &server.address, "--groups", "X25519"])
        .run()
        .fails(1, "HandshakeFailure");

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let plain = std::thread::spawn(move || {
        let (mut socket, _) = listener.accept().unwrap();
        socket
            .write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n")
            .unwrap();
        std::io::copy(&mut socket, &mut std::io::sink()).ok();
    });
    let mut probe = latkex(["tls", "probe", &address, "--groups", "X25519"]);
    probe.run().fails(1, "accepts none of the groups");
    plain.join().unwrap();
}

#[test]
fn serve_answers_requests() {
    let (folder, identity) = (tempfile::tempdir().unwrap(), identity());
    let both = save(
        folder.path(),
        "both.pem",
        identity.cert.pem() + &identity.signing_key.serialize_pem(),
    );
    let server = Server::start(&["--cert", &both]);
    let ask = |line: &str| server.ask(&identity, &format!("{line} HTTP/1.1\r\n\r\n"));

    assert_eq!(ask("GET /?a=b"), (200, "x25519_frodo640aes\n".into()));
    for bytes in [0, 1, 16 << 10, 100_000, 16 << 20] {
        let (status, body) = ask(&format!("GET /bytes/{bytes}"));
        assert_eq!((status, body.len()), (200, bytes));
    }
    assert_eq!(ask("HEAD /bytes/9"), (200, String::new()));
    for (line, status) in [
        ("GET /bytes/16777217", 400),
        ("GET /bytes/99999999999999999999999", 400),
        ("GET /bytes/-1", 400),
        ("GET /other", 404),
        ("POST /", 405),
        ("not http at all", 400),
        (&format!("GET /{}", "a".repeat(100_000)), 431),
    ] {
        assert_eq!(ask(line).0, status, "{line:.40}");
    }
}

#[test]
fn serve_reads_files_as_people_save_them() {
    let (folder, identity) = (tempfile::tempdir().unwrap(), identity());
    let pem = [identity.cert.pem(), identity.signing_key.serialize_pem()];
    let forms: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("Notes\n\n  {}", text.replace('\n', " \n\t")).into(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
    ];
    let der = [
        identity.cert.der().to_vec(),
        identity.signing_key.serialize_der(),
    ];
    let saved = forms.map(|form| [form(&pem[0]), form(&pem[1])]);
    for [cert, key] in saved.into_iter().chain([der]) {
        let (cert, key) = (
            save(folder.path(), "cert", cert),
            save(folder.path(), "key", key),
        );
        let server = Server::start(&["--cert", &cert, "--key", &key]);
        assert_eq!(server.ask(&identity, "GET / HTTP/1.0\r\n\r\n").0, 200);
    }
}

#[test]
fn mistakes_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let cert = save(folder.path(), "cert.pem", identity().cert.pem());
    let key = save(
        folder.path(),
        "key.pem",
        identity().signing_key.serialize_pem(),
    );
    let cut = save(folder.path(), "cut.pem", &identity().cert.pem()[..100]);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = listener.local_addr().unwrap().to_string();
    // Should a check be missed, the taken port still stops the server.
    for (args, code, cause) in [
        (&["--groups", "frodo967aes"][..], 2, "frodokem-976-aes"),
        (&["--groups", "newhope"], 2, "--allow-study"),
        (
            &["--groups", "frodo640aes,p384"],
            2,
            "secp384r1 over frodo640aes",
        ),
        (
            &["--cert", &cert],
            1,
            "cert.pem: the file holds no private key",
        ),
        (
            &["--cert", &key],
            1,
            "key.pem: the file holds no certificate",
        ),
        (&["--cert", &cut], 1, "no END line"),
        (&["--cert", &cert, "--key", &key], 1, "does not belong"),
        (&[], 1, "cannot listen on 127.0.0.1:"),
    ] {
        latkex(["tls", "serve", &taken])
            .args(args)
            .run()
            .fails(code, cause);
    }
    latkex(["tls", "probe", "localhost"])
        .run()
        .fails(2, "HOST:PORT");
    latkex(["tls", "bench", "--seconds", "NaN"])
        .run()
        .fails(2, "0.001 to 600");
}

#[test]
fn bench_measures_each_group_with_each_certificate() {
    let report = latkex([
        "tls",
        "bench",
        "--groups",
        "x25519,frodo640aes",
        "--seconds",
        "0.001",
        "--clients=1",
        "--json",
    ])
    .run()
    .json();
    let rows = report["results"].as_array().unwrap();
    let labels: Vec<_> = rows
        .iter()
        .map(|row| json!([row["group"], row["certificate"]]))
        .collect();
    assert_eq!(
        json!(labels),
        json!([
            ["X25519", "ecdsa"],
            ["frodo640aes", "ecdsa"],
            ["X25519", "rsa"],
            ["frodo640aes", "rsa"]
        ])
    );
    // RSA signatures have one size, so only the shares differ.
    let bytes = |row: usize| rows[row]["handshake_bytes"].as_u64().unwrap();
    assert_eq!(bytes(3) - bytes(2), 9616 + 9752 - 2 * 32);
    for row in rows {
        assert_eq!(row["throughput"][3]["page_bytes"], 102_400);
        assert!(row["throughput"][3]["connections_per_second"].as_f64() > Some(0.0));
    }
}

fn identity() -> CertifiedKey<KeyPair> {
    rcgen::generate_simple_self_signed(["localhost".into()]).unwrap()
}

fn save(folder: &Path, name: &str, contents: impl AsRef<[u8]>) -> String {
    std::fs::write(folder.join(name), contents).unwrap();
    folder.join(name).to_str().unwrap().into()
}

struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn start(args: &[&str]) -> Self {
        let mut command = latkex(["tls", "serve", "127.0.0.1:0"]);
        command
            .args(args)
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server = Self {
            process: command.spawn().unwrap(),
            address: String::new(),
        };
        let mut lines = BufReader::new(server.process.stdout.take().unwrap()).lines();
        let line = lines.next().expect("the server did not start").unwrap();
        server.address = line.strip_prefix("listening on https://").unwrap().into();
        server
    }

    /// The status and the body.
    fn ask(&self, identity: &CertifiedKey<KeyPair>, request: &str) -> (u16, String) {
        #[allow(
            deprecated,
            reason = "ring has no post-quantum groups, and we add them"
        )]
        let base = rustls::crypto::ring::default_provider();
        let provider = latkex_rustls::provider(base, &["x25519_frodo640aes"]).unwrap();
        let mut roots = RootCertStore::empty();
        roots.add(identity.cert.der().clone()).unwrap();
        let config = ClientConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_root_certificates(roots)
            .with_no_client_auth();
        let client = ClientConnection::new(config.into(), "localhost".try_into().unwrap()).unwrap();
        let mut stream = StreamOwned::new(client, TcpStream::connect(&self.address).unwrap());

        let mut response = String::new();
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head[9..12].parse().unwrap(), body.into())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}
