//! `agree init`, `agree card` and `agree peer`.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::common::{Ran, Run};
use crate::rig::{Site, eventually};
use crate::wg::{PEER, with_wg};

const HUB: &str = "ICEiIyQlJicoKSorLC0uLzAxMjM0NTY3ODk6Ozw9Pj8=";

#[test]
fn a_spoke_joins_a_running_hub_and_leaves_again() {
    let site = site();
    let before = site.read("hub/wg0.toml") + "# A last word";
    site.write("hub/wg0.toml", &before);
    let hub = site.spawn(with_wg(&site, "agree run hub/wg0.toml"));
    site.edit("hub.card", "hub.example:51821", &hub.address());

    let block = agree(&site, "peer add spoke/wg1.toml hub.card").ok();
    for line in [
        &format!("PublicKey = {HUB}"),
        "AllowedIPs = 10.9.0.1/32\n",
        "Endpoint = hub.example:51820",
    ] {
        assert!(block.contains(line), "no {line} in {block}");
    }
    let block = agree(&site, "peer add hub/wg0.toml spoke.card")
        .fails(0, "has reloaded")
        .stdout();
    assert!(
        block.contains("AllowedIPs = 10.9.0.2/32, fd00::2/128\n") && !block.contains("Endpoint")
    );
    let enrolled = site.read("hub/wg0.toml");
    assert!(enrolled.starts_with(&before));
    // The same card again changes nothing, and its block has another random key.
    let again = agree(&site, "peer add hub/wg0.toml spoke.card").ok();
    assert!(again.len() == block.len() && again != block && site.read("hub/wg0.toml") == enrolled);

    let psks = [format!("wg0/{PEER}"), format!("wg1/{HUB}")];
    psks.iter().for_each(|psk| site.write(psk, "(none)"));
    assert_eq!(agree(&site, "peer add hub/wg0.toml spoke.card").ok(), "");
    let _spoke = site.spawn(with_wg(&site, "agree run spoke/wg1.toml"));
    let is_shared =
        || site.read(&psks[0]).len() == 45 && site.read(&psks[0]) == site.read(&psks[1]);
    eventually("they agree", is_shared);

    agree(&site, "peer remove hub/wg0.toml nobody").fails(1, "has no peer");
    agree(&site, "peer remove hub/wg0.toml spoke").fails(0, "revoked its key");
    assert!(!is_shared());
    assert_eq!(site.read("hub/wg0.toml"), before + "\n");
    assert!(!listing(&site).contains(".pub"));
}

