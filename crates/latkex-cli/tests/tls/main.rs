//! `latkex tls`, against itself. `interop/tls` has the other programs.

mod audit;
mod bench;
#[path = "../common/mod.rs"]
mod common;
mod probe;
mod rig;

use std::net::TcpListener;

use common::{Run, latkex};
use rig::{Server, identity, save};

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
        (&["--groups", "X448"], 2, "only `tls probe` takes X448"),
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
    latkex(["tls", "probe", "localhost:https"])
        .run()
        .fails(2, "HOST:PORT");
    latkex(["tls", "bench", "--seconds", "NaN"])
        .run()
        .fails(2, "0.001 to 600");
}
