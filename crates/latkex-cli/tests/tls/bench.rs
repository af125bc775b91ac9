//! `latkex tls bench`

use serde_json::json;

use crate::common::{Run, latkex};
use crate::rig::{HYBRID, Server};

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

#[test]
fn bench_starts_no_more_clients_than_its_time_allows() {
    let args = "tls bench --seconds 0.001 --clients 256 --groups p521_frodo1344shake --certificates ecdsa --json";
    let ran = latkex(args.split(' ')).run();
    assert_eq!(ran.json()["results"][0]["clients"], 1);
    assert!(ran.stderr().contains("1 of the 256 clients"));
}

#[test]
fn bench_loads_another_server() {
    let server = Server::start(&["--groups", "X25519MLKEM768,frodo640aes"]);
    let bench = |args: &[&str]| {
        latkex([
            "tls",
            "bench",
            "--seconds",
            "0.01",
            "--connect",
            &server.address,
        ])
        .args(args)
        .run()
    };
    let ran = bench(&["--json"]);
    let rows = ran.json()["results"].take();
    let groups = rows.as_array().unwrap().iter().map(|row| &row["group"]);
    assert_eq!(Vec::from_iter(groups), [HYBRID, "frodo640aes"]);
    assert_eq!(rows[0]["certificate"], "ecdsa");
    assert!(rows[0]["loaded_latency_p75_ns"].as_u64() >= rows[0]["loaded_latency_ns"].as_u64());
    assert!(ran.stderr().contains("left out"));

    bench(&["--groups", "X25519"]).fails(1, "HandshakeFailure");
    for path in ["/other/{}", "/bytes/{}0", "/?{}"] {
        bench(&["--groups", HYBRID, "--path", path]).fails(1, "exactly 1024 bytes");
    }
    bench(&["--path", "/{} HTTP/1.0\r\nX: y"]).fails(2, "without spaces");
}
