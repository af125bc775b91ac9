//! Seeded runs of two hosts, in which a minute takes about a millisecond. `--nocapture` shows how
//! long the hosts took to agree.

mod node;
mod setup;
mod wire;
mod world;

use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use crate::agree::sink::Sink;
use setup::{Identity, Setup};
use wire::{LATEST, Wire};
use world::World;

const PROMISE: Duration = seconds(15);

#[test]
fn whatever_happens_the_hosts_converge_and_a_revoked_peer_keeps_no_key() {
    let (mut revoked, mut rotated) = (0, 0);
    for_seeds(3000, |seed| {
        let mut world = any_world(seed, true);
        let mut rotation = rotation(&mut world, seed);
        for _ in 0..2 + world.below(10) {
            let span = world.up_to(seconds(6));
            world.run(span);
            disturb(&mut world, &mut rotation, seed);
        }
        rotated +=
            usize::from(rotation.is_empty() && world.hosts.iter().all(|host| !host.setup.released));
        let revoker = world.below(8) as usize;
        let revokes = (world.hosts.get(revoker)).is_some_and(|host| !host.setup.released);
        if revokes {
            world.hosts[revoker].setup.listed.clear();
            world.reload(revoker);
        }
        (world.wire.trouble, world.sink_trouble) = (0, 0);
        for host in 0..2 {
            if world.hosts[host].node.is_none() {
                world.start(host);
            }
        }
        // What was already late may still come.
        world.run(LATEST);
        if revokes {
            assert!(world.hosts[revoker].sinks.values().all(Option::is_none));
            world.run(PROMISE);
            assert!(world.hosts[revoker].sinks.values().all(Option::is_none));
            revoked += 1;
        } else {
            let allowance = allowance(&world);
            assert!(world.run(PROMISE + allowance + seconds(1)) <= PROMISE + allowance);
            assert_steady(&mut world);
        }
        for host in &world.hosts {
            let mut former = host
                .sinks
                .iter()
                .filter(|(sink, _)| **sink != host.setup.sink);
            assert!(former.all(|(_, key)| key.is_none()));
        }
    });
    assert!(revoked > 300 && rotated > 100, "{revoked} {rotated}");
}

#[test]
fn the_hosts_agree_within_15_s_of_a_quick_path_working() {
    for_seeds(1000, |seed| {
        let mut world = any_world(seed, true);
        (world.wire.round_trip, world.wire.jitter) = (millis(20), millis(5));
        let [working, broken] = [(); 2].map(|()| world.up_to(seconds(20)));
        world.run(working);
        world.wire.trouble = 100;
        let victim = world.below(2) as usize;
        world.kill(victim, true);
        world.start(victim);
        world.run(broken);
        world.wire.trouble = 0;
        assert!(world.run(PROMISE + seconds(1)) <= PROMISE);
    });
}

/// The fault that the tie-break cures: two hosts of version 0.1.0 cross again and again.
#[test]
fn the_simulation_catches_crossing() {
    let late = crossings([true, true])
        .iter()
        .filter(|&&took| took > PROMISE)
        .count();
    assert!(late > 100, "{late}");
}

#[test]
fn hosts_that_both_dial_over_a_slow_path_agree_at_their_first_try() {
    for released in [[false, false], [true, false], [false, true]] {
        // Three round trips, and less than two more for the tie-break.
        assert!(crossings(released).iter().all(|&took| took < seconds(10)));
    }
}

#[test]
fn a_rotation_causes_no_outage() {
    for_seeds(500, |seed| {
        let mut world = any_world(seed, false);
        world.wire.round_trip = world.wire.round_trip.min(millis(600));
        world.run(PROMISE);
        for (host, step) in rotation(&mut world, seed).into_iter().rev() {
            step(&mut world.hosts[host].setup);
            world.reload(host);
            let span = world.up_to(seconds(8));
            world.run(span);
        }
        world.run(PROMISE);
        assert_steady(&mut world);
        assert!(world.hosts.iter().all(|host| host.outages == 0));
    });
}

