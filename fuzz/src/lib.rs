//! What the targets share.
//!
//! A lattice message is too long, and too tightly checked, for a fuzzer to find from nothing. So a
//! target makes an honest one from a fixed seed, and the fuzzer's input says how to damage it.

use chacha20::ChaCha8Rng;
use latkex::ake::AnyIdentity;
use latkex::catalog::{self, Entry, Kind};
use latkex::rand_core::SeedableRng;
use libfuzzer_sys::arbitrary::{self, Arbitrary};

/// The same generator each time, so that a finding can be replayed.
pub fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

pub fn schemes() -> impl Iterator<Item = &'static Entry> + Clone {
    catalog::standard().chain(catalog::study())
}

/// Two parties for each authenticated exchange that is `wanted`.
pub fn parties(wanted: fn(&Entry) -> bool) -> Vec<[AnyIdentity; 2]> {
    let protocols = schemes().filter(|entry| entry.kind() == Kind::Ake && wanted(entry));
    let pair = |entry| [10, 11].map(|seed| AnyIdentity::generate(entry, &mut rng(seed)).unwrap());
    protocols.map(pair).collect()
}

pub fn pick<T>(items: &[T], choice: u8) -> &T {
    &items[usize::from(choice) % items.len()]
}

/// Edits to an honest input. Positions wrap around.
#[derive(Arbitrary, Debug)]
pub struct Damage<'a>(Vec<Edit<'a>>);

impl Damage<'_> {
    pub fn to(&self, honest: &[u8]) -> Vec<u8> {
        let mut bytes = honest.to_vec();
        for (at, change) in self.0.iter().take(8) {
            let at = *at as usize % (bytes.len() + 1);
            let tail = bytes[at..].iter_mut();
            match *change {
                Change::Xor(mask) => tail.zip(mask).for_each(|(byte, mask)| *byte ^= mask),
                Change::Write(new) => tail.zip(new).for_each(|(byte, new)| *byte = *new),
                Change::Fill(new, count) => tail.take(count.into()).for_each(|byte| *byte = new),
                Change::Insert(new) => drop(bytes.splice(at..at, new.iter().copied())),
                Change::Remove(count) => {
                    drop(bytes.drain(at..bytes.len().min(at + usize::from(count))))
                }
            }
        }
        bytes
    }
}

type Edit<'a> = (u32, Change<'a>);

#[derive(Arbitrary, Debug)]
enum Change<'a> {
    Xor(&'a [u8]),
    Write(&'a [u8]),
    Fill(u8, u16),
    Insert(&'a [u8]),
    Remove(u16),
}
