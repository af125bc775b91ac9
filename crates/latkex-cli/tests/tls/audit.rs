//! `latkex tls probe` as an audit.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use serde_json::json;

use crate::common::{Run, latkex};
use crate::rig::{HYBRID, Server, drain, mock, read_record, relay, save, saying};

/// A ServerHello of TLS 1.2, without extensions.
const OLD_HELLO: &[u8] =
    b"\x16\x03\x03\0\x2a\x02\0\0\x26\x03\x03thirty-two bytes, chosen at will\0\xc0\x2b\0";

#[test]
fn each_kind_of_server_gets_its_row() {
    let servers = [
        Server::start(&[]),
        Server::start(&["--groups", HYBRID, "--fallback"]),
        Server::start(&["--groups", "p384_frodo976aes", "--fallback"]),
        Server::start(&["--groups", "MLKEM1024"]),
        Server::start(&["--groups", "secp384r1"]),
    ];
    let mut hosts = Vec::from_iter(servers.iter().map(|server| server.address.clone()));
    // Nothing can listen on port 0.
    hosts.extend([
        saying(OLD_HELLO),
        saying(b"HTTP/1.1 400 Bad\r\n\r\n"),
        "127.0.0.1:0".into(),
    ]);
    let wanted = [
        "pq-only,X25519MLKEM768,no,no,p256_frodo640aes",
        "pq,X25519MLKEM768,yes,no,",
        "pq,X25519,yes,no,p384_frodo976aes",
        "pq-only,,no,no,",
        "classical,secp384r1,yes,no,",
        "classical,,yes,yes,",
        "not-tls,,no,no,",
        "unreachable,unknown,unknown,unknown,unknown",
    ];
    let ran = latkex(["tls", "probe", "--csv"]).args(&hosts).run();
    let csv = ran.ok();
    assert_eq!(csv.lines().count(), 1 + hosts.len());
    for ((line, host), wanted) in csv.lines().skip(1).zip(&hosts).zip(wanted) {
        assert!(line.starts_with(&format!("{host},{wanted},,")), "{line}");
    }
    let summary = "8 hosts: 2 pq-only, 2 pq, 2 classical, 1 not-tls, 1 unreachable";
    assert_eq!(ran.stderr().trim(), summary);

    // Our own CSV is a list of hosts.
    let table = latkex(["tls", "probe", "--hosts", "-"]).feed(&csv).ok();
    assert!(table.trim_end().ends_with(summary));
    let report = latkex(["tls", "probe", "--hosts", "-", "--json"])
        .feed(&csv)
        .json();
    assert_eq!(report["summary"]["classical"], 2);
    assert_eq!(report["hosts"][1]["undecided"], json!([]));
    assert_eq!(report["hosts"][1]["tls12_open"], false);
    assert_eq!(report["hosts"][7]["undecided"][0], "browser_group");
}

#[test]
fn require_is_a_gate() {
    let strict = Server::start(&["--groups", HYBRID]);
    let lenient = Server::start(&["--groups", HYBRID, "--fallback"]);
    let gate =
        |verdict, host: &str| latkex(["tls", "probe", "--require", verdict, &strict.address, host]);
    gate("pq", &lenient.address).run().ok();
    gate("pq-only", &lenient.address)
        .run()
        .fails(1, &lenient.address);
    gate("pq", &saying(OLD_HELLO))
        .run()
        .fails(1, "1 of 2 fell short of pq");
    gate("pq", "127.0.0.1:0")
        .run_unheard()
        .fails(1, "unreachable");
    latkex(["tls", "probe", "--require", "pq", "--hosts", "-"])
        .feed("# none\n")
        .fails(1, "names no host");

    // For one target, the JSON keeps the fields that it has without the flag.
    let one = latkex(["tls", "probe", "--require", "pq", "--json", &strict.address])
        .run()
        .json();
    assert_eq!(
        (&one["verdict"], &one["accepted"]),
        (&json!("pq-only"), &json!([HYBRID]))
    );
}

