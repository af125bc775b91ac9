//! Whatever is wrong with a run, it ends in an error or in different keys.

use latkex::ake::{AnyIdentity, AnyPublicIdentity, Fingerprint};
use latkex::catalog::{Entry, Kind};
use latkex::rand_core::Rng;
use latkex::{Error, Result, SharedSecret};

use crate::{identities, of_kind, rng};

#[test]
fn a_wrong_key_name_or_context_is_caught() {
    for entry in of_kind(Kind::Ake) {
        let [.., carol] = identities::<3>(entry);
        let honest = Run::honest(entry);
        let changes: [(&str, Change); 7] = [
            ("responder's key", &|run| {
                run.believed[1] = carol.public().clone().named(b"bob")
            }),
            ("initiator's key", &|run| {
                run.believed[0] = carol.public().clone().named(b"alice")
            }),
            ("responder's name", &|run| {
                rename(&mut run.believed[1], b"eve")
            }),
            ("initiator's name", &|run| {
                rename(&mut run.believed[0], b"eve")
            }),
            ("swapped names", &|run| {
                rename(&mut run.believed[0], b"bob");
                run.parties[1] = run.parties[1].clone().named(b"alice");
            }),
            ("border between the names", &|run| {
                rename(&mut run.believed[0], b"aliceb");
                run.parties[1] = run.parties[1].clone().named(b"ob");
            }),
            ("context", &|run| run.contexts[1] = b"other"),
        ];
        for (what, change) in changes {
            let mut run = honest.clone();
            change(&mut run);
            run.assert_caught(what, |_, _| ());
        }
    }
}

#[test]
fn a_swapped_role_is_caught() {
    for entry in of_kind(Kind::Ake) {
        let run = Run::honest(entry);
        let mut reversed = run.clone();
        reversed.parties.reverse();
        reversed.believed.reverse();
        reversed.seed += 1;
        let theirs = reversed.messages();
        for (turn, message) in theirs.iter().enumerate() {
            run.assert_replaced_caught(turn, message);
        }
        let own = run.messages();
        for turn in 1..own.len() {
            run.assert_replaced_caught(turn, &own[turn - 1]);
        }

        // Alice is sent her own first message, as if from Bob.
        let mut reflected = run.clone();
        reflected.parties[1] = run.parties[0].clone();
        reflected.believed[0] = run.believed[1].clone();
        reflected.assert_caught("reflection", |_, _| ());
    }
}

#[test]
fn a_message_of_another_run_is_caught() {
    for entry in of_kind(Kind::Ake) {
        let run = Run::honest(entry);
        let earlier = Run {
            seed: 99,
            ..run.clone()
        };
        for (turn, message) in earlier.messages().iter().enumerate() {
            run.assert_replaced_caught(turn, message);
        }
    }
}

#[test]
fn only_one_pass_lets_a_replay_give_the_old_key() {
    for entry in of_kind(Kind::Ake) {
        let run = Run::honest(entry);
        let (messages, [old, _]) = (run.messages(), run.keys(|_, _| ()).unwrap());
        let rng = &mut rng(6);
        let again = run.parties[1]
            .accept(&run.believed[0], run.contexts[1], &messages[0], rng)
            .and_then(|bob| match messages.get(2) {
                Some(third) => bob.step_with_rng(third, rng)?.finish(),
                None => bob.finish(),
            });
        assert_eq!(again == Ok(old), messages.len() == 1, "{entry:?}");
    }
}

/// Each field has 32 bytes or more, but for FrodoKEM's seed of 16. In that scheme's long messages
/// the short fields lie at the ends and around the middle, where its parts meet.
#[test]
fn a_change_in_any_field_is_caught() {
    for entry in of_kind(Kind::Ake) {
        let (run, rng) = (Run::honest(entry), &mut rng(7));
        for (turn, message) in run.messages().iter().enumerate() {
            let len = message.len();
            let offsets: Vec<_> = if entry.name().starts_with("zzdsd") {
                // A polynomial, and perhaps a signal of at least 64 bytes.
                vec![0, len / 3, 2 * len / 3, len - 40, len - 1]
            } else if len > 16_000 {
                let windows = [0..200, len / 2 - 300..len / 2 + 100, len - 200..len];
                windows.into_iter().flatten().step_by(16).collect()
            } else {
                (0..len).step_by(32).chain([len - 1]).collect()
            };
            for offset in offsets {
                let mut altered = message.clone();
                altered[offset] ^= 1 << (rng.next_u32() % 8);
                run.assert_replaced_caught(turn, &altered);
            }
        }
    }
}

