//! Changing a running host: reloading, revoking and rotating.

use std::fs::{self, Permissions};
use std::net::TcpListener;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::common::Run;
use crate::rig::{Running, Site, eventually};

const HEAD: &str = "key = 'bob.key'\nlisten = '127.0.0.1:0'\n";
const ALICE: &str = "[[peer]]\npublic_key = 'alice.pub'\nsink.file = 'alice.psk'\n";
const CAROL: &str = "[[peer]]\npublic_key = 'carol.pub'\nsink.file = 'carol.psk'\n";

#[test]
fn a_reload_keeps_unchanged_peers_and_a_bad_one_keeps_everything() {
    let site = Site::of("fsxy-x-wing");
    let bob = hub(&site, HEAD);
    bob.logs("no [[peer]]");
    site.write("bob.toml", [HEAD, ALICE].concat());
    assert!(bob.reload());
    let alice = site.dial(&bob);
    let key = site.converge();

    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let metrics = format!("metrics = '{}'\n", taken.local_addr().unwrap());
    for (config, cause) in [
        (
            [HEAD, "[[peer]]\nnmae = 1"].concat(),
            "line 4: unknown field",
        ),
        (
            [HEAD, "peer_folder = 'gone'"].concat(),
            "line 3: cannot read the folder",
        ),
        (
            [HEAD, &CAROL.replace("carol.pub", "nobody.pub")].concat(),
            "line 4: cannot read",
        ),
        ([HEAD, &metrics].concat(), "cannot listen on"),
    ] {
        site.write("bob.toml", config);
        assert!(!bob.reload());
        bob.logs(cause);
        assert!(
            site.status("bob")["config_error"]
                .as_str()
                .unwrap()
                .contains(cause)
        );
    }
    site.write("bob.toml", [HEAD, CAROL, ALICE, "name = 'Alice'"].concat());
    assert!(bob.reload());
    bob.logs("carol.pub: installed a random key");
    let status = site.status("bob");
    assert!(status["config_error"].is_null() && status["peers"][0]["name"] == "Alice");
    // Only a ping that a very slow machine misses may have changed the key.
    assert!(site.converge() == key || alice.stderr().contains("lost the link"));
    site.connect(&bob.address(), "carol", "bob").run().ok();
}

#[test]
fn a_reload_moves_the_listener() {
    let site = Site::of("fsxy-x-wing");
    let bob = hub(&site, &[HEAD, CAROL].concat());
    let old = bob.address();
    site.edit("bob.toml", "127.0.0.1:0", &old);
    assert!(bob.reload());
    site.connect(&old, "carol", "bob").run().ok();
    site.edit("bob.toml", &old, "127.0.0.1:0");
    assert!(bob.reload());
    let log = bob.stderr();
    let new = log
        .rsplit("listening on ")
        .next()
        .unwrap()
        .lines()
        .next()
        .unwrap();
    assert_ne!(new, old);
    site.connect(new, "carol", "bob").run().ok();
}

#[test]
fn a_peer_that_leaves_loses_its_key_by_reload_or_across_a_restart() {
    for (restart, state) in [
        (false, None),
        (true, None),
        (true, Some("state")),
        (true, Some("missing")),
    ] {
        let site = Site::of("fsxy-x-wing");
        fs::create_dir(site.path("state")).unwrap();
        let start = || {
            let mut command = site.latkex("agree run bob.toml");
            command.envs(state.map(|state| ("STATE_DIRECTORY", site.path(state))));
            site.spawn(command)
        };
        site.write("bob.toml", [HEAD, ALICE].concat());
        let mut bob = start();
        let key = site.connect(&bob.address(), "alice", "bob").run().ok();
        let record = match fs::read_dir(site.path("state")).unwrap().next() {
            Some(entry) => entry.unwrap().path(),
            None => site.path("bob.toml.sinks"),
        };
        assert_eq!(
            record.starts_with(site.path("state")),
            state == Some("state")
        );
        let recorded = || fs::read_to_string(&record).unwrap();
        assert!(recorded().contains("alice.psk") && !recorded().contains(key.trim()));

        site.write("bob.toml", HEAD);
        if restart {
            drop(bob);
            bob = start();
        } else {
            assert!(bob.reload());
        }
        bob.logs("alice.pub: revoked: put a random key in file");
        assert!(site.read("alice.psk").len() == 45 && site.read("alice.psk") != key);
        site.connect(&bob.address(), "alice", "bob")
            .run()
            .fails(1, "refused");
        eventually("the record forgets it", || !recorded().contains("alice"));
    }
}

#[test]
fn a_sink_that_is_still_in_use_is_not_randomised() {
    let site = Site::of("fsxy-x-wing");
    let bob = hub(&site, &[HEAD, ALICE].concat());
    let key = site.connect(&bob.address(), "alice", "bob").run().ok();
    // The file moves, and its old name leads to it.
    fs::rename(site.path("alice.psk"), site.path("moved.psk")).unwrap();
    symlink("moved.psk", site.path("alice.psk")).unwrap();
    assert!(bob.reload());
    eventually("it settles", || {
        let status = site.status("bob");
        status["peers"][0]["state"] == "agreed" && status["revoking"][0].is_null()
    });
    assert!(site.read("moved.psk") == key && !bob.stderr().contains("revoked"));
}