/// A write under the peer's former first key is still under way when the peer is revoked.
#[test]
fn a_slow_program_does_not_outlast_a_revocation() {
    for_seeds(300, |seed| {
        let mut setups = Setup::pair([2, 4].map(Identity::new));
        (setups[0].sink, setups[0].interval) = (Sink::Program(vec!["install".into()]), seconds(2));
        let mut world = World::new(seed, setups, Wire::new(millis(20), millis(5)));
        (0..2).for_each(|host| world.start(host));
        world.sink_trouble = 40;
        world.run(seconds(8));
        world.hosts[0].setup.listed.insert(0, Identity::new(6));
        world.reload(0);
        world.sink_trouble = 0;
        world.hosts[0].setup.listed.clear();
        world.reload(0);
        world.run(PROMISE);
        assert!(world.hosts[0].sinks.values().all(Option::is_none));
    });
}

#[test]
fn a_reload_leaves_other_peers_alone() {
    let setups = Setup::pair([2, 4].map(Identity::new));
    let mut world = World::new(1, setups, Wire::new(millis(20), millis(5)));
    (0..2).for_each(|host| world.start(host));
    world.run(PROMISE);
    let state = |world: &World| {
        (
            world.shared(),
            world.hosts.each_ref().map(|host| host.agreed_writes),
        )
    };
    let before = state(&world);
    for bystander in [Some((Identity::new(6), Sink::File("other".into()))), None] {
        world.hosts[0].setup.bystander = bystander;
        world.reload(0);
        assert_eq!(world.run(PROMISE), Duration::ZERO);
    }
    assert!(before.0.is_some() && before == state(&world));
}

#[test]
fn a_key_that_was_agreed_under_an_unlisted_identity_soon_goes() {
    let setups = Setup::pair([2, 4].map(Identity::new));
    let mut world = World::new(1, setups, Wire::new(millis(20), millis(5)));
    world.hosts[0].setup.listed.push(Identity::new(6));
    (0..2).for_each(|host| world.start(host));
    world.run(PROMISE);
    assert!(world.shared().is_some());
    world.hosts[0].setup.listed.remove(0);
    world.reload(0);
    world.run(seconds(11));
    assert!(world.hosts[0].sinks.values().all(Option::is_none));
}

/// Version 0.1.0 finds a closed link only every 3 s, which is too seldom for an interval of 1 s.
#[test]
fn a_short_interval_on_the_listener_alone_lets_no_key_expire() {
    for_seeds(120, |seed| {
        let (interval, released) = (1 + seed % 6, seed / 6 % 2 == 1);
        let mut setups = Setup::pair([2, 4].map(Identity::new));
        (setups[0].released, setups[1].dials) = (released && interval > 1, seed / 12 % 2 == 1);
        setups[1].interval = seconds(interval);
        let mut world = World::new(seed, setups, Wire::new(millis(2), millis(1)));
        (0..2).for_each(|host| world.start(host));
        world.run(seconds(40));
        assert!(world.hosts[1].agreed_writes >= 3 && world.hosts[1].outages == 0);
    });
}

#[test]
fn a_long_ping_interval_or_a_slow_path_keeps_its_link() {
    for (ping, round_trip) in [(60, 20), (3, 6000)] {
        let mut setups = Setup::pair([2, 4].map(Identity::new));
        setups[1].dials = false;
        for setup in &mut setups {
            (setup.ping, setup.interval) = (seconds(ping), seconds(3600));
        }
        let mut world = World::new(1, setups, Wire::new(millis(round_trip), millis(5)));
        (0..2).for_each(|host| world.start(host));
        world.run(seconds(600));
        assert_eq!(world.shared(), Some(0));
    }
}

/// How long 200 pairs take to share a key, with a round trip of 2 s. Host 0 has the lower key.
fn crossings(released: [bool; 2]) -> Vec<Duration> {
    let mut took = Vec::new();
    for_seeds(200, |seed| {
        let mut keys = [4 * seed, 4 * seed + 2].map(Identity::new);
        keys.sort_by_key(|key| key.fingerprint);
        let mut setups = Setup::pair(keys);
        [setups[0].released, setups[1].released] = released;
        let mut world = World::new(seed, setups, Wire::new(seconds(2), millis(20)));
        let (first, lead) = (world.below(2) as usize, world.up_to(seconds(1)));
        world.start(first);
        world.run(lead);
        world.start(1 - first);
        took.push(world.run(seconds(60)));
    });
    took.sort();
    let late = took.iter().filter(|&&took| took > PROMISE).count();
    println!(
        "released {released:?}: median {:.1?}, longest {:.1?}, {late} of 200 late",
        took[100], took[199]
    );
    took
}

