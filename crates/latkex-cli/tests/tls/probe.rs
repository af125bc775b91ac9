//! `latkex tls probe` with one target.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;

use serde_json::{Value, json};

use crate::common::{Run, latkex};
use crate::rig::{HYBRID, Server, drain, mock, read_record, relay, saying};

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
fn a_url_and_every_printed_name_are_taken() {
    let server = Server::start(&["--groups", HYBRID]);
    let url = format!("https://{}/page?x=1", server.address);
    let found = latkex(["tls", "probe", &url, "--json"]).run().json();
    let refused = names(&found["refused"]);
    assert!(refused.contains(&"X448"));
    let list = format!("{},{HYBRID}", refused.join(","));
    let again = latkex(["tls", "probe", &url, "--json", "--groups", &list]).run();
    assert_eq!(again.json(), found);
}

#[test]
fn a_throttled_group_is_tried_again_or_left_undecided() {
    let groups = "MLKEM512,MLKEM768,MLKEM1024";
    let server = Server::start(&["--groups", groups]);
    let probe = |admits: fn(usize) -> bool| {
        let to = server.address.clone();
        let front = mock(move |number, socket| match admits(number) {
            true => relay(socket, &to, |_, _| true),
            false => Ok(()),
        });
        latkex(["tls", "probe", &front, "--groups", groups, "--json"]).run()
    };
    let slowed = probe(|number| number % 2 == 0).json();
    assert_eq!(slowed["accepted"], json!(Vec::from_iter(groups.split(','))));

    let cut_off = probe(|number| number == 0);
    let found = cut_off.json();
    assert_eq!(found["refused"], json!([]));
    assert_eq!(names(&found["unknown"]), ["MLKEM768", "MLKEM1024"]);
    assert!(
        cut_off
            .stderr()
            .contains("MLKEM768 and 1 more are undecided")
    );
}

#[test]
fn a_path_that_drops_large_hellos_is_reported_as_such() {
    let server = Server::start(&["--groups", "X25519MLKEM768,frodo640aes,frodo976aes"]);
    let to = server.address.clone();
    let front = mock(move |_, socket| {
        relay(socket, &to, |record, from_client| {
            !from_client || record.len() < 9000
        })
    });
    let groups = "frodo976aes,frodo1344aes,frodo640aes,X25519MLKEM768";
    let ran = latkex(["tls", "probe", &front, "--groups", groups, "--json"]).run();
    let found = ran.json();
    assert_eq!(found["accepted"], json!([HYBRID]));
    assert_eq!(names(&found["refused"]), ["frodo1344aes"]);
    assert_eq!(names(&found["unknown"]), ["frodo976aes", "frodo640aes"]);
    assert!(ran.stderr().contains("may drop large hellos"));
}

#[test]
fn a_server_that_turns_down_every_offer_has_refused_no_group() {
    let front = saying(&[21, 3, 3, 0, 2, 2, 40]);
    let ran = latkex(["tls", "probe", &front, "--groups", HYBRID, "--json"]).run();
    let found: Value = serde_json::from_str(&ran.fails(1, "undecided").stdout()).unwrap();
    assert_eq!(names(&found["unknown"]), [HYBRID]);
}

#[test]
fn the_server_name_is_sent_in_both_kinds_of_hello() {
    let server = Server::start(&["--groups", HYBRID]);
    let to = server.address.clone();
    let front = mock(move |_, socket| {
        relay(socket, &to, |record, from_client| {
            let is_hello = from_client && record[0] == 22;
            !is_hello || record.windows(12).any(|bytes| bytes == b"shop.example")
        })
    });
    latkex([
        "tls",
        "probe",
        &front,
        "--sni",
        "shop.example",
        "--require",
        "pq-only",
    ])
    .run()
    .ok();
}

#[test]
fn starttls_comes_before_each_handshake() {
    let server = Server::start(&["--groups", HYBRID]);
    let smtp = [
        ("", "220-mail\r\n220 ready\r\n"),
        ("EHLO ", "250-mail\r\n250-STARTTLS\r\n250 SIZE\r\n"),
        ("STARTTLS\r\n", "220 go\r\n"),
    ];
    let imap = [
        ("", "* OK ready\r\n"),
        ("a STARTTLS\r\n", "* NO hint\r\na OK go\r\n"),
    ];
    for (protocol, script) in [
        ("smtp", smtp.to_vec()),
        ("imap", imap.to_vec()),
        ("postgres", vec![]),
    ] {
        let to = server.address.clone();
        let front = mock(move |_, mut socket| {
            for (heard, said) in &script {
                let mut line = String::new();
                if !heard.is_empty() {
                    BufReader::new(&socket).read_line(&mut line)?;
                }
                assert!(line.starts_with(heard));
                socket.write_all(said.as_bytes())?;
            }
            if script.is_empty() {
                let mut request = [0; 8];
                socket.read_exact(&mut request)?;
                assert_eq!(u64::from_be_bytes(request), 8 << 32 | 80_877_103);
                socket.write_all(b"S")?;
            }
            relay(socket, &to, |_, _| true)
        });
        let listed = latkex([
            "tls",
            "probe",
            &front,
            "--starttls",
            protocol,
            "--groups",
            HYBRID,
        ])
        .run();
        assert_eq!(listed.ok().trim(), HYBRID);
        let url = format!("{protocol}://{front}");
        let table = latkex(["tls", "probe", &url, "--require", "pq-only"])
            .run()
            .ok();
        assert!(table.contains(&url));
    }
    let plain = saying(b"220 mail\r\n250 mail\r\n502 no\r\n");
    latkex([
        "tls",
        "probe",
        &plain,
        "--starttls",
        "smtp",
        "--require",
        "pq",
    ])
    .run()
    .fails(1, "not-tls");
}

#[test]
fn a_silent_server_ends_the_probe() {
    let silent = mock(|_, mut socket| read_record(&mut socket).and_then(|_| drain(socket)));
    latkex(["tls", "probe", &silent])
        .run()
        .fails(1, "no handshake within 10 s");
}

fn names(reasons: &Value) -> Vec<&str> {
    let reasons = reasons.as_array().unwrap().iter();
    reasons
        .map(|reason| reason["group"].as_str().unwrap())
        .collect()
}
