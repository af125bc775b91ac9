//! The agreement protocol, with its frames changed, replayed and reordered.

use chacha20::ChaCha8Rng;
use latkex::ake::Fingerprint;
use latkex::ake::agree::{Failure, HEADER_BYTES, Host, Link, MAX_FRAME_BYTES};
use latkex::catalog::{Entry, Kind};
use latkex::rand_core::Rng;
use latkex::{Error, SharedSecret};

use crate::{identities, of_kind, protocol, rng};

const FAMILIES: [&str; 2] = ["fsxy-ml-kem-768", "peikert-ml-dsa-65"];

#[test]
fn every_protocol_confirms_a_key_in_four_frames() {
    for entry in of_kind(Kind::Ake) {
        let mut pair = Pair::new(entry);
        let mut call = pair.dial(0);
        for turn in 0..4 {
            assert_eq!(pair.installs(), [0, usize::from(turn == 3)], "{entry:?}");
            let header = call.frame.first_chunk().unwrap();
            assert_eq!(pair.hosts[0].frame_bytes(header), Ok(call.frame.len()));
            assert!(call.frame.len() <= MAX_FRAME_BYTES);
            pair.deliver(&mut call).unwrap();
        }
        assert!(pair.installs() == [1, 1] && pair.agree(), "{entry:?}");
        assert_eq!(
            call.links.each_ref().map(Link::peer),
            [1, 0].map(|i| Some(pair.ids[i]))
        );
        pair.ping(&mut call).unwrap();
    }
}

/// The stored frames are what this version sends, so a change to any format shows here.
#[test]
fn the_stored_transcript_is_reproduced() {
    let mut pair = Pair::new(protocol("fsxy-x-wing"));
    let mut lines: Vec<_> = pair.complete(0).1.iter().map(hex::encode).collect();
    lines.push(hex::encode(&pair.keys[0][0]));
    assert!(
        lines.iter().eq(include_str!("agree-v1.txt").lines()),
        "now:\n{}",
        lines.join("\n")
    );
}

#[test]
fn an_altered_frame_installs_nothing_more() {
    for name in FAMILIES {
        let mut pair = Pair::new(protocol(name));
        for (turn, frame) in pair.complete(0).1.iter().enumerate() {
            let body = (HEADER_BYTES..frame.len()).step_by(32);
            for offset in (0..HEADER_BYTES).chain(body).chain([frame.len() - 1]) {
                pair.assert_spoilt(turn, |frame| frame[offset] ^= 1);
            }
            for len in [
                0,
                HEADER_BYTES,
                HEADER_BYTES + 31,
                HEADER_BYTES + 63,
                frame.len() - 1,
                frame.len() + 1,
            ] {
                pair.assert_spoilt(turn, |frame| {
                    frame.resize(len.max(HEADER_BYTES), 0);
                    let body = (frame.len() - HEADER_BYTES) as u32;
                    frame[5..8].copy_from_slice(&body.to_be_bytes()[1..]);
                    frame.truncate(len);
                });
            }
        }
    }
}

#[test]
fn replays_and_reflections_change_nothing() {
    for entry in of_kind(Kind::Ake) {
        let mut pair = Pair::new(entry);
        let (mut current, frames) = pair.complete(0);
        for host in 0..2 {
            let mut link = Link::listening();
            let mut replay = |frame| pair.hosts[host].receive(&mut link, frame, &mut pair.rng);
            assert!(
                replay(&frames[0]).and_then(|_| replay(&frames[2])).is_err(),
                "{entry:?}"
            );
        }
        pair.ping(&mut current).unwrap();

        let ping = current.links[0].ping().unwrap();
        let [dialler, listener] = &mut current.links;
        assert!(
            pair.hosts[0]
                .receive(dialler, &ping, &mut pair.rng)
                .is_err()
        );
        assert!(
            pair.hosts[1]
                .receive(listener, &ping, &mut pair.rng)
                .is_ok()
        );
        assert!(
            pair.hosts[1]
                .receive(listener, &ping, &mut pair.rng)
                .is_err()
        );

        for (turn, old) in frames.iter().enumerate() {
            pair.assert_spoilt(turn, |frame| frame.clone_from(old));
        }
    }
}