/// Two hosts that have just been started.
fn any_world(seed: u64, with_released: bool) -> World {
    let setups = Setup::pair([8 * seed, 8 * seed + 2].map(Identity::new));
    let mut world = World::new(seed, setups, Wire::default());
    let round_trip = millis([1, 40, 600, 2000][world.below(4) as usize]);
    world.wire = Wire::new(round_trip, round_trip / 8);
    world.wire.signed = world.below(2) == 0;
    let [silent, released] = [4, 6].map(|odds| world.below(odds) as usize);
    for host in 0..2 {
        let interval = seconds([8, 20, 120][world.below(3) as usize]);
        let sink = any_sink(&mut world);
        let setup = &mut world.hosts[host].setup;
        (setup.interval, setup.sink) = (interval, sink);
        (setup.dials, setup.released) = (host != silent, with_released && host == released);
        world.start(host);
    }
    world
}

fn any_sink(world: &mut World) -> Sink {
    match world.below(4) {
        0 => Sink::Program(vec!["install".into()]),
        number => Sink::File(number.to_string().into()),
    }
}

type Step = (usize, Box<dyn Fn(&mut Setup)>);

/// The last step first. Both hosts get and list new keys, in any order, then drop their old
/// ones, and then unlist those.
fn rotation(world: &mut World, seed: u64) -> Vec<Step> {
    let protocol = world.below(2);
    let new = [4, 6].map(|offset| Identity::new(8 * seed + offset + protocol));
    let [mut adding, mut dropping, mut unlisting]: [Vec<Step>; 3] = Default::default();
    for host in 0..2 {
        adding.push((host, Box::new(move |setup| setup.own.push(new[host]))));
        adding.push((
            host,
            Box::new(move |setup| setup.listed.insert(0, new[1 - host])),
        ));
        dropping.push((host, Box::new(|setup| _ = setup.own.remove(0))));
        unlisting.push((host, Box::new(|setup| _ = setup.listed.pop())));
    }
    let mut steps = Vec::new();
    for mut phase in [unlisting, dropping, adding] {
        while !phase.is_empty() {
            steps.push(phase.remove(world.below(phase.len() as u64) as usize));
        }
    }
    steps
}

fn disturb(world: &mut World, rotation: &mut Vec<Step>, seed: u64) {
    let host = world.below(2) as usize;
    let can_reload = world.hosts.iter().all(|host| !host.setup.released);
    match world.below(if can_reload { 10 } else { 5 }) {
        0 => world.wire.trouble = [0, 10, 30, 100][world.below(4) as usize],
        1 => world.sink_trouble = [0, 30, 100][world.below(3) as usize],
        2 => world.wipe(host),
        3 | 4 => {
            let silently = world.below(2) == 0;
            world.kill(host, silently);
            if world.below(2) == 0 {
                world.start(host);
            }
        }
        5 => {
            // The peer moves to another sink, and a newcomer may take its old one.
            let sink = any_sink(world);
            let setup = &mut world.hosts[host].setup;
            let old = std::mem::replace(&mut setup.sink, sink);
            let number = 1 << 40 | seed << 1 | setup.own[0].protocol;
            let is_free = old != setup.sink && matches!(old, Sink::File(_));
            setup.bystander = is_free.then(|| (Identity::new(number), old));
            world.reload(host);
        }
        6 => {
            // It is revoked, and enrolled again.
            let listed = std::mem::take(&mut world.hosts[host].setup.listed);
            world.reload(host);
            let span = world.up_to(seconds(3));
            world.run(span);
            world.hosts[host].setup.listed = listed;
            world.reload(host);
        }
        _ => {
            for (host, step) in rotation.drain(rotation.len().saturating_sub(3)..).rev() {
                step(&mut world.hosts[host].setup);
                world.reload(host);
            }
        }
    }
}

/// What a slow path adds to the promise: a doomed attempt, four pairs of keys, and a tie-break.
fn allowance(world: &World) -> Duration {
    14 * world.wire.round_trip
}

/// The hosts differ only while an acknowledgement is on its way, and no key expires.
fn assert_steady(world: &mut World) {
    let outages = |world: &World| world.hosts.each_ref().map(|host| host.outages);
    let before = outages(world);
    assert!(world.run(seconds(25)) <= world.wire.round_trip + millis(50));
    assert_eq!(outages(world), before);
}

fn for_seeds(count: u64, mut run: impl FnMut(u64)) {
    for seed in 0..count {
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| run(seed)));
        assert!(outcome.is_ok(), "with the seed {seed}");
    }
}

const fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

const fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}
