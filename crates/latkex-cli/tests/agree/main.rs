//! `agree`, between real processes on loopback. Waits are long, and no test depends on speed.

#[path = "../common/mod.rs"]
mod common;
mod config;
#[cfg(unix)]
mod enrol;
mod faults;
mod relay;
#[cfg(unix)]
mod reload;
mod rig;
#[cfg(unix)]
mod sinks;
#[cfg(unix)]
mod trouble;
#[cfg(unix)]
mod watch;
#[cfg(unix)]
mod wg;

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use base64ct::{Base64, Encoding};
use latkex::catalog::{self, Kind};

use common::Run;
use rig::{Site, eventually};

#[test]
fn two_hosts_print_the_same_key() {
    for entry in catalog::standard().filter(|entry| entry.kind() == Kind::Ake) {
        let site = Site::of(entry.name());
        let mut bob =
            site.start("listen 127.0.0.1:0 --key bob.key --peer carol.pub alice.pub --once");
        let key = site.connect(&bob.address(), "alice", "bob").run().ok();
        assert_eq!(Base64::decode_vec(key.trim_end()).unwrap().len(), 32);
        assert!(bob.wait().success());
        assert_eq!(bob.stdout(), format!("{} {key}", site.fingerprint("alice")));
        assert!(!bob.stderr().contains(key.trim_end()));
    }
}

#[test]
fn a_wrong_or_unknown_peer_gets_no_key() {
    for protocol in ["fsxy-x-wing", "peikert-ml-dsa-65"] {
        let site = Site::of(protocol);
        let mut bob = site.start("listen 127.0.0.1:0 --key bob.key --peer alice.pub --once");
        let address = bob.address();
        let stranger = site.connect(&address, "carol", "bob").run();
        assert_eq!(stranger.fails(1, "the peer refused").stdout(), "");
        bob.logs(&format!(
            "claims the fingerprint {}",
            site.fingerprint("carol")
        ));
        let mistaken = site.connect(&address, "alice", "carol").run();
        assert_eq!(mistaken.fails(1, "is not the peer").stdout(), "");
        let foreign = Site::of("fsxy-frodokem-976-aes")
            .connect(&address, "alice", "bob")
            .run();
        foreign.fails(
            1,
            &format!("the peer uses {protocol}, not fsxy-frodokem-976-aes"),
        );
        assert_eq!(bob.stdout(), "");

        site.connect(&address, "alice", "bob").run().ok();
        assert!(bob.wait().success());
    }
}

#[test]
fn bad_arguments_name_their_cause() {
    let site = Site::of("fsxy-x-wing");
    for (name, scheme) in [("kem", "x-wing"), ("other", "fsxy-ml-kem-768")] {
        site.latkex(&format!(
            "keygen {scheme} --out {name}.key --pub {name}.pub"
        ))
        .run()
        .ok();
    }
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    for (arguments, cause) in [
        ("--key bob.key --peer alice.pub", "cannot listen on"),
        ("--key bob.key --peer bob.pub", "party's own"),
        (
            "--key bob.key --peer alice.pub --peer alice.pub",
            "listed twice",
        ),
        ("--key bob.key --peer other.pub", "another protocol"),
        ("--key kem.key --peer alice.pub", "kem.key"),
        ("--key bob.pub --peer alice.pub", "bob.pub"),
        ("--key bob.key --peer nobody.pub", "cannot read nobody.pub"),
    ] {
        site.latkex(&format!("agree listen {address} {arguments}"))
            .run()
            .fails(1, cause);
    }
    site.connect("localhost", "alice", "bob")
        .run()
        .fails(2, "HOST:PORT");
}

#[test]
fn a_study_protocol_has_to_be_allowed() {
    let site = Site::of("fsxy-229");
    let bob = site.start("listen 127.0.0.1:0 --key bob.key --peer alice.pub --allow-study");
    let mut connect = site.connect(&bob.address(), "alice", "bob");
    connect.run().fails(2, "--allow-study");
    assert!(connect.arg("--allow-study").run().ok().ends_with("=\n"));
}