#[test]
fn a_late_frame_never_replaces_a_newer_key() {
    for name in FAMILIES {
        for (delivered, dialler) in (0..4).flat_map(|turns| [(turns, 0), (turns, 1)]) {
            let mut pair = Pair::new(protocol(name));
            let mut late = pair.dial(dialler);
            (0..delivered).for_each(|_| pair.deliver(&mut late).unwrap());
            let (mut newer, _) = pair.complete(0);
            let installs = pair.installs();
            let rest = (delivered..4).try_for_each(|_| pair.deliver(&mut late));
            assert_eq!(
                (rest, pair.installs()),
                (Err(Failure::Superseded), installs)
            );
            pair.ping(&mut newer).unwrap();

            pair.hosts[1].revoke(&pair.ids[0]);
            assert!(!pair.hosts[1].is_current(&newer.links[1]));
            assert_eq!(pair.ping(&mut newer), Err(Failure::Superseded));
        }
    }
}

/// The two can end on different keys, but never while a link answers, so they always dial again.
#[test]
fn in_any_order_a_live_link_means_equal_keys() {
    let (mut pair, order) = (Pair::new(protocol("fsxy-ml-kem-768")), &mut rng(2));
    let (mut live, mut split) = (0, 0);
    for _ in 0..1000 {
        let mut calls = [0, 1, order.next_u32() as usize % 2].map(|dialler| pair.dial(dialler));
        for _ in 0..16 {
            let call = &mut calls[order.next_u32() as usize % 3];
            if !call.frame.is_empty() && pair.deliver(call).is_err() {
                call.frame.clear();
            }
        }
        let confirmed = calls
            .iter_mut()
            .filter(|call| call.links[call.dialler].peer().is_some());
        let answering = confirmed.filter_map(|call| pair.ping(call).ok()).count();
        assert!(answering == 0 || (answering == 1 && pair.agree()));
        live += answering;
        split += usize::from(!pair.agree());
    }
    assert!(live > 100 && split > 100, "{live} {split}");
}

#[test]
fn strangers_and_other_protocols_are_told_apart() {
    let entry = protocol("fsxy-x-wing");
    let (mut pair, [alice, bob, carol]) = (Pair::new(entry), identities(entry));
    assert!(pair.hosts[0].add_peer(alice.public().clone()).is_err());
    assert!(pair.hosts[0].add_peer(bob.public().clone()).is_err());

    pair.hosts[0] = Host::new(carol);
    pair.hosts[0].add_peer(bob.public().clone()).unwrap();
    let mut call = pair.dial(0);
    assert_eq!(pair.deliver(&mut call), Err(Error::UnknownPeer.into()));
    let refusal = pair.hosts[1].refusal();
    let refused = pair.hosts[0].receive(&mut call.links[0], &refusal, &mut pair.rng);
    assert_eq!(refused.unwrap_err(), Failure::Refused);

    let header = *refusal.first_chunk().unwrap();
    let other = Pair::new(protocol("fsxy-ml-kem-768"));
    let said = other.hosts[0].frame_bytes(&header).unwrap_err().to_string();
    assert_eq!(said, "the peer uses fsxy-x-wing, not fsxy-ml-kem-768");
    for (offset, value, cause) in [
        (3, 2, "version 2"),
        (5, 2, "128 KiB"),
        (6, 99, "longer than"),
        (8, 27, r"\x1b"),
    ] {
        let mut header = header;
        header[offset] = value;
        assert!(
            pair.hosts[0]
                .frame_bytes(&header)
                .unwrap_err()
                .to_string()
                .contains(cause)
        );
    }
}

