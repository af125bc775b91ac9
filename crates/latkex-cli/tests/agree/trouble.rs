//! One peer's trouble stays its own.

use std::fmt::Write as _;
use std::io::Write;
use std::thread;

use latkex::ake::AnyIdentity;
use latkex::catalog;

use crate::rig::{Site, eventually, many_sockets};

#[test]
fn a_log_that_nobody_reads_stops_nothing() {
    let site = Site::of("fsxy-x-wing");
    let bob = site.daemon("bob", "alice", "sink.file = 'alice.psk'");
    let sink = "sink.program = ['sh', '-c', 'echo chatter >&2; cat >bob.psk']";
    site.config(
        "alice",
        "bob",
        &format!("endpoint = '{}'\ninterval = 1\n{sink}", bob.address()),
    );
    let (_unread, log) = std::io::pipe().unwrap();
    let mut filler = log.try_clone().unwrap();
    thread::spawn(move || filler.write_all(&vec![0; 1 << 22]));
    let mut alice = site.spawn_logging_to(site.latkex("agree run alice.toml"), Some(log.into()));
    site.converge_past(&site.converge());
    assert!(alice.terminate().success());
}

/// More sinks hang than there are turns. A file sink has no time limit, so they hang for good.
#[test]
fn hung_sinks_hold_up_no_other_peer() {
    let _turn = many_sockets();
    let site = Site::of("fsxy-x-wing");
    let protocol = catalog::find(catalog::standard(), "fsxy-x-wing").unwrap();
    let mut peers = String::from("key = 'bob.key'\nlisten = '127.0.0.1:0'\n");
    let mut pipes = std::process::Command::new("mkfifo");
    for number in 10..50 {
        let key = AnyIdentity::from_bytes(protocol, &[number; 32]).unwrap();
        site.write(&format!("{number}.pub"), key.public().to_pem_string());
        pipes.arg(site.path(&format!("{number}.pipe")));
        writeln!(
            peers,
            "[[peer]]\npublic_key = '{number}.pub'\nsink.file = '{number}.pipe'"
        )
        .unwrap();
    }
    assert!(pipes.status().unwrap().success());
    site.write(
        "bob.toml",
        peers + "[[peer]]\npublic_key = 'alice.pub'\ninterval = 1\nsink.file = 'alice.psk'",
    );
    let mut bob = site.start("run bob.toml");
    let alice = site.dial(&bob);
    let key = site.converge_past(&site.converge());
    drop(alice);
    eventually("the key expires", || {
        site.status("bob")["peers"][40]["state"] == "random" && site.read("alice.psk") != key
    });
    assert!(bob.terminate().success());
}

#[test]
fn a_host_whose_sink_is_broken_asks_for_no_key() {
    let site = Site::of("fsxy-x-wing");
    let bob = site.daemon("bob", "alice", "sink.file = 'alice.psk'");
    let sink = "sink.program = ['sh', '-c', 'echo >>tries; test -e ready && cat >bob.psk']";
    let _alice = site.daemon(
        "alice",
        "bob",
        &format!("endpoint = '{}'\n{sink}", bob.address()),
    );
    eventually("it tries again", || site.read("tries").len() >= 3);
    assert!(!bob.stderr().contains("agreed"));
    site.write("ready", "");
    site.converge();
}