#[test]
fn a_wrong_length_is_an_error() {
    for entry in of_kind(Kind::Ake) {
        for introduced in [false, true] {
            let run = Run {
                introduced,
                ..Run::honest(entry)
            };
            for (turn, message) in run.messages().iter().enumerate() {
                for len in [
                    0,
                    31,
                    message.len() - 32,
                    message.len() - 1,
                    message.len() + 1,
                ] {
                    let resize = |at, message: &mut Vec<u8>| {
                        if at == turn {
                            message.resize(len, 0);
                        }
                    };
                    assert!(run.keys(resize).is_err(), "{entry:?} {turn} {len}");
                }
            }
        }
    }
}

#[test]
fn a_lookup_finds_the_caller_and_nobody_else() {
    for entry in of_kind(Kind::Ake) {
        let run = Run {
            introduced: true,
            ..Run::honest(entry)
        };
        let [hers, his] = run.keys(|_, _| ()).unwrap();
        assert_eq!(hers, his);

        let fingerprint = run.believed[0].fingerprint();
        let shown = run
            .messages()
            .concat()
            .windows(32)
            .any(|bytes| bytes == fingerprint.as_bytes());
        assert!(!shown, "{entry:?}");

        let last = (entry.message_bytes().len() - 1) / 2 * 2;
        let altered =
            run.keys(|turn, message| *message.last_mut().unwrap() ^= u8::from(turn == last));
        assert_eq!(altered, Err(Error::UnknownPeer), "{entry:?}");

        // The lookup answers with Carol's key whatever it is asked.
        let mut careless = run;
        careless.believed[0] = identities::<3>(entry)[2].public().clone();
        assert_eq!(
            careless.keys(|_, _| ()),
            Err(Error::UnknownPeer),
            "{entry:?}"
        );
    }
}

type Change<'a> = &'a dyn Fn(&mut Run);

/// The initiator's things come first in each pair.
#[derive(Clone)]
struct Run {
    parties: [AnyIdentity; 2],
    /// Who the other one takes each party to be.
    believed: [AnyPublicIdentity; 2],
    contexts: [&'static [u8]; 2],
    introduced: bool,
    seed: u64,
}

impl Run {
    fn honest(entry: &Entry) -> Self {
        let [alice, bob] = identities(entry);
        let parties = [alice.named(b"alice"), bob.named(b"bob")];
        let run = Self {
            believed: parties.each_ref().map(|party| party.public().clone()),
            parties,
            contexts: [b"test"; 2],
            introduced: false,
            seed: 8,
        };
        let [hers, his] = run.keys(|_, _| ()).unwrap();
        assert_eq!((hers.as_bytes().len(), &hers), (32, &his), "{entry:?}");
        run
    }

    /// Runs the exchange, letting `relay` change each message on its way.
    fn keys(&self, mut relay: impl FnMut(usize, &mut Vec<u8>)) -> Result<[SharedSecret; 2]> {
        let ([alice, bob], rng) = (&self.parties, &mut rng(self.seed));
        let mut pass = |turn, message: &[u8]| {
            let mut message = message.to_vec();
            relay(turn, &mut message);
            message
        };
        let (mut hers, mut his);
        if self.introduced {
            hers = alice.call(&self.believed[1], self.contexts[0], rng)?;
            let known = self.believed[0].clone();
            let lookup = move |_: &Fingerprint| Some(known);
            his = bob.answer(lookup, self.contexts[1], &pass(0, hers.message()), rng)?;
        } else {
            hers = alice.start(&self.believed[1], self.contexts[0], rng)?;
            his = bob.accept(
                &self.believed[0],
                self.contexts[1],
                &pass(0, hers.message()),
                rng,
            )?;
        }
        if !hers.is_done() {
            hers = hers.step_with_rng(&pass(1, his.message()), rng)?;
        }
        if !his.is_done() {
            his = his.step_with_rng(&pass(2, hers.message()), rng)?;
        }
        Ok([hers.finish()?, his.finish()?])
    }

    fn messages(&self) -> Vec<Vec<u8>> {
        let mut messages = Vec::new();
        self.keys(|_, message| messages.push(message.clone()))
            .unwrap();
        messages
    }

    #[track_caller]
    fn assert_caught(&self, what: &str, relay: impl FnMut(usize, &mut Vec<u8>)) {
        let name = self.parties[0].entry().name();
        if let Ok([hers, his]) = self.keys(relay) {
            assert!(!name.starts_with("peikert"), "{name} gave no error: {what}");
            assert_ne!(hers, his, "{name}: {what}");
        }
    }

    #[track_caller]
    fn assert_replaced_caught(&self, turn: usize, replacement: &[u8]) {
        self.assert_caught(&format!("message {turn}"), |at, message| {
            if at == turn {
                *message = replacement.to_vec();
            }
        });
    }
}

fn rename(key: &mut AnyPublicIdentity, name: &[u8]) {
    *key = key.clone().named(name);
}
