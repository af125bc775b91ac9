//! What a running host tells people, Prometheus and systemd.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixDatagram;

use serde_json::json;

use crate::common::Run;
use crate::rig::{PATIENCE, Site, eventually};

#[test]
fn status_and_metrics_show_each_peer_and_no_key() {
    let site = Site::of("fsxy-x-wing");
    site.write(
        "bob.toml",
        r#"key = 'bob.key'
        listen = '127.0.0.1:0'
        metrics = '127.0.0.1:0'
        [[peer]]
        name = 'Alice "A\B"'
        public_key = 'alice.pub'
        sink.file = 'alice.psk'
        [[peer]]
        public_key = 'carol.pub'
        sink.program = ['false']"#,
    );
    site.latkex("agree status bob.toml")
        .run()
        .fails(1, "no daemon is running");
    let mut bob = site.start("run bob.toml");
    let key = site.connect(&bob.address(), "alice", "bob").run().ok();
    bob.logs("carol.pub: cannot install");

    let peers = site.status("bob")["peers"].take();
    let fields = |peer: usize| {
        json!(["name", "fingerprint", "state", "address"].map(|field| &peers[peer][field]))
    };
    let [alice, carol] = ["alice", "carol"].map(|name| site.fingerprint(name).to_string());
    assert_eq!(
        fields(0),
        json!([r#"Alice "A\B""#, alice, "agreed", "127.0.0.1"])
    );
    assert_eq!(fields(1), json!(["carol.pub", carol, "random", null]));
    assert!(peers[1]["key_age_seconds"].is_null());
    assert!(
        peers[1]["last_error"]
            .as_str()
            .unwrap()
            .contains("running false")
    );
    eventually("the key ages", || {
        site.status("bob")["peers"][0]["key_age_seconds"].as_u64() > Some(0)
    });
    let table = site.latkex("agree status bob.toml").run().ok();
    assert!(table.contains(&alice[..16]) && table.contains("running false"));

    let log = bob.stderr();
    let address = log
        .split("metrics on ")
        .nth(1)
        .unwrap()
        .lines()
        .next()
        .unwrap();
    let _stalled: Vec<_> = (0..40)
        .map(|_| TcpStream::connect(address).unwrap())
        .collect();
    let get = |path| {
        let (mut stream, mut page) = (TcpStream::connect(address).unwrap(), String::new());
        write!(stream, "GET {path} HTTP/1.1\r\nHost: hub\r\n\r\n").unwrap();
        stream.read_to_string(&mut page).unwrap();
        page
    };
    let page = get("/metrics");
    for line in [
        "HTTP/1.1 200 OK",
        "latkex_agree_peers 2",
        r#"latkex_agree_peer_agreed{peer="Alice \"A\\B\""} 1"#,
        r#"latkex_agree_peer_agreed{peer="carol.pub"} 0"#,
    ] {
        assert!(
            page.lines().any(|found| found == line),
            "no {line} in {page}"
        );
    }
    assert!(get("/").starts_with("HTTP/1.1 404"));
    assert!(
        ![page, table, peers.to_string()]
            .concat()
            .contains(key.trim())
    );
    assert_eq!(site.read("alice.psk"), key);

    let socket = site.path("bob.toml.sock");
    assert_eq!(
        socket.metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
    assert!(bob.terminate().success() && !socket.exists());
}

#[cfg(target_os = "linux")]
#[test]
fn status_works_from_a_deep_folder_or_the_state_directory() {
    let site = Site::of("fsxy-x-wing");
    let deep = "deep".repeat(40);
    fs::create_dir_all(site.path(&format!("{deep}/blocked.toml.sock"))).unwrap();
    for name in ["free", "blocked"] {
        let config = format!("{deep}/{name}.toml");
        site.write(&config, "key = '../bob.key'\nlisten = '127.0.0.1:0'");
        let command = |verb| {
            let mut command = site.latkex(&format!("agree {verb} {config}"));
            command.env("STATE_DIRECTORY", site.path(""));
            command
        };
        let bob = site.spawn(command("run"));
        bob.address();
        assert!(command("status").run().ok().contains("key age"));
    }
}

#[test]
fn systemd_hears_that_it_is_ready_and_alive() {
    let site = Site::of("fsxy-x-wing");
    let systemd = UnixDatagram::bind(site.path("notify")).unwrap();
    systemd.set_read_timeout(Some(PATIENCE)).unwrap();
    let next = || {
        let mut message = [0; 64];
        let length = systemd.recv(&mut message).unwrap();
        String::from_utf8_lossy(&message[..length]).into_owned()
    };
    site.config("bob", "alice", "sink.file = 'alice.psk'");
    let mut command = site.latkex("agree run bob.toml");
    command
        .env("NOTIFY_SOCKET", site.path("notify"))
        .env("WATCHDOG_USEC", "900000");
    let bob = site.spawn(command);
    assert_eq!(
        [next(), next(), next()],
        ["READY=1", "WATCHDOG=1", "WATCHDOG=1"]
    );
    site.connect(&bob.address(), "alice", "bob").run().ok();
}

#[cfg(target_os = "linux")]
#[test]
fn the_descriptor_limit_is_raised() {
    let site = Site::of("fsxy-x-wing");
    site.config("bob", "alice", "sink.file = 'alice.psk'");
    let mut command = std::process::Command::new("sh");
    command.args([
        "-c",
        r#"ulimit -Sn 64 && exec "$0" agree run "$1""#,
        env!("CARGO_BIN_EXE_latkex"),
    ]);
    command.arg(site.path("bob.toml"));
    let bob = site.spawn(command);
    bob.address();
    let limits = fs::read_to_string(format!("/proc/{}/limits", bob.id())).unwrap();
    let line = limits
        .lines()
        .find(|line| line.starts_with("Max open files"));
    let words: Vec<_> = line.unwrap().split_whitespace().collect();
    assert_eq!(words[3], words[4]);
}
