//! A key that is reported as installed is in its sink, and stays there.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use crate::common::Run;
use crate::rig::{Site, eventually};
use crate::wg::{PEER, wireguard_sink, with_wg};

#[test]
fn a_wireguard_peer_is_never_made_and_gets_a_lost_key_back() {
    let site = Site::of("fsxy-x-wing");
    fs::create_dir(site.path("wg0")).unwrap();
    site.config("bob", "alice", &wireguard_sink());
    let bob = site.spawn(with_wg(&site, "agree run bob.toml"));
    let _alice = site.dial(&bob);
    bob.logs(&format!("cannot install the key: wg0 has no peer {PEER}"));
    assert_eq!(fs::read_dir(site.path("wg0")).unwrap().count(), 0);
    assert!(!bob.stderr().contains("installed"));

    let psk = format!("wg0/{PEER}");
    let is_shared = || site.read(&psk).len() == 45 && site.read(&psk) == site.read("bob.psk");
    for placeholder in ["(none)", PEER] {
        site.write(&psk, placeholder);
        eventually("the key replaces the placeholder", is_shared);
    }
    fs::rename(site.path("wg0"), site.path("down")).unwrap();
    bob.logs("No such device");
    site.write(&format!("down/{PEER}"), PEER);
    fs::rename(site.path("down"), site.path("wg0")).unwrap();
    eventually("the key outlives a restart of the interface", is_shared);
}

#[test]
fn a_file_gets_a_lost_key_back_and_a_link_stays_a_link() {
    let site = Site::of("fsxy-x-wing");
    symlink("alice.psk", site.path("dangling")).unwrap();
    let bob = site.daemon("bob", "alice", "sink.file = 'dangling'");
    let _alice = site.dial(&bob);
    site.converge();
    fs::remove_file(site.path("alice.psk")).unwrap();
    site.write("bob.psk", PEER);
    site.converge();
    bob.logs("its sink has lost the key");
    assert!(site.path("dangling").is_symlink());
}

#[test]
fn a_program_that_fails_or_hangs_takes_its_children_with_it() {
    for ending in ["exit 1", "wait"] {
        let site = Site::of("fsxy-x-wing");
        let made = Command::new("mkfifo").arg(site.path("alive")).status();
        assert!(made.unwrap().success());
        let first = format!("exec 3>alive; sleep 600 & {ending}");
        let sink = format!("sink.program = ['sh', '-c', 'mkdir once || exit 0; {first}']");
        let _bob = site.daemon("bob", "alice", &sink);
        // The pipe ends when the last process that holds it does.
        let alive = site.path("alive");
        let reader = std::thread::spawn(move || fs::read(alive).unwrap());
        eventually("the child is ended", || reader.is_finished());
    }
}

#[test]
fn a_program_cannot_put_its_key_in_the_log() {
    let site = Site::of("fsxy-x-wing");
    let sink = "sink.program = ['sh', '-c', 'tee alice.psk >&2']";
    let bob = site.daemon("bob", "alice", sink);
    bob.logs("alice.pub: its sink says: [the key]");
}

#[test]
fn what_a_kill_left_behind_is_cleared_away() {
    let site = Site::of("fsxy-x-wing");
    site.write(".latkexAbC123", format!("{PEER}\n"));
    site.write(".latkexconfig", "a file of the user's");
    // The draft of `alice.psk`.
    site.write(".latkex-7228d313e6908e2a", format!("{PEER}\n"));
    let bob = site.daemon("bob", "alice", "sink.file = 'alice.psk'");
    bob.logs("installed a random key");
    let left = [".latkexAbC123", ".latkexconfig", ".latkex-7228d313e6908e2a"];
    assert_eq!(
        left.map(|name| site.path(name).exists()),
        [false, true, false]
    );
}

#[test]
fn a_key_file_is_no_sink() {
    let site = Site::of("fsxy-x-wing");
    let key = site.read("carol.key");
    let bob = site.daemon("bob", "alice", "sink.file = 'carol.key'");
    bob.logs("which would be lost");
    assert_eq!(site.read("carol.key"), key);
}

#[test]
fn a_key_that_nobody_reads_is_a_failure() {
    let site = Site::of("fsxy-x-wing");
    let bob = site.start("listen 127.0.0.1:0 --key bob.key --peer alice.pub");
    let ran = site.connect(&bob.address(), "alice", "bob").run_unheard();
    ran.fails(1, "standard output");
}

#[test]
fn two_peers_cannot_share_a_file_by_another_name() {
    let site = Site::of("fsxy-x-wing");
    fs::create_dir(site.path("sub")).unwrap();
    site.write("old.psk", "");
    fs::hard_link(site.path("old.psk"), site.path("hard")).unwrap();
    for (link, target) in [("soft", "new.psk"), ("here", "."), ("key", "bob.key")] {
        symlink(target, site.path(link)).unwrap();
    }
    for (first, second, cause) in [
        ("new.psk", "sub/../new.psk", "same sink"),
        ("new.psk", "soft", "same sink"),
        ("new.psk", "here/new.psk", "same sink"),
        ("old.psk", "hard", "same sink"),
        ("new.psk", "key", "would overwrite"),
    ] {
        let carol = format!("[[peer]]\npublic_key = 'carol.pub'\nsink.file = '{second}'");
        site.config("bob", "alice", &format!("sink.file = '{first}'\n{carol}"));
        let ran = site.latkex("agree run --check bob.toml").run();
        ran.fails(1, "line 7").fails(1, cause);
    }
}

#[test]
fn the_check_warns_of_what_will_not_work_and_still_passes() {
    let site = Site::of("fsxy-x-wing");
    let warnings = |settings: &str| {
        site.config("bob", "alice", settings);
        let ran = with_wg(&site, "agree run --check bob.toml").run();
        ran.ok();
        ran.stderr()
    };
    let mode = |mode| fs::set_permissions(site.path("bob.key"), Permissions::from_mode(mode));
    mode(0o640).unwrap();
    let said = warnings("endpoint = 'alice.example:0'\nsink.program = ['./alice.pub']");
    for cause in [
        "can read",
        "listen has port 0",
        "endpoint has port 0",
        "not executable",
    ] {
        assert!(said.contains(cause), "no {cause:?} in {said}");
    }
    mode(0o600).unwrap();
    assert!(warnings("sink.program = ['no-such-program']").contains("is missing"));
    assert!(warnings(&wireguard_sink()).contains("cannot read the interface wg0"));
    fs::create_dir(site.path("wg0")).unwrap();
    assert!(warnings(&wireguard_sink()).contains("wg0 has no peer"));
    site.write(&format!("wg0/{PEER}"), "(none)");
    // Only the rig's own port 0 is left.
    for sink in [&wireguard_sink(), "sink.program = ['sh']"] {
        assert_eq!(warnings(sink).lines().count(), 1);
    }
}
