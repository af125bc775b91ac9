//! The config file of `agree run`.

use crate::common::{Ran, Run, latkex};
use crate::rig::Site;

const SAMPLE: &str = include_str!("sample-v1.toml");

#[test]
fn the_sample_reads_the_same_however_it_is_saved() {
    let site = site();
    let clean = check(&site, SAMPLE).ok();
    let carol = format!(
        "a key every 120 s to file {}",
        site.path("carol.psk").display()
    );
    for fact in [
        "listens on 127.0.0.1:51821",
        "dials localhost:51822; a key every 60 s to WireGuard peer AQID",
        &carol,
        r#"dials [::1]:51823; a key every 120 s to program ["install-key", "--for", "Dave Müller"]"#,
    ] {
        assert!(clean.contains(fact), "no {fact:?} in {clean}");
    }

    let windows = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let padded = SAMPLE
        .replace('\n', " \t\n  ")
        .replace("\"localhost", "\" localhost");
    for saved in [
        windows.into_bytes(),
        utf16,
        padded.into_bytes(),
        SAMPLE.trim().into(),
        SAMPLE.replace('\n', "\r").into(),
        SAMPLE.replace("= 60", "= '60'").into(),
    ] {
        assert_eq!(check(&site, saved).ok(), clean);
    }
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let site = site();
    let program = r#"sink.program = ["install-key", "--for", "Dave Müller"]"#;
    for (right, wrong, line, cause) in [
        ("listen =", "lisen =", 3, "unknown field `lisen`"),
        ("interval =", "intervall =", 8, "unknown field `intervall`"),
        ("interface =", "device =", 9, "device"),
        ("sink.file", "sink.socket", 13, "`socket`"),
        ("= 60", "=\u{a0}60", 8, "no-break space"),
        ("= 60", "= 0", 8, "whole number of seconds"),
        ("= 60", "= '2m'", 8, "whole number of seconds"),
        (
            "= 60",
            "= 9223372036854775807",
            8,
            "whole number of seconds",
        ),
        ("localhost:51822", "localhost", 7, "HOST:PORT"),
        ("sink.file = \"carol.psk\"", "", 11, "missing field `sink`"),
        ("listen =", "# listen =", 12, "needs an endpoint"),
        ("\"wg0\"", "\"wg0 down\"", 6, "WireGuard interface"),
        ("AQID", "", 6, "WireGuard public key"),
        (program, "sink.program = []", 16, "no name"),
        (
            program,
            "sink.program = 'install-key dave'",
            18,
            "expected a sequence",
        ),
        (program, "sink.file = './carol.psk'", 16, "same sink"),
        ("carol.psk", "alice.key", 12, "would overwrite"),
        ("carol.psk", "dave.pub", 12, "would overwrite"),
        ("carol.psk", "missing/carol.psk", 12, "folder that exists"),
        ("\"dave.pub\"", "[]", 16, "at least one"),
        (
            "\"dave.pub\"",
            "['dave.pub', 'bob.pub']",
            16,
            "listed twice",
        ),
        (
            "\"alice.key\"",
            "['alice.key', 'alice.key']",
            2,
            "listed twice",
        ),
        ("interval = 60", "ping = 0", 8, "whole number of seconds"),
        ("interval = 60", "name = ' '", 8, "one line"),
        ("interval = 60", "name = 'carol.pub'", 12, "named"),
        ("dave.pub", "bob.pub", 16, "listed twice"),
        ("dave.pub", "alice.pub", 16, "party's own"),
        ("dave.pub", "erin.pub", 16, "cannot read"),
        ("alice.key", "alice.pub", 2, "alice.pub"),
    ] {
        let ran = check(&site, SAMPLE.replace(right, wrong));
        ran.fails(1, &format!("agree.toml: line {line}: "))
            .fails(1, cause);
    }
    check(&site, "key = 'alice.key'").fails(0, "warning: there is no [[peer]]");
    check(&site, vec![b' '; (4 << 20) + 1]).fails(1, "4 MiB");
}

#[test]
fn a_key_given_as_the_config_is_not_echoed() {
    let site = site();
    let key = site.read("alice.key");
    let stderr = check(&site, &key).fails(1, "line 1").stderr();
    assert!(key.lines().all(|line| !stderr.contains(line)), "{stderr}");
}

fn site() -> Site {
    let site = Site::of("fsxy-x-wing");
    site.latkex("keygen fsxy-x-wing --out dave.key --pub dave.pub")
        .run()
        .ok();
    site
}

/// Runs from another folder, since paths start from the config's.
fn check(site: &Site, config: impl AsRef<[u8]>) -> Ran {
    site.write("agree.toml", config);
    latkex(["agree", "run", "--check"])
        .arg(site.path("agree.toml"))
        .run()
}
