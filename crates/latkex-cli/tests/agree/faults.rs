//! Every fault on every frame. The cases mostly wait for deadlines, so they run side by side.

use std::thread;
use std::time::Instant;

use crate::common::Run;
use crate::relay::{Fault, Relay};
use crate::rig::{Running, Site, eventually, many_sockets};

const FAULTS: [Fault; 5] = [
    Fault::Drop,
    Fault::Delay,
    Fault::Truncate,
    Fault::Alter,
    Fault::Replay,
];

/// `--nocapture` shows how long each case took to recover.
#[test]
fn hosts_never_confirm_different_keys_and_always_converge() {
    let _turn = many_sockets();
    thread::scope(|scope| {
        let spawn = |name: String, case: Box<dyn FnOnce() + Send>| {
            thread::Builder::new()
                .name(name)
                .spawn_scoped(scope, case)
                .unwrap();
        };
        for protocol in ["fsxy-x-wing", "peikert-ml-dsa-65"] {
            for turn in 0..4 {
                for fault in FAULTS {
                    let name = format!("{protocol}, frame {turn}, {fault:?}");
                    spawn(name, Box::new(move || spoil(protocol, fault, turn)));
                }
                for victim in ["alice", "bob"] {
                    let name = format!("{protocol}, frame {turn}, {victim} restarts");
                    spawn(name, Box::new(move || restart(protocol, victim, turn)));
                }
            }
        }
    });
}

#[test]
fn two_hosts_that_dial_at_once_settle_on_one_key() {
    let site = Site::of("fsxy-x-wing");
    let relays = [Relay::new(), Relay::new()];
    let hosts =
        [("alice", "bob", &relays[1]), ("bob", "alice", &relays[0])].map(|(own, peer, relay)| {
            site.daemon(
                own,
                peer,
                &format!("endpoint = '{}'\nsink.file = '{peer}.psk'", relay.address),
            )
        });
    let addresses = hosts.each_ref().map(Running::address);
    eventually("both dial", || {
        relays.iter().all(|relay| relay.state().accepted > 0)
    });
    for (relay, address) in relays.iter().zip(addresses) {
        relay.state().target = Some(address);
    }
    // A key that outlasts the longest pause before a redial, and a ping, is not being fought over.
    eventually("a key lasts", || {
        let key = site.converge();
        thread::sleep(std::time::Duration::from_secs(4));
        key == site.converge()
    });
}

/// One fault hits `connect` and `listen`, which report each key, and then a pair of daemons.
fn spoil(protocol: &str, fault: Fault, turn: usize) {
    thread::scope(|scope| {
        scope.spawn(|| spoil_one_exchange(protocol, fault, turn));

        let (site, relay) = (Site::of(protocol), Relay::new());
        let _hosts = [start(&site, &relay, "bob"), start(&site, &relay, "alice")];
        let old = site.converge();
        let struck = strike(&relay, fault, turn);
        let key = site.converge_past(&old);
        report(struck);
        relay.release();
        // Only a further whole exchange, which a very slow machine can cause, may change the key.
        assert_ne!(site.converge(), old);
        assert!(site.converge() == key || relay.state().accepted > 3);
    });
}

fn spoil_one_exchange(protocol: &str, fault: Fault, turn: usize) {
    let (site, relay) = (Site::of(protocol), Relay::new());
    let bob = site.start("listen 127.0.0.1:0 --key bob.key --peer alice.pub");
    relay.state().target = Some(bob.address());
    let connect = || site.connect(&relay.address, "alice", "bob").run();
    let first = connect().ok();

    relay.state().armed = Some((fault, turn));
    let spoilt = connect();
    assert!(relay.state().struck);
    // Its success can come only of dialling again.
    match spoilt.0.status.success() {
        true => assert!(relay.state().accepted > 2 && bob.stdout().ends_with(&spoilt.stdout())),
        false => assert_eq!(spoilt.fails(1, "no key with").stdout(), ""),
    }
    // The listener has a key that the dialler lacks only when the acknowledgement was hit.
    let listed = bob.stdout().lines().count() - 1;
    assert_eq!(
        listed,
        usize::from(turn == 3) + usize::from(spoilt.0.status.success())
    );

    let last = connect().ok();
    relay.release();
    assert!(bob.stdout().ends_with(&last));
    assert_eq!(bob.stdout().matches(&first).count(), 1);
}

/// Kills one host while a frame is in flight. The other is told nothing, as after a power cut.
fn restart(protocol: &str, victim: &str, turn: usize) {
    let (site, relay) = (Site::of(protocol), Relay::new());
    let mut hosts = Vec::from(["bob", "alice"].map(|name| start(&site, &relay, name)));
    let old = site.converge();
    strike(&relay, Fault::Drop, turn);
    if victim == "bob" {
        relay.state().target = None;
    }
    hosts.remove(usize::from(victim == "alice"));
    hosts.push(start(&site, &relay, victim));
    let restarted = Instant::now();
    site.converge_past(&old);
    report(restarted);
}

/// Bob listens behind the relay, and Alice dials.
fn start(site: &Site, relay: &Relay, name: &str) -> Running {
    if name == "alice" {
        let settings = format!("endpoint = '{}'\nsink.file = 'bob.psk'", relay.address);
        return site.daemon("alice", "bob", &settings);
    }
    let bob = site.daemon("bob", "alice", "sink.file = 'alice.psk'");
    let address = bob.address();
    relay.state().target = Some(address);
    bob
}

/// Provokes an exchange, and waits until the fault has hit it.
fn strike(relay: &Relay, fault: Fault, turn: usize) -> Instant {
    relay.state().armed = Some((fault, turn));
    relay.cut();
    eventually("the fault strikes", || relay.state().struck);
    Instant::now()
}

fn report(since: Instant) {
    let case = thread::current();
    println!(
        "{:5.1} s  {}",
        since.elapsed().as_secs_f32(),
        case.name().unwrap_or_default()
    );
}