#[test]
fn a_program_learns_whose_key_it_gets_and_of_which_kind() {
    let site = Site::of("fsxy-x-wing");
    let sink = r#"sink.program = ['sh', '-c', 'echo $LATKEX_PEER $LATKEX_PEER_NAME $LATKEX_KEY_STATE >>calls']"#;
    let peer = |name| format!("[[peer]]\nname = '{name}'\npublic_key = '{name}.pub'\n{sink}\n");
    let bob = hub(&site, &[HEAD, &peer("alice"), &peer("carol")].concat());
    for name in ["alice", "carol"] {
        site.connect(&bob.address(), name, "bob").run().ok();
        assert!(site.read("calls").ends_with(&format!("{name} agreed\n")));
    }
    site.write("calls", "");
    site.edit("bob.toml", &peer("alice"), "");
    assert!(bob.reload());
    bob.logs("alice: revoked");
    assert_eq!(
        site.read("calls"),
        format!("{} alice random\n", site.fingerprint("alice"))
    );
}

#[test]
fn a_record_that_cannot_be_kept_or_trusted_earns_a_warning() {
    let site = Site::of("fsxy-x-wing");
    hub(&site, &[HEAD, ALICE].concat()).logs("installed");
    let (record, key) = (site.path("bob.toml.sinks"), site.read("alice.psk"));
    fs::set_permissions(&record, Permissions::from_mode(0o666)).unwrap();
    let bob = hub(&site, &[HEAD, CAROL].concat());
    bob.logs("another user can write it");
    bob.logs("installed");
    assert_eq!(site.read("alice.psk"), key);

    drop(bob);
    fs::remove_file(&record).unwrap();
    fs::create_dir(&record).unwrap();
    let bob = hub(&site, &[HEAD, CAROL].concat());
    bob.logs("warning: cannot record the sinks");
    site.connect(&bob.address(), "carol", "bob").run().ok();
}

#[test]
fn peers_can_stand_in_a_folder() {
    let site = Site::of("fsxy-x-wing");
    fs::create_dir(site.path("peers")).unwrap();
    site.write("peers/alice.toml", ALICE);
    site.write("peers/.draft.toml", "[[");
    site.write("peers/alice.toml~", "[[");
    let bob = hub(&site, &[HEAD, "peer_folder = 'peers'"].concat());
    let key = site.connect(&bob.address(), "alice", "bob").run().ok();

    fs::rename(site.path("peers"), site.path("away")).unwrap();
    assert!(!bob.reload());
    fs::rename(site.path("away"), site.path("peers")).unwrap();
    site.write("peers/carol.toml", CAROL.replace("carol.psk", "alice.psk"));
    assert!(!bob.reload());
    bob.logs("carol.toml: line 2: this peer has the same sink");
    assert_eq!(site.read("alice.psk"), key);

    site.write("peers/carol.toml", CAROL);
    site.latkex("agree peer remove bob.toml alice.pub")
        .run()
        .ok();
    assert!(!site.path("peers/alice.toml").exists() && site.read("alice.psk") != key);
    site.connect(&bob.address(), "carol", "bob").run().ok();
}

#[test]
fn identity_keys_rotate_with_no_outage() {
    for (old, new) in [
        ("fsxy-x-wing", "fsxy-x-wing"),
        ("fsxy-x-wing", "fsxy-frodo976aes-p384"),
        ("peikert-ml-dsa-65", "peikert-ml-dsa-65"),
    ] {
        let site = Site::of(old);
        let bob = hub(&site, &[HEAD, ALICE].concat());
        let alice = site.dial(&bob);
        site.converge();
        let hosts = [("alice", "bob", &alice), ("bob", "alice", &bob)];
        let change = |own: &str, daemon: &Running, from: String, to: String| {
            site.edit(&format!("{own}.toml"), &from, &to);
            assert!(daemon.reload());
            site.converge();
        };
        for (own, _, daemon) in hosts {
            site.latkex(&format!("keygen {new} --out {own}2.key --pub {own}2.pub"))
                .run()
                .ok();
            change(
                own,
                daemon,
                format!("'{own}.key'"),
                format!("['{own}.key', '{own}2.key']"),
            );
        }
        for (own, peer, daemon) in hosts {
            change(
                own,
                daemon,
                format!("'{peer}.pub'"),
                format!("['{peer}.pub', '{peer}2.pub']"),
            );
        }
        let uses = |host: &str, key: &str| {
            site.status(host)["peers"][0]["fingerprint"] == site.fingerprint(key).to_string()
        };
        assert!(uses("bob", "alice") && uses("alice", "bob"));
        for (own, peer, daemon) in hosts {
            change(own, daemon, format!("'{own}.key', "), String::new());
            eventually("the new key is in use", || uses(peer, &format!("{own}2")));
        }
        for (own, peer, daemon) in hosts {
            change(own, daemon, format!("'{peer}.pub', "), String::new());
            assert_eq!(daemon.stderr().matches("random").count(), 1);
        }
    }
}

#[test]
fn a_second_daemon_on_one_config_is_refused() {
    let site = Site::of("fsxy-x-wing");
    let bob = hub(&site, &[HEAD, ALICE].concat());
    let key = site.connect(&bob.address(), "alice", "bob").run().ok();
    site.latkex("agree run bob.toml")
        .run()
        .fails(1, "already running");
    assert_eq!(site.read("alice.psk"), key);
    assert_eq!(site.status("bob")["peers"][0]["state"], "agreed");
}

fn hub(site: &Site, config: &str) -> Running {
    site.write("bob.toml", config);
    site.start("run bob.toml")
}
