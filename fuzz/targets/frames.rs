//! The frames of `latkex agree`, and in them the messages of every authenticated exchange.

#![no_main]

use std::sync::LazyLock;

use latkex::ake::AnyIdentity;
use latkex::ake::agree::{HEADER_BYTES, Host, Link, MAX_FRAME_BYTES};
use latkex_fuzz::{Damage, parties, pick, rng};
use libfuzzer_sys::fuzz_target;

/// Hello, reply, confirm, acknowledge, a ping and its echo.
const FRAMES: u8 = 6;

/// Sets with longer messages run the same code, many times slower.
static PARTIES: LazyLock<Vec<[AnyIdentity; 2]>> =
    LazyLock::new(|| parties(|entry| entry.message_bytes()[0] < 6_000));

fuzz_target!(|input: (u8, u8, bool, Damage)| {
    let (protocol, target, mend_length, damage) = input;
    let [alice, bob] = pick(&PARTIES, protocol);
    let mut hosts = [(alice, bob), (bob, alice)].map(|(own, peer)| {
        let mut host = Host::new(own.clone());
        host.add_peer(peer.public().clone()).unwrap();
        host
    });
    let rng = &mut rng(1);
    let (dialled, mut frame) = hosts[0].dial(&bob.public().fingerprint(), rng).unwrap();
    let mut links = [dialled, Link::listening()];
    let mut altered = false;
    for turn in 0..FRAMES {
        if frame.is_empty() {
            frame = links[0].ping().unwrap();
        }
        if turn == target % FRAMES {
            let mut damaged = damage.to(&frame);
            if let (true, Some(body)) = (mend_length, damaged.len().checked_sub(HEADER_BYTES)) {
                damaged[5..8].copy_from_slice(&(body as u32).to_be_bytes()[1..]);
            }
            (altered, frame) = (damaged != frame, damaged);
        }
        let receiver = usize::from(turn % 2 == 0);
        let size = frame
            .first_chunk()
            .and_then(|header| hosts[receiver].frame_bytes(header).ok());
        assert!(size.is_none_or(|size| size <= MAX_FRAME_BYTES));
        let Ok(response) = hosts[receiver].receive(&mut links[receiver], &frame, rng) else {
            assert!(altered, "{:?} refused honest frame {turn}", alice.entry());
            return;
        };
        // Only the first two frames may be found out later than on arrival.
        assert!(
            !altered || turn < 2,
            "{:?} missed a change by frame {turn}",
            alice.entry()
        );
        assert_eq!(response.key.is_some(), turn == 2 || turn == 3);
        frame = response.frame;
    }
});