#[test]
fn a_card_reads_the_same_however_it_is_saved() {
    let site = site();
    let (config, card) = (
        site.read("hub/wg0.toml").replace('\n', "\r\n"),
        site.read("spoke.card"),
    );
    let windows = format!("\u{feff}{}", card.replace('\n', "\r\n"));
    let mut results = Vec::new();
    for saved in [
        card.clone().into_bytes(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into_bytes(),
        card.replace('\n', " \n    ").into_bytes(),
        card.replace(" = ", "\u{a0}= ").trim().into(),
    ] {
        site.write("hub/wg0.toml", &config);
        fs::set_permissions(site.path("hub/wg0.toml"), Permissions::from_mode(0o640)).unwrap();
        with_wg(&site, "agree peer add hub/wg0.toml -")
            .feed(saved)
            .ok();
        results.push(site.read("hub/wg0.toml"));
        let mode = site
            .path("hub/wg0.toml")
            .metadata()
            .unwrap()
            .permissions()
            .mode();
        assert_eq!(mode & 0o777, 0o640);
    }
    assert!(results.iter().all(|result| *result == results[0]));
    assert!(results[0].starts_with(&config) && !results[0].replace("\r\n", "").contains('\n'));
}

#[test]
fn a_mistake_changes_nothing() {
    let site = site();
    let state = || {
        (
            site.read("hub/wg0.toml"),
            site.read("hub/wg0.key"),
            listing(&site),
        )
    };
    let (before, card) = (state(), site.read("spoke.card"));
    for (card, cause) in [
        (site.read("hub.card"), "party's own"),
        (card[..card.len() / 2].into(), "not a card"),
        (site.read("bob.key"), "not a card"),
        (card.replace("\"spoke\"", "\"../x\""), "not a name"),
        (
            card.replace("\"spoke\"", r#""x\nPostUp = id""#),
            "not a name",
        ),
        (
            card.replace("10.9.0.2", "10.9.0.2, 0.0.0.0/0"),
            "not an address",
        ),
    ] {
        site.write("bad.card", card);
        assert_eq!(
            agree(&site, "peer add hub/wg0.toml bad.card")
                .fails(1, cause)
                .stdout(),
            ""
        );
    }
    agree(&site, "peer add hub/wg0.toml spoke.card --update").fails(1, "no peer named");
    agree(&site, "init hub/wg0.toml --name hub --no-wireguard").fails(1, "exists");
    agree(&site, "init hub/wg2.toml --name hub --address 10.9.0.1").fails(1, "--wireguard-key");
    agree(
        &site,
        "init hub/wg2.toml --name hub --no-wireguard --protocol x-wing",
    )
    .fails(2, "not an authenticated");
    assert_eq!(state(), before);
}

#[test]
fn a_new_card_updates_a_peer_only_when_asked() {
    let site = site();
    agree(&site, "peer add hub/wg0.toml spoke.card").fails(0, "no daemon");
    site.edit(
        "spoke/wg1.toml",
        "\"wg1.key\"",
        "['wg1.key', '../carol.key']",
    );
    site.write("both.card", agree(&site, "card spoke/wg1.toml").ok());
    site.edit("spoke/wg1.toml", "'wg1.key', ", "");
    site.write("new.card", agree(&site, "card spoke/wg1.toml").ok());

    agree(&site, "peer add hub/wg0.toml both.card").fails(1, "--update");
    let carol = site.fingerprint("carol").to_string();
    for (card, files) in [("both", 2), ("new", 1)] {
        agree(
            &site,
            &format!("peer add hub/wg0.toml {card}.card --update"),
        )
        .ok();
        assert!(
            agree(&site, "run --check hub/wg0.toml")
                .ok()
                .contains(&carol)
        );
        assert_eq!(listing(&site).matches(".pub").count(), files);
    }
    agree(&site, &format!("peer remove hub/wg0.toml {carol}")).fails(0, "its key stays in place");
}

#[test]
fn enrolments_at_the_same_time_all_count() {
    let site = site();
    std::thread::scope(|scope| {
        for name in ["a", "b", "c", "d"] {
            let site = &site;
            scope.spawn(move || {
                let card = agree(
                    site,
                    &format!("init {name}.toml --name {name} --no-wireguard"),
                )
                .ok();
                with_wg(site, "agree peer add hub/wg0.toml -")
                    .feed(card)
                    .ok();
            });
        }
    });
    assert_eq!(
        agree(&site, "run --check hub/wg0.toml")
            .ok()
            .matches(".psk")
            .count(),
        4
    );
}

/// A hub and a spoke, each with its card and an interface that has no peers.
fn site() -> Site {
    let site = Site::of("fsxy-x-wing");
    let hub = format!("{HUB} --address 10.9.0.1/24 --endpoint hub.example --listen 127.0.0.1:0");
    let spoke = format!("{PEER} --address 10.9.0.2,fd00::2");
    for (name, interface, options) in [("hub", "wg0", hub), ("spoke", "wg1", spoke)] {
        fs::create_dir(site.path(interface)).unwrap();
        let init = format!("init {name}/{interface}.toml --name {name} --wireguard-key {options}");
        site.write(&format!("{name}.card"), agree(&site, &init).ok());
    }
    site
}

fn agree(site: &Site, arguments: &str) -> Ran {
    with_wg(site, &format!("agree {arguments}")).run()
}

/// The names in the hub's folder.
fn listing(site: &Site) -> String {
    let entries = fs::read_dir(site.path("hub")).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    format!("{names:?}")
}