#[test]
fn a_listener_finds_which_of_its_keys_was_dialled() {
    use latkex::ake::agree::Call as Bare;

    let ([alice, old, new], rng) = (identities(protocol("fsxy-x-wing")), &mut rng(1));
    let (mut dialler, hello) = Bare::dial(&alice, new.public(), rng).unwrap();
    let mut answer = |own| {
        let known = alice.public().clone();
        let lookup =
            |claimed: &Fingerprint| Some(known).filter(|key| key.fingerprint() == *claimed);
        Bare::answer(own, lookup, &hello, rng)
    };
    assert_eq!(answer(&old).unwrap_err(), Error::UnknownPeer.into());
    let (mut listener, reply) = answer(&new).unwrap();
    let confirm = dialler.receive(&reply, rng).unwrap();
    assert!(confirm.key.is_none() && dialler.peer().or(listener.peer()).is_none());
    let acknowledge = listener.receive(&confirm.frame, rng).unwrap();
    let last = dialler.receive(&acknowledge.frame, rng).unwrap();
    assert!(last.key.is_some() && last.key == acknowledge.key);
    assert_eq!(listener.peer(), Some(alice.public().fingerprint()));
}

struct Pair {
    hosts: [Host; 2],
    ids: [Fingerprint; 2],
    /// What each host has installed, oldest first.
    keys: [Vec<SharedSecret>; 2],
    rng: ChaCha8Rng,
}

/// An exchange, with its frame in flight. `links` goes by host.
struct Call {
    links: [Link; 2],
    frame: Vec<u8>,
    to: usize,
    dialler: usize,
}

impl Pair {
    fn new(entry: &Entry) -> Self {
        let keys = identities::<2>(entry);
        let mut hosts = keys.clone().map(Host::new);
        for (host, peer) in hosts.iter_mut().zip(keys.iter().rev()) {
            host.add_peer(peer.public().clone()).unwrap();
        }
        Self {
            hosts,
            ids: keys.map(|key| key.public().fingerprint()),
            keys: Default::default(),
            rng: rng(1),
        }
    }

    fn dial(&mut self, dialler: usize) -> Call {
        let to = 1 - dialler;
        let (link, frame) = self.hosts[dialler]
            .dial(&self.ids[to], &mut self.rng)
            .unwrap();
        let mut links = [link, Link::listening()];
        links.rotate_left(dialler);
        Call {
            links,
            frame,
            to,
            dialler,
        }
    }

    fn deliver(&mut self, call: &mut Call) -> Result<(), Failure> {
        let response =
            self.hosts[call.to].receive(&mut call.links[call.to], &call.frame, &mut self.rng)?;
        self.keys[call.to].extend(response.key);
        (call.frame, call.to) = (response.frame, 1 - call.to);
        Ok(())
    }

    /// An undisturbed exchange, and its frames.
    fn complete(&mut self, dialler: usize) -> (Call, [Vec<u8>; 4]) {
        let mut call = self.dial(dialler);
        let frames = std::array::from_fn(|_| {
            let frame = call.frame.clone();
            self.deliver(&mut call).unwrap();
            frame
        });
        assert!(self.agree());
        (call, frames)
    }

    fn ping(&mut self, call: &mut Call) -> Result<(), Failure> {
        call.frame = call.links[call.dialler].ping().unwrap();
        call.to = 1 - call.dialler;
        self.deliver(call).and_then(|()| self.deliver(call))
    }

    /// With this frame spoilt, the dialler gets no key, nor the listener before the acknowledgement.
    #[track_caller]
    fn assert_spoilt(&mut self, turn: usize, spoil: impl Fn(&mut Vec<u8>)) {
        let ([dialler, listener], mut call) = (self.installs(), self.dial(0));
        (0..turn).for_each(|_| self.deliver(&mut call).unwrap());
        spoil(&mut call.frame);
        assert!((turn..4).any(|_| self.deliver(&mut call).is_err()));
        assert_eq!(
            self.installs(),
            [dialler, listener + usize::from(turn == 3)]
        );
    }

    fn installs(&self) -> [usize; 2] {
        self.keys.each_ref().map(Vec::len)
    }

    fn agree(&self) -> bool {
        self.keys[0].last() == self.keys[1].last()
    }
}