#[test]
fn hosts_are_read_as_people_save_them() {
    let (server, folder) = (
        Server::start(&["--groups", HYBRID]),
        tempfile::tempdir().unwrap(),
    );
    let (host, port) = server.address.split_once(':').unwrap();
    let text = format!("Host;Port;Owner\r\n{host};{port};Zoë\r\n");
    let utf16 = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let latin1 = text.chars().map(|letter| letter as u8).collect();
    for bytes in [utf16, latin1, format!("\u{feff}{text}").into_bytes()] {
        let file = save(folder.path(), "hosts.csv", bytes);
        let table = latkex(["tls", "probe", "--hosts", &file]).run().ok();
        assert!(table.contains("1 host: 1 pq-only"), "{table}");
    }
}

#[test]
fn a_servers_text_stays_text() {
    let hostile = saying(b"=cmd|\x1b[2J\";=1+1,@x\t\xc2\x9b\r\n=2\r\n");
    for format in ["--csv", "--json", "--all-groups"] {
        let printed = latkex(["tls", "probe", &hostile, "127.0.0.1:0", format])
            .run()
            .ok();
        assert!(
            printed.contains("does not speak TLS: '?cmd???2J???1?1??x???'"),
            "{printed}"
        );
    }
}

#[test]
fn an_audit_is_gentle() {
    let server = Server::start(&["--groups", "X25519"]);
    let [total, waiting, most] = [(); 3].map(|()| Arc::new(AtomicUsize::new(0)));
    let (to, counts) = (server.address.clone(), (total.clone(), most.clone()));
    let front = mock(move |_, socket| {
        counts.0.fetch_add(1, SeqCst);
        // Until it is relayed, the client is sure to hold the connection.
        counts.1.fetch_max(waiting.fetch_add(1, SeqCst) + 1, SeqCst);
        std::thread::sleep(Duration::from_millis(30));
        waiting.fetch_sub(1, SeqCst);
        relay(socket, &to, |_, _| true)
    });
    // These are six ways to write one address and port.
    let (host, port) = front.split_once(':').unwrap();
    let names = (0..6).map(|zeros| format!("{host}:{}{port}", "0".repeat(zeros)));
    let table = latkex(["tls", "probe"]).args(names).run().ok();
    assert!(table.contains("6 hosts: 6 classical"), "{table}");
    assert_eq!(total.load(SeqCst), 6 * 5);
    assert!(most.load(SeqCst) <= 2);
}

#[test]
fn hanging_up_is_a_refusal_but_throttling_is_not() {
    let server = Server::start(&["--groups", "X25519"]);
    let (to, to_too) = (server.address.clone(), server.address.clone());
    let without_alerts = mock(move |_, socket| {
        relay(socket, &to, |record, from_client| {
            from_client || record[0] != 21
        })
    });
    let throttled = mock(move |number, socket| match number {
        0 | 1 => relay(socket, &to_too, |_, _| true),
        _ => Ok(()),
    });
    let report = latkex(["tls", "probe", "--json", &without_alerts, &throttled])
        .run()
        .json();
    assert_eq!(report["hosts"][0]["verdict"], "classical");
    assert_eq!(report["hosts"][1]["verdict"], "unreachable");
    assert_eq!(
        report["hosts"][1]["undecided"],
        json!(["tls12_open", "frodo_group"])
    );
}

#[test]
fn a_server_is_not_pq_only_until_it_has_refused_tls_1_2() {
    let server = Server::start(&["--groups", HYBRID]);
    for (reply, open) in [
        (OLD_HELLO, json!(true)),
        (&[21, 3, 3, 0, 2, 2, 80], json!(null)),
    ] {
        let to = server.address.clone();
        // The question about TLS 1.2 is the fourth.
        let front = mock(move |number, mut socket| match number {
            3 => read_record(&mut socket)
                .and(socket.write_all(reply))
                .and_then(|()| drain(socket)),
            _ => relay(socket, &to, |_, _| true),
        });
        let report = latkex(["tls", "probe", "--json", "--hosts", "-"])
            .feed(front)
            .json();
        let row = &report["hosts"][0];
        assert_eq!((&row["verdict"], &row["tls12_open"]), (&json!("pq"), &open));
    }
}