#[test]
fn strangers_cannot_starve_a_peer() {
    let turn = rig::many_sockets();
    let site = Site::of("fsxy-x-wing");
    let bob = site.start("listen 127.0.0.1:0 --key bob.key --peer alice.pub");
    let address = bob.address();
    // More than the cap of 512.
    let mut stalled: Vec<_> = (0..600)
        .map(|i| {
            let mut stream = TcpStream::connect(&address).unwrap();
            stream.write_all(&b"LKX\x01"[..i % 5]).unwrap();
            stream
        })
        .collect();
    site.connect(&address, "alice", "bob").run().ok();
    bob.logs("too many connections are pending");

    stalled.drain(1..599);
    drop(turn);

    // The newest was not evicted, so it meets the deadline.
    for mut stream in stalled {
        stream.set_read_timeout(Some(rig::PATIENCE)).unwrap();
        let ended = stream.read(&mut [0]).map_err(|error| error.kind());
        assert!(
            matches!(ended, Ok(0) | Err(std::io::ErrorKind::ConnectionReset)),
            "{ended:?}"
        );
    }
    assert!(bob.stderr().lines().count() < 100);
}

#[cfg(unix)]
#[test]
fn keys_rotate_and_then_fail_closed() {
    use std::os::unix::fs::PermissionsExt;

    let site = Site::of("fsxy-x-wing");
    let program =
        r#"sink.program = ["sh", "-c", 'tee -a keys; echo "$LATKEX_PEER $0" >args', "a b;$x"]"#;
    site.write("alice.psk", "stale");
    let mut bob = site.daemon("bob", "alice", "interval = 1\nsink.file = 'alice.psk'");
    eventually("the stale key goes", || site.read("alice.psk").len() == 45);
    let peer = format!("endpoint = '{}'\ninterval = 1\n{program}", bob.address());
    let mut alice = site.daemon("alice", "bob", &peer);

    let mut shared = std::collections::HashSet::new();
    eventually("three shared keys", || {
        let key = site.read("alice.psk");
        shared.extend(site.read("keys").ends_with(&key).then_some(key));
        shared.len() >= 3
    });
    let arguments = format!("{} a b;$x\n", site.fingerprint("bob"));
    eventually("the arguments arrive whole", || {
        site.read("args") == arguments
    });
    let mode = site
        .path("alice.psk")
        .metadata()
        .unwrap()
        .permissions()
        .mode();
    assert_eq!(mode & 0o777, 0o600);

    assert!(alice.terminate().success());
    eventually("the key expires", || {
        let log = bob.stderr();
        log.contains("not renewed") && log.ends_with("installed a random key\n")
    });
    assert!(!site.read("keys").contains(&site.read("alice.psk")));
    assert!(bob.terminate().success());
    let logs = [alice.stdout(), alice.stderr(), bob.stdout(), bob.stderr()].concat();
    assert!(site.read("keys").lines().all(|key| !logs.contains(key)));
}

#[cfg(unix)]
#[test]
fn a_failing_sink_is_reported_and_tried_again() {
    let site = Site::of("fsxy-x-wing");
    let bob = site.daemon(
        "bob",
        "alice",
        "sink.program = ['sh', '-c', 'test -e ready && cat >alice.psk']",
    );
    let peer = format!("endpoint = '{}'\nsink.file = 'bob.psk'", bob.address());
    let alice = site.daemon("alice", "bob", &peer);
    eventually("the report", || {
        bob.stderr().contains("cannot install the key: running sh")
    });
    eventually("no acknowledgement", || {
        alice.stderr().contains("timed out")
    });
    assert!(!alice.stderr().contains("agreed"));
    site.write("ready", "");
    site.converge();
}

#[test]
fn the_shorter_interval_sets_the_pace() {
    let site = Site::of("fsxy-x-wing");
    let bob = site.daemon("bob", "alice", "interval = 1\nsink.file = 'alice.psk'");
    let peer = format!(
        "endpoint = '{}'\ninterval = 3600\nsink.file = 'bob.psk'",
        bob.address()
    );
    let alice = site.daemon("alice", "bob", &peer);
    eventually("renewals", || alice.stderr().matches("agreed").count() >= 3);
}
